//! Rounding to decimals, floats and integers, and printing.

use std::fmt;

use super::Real;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::number::{Integer, Rational, integer};
use crate::{Error, Result, limits};

/// Past 2^±this, every number rounds to the same float.
const FLOAT_EXPONENT: i64 = 2048;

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
    /// A rational that rounds as the number does, if that is a rational c ≠ 0 plus something so small
    /// that intervals might not tell the two apart. It matters where c is a tie, or an integer.
    ///
    /// Let c have n bits. The boundaries near c, for floats, integers and decimals of `bits` bits,
    /// have denominators below 2^(n + `bits` + 1100). So none but c is closer to c than `gap`.
    fn stand_in(&self, bits: u64) -> Result<Option<Rational>> {
        let offset = self.as_affine().offset;
        if offset.is_zero() {
            return Ok(None);
        }
        let gap = -((2 * offset.bits() + bits + 1100) as i64);
        let rest = self - Self::from(offset.clone());
        let Some(interval) = rest.0.interval_at(64)?.filter(|rest| rest.is_smaller_than(gap))
        else {
            return Ok(None);
        };
        let side = interval.sign().map(|sign| Rational::from(sign as i8));
        Ok(side.map(|side| offset + side * Rational::power_of_two(gap - 1)))
    }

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
        common.ok_or_else(|| match self.is_searched() {
            true => self.searched_in_vain("so many digits"),
            false => Error::Undecided("a number is too close to a rounding boundary".into()),
        })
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
        if let Some(value) = self.stand_in(bits)? {
            return Ok(rounding(&value));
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
        let bits = digits as u64 * 10 / 3;
        if let Some(value) = self.stand_in(bits)? {
            return Ok(value.to_decimal(digits));
        }
        self.round(bits, |interval, bits| {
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
        self.round_within(whole_bits as u64 + 32, whole_bits + 2, Rational::floor)
    }

    /// Two short decimals that the number lies between.
    pub(crate) fn decimal_bounds(&self) -> Result<[String; 2]> {
        if self.is_searched() {
            return self.searched_bounds();
        }
        let [(lower, lower_tens), (upper, upper_tens)] =
            scientific_ends(&self.tight_interval(80)?, 80);
        // Rounding to 20 digits moves a number by less than 2⁻⁶³ of itself.
        let margin = |end: &Rational| end.abs() * Rational::power_of_two(-63);
        Ok([
            (&lower - margin(&lower)).to_scaled_decimal(20, &lower_tens),
            (&upper + margin(&upper)).to_scaled_decimal(20, &upper_tens),
        ])
    }

    /// A float near the number, for pictures and messages. It carries no guarantee, and is NaN if
    /// there is no value or the work was stopped.
    #[cfg(any(feature = "lang", feature = "plots"))]
    pub(crate) fn approximate(&self) -> f64 {
        let end = |end: &Dyadic| end.clamp_magnitude(FLOAT_EXPONENT).to_rational().to_f64();
        let middle = |[lower, upper]: [&Dyadic; 2]| end(lower).midpoint(end(upper));
        if self.is_searched() {
            let interval = self.search_for_display().and_then(|()| self.interval(53));
            return interval.map_or(f64::NAN, |interval| middle(interval.ends()));
        }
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
        match self.decimal_bounds() {
            Ok([lower, upper]) => write!(f, "between {lower} and {upper}"),
            Err(Error::Undecided(_)) if self.is_searched() => f.write_str(&self.bounds_so_far()),
            Err(error) => write!(f, "unknown ({error})"),
        }
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
