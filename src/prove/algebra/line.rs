//! The complete decision in one variable. Signs change only at roots, so it is enough to try each
//! root, and one point between each two.

use std::cmp::Ordering;
use std::collections::HashMap;

use itertools::Itertools;

use super::problem::Fact;
use crate::Rational;
use crate::poly::{Root, Univariate, Work, isolate};

pub(super) enum Scan {
    /// The condition holds nowhere. These points lie around and between the roots.
    Nowhere(Vec<Rational>),
    At(Rational),
    /// It holds only at irrational points, such as this one.
    Irrational(Root),
}

/// Points that are not roots: one before the first root, and one after each.
pub(super) fn separators(roots: &[Root]) -> Vec<Rational> {
    let first = roots.first().map_or(Rational::ZERO, |root| root.low.clone());
    [first].into_iter().chain(roots.iter().map(|root| root.high.clone())).collect()
}

/// Looks for a value of the variable, the only one in the facts, where a condition on them holds.
pub(super) fn scan(
    facts: &[&Fact],
    variable: usize,
    condition: impl Fn(&dyn Fn(&Fact) -> bool) -> bool,
    work: &Work,
) -> Option<Scan> {
    let distinct = facts.iter().map(|fact| &fact.polynomial).unique().collect_vec();
    let index: HashMap<_, _> = distinct.iter().copied().zip(0..).collect();
    let places: HashMap<usize, usize> =
        facts.iter().map(|fact| (fact.id, index[&fact.polynomial])).collect();
    let polynomials: Vec<_> =
        distinct.iter().map(|p| Univariate::of(p, variable)).collect::<Option<_>>()?;
    let roots = isolate(&polynomials, work)?;
    let points = separators(&roots);
    let holds = |point: &Rational, zeros: &[usize]| {
        work.spend(facts.len())?;
        let mut signs: Vec<_> =
            polynomials.iter().map(|p| p.sign_at(point, work)).collect::<Option<_>>()?;
        zeros.iter().for_each(|&zero| signs[zero] = Ordering::Equal);
        Some(condition(&|fact| fact.sign.admits(signs[places[&fact.id]])))
    };
    // The simplest counterexample is the easiest to read.
    let simple = [0, 1, -1, 2].map(Rational::from);
    for point in simple.iter().chain(points.iter().sorted_by_key(|point| point.bits())) {
        if holds(point, &[])? {
            return Some(Scan::At(point.clone()));
        }
    }
    let mut irrational = None;
    for root in roots {
        if holds(&root.high, &root.zeros)? {
            match root.clone().refine(work)? {
                Some(point) => return Some(Scan::At(point)),
                None => irrational = irrational.or(Some(root)),
            }
        }
    }
    Some(irrational.map_or(Scan::Nowhere(points), Scan::Irrational))
}
