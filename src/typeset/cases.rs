//! A curve, as a formula for each stretch of ε.

use std::fmt;

use itertools::Itertools;

use super::phrase::Token::{Decimal, Signs};
use super::phrase::{Phrase, phrase};
use super::table::write_columns;
use crate::Rational;
use crate::calibration::{Curve, Piece};

/// The value on (`start`, `end`].
pub(crate) struct Case {
    pub(crate) value: Phrase,
    pub(crate) start: Phrase,
    pub(crate) end: Phrase,
}

/// A function that is 0 at 0, then has these cases, and is +∞ above `end`. It displays as indented
/// columns, with a line break before each row.
pub(crate) struct Cases {
    cases: Vec<Case>,
    end: Phrase,
    /// Whether the first formula is right at 0 too.
    includes_zero: bool,
}

/// The formula of a piece. `size` writes the absolute value of a coefficient.
pub(crate) fn polynomial(piece: &Piece, mut size: impl FnMut(&Rational) -> Phrase) -> Phrase {
    let terms = piece.coefficients().iter().zip(["", " ε", " ε²"]).rev();
    let terms = terms.filter(|(value, _)| !value.is_zero()).collect_vec();
    if terms.is_empty() {
        return phrase![&Rational::ZERO];
    }
    let term = |(index, (value, power)): (usize, (&Rational, &'static str))| {
        let sign = Signs(match (index, value.is_negative()) {
            (0, false) => "",
            (0, true) => "-",
            (_, false) => " + ",
            (_, true) => " - ",
        });
        match size(&value.abs()) {
            one if one.to_string() == "1" && !power.is_empty() => {
                phrase![sign, Signs(power.trim())]
            }
            size => phrase![sign, size, Signs(power)],
        }
    };
    terms.into_iter().enumerate().map(term).collect()
}

impl Cases {
    /// `cases` and `end` are those of the curve, as they are to be written.
    pub(crate) fn new(curve: &Curve, cases: Vec<Case>, end: Phrase) -> Self {
        let includes_zero =
            curve.pieces().first().is_some_and(|first| first.coefficients()[0].is_zero());
        Self { cases, end, includes_zero }
    }

    /// Each value and its condition. Exactly one condition holds at each ε ≥ 0.
    pub(super) fn conditions(&self) -> Vec<[Phrase; 2]> {
        let zero = [phrase![&Rational::ZERO], phrase![Signs("ε = 0")]];
        let stretch = |(index, Case { value, start, end }): (usize, &Case)| {
            let between =
                if index == 0 && self.includes_zero { " ≤ ε ≤ " } else { " < ε ≤ " };
            [value.clone(), phrase![start.clone(), Signs(between), end.clone()]]
        };
        let tail =
            [phrase![Signs("+"), Decimal("inf".into())], phrase![Signs("ε > "), self.end.clone()]];
        let stretches = self.cases.iter().enumerate().map(stretch);
        (!self.includes_zero).then_some(zero).into_iter().chain(stretches).chain([tail]).collect()
    }
}

impl fmt::Display for Cases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Case { value, start, end }: &Case| {
            vec![format!("  on ({start}, {end}]"), value.to_string()]
        };
        let tail = vec![format!("  above {}", self.end), "inf".into()];
        write_columns(f, &self.cases.iter().map(row).chain([tail]).collect_vec())
    }
}
