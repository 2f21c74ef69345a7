//! The functions of vectors that losses are made of.

use std::cmp::Ordering;

use itertools::Itertools;

use super::branches::Branching;
use super::operation::compare;
use super::traced::Traced;
use crate::error::require;
use crate::number::{Field, Order, Relation};
use crate::{Error, Extended, Result};

pub(super) fn or_failed(result: Result<Traced>) -> Traced {
    result.unwrap_or_else(Traced::failed)
}

fn or_all_failed(result: Result<Vec<Traced>>, length: usize) -> Vec<Traced> {
    result.unwrap_or_else(|error| vec![Traced::failed(error); length])
}

pub(super) fn require_same_length<T>(x: &[T], y: &[T]) -> Result<()> {
    require!(x.len() == y.len(), Shape: "the vectors have lengths {} and {}", x.len(), y.len());
    Ok(())
}

/// Logits less the largest. Any entry would do in its place, so this is no branch; but with the
/// largest, a value in a deep tail is no difference of nearly equal numbers.
struct Shifted {
    top: Traced,
    entries: Vec<Traced>,
    /// The sum of the exponentials of the other entries.
    rest: Traced,
}

impl Shifted {
    fn new(logits: &[Traced]) -> Result<Self> {
        let values: Vec<_> = logits.iter().map(|logit| logit.known().value).try_collect()?;
        let top = values.iter().position_max_by(|a, b| compare(a, b).unwrap_or(Ordering::Equal));
        let top = top.ok_or_else(|| Error::Shape("there are no logits".into()))?;
        let shift = |(at, logit)| if at == top { Traced::ZERO } else { logit - logits[top] };
        let entries = logits.iter().enumerate().map(shift).collect_vec();
        let others = entries.iter().enumerate().filter(|&(at, _)| at != top);
        Ok(Self { top: logits[top], rest: others.map(|(_, entry)| entry.exp()).sum(), entries })
    }
}

/// log Σ exp(xᵢ).
pub fn logsumexp(x: &[Traced]) -> Traced {
    or_failed(Shifted::new(x).map(|Shifted { top, rest, .. }| match top.known().finite() {
        Some(_) => top + rest.ln_1p(),
        None => top,
    }))
}

/// exp(xᵢ) / Σ exp(xⱼ), for each i.
pub fn softmax(x: &[Traced]) -> Vec<Traced> {
    let shares = Shifted::new(x).map(|Shifted { entries, rest, .. }| {
        let total = 1.0 + rest;
        entries.iter().map(|entry| entry.exp() / total).collect()
    });
    or_all_failed(shares, x.len())
}

/// xᵢ − [`logsumexp`]\(x), for each i.
pub fn log_softmax(x: &[Traced]) -> Vec<Traced> {
    let logarithms = Shifted::new(x).map(|Shifted { entries, rest, .. }| {
        let total = rest.ln_1p();
        entries.iter().map(|entry| entry - total).collect()
    });
    or_all_failed(logarithms, x.len())
}

/// −log [`softmax`]\(logits) at the index `label`.
pub fn cross_entropy(logits: &[Traced], label: usize) -> Traced {
    let loss = log_softmax(logits).get(label).map(|&entry| -entry);
    or_failed(loss.ok_or_else(|| {
        Error::Shape(format!("the label is {label}, and there are {} logits", logits.len()))
    }))
}

/// The probability vector nearest to x (Martins and Astudillo 2016).
pub fn sparsemax(x: &[Traced]) -> Vec<Traced> {
    let projection = Shifted::new(x).and_then(|Shifted { entries, .. }| {
        // An entry that is infinitely far behind gets nothing, as does one that is 2 behind.
        let finite = |entry: Traced| match entry.known().value {
            Ok(Extended::NegativeInfinity) => (-2.0).into(),
            _ => entry,
        };
        project_on_simplex(&Branching, &entries.into_iter().map(finite).collect_vec())
    });
    or_all_failed(projection, x.len())
}

/// Michelot's (1986) algorithm: drop the entries below the threshold, until none is.
pub(crate) fn project_on_simplex<O: Order>(order: &O, x: &[O::Number]) -> Result<Vec<O::Number>> {
    require!(!x.is_empty(), Shape: "there are no logits");
    let mut support = (0..x.len()).collect_vec();
    loop {
        let excess = O::Number::total(support.iter().map(|&at| x[at].clone()));
        let threshold =
            (excess - Field::constant(1)).divide(&Field::constant(support.len() as i64))?;
        let mut kept = Vec::new();
        for &at in &support {
            if order.decide(&x[at], Relation::Greater, &threshold)? {
                kept.push(at);
            }
        }
        if kept.len() == support.len() {
            let mut projection = vec![Field::constant(0); x.len()];
            kept.into_iter().for_each(|at| projection[at] = x[at].clone() - threshold.clone());
            return Ok(projection);
        }
        support = kept;
    }
}

/// p log(p / q), which is 0 at p = 0 and otherwise infinite at q = 0.
fn relative_entropy(p: Traced, q: Traced) -> Result<Traced> {
    for probability in [p, q] {
        Branching.require_not_negative("a probability", &probability)?;
    }
    Ok(if Branching.has_sign(&p, Relation::Equal)? {
        Traced::ZERO
    } else if Branching.has_sign(&q, Relation::Equal)? {
        f64::INFINITY.into()
    } else {
        p * (p / q).ln()
    })
}

/// −Σ pᵢ log pᵢ, with 0·log 0 = 0. It does not scale p to sum to 1.
pub fn entropy(p: &[Traced]) -> Traced {
    -kl(p, &vec![Traced::ONE; p.len()])
}

/// The Kullback–Leibler divergence Σ pᵢ log(pᵢ / qᵢ), with 0·log 0 = 0.
pub fn kl(p: &[Traced], q: &[Traced]) -> Traced {
    let terms = || p.iter().zip(q).map(|(&p, &q)| or_failed(relative_entropy(p, q))).sum();
    or_failed(require_same_length(p, q).map(|()| terms()))
}
