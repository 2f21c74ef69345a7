//! Evidence for all of H: arcs of worst cases, and for each pair multipliers that move with ε.

use super::hinge::{self, Question};
use super::setting::{conventions, never, pieces, scaled, subject, symmetries};
use super::span::SpanEvidence;
use super::text::Certificate;
use crate::calibration::Setting;
use crate::{Result, control};

/// A certificate of [`Setting::curve`].
///
/// ```
/// use calibrex::calibration::Setting;
/// use calibrex::{Matrix, certificate, loss};
///
/// let setting = Setting::new(loss::zero_one_loss(3)?, &Matrix::identity(3)?)?;
/// let certificate = certificate::curve(&setting)?;
/// assert!(certificate.statement().ends_with("= 1/12*eps^2 on (0, 1], inf on (1, inf)"));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn curve(setting: &Setting) -> Result<Certificate> {
    if setting.surrogate().is_polyhedral() {
        return hinge::write(setting, Question::Curve);
    }
    let mut text = format!("curve {}{}\n", subject(setting)?, conventions(setting));
    let evidence = setting.evidence_for_curve()?;
    let span = SpanEvidence::new(setting.scores())?;
    text += &span.text;
    text += &pieces(setting, &span, &evidence.cover, |_| Ok(String::new()))?;
    text += &symmetries(&evidence.symmetries);
    text += &never(setting)?;
    for (pair, stretches) in &evidence.bounds {
        control::poll()?;
        text += &format!("pair {} {}\n", pair.better, pair.chosen);
        for stretch in stretches {
            text += &format!("to {}\n", stretch.to);
            for end in &stretch.ends {
                text += &format!("  {} {}\n", end.v, scaled(&end.weights)?);
            }
        }
    }
    Certificate::of_version_2(&text)
}
