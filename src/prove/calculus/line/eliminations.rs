//! Divisors that make a derivative lose a term.
//!
//! Over the coefficient of a logarithm, a function has a derivative without that logarithm. The
//! same goes for an exponential term. So a chain of such derivatives ends in a rational function.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::piece::Piece;
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::atoms::factored;
use crate::prove::region::Region;
use crate::prove::symbols::Primitive;

/// How far a function is from being rational: its degree in logarithms and arctangents, the number
/// of products of transcendental atoms in it, and its degree in the variable.
type Difficulty = (u32, usize, u32);

/// The part of a term that is made of these symbols.
fn part_in(term: &Monomial, symbols: &[usize]) -> Monomial {
    let keep = |part: Monomial, &symbol: &usize| part.with_exponent(symbol, term.exponent(symbol));
    symbols.iter().fold(Monomial::default(), keep)
}

fn atoms_of_kind(
    region: &Region,
    piece: &Piece,
    value: &RationalFunction,
    is_wanted: fn(Primitive) -> bool,
) -> Vec<usize> {
    let atoms = piece.atoms_in(region, value).into_iter();
    atoms.filter(|(_, atom)| is_wanted(atom.function)).map(|(index, _)| index).collect()
}

/// Whether the function's derivative is free of it.
fn is_integral(function: Primitive) -> bool {
    matches!(function, Primitive::Log | Primitive::Atan)
}

pub(super) fn is_transcendental(function: Primitive) -> bool {
    !matches!(function, Primitive::Root(_))
}

/// That of its hardest factor.
pub(super) fn difficulty(region: &Region, piece: &Piece, value: &RationalFunction) -> Difficulty {
    let of_factor = |factor: &RationalFunction| {
        let polynomial = factor.as_polynomial()?;
        let integrals = atoms_of_kind(region, piece, factor, is_integral);
        let atoms = atoms_of_kind(region, piece, factor, is_transcendental);
        let products =
            BTreeSet::from_iter(polynomial.terms().map(|(term, _)| part_in(term, &atoms)));
        let degree = integrals.iter().map(|&atom| polynomial.degree_in(atom)).sum();
        Some((degree, products.len(), polynomial.degree_in(piece.variable)))
    };
    let factors = factored(value).into_iter().flat_map(|(_, factors)| factors);
    let above = factors.filter(|(_, exponent)| *exponent > 0);
    above.filter_map(|(factor, _)| of_factor(&factor)).max().unwrap_or_default()
}

pub(super) struct Elimination {
    pub(super) divisor: RationalFunction,
    /// It has the sign of the quotient's slope.
    pub(super) slope: RationalFunction,
    pub(super) difficulty: Difficulty,
}

/// The ways to differentiate a polynomial. The simplest slope comes first.
pub(super) fn eliminations(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
) -> Vec<Elimination> {
    let Some(polynomial) = value.as_polynomial() else { return Vec::new() };
    let integrals = atoms_of_kind(region, piece, value, is_integral).into_iter();
    let leading = integrals.map(|atom| polynomial.coefficient_in(atom, polynomial.degree_in(atom)));
    let exponentials = atoms_of_kind(region, piece, value, |function| function == Primitive::Exp);
    let mut classes = BTreeMap::<Monomial, Polynomial>::new();
    for (term, coefficient) in polynomial.terms() {
        let class = classes.entry(part_in(term, &exponentials)).or_default();
        class.add_term(term.clone(), coefficient.clone());
    }
    if exponentials.is_empty() {
        classes.clear();
    }
    let waves =
        atoms_of_kind(region, piece, value, |f| matches!(f, Primitive::Sin | Primitive::Cos));
    let lone = waves.into_iter().filter(|&atom| polynomial.degree_in(atom) == 1);
    let divisors = [Polynomial::one()]
        .into_iter()
        .chain(leading)
        .chain(classes.into_iter().flat_map(|(product, class)| [class, product.into()]))
        .chain(lone.map(|atom| polynomial.coefficient_in(atom, 1)))
        .map(|divisor| RationalFunction::from(divisor.primitive().1))
        .filter(|divisor| divisor.as_constant().is_some() || piece.moves(region, divisor))
        .unique()
        .collect_vec();

    // The steps that justify these derivatives are of no use to the proof.
    let mut draft = region.scope();
    let Some(slope) = draft.derivative(value, piece.variable) else { return Vec::new() };
    let with_slope = |divisor: RationalFunction| {
        let change = &slope * &divisor - value * &draft.derivative(&divisor, piece.variable)?;
        let is_usable = change.variables().last().is_none_or(|&last| last < region.symbols.len());
        let slope = change.normalised().within_limits().ok().filter(|_| is_usable)?;
        region.work.spend(slope.parts().ok()?.0.len() / 2)?;
        Some(Elimination { divisor, difficulty: difficulty(region, piece, &slope), slope })
    };
    let mut found = divisors.into_iter().filter_map(with_slope).collect_vec();
    found.sort_by_key(|found| found.difficulty);
    found
}
