//! Rounding to decimals, floats and integers, and printing.

use std::fmt;

use super::Real;
use super::refinement::SPARE_BITS;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::number::{Integer, Rational, integer};
use crate::{Error, Result, limits};

/// Past 2^±this, every number rounds to the same float.
const FLOAT_EXPONENT: i64 = 2048;

fn near_a_boundary() -> Error {
    Error::Undecided("a number is too close to a rounding boundary".into())
}

/// About log₁₀ |`value`|, for a number that is not zero.
fn decimal_exponent(value: &Dyadic) -> Integer {
    let twos = value.exact_magnitude();
    let bits = integer::bits(&twos) + 8;
    let logarithm = Interval::of_integer(twos, bits).multiply(&Interval::ln_2(bits), bits);
    logarithm.divide(&Interval::ln_10(bits), bits).expect("log 10 is positive").ends()[0].floor()
}

/// Bounds on the ends of an interval, each as (x, k) for x · 10ᵏ, with an x that is short.
fn scientific_ends(interval: &Interval, bits: u64) -> [(Rational, Integer); 2] {
    std::array::from_fn(|side| {
        let end = interval.ends()[side];
        if end.magnitude().abs() <= FLOAT_EXPONENT {
            return (end.to_rational(), integer::ZERO);
        }
        // Any k would be right; a close one keeps x short.
        let tens = decimal_exponent(end);
        let scaled = Interval::point(end.clone()).scale_by_ten(-&tens, bits);
        (scaled.ends()[side].to_rational(), tens)
    })
}

impl Real {
    /// The common image of both ends of an interval under a monotone rounding.
    fn round<T: PartialEq>(
        &self,
        bits: u64,
        round_ends: impl Fn(&Interval, u64) -> [T; 2],
    ) -> Result<T> {
        let common = self.refine(bits, |interval, bits| {
            let [lower, upper] = round_ends(interval, bits);
            Ok((lower == upper).then_some(lower))
        })?;
        common.ok_or_else(near_a_boundary)
    }

    /// Rounds in a way that does not tell apart the magnitudes past 2^±`most`.
    fn round_within<T: PartialEq>(
        &self,
        bits: u64,
        most: i64,
        rounding: impl Fn(&Rational) -> T,
    ) -> Result<T> {
        if let Some(value) = self.as_rational() {
            return Ok(rounding(value));
        }
        let round_end = |end: &Dyadic| rounding(&end.clamp_magnitude(most).to_rational());
        self.round(bits, |interval, _| interval.ends().map(round_end))
    }

    /// The nearest decimal with `digits` significant digits.
    pub fn to_decimal(&self, digits: usize) -> Result<String> {
        limits::DECIMAL_DIGITS.check(digits)?;
        if let Some(value) = self.as_rational() {
            return Ok(value.to_decimal(digits));
        }
        self.round(digits as u64 * 10 / 3, |interval, bits| {
            scientific_ends(interval, bits).map(|(end, tens)| end.to_scaled_decimal(digits, &tens))
        })
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> Result<f64> {
        self.round_within(53, FLOAT_EXPONENT, Rational::to_f64)
    }

    /// The nearest `f32`.
    pub fn to_f32(&self) -> Result<f32> {
        self.round_within(24, FLOAT_EXPONENT, Rational::to_f32)
    }

    /// The image under a monotone rounding to floats of `bits` significant bits.
    pub(in crate::number) fn to_float(
        &self,
        bits: u64,
        rounding: impl Fn(&Rational) -> f64,
    ) -> Result<f64> {
        self.round_within(bits, FLOAT_EXPONENT, rounding)
    }

    /// The largest integer that is not above the number.
    pub fn floor(&self) -> Result<Rational> {
        if let Some(value) = self.as_rational() {
            return Ok(value.floor());
        }
        let whole_bits = self.interval(32)?.abs().ends()[1].magnitude().max(0);
        limits::NUMBER_BITS.check(whole_bits)?;
        let below_both = self.refine(whole_bits as u64 + 32, |interval, _| {
            let [lower, upper] = interval.ends().map(|end| end.clamp_magnitude(whole_bits + 2));
            Ok((upper.floor() - lower.floor() <= 1).then(|| [lower.floor(), upper.floor()]))
        })?;
        let [lower, upper] = below_both.ok_or_else(near_a_boundary)?.map(Rational::integer);
        if lower == upper {
            return Ok(lower);
        }
        // A comparison tells 1 − 10⁻⁹⁹⁹⁹⁹ from 1, though no interval does.
        match (self - Self::from(upper.clone())).is_not_negative()? {
            Some(true) => Ok(upper),
            Some(false) => Ok(lower),
            None => Err(near_a_boundary()),
        }
    }

    /// The first interval that is good to `bits` bits of the number, or the best that is found.
    fn tight_interval(&self, bits: u64) -> Result<Interval> {
        let tight = self.refine(bits, |interval, _| {
            let exponent = interval.ends()[0].exact_magnitude() - Integer::from(bits);
            let is_tight = interval.sign().is_some() && interval.is_narrower_than(exponent);
            Ok(is_tight.then(|| interval.clone()))
        })?;
        tight.map_or_else(|| self.interval(SPARE_BITS), Ok)
    }

    /// A float near the number, for pictures and messages. It carries no guarantee, and is NaN if
    /// there is no value or the work was stopped.
    #[cfg(any(feature = "lang", feature = "plots"))]
    pub(crate) fn approximate(&self) -> f64 {
        let end = |end: &Dyadic| end.clamp_magnitude(FLOAT_EXPONENT).to_rational().to_f64();
        let middle = |[lower, upper]: [&Dyadic; 2]| end(lower).midpoint(end(upper));
        self.to_f64()
            .or_else(|_| self.tight_interval(53).map(|interval| middle(interval.ends())))
            .unwrap_or(f64::NAN)
    }
}

impl fmt::Display for Real {
    /// Writes the exact form if there is one, and otherwise an enclosure in decimals, or why none
    /// was found.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(surd) = self.as_surd() {
            return surd.fmt(f);
        }
        let [(lower, lower_tens), (upper, upper_tens)] = match self.tight_interval(80) {
            Ok(interval) => scientific_ends(&interval, 80),
            Err(error) => return write!(f, "unknown ({error})"),
        };
        // Rounding to 20 digits moves a number by less than 2⁻⁶³ of itself.
        let margin = |end: &Rational| end.abs() * Rational::power_of_two(-63);
        let lower = (&lower - margin(&lower)).to_scaled_decimal(20, &lower_tens);
        let upper = (&upper + margin(&upper)).to_scaled_decimal(20, &upper_tens);
        write!(f, "between {lower} and {upper}")
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
