//! Where the proof of an undecided claim stopped.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::lang::verify;
use crate::prove::Standstill;

/// The conditions that a text report lists. Those before them are left out.
const CONDITIONS: usize = 12;

/// Where the proof of a claim with `forall` or an endless `for` stopped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Impasse {
    /// The part of the claim, as it was written: a comparison, or the call of a function that proofs
    /// do not support.
    pub part: String,
    /// Its line in the file, from 1.
    pub line: usize,
    /// The comparisons that hold in the case that stopped the proof.
    pub conditions: Vec<String>,
    /// The comparison that has no proof under those conditions, if that is what stopped it.
    pub goal: Option<String>,
    /// Where the two sides of the goal, or else of the check, come closest.
    pub closest: Option<Closest>,
}

/// The point at which a search found two sides closest, relative to their size. Its numbers are
/// approximations, and prove nothing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Closest {
    /// The `forall` variables, entry by entry.
    #[serde(serialize_with = "as_object")]
    pub point: Vec<(String, f64)>,
    /// The left side there.
    pub left: f64,
    /// The right side.
    pub right: f64,
}

fn as_object<S: Serializer>(point: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(point.iter().rev().unique_by(|(name, _)| name).rev().cloned())
}

/// To six significant digits.
fn rounded(value: f64) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

impl Impasse {
    pub(super) fn new(verify::Impasse { part, line, standstill }: verify::Impasse) -> Self {
        let Standstill { conditions, goal, closest } = standstill;
        let closest = closest.filter(|found| found.sides.iter().all(|side| side.is_finite()));
        let closest = closest.map(|found| {
            let [left, right] = found.sides;
            Closest { point: found.point, left, right }
        });
        Self { part, line, conditions, goal, closest }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("stopped on line {}: {}", self.line, self.part)];
        if !self.conditions.is_empty() {
            let omitted = self.conditions.len().saturating_sub(CONDITIONS);
            let ellipsis = if omitted > 0 { "…, " } else { "" };
            lines.push(format!("where:   {ellipsis}{}", self.conditions[omitted..].join(", ")));
        }
        let is_news = |goal: &&String| goal.replace(' ', "") != self.part.replace(' ', "");
        lines.extend(self.goal.iter().filter(is_news).map(|goal| format!("to show: {goal}")));
        if let Some(Closest { point, left, right }) = &self.closest {
            let mut values =
                point.iter().map(|(name, value)| format!("{name} ≈ {}", rounded(*value)));
            lines.extend([
                format!("closest: {}", values.join(", ")),
                format!("left:    about {}", rounded(*left)),
                format!("right:   about {}", rounded(*right)),
            ]);
        }
        lines
    }
}
