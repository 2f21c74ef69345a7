//! The audit of an inverse.

use super::blank::{self, Blank};
use super::operand::Operand;
use super::pseudo_inverse::{compare_if, compare_if_small, distance, product_size};
use crate::audit::array::Array;
use crate::audit::computed::{Returned, Widened};
use crate::audit::enclosed::is_small;
use crate::audit::entry::Numeric;
use crate::audit::magnitude::share;
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, is_accurate, near_enough};
use crate::audit::verdict::{Finding, Verdict};
use crate::{Matrix, Rational, Result};

/// Up to this side, the exact inverse is worked out even if the residuals settle the verdict.
const SHOWN_SIDE: usize = 8;

/// Audits the inverse X of a square A.
///
/// X fails unless AX − I or XA − I is within 30nε (at most 30ε of `f32`) of ‖A‖‖X‖. If it is
/// within that but inaccurate, the verdict is undecided. If A is singular, or within rounding of
/// it, NaN or a refusal passes. Numbers never pass for a singular A.
///
/// ```
/// use calibrex::audit::{Verdict, inverse};
///
/// inverse([[2, 1], [1, 3]], [[0.6, -0.2], [-0.2, 0.4]]).check()?;
/// inverse([[1, 2], [2, 4]], [[f64::NAN; 2]; 2]).check()?;
/// assert_eq!(inverse([[1, 2], [2, 4]], [[0.04, 0.08], [0.08, 0.16]]).verdict(), Verdict::Fail);
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn inverse(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("inverse", |report| {
        let a = Operand::conditioned(report, a)?;
        let side = a.side()?;
        let got = match blank::read("x", &got)? {
            Ok(got) => got,
            Err(blank) => return judge_blank(report, &a, &blank),
        };
        let a = a.widened(got.imaginary.is_some());
        let x = Operand::result("x", &Widened::of(&got), &[[side, side]])?.widened(a.is_complex());
        let residuals = Residuals::new(&a, &x)?;
        let threshold = Threshold::for_residuals(got.precision, side);
        // Every entry of X may underflow.
        let floor = got.precision.smallest_normal() * Rational::from(side);
        let size = (a.frobenius() * x.frobenius().max(floor)).max(Rational::ONE);
        let residual = residuals.right_norm.clone().min(residuals.left_norm.clone());
        let backward_error = &residual / &size;
        let stability = threshold.judge("backward error", &backward_error);
        report.backward_error = Some(backward_error.into());

        let embedded = a.embedded()?;
        if residual >= Rational::ONE && embedded.rank()? < embedded.rows() {
            return Err(on_singular_matrix(&stability));
        }
        let embedded_x = x.embedded()?;
        let is_tight = residuals.right_norm
            <= &threshold.limit * product_size(&embedded, &embedded_x)?
            || residuals.left_norm <= &threshold.limit * product_size(&embedded_x, &embedded)?;
        let bound = residuals.error_bound(&x)?;
        let is_settled = stability.verdict == Verdict::Pass && is_accurate(&got, &bound, is_tight);
        let needs_exact = |a: &Matrix| is_small(a) && (side <= SHOWN_SIDE || !is_settled);
        let exact = compare_if(needs_exact, report, &a, &got, side, Matrix::pinv)?;
        let distance = exact.map(|exact| distance(&embedded, &embedded_x, &exact, got.precision));
        let error = distance.clone().unwrap_or(bound);
        // Gauss-Jordan elimination is as accurate as the condition allows, with no small residual.
        let allowed = (&threshold.limit * size).min(near_enough(got.precision));
        let stability = match distance.filter(|distance| *distance <= allowed) {
            Some(distance) => Threshold::exactly(allowed).judge("error", &distance),
            None => stability,
        };
        report.stability =
            Some(stability.provided(is_accurate(&got, &error, is_tight), got.precision));
        Ok(())
    })
}

/// The verdict on numbers that were given for a matrix with no inverse. Rounding can turn a zero
/// pivot into a tiny one, and then sound code gives huge numbers with a small backward error.
pub(super) fn on_singular_matrix(stability: &Finding) -> Finding {
    let reason = "no value exists, as a is exactly singular";
    if stability.verdict == Verdict::Fail {
        return Finding::fault(format!("{reason}, yet the result is not NaN or a refusal"));
    }
    let reason = format!("{reason}, but the result suits a matrix within rounding of it");
    Finding::new(Verdict::Undecided, reason)
}

fn judge_blank(report: &mut Report, a: &Operand, blank: &Blank) -> Result<(), Finding> {
    let finding = blank.of_system(&a.embedded()?, &Rational::ONE)?;
    if let Some(got) = blank.floats.as_ref().filter(|_| finding.verdict != Verdict::Pass) {
        compare_if_small(report, a, got, a.rows(), Matrix::pinv)?;
    }
    Blank::conclude(report, finding);
    Ok(())
}

struct Residuals {
    /// AX − I.
    right: Operand,
    /// XA − I.
    left: Operand,
    right_norm: Rational,
    left_norm: Rational,
}

impl Residuals {
    fn new(a: &Operand, x: &Operand) -> Result<Self> {
        let identity = Operand::identity(a.rows())?;
        let right = a.times(x)?.minus(&identity)?;
        let left = x.times(a)?.minus(&identity)?;
        Ok(Self { right_norm: right.frobenius(), left_norm: left.frobenius(), right, left })
    }

    /// A bound on the largest relative error of a row or a column of X. With R = AX − I, the error
    /// X − A⁻¹ is XR(I + R)⁻¹; and so with the other residual, transposed.
    fn error_bound(&self, x: &Operand) -> Result<Rational> {
        let (norm, first_order, x) = if self.left_norm < self.right_norm {
            (&self.left_norm, self.left.times(x)?, x.clone())
        } else {
            (&self.right_norm, x.times(&self.right)?.adjoint(), x.adjoint())
        };
        if *norm >= Rational::ONE {
            return Ok(Rational::ONE);
        }
        let lengths = first_order.column_lengths().into_iter().zip(x.column_lengths());
        let largest = lengths.map(|(error, length)| share(&error, &length)).max();
        Ok(largest.unwrap_or_default() / (Rational::ONE - norm))
    }
}
