//! The float cross-check.
//!
//! A function with a twin in [`crate::float`] gives its result a shadow: what floats would have
//! made of it. Shadows follow arithmetic, and are compared wherever the exact values are.

mod summary;
mod twins;

use std::collections::HashMap;

pub(crate) use summary::FloatSummary;

use super::builtins::Call;
use super::value::{Array, Number, Relation, Value};
use twins::{Caches, Twin};

/// The error allowed of linear algebra and closed forms.
const DIRECT_TOLERANCE: f64 = 1e-9;
/// The error allowed once an interior-point solver is involved.
const SOLVER_TOLERANCE: f64 = 1e-7;

// Work is estimated, in about nanoseconds, and not timed, so that reports are repeatable.
const WORK_OF_A_CALL: usize = 600_000_000;
const WORK_OF_A_SIZE: usize = 30_000_000;
const WORK_OF_A_CLAIM: usize = 1_300_000_000;

#[derive(Default)]
pub(super) struct CrossCheck {
    pub(super) summary: FloatSummary,
    caches: Caches,
    /// By function and size, so that many small cases leave work for the large ones.
    work: HashMap<(&'static str, [usize; 2]), usize>,
    total_work: usize,
}

/// |float − exact| / max(1, |exact|).
fn error(float: f64, exact: f64) -> f64 {
    let error = if float == exact { 0.0 } else { (float - exact).abs() / exact.abs().max(1.0) };
    if error.is_nan() { f64::INFINITY } else { error }
}

fn worst_error(floats: &[f64], exact: &[f64]) -> f64 {
    itertools::zip_eq(floats, exact).map(|(&float, &exact)| error(float, exact)).fold(0.0, f64::max)
}

impl CrossCheck {
    /// Whether there is room for this call. If not, the summary says so.
    fn admits(&mut self, name: &'static str, twin: &Twin) -> bool {
        let spent = self.work.entry((name, twin.size)).or_default();
        if twin.work > WORK_OF_A_CALL {
            let [rows, cols] = twin.size;
            self.summary.skip(format!("{name} at {rows}×{cols} is too large"));
        } else if *spent > WORK_OF_A_SIZE || self.total_work + twin.work > WORK_OF_A_CLAIM {
            self.summary.skip(format!("{name} is called too often"));
        } else {
            *spent += twin.work;
            self.total_work += twin.work;
            return true;
        }
        false
    }

    /// The exact result of a built-in function, with a shadow if the function has a twin.
    pub(super) fn shadow(&mut self, name: &'static str, call: &Call, exact: Value) -> Value {
        let Some(twin) = twins::find(name, call).filter(|twin| self.admits(name, twin)) else {
            return exact;
        };
        let nearest = match &exact {
            Value::Matrix(matrix) => matrix.approximate(),
            _ => {
                let numbers = exact.to::<Array<Number>>().expect("twins give numbers").entries;
                numbers.iter().map(|number| number.exact.nearest_float()).collect()
            }
        };
        let is_infinite = matches!(&exact, Value::Number(number) if number.is_infinite());
        if !is_infinite && nearest.iter().any(|entry| entry.is_infinite()) {
            self.summary.skip(format!("{name} overflows"));
            return exact;
        }
        let Some(floats) = (twin.compute)(&mut self.caches, 0.0) else {
            self.summary.skip(format!("{name} has no result in floats"));
            return exact;
        };
        let tolerance = if twin.uses_solver { SOLVER_TOLERANCE } else { DIRECT_TOLERANCE };
        self.summary.tolerance = self.summary.tolerance.max(tolerance);
        self.summary.values += 1;
        let error = worst_error(&floats, &nearest);
        // A function of ε may jump, and rounding may put ε on the wrong side.
        let mut agrees_nearby = |shift: f64| {
            let nearby = (twin.compute)(&mut self.caches, shift * tolerance);
            nearby.is_some_and(|nearby| worst_error(&nearby, &nearest) <= 1000.0 * tolerance)
        };
        let is_jump = error > 1000.0 * tolerance && (agrees_nearby(-10.0) || agrees_nearby(10.0));
        if is_jump || (name == "rank" && error > 0.0) {
            let place = if is_jump { " at a jump" } else { "" };
            self.summary.misjudge(|| {
                format!("{name}{place} is {}, and floats give {}", exact.brief(), floats[0])
            });
            return exact;
        }
        self.summary.worst_error = self.summary.worst_error.max(error);
        let shadowed = |number: Value, float: f64| match number {
            Value::Number(number) => Value::Number(Number { shadow: Some(float), ..number }),
            other => other,
        };
        match &exact {
            Value::List(list) => list
                .items
                .iter()
                .zip(floats)
                .map(|(item, float)| shadowed(item.clone(), float))
                .collect(),
            _ => shadowed(exact, floats.first().copied().unwrap_or_default()),
        }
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
        let [exact_a, exact_b] = [left, right].map(|side| side.exact.nearest_float());
        let summary = &mut self.summary;
        summary.worst_error = summary.worst_error.max(worst_error(&[a, b], &[exact_a, exact_b]));
        let judged = match relation {
            Relation::Equal => error(a, b) <= summary.tolerance,
            Relation::NotEqual => error(a, b) > summary.tolerance,
            _ => a.partial_cmp(&b).is_some_and(|order| relation.holds(order)),
        };
        if judged != truth {
            let sign = super::syntax::sign_of(relation);
            let [left, right] = [left, right].map(|side| Value::from(side.clone()).brief());
            summary.misjudge(|| {
                format!("{left} {sign} {right} is {truth}, and {a:?} {sign} {b:?} is {judged}")
            });
        }
    }
}
