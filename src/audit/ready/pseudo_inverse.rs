//! Audits of projectors and pseudo-inverses.
//!
//! Both jump when the rank does, so a routine may treat a singular value that is lost in rounding
//! as zero. Its result is then far from the exact one, and is judged by the equations that define
//! it.

use itertools::Itertools;

use super::operand::Operand;
use crate::audit::array::Array;
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned};
use crate::audit::enclosed::{self, count_above, is_small};
use crate::audit::entry::Numeric;
use crate::audit::figures::brief;
use crate::audit::magnitude::{
    ceiling, column_lengths, frobenius, largest_entry, root, row_lengths, share, weighted_error,
};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, is_accurate, near_enough, noise_level, two_digits};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::linalg::dot;
use crate::number::Enclosure;
use crate::{Matrix, Rational, Result};

/// Audits the orthogonal projector P on the column span of A.
///
/// P must be symmetric and idempotent with PA = A, to rounding errors times the condition number.
/// The residual in these equations stands for the backward error. The rank of P may be anything
/// from the numerical to the exact rank of A. A result that meets all this but is far from the
/// projector of its rank is undecided.
pub fn projector(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("projector", |report| {
        let a = Operand::conditioned(report, a)?;
        let got = Computed::read_complex("the projector", got)?;
        let a = a.widened(got.imaginary.is_some());
        let exact = compare_if_small(report, &a, &got, a.rows(), Matrix::projector)?;
        if exact.is_some() && !got.is_finite() {
            return Ok(());
        }
        let p = embedded_result("the projector", &got, &a)?;
        let ranks = Ranks::new(report, &a, &p, got.precision)?;
        Ok(judge_projector(report, &got, &a.embedded()?, &p, exact.as_ref(), &ranks)?)
    })
}

/// Audits the pseudo-inverse X of A.
///
/// An inverse owes one small residual, AX − I or XA − I, relative to ‖A‖‖X‖. Other matrices owe
/// those of Penrose's four equations that determine X. A routine may drop the singular values that
/// rounding cannot tell from zero, and no others. A result with small residuals that is inaccurate
/// all the same is undecided.
pub fn pinv(a: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("pinv", |report| {
        let a = Operand::conditioned(report, a)?;
        let got = Computed::read_complex("the pseudo-inverse", got)?;
        let a = a.widened(got.imaginary.is_some());
        let exact = compare_if_small(report, &a, &got, a.cols(), Matrix::pinv)?;
        if exact.is_some() && !got.is_finite() {
            return Ok(());
        }
        let x = embedded_result("the pseudo-inverse", &got, &a)?;
        let embedded = a.embedded()?;
        let penrose = Penrose::new(&embedded, &x)?;
        let ranks = Ranks::new(report, &a, &penrose.ax, got.precision)?;
        Ok(judge_inverse(report, &got, &penrose, exact.as_ref(), &ranks)?)
    })
}

fn embedded_result(name: &str, got: &Computed, a: &Operand) -> Result<Matrix, Finding> {
    Ok(Operand::of_table(&got.finite_parts(name)?)?.widened(a.is_complex()).embedded()?)
}

/// Compares with the exact answer, which has this many `rows`, and gives that answer embedded. For a
/// large matrix the comparison is postponed.
pub(super) fn compare_if_small(
    report: &mut Report,
    a: &Operand,
    got: &Computed,
    rows: usize,
    exact: fn(&Matrix) -> Result<Matrix>,
) -> Result<Option<Matrix>, Finding> {
    compare_if(is_small, report, a, got, rows, exact)
}

/// The same, where `is_now` tells from the embedded matrix whether to compare at once.
pub(super) fn compare_if(
    is_now: impl Fn(&Matrix) -> bool,
    report: &mut Report,
    a: &Operand,
    got: &Computed,
    rows: usize,
    exact: fn(&Matrix) -> Result<Matrix>,
) -> Result<Option<Matrix>, Finding> {
    got.require_shape(&[rows, a.rows()])?;
    let tolerance =
        Tolerance::normwise(Threshold::for_factors(got.precision, a.longer_side()).limit);
    let copies = a.copies();
    let got = got.clone();
    let compare = move |exact: &Matrix| {
        Comparison::new(&got, Operand::from_embedded(exact, copies), tolerance.clone())
    };
    let a = a.embedded()?;
    if is_now(&a) {
        let exact = exact(&a)?;
        report.comparisons.push(compare(&exact)?);
        return Ok(Some(exact));
    }
    report.postpone(move || compare(&exact(&a)?));
    Ok(None)
}

fn asymmetry(matrix: &Matrix) -> Result<Matrix> {
    matrix.minus(&matrix.transpose())
}

/// The rank that a result has, beside the ranks that it may have. All are those of embeddings.
struct Ranks {
    /// The trace of the result's projector, which for a true projector is the rank.
    trace: Rational,
    /// The number of A's singular values that stand clear of rounding.
    numerical: usize,
    exact: usize,
    singular_values: Vec<Enclosure>,
    precision: Precision,
    /// The longer side of A.
    size: usize,
    /// The factor by which embedding multiplies a rank.
    copies: usize,
}

impl Ranks {
    fn new(
        report: &mut Report,
        a: &Operand,
        projector: &Matrix,
        precision: Precision,
    ) -> Result<Self> {
        let size = a.longer_side();
        let copies = a.copies();
        let a = &a.embedded()?;
        let singular_values = enclosed::singular_values(a)?;
        let norm = singular_values.first().map(Enclosure::midpoint).unwrap_or_default();
        let noise = noise_level(precision, size) * norm;
        let numerical = *count_above(&singular_values, &noise).start();
        let exact = a.rank()?;
        if numerical < singular_values.len() {
            let [exact, numerical] = [exact / copies, numerical / copies];
            report.note(format!("the exact rank is {exact}, and the numerical rank {numerical}"));
        }
        let trace = (0..projector.rows()).map(|at| projector.get(at, at)).sum();
        Ok(Self { trace, numerical, exact, singular_values, precision, size, copies })
    }

    /// The permitted rank that is nearest to the result's.
    fn kept(&self) -> usize {
        let distance = |rank: &usize| (&self.trace - Rational::from(*rank)).abs();
        (self.numerical..=self.exact).min_by_key(distance).unwrap_or(self.exact)
    }

    /// How far the trace is from every permitted rank.
    fn trace_error(&self) -> Rational {
        (&self.trace - Rational::from(self.kept())).abs()
    }

    /// A fault if the result meets its equations, but with a rank that is not permitted.
    fn wrong_rank(&self, residual: &Rational) -> Option<Finding> {
        let half = Rational::new(1, 2);
        (*residual <= two_digits() && self.trace_error() > half).then(|| {
            let rank = (&self.trace / Rational::from(self.copies) + half).floor();
            let residual = brief(residual);
            Finding::fault(format!(
                "the residual {residual} is small, but the result has rank {rank}"
            ))
        })
    }

    /// The norm of the singular values that the result drops. A is rightly off by that much.
    fn dropped(&self) -> Rational {
        root(self.singular_values[self.kept()..].iter().map(|value| value.upper().square()).sum())
    }

    /// A lower bound on the smallest of the first `rank` singular values, if one above 0 is known.
    fn smallest(&self, rank: usize) -> Option<&Rational> {
        Some(self.singular_values[rank.checked_sub(1)?].lower()).filter(|value| value.is_positive())
    }
}

fn judge_projector(
    report: &mut Report,
    got: &Computed,
    a: &Matrix,
    p: &Matrix,
    exact: Option<&Matrix>,
    ranks: &Ranks,
) -> Result<()> {
    let precision = ranks.precision;
    let kept = ranks.kept();
    let p_norm = root(kept.max(1).into());
    let shape_error = frobenius(&asymmetry(p)?).max(frobenius(&p.times(p)?.minus(p)?)) / &p_norm;
    let a_error = frobenius(&p.times(a)?.minus(a)?);
    let span_error = share(&(&a_error - ranks.dropped()).positive_part(), &frobenius(a));
    let residual = shape_error.clone().max(span_error);

    let smallest = ranks.smallest(kept);
    let condition = match smallest {
        Some(smallest) => ranks.singular_values[0].upper() / smallest,
        None if kept == 0 => Rational::ZERO,
        None => Rational::ONE / precision.epsilon(),
    };
    let rounding = Threshold::for_factors(precision, ranks.size);
    let threshold =
        Threshold::for_residuals(precision, ranks.size).times(&condition).plus(&rounding);
    let mut stability = threshold.judge("residual", &residual);

    // How far P turns the kept singular vectors. A short column hides that from the residual.
    let turn = match smallest {
        _ if kept == 0 || kept == a.rows() => Rational::ZERO,
        Some(smallest) => a_error / (smallest * &p_norm),
        None => Rational::ONE,
    };
    let mut error = shape_error.max(turn).max(ranks.trace_error() / Rational::from(kept.max(1)));
    if let Some(exact) = exact.filter(|_| kept == ranks.exact) {
        error = frobenius(&p.minus(exact)?) / p_norm;
        stability = stability.or_worse(threshold.judge("error", &error));
    }
    let is_accurate = is_accurate(got, &error, residual <= rounding.limit);
    let wrong_rank = ranks.wrong_rank(&residual);
    report.stability =
        Some(wrong_rank.unwrap_or_else(|| stability.provided(is_accurate, precision)));
    report.backward_error = Some(residual.into());
    Ok(())
}

/// The residuals of X in Penrose's four equations.
struct Penrose<'a> {
    a: &'a Matrix,
    x: &'a Matrix,
    ax: Matrix,
    /// AX − (AX)ᵀ.
    right: Matrix,
    /// XA − (XA)ᵀ.
    left: Matrix,
    /// AXA − A.
    of_a: Matrix,
    /// XAX − X.
    of_x: Matrix,
    /// P² − P, where P is the smaller of AX and XA. The four imply that it is 0, but on a badly
    /// scaled matrix it shows errors that are too small for them.
    of_projector: Matrix,
}

impl<'a> Penrose<'a> {
    fn new(a: &'a Matrix, x: &'a Matrix) -> Result<Self> {
        let ax = a.times(x)?;
        let xa = x.times(a)?;
        let (axa, xax, projector) = if a.rows() <= a.cols() {
            (ax.times(a)?, x.times(&ax)?, &ax)
        } else {
            (a.times(&xa)?, xa.times(x)?, &xa)
        };
        let of_projector = projector.times(projector)?.minus(projector)?;
        let [right, left] = [asymmetry(&ax)?, asymmetry(&xa)?];
        Ok(Self { a, x, ax, right, left, of_a: axa.minus(a)?, of_x: xax.minus(x)?, of_projector })
    }

    /// The largest relative residual of any entry. If it is small, X is that near a pseudo-inverse.
    fn largest(&self) -> Rational {
        let relative = |residual, size| share(&largest_entry(residual), &largest_entry(size));
        let absolute = [&self.right, &self.left, &self.of_projector].map(largest_entry);
        let relative = [relative(&self.of_a, self.a), relative(&self.of_x, self.x)];
        absolute.into_iter().chain(relative).max().unwrap_or_default()
    }

    /// The residual that a stable algorithm keeps small, given those of the right and the left
    /// side.
    fn owed(&self, ranks: &Ranks, right: Rational, left: Rational) -> Rational {
        match (ranks.exact == self.a.cols(), ranks.exact == self.a.rows()) {
            (true, true) => right.min(left),
            (true, false) => right,
            (false, true) => left,
            (false, false) => right.max(left),
        }
    }
}

/// The normwise distance from the exact pseudo-inverse, or the same with the rows or the columns
/// weighted by A's scales if that is more. Without the weights, huge entries would hide the others.
pub(super) fn distance(a: &Matrix, x: &Matrix, exact: &Matrix, precision: Precision) -> Rational {
    let exact = exact.entries().map(|entry| ceiling(&entry.into())).collect_vec();
    let errors = x.entries().zip(&exact).map(|(got, exact)| got - exact).collect_vec();
    let floor = precision.smallest_normal();
    let [of_columns, of_rows] = [column_lengths(a), row_lengths(a)];
    weighted_error(&errors, &exact, &floor, |_| Rational::ONE)
        .max(weighted_error(&errors, &exact, &floor, |at| of_columns[at / x.cols()].clone()))
        .max(weighted_error(&errors, &exact, &floor, |at| of_rows[at % x.cols()].clone()))
}

/// A bound on the norm of |A||B| that no scaling of A's columns against B's rows changes.
pub(super) fn product_size(a: &Matrix, b: &Matrix) -> Result<Rational> {
    dot(&column_lengths(a), &row_lengths(b))
}

fn judge_inverse(
    report: &mut Report,
    got: &Computed,
    penrose: &Penrose,
    exact: Option<&Matrix>,
    ranks: &Ranks,
) -> Result<()> {
    let Penrose { a, x, .. } = *penrose;
    let precision = ranks.precision;
    let shorter = a.rows().min(a.cols());
    let [a_norm, x_norm, right, left] = [a, x, &penrose.right, &penrose.left].map(frobenius);

    let of_trace = ranks.trace_error() / root(shorter.max(1).into());
    let mut residual = penrose
        .owed(ranks, right.clone(), left.clone())
        .max(share(&(frobenius(&penrose.of_a) - ranks.dropped()).positive_part(), &a_norm))
        .max(of_trace.clone());
    let mut condition = &a_norm * &x_norm;
    if ranks.exact < shorter {
        residual = residual.max(share(&frobenius(&penrose.of_x), &x_norm));
        // Inverting a singular value that is exactly 0 makes X huge, which must not excuse it.
        if let Some(smallest) = ranks.smallest(ranks.exact) {
            condition = condition.min(a_norm * root((4 * ranks.exact).into()) / smallest);
        }
    }
    let rounding = Threshold::for_residuals(precision, ranks.size);
    let threshold = rounding.times(&condition.max(Rational::ONE));

    // The same test with each row and column at its own scale sees a 16-bit X on any matrix.
    let relative =
        |residual: &Rational, terms: Rational| share(residual, &terms.max(Rational::ONE));
    let right_terms = product_size(a, x)?;
    let left_terms = product_size(x, a)?;
    // The trace shows errors that leave both products symmetric.
    let scaled_residual = penrose
        .owed(ranks, relative(&right, right_terms.clone()), relative(&left, left_terms.clone()))
        .max(relative(&of_trace, right_terms.max(left_terms)));
    let largest_residual = penrose.largest();
    let distance = exact.map(|exact| distance(a, x, exact, precision));
    let error = distance.iter().fold(&largest_residual, Ord::min);
    let is_accurate = is_accurate(got, error, scaled_residual <= rounding.limit);

    // Gauss-Jordan elimination is as accurate as the condition allows, with no small residual.
    let allowed = threshold.limit.clone().min(near_enough(precision));
    let by_distance =
        distance.map(|distance| Threshold::exactly(allowed).judge("error", &distance));
    let stability = match by_distance.filter(|finding| finding.verdict == Verdict::Pass) {
        Some(finding) => finding,
        None => ranks
            .wrong_rank(&largest_residual)
            .unwrap_or_else(|| threshold.judge("residual", &residual)),
    };
    report.stability = Some(stability.provided(is_accurate, precision));
    report.backward_error = Some(residual.into());
    Ok(())
}
