//! What a walk through a claim's cases comes to.

use super::claim::{Claim, Lemma};
use super::confirm::{confirm, spot_check};
use super::endless::{self, Decision, Progress};
use super::ruling::{Ruling, halted};
use super::walk::{Evidence, Walk};
use crate::certificate::Certificate;
use crate::lang::arithmetic::FloatSummary;
use crate::lang::builtins::Environment;
use crate::lang::syntax::{Clause, Diagnostic, Located, Statement};
use crate::prove::Proof;

/// The outcome, and what was gathered on the way.
pub(crate) struct Conclusion {
    pub(crate) outcome: Ruling,
    pub(crate) cases: usize,
    /// The cases of an endless `for` that hold, in words, where the verdict does not say that.
    pub(crate) searched: Option<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) floats: FloatSummary,
    pub(crate) proof: Option<Proof>,
    /// The SMT-LIB script of the step that stands in the way of a proof.
    pub(crate) obstacle: Option<String>,
    /// Of the values that were computed.
    pub(crate) certificates: Vec<Certificate>,
}

impl Conclusion {
    /// For a claim whose work was cut short.
    pub(crate) fn stopped(reason: String, progress: &Progress) -> Self {
        Self { searched: progress.get(), ..Self::bare(Ruling::undecided(reason)) }
    }

    fn bare(outcome: Ruling) -> Self {
        Self {
            outcome,
            cases: 0,
            searched: None,
            warnings: Vec::new(),
            floats: FloatSummary::default(),
            proof: None,
            obstacle: None,
            certificates: Vec::new(),
        }
    }
}

pub(crate) fn conclude(
    claim: &Claim,
    environment: &Environment,
    progress: &Progress,
) -> Located<Conclusion> {
    if claim.is_about_all_integers()? {
        let Decision { outcome, cases, searched, warnings, proofs } =
            endless::decide(claim, environment, prove_lemma, progress)?;
        let proof = environment.arithmetic.explorer.take().proof.filter(|_| !proofs.is_empty());
        let proof = proof.map(|proof| Proof { inductions: proofs, ..proof });
        return Ok(Conclusion { cases, searched, warnings, proof, ..Conclusion::bare(outcome) });
    }
    let mut walk = Walk::new(claim, environment, None);
    let outcome = rule(&mut walk)?;
    let explorer = environment.arithmetic.explorer.take();
    Ok(Conclusion {
        cases: walk.finished_cases() + usize::from(matches!(outcome, Ruling::Refuted(_))),
        outcome,
        searched: None,
        warnings: environment.take_warnings(),
        floats: environment.arithmetic.floats.take(),
        proof: explorer.proof,
        obstacle: explorer.obstacle,
        certificates: environment.take_certificates(),
    })
}

fn rule(walk: &mut Walk) -> Located<Ruling> {
    walk.prover = Some(prove_lemma);
    let outcome = match walk.run() {
        Ok(()) => spot_check(walk).and_then(|()| completed(walk)),
        Err(halt) if walk.is_symbolic => confirm(walk, halt),
        Err(halt) => halted(walk, halt),
    };
    outcome.map_err(|error| error.within(&walk.claim.module.source))
}

fn prove_lemma(claim: &Claim, environment: &Environment, route: &[usize]) -> Located<Lemma> {
    let environment = environment.in_folder(claim.folder(), || environment.fresh());
    let mut walk = Walk::new(claim, &environment, None);
    walk.as_lemma = Some((route, Default::default()));
    let outcome = match claim.is_about_all_integers()? {
        true => endless::decide(claim, &environment, prove_lemma, &Progress::default())?.outcome,
        false => rule(&mut walk)?,
    };
    Ok(match outcome {
        Ruling::Proved => Lemma::Proved(walk.as_lemma.unwrap_or_default().1.into()),
        Ruling::Verified => Lemma::Unproved("only verified".into()),
        Ruling::Refuted(_) => Lemma::Unproved("refuted".into()),
        Ruling::Undecided(reason, _) => Lemma::Unproved(format!("undecided: {reason}")),
    })
}

/// The outcome when no check has failed. A claim that says nothing does not pass.
fn completed(walk: &Walk) -> Located<Ruling> {
    let Statement { name, clauses, .. } = walk.claim.statement();
    for (&(index, _), (evidence, place)) in &walk.assumptions {
        let span = clauses[index].span();
        match evidence {
            Evidence::None => {
                return Err(Diagnostic::invalid(span, "the assumptions contradict each other")
                    .with_note(format!("in the claim `{}`{place}", name.text)));
            }
            Evidence::Doubtful => {
                return Ok(Ruling::undecided(format!(
                    "no point was found that meets the assumptions{place}"
                )));
            }
            _ => {}
        }
    }
    for (clause, evidence) in clauses.iter().zip(&walk.checks) {
        let Clause::Check(check) = clause else { continue };
        match evidence {
            Evidence::None => {
                return Err(Diagnostic::invalid(
                    name.span,
                    format!("the claim `{}` has no case", name.text),
                ));
            }
            Evidence::Doubtful => {
                return Ok(Ruling::undecided("no point was found that a check applies to".into()));
            }
            Evidence::Vacuous => {
                return Err(Diagnostic::invalid(
                    check.span,
                    "this check says nothing: it ranges over an empty list",
                ));
            }
            Evidence::Seen => {}
        }
    }
    Ok(if walk.claim.has_forall() { Ruling::Proved } else { Ruling::Verified })
}
