//! Audits of floats that another program saved in a file.

use std::path::Path;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::array::{Array, Table};
use super::comparison::Comparison;
use super::computed::{Computed, Unpack, Unpacked, Widened};
use super::entry::{Exact, Truth};
use super::precision::{Precision, Sealed as _};
use super::ready::metric;
use super::report::Report;
use super::tolerance::{Measure, Tolerance};
use super::verdict::Verdict;
use crate::error::require;
use crate::io::{self, Floats, Loaded, Stored};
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
    /// A number or an array of exact values, real or complex.
    pub fn values(exact: impl Array<Entry: Exact>) -> Result<Self> {
        let name = "the exact value";
        Ok(Self(Kind::Values(Table::read(name, exact)?.try_map(name, Truth::truth)?)))
    }

    /// The same, from a shape and the entries by rows.
    #[cfg(feature = "lang")]
    pub(crate) fn table(shape: Vec<usize>, entries: Vec<Parts<Extended<Real>>>) -> Self {
        Self(Kind::Values(Table { shape, entries }))
    }

    /// A metric's value. If the audit fails, it names the conventions under which it would pass.
    pub fn metric(metric: Metric, labels: Vec<Rational>, scores: Vec<Rational>) -> Self {
        Self(Kind::Metric { metric, labels, scores })
    }

    /// Where a metric has no value and no convention gives it one, NaN is due.
    #[cfg(feature = "lang")]
    pub(crate) fn or_nan(mut self) -> Self {
        if let Kind::Metric { metric, .. } = &mut self.0
            && metric.undefined == crate::metric::Undefined::Refuse
        {
            *metric = metric.with_undefined(crate::metric::Undefined::Nan);
        }
        self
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
    pub(super) floats: Floats,
    pub(super) precision: Precision,
    /// What the code said in place of a result. The floats are then one NaN.
    pub(super) refusal: Option<String>,
}

impl SavedFloats {
    pub(super) fn new(floats: Floats, precision: Precision) -> Self {
        Self { floats, precision, refusal: None }
    }

    /// Reads any format that [`io::load`] reads. Text gives the nearest `f32` if `is_f32` is set,
    /// and else the nearest `f64`. A `.npy` file gives its own bits, and must not contradict
    /// `is_f32`.
    pub fn load(
        path: impl AsRef<Path>,
        options: &io::Options,
        is_f32: bool,
    ) -> Result<Loaded<Self>> {
        let path = path.as_ref();
        let dtype = is_f32.then_some(Precision::Single);
        let loaded = io::load_floats(path, options, dtype)?;
        if let Stored::Floats(own) = loaded.value.stored {
            require!(
                !is_f32 || own == Precision::Single,
                "{} holds floats of {} bits, and --f32 asks for 32",
                path.display(),
                own.bits()
            );
        }
        Self::from_file(path, loaded, dtype)
    }

    /// Reads floats of the format `dtype`. They may be complex, and a `.npy` file may have any
    /// number of axes.
    ///
    /// Text gives the nearest float of that format, by default `f64`. A `.npy` file gives its own
    /// bits. It needs a `dtype` only for `bf16` as ml_dtypes saves it, or if its floats were widened
    /// before they were saved: each must then fit `dtype` exactly.
    pub fn load_as(
        path: impl AsRef<Path>,
        options: &io::Options,
        dtype: Option<Precision>,
    ) -> Result<Loaded<Self>> {
        let path = path.as_ref();
        Self::from_file(path, io::load_floats(path, options, dtype)?, dtype)
    }

    pub(super) fn from_file(
        path: &Path,
        loaded: Loaded<Floats>,
        dtype: Option<Precision>,
    ) -> Result<Loaded<Self>> {
        let Loaded { value: floats, warnings } = loaded;
        let precision = (floats.precision(dtype))
            .map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))?;
        Ok(Loaded { value: Self::new(floats, precision), warnings })
    }

    /// The length of each axis. Delimited text always has two.
    pub fn shape(&self) -> &[usize] {
        &self.floats.shape
    }

    /// The format of the floats, or of their parts.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// Whether the entries have imaginary parts.
    pub fn is_complex(&self) -> bool {
        self.floats.values.is_complex()
    }

    /// Whether the file is binary, and holds integers or booleans. They are not rounded.
    pub fn holds_integers(&self) -> bool {
        self.floats.stored == Stored::Integers
    }

    /// The values, laid out in a shape with as many entries.
    pub(super) fn values(&self, shape: &[usize]) -> Parts<Table<f64>> {
        let table = |part: &Vec<f64>| Table { shape: shape.to_vec(), entries: part.clone() };
        self.floats.values.as_ref().map(table)
    }

    /// The values as a result that should have the shape `wanted`.
    pub(super) fn fitted(&self, wanted: &[usize]) -> Result<Computed> {
        let count = self.floats.values.re.len();
        // Text has only rows and columns, so one row or one column may well mean a vector.
        let is_line = matches!(self.floats.stored, Stored::Text | Stored::Integers)
            && self.shape().len() <= 2
            && self.shape().contains(&1);
        let shape = match wanted {
            [] if count == 1 => &[],
            [_] if is_line => &[count][..],
            _ => self.shape(),
        };
        match &self.floats.doubt {
            Some(doubt) if shape != wanted => Err(doubt.clone()),
            _ => Ok(Computed::new(self.precision, &self.values(shape))),
        }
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
        let report = self.compare(expected)?.within(tolerance.clone());
        let report = report.unless_invalid(subject)?.about(subject);
        Ok(Summary::new(&report, self.precision, &tolerance))
    }

    pub(crate) fn compare(&self, Expected(expected): &Expected) -> Result<Report> {
        let values = &self.floats.values;
        let exact = match (expected, &values.re[..]) {
            (Kind::Values(exact), _) => exact,
            (Kind::Metric { metric: kind, labels, scores }, &[got]) if !values.is_complex() => {
                return Ok(match self.precision {
                    Precision::Half => metric(*kind, labels, scores, half::f16::nearest(got)),
                    Precision::BFloat => metric(*kind, labels, scores, half::bf16::nearest(got)),
                    Precision::Single => metric(*kind, labels, scores, f32::nearest(got)),
                    Precision::Double => metric(*kind, labels, scores, got),
                });
            }
            (Kind::Metric { metric, labels, scores }, _) => &Table {
                shape: Vec::new(),
                entries: vec![metric.defined(labels, scores)?.truth()?],
            },
        };
        let got = self.fitted(&exact.shape)?;
        Ok(Report::of("comparison", |report| report.compare(&got, exact, Tolerance::default())))
    }
}

/// Saved floats are a result for any audit.
impl Unpack for &SavedFloats {
    fn refused_precision(&self) -> Precision {
        self.precision
    }

    fn unpack(&self, _: &str) -> Result<Unpacked> {
        Ok(Unpacked(match &self.refusal {
            Some(words) => Err(words.clone()),
            None => Ok(self.fitted(self.shape())?),
        }))
    }

    fn finite_floats(&self) -> Option<Widened> {
        Widened::new(self.precision, self.values(self.shape()))
    }
}

impl Report {
    /// The report, or else why `subject` could not be audited.
    pub(crate) fn unless_invalid(self, subject: &str) -> Result<Self> {
        let malformed =
            self.chosen_tolerance.as_ref().and_then(|chosen| chosen.limits.as_ref().err());
        if let Some(error) = self.interruption().or(malformed) {
            return Err(error.clone());
        }
        if self.verdict() != Verdict::Invalid {
            return Ok(self);
        }
        let reasons = self.findings.iter().map(|finding| finding.reason.clone()).chain(self.hint());
        Err(Error::Invalid(format!("cannot audit {subject}: {}", reasons.format("; "))))
    }
}

/// What an audit of [`SavedFloats`] found. Serde writes it as `calibrex audit --json` does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Whether the floats passed.
    #[serde(serialize_with = "as_text")]
    pub verdict: Verdict,
    /// `"f16"`, `"bf16"`, `"f32"` or `"f64"`.
    pub precision: String,
    /// The tolerance that was applied.
    #[serde(serialize_with = "as_text")]
    pub tolerance: Tolerance,
    /// The largest error of any entry in each measure, unless nothing could be compared.
    #[serde(serialize_with = "as_decimals")]
    pub largest_errors: Vec<(Measure, Option<Extended<Real>>)>,
    /// The entry that is furthest from passing.
    pub worst: Option<WorstEntry>,
    /// The correctly rounded float at that entry, if the saved one is another.
    pub correctly_rounded: Option<String>,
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
    /// Short text that reads back as the saved float; `1.0 - 2.0i` if it is complex.
    pub got: String,
    /// What it should be, or the real part of that.
    #[serde(serialize_with = "as_text")]
    pub exact: Extended<Real>,
    /// The imaginary part, if the exact value has one.
    #[serde(serialize_with = "as_text_if_any", skip_serializing_if = "Option::is_none")]
    pub exact_imaginary: Option<Extended<Real>>,
}

impl WorstEntry {
    pub(super) fn new(comparison: &Comparison, at: usize) -> Self {
        Self {
            index: comparison.index(at),
            got: comparison.got.text_at(at),
            exact: comparison.exact[at].re.clone(),
            exact_imaginary: comparison.exact[at].im.clone(),
        }
    }
}

impl Summary {
    fn new(report: &Report, precision: Precision, tolerance: &Tolerance) -> Self {
        let place = report.worst();
        let worst = place.map(|(comparison, at)| WorstEntry::new(comparison, at));
        Self {
            verdict: report.verdict(),
            precision: precision.to_string(),
            tolerance: tolerance.clone(),
            largest_errors: Measure::ALL.map(|measure| (measure, report.error(measure))).into(),
            worst,
            correctly_rounded: place.and_then(|(comparison, at)| comparison.correction_at(at)),
            matching_conventions: report.matching_conventions(),
            borrows_scale: report.borrows_scale(),
            report: report.to_string(),
        }
    }
}

pub(super) fn as_text<S: Serializer>(
    value: &impl ToString,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.to_string())
}

pub(super) fn as_text_if_any<S: Serializer>(
    value: &Option<impl ToString>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.as_ref().map(ToString::to_string).serialize(serializer)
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
