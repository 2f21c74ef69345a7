//! Audits of linear systems and least squares, by backward error.

use super::array::{Array, Computed, Table, describe};
use super::comparison::ceiling;
use super::display::{brief, figure};
use super::report::Finding;
use super::{Float, Report, Tolerance, Verdict};
use crate::error::require;
use crate::linalg::{dot, norm_inf, norm_sq};
use crate::metric::Scalar;
use crate::{Matrix, Rational, Real, Result};

/// Audits the solution of AX = B, for a square A that is not singular and a vector or matrix B.
///
/// It passes if the backward error ‖b − Ax‖∞ / (‖A‖∞‖x‖∞ + ‖b‖∞) of each column (Rigal and Gaches
/// 1967) is at most 30nε. The report also gives the distance from the exact solution.
pub fn solve(
    a: impl Array<Entry: Scalar>,
    b: impl Array<Entry: Scalar>,
    got: impl Array<Entry: Float>,
) -> Report {
    Report::of("solve", |report| {
        let (a, b) = (report.input_matrix(a)?, report.input("b", b)?);
        require_regular(&a)?;
        let row_sum = |row| a.row(row).iter().map(Rational::abs).sum();
        let norm: Rational = (0..a.rows()).map(row_sum).max().unwrap_or_default();
        judge(report, &a, &b, &Computed::read("x", got)?, |b, x, residual| {
            Ok((norm_inf(residual) / (&norm * norm_inf(x) + norm_inf(b))).into())
        })
    })
}

fn require_regular(a: &Matrix) -> Result<()> {
    require!(a.rows() == a.cols(), Shape: "a is {}: audit it with `lstsq`", a.shape());
    require!(a.rank()? == a.rows(), "a is exactly singular: audit it with `lstsq`");
    Ok(())
}

/// Audits a minimiser of ‖AX − B‖, for any A and a vector or matrix B.
///
/// It passes if the backward error of each column is at most 30nε, with n the longer side. That is
/// the estimate of Karlson and Waldén (1997), evaluated exactly, which is within √2 of the least
/// change to A and b. Where minimisers are many, each passes; [`Report::within`] asks for the one
/// of least norm.
pub fn lstsq(
    a: impl Array<Entry: Scalar>,
    b: impl Array<Entry: Scalar>,
    got: impl Array<Entry: Float>,
) -> Report {
    Report::of("lstsq", |report| {
        let (a, b) = (report.input_matrix(a)?, report.input("b", b)?);
        if a.rank()? < a.cols() {
            report.note("there are many minimisers, and the exact value is the one of least norm");
        }
        let transpose = a.transpose();
        let gram = transpose.times(&a)?;
        let norm_squared: Rational = (0..a.cols()).map(|at| gram.get(at, at)).sum();
        judge(report, &a, &b, &Computed::read("x", got)?, |b, x, residual| {
            let gradient = transpose.apply(residual)?;
            if gradient.iter().all(Rational::is_zero) {
                return Ok(Rational::ZERO.into());
            }
            let weight = norm_sq(x) + norm_sq(b) / &norm_squared;
            let shift = Matrix::identity(a.cols())?.scale(&norm_sq(residual));
            let step = gram.scale(&weight).plus(&shift)?.lstsq(&gradient)?;
            Real::from(dot(&gradient, &step)? / &norm_squared).sqrt()
        })
    })
}

/// Compares with A⁺B, and weighs `backward_error(b, x, b − Ax)` on each column with a residual.
fn judge(
    report: &mut Report,
    a: &Matrix,
    b: &Table<Rational>,
    got: &Computed,
    backward_error: impl Fn(&[Rational], &[Rational], &[Rational]) -> Result<Real>,
) -> Result<(), Finding> {
    require!(
        matches!(b.shape.len(), 1 | 2),
        Shape: "b is {}, and must be a vector or a matrix", describe(&b.shape)
    );
    let allowed = got.precision.allowance(a.rows().max(a.cols()));
    let shape = [&[a.cols()], &b.shape[1..]].concat();
    let b = b.to_matrix()?;
    let exact = Table { shape, entries: a.lstsq_matrix(&b)?.entries().collect() };
    report.compare(got, exact, Tolerance::normwise(allowed.clone()))?;
    let Ok(x) = got.finite("x") else { return Ok(()) };
    let x = x.to_matrix()?;
    let residual = b.minus(&a.times(&x)?)?;
    let mut largest = Real::from(Rational::ZERO);
    for col in (0..b.cols()).filter(|&col| !norm_inf(&residual.column(col)).is_zero()) {
        largest =
            largest.max(&backward_error(&b.column(col), &x.column(col), &residual.column(col))?);
    }
    report.weigh_backward_error(largest, &allowed);
    Ok(())
}

impl Report {
    /// Lets a backward error up to `allowed` excuse the distance from the exact answer.
    pub(super) fn weigh_backward_error(&mut self, error: Real, allowed: &Rational) {
        let verdict = Verdict::at_most(&error, &allowed.clone().into());
        self.backward_excess = (ceiling(&error) / allowed).to_f64();
        let (size, allowed) = (figure(&error), brief(allowed));
        let reason = if verdict == Verdict::Pass {
            format!(
                "the backward error {size} is within {allowed}: the rest is due to conditioning"
            )
        } else {
            format!("the backward error {size} is beyond {allowed}: the algorithm is at fault")
        };
        self.stability = Some(Finding { verdict, reason });
        self.backward_error = Some(error);
    }
}
