//! Identities made of sums of squares, with multipliers for the facts.
//!
//! The facts become a homogeneous `system` in a `frame`. For each degree in turn, the identities
//! form a semidefinite `program`, made small by `symmetry` and by the `quotient` by the equations.
//! The `solver` guesses in floats. If the inequality is tight, the guess shows the `face` on which
//! all solutions lie, and the program is solved again there. Then `rounding` makes it exact, and it
//! is carried back to a `proof`. Floats only choose what to try: the identity is expanded in exact
//! arithmetic before it counts.

mod block;
mod dense;
mod face;
mod float;
mod frame;
mod orders;
mod program;
mod proof;
mod quotient;
mod relation;
mod rounding;
mod solver;
mod symmetry;
mod system;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use self::frame::Frame;
use self::orders::by_orders;
use self::program::search;
use super::contradiction::Contradiction;
use super::problem::{Fact, Sign};
use crate::poly::Work;

/// How far above the degree of the facts an identity is sought, at first and at last.
const LOW: RangeInclusive<u32> = 0..=2;
const HIGH: RangeInclusive<u32> = 3..=6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thoroughness {
    /// One identity, of low degree.
    Quick,
    /// Higher degrees too, and a case for each order of the variables.
    Full,
}

/// A proof that the facts cannot all hold. No fact has the number `next_id` or a higher one.
pub(super) fn refute(
    facts: &[Fact],
    next_id: usize,
    how: Thoroughness,
    work: &Work,
) -> Option<Contradiction> {
    let part = |numerator: u64, denominator: u64| work.left() / denominator * numerator;
    let whole = |facts: &[Fact], extras, steps| {
        let frame = Frame::new(facts, work)?;
        let found = work.share(steps, |work| search(&frame.system, extras, work))?;
        frame.proof(&found, next_id, work)
    };
    let by_orders = || work.share(part(2, 3), |work| by_orders(facts, next_id, LOW, work));
    let core = Some(core(facts)).filter(|core| core.len() < facts.len());
    let low = core.and_then(|core| whole(&core, LOW, part(1, 2)));
    if how == Thoroughness::Quick {
        return low.or_else(|| whole(facts, LOW, part(7, 8)));
    }
    low.or_else(|| whole(facts, LOW, part(2, 3)))
        .or_else(by_orders)
        .or_else(|| whole(facts, HIGH, part(3, 4)))
}

/// The facts without the strict ones of a middling degree. Those mostly say that a divisor is
/// positive, which the goal has no need of once it is cleared.
fn core(facts: &[Fact]) -> Vec<Fact> {
    let degree = |fact: &Fact| fact.polynomial.degree();
    let strict = facts.iter().filter(|fact| fact.sign == Sign::Positive);
    let highest = strict.map(degree).max().unwrap_or(0);
    let is_needed =
        |fact: &&Fact| fact.sign != Sign::Positive || !(2..highest).contains(&degree(fact));
    facts.iter().filter(is_needed).cloned().collect()
}
