//! Results that stay in Rust, and the forms in which they are written.

use std::sync::Arc;

use calibrex::analysis::{Analysis, Figure};
use calibrex::engine::{Value, ValueKind};
use calibrex::{Error, Extended, Result};
use pyo3::prelude::*;

use crate::errors::{invalid, raised};
use crate::given::Given;
use crate::reader::read;
use crate::results::to_python;
use crate::runner::Runner;

#[derive(Clone)]
pub(crate) enum Content {
    Value(Value),
    Analysis(Arc<Analysis>),
    Figure(Arc<Figure>),
}

#[pyclass(frozen, module = "calibrex._native")]
pub(crate) struct Held(pub(crate) Content);

impl Held {
    pub(crate) fn of(value: Value) -> Self {
        Self(Content::Value(value))
    }

    pub(crate) fn value(&self) -> PyResult<&Value> {
        match &self.0 {
            Content::Value(value) => Ok(value),
            _ => Err(invalid("expected a value, found a report")),
        }
    }
}

#[pymethods]
impl Held {
    /// A string that stays one, even if it spells a number.
    #[staticmethod]
    fn text(text: &str) -> Self {
        Self::of(text.into())
    }

    #[staticmethod]
    fn function(name: &str) -> Self {
        Self::of(Value::function(name))
    }

    #[staticmethod]
    fn complex(re: &Bound<'_, PyAny>, im: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (Given::Ready(re), Given::Ready(im)) = (read("real", re)?, read("imag", im)?) else {
            return Err(invalid("the parts of a complex number must be numbers"));
        };
        Value::complex(&re, &im).map(Self::of).map_err(raised)
    }

    fn curve_end<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.value()?.curve_end().map_err(raised)?.into())
    }

    fn plotted_points(&self, py: Python<'_>, runner: &Runner) -> PyResult<Vec<(f64, f64)>> {
        let curve = self.value()?.clone();
        runner.run(py, move |worker| Ok(worker.control.run(|| curve.plotted_points())?))
    }

    fn is_smooth_curve(&self) -> PyResult<bool> {
        Ok(self.value()?.kind() == ValueKind::SmoothCurve)
    }

    /// The names of a matrix's rows (axis 0) or columns (axis 1), if it has any.
    fn names(&self, py: Python<'_>, axis: usize) -> PyResult<Option<Vec<String>>> {
        let loss = self.value()?.to_loss().map_err(raised)?;
        let names = || match axis {
            0 => (0..loss.rows()).map(|row| loss.prediction_name(row)).collect(),
            _ => (0..loss.cols()).map(|col| loss.label_name(col)).collect(),
        };
        Ok(loss.has_names()[axis.min(1)].then(|| py.detach(names)))
    }

    /// A tree's depth, and the names of its leaves.
    fn outline(&self) -> PyResult<(usize, Vec<String>)> {
        let tree = self.value()?.to_tree().map_err(raised)?;
        Ok((tree.depth(), tree.leaf_names().into_iter().map(str::to_owned).collect()))
    }
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Invalid(error.to_string()))
}

impl Content {
    fn written(self, form: &str, digits: Option<usize>) -> Result<Vec<u8>> {
        let content = match (self, digits) {
            (Self::Value(value), Some(digits)) => Self::Value(value.with_digits(digits)?),
            (content, _) => content,
        };
        let text = match (content, form) {
            (Self::Value(value), "text") => value.to_string(),
            (Self::Value(value), "double") => match value.to_real()? {
                Extended::Finite(real) => format!("{:e}", real.to_f64()?),
                infinite => infinite.to_string(),
            },
            (Self::Value(value), "latex") => value.to_latex()?,
            (Self::Value(value), "svg") => value.to_svg()?,
            (Self::Value(value), "pdf") => return value.to_pdf(),
            (Self::Analysis(analysis), "text") => analysis.to_string(),
            (Self::Analysis(analysis), "json") => json(&*analysis)?,
            (Self::Analysis(analysis), "csv") => analysis.to_csv()?,
            (Self::Analysis(analysis), "html") => analysis.to_html()?,
            (Self::Analysis(analysis), "latex") => analysis.to_latex()?,
            (Self::Analysis(analysis), "svg") => analysis.to_svg()?,
            (Self::Analysis(analysis), "pdf") => return analysis.to_pdf(),
            (Self::Figure(figure), "svg") => figure.svg.clone(),
            (Self::Figure(figure), "pdf") => return figure.to_pdf(),
            _ => return Err(Error::Invalid(format!("this cannot be written as {form}"))),
        };
        Ok(text.into_bytes())
    }
}

/// Text comes as UTF-8.
#[pyfunction]
pub(crate) fn write(
    py: Python<'_>,
    runner: &Runner,
    held: &Held,
    form: String,
    digits: Option<usize>,
) -> PyResult<Vec<u8>> {
    let content = held.0.clone();
    runner.run(py, move |worker| Ok(worker.control.run(|| content.written(&form, digits))?))
}
