//! Binary fractions with an exponent of any length, rounded in a chosen direction.

use std::cmp::Ordering;
use std::ops::{Mul, Neg};

use malachite_base::num::arithmetic::traits::{CeilingSqrt, DivRound, FloorSqrt, Sign};
use malachite_base::num::conversion::traits::{
    ExactFrom, IntegerMantissaAndExponent, SaturatingFrom,
};
use malachite_base::rounding_modes::RoundingMode;
use malachite_float::Float;

use super::{Integer, Rational, integer};

/// Which side of the exact result a rounded one lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Down,
    Up,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }
}

/// The number `mantissa` · 2^`exponent`. An operation costs by the lengths of the two, and not by
/// the size of the number.
#[derive(Clone, Debug)]
pub(super) struct Dyadic {
    mantissa: Integer,
    /// 0 if the mantissa is.
    exponent: Integer,
}

impl Dyadic {
    pub(super) const ZERO: Self = Self { mantissa: integer::ZERO, exponent: integer::ZERO };
    pub(super) const ONE: Self = Self { mantissa: integer::ONE, exponent: integer::ZERO };

    pub(super) fn new(mantissa: Integer, exponent: impl Into<Integer>) -> Self {
        if mantissa == 0 { Self::ZERO } else { Self { mantissa, exponent: exponent.into() } }
    }

    pub(super) fn power_of_two(exponent: impl Into<Integer>) -> Self {
        Self::new(integer::ONE, exponent)
    }

    /// The value of a finite float.
    pub(super) fn of_float(value: Float) -> Self {
        if value == 0_u32 {
            return Self::ZERO;
        }
        let is_positive = value > 0_u32;
        let (mantissa, exponent) = value.integer_mantissa_and_exponent();
        Self::new(Integer::from_sign_and_abs(is_positive, mantissa), exponent)
    }

    /// The exact value, for a magnitude that is well within ±2³⁰.
    pub(super) fn to_float(&self) -> Float {
        Float::exact_from(&self.mantissa) << i64::exact_from(&self.exponent)
    }

    pub(super) fn sign(&self) -> Ordering {
        self.mantissa.sign()
    }

    /// The length of the mantissa.
    pub(super) fn bits(&self) -> u64 {
        integer::bits(&self.mantissa)
    }

    /// The m with 2^(m − 1) ≤ |self| < 2^m; 0 for zero.
    pub(super) fn exact_magnitude(&self) -> Integer {
        &self.exponent + Integer::from(self.bits())
    }

    /// The [`exact_magnitude`](Self::exact_magnitude), cut off at ±2⁶².
    pub(super) fn magnitude(&self) -> i64 {
        const MOST: i64 = 1 << 62;
        i64::saturating_from(&self.exponent).saturating_add_unsigned(self.bits()).clamp(-MOST, MOST)
    }

    /// The exact value, which has about |magnitude| bits more than the mantissa.
    pub(super) fn to_rational(&self) -> Rational {
        Rational(malachite_q::Rational::from(&self.mantissa) << i64::exact_from(&self.exponent))
    }

    /// The largest integer that is not above the number. It is as long as the number is large.
    pub(super) fn floor(&self) -> Integer {
        self.in_units(&integer::ZERO, Direction::Down)
    }

    /// The number times 2^`exponent`.
    pub(super) fn shift(&self, exponent: &Integer) -> Self {
        Self::new(self.mantissa.clone(), &self.exponent + exponent)
    }

    /// The number, or the nearer of ±2^±`most` if its magnitude is outside that range.
    pub(super) fn clamp_magnitude(&self, most: i64) -> Self {
        if self.magnitude().abs() <= most {
            return self.clone();
        }
        Self::new((self.sign() as i8).into(), self.magnitude().clamp(-most, most))
    }

    /// The number in units of 2^`exponent`, rounded to a whole number of them.
    pub(super) fn in_units(&self, exponent: &Integer, direction: Direction) -> Integer {
        // Any shift past the whole mantissa gives the same result.
        let shift = i64::saturating_from(&(&self.exponent - exponent));
        self.shifted_mantissa(shift.max(-1 - self.bits() as i64), direction)
    }

    fn shifted_mantissa(&self, shift: i64, direction: Direction) -> Integer {
        match direction {
            Direction::Up if shift < 0 => -(-&self.mantissa << shift),
            _ => &self.mantissa << shift,
        }
    }

    /// Keeps `bits` significant bits, at least one. The sign never changes.
    pub(super) fn round(&self, bits: u64, direction: Direction) -> Self {
        let dropped = self.bits().saturating_sub(bits.max(1)) as i64;
        if dropped == 0 {
            return self.clone();
        }
        let mantissa = self.shifted_mantissa(-dropped, direction);
        Self::new(mantissa, &self.exponent + Integer::from(dropped))
    }

    /// The sum, to `bits` bits of the larger term.
    pub(super) fn add(&self, other: &Self, bits: u64, direction: Direction) -> Self {
        if self.sign().is_eq() || other.sign().is_eq() {
            return if self.sign().is_eq() { other } else { self }.round(bits, direction);
        }
        let last_kept = self.exact_magnitude().max(other.exact_magnitude()) - Integer::from(bits);
        let exponent = (&self.exponent).min(&other.exponent).max(&last_kept);
        let sum = self.in_units(exponent, direction) + other.in_units(exponent, direction);
        Self::new(sum, exponent.clone())
    }

    /// The quotient to at least `bits` bits, for a divisor that is not zero.
    pub(super) fn divide(&self, divisor: &Self, bits: u64, direction: Direction) -> Self {
        let shift = (bits + divisor.bits()).saturating_sub(self.bits());
        let mode = match direction {
            Direction::Down => RoundingMode::Floor,
            Direction::Up => RoundingMode::Ceiling,
        };
        let quotient = (&self.mantissa << shift).div_round(&divisor.mantissa, mode).0;
        Self::new(quotient, &self.exponent - &divisor.exponent - Integer::from(shift))
    }

    /// √max(self, 0), to at least `bits` bits.
    pub(super) fn sqrt(&self, bits: u64, direction: Direction) -> Self {
        if self.sign().is_le() {
            return Self::ZERO;
        }
        let exponent = (self.exact_magnitude() >> 1_u32) - Integer::from(bits);
        let square = self.in_units(&(&exponent << 1_u32), direction);
        let root = match direction {
            Direction::Down => square.floor_sqrt(),
            Direction::Up => square.ceiling_sqrt(),
        };
        Self::new(root, exponent)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;
    fn neg(self) -> Dyadic {
        Dyadic { mantissa: -&self.mantissa, exponent: self.exponent.clone() }
    }
}

impl Mul for &Dyadic {
    type Output = Dyadic;
    /// The exact product.
    fn mul(self, other: Self) -> Dyadic {
        Dyadic::new(&self.mantissa * &other.mantissa, &self.exponent + &other.exponent)
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_magnitude = self.exact_magnitude().cmp(&other.exact_magnitude());
        let by_magnitude = if self.sign().is_lt() { by_magnitude.reverse() } else { by_magnitude };
        self.sign().cmp(&other.sign()).then(by_magnitude).then_with(|| {
            let exponent = (&self.exponent).min(&other.exponent);
            self.in_units(exponent, Direction::Down).cmp(&other.in_units(exponent, Direction::Down))
        })
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Dyadic {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Dyadic {}
