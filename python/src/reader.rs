//! Reads Python's values.
//!
//! Numbers, strings and lists are read here. `calibrex._given.plain` turns anything else into one of
//! those, or into a `Packed`, a `Labelled` or a `Fields`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use calibrex::engine::Value;
use calibrex::{Error, Extended, Rational};
use num_bigint::BigInt;
use num_rational::BigRational;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::errors::{exception, invalid, raised};
use crate::given::{Arguments, Given, Packed};
use crate::held::Held;
use crate::results::fraction_type;
use crate::runner::Pace;

/// As many as a file may have.
pub(crate) const MOST_ENTRIES: usize = 10_000_000;
/// It also ends the reading of a list that holds itself.
const MOST_NESTING: usize = 100;
/// The engine's own limit.
const MOST_BITS: u64 = 1 << 23;

fn too_large(what: &str, most: impl std::fmt::Display) -> PyErr {
    exception("LimitError", &format!("too large: the limit on {what} is {most}"), None)
}

/// An error says that it is about `name`, and at which indices.
pub(crate) fn read(name: &str, object: &Bound<'_, PyAny>) -> PyResult<Given> {
    let mut reader = Reader::default();
    reader.read(object, 0).map_err(|error| {
        let py = object.py();
        let indices: String = reader.path.iter().map(|at| format!("[{at}]")).collect();
        let arguments = (error.value(py), format!("{name}{indices}"));
        let placed =
            py.import("calibrex._errors").and_then(|it| it.call_method1("placed", arguments));
        placed.map_or_else(|error| error, PyErr::from_value)
    })
}

#[pymethods]
impl Arguments {
    #[new]
    fn new(pairs: &Bound<'_, PyAny>) -> PyResult<Self> {
        let read = |pair: PyResult<Bound<'_, PyAny>>| {
            let (name, object): (String, _) = pair?.extract()?;
            read(&name, &object).map(|given| (name, given))
        };
        pairs.try_iter()?.map(read).collect::<PyResult<_>>().map(Self)
    }
}

/// The engine's records borrow the names of their fields for ever. There are few, and each is kept once.
fn lasting(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}

#[derive(Default)]
struct Reader {
    /// The indices that lead to the item at hand.
    path: Vec<usize>,
    entries: usize,
    pace: Pace,
}

fn big_integer(object: &Bound<'_, PyAny>) -> PyResult<BigInt> {
    let integer: BigInt = object.extract()?;
    if integer.bits() > MOST_BITS {
        return Err(too_large("the bits of a number", MOST_BITS));
    }
    Ok(integer)
}

fn float(value: f64) -> PyResult<Value> {
    <Extended>::try_from(value).map(Value::from).map_err(|_| invalid("NaN has no exact value"))
}

/// A string is the number that it spells, if it spells one.
fn number_or_text(text: &str) -> PyResult<Value> {
    match (text.trim(), text.trim().parse::<Rational>()) {
        ("inf" | "+inf", _) => float(f64::INFINITY),
        ("-inf", _) => float(f64::NEG_INFINITY),
        (_, Err(Error::Invalid(_))) => Ok(text.into()),
        (_, number) => number.map(Value::from).map_err(raised),
    }
}

impl Reader {
    fn count(&mut self, more: usize) -> PyResult<()> {
        self.entries += more;
        if self.entries > MOST_ENTRIES {
            self.path.clear();
            return Err(too_large("the entries of an argument", MOST_ENTRIES));
        }
        Ok(())
    }

    /// `None` for what is neither a number nor a string.
    fn scalar(object: &Bound<'_, PyAny>) -> PyResult<Option<Value>> {
        Ok(Some(if let Ok(number) = object.cast::<PyFloat>() {
            float(number.value())?
        } else if let Ok(truth) = object.cast::<PyBool>() {
            truth.is_true().into()
        } else if object.is_instance_of::<PyInt>() {
            match object.extract::<i64>() {
                Ok(word) => word.into(),
                Err(_) => Rational::from(BigRational::from(big_integer(object)?)).into(),
            }
        } else if object.get_type().is(fraction_type(object.py())?) {
            let part = |name| big_integer(&object.getattr(name)?);
            Rational::from(BigRational::new_raw(part("numerator")?, part("denominator")?)).into()
        } else if let Ok(number) = object.cast::<PyComplex>() {
            Value::complex(&float(number.real())?, &float(number.imag())?).map_err(raised)?
        } else if let Ok(text) = object.cast::<PyString>() {
            number_or_text(text.to_str()?)?
        } else {
            return Ok(None);
        }))
    }

    fn read(&mut self, object: &Bound<'_, PyAny>, depth: usize) -> PyResult<Given> {
        static PLAIN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if let Some(value) = Self::scalar(object)? {
            return Ok(Given::Ready(value));
        }
        if depth > MOST_NESTING {
            self.path.clear();
            return Err(too_large("the nesting of an argument", MOST_NESTING));
        }
        if object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>() {
            return self.list(object, depth + 1);
        }
        if let Ok(held) = object.cast::<Held>() {
            return held.get().value().cloned().map(Given::Ready);
        }
        let py = object.py();
        let plain = PLAIN.import(py, "calibrex._given", "plain")?.call1((object,))?;
        match plain.get_type().name()?.to_str()? {
            "Packed" => {
                let packed: Packed = plain.extract()?;
                self.count(packed.shape.iter().product()).map(|()| Given::Array(packed))
            }
            "Labelled" => {
                let (entries, rows, columns): (Bound<'_, PyAny>, _, _) = plain.extract()?;
                Ok(Given::Labelled(self.read(&entries, depth + 1)?.into(), [rows, columns]))
            }
            "Fields" => {
                let (fields,): (Vec<(String, Bound<'_, PyAny>)>,) = plain.extract()?;
                let read = |(name, field)| Ok((lasting(name), self.read(&field, depth + 1)?));
                fields.into_iter().map(read).collect::<PyResult<_>>().map(Given::Record)
            }
            _ => self.read(&plain, depth + 1),
        }
    }

    fn list(&mut self, list: &Bound<'_, PyAny>, depth: usize) -> PyResult<Given> {
        self.count(list.len()?)?;
        let mut items = Vec::new();
        for (at, item) in list.try_iter()?.enumerate() {
            self.pace.step(list.py())?;
            self.path.push(at);
            items.push(self.read(&item?, depth)?);
            self.path.pop();
        }
        Ok(Given::List(items))
    }
}
