//! The calibration function of a smooth surrogate, which is known only at the points asked for.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::calibration::Setting;
use crate::number::{Enclosure, FIRST_SEARCH_BITS};
use crate::{Extended, Rational, Result, control};

const SAMPLES: i64 = 4;

#[derive(Clone, Debug)]
pub(crate) struct SmoothCurve(pub(crate) Setting);

/// Bounds on H at one ε. They are equal if H is known exactly.
pub(crate) struct Sample {
    pub(crate) eps: Rational,
    pub(crate) lower: Extended,
    upper: Extended,
    digits: usize,
}

impl SmoothCurve {
    /// No regret is larger: the most that two predictions differ by on one label.
    pub(crate) fn largest_regret(&self) -> Rational {
        let loss = self.0.loss();
        let spread = |label| {
            let losses = (0..loss.rows()).map(|prediction| loss.get(prediction, label));
            losses.minmax().into_option().map(|(least, most)| most - least)
        };
        (0..loss.cols()).filter_map(spread).max().unwrap_or_default()
    }

    /// H at `count` evenly spaced points, to `digits` digits or to a few.
    pub(crate) fn samples(&self, count: i64, digits: Option<usize>) -> Result<Vec<Sample>> {
        let bits = digits.map_or(FIRST_SEARCH_BITS, |digits| (digits * 10 / 3 + 1) as u32);
        let end = self.largest_regret();
        let sample = |eps: Rational| {
            let bounds = control::quietly(|| self.0.enclose_calibration(&eps, bits))?;
            Ok(Sample {
                eps,
                lower: bounds.lower,
                upper: bounds.upper,
                digits: digits.unwrap_or(5),
            })
        };
        (1..=count).map(|step| &end * Rational::new(step, count)).dedup().map(sample).collect()
    }

    /// The few that stand for the curve where it is written out.
    pub(crate) fn shown_samples(&self, digits: Option<usize>) -> Result<Vec<Sample>> {
        self.samples(SAMPLES, digits)
    }
}

impl Sample {
    /// The exact value twice, or else the bounds as decimals that are rounded outward.
    pub(crate) fn ends(&self) -> [String; 2] {
        let spell = |end: &Extended, side: fn(&Enclosure) -> &Rational| match end {
            Extended::Finite(end) if self.lower != self.upper => {
                side(&Enclosure::point(end.clone()).to_digits(self.digits)).to_decimal(self.digits)
            }
            _ => end.to_string(),
        };
        [spell(&self.lower, Enclosure::lower), spell(&self.upper, Enclosure::upper)]
    }
}

impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [lower, upper] = self.ends();
        serializer.collect_map([("eps", self.eps.to_string()), ("lower", lower), ("upper", upper)])
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ends() {
            [lower, upper] if lower == upper => write!(f, "H({}) is {lower}", self.eps),
            [lower, upper] => write!(f, "H({}) is between {lower} and {upper}", self.eps),
        }
    }
}
