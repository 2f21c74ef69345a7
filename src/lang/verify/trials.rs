//! Tries a claim on plain numbers. It is all that can be done where a function takes no symbols.

use std::cell::{Cell, RefCell};

use itertools::Itertools;

use super::replay::Replay;
use super::ruling::{Ruling, halted};
use super::walk::Walk;
use crate::lang::syntax::Located;
use crate::prove::{Approach, Landscape, Range};
use crate::{Error, Rational};

const SAMPLES: u64 = 100;
/// The evaluations that may go into moving the best sample closer to a failure.
const CLIMBING_STEPS: usize = 300;
const ROUNDINGS: usize = 12;

/// One plain evaluation of a claim.
pub(super) struct Trial {
    /// `None` if every check holds.
    pub(super) ending: Option<Located<Ruling>>,
    closest: Option<Approach>,
}

impl Trial {
    pub(super) fn new(walk: &Walk, choices: Replay) -> Self {
        let environment = walk.evaluator.environment.fresh();
        let mut plain = Walk::new(walk.claim, &environment, Some(choices));
        plain.endless.offsets = walk.endless.offsets;
        let ending = plain.run().err().map(|halt| halted(&plain, halt));
        Self { ending, closest: plain.replay.and_then(|replay| replay.closest) }
    }

    /// A counterexample or an error.
    pub(super) fn fault(self) -> Option<Located<Ruling>> {
        self.ending.filter(|ending| !matches!(ending, Ok(Ruling::Undecided(..))))
    }

    /// Whether it met a function that takes any symbol, but only rational numbers.
    pub(super) fn needs_rationals(&self) -> bool {
        let Some(Err(error)) = &self.ending else { return false };
        matches!(error.cause(), Error::Invalid(reason) if reason.contains("expected a rational number"))
    }

    fn has_fault(&self) -> bool {
        !matches!(self.ending, None | Some(Ok(Ruling::Undecided(..))))
    }

    /// Positive at a fault, and otherwise higher the closer the sides of some check are.
    fn height(&self) -> f64 {
        match &self.closest {
            _ if self.has_fault() => 1.0,
            Some(closest) => -closest.gap(),
            None => f64::NEG_INFINITY,
        }
    }
}

/// A fault at one of some random points, in the case at which the walk halted.
pub(super) fn sample(walk: &Walk) -> Option<Located<Ruling>> {
    (0..=SAMPLES).find_map(|seed| Trial::new(walk, Replay::new(&walk.route, &[], seed)).fault())
}

/// Moves from the best of some random points to where the sides of a check come closest. The
/// result is the fault that this leads to, or else that place.
pub(super) fn approach(walk: &Walk) -> Result<Option<Approach>, Located<Ruling>> {
    let trial = |values: &[Rational], seed| {
        Trial::new(walk, Replay::new(&walk.route, values, seed).measuring())
    };
    let drawn = (0..SAMPLES / 4).filter_map(|seed| trial(&[], seed).closest);
    let Some(start) = drawn.min_by(|a, b| a.gap().total_cmp(&b.gap())) else { return Ok(None) };
    let point = start.point.iter().map(|&(_, value)| value).collect_vec();
    let steps = Cell::new(CLIMBING_STEPS);
    let best = RefCell::new((-start.gap(), point.clone()));
    let height = |point: &[f64]| {
        steps.set(steps.get().checked_sub(1)?);
        let values: Vec<_> =
            point.iter().map(|&x| Rational::try_from(x).ok()).collect::<Option<_>>()?;
        let height = trial(&values, 0).height();
        if height > best.borrow().0 {
            best.replace((height, point.into()));
        }
        Some(height)
    };
    let ranges = vec![Range::ALL; point.len()];
    let landscape = Landscape { ranges: &ranges, height: &height, residuals: &|_| Vec::new() };
    landscape.climb_from(&point);
    let (height, point) = best.take();
    let exact = point.iter().filter_map(|&x| Rational::try_from(x).ok()).collect_vec();
    let tries = if height > 0.0 { usize::MAX } else { ROUNDINGS };
    let nearby = landscape.roundings(&point).take(tries).chain([exact]);
    let mut trials = nearby.map(|values| trial(&values, 0));
    let Some(found) = trials.find(|trial| trial.height() >= height - 0.05 * height.abs()) else {
        return Ok(None);
    };
    let closest = found.closest.clone();
    found.fault().map_or(Ok(closest), Err)
}
