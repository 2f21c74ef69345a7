//! A result as Python sees its JSON: records, lists, strings and truth values.

use calibrex::Error;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde_json::Value as Json;

use crate::results::Converter;

pub(crate) fn of(result: &impl serde::Serialize) -> calibrex::Result<Json> {
    serde_json::to_value(result).map_err(|error| Error::Invalid(error.to_string()))
}

/// What a string stands for, given the name of the field that holds it.
pub(crate) type Meaning<'a, 'py> = &'a dyn Fn(&str, &str) -> PyResult<Bound<'py, PyAny>>;

pub(crate) fn to_python<'py>(py: Python<'py>, json: &Json) -> PyResult<Bound<'py, PyAny>> {
    read_with(py, json, &|_, text| text.into_bound_py_any(py))
}

pub(crate) fn read_with<'py>(
    py: Python<'py>,
    json: &Json,
    meaning: Meaning<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    Reader { py, converter: Converter::new(py)?, meaning }.read("", json)
}

struct Reader<'a, 'py> {
    py: Python<'py>,
    converter: Converter<'py>,
    meaning: Meaning<'a, 'py>,
}

impl<'py> Reader<'_, 'py> {
    fn read(&self, field: &str, json: &Json) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match json {
            Json::Null => Ok(py.None().into_bound(py)),
            Json::Bool(truth) => truth.into_bound_py_any(py),
            Json::Number(number) if let Some(whole) = number.as_i64() => {
                whole.into_bound_py_any(py)
            }
            Json::Number(number) => number.as_f64().into_bound_py_any(py),
            Json::String(text) => (self.meaning)(field, text),
            Json::Array(items) => {
                let items = items.iter().map(|item| self.read(field, item));
                items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
            }
            Json::Object(fields) => {
                let fields = fields.iter().map(|(name, it)| Ok((&**name, self.read(name, it)?)));
                self.converter.record(fields.collect::<PyResult<_>>()?)
            }
        }
    }
}
