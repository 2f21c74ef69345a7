//! Tries what was found on symbols again on plain numbers, wherever that can be done.
//!
//! The two ways of evaluating share little, so that if they disagree, we have a bug and say so.

use super::replay::Replay;
use super::ruling::{Impasse, Refutation, Ruling, halted};
use super::trials::{self, Trial};
use super::walk::{Halt, Walk};
use crate::Error;
use crate::lang::syntax::{Diagnostic, Located, Span};
use crate::prove::Point;

fn bug(walk: &Walk, message: String) -> Diagnostic {
    Diagnostic::from(Error::Bug(message)).at(walk.claim.statement().name.span)
}

/// Evaluates the claim at a few of the points that its proof covers.
pub(super) fn spot_check(walk: &Walk) -> Located<()> {
    for (route, point) in &walk.samples {
        let trial = Trial::new(walk, Replay::new(route, point, 0));
        if trial.needs_rationals() {
            continue;
        }
        let finding = match trial.ending {
            Some(Ok(Ruling::Refuted(found))) => format!("`{}` is false", found.check),
            Some(Err(error)) => match error.cause() {
                Error::Bug(_) | Error::Stopped(_) => return Err(error),
                Error::Limit(_) => continue,
                cause => cause.to_string(),
            },
            _ => continue,
        };
        let point = itertools::join(point, ", ");
        return Err(bug(
            walk,
            format!("the claim has a proof, yet at the point ({point}): {finding}"),
        ));
    }
    Ok(())
}

/// The outcome of a walk that halted on symbols. A counterexample or an error counts once plain
/// evaluation at a rational point shows it too.
pub(super) fn confirm(walk: &Walk, halt: Halt) -> Located<Ruling> {
    let is_certain = match &halt {
        Halt::Fails(_) => {
            walk.explorer().leave_unrefuted();
            true
        }
        Halt::Error(error) if matches!(error.cause(), Error::Bug(_) | Error::Stopped(_)) => {
            return halted(walk, halt);
        }
        // Other errors may only say that a function takes no symbols.
        Halt::Error(error) => matches!(error.cause(), Error::DivisionByZero | Error::NoSolution),
    };
    let region = walk.explorer().region.clone();
    let mut meets_irrationals = false;
    if let Some(point) = region.rational_point() {
        let trial = Trial::new(walk, Replay::new(&walk.route, &point, 0));
        if trial.ending.is_none() && is_certain {
            let point = itertools::join(point, ", ");
            return Err(bug(walk, format!("the claim holds at its counterexample ({point})")));
        }
        meets_irrationals = is_certain && trial.needs_rationals();
        if let Some(fault) = trial.fault().filter(|_| !meets_irrationals) {
            return fault;
        }
    }
    if !meets_irrationals && let Some(fault) = trials::sample(walk) {
        return fault;
    }
    // Nothing can be evaluated at an irrational point, nor can a matrix of irrationals be inverted.
    // There the prover has the last word.
    let is_irrational = |point: &&Point| meets_irrationals || !matches!(point, Point::Rational(_));
    let irrational = region.witness.as_ref().filter(is_irrational);
    let error = match (halt, irrational) {
        (Halt::Fails(blame), Some(point)) => {
            let found = Refutation::new(walk, *blame).at_root(region.describe(point));
            return Ok(Ruling::Refuted(found.into()));
        }
        (Halt::Fails(blame), None) => {
            let reason = "neither a proof nor a counterexample was found".into();
            return stopped(walk, reason, blame.span);
        }
        (Halt::Error(error), _) => error,
    };
    let span = error.span_in(&walk.claim.module.source).unwrap_or(walk.claim.statement().name.span);
    match (error.cause(), irrational) {
        (Error::DivisionByZero, Some(point)) => {
            halted(walk, Halt::Error(error.with_note(format!("at {}", region.describe(point)))))
        }
        (Error::Limit(_), _) => halted(walk, Halt::Error(error)),
        (Error::Undecided(reason), _) => stopped(walk, reason.clone(), span),
        (cause, _) => {
            let (line, _) = walk.claim.module.source.position(span);
            let reason = format!(
                "line {line} cannot be evaluated on symbols ({cause}), and no counterexample was found"
            );
            stopped(walk, reason, span)
        }
    }
}

/// Says where the proof stopped, unless the search for the closest sides finds a fault after all.
fn stopped(walk: &Walk, reason: String, span: Span) -> Located<Ruling> {
    let mut standstill = walk.explorer().standstill();
    if standstill.goal.is_none() {
        match trials::approach(walk) {
            Ok(closest) => standstill.closest = closest,
            Err(fault) => return fault,
        }
    }
    let impasse = Impasse::new(walk.claim, span, standstill);
    Ok(Ruling::Undecided(format!("{reason}{}", walk.place()), Some(impasse.into())))
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use super::*;
    use crate::lang::builtins::{Environment, Wanted};
    use crate::lang::syntax::Source;
    use crate::lang::verify::claim::claims_in;

    /// Calls `test` on the walk of a claim, after it has run.
    fn after_walk(text: &str, test: impl FnOnce(Walk, Result<(), Halt>)) {
        let claim = claims_in("test", Source::new("test", text)).unwrap().remove(0);
        let environment = Environment::new(Path::new(""), &Arc::default(), Wanted::default());
        let mut walk = Walk::new(&claim, &environment, None);
        let ending = walk.run();
        test(walk, ending);
    }

    fn is_bug<T>(result: Located<T>) -> bool {
        result.is_err_and(|error| matches!(error.cause(), Error::Bug(_)))
    }

    #[test]
    fn a_proof_that_fails_on_plain_numbers_is_a_bug() {
        for check in ["x != 7", "1 / (x - 7) != 0"] {
            after_walk(&format!("claim c forall x check x^2 >= 0 check {check}"), |mut walk, _| {
                walk.samples = vec![(Vec::new(), vec![6.into()])];
                assert!(spot_check(&walk).is_ok());
                walk.samples.push((Vec::new(), vec![7.into()]));
                assert!(is_bug(spot_check(&walk)));
            });
        }
        after_walk("claim c forall x check abs(x) >= x", |walk, _| {
            assert_eq!(walk.samples.len(), 2)
        });
    }

    #[test]
    fn a_counterexample_that_holds_on_plain_numbers_is_a_bug() {
        after_walk("claim c forall x check x != 7", |walk, ending| {
            walk.explorer().region.witness = Some(Point::Rational(vec![6.into()]));
            assert!(is_bug(confirm(&walk, ending.err().unwrap())));
        });
    }
}
