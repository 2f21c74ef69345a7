//! Searches for an input on which Python code fails an audit.

use std::sync::Arc;

use calibrex::audit::{Generator, Outcome, Search, Trial};
use calibrex::engine::Response;
use calibrex::number::Precision;
use pyo3::prelude::*;

use crate::audit::{Floats, Operation};
use crate::errors::{in_python_terms, raised};
use crate::generators::Description;
use crate::runner::Runner;
use crate::samples::{Array, Input, Sample};

#[derive(FromPyObject)]
pub(crate) struct Settings {
    generator: Description,
    format: String,
    is_complex: bool,
    seed: u64,
    cases: usize,
    required_share: f64,
}

/// What the code's wrapper returns: a kind of [`Response`], and its floats or its words.
fn response(reply: &Bound<'_, PyAny>, precision: Precision) -> PyResult<Response> {
    let (kind, content): (String, Bound<'_, PyAny>) = reply.extract()?;
    Ok(match kind.as_str() {
        "results" => {
            let results = content.extract::<Vec<Floats>>()?.into_iter();
            let rounded = results.map(|result| result.rounded_to(precision).map_err(raised));
            Response::Results(rounded.collect::<PyResult<_>>()?)
        }
        "refusal" => Response::Refusal(content.extract()?),
        "overflow" => Response::Overflow(content.extract()?),
        "declined" => Response::Declined,
        _ => Response::Crash(content.extract()?),
    })
}

#[derive(IntoPyObject)]
struct Tried {
    input: Vec<Array>,
    ulps: Option<f64>,
    share_of_allowance: f64,
}

#[derive(IntoPyObject)]
pub(crate) struct Found {
    verdict: String,
    report: String,
    cases: (usize, usize, usize, usize),
    is_exhaustive: bool,
    counterexample: Option<Vec<Array>>,
    worst: Option<Tried>,
    least_accurate: Option<Tried>,
}

impl Found {
    pub(crate) fn new<I>(outcome: &Outcome<I>, arrays: fn(&I) -> Vec<Array>) -> Self {
        let tried = |trial: &Trial<I>| Tried {
            input: arrays(trial.input()),
            ulps: trial.ulps(),
            share_of_allowance: trial.share_of_allowance(),
        };
        Self {
            verdict: outcome.verdict().to_string(),
            report: in_python_terms(&outcome.to_string()),
            cases: (outcome.passed, outcome.failed, outcome.undecided, outcome.skipped),
            is_exhaustive: outcome.is_exhaustive(),
            counterexample: outcome.counterexample().map(arrays),
            worst: outcome.worst().map(tried),
            least_accurate: outcome.least_accurate().map(tried),
        }
    }
}

/// The name and the kind of each input.
#[pyfunction]
pub(crate) fn inputs_of(
    py: Python<'_>,
    runner: &Runner,
    operation: Operation,
) -> PyResult<Vec<(String, String)>> {
    let inputs =
        runner.run(py, move |worker| worker.engine.inputs_of(&operation.for_engine(worker)?))?;
    Ok(inputs.into_iter().map(|(name, kind)| (name, format!("{kind:?}").to_lowercase())).collect())
}

#[pyfunction]
pub(crate) fn search(
    py: Python<'_>,
    runner: &Runner,
    operation: Operation,
    settings: Settings,
    code: Py<PyAny>,
) -> PyResult<Found> {
    let code = Arc::new(code);
    runner.run(py, move |worker| {
        let precision: Precision = settings.format.parse()?;
        let generator = settings.generator.build(precision, settings.is_complex)?;
        let mut operation = operation.for_engine(worker)?;
        let axes = generator.hard(0).arrays().into_iter().map(|array| array.shape.len());
        operation.axes = Some(axes.collect());
        // Ctrl-C ends code that hangs. The library's watchdog would end the interpreter.
        let search = Search::new(generator)
            .with_patience(None)
            .with_seed(settings.seed)
            .with_cases(settings.cases)
            .with_required_share(settings.required_share);
        let answer = worker.engine.search_operation(&operation, &search, precision, |sample| {
            let arrays = sample.arrays();
            let inputs = arrays.iter().map(|array| array.saved(precision));
            let inputs = inputs.collect::<calibrex::Result<_>>()?;
            let code = code.clone();
            Ok((
                inputs,
                worker.ask(move |py| response(&code.bind(py).call1((arrays,))?, precision))?,
            ))
        })?;
        worker.warn(answer.warnings.iter().map(|warning| in_python_terms(warning)));
        Ok(Found::new(&answer.value, Sample::arrays))
    })
}
