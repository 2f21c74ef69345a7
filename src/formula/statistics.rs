//! Summaries of samples. Those that are rational functions are written for any [`Field`], so that
//! a claim about them on symbols is about the same code.

use super::branches::Branching;
use super::learning::{or_failed, require_same_length};
use super::traced::Traced;
use crate::Result;
use crate::error::require;
use crate::number::{Field, Order, Relation, argsort};

/// The arithmetic mean.
pub fn mean(x: &[Traced]) -> Traced {
    or_failed(mean_of(x))
}

/// Σ (xᵢ − mean)² / (n − `ddof`). A `ddof` of 1 gives the sample variance.
pub fn variance(x: &[Traced], ddof: usize) -> Traced {
    or_failed(variance_of(x, ddof))
}

/// Σ (xᵢ − mean x)(yᵢ − mean y) / (n − `ddof`).
pub fn covariance(x: &[Traced], y: &[Traced], ddof: usize) -> Traced {
    or_failed(covariance_of(x, y, ddof))
}

/// Pearson's correlation. It has no value if a sample is constant.
pub fn correlation(x: &[Traced], y: &[Traced]) -> Traced {
    let spread = variance(x, 0) * variance(y, 0);
    let correlation = covariance_of(x, y, 0).and_then(|covariance| {
        let is_constant = Branching.has_sign(&spread, Relation::Equal)?;
        require!(!is_constant, "a constant sample has no correlation");
        Ok(covariance / spread.sqrt())
    });
    or_failed(correlation)
}

/// The quantile at p from 0 to 1, by linear interpolation between the sorted entries, as in NumPy.
pub fn quantile(x: &[Traced], p: impl Into<Traced>) -> Traced {
    or_failed(quantile_of(&Branching, x, &p.into()))
}

pub(crate) fn mean_of<T: Field>(x: &[T]) -> Result<T> {
    require!(!x.is_empty(), "an empty sample has no mean");
    T::total(x.iter().cloned()).divide(&T::constant(x.len() as i64))
}

fn deviations<T: Field>(x: &[T]) -> Result<impl Iterator<Item = T>> {
    let offset = mean_of(x)?.negated();
    Ok(x.iter().map(move |entry| entry.clone() + offset.clone()))
}

fn averaged<T: Field>(terms: impl Iterator<Item = T>, length: usize, ddof: usize) -> Result<T> {
    require!(length > ddof, "ddof is {ddof}, which needs more entries than {length}");
    T::total(terms).divide(&T::constant((length - ddof) as i64))
}

pub(crate) fn variance_of<T: Field>(x: &[T], ddof: usize) -> Result<T> {
    averaged(deviations(x)?.map(T::squared), x.len(), ddof)
}

pub(crate) fn covariance_of<T: Field>(x: &[T], y: &[T], ddof: usize) -> Result<T> {
    require_same_length(x, y)?;
    averaged(deviations(x)?.zip(deviations(y)?).map(|(x, y)| x * y), x.len(), ddof)
}

pub(crate) fn quantile_of<O: Order>(
    order: &O,
    x: &[O::Number],
    p: &O::Number,
) -> Result<O::Number> {
    let whole = |number: usize| O::Number::constant(number as i64);
    require!(!x.is_empty(), "an empty sample has no quantile");
    let is_share =
        order.has_sign(p, Relation::AtLeast)? && order.decide(p, Relation::AtMost, &whole(1))?;
    require!(is_share, "p is {}, and must be from 0 to 1", O::show(p));
    let sorted = argsort(x.len(), |a, b| order.decide(&x[a], Relation::Less, &x[b]))?;
    let position = p.clone() * whole(x.len() - 1);
    let (mut below, mut above) = (0, x.len());
    while above - below > 1 {
        let middle = below.midpoint(above);
        match order.decide(&position, Relation::AtLeast, &whole(middle))? {
            true => below = middle,
            false => above = middle,
        }
    }
    let share = position - whole(below);
    let lower = x[sorted[below]].clone();
    // The entry above may be infinite, or missing.
    if above == x.len() || order.has_sign(&share, Relation::Equal)? {
        return Ok(lower);
    }
    Ok(lower * (whole(1) - share.clone()) + x[sorted[above]].clone() * share)
}
