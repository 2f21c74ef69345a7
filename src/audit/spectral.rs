//! Audits of what the singular values or eigenvalues determine.

use itertools::Itertools;

use super::array::{Array, Computed};
use super::comparison::{Comparison, ceiling, largest_magnitude};
use super::display::{brief, figure};
use super::report::Finding;
use super::{Float, Measure, Report, Tolerance, Verdict};
use crate::error::require;
use crate::linalg::norm_sq;
use crate::metric::Scalar;
use crate::{Extended, Matrix, Rational, Real, Result, spectrum};

/// Audits singular values, given in any order. Each must be within 30nε of the largest one's size,
/// with n the longer side. By Weyl's inequality, that distance is the backward error.
pub fn singular_values(a: impl Array<Entry: Scalar>, got: impl Array<Entry: Float>) -> Report {
    values_audit("singular_values", a, got, spectrum::singular_values)
}

/// Audits the eigenvalues of a symmetric matrix, as [`singular_values`] are.
pub fn eigenvalues(a: impl Array<Entry: Scalar>, got: impl Array<Entry: Float>) -> Report {
    values_audit("eigenvalues", a, got, spectrum::eigenvalues)
}

fn values_audit(
    subject: &str,
    a: impl Array<Entry: Scalar>,
    got: impl Array<Entry: Float>,
    exact: fn(&Matrix) -> Result<Vec<Real>>,
) -> Report {
    Report::of(subject, |report| {
        let a = report.input_matrix(a)?;
        let comparison = compare_in_order(&a, &exact(&a)?, Computed::read("the values", got)?)?;
        report.backward_error = comparison.error(Measure::Normwise)?.finite().cloned();
        report.comparisons.push(comparison);
        Ok(())
    })
}

/// Sorts the computed values, largest first, and compares them with the exact ones.
pub(super) fn compare_in_order(
    a: &Matrix,
    exact: &[Real],
    mut got: Computed,
) -> Result<Comparison, Finding> {
    got.table.entries.sort_by(|a, b| b.cmp(a));
    let allowed = got.precision.allowance(a.rows().max(a.cols()));
    Comparison::new(&got, exact, Tolerance::normwise(allowed))
}

/// How many of the decreasing `values` exceed `threshold`.
pub(super) fn count_above(values: &[Real], threshold: &Rational) -> Result<usize> {
    let threshold = threshold.clone().into();
    let orders = values.iter().map(|value| value.compare(&threshold));
    orders.process_results(|orders| orders.take_while(|order| order.is_gt()).count())
}

/// Audits a numerical rank: the number of singular values above `threshold`, whose type gives the
/// precision. The report shows the singular values on both sides of the gap.
///
/// Another rank is undecided, not wrong, if moving each value by 30nε of the largest explains it.
pub fn rank<T: Float>(a: impl Array<Entry: Scalar>, threshold: T, got: usize) -> Report {
    Report::of("rank", |report| {
        let (a, threshold) =
            (report.input_matrix(a)?, report.input_scalar("threshold", &threshold)?);
        require!(!threshold.is_negative(), "the threshold must not be negative");
        let values = spectrum::singular_values(&a)?;
        let rank = count_above(&values, &threshold)?;
        let sides = (rank.saturating_sub(1)..values.len().min(rank + 1))
            .map(|at| format!("σ{} = {}", at + 1, figure(&values[at])));
        report.note(format!(
            "the rank is {rank} at the threshold {} ({}), and exactly {}",
            brief(&threshold),
            sides.format(", "),
            a.rank()?
        ));
        let norm = values.first().map(ceiling).unwrap_or_default();
        let noise = T::PRECISION.allowance(a.rows().max(a.cols())) * norm;
        let plausible = count_above(&values, &(&threshold + &noise))?
            ..=count_above(&values, &(threshold - noise))?;
        if got == rank {
            Ok(())
        } else if plausible.contains(&got) {
            let reason = format!(
                "the result is {got}, but a singular value is within rounding of the threshold"
            );
            Err(Finding { verdict: Verdict::Undecided, reason })
        } else {
            Err(Finding::fault(format!("the result is {got}, and rounding cannot explain that")))
        }
    })
}

/// Audits a condition number in the 2-norm. Its reciprocal is the relative distance to a singular
/// matrix, and must be right to 60nε: so any large result passes for a nearly singular matrix.
pub fn cond(a: impl Array<Entry: Scalar>, got: impl Float) -> Report {
    Report::of("cond", |report| {
        let (a, got) = (report.input_matrix(a)?, Computed::scalar(got));
        let allowed = got.precision.allowance(2 * a.rows().max(a.cols()));
        let exact = spectrum::cond(&a)?;
        report.compare(&got, &exact, Tolerance::relative(allowed.clone()))?;
        let Some(got) = got.table.entries[0].clone().filter(|got| *got > Extended::ZERO) else {
            return Ok(());
        };
        let reciprocal = |value: &Extended<Real>| match value.finite() {
            Some(value) => Real::from(Rational::ONE).checked_div(value),
            None => Ok(Rational::ZERO.into()),
        };
        let difference = reciprocal(&got.map(Real::from))? - reciprocal(&exact)?;
        report.weigh_backward_error(largest_magnitude([&difference]), &allowed);
        Ok(())
    })
}

/// Audits a determinant. The tolerance is the most that it can move when the matrix moves by 30nε,
/// in norm (Ipsen and Rehman 2008) and along each row or each column (Hadamard's inequality).
pub fn det(a: impl Array<Entry: Scalar>, got: impl Float) -> Report {
    Report::of("det", |report| {
        let (a, got) = (report.input_matrix(a)?, Computed::scalar(got));
        let (exact, allowed) = (a.det()?, got.precision.allowance(a.rows()));
        let volume = |vectors: &Matrix| -> Result<Rational> {
            let squared: Rational = (0..a.rows()).map(|row| norm_sq(&vectors.row(row))).product();
            Ok(ceiling(&Real::from(squared).sqrt()?))
        };
        let growth = (Rational::ONE + &allowed).pow(a.rows() as i64)? - Rational::ONE;
        let by_vectors = volume(&a)?.max(volume(&a.transpose())?) * growth;
        let values = spectrum::singular_values(&a)?.iter().map(ceiling).collect_vec();
        let shift = values.first().map(|norm| norm * &allowed).unwrap_or_default();
        let moved: Rational = values.iter().map(|value| value + &shift).product();
        let slack = by_vectors.min(moved - values.into_iter().product::<Rational>());
        if slack > exact.abs() {
            report.note("the matrix is singular to working precision, so not even the sign is due");
        }
        report.compare(&got, exact, Tolerance::absolute(slack).or(Tolerance::ulps(1)))
    })
}
