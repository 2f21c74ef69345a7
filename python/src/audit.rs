//! Audits of results that are at hand.

use calibrex::audit::{SavedFloats, Tolerance, WorstEntry};
use calibrex::engine::{self, Value};
use calibrex::number::Precision;
use calibrex::{Error, Result};
use pyo3::prelude::*;

use crate::errors::Located;
use crate::given::{Arguments, Packed, Source, by_name};
use crate::json;
use crate::results::to_python;
use crate::runner::{Runner, Worker};

/// Floats that were widened to doubles.
#[derive(FromPyObject)]
pub(crate) struct Floats {
    /// What errors call them.
    name: String,
    packed: Packed,
    /// Such as `f32`; none for integers.
    format: Option<String>,
}

impl Floats {
    fn saved(&self) -> Result<SavedFloats> {
        let precision = self.format.as_deref().map(str::parse).transpose()?;
        self.saved_as(precision, |double| double)
    }

    /// Integers stay as they are.
    pub(crate) fn rounded_to(&self, precision: Precision) -> Result<SavedFloats> {
        match self.format {
            Some(_) => self.saved_as(Some(precision), |double| precision.nearest(double)),
            None => self.saved(),
        }
    }

    fn saved_as(
        &self,
        precision: Option<Precision>,
        round: impl Fn(f64) -> f64,
    ) -> Result<SavedFloats> {
        let Self { name, packed, .. } = self;
        let parts = if packed.kind == 'c' { 2 } else { 1 };
        let part = |first| packed.doubles().skip(first).step_by(parts).map(&round).collect();
        SavedFloats::of_doubles(&packed.shape, part(0), (parts == 2).then(|| part(1)), precision)
            .map_err(|error| Error::Invalid(format!("{name}: {error}")))
    }
}

fn all_saved(arrays: &[Floats]) -> Result<Vec<SavedFloats>> {
    arrays.iter().map(Floats::saved).collect()
}

/// How results are judged.
#[derive(FromPyObject)]
pub(crate) struct Judging {
    /// By the name of their measure.
    limits: Arguments,
    correctly_rounded: bool,
    strict: bool,
}

impl Judging {
    /// The tolerance that was given, if any.
    fn tolerance(self, worker: &Worker) -> Located<Option<Tolerance>> {
        let mut allowed = Vec::from_iter(self.correctly_rounded.then(Tolerance::correctly_rounded));
        for (measure, limit) in self.limits.to_values(worker)? {
            let limit = limit.to_rational().ok().filter(|limit| !limit.is_negative());
            let limit = limit.ok_or_else(|| {
                Error::Invalid(format!("`{measure}` must be a finite number, and not negative"))
            })?;
            allowed.push(match measure.as_str() {
                "ulps" => Tolerance::ulps(limit),
                "rel" => Tolerance::relative(limit),
                "normwise" => Tolerance::normwise(limit),
                _ => Tolerance::absolute(limit),
            });
        }
        Ok(allowed.into_iter().reduce(Tolerance::or))
    }
}

#[derive(FromPyObject)]
pub(crate) struct Operation {
    name: String,
    definitions: Source,
    options: Arguments,
    judging: Judging,
    gradient: bool,
    axes: Option<Vec<usize>>,
}

impl Operation {
    pub(crate) fn for_engine(self, worker: &Worker) -> Located<engine::Operation> {
        let mut operation = engine::Operation::new(self.name);
        operation.definitions = self.definitions.into();
        operation.options = self.options.to_values(worker)?;
        operation.is_strict = self.judging.strict;
        operation.tolerance = self.judging.tolerance(worker)?;
        operation.is_gradient = self.gradient;
        operation.axes = self.axes;
        Ok(operation)
    }
}

/// A summary's JSON, and the exact value of its worst entry.
struct Findings(serde_json::Value, Option<Value>);

impl Findings {
    fn new(summary: &impl serde::Serialize, worst: Option<&WorstEntry>) -> Located<Self> {
        let exact = |worst: &WorstEntry| {
            let im = worst.exact_imaginary.clone().map_or(0.into(), Value::from);
            Value::complex(&worst.exact.clone().into(), &im)
        };
        Ok(Self(json::of(summary)?, worst.map(exact).transpose()?))
    }

    fn into_record(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let record = json::to_python(py, &self.0)?;
        if let Some(exact) = self.1 {
            let worst = record.get_item("worst")?;
            worst.set_item("exact", to_python(py, &exact)?)?;
            worst.call_method1("pop", ("exact_imaginary", py.None()))?;
        }
        Ok(record)
    }
}

#[pyfunction]
pub(crate) fn results_of(
    py: Python<'_>,
    runner: &Runner,
    operation: Operation,
) -> PyResult<Vec<&'static str>> {
    runner.run(py, move |worker| worker.engine.results_of(&operation.for_engine(worker)?))
}

#[pyfunction]
pub(crate) fn audit_operation<'py>(
    py: Python<'py>,
    runner: &Runner,
    operation: Operation,
    inputs: Vec<Floats>,
    got: Vec<Floats>,
) -> PyResult<Bound<'py, PyAny>> {
    let findings = runner.run(py, move |worker| {
        let operation = operation.for_engine(worker)?;
        let answer =
            worker.engine.audit_operation(&operation, &all_saved(&inputs)?, &all_saved(&got)?)?;
        let summary = worker.heed(answer);
        Findings::new(&summary, summary.worst.as_ref())
    })?;
    findings.into_record(py)
}

#[pyfunction]
pub(crate) fn audit_expression<'py>(
    py: Python<'py>,
    runner: &Runner,
    expression: String,
    values: Arguments,
    got: Floats,
    judging: Judging,
) -> PyResult<Bound<'py, PyAny>> {
    let findings = runner.run(py, move |worker| {
        let values = values.to_values(worker)?;
        let is_strict = judging.strict;
        let got = got.saved()?;
        if got.shape().contains(&0) {
            return Err(
                Error::Invalid("the result is empty, so nothing can be audited".into()).into()
            );
        }
        let usual =
            if got.holds_integers() { Tolerance::absolute(0) } else { Tolerance::default() };
        let tolerance = judging.tolerance(worker)?.unwrap_or(usual);
        let tolerance = if is_strict { tolerance.strict() } else { tolerance };
        let answer = worker.engine.audit_with(&expression, by_name(&values), &got, tolerance)?;
        let summary = worker.heed(answer);
        Findings::new(&summary, summary.worst.as_ref())
    })?;
    findings.into_record(py)
}
