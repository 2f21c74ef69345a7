//! Attempts to show that a premise fails throughout a region, or to find a point where it holds.

use std::rc::Rc;

use super::algebra::{Decision, Effort};
use super::calculus;
use super::cases::Question;
use super::point::Point;
use super::probe::{self, Sighting};
use super::region::{Prover, Region};
use super::symbols::Primitive;
use crate::poly::Work;
use crate::{Result, control};

pub(super) enum Attempt {
    /// The region knows that the premise fails.
    Proved,
    Failed(Sighting),
}

/// Gives a region a new allowance of work.
pub(super) fn renew(region: &mut Region) {
    region.work = Rc::new(Work::new(calculus::WORK));
    region.fallback = calculus::prove_side_condition;
}

/// The functions of the atoms that bear on whether a premise can hold in a region.
fn functions(region: &Region, premise: Option<&Question>) -> Vec<Primitive> {
    let conditions = region.assumptions().chain(premise.map(|premise| &premise.condition));
    let symbols = conditions.flat_map(|condition| region.symbols.under(&condition.value));
    symbols.filter_map(|index| Some(region.symbols.atom(index)?.function)).collect()
}

pub(super) fn is_algebraic(region: &Region) -> bool {
    are_roots(&functions(region, None))
}

/// A root is defined by polynomials, so the polynomial prover knows all about it.
fn are_roots(functions: &[Primitive]) -> bool {
    functions.iter().all(|function| matches!(function, Primitive::Root(_)))
}

/// Asks the polynomial prover to show that the premise fails throughout the region.
fn try_algebra(region: &mut Region, premise: &Question, effort: Effort) -> Result<Attempt> {
    let goal = premise.condition.being(false);
    Ok(match region.ask_algebra(&region.premises(&goal), &goal, effort)? {
        Decision::Proved(_) => Attempt::Proved,
        Decision::Refuted(found) if !found.divides_by_zero => {
            let point = Point::of_algebra(found.point, &region.symbols);
            let functions = functions(region, Some(premise));
            // Intervals cannot confirm an equation between roots, which the algebra has solved.
            let holds = |condition| {
                point.truth(condition, &region.symbols).unwrap_or(are_roots(&functions))
            };
            let is_sure =
                functions.is_empty() || region.assumptions().chain([&premise.condition]).all(holds);
            Attempt::Failed(if is_sure { Sighting::Point(point) } else { Sighting::Nothing })
        }
        _ => Attempt::Failed(Sighting::Nothing),
    })
}

impl Attempt {
    /// Goes on to another method, unless there is a proof or a point.
    fn or_else(self, method: impl FnOnce() -> Result<Self>) -> Result<Self> {
        let Self::Failed(seen @ (Sighting::Nothing | Sighting::Seeming)) = self else {
            return Ok(self);
        };
        // A search that was stopped looks like one that found nothing.
        let next = method().and_then(|next| control::poll().map(|()| next))?;
        Ok(if let Self::Failed(Sighting::Nothing) = next { Self::Failed(seen) } else { next })
    }
}

pub(super) fn try_cheaply(region: &mut Region, premise: &Question) -> Result<Attempt> {
    let functions = functions(region, Some(premise));
    if functions.is_empty() {
        return try_algebra(region, premise, Effort::Brief);
    }
    let attempt = try_algebra(region, premise, Effort::Glance)?
        .or_else(|| Ok(Attempt::Failed(probe::search(region, premise, Effort::Glance))))?;
    match are_roots(&functions) {
        true => attempt.or_else(|| try_algebra(region, premise, Effort::Brief)),
        false => Ok(attempt),
    }
}

pub(super) fn try_fully(region: &mut Region, premise: &Question) -> Result<Attempt> {
    let (functions, goal) = (functions(region, Some(premise)), premise.condition.being(false));
    let mut by = |method: Prover| {
        renew(region);
        method(region, &goal).map_or(Attempt::Failed(Sighting::Nothing), |()| Attempt::Proved)
    };
    let attempt = if functions.is_empty() {
        try_algebra(region, premise, Effort::Full)?
    } else if are_roots(&functions) {
        by(calculus::on_line).or_else(|| try_algebra(region, premise, Effort::Full))?
    } else {
        by(calculus::prove)
    };
    attempt.or_else(|| Ok(Attempt::Failed(probe::search(region, premise, Effort::Full))))
}
