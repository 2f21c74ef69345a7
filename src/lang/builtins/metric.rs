//! Metrics on real scores.

use super::call::Call;
use super::record::{Builtin, builtin};
use crate::audit::Expected;
use crate::lang::value::Value;
use crate::metric::Metric;
use crate::{Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
    builtin(
        "average_precision(y, scores, k?, ties?, denominator?, undefined?)",
        "The mean, over the items with y = 1, of the precision down to each one's score. \
            [Metrics](metrics.md) has the conventions.",
        "average_precision([1, 0], [0.5, 0.5], ties=\"mean\") == 3/4",
        |call| evaluate(Metric::average_precision(), call),
    )
    .audited_as(|call| expected(Metric::average_precision(), call)),
    builtin(
        "auc(y, scores, ties?, undefined?)",
        "The area under the ROC curve. By default a tied pair counts as half.",
        "auc([0, 1, 1], [0.5, 0.9, 0.5]) == 3/4",
        |call| evaluate(Metric::auc(), call),
    )
    .audited_as(|call| expected(Metric::auc(), call)),
    builtin(
        "precision_at(y, scores, k, ties?)",
        "The share of items with y = 1 among the first k and, by default, any that tie \
            with the last of them.",
        "precision_at([1, 0, 1], [3, 2, 1], 2) == 1/2",
        |call| evaluate(Metric::precision_at(1), call),
    )
    .audited_as(|call| expected(Metric::precision_at(1), call)),
    builtin(
        "ndcg(gains, scores, k?, ties?, gain?, undefined?)",
        "Σ gain / log₂(position + 1), over its largest value in any order.",
        "ndcg([0, 0, 1], [3, 2, 1]) == 1/2",
        |call| evaluate(Metric::ndcg(), call),
    )
    .audited_as(|call| expected(Metric::ndcg(), call)),
];

/// The metric with the conventions of the call, the labels and the scores.
fn read(metric: Metric, call: &Call) -> Result<(Metric, Vec<Rational>, Vec<Rational>)> {
    let labels = match call.optional("gains")? {
        Some(gains) => gains,
        None => call.bits("y")?.into_iter().map(|bit| u8::from(bit).into()).collect(),
    };
    let metric = call
        .optional("k")?
        .map_or(metric, |k| metric.at(k))
        .with_ties(call.parsed("ties")?.unwrap_or_default())
        .with_denominator(call.parsed("denominator")?.unwrap_or_default())
        .with_gain(call.parsed("gain")?.unwrap_or_default())
        .with_undefined(call.parsed("undefined")?.unwrap_or_default());
    Ok((metric, labels, call.get("scores")?))
}

fn evaluate(metric: Metric, call: &Call) -> Result<Value> {
    let (metric, labels, scores) = read(metric, call)?;
    Ok(metric.defined(&labels, &scores)?.into())
}

fn expected(metric: Metric, call: &Call) -> Result<Expected> {
    let (metric, labels, scores) = read(metric, call)?;
    Ok(Expected::metric(metric, labels, scores))
}
