//! Audits of floats that another program saved in a file.

use std::path::Path;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::array::{Array, Computed, Table};
use super::entry::{Exact, Truth};
use super::precision::{Float, Precision};
use super::ready::metric;
use super::report::Report;
use super::tolerance::{Measure, Tolerance};
use super::verdict::Verdict;
use crate::io::{self, Floats, Loaded};
use crate::metric::Metric;
use crate::number::Parts;
use crate::{Error, Extended, Rational, Real, Result};

/// What saved floats should be.
#[derive(Clone, Debug)]
pub struct Expected(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Values(Table<Parts<Extended<Real>>>),
    Metric { metric: Metric, labels: Vec<Rational>, scores: Vec<Rational> },
}

impl Expected {
    /// A number, a vector or a matrix of exact values.
    pub fn values(exact: impl Array<Entry: Exact>) -> Result<Self> {
        let name = "the exact value";
        Ok(Self(Kind::Values(Table::read(name, exact)?.try_map(name, Truth::truth)?)))
    }

    /// The same, from a shape and the entries by rows.
    #[cfg(feature = "lang")]
    pub(crate) fn table(shape: Vec<usize>, entries: Vec<Extended<Real>>) -> Self {
        Self(Kind::Values(Table { shape, entries }.map(|entry| Parts::real(entry.clone()))))
    }

    /// A metric's value. If the audit fails, it names the conventions under which it would pass.
    pub fn metric(metric: Metric, labels: Vec<Rational>, scores: Vec<Rational>) -> Self {
        Self(Kind::Metric { metric, labels, scores })
    }
}

/// Floats from a file, as the program that wrote them held them. This needs the feature `files`.
///
/// ```no_run
/// use calibrex::Rational;
/// use calibrex::audit::{Expected, SavedFloats, Tolerance, Verdict};
///
/// let saved = SavedFloats::load("third.txt", &Default::default(), false)?.value;
/// let expected = Expected::values(Rational::new(1, 3))?;
/// assert_eq!(saved.audit("1/3", &expected, Tolerance::ulps(1))?.verdict, Verdict::Pass);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SavedFloats {
    floats: Floats,
    precision: Precision,
}

impl SavedFloats {
    /// Reads any format that [`io::load`] reads. Text gives the nearest `f32` if `is_f32` is set,
    /// and else the nearest `f64`. A `.npy` file gives its own bits, and must not contradict
    /// `is_f32`.
    pub fn load(
        path: impl AsRef<Path>,
        options: &io::Options,
        is_f32: bool,
    ) -> Result<Loaded<Self>> {
        let path = path.as_ref();
        let Loaded { value: floats, warnings } = io::load_floats(path, options, is_f32)?;
        let precision = match (floats.float_bytes, is_f32) {
            (None, true) | (Some(4), _) => Precision::Single,
            (None | Some(8), false) => Precision::Double,
            (Some(bytes), _) => {
                let wanted = if is_f32 { "--f32 asks for 32" } else { "an audit needs 32 or 64" };
                let held = format!("{} holds floats of {} bits", path.display(), 8 * bytes);
                return Err(Error::Invalid(format!("{held}, and {wanted}")));
            }
        };
        Ok(Loaded { value: Self { floats, precision }, warnings })
    }

    /// Compares the floats with what they should be, entry by entry. The report opens with
    /// `subject`.
    ///
    /// An audit that is [invalid](Verdict::Invalid) is an error.
    pub fn audit(
        &self,
        subject: &str,
        expected: &Expected,
        tolerance: Tolerance,
    ) -> Result<Summary> {
        let mut report = match self.precision {
            Precision::Single => self.compare::<f32>(expected)?,
            _ => self.compare::<f64>(expected)?,
        }
        .within(tolerance.clone());
        if let Some(error) = report.interruption() {
            return Err(error.clone());
        }
        // The subject names the inputs, so they need not be printed as Rust.
        report.subject = subject.into();
        report.inputs.clear();
        match report.verdict() {
            Verdict::Invalid => Err(why_invalid(&report, &tolerance)),
            verdict => Ok(Summary::new(&report, verdict, self.precision, &tolerance)),
        }
    }

    fn compare<T: Float>(&self, Expected(expected): &Expected) -> Result<Report> {
        let entries: Vec<T> = self.floats.values.iter().map(|&value| T::nearest(value)).collect();
        let exact = match (expected, &entries[..]) {
            (Kind::Values(exact), _) => exact,
            (Kind::Metric { metric: kind, labels, scores }, &[got]) => {
                return Ok(metric(*kind, labels, scores, got));
            }
            (Kind::Metric { metric, labels, scores }, _) => &Table {
                shape: Vec::new(),
                entries: vec![metric.defined(labels, scores)?.truth()?],
            },
        };
        // Text has only rows and columns, so one row or one column may well mean a vector.
        let is_line = self.floats.float_bytes.is_none() && self.floats.shape.contains(&1);
        let shape = match exact.shape[..] {
            [] if entries.len() == 1 => Vec::new(),
            [_] if is_line => vec![entries.len()],
            _ => self.floats.shape.clone(),
        };
        if let Some(doubt) = self.floats.doubt.as_ref().filter(|_| shape != exact.shape) {
            return Err(doubt.clone());
        }
        Ok(Report::of("comparison", |report| {
            let got = Computed::read("the result", Table { shape, entries })?;
            report.compare(&got, exact, Tolerance::default())
        }))
    }
}

fn why_invalid(report: &Report, tolerance: &Tolerance) -> Error {
    if let Err(error) = &tolerance.limits {
        return error.clone();
    }
    let mut reasons =
        report.findings.iter().map(|finding| finding.reason.clone()).chain(report.hint());
    Error::Invalid(format!("cannot audit {}: {}", report.subject, reasons.join("; ")))
}

/// What an audit of [`SavedFloats`] found. Serde writes it as `calibrex audit --json` does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Whether the floats passed.
    #[serde(serialize_with = "as_text")]
    pub verdict: Verdict,
    /// `"f32"` or `"f64"`.
    pub precision: String,
    /// The tolerance that was applied.
    #[serde(serialize_with = "as_text")]
    pub tolerance: Tolerance,
    /// The largest error of any entry in each measure, unless nothing could be compared.
    #[serde(serialize_with = "as_decimals")]
    pub largest_errors: Vec<(Measure, Option<Extended<Real>>)>,
    /// The entry that is furthest from passing.
    pub worst: Option<WorstEntry>,
    /// See [`Report::matching_conventions`].
    pub matching_conventions: Vec<String>,
    /// See [`Report::borrows_scale`].
    pub borrows_scale: bool,
    /// The whole report, as plain text.
    pub report: String,
}

/// The entry that is furthest from passing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WorstEntry {
    /// Its indices, from 0.
    pub index: Vec<usize>,
    /// The shortest text that reads back as the saved float.
    pub got: String,
    /// What it should be.
    #[serde(serialize_with = "as_text")]
    pub exact: Extended<Real>,
}

impl Summary {
    fn new(report: &Report, verdict: Verdict, precision: Precision, tolerance: &Tolerance) -> Self {
        let worst = report.worst().map(|(comparison, at)| WorstEntry {
            index: comparison.got.table.index(at),
            got: comparison.got.text_at(at),
            exact: comparison.exact[at].re.clone(),
        });
        Self {
            verdict,
            precision: precision.to_string(),
            tolerance: tolerance.clone(),
            largest_errors: Measure::ALL.map(|measure| (measure, report.error(measure))).into(),
            worst,
            matching_conventions: report.matching_conventions(),
            borrows_scale: report.borrows_scale(),
            report: report.to_string(),
        }
    }
}

fn as_text<S: Serializer>(value: &impl ToString, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.to_string())
}

/// A map from each measure to six digits of its error.
fn as_decimals<S: Serializer>(
    errors: &[(Measure, Option<Extended<Real>>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let decimal = |value: Real| value.to_decimal(6).unwrap_or_else(|_| value.to_string());
    serializer.collect_map(errors.iter().map(|(measure, error)| {
        (measure.to_string(), error.clone().map(|error| error.map(decimal).to_string()))
    }))
}
