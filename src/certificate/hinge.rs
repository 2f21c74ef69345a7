//! Evidence for a convex piecewise linear surrogate. It always shows all of H, from which the
//! checker reads off the level or one value.

use super::setting::{conventions, never, pieces, require_plain, scaled, subject};
use super::span::SpanEvidence;
use super::text::{Certificate, entries};
use crate::calibration::{Floor, Setting};
use crate::{Matrix, Rational, Result, control};

pub(super) enum Question<'a> {
    Curve,
    Level,
    Calibration(&'a Rational),
}

pub(super) fn write(setting: &Setting, question: Question) -> Result<Certificate> {
    require_plain(setting)?;
    let (kind, eps) = match question {
        Question::Curve => ("curve", String::new()),
        Question::Level => ("level", String::new()),
        // The solver refuses a negative ε.
        Question::Calibration(eps) => {
            setting.calibration(eps).map(|_| ("calibration", format!("{eps} ")))?
        }
    };
    let (admitted, mut evidence) = setting.evidence_for_hinge()?;
    // The user's own scores stand in the statement, unless the surrogate admits only some of them.
    let setting = match admitted.scores().cols() == setting.scores().rank()? {
        true => setting.clone().with_surrogate(admitted.surrogate().clone()),
        false => admitted,
    };
    let span = SpanEvidence::new(setting.scores())?;
    let mut text =
        format!("polyhedral {kind} {}{eps}{}\n", subject(&setting)?, conventions(&setting));
    text += &span.text;
    text += &format!("maxima {} {} ", evidence.maxima.weights.cols(), evidence.maxima.width);
    text += &(entries(&evidence.maxima.pieces) + &entries(&evidence.maxima.weights));
    text += &pieces(&setting, &span, &evidence.cover, |arc| {
        arc.cases.iter().map(|case| Ok(shares(&evidence.overall.floor(&case.q)?)? + "\n")).collect()
    })?;
    text += &format!("scores {}\n", evidence.scores.len());
    for f in &evidence.scores {
        text += &span.theta(f)?;
    }
    for (chosen, floors) in &evidence.floors {
        text += &format!("floors {chosen}\n");
        text += &floors.iter().map(floor).collect::<Result<String>>()?;
    }
    text += &never(&setting)?;
    for (pair, splits) in &evidence.splits {
        text += &format!("pair {} {}\n", pair.better, pair.chosen);
        for split in splits {
            let [a, b] = split.edge;
            text += &format!("split {a} {b} {} {}", split.weight, floor(&split.floor)?);
        }
    }
    Certificate::of_version_2(&text)
}

fn shares(floor: &Floor) -> Result<String> {
    control::poll()?;
    let row = Matrix::from_rows([floor.shares.clone()])?;
    Ok(entries(&row).trim_end().replace("\n ", " "))
}

fn floor(floor: &Floor) -> Result<String> {
    Ok(format!("{}  {}\n", shares(floor)?, scaled(&floor.rivals)?))
}
