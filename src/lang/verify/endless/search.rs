//! Looks for the first counterexample, value by value.
//!
//! With several endless variables it goes by *shells*: the first value of each, then the rest of the
//! first two values of each, and so on. Its budgets are in steps, so its result is the same each time.

use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use super::estimates::{Estimate, Estimates};
use super::trier::{Outcome, Trier};
use crate::lang::builtins::Environment;
use crate::lang::syntax::Located;
use crate::lang::translate::{Goal, Translation};
use crate::lang::verify::claim::Claim;
use crate::lang::verify::ruling::Refutation;
use crate::{Error, Rational, control};

/// The values that are tried before any proof, and their steps.
const FIRST_VALUES: usize = 12;
const FIRST_STEPS: u64 = 1_000_000;
/// The values at which a claim with `forall` is proved on its own, before a proof for all and in all.
const FIRST_PROOFS: usize = 4;
const PROOFS: usize = 16;
/// The random points of a value that is not proved.
const SAMPLES: u64 = 3;

/// For the evaluator. It has a third of them where it has intervals beside it.
const STEPS: u64 = 12_000_000;
const INTERVAL_STEPS: u64 = 2_600_000;
/// Before a proof is tried, the search has one in so many of those.
const GLANCE: u64 = 12;
/// For evaluating a case that intervals have shown to fail.
const CONFIRMING_STEPS: u64 = 300_000_000;

pub(super) type Found = Option<Box<Refutation>>;

/// How far the search had come when it was stopped.
#[derive(Default)]
pub(crate) struct Progress(Mutex<Option<String>>);

impl Progress {
    pub(super) fn set(&self, searched: Option<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = searched;
    }

    pub(crate) fn get(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub(super) struct Search<'a> {
    pub(super) claim: &'a Claim,
    pub(super) trier: Trier<'a>,
    /// The offsets to try next, or `None` at the end of a claim that has no endless `for`.
    next: Option<Vec<usize>>,
    /// The values so far.
    pub(super) tried: usize,
    /// The shells that are known to hold, from the first on.
    pub(super) shells: usize,
    /// Whether all that was tried is known to hold.
    pub(super) is_unbroken: bool,
    /// The search for a claim that has a proof is only for a case that its checks apply to.
    pub(super) has_proof: bool,
}

/// The offsets that follow these: the next with the same largest one, or else the first of a new shell.
fn successor(offsets: &[usize]) -> Option<Vec<usize>> {
    let shell = *offsets.iter().max()?;
    let mut next = offsets.to_vec();
    let grown = offsets.iter().rposition(|&offset| offset < shell);
    next[grown.map_or(0, |at| at + 1)..].fill(0);
    grown.inspect(|&at| next[at] += 1);
    if !next.contains(&shell) || grown.is_none() {
        *next.last_mut()? = shell + usize::from(grown.is_none());
    }
    Some(next)
}

impl<'a> Search<'a> {
    pub(super) fn new(claim: &'a Claim, environment: &Environment) -> Self {
        Self {
            claim,
            trier: Trier::new(claim, environment),
            next: Some(vec![0; claim.endless_variables().count()]),
            tried: 0,
            shells: 0,
            is_unbroken: true,
            has_proof: false,
        }
    }

    /// The cases that are known to hold, in words.
    pub(super) fn searched(&self) -> Option<String> {
        let names = self.claim.endless_variables().map(|(name, _)| name).collect_vec();
        let last = Rational::from(self.shells.checked_sub(1)?);
        let values =
            if last.is_zero() { "value".into() } else { format!("{} values", self.shells) };
        Some(match (&names[..], &self.trier.starts[..]) {
            ([], _) => return None,
            ([name], [start]) if self.trier.has_all_starts => {
                format!("every {name} up to {}", start + last)
            }
            ([name], _) => format!("the first {values} of {name}"),
            _ => format!("the first {values} of each of {}", names.join(", ")),
        })
    }

    fn offsets(&self) -> Option<Vec<Rational>> {
        Some(self.next.as_ref()?.iter().map(|&offset| offset.into()).collect())
    }

    fn advance(&mut self, holds: bool) {
        self.tried += 1;
        self.is_unbroken &= holds;
        self.next = self.next.as_deref().and_then(successor);
        if self.is_unbroken {
            self.shells = self.next.iter().flatten().copied().max().unwrap_or(1);
        }
    }

    /// Tries the first few values, as an ordinary claim would be.
    pub(super) fn begin(&mut self) -> Located<Found> {
        let is_endless = self.claim.endless_variables().next().is_some();
        self.trier.allowance = if is_endless { FIRST_STEPS } else { u64::MAX };
        let values = if self.claim.has_forall() { FIRST_PROOFS } else { FIRST_VALUES };
        while let Some(offsets) = self.offsets().filter(|_| self.tried < values && self.is_unbroken)
        {
            match self.trier.exactly(&offsets)? {
                Outcome::Fails(found) => return Ok(Some(self.at_fault(found))),
                Outcome::TooLarge => break,
                outcome => self.advance(matches!(outcome, Outcome::Holds)),
            }
        }
        Ok(None)
    }

    fn at_fault(&mut self, found: Box<Refutation>) -> Box<Refutation> {
        self.tried += 1;
        found
    }

    /// The goals, if intervals can judge the claim by them.
    pub(super) fn estimable<'b, 'c>(
        &self,
        translation: &'b Translation<'c>,
    ) -> Option<&'b [Goal<'c>]> {
        let is_whole = translation.obstacle.is_none() && !self.claim.has_forall();
        (is_whole && !self.has_proof).then_some(&translation.goals)
    }

    /// Whether a counterexample that is met now is the first. Ranges that start at different places
    /// are searched side by side, and not one after the other.
    pub(super) fn is_in_order(&self) -> bool {
        self.is_unbroken && self.trier.starts.len() < 2
    }

    /// Goes a little further where that is cheap, since a false claim costs the prover the most.
    pub(super) fn glance(&mut self, translation: &Translation) -> Located<Found> {
        match self.estimable(translation) {
            Some(_) => self.go_on_with_part(translation, GLANCE),
            None => Ok(None),
        }
    }

    /// Goes on until the steps run out. Only the values that intervals cannot confirm are evaluated.
    pub(super) fn go_on(&mut self, translation: &Translation) -> Located<Found> {
        self.go_on_with_part(translation, 1)
    }

    fn go_on_with_part(&mut self, translation: &Translation, parts: u64) -> Located<Found> {
        let goals = self.estimable(translation);
        self.trier.allowance = STEPS / parts / if goals.is_some() { 3 } else { 1 };
        let mut estimates = Estimates::new(&translation.goals, INTERVAL_STEPS / parts);
        while let Some(offsets) =
            self.offsets().filter(|_| !estimates.is_spent() && !self.is_over())
        {
            control::poll()?;
            let outcome = match goals.map(|goals| estimates.of_claim(goals, &offsets)) {
                Some(Estimate::Vacuous | Estimate::Holds) => Outcome::Holds,
                Some(Estimate::Fails) => self.confirm(&offsets)?,
                _ if self.claim.has_forall() => self.on_reals(&offsets)?,
                _ => self.trier.exactly(&offsets)?,
            };
            match outcome {
                Outcome::Fails(found) => return Ok(Some(self.at_fault(found))),
                Outcome::TooLarge => break,
                outcome => self.advance(matches!(outcome, Outcome::Holds)),
            }
        }
        Ok(control::poll().map(|()| None)?)
    }

    pub(super) fn is_over(&self) -> bool {
        self.has_proof && self.trier.has_evidence()
    }

    /// Evaluates a case that intervals have shown to fail.
    pub(super) fn confirm(&mut self, offsets: &[Rational]) -> Located<Outcome> {
        self.trier.allowance = CONFIRMING_STEPS;
        match self.trier.exactly(offsets)? {
            Outcome::Holds => {
                let offsets = offsets.iter().join(", ");
                let message =
                    format!("intervals refute a case that holds, at the offsets {offsets}");
                Err(Error::Bug(message).into())
            }
            Outcome::Unknown => Ok(Outcome::TooLarge),
            outcome => Ok(outcome),
        }
    }

    /// A proof for this value alone while those succeed, and after that some random points.
    fn on_reals(&mut self, offsets: &[Rational]) -> Located<Outcome> {
        if self.is_unbroken && self.tried < PROOFS {
            match self.trier.exactly(offsets)? {
                Outcome::TooLarge => {}
                outcome => return Ok(outcome),
            }
        }
        for sample in 0..SAMPLES {
            match self.trier.at_random(offsets, self.tried as u64 * SAMPLES + sample)? {
                Outcome::Unknown => {}
                outcome => return Ok(outcome),
            }
        }
        Ok(Outcome::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shells_hold_each_point_once_and_in_order() {
        for dimensions in 1..=3 {
            let visited = std::iter::successors(Some(vec![0; dimensions]), |it| successor(it));
            let cube = (0..dimensions).map(|_| 0..4).multi_cartesian_product();
            let expected = cube.sorted_by_key(|point| point.iter().copied().max()).collect_vec();
            assert_eq!(visited.take(expected.len()).collect_vec(), expected);
        }
    }
}
