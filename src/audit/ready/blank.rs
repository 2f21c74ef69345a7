//! Results that give no answer, and what excuses them.

use crate::audit::computed::{Computed, Returned, Widened};
use crate::audit::enclosed;
use crate::audit::magnitude::{column_lengths, frobenius, row_lengths};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::verdict::{Finding, Verdict};
use crate::{Matrix, Rational, Result};

/// A refusal, or a result with NaN or an infinity in it.
pub(super) struct Blank {
    pub(super) precision: Precision,
    /// The floats, unless the result is a refusal.
    pub(super) floats: Option<Computed>,
    words: String,
}

/// Reads a result, which is either finite or blank.
pub(super) fn read(name: &str, got: &impl Returned) -> Result<Result<Computed, Blank>, Finding> {
    Ok(match got.unpack(name).map_err(Finding::blame)?.0 {
        Ok(got) if got.is_finite() => Ok(got),
        Ok(got) => {
            let words = got.finite_parts(name).err().map(|fault| fault.reason).unwrap_or_default();
            Err(Blank { precision: got.precision, floats: Some(got), words })
        }
        Err(refusal) => {
            let words = format!("{name} is a refusal, {refusal}");
            Err(Blank { precision: got.refused_precision(), floats: None, words })
        }
    })
}

/// Reads a result that always exists, and that is made of numbers up to about `size`.
pub(super) fn read_finite(
    name: &str,
    got: &impl Returned,
    size: &Rational,
) -> Result<Computed, Finding> {
    read(name, got)?.map_err(|blank| blank.unless_overflow(size))
}

/// As [`read`], for a matrix that may be large.
pub(super) fn read_floats(
    name: &str,
    got: &impl Returned,
) -> Result<Result<Widened, Blank>, Finding> {
    match got.finite_floats() {
        Some(floats) => Ok(Ok(floats)),
        None => Ok(read(name, got)?.map(|got| Widened::of(&got))),
    }
}

/// As [`read_finite`], for a matrix that may be large.
pub(super) fn read_factor(
    name: &str,
    got: &impl Returned,
    size: &Rational,
) -> Result<Widened, Finding> {
    read_floats(name, got)?.map_err(|blank| blank.unless_overflow(size))
}

impl Blank {
    /// One entry that is not finite, described in `words`.
    pub(super) fn of_entry(precision: Precision, words: String) -> Self {
        Self { precision, floats: None, words }
    }

    pub(super) fn finding(&self, verdict: Verdict, circumstance: &str) -> Finding {
        Finding::new(verdict, format!("{}; {circumstance}", self.words))
    }

    /// Whether numbers of this size are too near the largest float for sums of a few to be safe.
    fn may_overflow(&self, size: &Rational) -> bool {
        Rational::from(4) * size > self.precision.largest()
    }

    /// A fault, unless the computation meets numbers up to a `size` that may overflow.
    pub(super) fn unless_overflow(&self, size: &Rational) -> Finding {
        if self.may_overflow(size) {
            let circumstance = format!("sound code may overflow {} on this input", self.precision);
            return self.finding(Verdict::Undecided, &circumstance);
        }
        self.finding(Verdict::Fail, "a finite answer exists")
    }

    /// Judges the lack of a solution of AX = B, where `b_size` is the norm of B.
    pub(super) fn of_system(&self, a: &Matrix, b_size: &Rational) -> Result<Finding> {
        if a.rank()? < a.rows() {
            return Ok(self.finding(Verdict::Pass, "no value exists, as a is exactly singular"));
        }
        let rounding = Threshold::for_residuals(self.precision, a.rows()).limit;
        let smallest = |a: &Matrix| -> Result<Rational> {
            let values = enclosed::from_guess(a)?;
            Ok(values.last().map_or(Rational::ONE, |value| value.lower().clone()))
        };
        let distance = smallest(a)?;
        let norm = frobenius(a);
        if distance > &rounding * &norm {
            // Elimination meets A, the reciprocals of its pivots, X, and the terms of AX.
            let x_size = b_size / &distance;
            let terms = &norm * &x_size;
            let largest = norm.max(Rational::ONE / distance).max(x_size).max(terms);
            return Ok(self.unless_overflow(&largest));
        }
        let balanced = balanced(a)?;
        Ok(if smallest(&balanced)? <= rounding * frobenius(&balanced) {
            self.finding(Verdict::Pass, "a is within rounding of a singular matrix")
        } else {
            self.finding(Verdict::Undecided, "only its bad scaling makes a look singular")
        })
    }

    /// Enters the verdict on this result. Infinities that the report has already compared with the
    /// exact answer, and found right, need no excuse.
    pub(super) fn conclude(report: &mut Report, finding: Finding) {
        if !report.comparisons.is_empty() && report.accuracy() == Verdict::Pass {
            return;
        }
        if finding.verdict != Verdict::Fail {
            report.forget_comparisons();
        }
        report.findings.push(finding);
    }
}

/// A matrix with no line of zeros, with its rows and then its columns scaled to about length 1.
fn balanced(a: &Matrix) -> Result<Matrix> {
    let divide_rows = |a: &Matrix, lengths: Vec<Rational>| {
        Matrix::from_fn(a.rows(), a.cols(), |row, col| {
            a.get(row, col) * Rational::power_of_two(-lengths[row].binary_exponent())
        })
    };
    let by_rows = divide_rows(a, row_lengths(a))?;
    divide_rows(&by_rows.transpose(), column_lengths(&by_rows))
}
