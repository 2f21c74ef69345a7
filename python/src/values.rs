//! Expressions, and calls of functions.

use calibrex::engine::{Description, Value};
use calibrex::loss::{Edge, Tree};
use calibrex::{Engine, Error, Rational};
use pyo3::prelude::*;

use crate::errors::Located;
use crate::given::{Arguments, Source, by_name};
use crate::held::Held;
use crate::reader::read;
use crate::results::to_python;
use crate::runner::Runner;

/// The required parameters, the optional ones, and whether the last required one repeats.
type Form = (Vec<String>, Vec<String>, bool);

fn described(Description { name, forms, help }: Description) -> (String, Vec<Form>, String) {
    let forms = forms.into_iter().map(|form| (form.required, form.optional, form.repeats));
    (name, forms.collect(), help)
}

#[pyfunction]
pub(crate) fn built_in_functions() -> Vec<(String, Vec<Form>, String)> {
    Engine::built_in_functions().into_iter().map(described).collect()
}

#[pyfunction]
pub(crate) fn own_functions(
    py: Python<'_>,
    runner: &Runner,
    definitions: Source,
) -> PyResult<Vec<(String, Vec<Form>, String)>> {
    let own = definitions.into();
    let functions = runner.run(py, move |worker| worker.engine.own_functions(&own))?;
    Ok(functions.into_iter().map(described).collect())
}

#[pyfunction]
pub(crate) fn evaluate<'py>(
    py: Python<'py>,
    runner: &Runner,
    expression: String,
    values: Arguments,
) -> PyResult<Bound<'py, PyAny>> {
    let value = runner.run(py, move |worker| {
        let values = values.to_values(worker)?;
        Ok(worker.heed(worker.engine.eval_with(&expression, by_name(&values))?))
    })?;
    to_python(py, &value)
}

#[pyfunction]
pub(crate) fn call<'py>(
    py: Python<'py>,
    runner: &Runner,
    definitions: Source,
    name: String,
    in_order: Arguments,
    options: Arguments,
) -> PyResult<Bound<'py, PyAny>> {
    let own = definitions.into();
    let value = runner.run(py, move |worker| {
        let in_order = in_order.to_values(worker)?.into_iter().map(|(_, value)| value).collect();
        Ok(worker.heed(worker.engine.call(&own, &name, in_order, options.to_values(worker)?)?))
    })?;
    to_python(py, &value)
}

#[pyfunction]
pub(crate) fn exact<'py>(
    runner: &Runner,
    value: &Bound<'py, PyAny>,
    snap: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let given = read("the value", value)?;
    let snap = snap.map(|snap| read("snap", snap)).transpose()?;
    let exact = runner.run(value.py(), move |worker| {
        let Some(snap) = snap else { return given.to_value(worker) };
        let tolerance = snap.to_value(worker)?.to_rational().ok().filter(|it| !it.is_negative());
        let invalid = || Error::Invalid("`snap` must be a finite number, and not negative".into());
        given.to_snapped(&tolerance.ok_or_else(invalid)?, worker)
    })?;
    to_python(value.py(), &exact)
}

/// The engine's form of a value.
#[pyfunction]
pub(crate) fn hold(runner: &Runner, value: &Bound<'_, PyAny>) -> PyResult<Held> {
    let given = read("the value", value)?;
    runner.run(value.py(), move |worker| given.to_value(worker)).map(Held::of)
}

#[pyfunction]
pub(crate) fn tree<'py>(
    runner: &Runner,
    ends: Vec<(String, String)>,
    lengths: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = lengths.py();
    let lengths = read("lengths", lengths)?;
    let tree = runner.run(py, move |worker| -> Located<Value> {
        let lengths = lengths.to_value(worker)?;
        let lengths = lengths.items()?.map(|length| length.to_rational());
        let lengths = lengths.collect::<calibrex::Result<Vec<Rational>>>()?;
        let edges = ends.into_iter().zip(lengths);
        let edges = edges.map(|((parent, child), length)| Edge { parent, child, length });
        Ok(worker.control.run(|| Tree::from_edges(edges))?.into())
    })?;
    to_python(py, &tree)
}
