//! The setting that a call describes, with the user's functions recorded as formulas.

use super::call::Call;
use super::recent::Choices;
use crate::Result;
use crate::calibration::{Condition, Formula, Link, Noise, Setting, Surrogate};
use crate::formula::Traced;
use crate::lang::value::Value;
use crate::loss::Loss;

fn vector(entries: &[Traced]) -> Value {
    entries.to_vec().into()
}

/// The argument `surrogate`, for so many scores and labels.
pub(crate) fn surrogate(call: &Call, scores: usize, labels: usize) -> Result<Surrogate> {
    let Some(name) = call.function_name("surrogate") else {
        return Ok(call.parsed("surrogate")?.unwrap_or_default());
    };
    let phi = call.function("surrogate")?;
    let formula = Formula::try_new(scores, labels, |f, label| {
        result_of(name, phi(vec![vector(f), label.into()])?, "a number")
    })?;
    Ok(Surrogate::Formula(formula.named(name)))
}

pub(crate) fn link(call: &Call, scores: usize) -> Result<Link> {
    let Some(name) = call.function_name("link") else {
        return Ok(call.parsed("link")?.unwrap_or_default());
    };
    let pick = call.function("link")?;
    Link::try_function(name, scores, |f| {
        result_of(name, pick(vec![vector(f)])?, "the index of a prediction")
    })
}

pub(crate) fn condition(call: &Call, labels: usize) -> Result<Option<Condition>> {
    if call.each("given").next().is_none() {
        return Ok(None);
    }
    let holds = call.function("given")?;
    let condition = Condition::try_new(labels, |q| match holds(vec![vector(q)])? {
        Value::Bool(truth) => Ok(truth),
        other => Err(other.mismatch("the function `given` to give true or false")),
    });
    condition.map(Some)
}

pub(super) fn result_of(function: &str, result: Value, wanted: &str) -> Result<Traced> {
    match result {
        Value::Number(_) => result.to(),
        other => Err(other.mismatch(&format!("`{function}` to give {wanted}"))),
    }
}

/// From the arguments `L` and `F`, and the options.
pub(super) fn setting(call: &Call) -> Result<Setting> {
    let loss: Loss = call.get("L")?;
    let scores: Loss = call.get("F")?;
    loss.order_mismatch(&scores)?.into_iter().for_each(|mismatch| call.warn(mismatch));
    let margin = call.optional("margin")?.unwrap_or_default();
    let choices = Choices {
        ties: call.parsed("ties")?.unwrap_or_default(),
        baseline: call.parsed("baseline")?.unwrap_or_default(),
        surrogate: surrogate(call, scores.rows(), loss.cols())?,
        link: link(call, scores.rows())?,
        noise: Noise { margin, given: condition(call, loss.cols())? },
    };
    let setting = call.environment.settings.get(&loss, &scores, choices)?;
    if *setting.noise() != Noise::default() && !setting.has_distributions()? {
        call.warn(
            "no distribution meets `margin` and `given`, so H is infinite for want of a case",
        );
    }
    Ok(setting)
}
