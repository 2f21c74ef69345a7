//! Regular trees with symbolic weights, and their closed forms with symbolic branching too.

use std::collections::HashMap;

use itertools::Itertools;

use super::functions::not_negative;
use crate::claim::builtins::Call;
use crate::claim::context::Context;
use crate::claim::limits::VALUE_SIZE;
use crate::claim::value::{Number, Relation, Value};
use crate::error::require;
use crate::loss::{self, Tree};
use crate::{Rational, Result};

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

/// The arguments of a closed form. Tests hold these formulas to those of [`crate::loss`].
struct Forms {
    branching: Vec<Number>,
    alpha: Vec<Number>,
    s0: usize,
}

impl Forms {
    fn new(call: &Call) -> Result<Self> {
        let (branching, s0) = (bounded(call, "d", 1)?, call.get("s0")?);
        let alpha = match call.optional::<Value>("alpha")? {
            Some(_) => bounded(call, "alpha", 0)?,
            None => vec![whole(1); branching.len()],
        };
        // The numeric function checks the lengths.
        loss::tree_max_distance(&vec![1; branching.len()], &vec![Rational::ONE; alpha.len()], s0)?;
        Ok(Self { branching, alpha, s0 })
    }

    fn blocks(&self) -> Result<Number> {
        self.branching[..self.s0]
            .iter()
            .try_fold(whole(1), |blocks, children| blocks.times(children))
    }

    fn max_distance(&self) -> Result<Number> {
        Number::sum(self.alpha[self.s0..].iter().cloned().map(Ok))
    }

    fn mean_distance(&self, context: &Context) -> Result<Number> {
        let mut share_together = whole(1);
        Number::sum((self.s0..self.alpha.len()).map(|level| {
            share_together = context.divide(&share_together, &self.branching[level])?;
            self.alpha[level].times(&whole(1).minus(&share_together)?)
        }))
    }
}

pub(super) fn blocks(call: &Call) -> Result<Value> {
    Ok(Forms::new(call)?.blocks()?.into())
}

pub(super) fn max_distance(call: &Call) -> Result<Value> {
    Ok(Forms::new(call)?.max_distance()?.into())
}

pub(super) fn mean_distance(call: &Call) -> Result<Value> {
    Ok(Forms::new(call)?.mean_distance(call.context)?.into())
}

pub(super) fn bound(call: &Call) -> Result<Value> {
    let (context, forms, eps) = (call.context, Forms::new(call)?, not_negative(call, "eps")?);
    require!(forms.s0 >= 1, "Eq. 14 needs s0 ≥ 1");
    let (eta, edge) = (forms.max_distance()?, &forms.alpha[forms.s0 - 1]);
    if context.holds(&eps, Relation::AtMost, &eta)? {
        return Ok(0.into());
    }
    let half_eta = context.divide(&eta, &whole(2))?;
    let rise = eta.minus(&forms.mean_distance(context)?)?.plus(edge)?;
    let margin = context.divide(&rise, &half_eta.plus(edge)?)?.times(&eps.minus(&half_eta)?)?;
    Ok(context.divide(&margin.power(2)?, &whole(4).times(&forms.blocks()?)?)?.into())
}
