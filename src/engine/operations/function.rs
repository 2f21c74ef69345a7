//! Audits of a function of the claim language, built in or the user's own.

use itertools::Itertools;

use super::batch::Batch;
use super::formula::{Formula, exact_value};
use super::operation::Operation;
use super::plan::{Due, Plan};
use super::{axes, ready};
use crate::Error;
use crate::audit::{Expected, SavedFloats};
use crate::lang::builtins::{Call, Environment};
use crate::lang::eval::{Callable, Definitions};
use crate::lang::syntax::{Diagnostic, Located, suggestion};

fn unknown(name: &str, definitions: &Definitions) -> Diagnostic {
    let help = suggestion(name, ready::names().chain(definitions.names())).unwrap_or_else(|| {
        format!(
            "name a function that `calibrex functions` lists, one in the file given to `--with`, \
             or a ready audit: {}",
            ready::names().unique().format(", ")
        )
    });
    Diagnostic::from(Error::Invalid(format!("unknown operation `{name:.80}`"))).with_help(help)
}

/// The function, for calls with so many inputs.
pub(super) fn callable<'a>(
    operation: &Operation,
    definitions: &'a Definitions,
    inputs: usize,
) -> Located<Callable<'a>> {
    let options =
        operation.options.iter().map(|(name, value)| (name.as_str(), value.exact.clone()));
    let function = definitions.callable(&operation.name, inputs, options.collect());
    function.ok_or_else(|| unknown(&operation.name, definitions))?
}

/// What the result should be, if the operation is a ranking metric.
pub(super) fn metric_of(
    operation: &Operation,
    function: &Callable,
) -> Option<fn(&Call) -> crate::Result<Expected>> {
    function.entry().and_then(|entry| entry.builtin.audit).filter(|_| !operation.is_gradient)
}

pub(super) fn plan<'a>(
    operation: &Operation,
    definitions: &'a Definitions,
    environment: &impl Fn() -> Environment,
    inputs: &[SavedFloats],
    got: &[SavedFloats],
) -> Located<Plan<'a>> {
    let name = operation.name.as_str();
    let function = callable(operation, definitions, inputs.len())?;
    let got = got.iter().exactly_one().map_err(|_| {
        Error::Invalid(format!("`{name}` has one result, and {} were given", got.len()))
    })?;

    if let Some(expected) = metric_of(operation, &function) {
        return metric_plan(operation, function, expected, inputs);
    }

    let formula = Formula { function, is_gradient: operation.is_gradient };
    let (batch, due) = match &operation.axes {
        Some(axes) => {
            let batch = Batch::new(formula.function.parameters(), inputs, axes)?;
            let due = axes::due(&formula, &environment(), &batch)?;
            (batch, due)
        }
        None => axes::work_out(&formula, environment(), inputs, got)?,
    };
    // Beside a large entry, a small one could be anything.
    let is_strict = operation.is_strict || formula.is_entrywise(&environment(), &batch);
    let manner = match &due {
        Due::Shape(shape) if shape.is_empty() => None,
        _ if is_strict => Some("judged entry by entry"),
        _ => Some("judged normwise"),
    };
    Ok(Plan {
        batch,
        results: vec![due],
        manner,
        audit: Box::new(move |environment, inputs, got| {
            formula.audit(environment, inputs, &got[0], is_strict)
        }),
    })
}

/// A ranking metric has an audit of its own, which names the conventions that would explain a failure.
fn metric_plan<'a>(
    operation: &Operation,
    metric: Callable<'a>,
    expected: fn(&Call) -> crate::Result<Expected>,
    inputs: &[SavedFloats],
) -> Located<Plan<'a>> {
    // The labels and the scores, and perhaps a cut-off.
    let usual = [1, 1].into_iter().pad_using(inputs.len(), |_| 0).take(inputs.len());
    let axes = operation.axes.clone().unwrap_or_else(|| usual.collect());
    Ok(Plan {
        batch: Batch::new(metric.parameters(), inputs, &axes)?,
        results: vec![Due::Shape(Vec::new())],
        manner: None,
        audit: Box::new(move |environment, inputs, got| {
            let arguments = inputs.iter().map(exact_value).try_collect()?;
            Ok(got[0].compare(&metric.on_call(environment, arguments, expected)?.or_nan())?)
        }),
    })
}
