//! Metrics on real scores.

use super::{Builtin, Call};
use crate::claim::Expression;
use crate::claim::context::Context;
use crate::claim::value::Value;
use crate::metric::Metric;
use crate::{Rational, Result};

pub(super) const TABLE: &[Builtin] = &[
    Builtin {
        usage: "average_precision(y, scores, k?, ties?, denominator?, undefined?)",
        summary: "The mean, over the items with y = 1, of the precision down to each one's score. \
            [Metrics](metrics.md) has the conventions.",
        example: "average_precision([1, 0], [0.5, 0.5], ties=\"mean\") == 3/4",
        run: |call| evaluate(Metric::average_precision(), call),
    },
    Builtin {
        usage: "auc(y, scores, ties?, undefined?)",
        summary: "The area under the ROC curve. By default a tied pair counts as half.",
        example: "auc([0, 1, 1], [0.5, 0.9, 0.5]) == 3/4",
        run: |call| evaluate(Metric::auc(), call),
    },
    Builtin {
        usage: "precision_at(y, scores, k, ties?)",
        summary: "The share of items with y = 1 among the first k and, by default, any that tie \
            with the last of them.",
        example: "precision_at([1, 0, 1], [3, 2, 1], 2) == 1/2",
        run: |call| evaluate(Metric::precision_at(1), call),
    },
    Builtin {
        usage: "ndcg(gains, scores, k?, ties?, gain?, undefined?)",
        summary: "Σ gain / log₂(position + 1), over its largest value in any order.",
        example: "ndcg([0, 0, 1], [3, 2, 1]) == 1/2",
        run: |call| evaluate(Metric::ndcg(), call),
    },
];

/// A call of a metric, read but not evaluated.
pub(crate) struct MetricCall {
    pub(crate) metric: Metric,
    pub(crate) labels: Vec<Rational>,
    pub(crate) scores: Vec<Rational>,
}

fn named(name: &str) -> Option<Metric> {
    let metrics =
        [Metric::average_precision(), Metric::auc(), Metric::precision_at(1), Metric::ndcg()];
    metrics.into_iter().find(|metric| metric.name() == name)
}

impl MetricCall {
    fn read(metric: Metric, call: &Call) -> Result<Self> {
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
        Ok(Self { metric, labels, scores: call.get("scores")? })
    }
}

fn evaluate(metric: Metric, call: &Call) -> Result<Value> {
    let MetricCall { metric, labels, scores } = MetricCall::read(metric, call)?;
    Ok(metric.defined(&labels, &scores)?.into())
}

impl Expression {
    /// If this is a well-formed call of a metric: the metric and what it is given, with any
    /// warnings. What is wrong with another call is left for its evaluation to report.
    pub(crate) fn as_metric(&self) -> Option<(MetricCall, Vec<String>)> {
        let (name, parts) = self.as_call()?;
        let (metric, mut arguments, mut warnings) = (named(name)?, Vec::new(), Vec::new());
        for (parameter, part) in parts {
            let (value, more) = part.evaluate(|_, _| {}).ok()?;
            arguments.push((parameter, value));
            warnings.extend(more);
        }
        let context = Context::new(Default::default(), |_, _| {});
        Some((MetricCall::read(metric, &Call::new(&context, &arguments)).ok()?, warnings))
    }
}
