//! Audits of ξ, of the lower bounds on the calibration function, and of the tree closed forms.

use crate::audit::array::{Array, describe};
use crate::audit::computed::Computed;
use crate::audit::figures::brief;
use crate::audit::magnitude::{ceiling, largest_entry, share};
use crate::audit::precision::Float;
use crate::audit::report::Report;
use crate::audit::threshold::{has_enough_digits, lapack_allowance, near_enough, three_digits};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::calibration::Setting;
use crate::error::require;
use crate::metric::Scalar;
use crate::{Extended, Rational, Result, loss, spectrum};

/// Two figures: the relative error that rounding may leave in the projector on the scores, which is
/// 30kε · κ(F) but at most 1/1000; and the largest loss.
fn setting_scales(setting: &Setting, got: &Computed) -> Result<(Rational, Rational)> {
    let loss = setting.loss();
    let scores = setting.scores();
    let condition =
        if scores.rank()? == 0 { Rational::ONE } else { ceiling(&spectrum::cond_on_span(scores)?) };
    let most = three_digits().max(near_enough(got.precision));
    let allowed = (lapack_allowance(got.precision, loss.rows()) * condition).min(most);
    Ok((allowed, largest_entry(loss)))
}

/// Audits ξ_ij(v), to an absolute 30kε · κ(F) · L_max · (1 + |v|): it is a difference, and often 0.
/// A result within this that has fewer than three right digits is undecided, unless ξ is as small
/// as one rounding error.
pub fn xi(setting: &Setting, i: usize, j: usize, v: impl Scalar, got: impl Float) -> Report {
    Report::of(format!("xi(i={i}, j={j})"), |report| {
        let v = report.input_scalar("v", &v)?;
        let got = Computed::scalar(got);
        let (allowed, largest_loss) = setting_scales(setting, &got)?;
        let scale = largest_loss * (Rational::ONE + v.abs());
        let exact = setting.xi(i, j, &v)?;
        if exact.abs() <= got.precision.epsilon() * &scale {
            return report.compare(&got, exact, Tolerance::absolute(allowed * scale));
        }
        report.compare_number(&got, exact, Tolerance::absolute(allowed * scale))
    })
}

/// Audits Theorem 3's bound (Eq. 12). The bound can jump as `eps` moves, and vanish by
/// cancellation. So a result fails only if it is not the bound at any `eps` within 30kε · κ(F) ·
/// L_max of the one given. It passes with three right digits, or on the other side of a jump; else
/// it is undecided.
pub fn lower_bound(setting: &Setting, eps: impl Scalar, got: impl Float) -> Report {
    Report::of("lower_bound", |report| {
        let eps = report.input_scalar("eps", &eps)?;
        let got = Computed::scalar(got);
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
        let eps = report.input_scalar("eps", &eps)?;
        let v = report.input_scalar("v", &v)?;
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
        let eps = report.input_scalar("eps", &eps)?;
        let got = Computed::scalar(got);
        let bound = |eps: &Rational| Ok(loss::tree_bound(branching, &alpha, s0, eps)?.into());
        increasing(
            report,
            bound,
            &eps,
            &got,
            &lapack_allowance(got.precision, alpha.len()),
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
        let alpha = tree_inputs(report, branching, alpha)?;
        let got = Computed::scalar(got);
        let tolerance = Tolerance::relative(lapack_allowance(got.precision, alpha.len()));
        report.compare_number(&got, closed_form(branching, &alpha, s0)?, tolerance)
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

/// Compares with a `bound` that does not decrease as `eps` grows. Rounding may move `eps` by
/// `allowed` · `scale`, and the value by the share `allowed` of itself.
fn increasing(
    report: &mut Report,
    bound: impl Fn(&Rational) -> Result<Extended>,
    eps: &Rational,
    got: &Computed,
    allowed: &Rational,
    scale: &Rational,
) -> Result<(), Finding> {
    let exact = bound(eps)?;
    report.compare(
        got,
        &exact,
        Tolerance::relative(allowed.clone().min(near_enough(got.precision))),
    )?;
    let Some(value) = got.table.entries[0].as_ref().filter(|_| report.verdict() != Verdict::Pass)
    else {
        return Ok(());
    };
    let is_explained_by = |allowed: &Rational| -> Result<bool> {
        let shift = allowed * scale;
        let low =
            bound(&(eps - &shift).positive_part())?.map(|low| low * (Rational::ONE - allowed));
        // The bounds are squares, so where one is 0 rounding leaves the square of the shift.
        let high =
            bound(&(eps + &shift))?.map(|high| high * (Rational::ONE + allowed) + shift.square());
        Ok((low..=high).contains(value))
    };
    let is_convincing = || match (value.finite(), exact.finite()) {
        (Some(value), Some(exact)) if !value.is_zero() && !exact.is_zero() => {
            Ok(has_enough_digits(got, &share(&(value - exact).abs(), exact)))
        }
        // One of them is 0 or infinite: a jump lies between, and it must be very near.
        _ => is_explained_by(&allowed.clone().min(near_enough(got.precision))),
    };
    let within = format!("ε within {} of this one", brief(&(allowed * scale)));
    report.stability = Some(if !is_explained_by(allowed)? {
        Finding {
            excess: report.excess(),
            ..Finding::fault(format!("the result is the bound at no {within}"))
        }
    } else if is_convincing()? {
        Finding::new(Verdict::Pass, format!("the result is the bound at some {within}"))
    } else {
        let reason =
            format!("the result is the bound at some {within}, but far from the bound at this one");
        Finding::new(Verdict::Undecided, reason)
    });
    Ok(())
}
