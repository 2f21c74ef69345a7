//! Python code on every float of a format.

use std::sync::Arc;

use calibrex::audit::Sweep;
use calibrex::number::Precision;
use pyo3::prelude::*;

use crate::audit::Operation;
use crate::given::Packed;
use crate::runner::Runner;
use crate::samples::Input;
use crate::search::Found;

/// `code(start, end)` gives the results for the floats with those bit patterns.
#[pyfunction]
pub(crate) fn sweep(
    py: Python<'_>,
    runner: &Runner,
    operation: Operation,
    format: String,
    shard: (usize, usize),
    code: Py<PyAny>,
) -> PyResult<Found> {
    let code = Arc::new(code);
    runner.run(py, move |worker| {
        let precision: Precision = format.parse()?;
        let operation = operation.for_engine(worker)?;
        let sweep = Sweep::new(operation.name).shard(shard.0, shard.1);
        let sweep = operation.tolerance.into_iter().fold(sweep, Sweep::within);
        let on_run = |patterns: std::ops::Range<u64>| {
            let code = code.clone();
            let got: Packed = worker
                .ask(move |py| code.bind(py).call1((patterns.start, patterns.end))?.extract())?;
            Ok(got.doubles().map(|result| precision.nearest(result)).collect())
        };
        let outcome = worker.control.run(|| sweep.run_on_patterns(precision, |x| x, on_run))?;
        Ok(Found::new(&outcome, Input::arrays))
    })
}
