//! The verdict: the first values, then a proof, and failing that a search.

use std::sync::Arc;

use itertools::Itertools;

use super::estimates::{Estimate, Estimates};
use super::proving::Proving;
use super::search::{Progress, Search};
use super::trier::Outcome;
use crate::lang::builtins::Environment;
use crate::lang::syntax::{Diagnostic, Located};
use crate::lang::translate::{Purpose, Translation, translate};
use crate::lang::verify::claim::Claim;
use crate::lang::verify::ruling::{Impasse, Refutation, Ruling};
use crate::lang::verify::uses::Prover;
use crate::prove::Standstill;
use crate::prove::induction::Established;
use crate::{Error, Rational};

/// The offsets at which a proved claim is tried again, and the steps for that.
const SPOTS: [usize; 7] = [0, 1, 2, 3, 7, 20, 41];
const SPOT_STEPS: u64 = 200_000;

pub(crate) struct Decision {
    pub(crate) outcome: Ruling,
    /// The listed cases of a proved claim, and otherwise the values that were tried one by one.
    pub(crate) cases: usize,
    /// The cases that hold, if the claim is undecided or its counterexample may not be the first.
    pub(crate) searched: Option<String>,
    pub(crate) warnings: Vec<String>,
    /// Of the claim, or of its counterexample.
    pub(crate) proofs: Vec<Arc<Established>>,
}

pub(crate) fn decide(
    claim: &Claim,
    environment: &Environment,
    prover: Prover,
    progress: &Progress,
) -> Located<Decision> {
    let mut search = Search::new(claim, environment);
    let decision = rule(&mut search, &environment.fresh(), prover);
    progress.set(search.searched());
    decision.map_err(|error| error.at(claim.statement().name.span).within(&claim.module.source))
}

fn rule(search: &mut Search, environment: &Environment, prover: Prover) -> Located<Decision> {
    let claim = search.claim;
    if let Some(found) = search.begin()? {
        return Ok(search.refuted(*found, search.is_in_order()));
    }
    let translation = translate(&claim.module, claim.statement(), environment)?;
    if let Some(found) = search.glance(&translation)? {
        return Ok(search.refuted(*found, search.is_in_order()));
    }
    let mut proving = Proving::new(environment, prover);
    let proofs = match proving.claim(claim, &translation) {
        Err(error) if matches!(error.cause(), Error::Bug(_) | Error::Stopped(_)) => {
            return Err(error);
        }
        proofs => proofs,
    };
    search.has_proof = proofs.is_ok();
    if search.has_proof {
        spot_check(search, &translation)?;
    }
    if !search.is_over() {
        let found = match search.go_on(&translation)? {
            Some(found) => Some((found, search.is_in_order())),
            None => search.look_far(&translation)?.map(|found| (found, false)),
        };
        match found {
            Some((found, _)) if search.has_proof => return Err(disagreement(&found.check)),
            Some((found, is_first)) => return Ok(search.refuted(*found, is_first)),
            None => {}
        }
    }
    match proofs {
        Ok(proofs) => Ok(proved(search, &translation, proofs)),
        Err(error) => match proving.refutation(claim, &translation)? {
            Some((found, proof)) => {
                Ok(Decision { proofs: vec![proof], ..search.refuted(found, false) })
            }
            None => stopped(search, &error),
        },
    }
}

impl Search<'_> {
    fn decision(&self, outcome: Ruling) -> Decision {
        Decision {
            outcome,
            cases: self.tried,
            searched: self.searched(),
            warnings: self.trier.warnings.clone(),
            proofs: Vec::new(),
        }
    }

    fn refuted(&self, found: Refutation, is_first: bool) -> Decision {
        let found = Refutation { may_follow_others: !is_first, ..found };
        let searched = self.searched().filter(|_| !is_first);
        Decision { searched, ..self.decision(Ruling::Refuted(found.into())) }
    }
}

fn disagreement(check: &str) -> Diagnostic {
    Error::Bug(format!("the claim has a proof, yet `{check}` is false in some case")).into()
}

/// Tries a claim that has a proof at a few values, both as it was written and as it was translated.
fn spot_check(search: &mut Search, translation: &Translation) -> Located<()> {
    let claim = search.claim;
    let count = claim.endless_variables().count();
    let mut estimates = Estimates::new(&translation.goals, SPOT_STEPS);
    search.trier.allowance = SPOT_STEPS;
    let reals = [(1, 2), (2, 1), (-1, 3)].map(|(above, below)| Rational::new(above, below));
    for (spot, real) in SPOTS.into_iter().zip(reals.into_iter().cycle()) {
        let offsets = vec![Rational::from(spot); count];
        if let Outcome::Fails(found) = search.trier.at_random(&offsets, spot as u64)? {
            return Err(disagreement(&found.check));
        }
        estimates.real = real;
        for goal in &translation.goals {
            match (estimates.of_goal(goal, &offsets), &goal.purpose) {
                (Estimate::Fails, _) => {
                    return Err(disagreement(&claim.module.source.quote(goal.span)));
                }
                // The evaluator may not reach a check whose sums are long from the start.
                (Estimate::Holds | Estimate::Close, Purpose::Check(clause))
                    if search.shells == 0 =>
                {
                    search.trier.is_unseen[*clause] = false;
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// A claim that says nothing does not pass.
fn proved(search: &Search, translation: &Translation, proofs: Vec<Arc<Established>>) -> Decision {
    let claim = search.claim;
    if let Some((clause, _)) = search.trier.is_unseen.iter().find_position(|&&is_unseen| is_unseen)
    {
        let span = claim.statement().clauses[clause].span();
        let impasse = Impasse::new(claim, span, Standstill::default());
        let reason = "no case was found that a check applies to".into();
        let outcome = Ruling::Undecided(reason, Some(impasse.into()));
        return Decision { searched: None, ..search.decision(outcome) };
    }
    let is_general = claim.has_forall() || claim.endless_variables().next().is_some();
    let outcome = if is_general { Ruling::Proved } else { Ruling::Verified };
    Decision { cases: translation.cases, searched: None, proofs, ..search.decision(outcome) }
}

/// Says what stood in the way of a proof.
fn stopped(search: &Search, error: &Diagnostic) -> Located<Decision> {
    let claim = search.claim;
    // A claim of which not even the first value can be evaluated is too large, as any other would be.
    if let Some(limit) = search.trier.limit.as_ref().filter(|_| search.tried == 0) {
        return Err(limit.clone());
    }
    let reason = match error.cause() {
        Error::Undecided(reason) => reason.clone(),
        cause => format!("a part cannot be written as a formula for all integers ({cause})"),
    };
    let span = error.span_in(&claim.module.source).unwrap_or(claim.statement().name.span);
    let impasse = Impasse::new(claim, span, Standstill::default());
    Ok(search.decision(Ruling::Undecided(reason, Some(impasse.into()))))
}
