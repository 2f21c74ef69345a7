//! The engine's values as Python's.

use std::collections::HashMap;

use calibrex::engine::{Value, ValueKind};
use calibrex::{Error, Extended, Rational};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::errors::raised;
use crate::held::Held;
use crate::runner::Pace;

/// A matrix with no more different entries than this, as most losses are, shares their objects.
const SHARED_ENTRIES: usize = 4096;

type Object<'py> = Bound<'py, PyAny>;

pub(crate) fn fraction_type(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static FRACTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    FRACTION.import(py, "fractions", "Fraction")
}

pub(crate) struct Converter<'py> {
    py: Python<'py>,
    classes: Bound<'py, PyModule>,
    /// `object.__new__`.
    allocate: Object<'py>,
    fraction_alone: Bound<'py, PyTuple>,
    pace: Pace,
}

pub(crate) fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Object<'py>> {
    Converter::new(py)?.value(value)
}

impl<'py> Converter<'py> {
    pub(crate) fn new(py: Python<'py>) -> PyResult<Self> {
        Ok(Self {
            py,
            classes: py.import("calibrex")?,
            allocate: py.get_type::<PyAny>().getattr("__new__")?,
            fraction_alone: PyTuple::new(py, [fraction_type(py)?])?,
            pace: Pace::default(),
        })
    }

    fn integer(&self, integer: &BigInt) -> PyResult<Object<'py>> {
        match integer.to_i64() {
            Some(word) => word.into_bound_py_any(self.py),
            None => integer.into_bound_py_any(self.py),
        }
    }

    /// An `int` if it is whole, and otherwise a `Fraction`.
    pub(crate) fn rational(&self, number: &Rational) -> PyResult<Object<'py>> {
        if let Some(word) = number.to_i64() {
            return word.into_bound_py_any(self.py);
        }
        let ratio = BigRational::from(number);
        let numerator = self.integer(ratio.numer())?;
        if number.is_integer() {
            return Ok(numerator);
        }
        // The constructor would reduce the fraction again, in quadratic time and deaf to Ctrl-C.
        let fraction = self.allocate.call1(&self.fraction_alone)?;
        fraction.setattr(intern!(self.py, "_numerator"), numerator)?;
        fraction.setattr(intern!(self.py, "_denominator"), self.integer(ratio.denom())?)?;
        Ok(fraction)
    }

    pub(crate) fn record(&self, fields: Vec<(&str, Object<'py>)>) -> PyResult<Object<'py>> {
        self.classes.call_method1("Record", (fields,))
    }

    fn holding(&self, class: &str, value: &Value) -> PyResult<Object<'py>> {
        self.classes.call_method1(class, (Held::of(value.clone()),))
    }

    fn matrix(&mut self, value: &Value) -> PyResult<Object<'py>> {
        // It refuses a matrix that is too large to unpack.
        let count = value.items().map_err(raised)?.len();
        let matrix = value.to_matrix().map_err(raised)?;
        let mut shared: HashMap<Rational, Object<'py>> = HashMap::new();
        let mut entry = |number: Rational| {
            self.pace.step(self.py)?;
            if shared.len() == SHARED_ENTRIES {
                return self.rational(&number);
            }
            if let Some(known) = shared.get(&number) {
                return Ok(known.clone());
            }
            self.rational(&number).inspect(|object| _ = shared.insert(number, object.clone()))
        };
        let rows = (0..count).map(|row| matrix.row(row).into_iter().map(&mut entry).collect());
        let rows = rows.collect::<PyResult<Vec<Vec<_>>>>()?;
        self.classes.call_method1("Matrix", (rows, Held::of(value.clone())))
    }

    pub(crate) fn value(&mut self, value: &Value) -> PyResult<Object<'py>> {
        let py = self.py;
        self.pace.step(py)?;
        match value.kind() {
            ValueKind::Bool => value.to_bool().map_err(raised)?.into_bound_py_any(py),
            ValueKind::Rational => self.rational(&value.to_rational().map_err(raised)?),
            ValueKind::Real => self.holding("Real", value),
            ValueKind::Infinite => match value.to_real().map_err(raised)? {
                Extended::Infinity => f64::INFINITY.into_bound_py_any(py),
                _ => f64::NEG_INFINITY.into_bound_py_any(py),
            },
            ValueKind::Complex => {
                let number = value.to_complex().map_err(raised)?;
                let parts = (self.value(&number.re.into())?, self.value(&number.im.into())?);
                self.classes.call_method1("Complex", parts)
            }
            ValueKind::Text => value.to_text().map_err(raised)?.into_bound_py_any(py),
            ValueKind::List => {
                let items = value.items().map_err(raised)?.map(|item| self.value(&item));
                Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            ValueKind::Matrix => self.matrix(value),
            ValueKind::Tree => self.holding("Tree", value),
            ValueKind::Curve | ValueKind::SmoothCurve => self.holding("Curve", value),
            ValueKind::Record => {
                let fields = value.fields().into_iter();
                let fields = fields.map(|(name, field)| Ok((name, self.value(&field)?)));
                let fields = fields.collect::<PyResult<_>>()?;
                self.record(fields)
            }
            ValueKind::Function => {
                Err(raised(Error::Invalid(format!("the result holds the function `{value}`"))))
            }
        }
    }
}
