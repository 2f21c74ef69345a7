//! The report as JSON: exact numbers as strings, and `null` for what was left out.

use itertools::Itertools;
use serde_json::{Value, json};

use super::text::decimal;
use super::{Report, Row, Section};
use crate::calibration::{Curve, Piece};
use crate::loss::Loss;
use crate::{Extended, Rational, Real};

fn strings(values: &[Rational]) -> Vec<String> {
    values.iter().map(Rational::to_string).collect()
}

fn string(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// A value that is in general irrational, correctly rounded.
pub(super) fn rounded(value: &Extended<Real>) -> String {
    value.finite().map_or_else(|| value.to_string(), |value| decimal(value, 17))
}

fn curve(curve: &Curve) -> Value {
    let piece = |piece: &Piece| {
        let (start, end) = (piece.start().to_string(), piece.end().to_string());
        json!({"start": start, "end": end, "coefficients": strings(piece.coefficients())})
    };
    json!({"pieces": curve.pieces().iter().map(piece).collect_vec(), "end": curve.end().to_string()})
}

fn row(row: &Row) -> Value {
    json!({
        "eps": row.eps.to_string(),
        "calibration": string(row.calibration.as_ref()),
        "bound": string(row.bound.as_ref()),
        "sample_complexity": row.sample_complexity.as_ref().map(rounded),
    })
}

fn worst_case(section: &Section, loss: &Loss) -> Option<Value> {
    let (case, witness) = (section.level.as_ref()?.worst_case.as_ref()?, section.witness(loss)?);
    let prediction = |index: usize, (name, risk): (String, Rational)| json!({"index": index, "name": name, "risk": risk.to_string()});
    let label = |(index, name, mass): (usize, String, Rational)| json!({"index": index, "name": name, "probability": mass.to_string()});
    Some(json!({
        "chosen": prediction(case.pair.chosen, witness.chosen),
        "better": prediction(case.pair.better, witness.better),
        "labels": witness.labels.into_iter().map(label).collect_vec(),
        "q": strings(&case.q),
        "f": strings(&case.f),
    }))
}

impl Report {
    pub(crate) fn to_json(&self) -> Value {
        let request = &self.request;
        let matrix = |source: &str, matrix: &crate::Matrix, which: usize| {
            let rank = self.ranks.map(|ranks| ranks[which]);
            json!({"source": source, "rows": matrix.rows(), "columns": matrix.cols(), "rank": rank})
        };
        let sections = self.sections.iter().map(|section| {
            let level = section.level.as_ref().map(|level| &level.value);
            json!({
                "surrogate": section.surrogate.to_string(),
                "consistent": level.map(Rational::is_zero),
                "level": string(level),
                "worst_case": worst_case(section, &request.loss),
                "values": section.rows.iter().map(row).collect_vec(),
                "curve": section.curve.as_ref().map(curve),
                "bound_curve": section.bound_curve.as_ref().map(curve),
            })
        });
        let trade_off = self.trade_off.iter().map(|row| {
            json!({
                "depth": row.depth,
                "blocks": row.blocks,
                "level": row.level.to_string(),
                "weight": string(row.weight.as_ref().map(|weight| &weight.value)),
                "eps": string(row.weight.as_ref().and_then(|weight| weight.eps.as_ref())),
            })
        });
        let left_out = self
            .left_out
            .iter()
            .map(|part| json!({"what": part.what, "reason": part.reason.to_string()}));
        json!({
            "loss": matrix(&request.loss_source, &request.loss, 0),
            "scores": matrix(&request.scores_source, &request.scores, 1),
            "ties": request.ties.to_string(),
            "baseline": request.baseline.to_string(),
            "radius": request.radius.to_string(),
            "q_max": request.q_max.to_string(),
            "surrogates": sections.collect_vec(),
            "trade_off": trade_off.collect_vec(),
            "left_out": left_out.collect_vec(),
        })
    }
}
