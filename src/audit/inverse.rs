//! Audits of projectors and pseudo-inverses, which jump when the rank does.

use super::array::{Array, Computed};
use super::comparison::ceiling;
use super::display::brief;
use super::report::Finding;
use super::spectral::count_above;
use super::{Float, Measure, Report, Tolerance, Verdict};
use crate::metric::Scalar;
use crate::{Matrix, Rational, Result, spectrum};

/// Audits the orthogonal projector P on the column span of A.
///
/// P passes within 30nεκ of the exact projector, normwise. It also passes if it is symmetric and
/// idempotent with PA = A to that accuracy, with a rank between the numerical and the exact rank
/// of A: so the projector of a nearby matrix of lower rank is right. The residual in these
/// equations stands for the backward error. An error above 1/1000 that κ explains is undecided.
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
/// X is judged as a [`projector`] is, with Penrose's four conditions as its equations. A cut-off may drop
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

/// Judges a result by its distance from the exact one, or else by its `residual` in the defining
/// equations and the rank of the `projector` that it implies. `growth` is the condition number
/// that the result itself shows.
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
    // Past this error a result has too few digits to be called right, whatever the condition.
    let passable =
        (allowed * condition_at(numerical)).min(Rational::new(1, 1000).max(allowed.clone()));
    let explicable = allowed * condition_at(numerical).max(growth.min(condition_at(exact)));
    report.comparisons[0].tolerance = Tolerance::normwise(passable.clone());
    let distance = report.comparisons[0].error(Measure::Normwise)?.map(|error| ceiling(&error));
    let is_explicable =
        residual <= explicable || (numerical == exact && distance <= explicable.clone().into());
    let trace: Rational = (0..projector.rows()).map(|at| projector.get(at, at)).sum();
    let kept = (trace + Rational::new(1, 2)).floor();
    let keeps_rank = Rational::from(numerical) <= kept && kept <= exact.into();

    let (verdict, reason) = if !is_explicable {
        (Verdict::Fail, format!("is beyond {}: the algorithm is at fault", brief(&explicable)))
    } else if residual > passable {
        (Verdict::Undecided, "is large, but so is the condition number".into())
    } else if keeps_rank {
        (Verdict::Pass, format!("is within {}: the rest is due to conditioning", brief(&passable)))
    } else {
        (Verdict::Fail, format!("is small, but the result has rank {kept}"))
    };
    if numerical < a.rows().min(a.cols()) {
        report.note(format!("the exact rank is {exact}, and the numerical rank {numerical}"));
    }
    let reason = format!("the residual {} {reason}", brief(&residual));
    report.stability = Some(Finding { verdict, reason });
    report.backward_error = Some(residual.into());
    Ok(())
}
