//! Values that are only enclosed, and bounds on the regret. All are rounded outwards, so that what
//! is printed is true.

use std::fmt;

use serde::{Serialize, Serializer};

use super::json;
use super::spelling::DIGITS;
use crate::calibration::{Enclosed, Setting};
use crate::typeset::Token::{Decimal, Exponent, Name, Signs};
use crate::typeset::{Phrase, phrase};
use crate::{Extended, Rational, Real, Result};

/// The significant digits that are kept of a bound.
const KEPT: usize = 9;

/// Proved bounds on a value. Each is a decimal of at most nine digits, or infinite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The value is this or more.
    #[serde(serialize_with = "as_decimal")]
    pub lower: Extended,
    /// The value is this or less.
    #[serde(serialize_with = "as_decimal")]
    pub upper: Extended,
}

/// A number that has at most [`KEPT`] digits, in full.
fn decimal(value: &Extended) -> String {
    let Some(value) = value.finite() else { return value.to_string() };
    let digits = (1..KEPT).find(|&digits| value.ceil_to_digits(digits) == *value).unwrap_or(KEPT);
    let whole = value.is_integer().then(|| value.to_string()).filter(|whole| whole.len() <= KEPT);
    whole.unwrap_or_else(|| value.to_decimal(digits))
}

fn as_decimal<S: Serializer>(value: &Extended, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&decimal(value))
}

impl Bounds {
    pub(super) fn point(value: Extended) -> Self {
        Self { lower: value.clone(), upper: value }
    }

    /// An exact value is kept as it is.
    pub(super) fn of(enclosed: &Enclosed) -> Self {
        let bounds = Self { lower: enclosed.lower.clone(), upper: enclosed.upper.clone() };
        if bounds.exact().is_some() { bounds } else { bounds.widened(KEPT) }
    }

    pub(super) fn exact(&self) -> Option<&Extended> {
        (self.lower == self.upper).then_some(&self.lower)
    }

    fn widened(&self, digits: usize) -> Self {
        Self {
            lower: self.lower.clone().map(|lower| -(-lower).ceil_to_digits(digits)),
            upper: self.upper.clone().map(|upper| upper.ceil_to_digits(digits)),
        }
    }

    /// The upper bound, rounded up to a few digits.
    pub(super) fn ceiling(&self) -> String {
        decimal(&self.widened(DIGITS).upper)
    }

    pub(super) fn phrase(&self) -> Phrase {
        let lower = decimal(&self.widened(DIGITS).lower);
        phrase![Signs("["), Decimal(lower), Signs(", "), Decimal(self.ceiling()), Signs("]")]
    }
}

impl fmt::Display for Bounds {
    /// Writes `[0.1308, 0.1309]`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phrase().fmt(f)
    }
}

/// The inequality regret ≤ c · excess^p, where the regret is the excess task risk and the excess is
/// that of the surrogate risk. It holds for all scores, and all distributions that count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RegretBound {
    /// p: the largest up to 1 for which a bound is proved.
    #[serde(serialize_with = "json::text")]
    pub exponent: Rational,
    /// c, rounded up to four digits.
    #[serde(serialize_with = "factor_as_decimal")]
    pub factor: Rational,
    /// Whether c is proved to be within 0.5% of the least for this p.
    pub is_best: bool,
}

fn factor_as_decimal<S: Serializer>(factor: &Rational, to: S) -> Result<S::Ok, S::Error> {
    as_decimal(&factor.clone().into(), to)
}

impl RegretBound {
    pub(super) fn find(setting: &Setting, bits: u32) -> Result<Option<Self>> {
        let Some(power) = setting.best_power()? else { return Ok(None) };
        // With p above 1, the bound would not hold on average over the inputs.
        let power = power.max(Rational::ONE);
        let (constant, is_best) = if setting.is_exact() {
            (setting.regret_constant(&power)?, true)
        } else {
            let Enclosed { lower, upper, .. } = setting.enclose_regret_constant(&power, bits)?;
            let is_best = lower.map(|lower| lower * Rational::new(251, 250)) >= upper;
            (upper.map(Real::from), is_best)
        };
        let Extended::Finite(constant) = constant else { return Ok(None) };
        let exponent = Rational::ONE / power;
        let root = constant.powf(&exponent.clone().into())?;
        let factor = Enclosed::around(&root.into(), 64)?.upper;
        Ok(factor.finite().map(|factor| Self {
            exponent,
            factor: factor.ceil_to_digits(DIGITS),
            is_best,
        }))
    }

    /// `1.415 · excess^(1/2)`.
    pub(super) fn right_side(&self) -> Phrase {
        let factor = Decimal(decimal(&self.factor.clone().into()));
        let linear = phrase![factor, Signs(" · "), Name("excess")];
        match self.exponent == Rational::ONE {
            true => linear,
            false => phrase![linear, Exponent(self.exponent.clone())],
        }
    }

    pub(super) fn phrase(&self) -> Phrase {
        phrase![Name("regret"), Signs(" ≤ "), self.right_side()]
    }
}

impl fmt::Display for RegretBound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phrase().fmt(f)
    }
}
