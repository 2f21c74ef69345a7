//! Evidence for H and for the level: the worst case, and a dual bound for one pair of each orbit.

use super::hinge::{self, Question};
use super::setting::{conventions, never, subject, symmetries, whole, worst_case};
use super::span::SpanEvidence;
use super::text::Certificate;
use crate::calibration::{DualBound, Evidence, Setting};
use crate::{Rational, Result, control};

/// A certificate of [`Setting::calibration`].
pub fn calibration(setting: &Setting, eps: &Rational) -> Result<Certificate> {
    if setting.surrogate().is_polyhedral() {
        return hinge::write(setting, Question::Calibration(eps));
    }
    let subject = subject(setting)?;
    let evidence = setting.evidence_for_calibration(eps)?;
    let claim = format!(
        "calibration {subject}{eps} {}\n= {}\n",
        conventions(setting),
        evidence.attained.value
    );
    if eps.is_zero() {
        return Certificate::new(&claim);
    }
    // The bound does not change if λ and v are scaled together.
    Certificate::new(&(claim + &reasons(setting, &evidence, |v, scale| v * scale)?))
}

/// A certificate of [`Setting::level`].
pub fn level(setting: &Setting) -> Result<Certificate> {
    if setting.surrogate().is_polyhedral() {
        return hinge::write(setting, Question::Level);
    }
    let subject = subject(setting)?;
    let evidence = setting.evidence_for_level()?;
    let claim = format!("level {subject}{}\n= {}\n", conventions(setting), evidence.attained.value);
    Certificate::new(
        &(claim + &reasons(setting, &evidence, |v, scale| Rational::ONE / (v * scale))?),
    )
}

/// Everything after the claim. `slope` gives a pair's number from its v and its weights' factor.
fn reasons<T>(
    setting: &Setting,
    evidence: &Evidence<T>,
    slope: fn(&Rational, Rational) -> Rational,
) -> Result<String> {
    let span = SpanEvidence::new(setting.scores())?;
    let mut text = span.text.clone();
    if let Some(worst) = &evidence.attained.worst_case {
        text += &worst_case(setting, &span, worst)?;
    }
    text += &symmetries(&evidence.symmetries);
    text += &never(setting)?;
    for DualBound { pair, weights, v } in &evidence.bounds {
        control::poll()?;
        let (weights, scale) = whole(weights)?;
        text += &format!("pair {} {} {} {weights}\n", pair.better, pair.chosen, slope(v, scale));
    }
    Ok(text)
}
