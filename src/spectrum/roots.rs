//! The roots of a monic integer polynomial that has only real ones, in exact form where they have one.

use std::sync::Arc;

use itertools::Itertools;

use crate::number::{Enclosure, Surd, integer};
use crate::poly::{Bracket, Univariate, Work, isolate_all_real};
use crate::{Rational, Real};

/// Distinct values, largest first, each with its multiplicity.
pub(super) type Spectrum = Vec<(Real, usize)>;

/// The integers that a root and another may add up to.
fn integer_sums(root: &Enclosure, all: &[Enclosure]) -> Vec<Rational> {
    let integer_sum = |other: &Enclosure| {
        let candidate = (root.upper() + other.upper()).floor();
        (candidate >= root.lower() + other.lower()).then_some(candidate)
    };
    all.iter().filter_map(integer_sum).dedup().collect()
}

/// The root in exact form, or `Some(None)` if its degree is above 2. Since the polynomial is monic,
/// two roots that solve one quadratic have an integer product, and add up to one of the `sums`.
fn exact_form(
    root: &mut Bracket,
    polynomial: &Univariate,
    sums: &[Rational],
    work: &Work,
) -> Option<Option<Surd>> {
    if let Some(rational) = root.rational_root(work)? {
        return Some(Some(rational.into()));
    }
    for sum in sums {
        // So close that the product is off by less than a half.
        root.narrow(-polynomial.largest_root_exponent().max(0) - 4, work)?;
        let ends = root.enclosure();
        let near = ends.midpoint();
        let product = (&near * (sum - &near) + Rational::new(1, 2)).floor();
        let quadratic = Univariate::new(vec![product.numer(), -sum.numer(), integer::ONE]);
        if polynomial.over(&quadratic, work)?.is_none() {
            continue;
        }
        let centre = sum * Rational::new(1, 2);
        let side = Rational::from(near.cmp(&centre) as i8);
        let radicand = centre.square() - product;
        let candidate = Surd::new(centre, side, radicand);
        let inside = Surd::from(ends.lower().clone())..=ends.upper().clone().into();
        if candidate.as_rational().is_none() && inside.contains(&candidate) {
            return Some(Some(candidate));
        }
    }
    Some(None)
}

/// The roots, times a positive `unit`.
pub(super) fn real_roots(
    polynomial: &Univariate,
    unit: &Rational,
    work: &Work,
) -> Option<Spectrum> {
    let square_free = Arc::new(polynomial.square_free(work)?);
    let mut roots = isolate_all_real(&square_free, work)?;
    roots.reverse();
    let mut counts_so_far = Vec::from_iter(0..=roots.len());
    if square_free.degree() < polynomial.degree() {
        for (count, root) in counts_so_far[1..].iter_mut().zip(&roots) {
            *count = polynomial.real_roots_above(root.enclosure().lower(), work)?;
        }
    }
    roots.iter_mut().try_for_each(|root| root.narrow(-24, work))?;
    let enclosures = roots.iter().map(Bracket::enclosure).collect_vec();
    let describe = |(place, mut root): (usize, Bracket)| {
        let sums = integer_sums(&enclosures[place], &enclosures);
        let value = match exact_form(&mut root, &square_free, &sums, work)? {
            Some(surd) => surd.affine(unit, &Rational::ZERO).into(),
            None => root.into_real(unit.clone(), work)?,
        };
        Some((value, counts_so_far[place + 1] - counts_so_far[place]))
    };
    roots.into_iter().enumerate().map(describe).collect()
}
