//! Audits of metrics, which name the convention that would explain a failure.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use crate::audit::array::Table;
use crate::audit::comparison::Comparison;
use crate::audit::computed::Computed;
use crate::audit::precision::Float;
use crate::audit::report::Report;
use crate::audit::threshold::lapack_allowance;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::loss::Tree;
use crate::metric::{Metric, Scalar, Undefined};
use crate::{Error, Rational};

/// Audits a ranking metric on n items, to an absolute 8⌈√n⌉ε. A result that is within this but has
/// fewer than three right digits is undecided. If the result would pass under another convention,
/// or with the scores rounded to `f32`, the report says so.
///
/// ```
/// use calibrex::audit;
/// use calibrex::metric::Metric;
///
/// let report = audit::metric(Metric::average_precision(), &[1, 0], &[0.5, 0.5], 1.0);
/// assert_eq!(report.matching_conventions(), [r#"ties="first""#, r#"ties="best""#]);
/// ```
pub fn metric(
    metric: Metric,
    labels: &[impl Scalar],
    scores: &[impl Scalar],
    got: impl Float,
) -> Report {
    Report::of(metric, |report| {
        let labels = report.record("labels", vector(labels))?.entries;
        let scores = report.record("scores", vector(scores))?.entries;
        let got = Computed::scalar(got);
        let roundings = 8 * (scores.len().saturating_sub(1).isqrt() + 1);
        let tolerance = Tolerance::absolute(got.precision.epsilon() * Rational::from(roundings));
        let why = metric.why_undefined();
        let exact = metric.evaluate(&labels, &scores)?;
        let is_nan = got.table.entries[0].is_none();
        if let Some(exact) = &exact {
            report.compare_number(&got, exact.clone(), tolerance)?;
        }
        report.conventions = Some(Arc::new(move |tolerance| {
            explanations(metric, &labels, &scores, &got, tolerance)
        }));
        match (exact, metric.undefined) {
            (None, Undefined::Refuse) => Err(Error::Invalid(why.into()).into()),
            (None, _) if !is_nan => Err(Finding::fault(format!("{why}, so NaN is due"))),
            _ => Ok(()),
        }
    })
}

fn vector<T: Clone>(entries: &[T]) -> Table<T> {
    Table { shape: vec![entries.len()], entries: entries.to_vec() }
}

/// The number of different scores. None is NaN, or the metric would have been an error.
fn distinct(scores: &[impl Scalar]) -> usize {
    let order = |a: &&_, b: &&_| PartialOrd::partial_cmp(a, b).unwrap_or(Ordering::Equal);
    scores.iter().sorted_unstable_by(order).dedup().count()
}

/// The scores in single precision, if they are finite.
fn to_f32(scores: &[impl Scalar]) -> Option<Vec<f32>> {
    scores.iter().map(|score| Some(score.exact().ok()?.to_f32())).collect()
}

/// The changes of convention that would make the result pass. If there are none, it tries again
/// with the scores rounded to `f32`.
fn explanations(
    metric: Metric,
    labels: &[impl Scalar],
    scores: &[impl Scalar],
    got: &Computed,
    tolerance: &Tolerance,
) -> Vec<String> {
    let mut changes = matching(metric, labels, scores, got, tolerance);
    if changes.is_empty()
        && let Some(narrowed) =
            to_f32(scores).filter(|narrowed| distinct(narrowed) < distinct(scores))
    {
        changes = matching(metric, labels, &narrowed, got, tolerance);
        changes.iter_mut().for_each(|change| change.insert(0, "scores rounded to f32".into()));
    }
    changes.iter().filter(|change| !change.is_empty()).map(|change| change.join(" and ")).collect()
}

/// The smallest sets of changes to the conventions under which the result passes.
fn matching(
    metric: Metric,
    labels: &[impl Scalar],
    scores: &[impl Scalar],
    got: &Computed,
    tolerance: &Tolerance,
) -> Vec<Vec<String>> {
    let passes = |variant: &Metric| match variant.evaluate(labels, scores) {
        Ok(Some(exact)) => Comparison::new(got, exact, tolerance.clone())
            .is_ok_and(|comparison| comparison.verdict() == Verdict::Pass),
        Ok(None) => variant.undefined == Undefined::Nan && got.table.entries[0].is_none(),
        Err(_) => false,
    };
    let variants = match metric.with_undefined(Undefined::Refuse).evaluate(labels, scores) {
        Ok(None) => Undefined::ALL.iter().map(|&choice| metric.with_undefined(choice)).collect(),
        _ => metric.variants(distinct(scores) < scores.len()).collect_vec(),
    };
    variants
        .into_iter()
        .filter(passes)
        .map(|variant| variant.changes_from(&metric))
        .min_set_by_key(Vec::len)
}

/// Audits the length of the path between two nodes of a tree, to a relative 30ε for each level.
pub fn tree_distance(tree: &Tree, a: &str, b: &str, got: impl Float) -> Report {
    Report::of(format!("tree_distance({a:?}, {b:?})"), |report| {
        let got = Computed::scalar(got);
        report.note(format!("the path turns at {:?}", tree.lowest_common_ancestor(a, b)?));
        let tolerance = Tolerance::relative(lapack_allowance(got.precision, tree.depth()));
        report.compare_number(&got, tree.distance(a, b)?, tolerance)
    })
}
