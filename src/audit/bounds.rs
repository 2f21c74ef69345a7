//! Audits of ξ, of the lower bounds on the calibration function, and of the tree closed forms.

use super::array::{Array, Computed, describe};
use super::comparison::ceiling;
use super::display::brief;
use super::report::Finding;
use super::{Float, Report, Tolerance, Verdict};
use crate::calibration::Setting;
use crate::error::require;
use crate::metric::Scalar;
use crate::{Extended, Rational, Result, loss, spectrum};

/// The relative error that rounding may leave in the projector on the scores, and the largest loss.
fn setting_scales(setting: &Setting, got: &Computed) -> Result<(Rational, Rational)> {
    let (loss, scores) = (setting.loss(), setting.scores());
    let condition =
        if scores.rank()? == 0 { Rational::ONE } else { ceiling(&spectrum::cond_on_span(scores)?) };
    // However ill-conditioned the scores are, a result must have some digits to pass.
    let allowed = (got.precision.allowance(loss.rows()) * condition).min(Rational::new(1, 1000));
    Ok((allowed, Rational::ratio(loss.numerators().largest(), loss.denominator().clone())))
}

/// Audits ξ_ij(v), to an absolute 30kε · κ(F) · L_max · (1 + |v|): it is a difference, and often 0.
pub fn xi(setting: &Setting, i: usize, j: usize, v: impl Scalar, got: impl Float) -> Report {
    Report::of(format!("xi(i={i}, j={j})"), |report| {
        let (v, got) = (report.input_scalar("v", &v)?, Computed::scalar(got));
        let (allowed, largest_loss) = setting_scales(setting, &got)?;
        let tolerance = Tolerance::absolute(allowed * largest_loss * (Rational::ONE + v.abs()));
        report.compare(&got, setting.xi(i, j, &v)?, tolerance)
    })
}

/// Audits Theorem 3's bound (Eq. 12). Since it can jump, and vanish by cancellation, it also passes
/// if it is the bound at an ε that is within 30kε · κ(F) · L_max of the one given.
pub fn lower_bound(setting: &Setting, eps: impl Scalar, got: impl Float) -> Report {
    Report::of("lower_bound", |report| {
        let (eps, got) = (report.input_scalar("eps", &eps)?, Computed::scalar(got));
        let (allowed, scale) = setting_scales(setting, &got)?;
        increasing(report, |eps| Ok(setting.lower_bound(eps)?.value), &eps, &got, &allowed, &scale)
    })
}

/// Audits Theorem 3's bound at one v (Eq. 13, for v = 1), as [`lower_bound`] does.
pub fn lower_bound_at(
    setting: &Setting,
    eps: impl Scalar,
    v: impl Scalar,
    got: impl Float,
) -> Report {
    Report::of("lower_bound_at", |report| {
        let (eps, v) = (report.input_scalar("eps", &eps)?, report.input_scalar("v", &v)?);
        let got = Computed::scalar(got);
        let (allowed, scale) = setting_scales(setting, &got)?;
        increasing(
            report,
            |eps| Ok(setting.lower_bound_at(eps, &v)?.value),
            &eps,
            &got,
            &allowed,
            &scale,
        )
    })
}

/// Audits [`loss::tree_bound`] (Eq. 14), as [`lower_bound`] does, with 30ε for each level.
pub fn tree_bound(
    branching: &[usize],
    alpha: impl Array<Entry: Scalar>,
    s0: usize,
    eps: impl Scalar,
    got: impl Float,
) -> Report {
    Report::of(format!("tree_bound(s0={s0})"), |report| {
        let alpha = tree_inputs(report, branching, alpha)?;
        let (eps, got) = (report.input_scalar("eps", &eps)?, Computed::scalar(got));
        let bound = |eps: &Rational| Ok(loss::tree_bound(branching, &alpha, s0, eps)?.into());
        increasing(
            report,
            bound,
            &eps,
            &got,
            &got.precision.allowance(alpha.len()),
            &alpha.iter().sum(),
        )
    })
}

/// Audits [`loss::tree_max_distance`], to a relative 30ε for each level.
pub fn tree_max_distance(
    branching: &[usize],
    alpha: impl Array<Entry: Scalar>,
    s0: usize,
    got: impl Float,
) -> Report {
    tree_distance("tree_max_distance", loss::tree_max_distance, branching, alpha, s0, got)
}

/// Audits [`loss::tree_mean_distance`], to a relative 30ε for each level.
pub fn tree_mean_distance(
    branching: &[usize],
    alpha: impl Array<Entry: Scalar>,
    s0: usize,
    got: impl Float,
) -> Report {
    tree_distance("tree_mean_distance", loss::tree_mean_distance, branching, alpha, s0, got)
}

fn tree_distance(
    name: &str,
    closed_form: fn(&[usize], &[Rational], usize) -> Result<Rational>,
    branching: &[usize],
    alpha: impl Array<Entry: Scalar>,
    s0: usize,
    got: impl Float,
) -> Report {
    Report::of(format!("{name}(s0={s0})"), |report| {
        let (alpha, got) = (tree_inputs(report, branching, alpha)?, Computed::scalar(got));
        let tolerance = Tolerance::relative(got.precision.allowance(alpha.len()));
        report.compare(&got, closed_form(branching, &alpha, s0)?, tolerance)
    })
}

fn tree_inputs(
    report: &mut Report,
    branching: &[usize],
    alpha: impl Array<Entry: Scalar>,
) -> Result<Vec<Rational>> {
    report.record("branching", branching)?;
    let alpha = report.input("alpha", alpha)?;
    require!(alpha.shape.len() == 1, Shape: "alpha is {}, and must be a vector", describe(&alpha.shape));
    Ok(alpha.entries)
}

/// Compares with a `bound` that does not decrease, and excuses a result that lies between its
/// values at ε ± `allowed` · `scale`.
fn increasing(
    report: &mut Report,
    bound: impl Fn(&Rational) -> Result<Extended>,
    eps: &Rational,
    got: &Computed,
    allowed: &Rational,
    scale: &Rational,
) -> Result<(), Finding> {
    report.compare(got, bound(eps)?, Tolerance::relative(allowed.clone()))?;
    let Some(got) = got.table.entries[0].as_ref().filter(|_| report.verdict() != Verdict::Pass)
    else {
        return Ok(());
    };
    let shift = allowed * scale;
    let low = bound(&(eps - &shift).positive_part())?.map(|low| low * (Rational::ONE - allowed));
    // The bounds are squares, so where one is 0 rounding leaves the square of the shift.
    let high =
        bound(&(eps + &shift))?.map(|high| high * (Rational::ONE + allowed) + shift.square());
    let (verdict, which) =
        if (low..=high).contains(got) { (Verdict::Pass, "some") } else { (Verdict::Fail, "no") };
    let reason =
        format!("the result is the bound at {which} ε within {} of this one", brief(&shift));
    report.stability = Some(Finding { verdict, reason });
    Ok(())
}
