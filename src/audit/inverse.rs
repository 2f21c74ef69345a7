//! Audits of projectors and pseudo-inverses, which jump when the rank does.

use super::array::{Array, Computed};
use super::comparison::ceiling;
use super::display::brief;
use super::report::Finding;
use super::spectral::count_above;
use super::{Float, Report, Tolerance, Verdict};
use crate::metric::Scalar;
use crate::{Matrix, Rational, Real, Result, spectrum};

/// Audits the orthogonal projector P on the column span of A.
///
/// P must be symmetric and idempotent with PA = A, to within 30nε times the condition number, and
/// keep no fewer directions than the numerical rank and no more than the exact rank. So the
/// projector of a nearby matrix of lower rank passes.
pub fn projector(a: impl Array<Entry: Scalar>, got: impl Array<Entry: Float>) -> Report {
    Report::of("projector", |report| {
        let (a, got) = (report.input_matrix(a)?, Computed::read("the projector", got)?);
        let allowed = got.precision.allowance(a.rows().max(a.cols()));
        report.compare(&got, a.projector()?, Tolerance::normwise(allowed.clone()))?;
        let Ok(p) = got.finite("the projector") else { return Ok(()) };
        let p = p.to_matrix()?;
        let residual = asymmetry(&p)?
            .max(largest_entry(&p.times(&p)?.minus(&p)?))
            .max(relative_change(&a, &p.times(&a)?)?);
        Ok(weigh(report, &a, &p, residual, &allowed, Rational::ONE)?)
    })
}

/// Audits the pseudo-inverse X of A, or the inverse.
///
/// X must meet Penrose's four conditions, and is judged as a [`projector`] is: a cut-off may drop
/// the singular values that rounding cannot tell from zero, and no others.
pub fn pinv(a: impl Array<Entry: Scalar>, got: impl Array<Entry: Float>) -> Report {
    Report::of("pinv", |report| {
        let (a, got) = (report.input_matrix(a)?, Computed::read("the pseudo-inverse", got)?);
        let allowed = got.precision.allowance(a.rows().max(a.cols()));
        report.compare(&got, a.pinv()?, Tolerance::normwise(allowed.clone()))?;
        let Ok(x) = got.finite("the pseudo-inverse") else { return Ok(()) };
        let x = x.to_matrix()?;
        let (ax, xa) = (a.times(&x)?, x.times(&a)?);
        let residual = asymmetry(&ax)?
            .max(asymmetry(&xa)?)
            .max(relative_change(&a, &ax.times(&a)?)?)
            .max(relative_change(&x, &x.times(&ax)?)?);
        Ok(weigh(report, &a, &ax, residual, &allowed, largest_entry(&a) * largest_entry(&x))?)
    })
}

fn largest_entry(matrix: &Matrix) -> Rational {
    matrix.entries().map(|entry| entry.abs()).max().unwrap_or_default()
}

fn asymmetry(matrix: &Matrix) -> Result<Rational> {
    Ok(largest_entry(&matrix.minus(&matrix.transpose())?))
}

/// The distance of a multiple of `original` from it, which is 0 if `original` is.
fn relative_change(original: &Matrix, multiple: &Matrix) -> Result<Rational> {
    Ok(largest_entry(&multiple.minus(original)?)
        .checked_div(&largest_entry(original))
        .unwrap_or_default())
}

/// Judges a result by its `residual` in the defining equations, and by the rank of the projector
/// that it implies. `growth` is the condition number that the result itself shows.
fn weigh(
    report: &mut Report,
    a: &Matrix,
    projector: &Matrix,
    residual: Rational,
    allowed: &Rational,
    growth: Rational,
) -> Result<()> {
    let values = spectrum::singular_values(a)?;
    let norm = values.first().map(ceiling).unwrap_or_default();
    let (numerical, exact) = (count_above(&values, &(&norm * allowed))?, a.rank()?);
    let condition_at = |rank: usize| {
        rank.checked_sub(1).map_or(Rational::ONE, |last| &norm / ceiling(&values[last]))
    };
    // Past this residual a result has too few digits to be called right, whatever the condition.
    let passable =
        (allowed * condition_at(numerical)).min(Rational::new(1, 1000).max(allowed.clone()));
    let explicable = allowed * condition_at(numerical).max(growth.min(condition_at(exact)));
    let trace: Rational = (0..projector.rows()).map(|at| projector.get(at, at)).sum();
    let kept = (trace + Rational::new(1, 2)).floor();
    let keeps_rank = Rational::from(numerical) <= kept && kept <= exact.into();

    let size = brief(&residual);
    let (verdict, reason) = if residual > explicable {
        let allowed = brief(&explicable);
        (
            Verdict::Fail,
            format!("the residual {size} is beyond {allowed}: the algorithm is at fault"),
        )
    } else if residual > passable {
        (
            Verdict::Undecided,
            format!("the residual {size} is large, but so is the condition number"),
        )
    } else if keeps_rank {
        let allowed = brief(&passable);
        (
            Verdict::Pass,
            format!("the residual {size} is within {allowed}: any larger error is the problem's"),
        )
    } else {
        (Verdict::Fail, format!("the result has rank {kept}: the algorithm is at fault"))
    };
    if numerical < exact || !keeps_rank {
        report.note(format!("the exact rank is {exact}, and the numerical rank {numerical}"));
    }
    (report.stability, report.backward_error) =
        (Some(Finding { verdict, reason }), Some(Real::from(residual)));
    Ok(())
}
