//! Evaluates a claim at one value of each endless `for`.

use crate::lang::builtins::Environment;
use crate::lang::syntax::{Clause, Diagnostic, Located};
use crate::lang::verify::claim::Claim;
use crate::lang::verify::confirm::{confirm, spot_check};
use crate::lang::verify::replay::Replay;
use crate::lang::verify::ruling::{Refutation, Ruling, halted};
use crate::lang::verify::walk::{Evidence, Halt, Walk};
use crate::{Error, Rational};

/// What starting a walk counts as.
const WALK_STEPS: u64 = 4;
/// What a comparison that stays undecided counts as: it is refined to the greatest precision.
const DOUBT_STEPS: u64 = 200_000;

pub(super) enum Outcome {
    Holds,
    Fails(Box<Refutation>),
    /// No check fails, but not all are known to hold.
    Unknown,
    /// It passed a limit, or the steps ran out.
    TooLarge,
}

pub(super) struct Trier<'a> {
    claim: &'a Claim,
    environment: Environment,
    /// The steps that are left.
    pub(super) allowance: u64,
    /// For each clause, whether it is a check that has not yet applied to anything.
    pub(super) is_unseen: Vec<bool>,
    /// Where the first endless `for` starts, or two of the places if they vary with the listed case.
    pub(super) starts: Vec<Rational>,
    /// Whether some walk has been through every listed case, so that no start is missing.
    pub(super) has_all_starts: bool,
    /// The last limit that was passed, other than the allowance.
    pub(super) limit: Option<Diagnostic>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Trier<'a> {
    pub(super) fn new(claim: &'a Claim, environment: &Environment) -> Self {
        let clauses = claim.statement().clauses.iter();
        Self {
            claim,
            environment: environment.fresh(),
            allowance: 0,
            is_unseen: clauses.map(|clause| matches!(clause, Clause::Check(_))).collect(),
            starts: Vec::new(),
            has_all_starts: false,
            limit: None,
            warnings: Vec::new(),
        }
    }

    /// Whether every check has applied to something.
    pub(super) fn has_evidence(&self) -> bool {
        !self.is_unseen.contains(&true)
    }

    /// Each endless variable lies so far past its start. `forall` variables are symbols.
    pub(super) fn exactly(&mut self, offsets: &[Rational]) -> Located<Outcome> {
        self.run(offsets, None)
    }

    /// The same with random numbers for the `forall` variables, which shows nothing if it holds.
    pub(super) fn at_random(&mut self, offsets: &[Rational], seed: u64) -> Located<Outcome> {
        Ok(match self.run(offsets, Some(Replay::new(&[], &[], seed)))? {
            Outcome::Holds if self.claim.has_forall() => Outcome::Unknown,
            outcome => outcome,
        })
    }

    fn run(&mut self, offsets: &[Rational], replay: Option<Replay>) -> Located<Outcome> {
        // A proof on symbols leaves its regions behind.
        let fresh = replay.is_none() && self.claim.has_forall();
        let fresh = fresh.then(|| self.environment.fresh());
        let environment = fresh.as_ref().unwrap_or(&self.environment);
        environment.arithmetic.allow(self.allowance.saturating_sub(WALK_STEPS));
        let mut walk = Walk::new(self.claim, environment, replay);
        walk.endless.offsets = offsets;
        let flow = walk.run();
        self.has_all_starts |= flow.is_ok();
        let ending = match flow {
            Ok(()) => spot_check(&walk).map(|()| Ruling::Verified),
            Err(Halt::Error(error)) if matches!(error.cause(), Error::Limit(_)) => {
                halted(&walk, Halt::Error(error))
            }
            Err(halt) if walk.is_symbolic => confirm(&walk, halt),
            Err(halt) => halted(&walk, halt),
        };
        self.allowance = environment.arithmetic.allowance();
        for (is_unseen, evidence) in self.is_unseen.iter_mut().zip(&walk.checks) {
            *is_unseen &= *evidence != Evidence::Seen;
        }
        add_new(&mut self.starts, walk.endless.starts.drain(..));
        self.starts.truncate(2);
        add_new(&mut self.warnings, environment.take_warnings());
        match ending {
            Ok(Ruling::Refuted(found)) => Ok(Outcome::Fails(found)),
            Ok(Ruling::Verified) if !walk.endless.has_doubt => Ok(Outcome::Holds),
            Ok(_) => {
                self.allowance = self.allowance.saturating_sub(DOUBT_STEPS);
                Ok(Outcome::Unknown)
            }
            Err(error) if matches!(error.cause(), Error::Limit(_)) => {
                self.limit = (self.allowance > 0).then_some(error).or(self.limit.take());
                Ok(Outcome::TooLarge)
            }
            Err(error) => Err(error),
        }
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, found: impl IntoIterator<Item = T>) {
    for item in found {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
