//! How the values in a report are serialized: exact numbers as strings.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::spelling::rounded;
use crate::calibration::{Curve, Piece};
use crate::{Extended, Rational, Real};

type Written<S> = Result<<S as Serializer>::Ok, <S as Serializer>::Error>;

pub(super) fn text<S: Serializer>(value: &impl Display, to: S) -> Written<S> {
    to.collect_str(value)
}

pub(super) fn optional_text<S: Serializer>(value: &Option<impl Display>, to: S) -> Written<S> {
    value.as_ref().map(ToString::to_string).serialize(to)
}

pub(super) fn texts<S: Serializer>(values: &[Rational], to: S) -> Written<S> {
    to.collect_seq(values.iter().map(Rational::to_string))
}

pub(super) fn irrational<S: Serializer>(value: &Option<Extended<Real>>, to: S) -> Written<S> {
    value.as_ref().map(rounded).serialize(to)
}

#[derive(Serialize)]
struct PieceRecord {
    start: String,
    end: String,
    coefficients: [String; 3],
}

#[derive(Serialize)]
struct CurveRecord {
    pieces: Vec<PieceRecord>,
    end: String,
}

pub(super) fn curve<S: Serializer>(curve: &Option<Curve>, to: S) -> Written<S> {
    let piece = |piece: &Piece| PieceRecord {
        start: piece.start().to_string(),
        end: piece.end().to_string(),
        coefficients: piece.coefficients().each_ref().map(Rational::to_string),
    };
    let record = |curve: &Curve| CurveRecord {
        pieces: curve.pieces().iter().map(piece).collect(),
        end: curve.end().to_string(),
    };
    curve.as_ref().map(record).serialize(to)
}
