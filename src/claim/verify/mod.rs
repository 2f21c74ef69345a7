//! From a claim to its verdict.

mod replay;
mod walk;

use super::diagnostic::{Diagnostic, Located};
use super::floats::CrossCheck;
use super::report::{Counterexample, Outcome, Report};
use super::syntax::{Clause, Module, Statement};
use crate::Error;
use crate::prove::{Formula, Point};
use replay::Replay;
use walk::{Evidence, Stop, Walk};

/// The points tried for a counterexample where there is no proof.
const SAMPLES: u64 = 100;

/// What to gather besides the verdict, which none of it changes.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub(crate) floats: bool,
    pub(crate) obligations: bool,
    pub(crate) certificates: bool,
}

pub(super) fn verify(module: &Module, statement: &Statement, options: Options) -> Located<Report> {
    let mut walk = Walk::new(module, statement, None);
    let context = &mut walk.evaluator.context;
    *context.floats.get_mut() = options.floats.then(CrossCheck::default);
    context.explorer.get_mut().obligations = options.obligations.then(Default::default);
    *context.certified.get_mut() = options.certificates.then(Default::default);
    let outcome = match walk.run() {
        Ok(()) => completed(&walk)?,
        Err(stop) if walk.is_symbolic => confirm(&mut walk, stop)?,
        Err(stop) => stopped(&walk, stop)?,
    };
    let cases = walk.finished_cases() + usize::from(matches!(outcome, Outcome::Refuted(_)));
    let context = walk.evaluator.context;
    Ok(Report {
        outcome,
        expects_refutation: statement.expects_refutation,
        cases,
        warnings: context.warnings.take(),
        floats: context.floats.take().map(|floats| floats.summary).unwrap_or_default(),
        certificates: context.certified.take().unwrap_or_default().texts,
        obligations: context.explorer.take().obligations.unwrap_or_default(),
    })
}

/// The outcome when no check has failed. A claim that says nothing does not pass.
fn completed(walk: &Walk) -> Located<Outcome> {
    let Statement { name, clauses, .. } = walk.statement;
    for (&(index, _), (evidence, place)) in &walk.assumptions {
        let span = match &clauses[index] {
            Clause::Forall(unknown) => unknown.name.span,
            Clause::Assume(condition) => condition.span,
            _ => unreachable!("only these clauses assume"),
        };
        match evidence {
            Evidence::None => {
                return Err(Diagnostic::invalid(span, "the assumptions contradict each other")
                    .with_note(format!("in the claim `{}`{place}", name.text)));
            }
            Evidence::Doubtful => {
                return Ok(Outcome::Undecided(format!(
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
                return Ok(Outcome::Undecided("no point was found that a check applies to".into()));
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
    let is_symbolic = clauses.iter().any(|clause| matches!(clause, Clause::Forall(_)));
    Ok(if is_symbolic { Outcome::Proved } else { Outcome::Verified })
}

/// The outcome of a walk that stopped on plain numbers.
fn stopped(walk: &Walk, stop: Stop) -> Located<Outcome> {
    match stop {
        Stop::Fails(failure) => {
            let source = &walk.evaluator.module.source;
            Ok(Outcome::Refuted(Counterexample::new(walk.case.clone(), *failure, source).into()))
        }
        Stop::Error(error) => match error.cause() {
            Error::Undecided(reason) => Ok(Outcome::Undecided(format!("{reason}{}", walk.place()))),
            _ => Err(error.with_note(format!(
                "in the claim `{}`{}",
                walk.statement.name.text,
                walk.place()
            ))),
        },
    }
}

/// The outcome of a walk that stopped on symbols. A counterexample or an error counts once plain
/// evaluation at a rational point shows it too.
fn confirm(walk: &mut Walk, stop: Stop) -> Located<Outcome> {
    let explorer = walk.evaluator.context.explorer.get_mut();
    if matches!(stop, Stop::Fails(_)) {
        explorer.leave_open(Formula::constant(false));
    }
    let region = explorer.region.clone();
    let known = if let Some(Point::Rational(point)) = &region.witness { &point[..] } else { &[] };
    for seed in 0..=SAMPLES {
        let replay = Replay::new(&walk.route, if seed == 0 { known } else { &[] }, seed);
        let mut plain = Walk::new(walk.evaluator.module, walk.statement, Some(replay));
        match plain.run().map_err(|stop| stopped(&plain, stop)) {
            Ok(()) | Err(Ok(Outcome::Undecided(_))) => {}
            Err(outcome) => return outcome,
        }
    }
    let undecided = |reason: String| Ok(Outcome::Undecided(format!("{reason}{}", walk.place())));
    match (stop, &region.witness) {
        // Nothing can be evaluated at an irrational root, so there the prover has the last word.
        (Stop::Fails(failure), Some(root @ Point::Root { .. })) => {
            let counterexample =
                Counterexample::new(walk.case.clone(), *failure, &walk.evaluator.module.source);
            Ok(Outcome::Refuted(counterexample.at_root(region.describe(root)).into()))
        }
        (Stop::Fails(_), _) => undecided("neither a proof nor a counterexample was found".into()),
        (Stop::Error(error), witness) => match (error.cause(), witness) {
            (Error::DivisionByZero, Some(root @ Point::Root { .. })) => {
                stopped(walk, Stop::Error(error.with_note(format!("at {}", region.describe(root)))))
            }
            (Error::Limit(_) | Error::Undecided(_), _) => stopped(walk, Stop::Error(error)),
            (cause, _) => {
                let line = error
                    .clone()
                    .within(&walk.evaluator.module.source)
                    .position()
                    .map_or(0, |(line, _)| line);
                undecided(format!(
                    "line {line} cannot be evaluated on symbols ({cause}), and no counterexample was found"
                ))
            }
        },
    }
}
