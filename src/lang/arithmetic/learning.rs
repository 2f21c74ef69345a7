//! The functions of vectors that losses are made of, where an entry is a symbol. The forms in
//! `formula` shift by the largest entry, which would split a proof into needless cases.

use itertools::Itertools;

use super::decide::Arithmetic;
use crate::error::require;
use crate::lang::value::{Number, Scalar};
use crate::number::{Field, Function, Order, Relation};
use crate::poly::RationalFunction;
use crate::{Rational, Result};

/// `None` stands for −∞.
fn logits(arithmetic: &Arithmetic, x: &[Number]) -> Result<Vec<Option<RationalFunction>>> {
    let logit = |entry: &Number| match entry.exact {
        Scalar::Infinite { positive: false } => Ok(None),
        _ => arithmetic.symbol(entry).map(Some),
    };
    x.iter().map(logit).collect()
}

pub(crate) fn logsumexp(arithmetic: &Arithmetic, x: &[Number]) -> Result<Number> {
    let finite = logits(arithmetic, x)?.into_iter().flatten().collect_vec();
    Ok(arithmetic.logsumexp_of_symbols(&finite)?.into())
}

pub(crate) fn softmax(arithmetic: &Arithmetic, x: &[Number]) -> Result<Vec<Number>> {
    let power = |logit: Option<RationalFunction>| match logit {
        Some(logit) => arithmetic.function_of_symbol(Function::Exp, &logit),
        None => Ok(Field::constant(0)),
    };
    let powers: Vec<_> = logits(arithmetic, x)?.into_iter().map(power).try_collect()?;
    let total = RationalFunction::total(powers.iter().cloned());
    powers.iter().map(|power| Ok(arithmetic.quotient(power, &total)?.into())).collect()
}

pub(crate) fn log_softmax(arithmetic: &Arithmetic, x: &[Number]) -> Result<Vec<Number>> {
    let total = logsumexp(arithmetic, x)?;
    let less_total = |logit: Option<RationalFunction>| match logit {
        Some(logit) => Number::from(logit).minus(&total),
        None => Ok(Scalar::Infinite { positive: false }.into()),
    };
    logits(arithmetic, x)?.into_iter().map(less_total).collect()
}

pub(crate) fn cross_entropy(
    arithmetic: &Arithmetic,
    logits: &[Number],
    label: usize,
) -> Result<Number> {
    require!(label < logits.len(), Shape: "the label is {label}, and there are {} logits", logits.len());
    if logits[label].is_infinite() {
        return Ok(log_softmax(arithmetic, logits)?[label].negated());
    }
    logsumexp(arithmetic, logits)?.minus(&arithmetic.symbol(&logits[label])?.into())
}

pub(crate) fn kl(arithmetic: &Arithmetic, p: &[Number], q: &[Number]) -> Result<Number> {
    require!(p.len() == q.len(), Shape: "the vectors have lengths {} and {}", p.len(), q.len());
    let term = |(p, q): (&Number, &Number)| {
        let [p, q] = [arithmetic.symbol(p)?, arithmetic.symbol(q)?];
        arithmetic.require_not_negative("a probability", &p)?;
        arithmetic.require_not_negative("a probability", &q)?;
        if arithmetic.is_exception(&p, Relation::Equal)? {
            return Ok(Rational::ZERO.into());
        }
        if arithmetic.is_exception(&q, Relation::Equal)? {
            return Ok(Scalar::Infinite { positive: true }.into());
        }
        let logarithm = arithmetic.function_of_symbol(Function::Log, &p.divide(&q)?)?;
        Ok((p * logarithm).into())
    };
    Number::sum(p.iter().zip(q).map(term))
}
