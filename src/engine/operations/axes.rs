//! How many axes a function takes of each input.
//!
//! The language has no types, so the function is tried. The fewest axes on which it evaluates win:
//! that judges `exp` number by number, and gives `softmax` one row at a time.

use std::cmp::Reverse;

use itertools::Itertools;

use super::batch::{Batch, MOST_AXES, spell};
use super::formula::Formula;
use super::plan::Due;
use crate::audit::SavedFloats;
use crate::lang::builtins::Environment;
use crate::lang::syntax::{Diagnostic, Located};
use crate::{Error, Limit};

/// Each may have three numbers of axes.
const ARRAY_INPUTS: Limit = Limit::new("the arrays whose axes are worked out", 8);

/// An error lists this many of the ways in which a function was tried.
const MOST_NOTES: usize = 6;

/// The ways to cut the inputs into cases, in the order in which they are tried.
fn candidates(names: &[&str], inputs: &[SavedFloats]) -> Located<Vec<Batch>> {
    let choices = inputs.iter().map(|input| 0..=input.shape().len().min(MOST_AXES));
    ARRAY_INPUTS.check(choices.clone().filter(|axes| *axes.end() > 0).count())?;
    let batches = choices.multi_cartesian_product().map(|axes| Batch::new(names, inputs, &axes));
    let (mut batches, misfits): (Vec<_>, Vec<_>) = batches.partition_result();
    if batches.is_empty() {
        return Err(misfits[0].clone().into());
    }
    // In f(x, y) = y - mean(x) on two square arrays, y could be taken number by number, but its
    // columns would then meet the rows of x.
    batches.sort_by_key(|batch| {
        let total: usize = batch.axes().sum();
        (total > 0 && !batch.is_aligned(), total, Reverse(batch.axes().collect_vec()))
    });
    Ok(batches)
}

/// What the function gives in the first case that has a value.
pub(super) fn due(formula: &Formula, environment: &Environment, batch: &Batch) -> Located<Due> {
    for case in 0..batch.len() {
        if let Some(shape) = formula.shape(environment, &batch.case(&batch.index(case)))? {
            return Ok(Due::Shape(shape));
        }
    }
    Ok(Due::Unknown)
}

/// The cases of a function, and what each should give. A built-in function has one meaning, whatever
/// the result. The user's own gets more axes if only they explain the result's shape.
pub(super) fn work_out(
    formula: &Formula,
    environment: Environment,
    inputs: &[SavedFloats],
    got: &SavedFloats,
) -> Located<(Batch, Due)> {
    let environment = environment.refusing_lone_numbers();
    let mut first_to_evaluate = None;
    let mut failures = Vec::new();
    for batch in candidates(formula.function.parameters(), inputs)? {
        match due(formula, &environment, &batch) {
            Ok(due) if formula.function.entry().is_some() || due.fit(&batch, got).is_some() => {
                return Ok((batch, due));
            }
            Ok(due) => _ = first_to_evaluate.get_or_insert((batch, due)),
            Err(error) if is_mismatch(error.cause()) => failures.push((batch, error)),
            Err(error) if first_to_evaluate.is_none() => return Err(error),
            Err(error) if matches!(error.cause(), Error::Stopped(_) | Error::Bug(_)) => {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    first_to_evaluate.ok_or_else(|| explain(formula, inputs, failures))
}

/// Whether an error may come from giving a function too few axes, or too many.
fn is_mismatch(error: &Error) -> bool {
    matches!(error, Error::Invalid(_) | Error::Shape(_))
}

fn explain(
    formula: &Formula,
    inputs: &[SavedFloats],
    failures: Vec<(Batch, Diagnostic)>,
) -> Diagnostic {
    if failures.len() == 1 {
        return failures[0].1.clone();
    }
    let shapes = inputs.iter().map(|input| spell(input.shape())).join(" and ");
    let message =
        format!("`{}` cannot be applied to inputs of the shapes {shapes}", formula.function.name());
    let notes = failures.iter().take(MOST_NOTES).map(|(batch, error)| {
        let place = error.position().map(|(line, _)| format!(" (line {line})"));
        format!("on {batch}: {}{}", error.cause(), place.unwrap_or_default())
    });
    let on_numbers = Batch::new(formula.function.parameters(), inputs, &vec![0; inputs.len()]);
    let misfit = on_numbers.err().map(|error| format!("number by number: {error}"));
    misfit.into_iter().chain(notes).fold(Error::Shape(message).into(), Diagnostic::with_note)
}
