//! ξ and Theorem 3 when the loss, v or ε is symbolic. The scores are numbers.

use std::rc::Rc;

use itertools::Itertools;

use super::functions::{not_negative, on_curve};
use super::tables::{Line, Profile, Tables};
use crate::claim::builtins::{self, Call};
use crate::claim::context::Context;
use crate::claim::value::{Number, Relation, Value};
use crate::error::require;
use crate::{Extended, Matrix, Rational, Result};

fn zero() -> Number {
    Rational::ZERO.into()
}

/// Claims ask about each pair in turn, so the last tables are kept.
fn tables(call: &Call) -> Result<Rc<Tables>> {
    let (context, loss, scores): (_, Value, Matrix) =
        (call.context, call.get("L")?, call.get("F")?);
    let tables = match context.last_tables.take() {
        Some(last) if last.is_of(&loss, &scores) => last,
        _ => Rc::new(Tables::new(context, loss, scores)?),
    };
    context.last_tables.set(Some(tables.clone()));
    for entry in tables.losses() {
        require!(context.holds(entry, Relation::AtLeast, &zero())?, "a loss must not be negative");
    }
    Ok(tables)
}

/// The largest ξ(v) of some pairs.
fn largest_xi(
    context: &Context,
    tables: &Tables,
    profiles: &[Profile],
    v: &Number,
) -> Result<Number> {
    let lines = profiles.iter().map(|profile| tables.lines(profile)).flatten_ok();
    context.norm_inf(&lines.map(|line| line?.at(v)).collect::<Result<Vec<_>>>()?)
}

/// The supremum of εv − ξ(v) over v ≥ 0. It follows the top line of ξ from v = 0, changing to the
/// steeper line that overtakes it first, until the slope reaches ε.
fn best_margin(context: &Context, lines: Vec<Line>, eps: &Number) -> Result<Number> {
    let lines = lines.into_iter().flat_map(|line| [line.negated(), line]).collect_vec();
    let (mut top, mut v) = (&lines[0], zero());
    for line in &lines {
        if !context.holds(&top.offset, Relation::AtMost, &line.offset)? {
            top = line;
        }
    }
    while context.holds(&top.slope, Relation::Less, eps)? {
        let mut next: Option<(&Line, Number)> = None;
        for line in &lines {
            if context.holds(&line.slope, Relation::Greater, &top.slope)? {
                let gap = line.offset.minus(&top.offset)?;
                let crossing = context.divide(&gap, &line.slope.minus(&top.slope)?)?;
                let is_later =
                    |(_, first): &(_, Number)| context.holds(first, Relation::AtMost, &crossing);
                if !next.as_ref().map_or(Ok(false), is_later)? {
                    next = Some((line, crossing));
                }
            }
        }
        let Some(next) = next else { return Ok(Extended::<Rational>::Infinity.into()) };
        (top, v) = next;
    }
    eps.times(&v)?.minus(&top.at(&v)?)
}

pub(super) fn xi(call: &Call) -> Result<Value> {
    let (tables, i, j): (_, usize, usize) = (tables(call)?, call.get("i")?, call.get("j")?);
    require!(i.max(j) < tables.predictions(), "there is no prediction {}", i.max(j));
    Ok(largest_xi(call.context, &tables, &[tables.profile([i, j])], &call.get("v")?)?.into())
}

pub(super) fn max_xi(call: &Call) -> Result<Value> {
    let tables = tables(call)?;
    Ok(largest_xi(call.context, &tables, tables.profiles(), &call.get("v")?)?.into())
}

pub(super) fn lower_bound(call: &Call) -> Result<Value> {
    let v = call.optional::<Value>("v")?.map(|_| not_negative(call, "v")).transpose()?;
    if v.is_none() && !call.get::<Value>("L")?.is_symbolic() {
        return on_curve(call, &builtins::setting(call)?.bound_curve()?);
    }
    let (context, tables, eps) = (call.context, tables(call)?, not_negative(call, "eps")?);
    // Of the pairs with one divisor, only the one with the least margin matters.
    let groups = tables.profiles().chunk_by(|a, b| a.divisor == b.divisor).collect_vec();
    let least_margin = |profiles: &&[Profile]| match &v {
        Some(v) => eps.times(v)?.minus(&largest_xi(context, &tables, profiles, v)?),
        None => {
            let margins =
                profiles.iter().map(|profile| best_margin(context, tables.lines(profile)?, &eps));
            context.least(&margins.collect::<Result<Vec<_>>>()?)
        }
    };
    let margins: Vec<Number> = groups.iter().map(least_margin).try_collect()?;
    // The paper's conventions: 0/0 = 0, and x/0 = ∞.
    if context.holds(&context.least(&margins)?, Relation::AtMost, &zero())? {
        return Ok(zero().into());
    }
    let divisors = groups.iter().map(|profiles| profiles[0].divisor.clone());
    let finite = margins.iter().zip_eq(divisors).filter(|(_, divisor)| !divisor.is_zero());
    let terms = finite.map(|(margin, divisor)| context.divide(&margin.power(2)?, &divisor.into()));
    Ok(context.least(&terms.collect::<Result<Vec<_>>>()?)?.into())
}
