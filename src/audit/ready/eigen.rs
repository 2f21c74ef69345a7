//! Audits of the eigenvalues and eigenvectors of any square matrix.

use itertools::Itertools;

use super::blank::{read_factor, read_finite};
use super::complex::Complex;
use super::eigenproblem::{Eigenproblem, compare};
use super::guess::Hessenberg;
use super::operand::Operand;
use super::spectral::{Spectrum, judge_values};
use crate::audit::array::Array;
use crate::audit::computed::{Computed, Returned};
use crate::audit::enclosed::{self, count_above};
use crate::audit::entry::Numeric;
use crate::audit::report::Report;
use crate::audit::verdict::{Finding, Verdict};
use crate::{Rational, Result};

/// Up to this side, the report on a result that does not pass shows the exact values.
const SHOWN_SIDE: usize = 12;

/// Audits the eigenvalues of any square matrix, in any order and each as often as it occurs.
///
/// They fail if no change of A by 30nε (at most 2⁻¹⁴) of its norm can explain one of them, or the
/// sums of their first few powers. They pass if they are also near the exact ones, relative to the
/// norm. A defective matrix leaves sound code only a few digits, and two are enough. Real values of
/// a symmetric matrix are judged as by [`eigenvalues`](crate::audit::eigenvalues).
///
/// ```
/// use calibrex::audit::{Verdict, general_eigenvalues};
///
/// general_eigenvalues([[1, 2], [0, 3]], [3.0, 1.0]).check()?;
/// assert_eq!(general_eigenvalues([[1, 2], [0, 3]], [3.0, 3.0]).verdict(), Verdict::Fail);
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn general_eigenvalues(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("eigenvalues", |report| {
        let a = Operand::input(report, "a", a)?;
        let got = read_values(&a, &got)?;
        if got.imaginary.is_none() && a.is_hermitian() {
            return judge_values(report, &a, &got, Spectrum::Hermitian);
        }
        let problem = Eigenproblem::new(&a, &got)?;
        let hessenberg = Hessenberg::new(&a)?;
        let vectors = hessenberg.vectors(&problem.values)?;
        let each = problem.judge_each_value(&vectors)?;
        conclude(report, &problem, each, &vectors)
    })
}

/// Audits the eigenvalues of any square matrix, with an eigenvector in each column of `vectors`.
///
/// Each pair fails if ‖Av − λv‖ is beyond 30nε (at most 2⁻¹⁴) of ‖A‖‖v‖. The values are judged
/// together as by [`general_eigenvalues`], and [`Report::within`] applies to them. A repeated value
/// needs as many independent vectors as it has, which for a defective matrix may be one.
pub fn eigen(
    a: impl Array<Entry: Numeric>,
    values: impl Returned,
    vectors: impl Returned,
) -> Report {
    Report::of("eigen", |report| {
        let a = Operand::input(report, "a", a)?;
        let got = read_values(&a, &values)?;
        let vectors = read_factor("vectors", &vectors, &a.frobenius())?;
        let vectors = Operand::result("vectors", &vectors, &[[a.rows(); 2]])?;
        let lengths = vectors.column_lengths();
        if let Some(col) = lengths.iter().position(Rational::is_zero) {
            return Err(Finding::fault(format!("vector {col} is 0")));
        }
        let to_unit = |length: &Rational| Rational::power_of_two(-length.binary_exponent());
        let factors = lengths.iter().map(to_unit).map(Complex::real).collect_vec();
        let vectors = vectors.scale_columns(&factors)?;

        let problem = Eigenproblem::new(&a, &got)?;
        let errors = problem.backward_errors(&problem.values, &vectors)?;
        let worst = errors.into_iter().zip(0..).max();
        let (error, at) = worst.unwrap_or_default();
        let each = problem.threshold.judge("residual", &error).about(format!("for pair {at}"));
        conclude(report, &problem, (each.clone(), error), &vectors)?;
        // No tolerance for the values excuses the vectors.
        let finding = match each.verdict {
            Verdict::Pass => missing_vector(&problem, &vectors)?,
            Verdict::Fail => report.stability.take().map(|_| each),
            _ => Some(each),
        };
        report.findings.extend(finding);
        Ok(())
    })
}

fn read_values(a: &Operand, got: &impl Returned) -> Result<Computed, Finding> {
    let side = a.side()?;
    let got = read_finite("values", got, &a.frobenius())?;
    got.require_shape(&[side])?;
    Ok(got)
}

/// Judges the values together, given the verdict on them one by one and their backward error.
fn conclude(
    report: &mut Report,
    problem: &Eigenproblem,
    (each, backward_error): (Finding, Rational),
    vectors: &Operand,
) -> Result<(), Finding> {
    let mut stability = each.or_worse(problem.judge_power_sums()?);
    if stability.verdict == Verdict::Pass {
        stability = problem.require_accuracy(stability, vectors)?;
    }
    let a = problem.a.clone();
    let got = problem.got.clone();
    if stability.verdict != Verdict::Pass && a.rows() <= SHOWN_SIDE {
        report.comparisons.push(compare(&a, &got)?);
    } else {
        report.postpone(move || compare(&a, &got));
    }
    report.stability = Some(stability);
    report.backward_error = Some(backward_error.into());
    Ok(())
}

/// Looks for a repeated value whose vectors span less than its eigenspace, both to rounding.
fn missing_vector(problem: &Eigenproblem, vectors: &Operand) -> Result<Option<Finding>> {
    let values = &problem.values;
    let noise = &problem.threshold.limit * &problem.norm;
    let mut unseen = (0..values.len()).collect_vec();
    while let Some(&first) = unseen.first() {
        let is_equal = |at: &usize| (&values[*at] - &values[first]).larger_part() <= noise;
        let group: Vec<usize>;
        (group, unseen) = unseen.iter().copied().partition(is_equal);
        if group.len() == 1 {
            continue;
        }
        let columns = vectors.as_ref().map(|part| part.select_cols(&group));
        let span = columns.embedded()?;
        let lengths = enclosed::from_guess(&span)?;
        let rank = count_above(&lengths, &problem.threshold.limit).end() / columns.copies();
        if rank == group.len() {
            continue;
        }
        let shifted = problem.shifted(&values[first])?;
        let moved = count_above(&enclosed::from_guess(&shifted.embedded()?)?, &noise);
        let nullity = values.len() - moved.end() / shifted.copies();
        if rank < nullity.min(group.len()) {
            // Where A is within rounding of a defective matrix, sound vectors are nearly dependent.
            let is_exact = span.rank()? == rank * columns.copies();
            let verdict = if is_exact { Verdict::Fail } else { Verdict::Undecided };
            let reason = format!(
                "the vectors {group:?} span {rank} of the {nullity} dimensions that their value has"
            );
            return Ok(Some(Finding::new(verdict, reason)));
        }
    }
    Ok(None)
}
