//! Audits of what the singular values or eigenvalues determine.

use std::cmp::Reverse;

use itertools::Itertools;

use super::blank::read_finite;
use super::operand::Operand;
use crate::audit::array::Array;
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned};
use crate::audit::enclosed::{self, count_above, is_small};
use crate::audit::entry::Numeric;
use crate::audit::figures::brief;
use crate::audit::magnitude::{enclose, share};
use crate::audit::precision::{Float, Precision};
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, has_enough_digits, noise_level};
use crate::audit::tolerance::{Measure, Tolerance};
use crate::audit::verdict::{Finding, Verdict};
use crate::error::require;
use crate::metric::Scalar;
use crate::number::{Enclosure, Parts};
use crate::{Extended, Rational, Real, Result, spectrum};

/// Audits singular values, given in any order. None may be negative, and each must be right to
/// 30nε of the largest (at most 2⁻¹⁴), with n the longer side. By Weyl's inequality, that distance
/// is the backward error.
pub fn singular_values(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("singular_values", |report| {
        let a = Operand::conditioned(report, a)?;
        let got = Computed::read("the values", got)?;
        judge_values(report, &a, &got, Spectrum::Singular)?;
        blame_negatives(report, &got);
        Ok(())
    })
}

/// Audits the eigenvalues of a symmetric or Hermitian matrix, as [`singular_values`] are. For any
/// other matrix there is [`general_eigenvalues`](crate::audit::general_eigenvalues).
pub fn eigenvalues(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("eigenvalues", |report| {
        let a = Operand::conditioned(report, a)?;
        require_hermitian(&a)?;
        let got = Computed::read("the values", got)?;
        judge_values(report, &a, &got, Spectrum::Hermitian)
    })
}

pub(super) fn require_hermitian(a: &Operand) -> Result<()> {
    if !a.is_complex() {
        return spectrum::require_symmetric(&a.re);
    }
    a.side()?;
    require!(a.is_hermitian(), "the matrix must be Hermitian: equal to its conjugate transpose");
    Ok(())
}

/// A kind of real values that a matrix has, largest first.
#[derive(Clone, Copy)]
pub(super) enum Spectrum {
    Singular,
    Hermitian,
}

impl Spectrum {
    fn exact(self, a: &Operand) -> Result<Vec<Real>> {
        let values = match self {
            Self::Singular => spectrum::singular_values(&a.embedded()?),
            Self::Hermitian => spectrum::eigenvalues(&a.embedded()?),
        };
        Ok(values?.into_iter().step_by(a.copies()).collect())
    }

    fn enclosed(self, a: &Operand) -> Result<Vec<Enclosure>> {
        let values = match self {
            Self::Singular => enclosed::singular_values(&a.embedded()?),
            Self::Hermitian => enclosed::eigenvalues(&a.embedded()?),
        };
        Ok(values?.into_iter().step_by(a.copies()).collect())
    }
}

pub(super) fn blame_negatives(report: &mut Report, singular_values: &Computed) {
    let is_negative =
        |value: &Option<Extended>| value.as_ref().is_some_and(|value| *value < Extended::ZERO);
    if let Some(at) = singular_values.table.entries.iter().position(is_negative) {
        report.stability = Some(Finding::fault(format!("singular value {at} is negative")));
    }
}

/// Compares the values, largest first, with the exact ones. For a large matrix that is postponed,
/// and only their number is checked.
pub(super) fn compare_in_order(
    report: &mut Report,
    name: Option<&'static str>,
    a: &Operand,
    got: &Computed,
    spectrum: Spectrum,
) -> Result<(), Finding> {
    got.require_shape(&[a.rows().min(a.cols())])?;
    let limit = Threshold::for_factors(got.precision, a.longer_side()).lenient(got.precision);
    let mut sorted = got.clone();
    sorted.table.entries.sort_by(|a, b| b.cmp(a));
    let matrix = a.clone();
    let compare = move || {
        let tolerance = Tolerance::normwise(limit.clone());
        Ok(Comparison { name, ..Comparison::new(&sorted, spectrum.exact(&matrix)?, tolerance)? })
    };
    if is_small(&a.embedded()?) {
        report.comparisons.push(compare()?);
    } else {
        report.postpone(compare);
    }
    Ok(())
}

/// Encloses |`value` − x| for an x in `exact`.
fn distance(value: &Rational, exact: &Enclosure) -> Enclosure {
    let below = exact.lower() - value;
    let above = value - exact.upper();
    Enclosure::between(below.clone().max(above.clone()).positive_part(), -below.min(above))
}

pub(super) fn judge_values(
    report: &mut Report,
    a: &Operand,
    got: &Computed,
    spectrum: Spectrum,
) -> Result<(), Finding> {
    compare_in_order(report, None, a, got, spectrum)?;
    if let Some(comparison) = report.comparisons.first() {
        report.backward_error = comparison.error(Measure::Normwise)?.finite().cloned();
        if !got.is_finite() {
            return Ok(());
        }
    }
    let mut values = read_finite("the values", got, &a.frobenius())?.finite("the values")?.entries;
    values.sort_by(|a, b| b.cmp(a));
    let exact = match report.comparisons.first() {
        Some(comparison) => {
            comparison.exact.iter().filter_map(|exact| exact.re.finite()).map(enclose).collect()
        }
        None => spectrum.enclosed(a)?,
    };
    let magnitudes = exact.iter().map(|value| value.midpoint().abs());
    let norm = magnitudes.clone().fold(got.precision.smallest_normal(), Rational::max);
    let distances = values.iter().zip(&exact).map(|(value, exact)| distance(value, exact));
    let worst = distances.enumerate().min_by_key(|(_, distance)| Reverse(distance.upper().clone()));
    let Some((at, error)) = worst else { return Ok(()) };
    let error = error.map_monotone(|end| end / &norm);

    let threshold = Threshold::for_factors(got.precision, a.rows().max(a.cols()));
    let stability = threshold.judge_enclosed("backward error", &error);
    let noise = &threshold.limit * norm;
    let unchecked = magnitudes.filter(|value| value.is_positive() && *value < noise).count();
    if unchecked > 0 {
        report.note(format!(
            "the tolerance is relative to the largest value, so it checks no digit of the \
             {unchecked} below {}",
            brief(&noise)
        ));
    }
    if report.comparisons.is_empty() {
        let [got, exact] = [values[at].to_f64(), exact[at].midpoint().to_f64()];
        report.note(format!(
            "in decreasing order, value {at} is furthest off: {got:e} for about {exact:e}"
        ));
        report.backward_error = Some(error.upper().clone().into());
    }
    report.stability =
        Some(stability.provided(has_enough_digits(got, error.upper()), got.precision));
    Ok(())
}

/// Audits a numerical rank: the number of singular values above `threshold`, whose type gives the
/// precision. The report shows the singular values on both sides of the gap.
///
/// Another rank is undecided, not wrong, if a singular value is within rounding of the threshold.
pub fn rank<T: Float>(a: impl Array<Entry: Scalar>, threshold: T, got: usize) -> Report {
    Report::of("rank", |report| {
        let a = Parts::real(report.input_matrix(a)?);
        let threshold = report.input_scalar("threshold", &threshold)?;
        judge_rank(report, &a, T::PRECISION, Some(threshold), got)
    })
}

/// [`rank`], for a count that was saved as floats are, and a matrix that may be complex.
#[cfg(feature = "lang")]
pub(crate) fn rank_of(
    a: impl Array<Entry: Numeric>,
    precision: Precision,
    threshold: Option<Parts<f64>>,
    got: impl Returned,
) -> Report {
    Report::of("rank", |report| {
        let a = Operand::conditioned(report, a)?;
        let threshold =
            threshold.map(|given| Rational::try_from(given.into_real("the threshold")?));
        let got = &Computed::read("the rank", got)?.finite("the rank")?.entries[0];
        let count = got.to_i64().and_then(|count| count.try_into().ok());
        let count = count.ok_or_else(|| Finding::fault(format!("{} is no rank", brief(got))))?;
        judge_rank(report, &a, precision, threshold.transpose()?, count)
    })
}

/// The threshold is by default NumPy's: nε times the largest singular value.
fn judge_rank(
    report: &mut Report,
    a: &Operand,
    precision: Precision,
    threshold: Option<Rational>,
    got: usize,
) -> Result<(), Finding> {
    let embedded = a.embedded()?;
    let values =
        enclosed::singular_values(&embedded)?.into_iter().step_by(a.copies()).collect_vec();
    let norm = values.first().map(Enclosure::midpoint).unwrap_or_default();
    let size = a.rows().max(a.cols());
    let threshold = threshold.unwrap_or_else(|| &norm * Rational::from(size) * precision.epsilon());
    require!(!threshold.is_negative(), "the threshold must not be negative");
    let exact_rank = embedded.rank()? / a.copies();
    let counts = if threshold.is_zero() {
        exact_rank..=exact_rank
    } else {
        count_above(&values, &threshold)
    };
    let rank = *counts.start();
    let is_certain = rank == *counts.end();
    let sides = (rank.saturating_sub(1)..values.len().min(rank + 1))
        .map(|at| format!("σ{} = {}", at + 1, brief(&values[at].midpoint())));
    report.note(format!(
        "the rank is {}{rank} at the threshold {} ({}), and exactly {exact_rank}",
        if is_certain { "" } else { "at least " },
        brief(&threshold),
        sides.format(", "),
    ));
    let noise = noise_level(precision, size) * norm;
    let fewest = *count_above(&values, &(&threshold + &noise)).start();
    let most = *count_above(&values, &(threshold - noise)).end();
    if got == rank && is_certain {
        Ok(())
    } else if (fewest..=most).contains(&got) {
        let reason = format!(
            "the result is {got}, but a singular value is within rounding of the threshold"
        );
        Err(Finding::new(Verdict::Undecided, reason))
    } else {
        Err(Finding::fault(format!("the result is {got}, and rounding cannot explain that")))
    }
}

/// Audits a condition number κ in the 2-norm.
///
/// Its reciprocal is the relative distance to a singular matrix, and the result fails unless that
/// is right to rounding. It passes if it has three right digits, or if it and κ are both past
/// 1/(4ε): either then says that the matrix is singular to working precision. Else it is undecided.
pub fn cond(a: impl Array<Entry: Numeric>, got: impl Float) -> Report {
    cond_of(a, Computed::scalar(got))
}

/// [`cond`], for one number whose format is known only at run time.
pub(crate) fn cond_of(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("cond", |report| {
        let a = Operand::conditioned(report, a)?.embedded()?;
        let got = Computed::read("the condition number", got)?;
        let precision = got.precision;
        let size = a.rows().max(a.cols());
        let of_largest = Threshold::for_factors(precision, size);
        let compare = {
            let (a, got, limit) = (a.clone(), got.clone(), of_largest.limit.clone());
            move || Comparison::new(&got, spectrum::cond(&a)?, Tolerance::relative(limit.clone()))
        };
        if is_small(&a) {
            report.comparisons.push(compare()?);
        } else {
            report.postpone(compare);
        }
        let reciprocal = match &got.table.entries[0] {
            Some(Extended::Infinity) => Rational::ZERO,
            Some(Extended::Finite(value)) if value.is_positive() => Rational::ONE / value,
            _ => return Err(Finding::fault("a condition number is a positive number")),
        };
        let values = enclosed::singular_values(&a)?;
        let [largest, smallest] = [&values[0], &values[values.len() - 1]];
        let exact = Enclosure::between(
            share(smallest.lower(), largest.upper()),
            share(smallest.upper(), largest.lower()),
        );
        let error = distance(&reciprocal, &exact);
        let threshold =
            Threshold::for_residuals(precision, size).plus(&of_largest.times(exact.upper()));

        let singular = Rational::from(4) * precision.epsilon();
        let is_accurate = (reciprocal <= singular && *exact.upper() <= singular)
            || (reciprocal.is_positive()
                && has_enough_digits(&got, &(error.upper() / &reciprocal)));
        let stability = threshold.judge_enclosed("backward error", &error);
        report.stability = Some(stability.provided(is_accurate, precision));
        report.backward_error = Some(error.upper().clone().into());
        Ok(())
    })
}
