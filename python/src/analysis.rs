//! Reports on a loss, and the paper's figures.

use std::path::PathBuf;
use std::sync::Arc;

use calibrex::analysis::{self, Analysis, Request};
use calibrex::engine::{Named, Value, ValueKind};
use calibrex::{Error, Rational};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{Located, raised};
use crate::given::{Arguments, Source};
use crate::held::{Content, Held};
use crate::json;
use crate::results::{Converter, to_python};
use crate::runner::{Runner, Worker};

#[derive(FromPyObject)]
pub(crate) struct Question {
    /// Those of `loss`, `scores`, `margin`, `eps`, `radius` and `q_max` that were given. A loss or
    /// scores that are text name a file, or are an expression.
    values: Arguments,
    loss_source: String,
    scores_source: String,
    depth: Option<usize>,
    definitions: Source,
    surrogates: Vec<String>,
    link: Option<String>,
    given: Option<String>,
    compare: bool,
    ties: String,
    baseline: String,
}

fn about<T>(name: &str, result: calibrex::Result<T>) -> Located<T> {
    Ok(result.map_err(|error| match error {
        Error::Invalid(cause) => Error::Invalid(format!("{name}: {cause}")),
        Error::Shape(cause) => Error::Shape(format!("{name}: {cause}")),
        other => other,
    })?)
}

fn subject(loss: &Value, worker: &Worker) -> Located<Request> {
    match loss.kind() {
        ValueKind::Text => {
            Ok(worker.heed(worker.engine.subject(&loss.to_text()?, &Default::default())?))
        }
        ValueKind::Tree => Ok(worker.control.run(|| Request::for_tree(loss.to_tree()?))?),
        _ => Ok(Request::new(about("loss", worker.control.run(|| loss.to_loss()))?)),
    }
}

impl Question {
    fn into_request(self, worker: &Worker) -> Located<Request> {
        let values = self.values.to_values(worker)?;
        let mut request = subject(&values[0].1, worker)?;
        request.loss_source = self.loss_source;
        for (name, value) in &values[1..] {
            let rational = |value: &Value| about(name, value.to_rational());
            match name.as_str() {
                "scores" => {
                    let scores = match value.kind() {
                        ValueKind::Text => worker
                            .heed(worker.engine.scores(&value.to_text()?, &Default::default())?),
                        _ => about(name, worker.control.run(|| value.to_loss()))?,
                    };
                    request = request.with_scores(scores)?;
                    request.scores_source.clone_from(&self.scores_source);
                }
                "eps" if value.kind() == ValueKind::List => {
                    request.eps =
                        value.items()?.map(|eps| rational(&eps)).collect::<Located<_>>()?;
                }
                "eps" => request.eps = vec![rational(value)?],
                "margin" => request.margin = rational(value)?,
                "radius" => request.radius = rational(value)?,
                _ => request.q_max = rational(value)?,
            }
        }
        if let Some(depth) = self.depth {
            request = request.with_depth(depth)?;
        }
        request.ties = self.ties.parse()?;
        request.baseline = self.baseline.parse()?;
        request.compare = self.compare;
        let Self { definitions, surrogates, link, given, .. } = self;
        let named = Named { definitions: definitions.into(), surrogates, link, given };
        Ok(worker.heed(worker.engine.resolve(request, &named)?))
    }
}

/// The fields of the JSON whose strings are exact numbers.
const NUMBERS: &[&str] = &[
    "bound",
    "calibration",
    "eps",
    "exponent",
    "f",
    "factor",
    "level",
    "level_in_any_order",
    "lower",
    "margin",
    "probability",
    "q",
    "q_max",
    "radius",
    "risk",
    "upper",
    "weight",
];

/// The report's JSON, with exact numbers, and with curves that can be drawn.
fn record<'py>(
    py: Python<'py>,
    analysis: &Analysis,
    fields: &serde_json::Value,
) -> PyResult<Bound<'py, PyAny>> {
    let converter = Converter::new(py)?;
    let record = json::read_with(py, fields, &|field, text| match text {
        _ if !NUMBERS.contains(&field) => text.into_bound_py_any(py),
        "inf" => f64::INFINITY.into_bound_py_any(py),
        _ => converter.rational(&text.parse::<Rational>().map_err(raised)?),
    })?;
    let exact = |value: Option<Value>| value.map(|value| to_python(py, &value)).transpose();
    for (at, section) in analysis.surrogates.iter().enumerate() {
        let found = record.get_item("surrogates")?.get_item(at)?;
        found.set_item("curve", exact(section.curve.clone().map(Value::from))?)?;
        found.set_item("bound_curve", exact(section.bound_curve.clone().map(Value::from))?)?;
        for (at, row) in section.values.iter().enumerate() {
            let steps = exact(row.sample_complexity.clone().map(Value::from))?;
            found.get_item("values")?.get_item(at)?.set_item("sample_complexity", steps)?;
        }
    }
    Ok(record)
}

#[pyfunction]
pub(crate) fn analyze<'py>(
    py: Python<'py>,
    runner: &Runner,
    question: Question,
) -> PyResult<(Held, Bound<'py, PyAny>)> {
    let (analysis, fields) = runner.run(py, move |worker| {
        let analysis = worker.engine.analyze(&question.into_request(worker)?)?;
        worker.warn(analysis.warnings.clone());
        let essential = analysis.left_out.iter().filter(|part| part.is_essential);
        worker.warn(essential.map(|part| format!("left out {}: {}", part.what, part.reason)));
        let fields = json::of(&analysis)?;
        Ok((analysis, fields))
    })?;
    let record = record(py, &analysis, &fields)?;
    Ok((Held(Content::Analysis(Arc::new(analysis))), record))
}

#[pyfunction]
pub(crate) fn figures(
    py: Python<'_>,
    runner: &Runner,
    items: usize,
) -> PyResult<Vec<(PathBuf, Held)>> {
    let figures =
        runner.run(py, move |worker| Ok(worker.control.run(|| analysis::figures(items))?))?;
    let named = |figure: analysis::Figure| {
        (PathBuf::from(&figure.file_name), Held(Content::Figure(figure.into())))
    };
    Ok(figures.into_iter().map(named).collect())
}
