//! The float cross-check.
//!
//! A function with a [`Twin`] gives its result a shadow: what floats would have made of it. Shadows
//! follow arithmetic, and are compared wherever the exact values are.

use std::collections::HashMap;

use super::twin::{Accuracy, Decompositions, Twin, WORK_OF_A_CALL};
use crate::lang::arithmetic::{FloatSummary, worst_error};
use crate::lang::value::{Array, Number, Value};
use crate::{Result, control};

const DIRECT_TOLERANCE: f64 = 1e-9;
const SOLVER_TOLERANCE: f64 = 1e-7;

const WORK_OF_A_SIZE: usize = 30_000_000;
const WORK_OF_A_CLAIM: usize = 1_300_000_000;

#[derive(Default)]
pub(super) struct CrossCheck {
    decompositions: Decompositions,
    /// By function and size, so that many small cases leave work for the large ones.
    work: HashMap<(&'static str, [usize; 2]), usize>,
    total_work: usize,
}

impl CrossCheck {
    /// Counts the work of a call, or says why there is no room for it.
    fn admit(&mut self, name: &'static str, twin: &Twin) -> Result<(), String> {
        let spent = self.work.entry((name, twin.size)).or_default();
        if twin.work > WORK_OF_A_CALL {
            let [rows, cols] = twin.size;
            return Err(format!("{name} at {rows}×{cols} is too large"));
        }
        if *spent > WORK_OF_A_SIZE || self.total_work + twin.work > WORK_OF_A_CLAIM {
            return Err(format!("{name} is called too often"));
        }
        *spent += twin.work;
        self.total_work += twin.work;
        Ok(())
    }

    /// The floats nearest to the exact result and the twin's own, or why there are none.
    fn compute(
        &mut self,
        name: &'static str,
        twin: &Twin,
        exact: &Value,
    ) -> Result<[Vec<f64>; 2], String> {
        self.admit(name, twin)?;
        let nearest = match exact {
            Value::Matrix(matrix) => matrix.approximate(),
            _ => {
                let numbers = exact.to::<Array<Number>>().map_err(|error| error.to_string())?;
                numbers.entries.iter().map(|number| number.exact.nearest_float()).collect()
            }
        };
        let is_infinite = matches!(exact, Value::Number(number) if number.is_infinite());
        if !is_infinite && nearest.iter().any(|entry| entry.is_infinite()) {
            return Err(format!("{name} overflows"));
        }
        let floats = (twin.compute)(&mut self.decompositions, 0.0);
        Ok([nearest, floats.ok_or_else(|| format!("{name} has no result in floats"))?])
    }

    /// The exact result of the function `name`, with its shadow.
    pub(super) fn shadow(
        &mut self,
        name: &'static str,
        twin: &Twin,
        exact: Value,
        summary: &mut FloatSummary,
    ) -> Result<Value> {
        let computed = self.compute(name, twin, &exact).map_err(|reason| summary.skip(reason));
        control::poll()?;
        let Ok([nearest, floats]) = computed else { return Ok(exact) };
        let tolerance =
            if twin.accuracy == Accuracy::Solver { SOLVER_TOLERANCE } else { DIRECT_TOLERANCE };
        summary.tolerance = summary.tolerance.max(tolerance);
        summary.unit = summary.unit.max(twin.unit);
        summary.values += 1;
        let error = worst_error(&floats, &nearest, twin.unit);
        // A function of ε may jump, and rounding may put ε on the wrong side.
        let mut agrees_nearby = |shift: f64| {
            let nearby = (twin.compute)(&mut self.decompositions, shift * tolerance);
            nearby.is_some_and(|nearby| {
                worst_error(&nearby, &nearest, twin.unit) <= 1000.0 * tolerance
            })
        };
        let is_jump = error > 1000.0 * tolerance && (agrees_nearby(-10.0) || agrees_nearby(10.0));
        if is_jump || (twin.accuracy == Accuracy::Count && error > 0.0) {
            let place = if is_jump { " at a jump" } else { "" };
            summary.misjudge(|| {
                format!("{name}{place} is {}, and floats give {}", exact.brief(), floats[0])
            });
            return Ok(exact);
        }
        summary.worst_error = summary.worst_error.max(error);
        let shadowed = |number: Value, float: f64| match number {
            Value::Number(number) => Value::Number(Number { shadow: Some(float), ..number }),
            other => other,
        };
        Ok(match &exact {
            Value::List(list) => list
                .items
                .iter()
                .zip(floats)
                .map(|(item, float)| shadowed(item.clone(), float))
                .collect(),
            _ => shadowed(exact, floats.first().copied().unwrap_or_default()),
        })
    }
}
