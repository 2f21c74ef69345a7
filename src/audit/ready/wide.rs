//! Complex floats with an exponent of any size, for guessing the zeros of a polynomial.

use super::complex::Complex;
use crate::Rational;
use crate::number::{Integer, integer};

#[derive(Clone, Copy)]
pub(super) struct Wide {
    pub(super) mantissa: Complex<f64>,
    pub(super) exponent: i64,
}

impl Wide {
    /// For a number that is not zero. Its larger part is from 2^exponent to twice that.
    pub(super) fn of_integer(value: &Complex<Integer>) -> Self {
        let exponent = integer::bits(&value.re).max(integer::bits(&value.im)) - 1;
        let unit = integer::ONE << exponent;
        let mantissa = value.map(|part| integer::approximate_ratio(part, &unit));
        Self { mantissa, exponent: exponent as i64 }
    }

    pub(super) fn of_dyadic(value: &Complex) -> Self {
        let (numerator, places) = over_power_of_two(value);
        let wide = Self::of_integer(&numerator);
        Self { exponent: wide.exponent - places as i64, ..wide }
    }

    pub(super) fn over(self, divisor: Self) -> Self {
        let mantissa = self.mantissa * divisor.mantissa.reciprocal();
        Self { mantissa, exponent: self.exponent - divisor.exponent }
    }

    /// What is too large or too small for a float to square is made less so.
    pub(super) fn to_float(self) -> Complex<f64> {
        self.mantissa.scale((self.exponent.clamp(-400, 400) as f64).exp2())
    }

    /// A part that is not finite becomes 1: any guess will do.
    pub(super) fn to_dyadic(self) -> Complex {
        let unit = Rational::power_of_two(self.exponent);
        self.mantissa.map(|&part| Rational::try_from(part).unwrap_or(Rational::ONE) * &unit)
    }
}

/// The numerator of a dyadic number, and the exponent of its denominator.
pub(super) fn over_power_of_two(value: &Complex) -> (Complex<Integer>, u64) {
    let places_of = |part: &Rational| integer::bits(&part.denom()) - 1;
    let places = places_of(&value.re).max(places_of(&value.im));
    (value.map(|part| part.numer() << (places - places_of(part))), places)
}
