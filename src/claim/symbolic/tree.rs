//! Regular trees with symbolic weights, and their closed forms with symbolic branching too.

use std::collections::HashMap;

use itertools::Itertools;

use super::functions::not_negative;
use crate::claim::builtins::Call;
use crate::claim::limits::VALUE_SIZE;
use crate::claim::value::{Number, Relation, Value};
use crate::error::require;
use crate::loss::{self, ClosedForms, Tree};
use crate::poly::RationalFunction;
use crate::{Error, Rational, Result};

fn whole(value: i64) -> Number {
    Rational::from(value).into()
}

/// A vector argument whose entries are all at least `least`.
fn bounded(call: &Call, name: &str, least: i64) -> Result<Vec<Number>> {
    let entries: Vec<Number> = call.get(name)?;
    for entry in &entries {
        entry.exact.symbolic()?;
        let is_large = call.context.holds(entry, Relation::AtLeast, &whole(least))?;
        require!(is_large, "each entry of `{name}` must be at least {least}");
    }
    Ok(entries)
}

/// A path's length is linear in the weights, so the loss is a sum of losses with one weight each.
pub(super) fn loss(call: &Call) -> Result<Value> {
    let (branching, alpha): (Vec<usize>, _) = (call.get("d")?, bounded(call, "alpha", 0)?);
    VALUE_SIZE.check_product(branching.iter().chain(&branching).copied())?;
    let of_level = |level| {
        let unit = (0..alpha.len()).map(|at| Rational::from(u8::from(at == level))).collect_vec();
        loss::tree_loss(&Tree::regular(&branching, &unit)?)
    };
    let parts: Vec<_> = (0..alpha.len()).map(of_level).try_collect()?;
    let (leaves, mut known) = (branching.iter().product(), HashMap::new());
    let mut entry = |row, col| -> Result<Value> {
        let counts = parts.iter().map(|part| part.get(row, col)).collect_vec();
        if !known.contains_key(&counts) {
            let factors = counts.iter().cloned().map(Number::from).collect_vec();
            known.insert(counts.clone(), call.context.dot(&factors, &alpha)?);
        }
        Ok(known[&counts].clone().into())
    };
    Value::try_list((0..leaves).map(|row| Value::try_list((0..leaves).map(|col| entry(row, col)))))
}

/// Calls `form` with the closed forms on the call's arguments. A branching is at least 1, so it is
/// safe to divide by.
fn closed_form(
    call: &Call,
    form: impl FnOnce(ClosedForms<RationalFunction>) -> Result<RationalFunction>,
) -> Result<Value> {
    let (branching, s0) = (bounded(call, "d", 1)?, call.get("s0")?);
    let alpha = match call.optional::<Value>("alpha")? {
        Some(_) => bounded(call, "alpha", 0)?,
        None => vec![whole(1); branching.len()],
    };
    // The numeric function checks the lengths.
    loss::tree_max_distance(&vec![1; branching.len()], &vec![Rational::ONE; alpha.len()], s0)?;
    let symbols = |numbers: &[Number]| -> Result<Vec<_>> {
        numbers.iter().map(|number| number.exact.symbolic()).collect()
    };
    let value =
        form(ClosedForms { branching: &symbols(&branching)?, alpha: &symbols(&alpha)?, s0 })?;
    Ok(Number::from(value.within_limits()?).into())
}

pub(super) fn blocks(call: &Call) -> Result<Value> {
    closed_form(call, |forms| Ok(forms.blocks()))
}

pub(super) fn max_distance(call: &Call) -> Result<Value> {
    closed_form(call, |forms| Ok(forms.max_distance()))
}

pub(super) fn mean_distance(call: &Call) -> Result<Value> {
    closed_form(call, |forms| forms.mean_distance())
}

pub(super) fn bound(call: &Call) -> Result<Value> {
    let eps = not_negative(call, "eps")?;
    closed_form(call, |forms| {
        require!(forms.s0 >= 1, "Eq. 14 needs s0 ≥ 1");
        if call.context.holds(&eps, Relation::AtMost, &forms.max_distance().into())? {
            return Ok(Rational::ZERO.into());
        }
        if call.context.holds(&forms.slope_divisor().into(), Relation::Equal, &whole(0))? {
            return Err(Error::DivisionByZero);
        }
        forms.bound_above_level(&eps.exact.symbolic()?)
    })
}
