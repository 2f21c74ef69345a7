//! What the float cross-check found in one claim.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::lang::value::{Number, Value};
use crate::number::Relation;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct FloatSummary {
    /// The results that were also computed in floats.
    pub(crate) values: usize,
    #[serde(serialize_with = "finite")]
    pub(crate) worst_error: f64,
    pub(crate) tolerance: f64,
    /// The comparisons, ranks and jumps that floats got wrong.
    pub(crate) misjudged: usize,
    first_misjudged: Option<String>,
    /// The results that were not computed in floats.
    pub(crate) skipped: usize,
    skipped_because: BTreeSet<String>,
    /// The largest unit of any result so far. See [`float_error`].
    #[serde(skip)]
    pub(crate) unit: f64,
}

/// JSON has no infinity.
fn finite<S: Serializer>(error: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(error.min(f64::MAX))
}

/// |float − exact| / max(1, unit, |exact|). A result of 0 on a loss in millions has a unit of
/// millions: its rounding errors are that much larger, though it is no harder to compute.
fn float_error(float: f64, exact: f64, unit: f64) -> f64 {
    let scale = exact.abs().max(unit).max(1.0);
    let error = if float == exact { 0.0 } else { (float - exact).abs() / scale };
    if error.is_nan() { f64::INFINITY } else { error }
}

pub(crate) fn worst_error(floats: &[f64], exact: &[f64], unit: f64) -> f64 {
    let errors =
        floats.iter().zip_eq(exact).map(|(&float, &exact)| float_error(float, exact, unit));
    errors.fold(0.0, f64::max)
}

impl FloatSummary {
    pub(crate) fn skip(&mut self, reason: String) {
        self.skipped += 1;
        self.skipped_because.insert(reason);
    }

    pub(crate) fn misjudge(&mut self, describe: impl FnOnce() -> String) {
        self.misjudged += 1;
        self.first_misjudged.get_or_insert_with(describe);
    }

    /// Notes what floats would have made of a comparison whose exact outcome is `truth`. They are
    /// allowed the tolerance in an equality, and none in an inequality.
    pub(super) fn compare(
        &mut self,
        left: &Number,
        relation: Relation,
        right: &Number,
        truth: bool,
    ) {
        let Some([a, b]) = left.shadows(right) else { return };
        let exact = [left, right].map(|side| side.exact.nearest_float());
        self.worst_error = self.worst_error.max(worst_error(&[a, b], &exact, self.unit));
        let judged = match relation {
            Relation::Equal => float_error(a, b, self.unit) <= self.tolerance,
            Relation::NotEqual => float_error(a, b, self.unit) > self.tolerance,
            _ => a.partial_cmp(&b).is_some_and(|order| relation.holds(order)),
        };
        if judged != truth {
            self.misjudge(|| {
                let [left, right] = [left, right].map(|side| Value::from(side.clone()).brief());
                format!(
                    "{left} {relation} {right} is {truth}, and {a:?} {relation} {b:?} is {judged}"
                )
            });
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values + self.skipped == 0
    }

    pub(crate) fn is_within_tolerance(&self) -> bool {
        self.worst_error <= self.tolerance
    }

    /// What there is to say beyond the worst error.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let Self { worst_error, tolerance, misjudged, skipped, values, .. } = self;
        let mut remarks = Vec::new();
        if worst_error.is_infinite() {
            remarks.push(
                "floats are past the tolerance: one result is finite on one side only".into(),
            );
        } else if !self.is_within_tolerance() {
            remarks.push(format!(
                "floats strayed by {worst_error:.1e}, past the tolerance of {tolerance:e}"
            ));
        }
        if let Some(first) = &self.first_misjudged {
            remarks.push(format!("floats alone would get {misjudged} wrong, such as: {first}"));
        }
        if *skipped > 0 {
            let more = if self.skipped_because.len() > 3 { "; …" } else { "" };
            let reasons = self.skipped_because.iter().take(3).join("; ");
            remarks
                .push(format!("floats skipped {skipped} of {}: {reasons}{more}", skipped + values));
        }
        remarks
    }
}
