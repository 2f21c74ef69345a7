//! What the cross-check found in one claim.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value as Json, json};

#[derive(Clone, Debug, Default)]
pub(crate) struct FloatSummary {
    /// The results that were also computed in floats.
    pub(crate) values: usize,
    pub(crate) worst_error: f64,
    pub(super) tolerance: f64,
    /// The comparisons, ranks and jumps that floats got wrong.
    pub(crate) misjudged: usize,
    first_misjudged: Option<String>,
    /// The results that were not computed in floats.
    pub(crate) skipped: usize,
    reasons: BTreeSet<String>,
}

impl FloatSummary {
    pub(super) fn skip(&mut self, reason: String) {
        self.skipped += 1;
        self.reasons.insert(reason);
    }

    pub(super) fn misjudge(&mut self, describe: impl FnOnce() -> String) {
        self.misjudged += 1;
        self.first_misjudged.get_or_insert_with(describe);
    }

    pub(crate) fn is_within_tolerance(&self) -> bool {
        self.worst_error <= self.tolerance
    }

    /// What there is to say beyond the worst error.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let strayed = (!self.is_within_tolerance()).then(|| {
            format!(
                "floats strayed by {:.1e}, past the tolerance of {:e}",
                self.worst_error, self.tolerance
            )
        });
        let misjudged = self
            .first_misjudged
            .iter()
            .map(|first| format!("floats misjudged {}, first: {first}", self.misjudged));
        let skipped = (self.skipped > 0).then(|| {
            let more = if self.reasons.len() > 3 { "; …" } else { "" };
            let reasons = self.reasons.iter().take(3).join("; ");
            format!(
                "floats skipped {} of {}: {reasons}{more}",
                self.skipped,
                self.skipped + self.values
            )
        });
        strayed.into_iter().chain(misjudged).chain(skipped).collect()
    }

    pub(crate) fn to_json(&self) -> Json {
        json!({
            "values": self.values,
            "worst_error": self.worst_error.min(f64::MAX),
            "tolerance": self.tolerance,
            "misjudged": self.misjudged,
            "first_misjudged": self.first_misjudged,
            "skipped": self.skipped,
            "skipped_because": self.reasons,
        })
    }
}
