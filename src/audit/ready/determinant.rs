//! The audit of a determinant.

use super::characteristic::determinant;
use super::complex::Complex;
use super::disc::finite_values;
use super::operand::Operand;
use crate::audit::array::{Array, Table};
use crate::audit::computed::{Computed, Returned};
use crate::audit::enclosed;
use crate::audit::entry::Numeric;
use crate::audit::magnitude::{ceiling, column_lengths, row_lengths, share};
use crate::audit::precision::Float;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::{Matrix, Rational, Result};

/// Audits a determinant.
///
/// It fails if no change of A by a backward error of 30nε (at most 30ε of `f32`) can move the
/// determinant that far (Ipsen and Rehman 2008). The rows or the columns are scaled to one length
/// first, so a badly scaled matrix gets no slack for that. It passes with three right digits, if that
/// still holds with both scaled. Where rounding the entries can make A singular 0 passes too, and
/// where A is singular so does rounding noise. Anything else is undecided.
pub fn det(a: impl Array<Entry: Numeric>, got: impl Numeric<Part: Float>) -> Report {
    det_of(a, Table { shape: Vec::new(), entries: vec![got] })
}

/// [`det`], for a result whose format is known only at run time.
pub(crate) fn det_of(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("det", |report| {
        let operand = Operand::conditioned(report, a)?;
        let got = Computed::read_complex("the determinant", got)?;
        let parts = determinant(&operand)?;
        let exact = Complex::from(parts.clone());
        let side = operand.rows();
        let change = Threshold::for_residuals(got.precision, side).lenient(got.precision);
        let tolerance = |slack| Tolerance::absolute(slack).or(Tolerance::ulps(1));

        // Even an orthogonal matrix allows this much, so most results need no singular values.
        let size = exact.modulus().max(got.precision.smallest_normal());
        let least_slack = size * &change * Rational::from(side);
        report.compare_number(&got, parts.as_ref(), tolerance(least_slack))?;
        if report.accuracy() == Verdict::Pass || !got.is_finite() {
            return Ok(());
        }

        // Elimination by rows is blind to the columns' scales, and by columns to the rows'. Either
        // may have been used.
        let whole =
            Scaled { matrix: operand.embedded()?, factor: Rational::ONE, copies: operand.copies() };
        let by_columns = whole.by_columns()?;
        let by_rows = whole.transpose().by_columns()?;
        let slack = by_columns.sensitivity(&change)?.slack.max(by_rows.sensitivity(&change)?.slack);
        report.comparisons.clear();
        report.compare_number(&got, parts.as_ref(), tolerance(slack))?;
        if report.accuracy() == Verdict::Pass {
            let balanced = by_rows.transpose().by_columns()?;
            judge_balanced(report, &whole, &got, &exact, &balanced.sensitivity(&change)?)?;
        }
        Ok(())
    })
}

/// Judges a result that one scaling allows, by the matrix with its rows and its columns both scaled.
fn judge_balanced(
    report: &mut Report,
    whole: &Scaled,
    got: &Computed,
    exact: &Complex,
    balanced: &Sensitivity,
) -> Result<(), Finding> {
    let value = &finite_values("the determinant", got)?[0];
    let a = &whole.matrix;
    let precision = got.precision;
    // No scaling gives a row or a column of zeros a size.
    let has_zero_line = [row_lengths(a), column_lengths(a)].concat().iter().any(Rational::is_zero);
    if report.stability.is_none() && (has_zero_line || (value - exact).modulus() > balanced.slack) {
        let reason = format!(
            "only the bad scaling of this matrix lets rounding in {precision} explain the result"
        );
        report.stability = Some(Finding::new(Verdict::Undecided, reason));
    }
    // In 16 bits, changes of 4ε make many an ordinary matrix singular.
    let rounding = if precision.is_short() {
        precision.unit_roundoff()
    } else {
        Rational::from(4) * precision.epsilon()
    };
    let per_copy = &rounding / Rational::from(whole.copies);
    if balanced.reciprocal_condition <= rounding && (exact.is_zero() || can_vanish(a, &per_copy)?) {
        report.note("the matrix is singular to working precision, so not even the sign is due");
        if value.is_zero() {
            report.stability = None;
        }
    }
    Ok(())
}

/// Whether changing each entry by this share of itself can bring the determinant to 0, to first
/// order. That never holds of a triangular matrix, however ill-conditioned.
fn can_vanish(a: &Matrix, change: &Rational) -> Result<bool> {
    if !enclosed::is_small(a) {
        return Ok(false);
    }
    let inverse = a.pinv()?.transpose();
    let effects = a
        .entries()
        .zip(inverse.entries())
        .map(|(entry, other)| ceiling(&(entry * other).abs().into()));
    Ok(effects.sum::<Rational>() * change >= Rational::ONE)
}

/// The embedding of a matrix, with its rows or columns scaled by powers of two.
struct Scaled {
    matrix: Matrix,
    /// The original's determinant over this one's.
    factor: Rational,
    /// How often the embedding repeats each singular value.
    copies: usize,
}

struct Sensitivity {
    /// The most that the original's determinant can move.
    slack: Rational,
    reciprocal_condition: Rational,
}

impl Scaled {
    fn transpose(&self) -> Self {
        Self { matrix: self.matrix.transpose(), factor: self.factor.clone(), copies: self.copies }
    }

    /// With each column scaled to a length from 1 to 2.
    fn by_columns(&self) -> Result<Self> {
        let a = &self.matrix;
        let scale = |length: Rational| {
            Rational::power_of_two(if length.is_zero() { 0 } else { length.binary_exponent() })
        };
        let scales: Vec<Rational> = column_lengths(a).into_iter().map(scale).collect();
        let matrix =
            Matrix::from_fn(a.rows(), a.cols(), |row, col| a.get(row, col) / &scales[col])?;
        let factor = scales.into_iter().step_by(self.copies).product::<Rational>() * &self.factor;
        Ok(Self { matrix, factor, copies: self.copies })
    }

    /// A change of norm δ moves the determinant by at most Π(σ + δ) − Πσ.
    fn sensitivity(&self, relative_change: &Rational) -> Result<Sensitivity> {
        let values = enclosed::singular_values(&self.matrix)?;
        let values: Vec<&Rational> =
            values.iter().step_by(self.copies).map(|value| value.upper()).collect();
        let norm = values.first().copied().cloned().unwrap_or_default();
        let shift = &norm * relative_change;
        let moved: Rational = values.iter().map(|&value| value + &shift).product();
        let unmoved: Rational = values.iter().copied().cloned().product();
        let smallest = values.last().copied().cloned().unwrap_or_default();
        Ok(Sensitivity {
            slack: (moved - unmoved) * &self.factor,
            reciprocal_condition: share(&smallest, &norm),
        })
    }
}
