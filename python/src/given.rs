//! Values that Python has let go of, and how they are unpacked without the GIL.

use std::path::PathBuf;
use std::sync::Arc;

use calibrex::engine::{OwnFunctions, Value};
use calibrex::io::Table;
use calibrex::{Error, Extended, Rational, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::Located;
use crate::runner::Worker;

/// What the warning about rounded fractions tells the user to do.
const REMEDY: &str = "pass the array through `calibrex.exact` with snap =";

/// Those of the rows, and those of the columns.
pub(crate) type Names = [Option<Vec<String>>; 2];

/// An array as words of eight bytes, with the last index running fastest.
#[derive(FromPyObject)]
pub(crate) struct Packed {
    pub(crate) shape: Vec<usize>,
    /// NumPy's letter: `i`, `u`, `f`, or `c` with two words to an entry.
    pub(crate) kind: char,
    data: PyBackedBytes,
}

impl Packed {
    fn words(&self) -> impl Iterator<Item = [u8; 8]> {
        self.data.as_chunks().0.iter().copied()
    }

    pub(crate) fn doubles(&self) -> impl Iterator<Item = f64> {
        self.words().map(f64::from_ne_bytes)
    }

    fn numbers(&self) -> impl Iterator<Item = Extended> {
        self.words().map(|word| match self.kind {
            'i' => Rational::from(i64::from_ne_bytes(word)).into(),
            'u' => Rational::from(u64::from_ne_bytes(word)).into(),
            _ => f64::from_ne_bytes(word).try_into().expect("an array with NaN was refused"),
        })
    }
}

pub(crate) enum Given {
    Ready(Value),
    Array(Packed),
    List(Vec<Given>),
    Labelled(Box<Given>, Names),
    Record(Vec<(&'static str, Given)>),
}

impl Given {
    pub(crate) fn to_value(&self, worker: &Worker) -> Located<Value> {
        match self {
            Self::Ready(value) => Ok(value.clone()),
            _ => {
                Ok(worker.control.run(|| Unpacker { worker, remedy: Some(REMEDY) }.value(self))?)
            }
        }
    }

    /// With the simplest fraction near each rational number.
    pub(crate) fn to_snapped(&self, tolerance: &Rational, worker: &Worker) -> Located<Value> {
        let unpacker = Unpacker { worker, remedy: None };
        Ok(worker.control.run(|| unpacker.value(self)?.snapped(tolerance))?)
    }
}

struct Unpacker<'a> {
    worker: &'a Worker,
    /// There is none if floats that look like rounded fractions need no warning.
    remedy: Option<&'a str>,
}

impl Unpacker<'_> {
    fn value(&self, given: &Given) -> Result<Value> {
        match given {
            Given::Ready(value) => Ok(value.clone()),
            Given::Array(packed) => self.array(packed, [None, None]),
            Given::List(items) => {
                let items = items.iter().map(|item| self.value(item));
                let items = items.collect::<Result<Vec<_>>>()?;
                Value::nested(&[items.len()], items.into_iter())
            }
            Given::Labelled(entries, names) => match &**entries {
                Given::Array(packed) => self.array(packed, names.clone()),
                rows => self.labelled(self.value(rows)?, names.clone()),
            },
            Given::Record(fields) => {
                let fields = fields.iter().map(|(name, it)| Ok((*name, self.value(it)?)));
                fields.collect::<Result<_>>().map(Value::record)
            }
        }
    }

    fn array(&self, packed: &Packed, names: Names) -> Result<Value> {
        let is_rational = match packed.kind {
            'f' => packed.doubles().all(f64::is_finite),
            kind => kind != 'c',
        };
        if let (true, &[rows, cols]) = (is_rational, &packed.shape[..]) {
            let entries: Vec<_> = packed.numbers().filter_map(|it| it.finite().cloned()).collect();
            return self.matrix([rows, cols], &entries, names, packed.kind == 'f');
        }
        let mut numbers = packed.numbers().map(Value::from);
        if packed.kind != 'c' {
            return Value::nested(&packed.shape, numbers);
        }
        let entries =
            std::iter::from_fn(|| Value::complex(&numbers.next()?, &numbers.next()?).ok());
        Value::nested(&packed.shape, entries)
    }

    /// Only a matrix of rationals keeps its names.
    fn labelled(&self, rows: Value, names: Names) -> Result<Value> {
        match rows.to_matrix() {
            Ok(exact) => {
                let entries: Vec<_> = exact.entries().collect();
                self.matrix([exact.rows(), exact.cols()], &entries, names, false)
            }
            Err(Error::Invalid(_)) => Ok(rows),
            Err(error) => Err(error),
        }
    }

    fn matrix(
        &self,
        sides: [usize; 2],
        entries: &[Rational],
        names: Names,
        were_floats: bool,
    ) -> Result<Value> {
        let loaded = Table::in_memory(sides, entries, names, self.remedy.filter(|_| were_floats))?;
        self.worker.warn(loaded.warnings);
        Ok(loaded.value.into())
    }
}

/// Values with their names. Python makes them in a call of its own, since pyo3 would wrap an error
/// that came from converting a parameter.
#[pyclass(frozen, from_py_object, module = "calibrex._native")]
#[derive(Clone)]
pub(crate) struct Arguments(pub(crate) Arc<[(String, Given)]>);

impl Arguments {
    pub(crate) fn to_values(&self, worker: &Worker) -> Located<Vec<(String, Value)>> {
        self.0.iter().map(|(name, given)| Ok((name.clone(), given.to_value(worker)?))).collect()
    }
}

/// The values in the form that the engine takes them.
pub(crate) fn by_name(values: &[(String, Value)]) -> impl Iterator<Item = (&str, Value)> {
    values.iter().map(|(name, value)| (name.as_str(), value.clone()))
}

/// Text, or the file that holds it.
#[derive(FromPyObject)]
pub(crate) enum Source {
    Text(String),
    Path(PathBuf),
}

impl From<Source> for OwnFunctions {
    fn from(source: Source) -> Self {
        match source {
            Source::Text(text) => Self::Text(text),
            Source::Path(path) => Self::File(path),
        }
    }
}
