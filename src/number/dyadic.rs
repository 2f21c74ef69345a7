//! Binary fractions with a wide exponent, rounded in a chosen direction.

use std::cmp::Ordering;
use std::ops::{Mul, Neg};

use malachite_base::num::arithmetic::traits::{CeilingSqrt, DivRound, FloorSqrt, Sign};
use malachite_base::rounding_modes::RoundingMode;

use super::{Integer, Rational, integer};

/// Which side of the exact result a rounded one lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Down,
    Up,
}

/// The number `mantissa` · 2^`exponent`. No operation costs more for a larger exponent.
#[derive(Clone, Debug)]
pub(super) struct Dyadic {
    mantissa: Integer,
    /// 0 if the mantissa is.
    exponent: i64,
}

impl Dyadic {
    pub(super) const ZERO: Self = Self { mantissa: integer::ZERO, exponent: 0 };

    pub(super) fn new(mantissa: Integer, exponent: i64) -> Self {
        if mantissa == 0 { Self::ZERO } else { Self { mantissa, exponent } }
    }

    pub(super) fn sign(&self) -> Ordering {
        self.mantissa.sign()
    }

    /// The length of the mantissa.
    pub(super) fn bits(&self) -> u64 {
        integer::bits(&self.mantissa)
    }

    /// The m with 2^(m − 1) ≤ |self| < 2^m; 0 for zero.
    pub(super) fn magnitude(&self) -> i64 {
        self.exponent + self.bits() as i64
    }

    /// The exact value, which has about |magnitude| bits more than the mantissa.
    pub(super) fn to_rational(&self) -> Rational {
        Rational::integer(self.mantissa.clone()) * Rational::power_of_two(self.exponent)
    }

    /// The number, or the nearer of ±2^±`most` if its magnitude is outside that range.
    pub(super) fn clamp_magnitude(&self, most: i64) -> Self {
        if self.magnitude().abs() <= most {
            return self.clone();
        }
        Self::new((self.sign() as i8).into(), self.magnitude().clamp(-most, most))
    }

    /// The number in units of 2^`exponent`, rounded to a whole number of them.
    fn in_units(&self, exponent: i64, direction: Direction) -> Integer {
        let shift = self.exponent.abs_diff(exponent);
        match direction {
            _ if self.exponent >= exponent => &self.mantissa << shift,
            Direction::Down => &self.mantissa >> shift,
            Direction::Up => -(-&self.mantissa >> shift),
        }
    }

    /// Keeps `bits` significant bits, at least one. The sign never changes.
    pub(super) fn round(&self, bits: u64, direction: Direction) -> Self {
        let exponent = self.exponent.max(self.magnitude() - bits.max(1) as i64);
        Self::new(self.in_units(exponent, direction), exponent)
    }

    /// The sum, to `bits` bits of the larger term.
    pub(super) fn add(&self, other: &Self, bits: u64, direction: Direction) -> Self {
        if self.sign().is_eq() || other.sign().is_eq() {
            return if self.sign().is_eq() { other } else { self }.round(bits, direction);
        }
        let last_kept = self.magnitude().max(other.magnitude()) - bits as i64;
        let exponent = self.exponent.min(other.exponent).max(last_kept);
        let sum = self.in_units(exponent, direction) + other.in_units(exponent, direction);
        Self::new(sum, exponent)
    }

    /// 1/self to at least `bits` bits, for a number that is not zero.
    pub(super) fn reciprocal(&self, bits: u64, direction: Direction) -> Self {
        let shift = bits + self.bits();
        let mode = match direction {
            Direction::Down => RoundingMode::Floor,
            Direction::Up => RoundingMode::Ceiling,
        };
        let quotient = (integer::ONE << shift).div_round(&self.mantissa, mode).0;
        Self::new(quotient, -self.exponent - shift as i64)
    }

    /// √max(self, 0), to at least `bits` bits.
    pub(super) fn sqrt(&self, bits: u64, direction: Direction) -> Self {
        if self.sign().is_le() {
            return Self::ZERO;
        }
        let exponent = self.magnitude().div_euclid(2) - bits as i64;
        let square = self.in_units(2 * exponent, direction);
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
        Dyadic { mantissa: -&self.mantissa, exponent: self.exponent }
    }
}

impl Mul for &Dyadic {
    type Output = Dyadic;
    /// The exact product.
    fn mul(self, other: Self) -> Dyadic {
        Dyadic::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_magnitude = self.magnitude().cmp(&other.magnitude());
        let by_magnitude = if self.sign().is_lt() { by_magnitude.reverse() } else { by_magnitude };
        self.sign().cmp(&other.sign()).then(by_magnitude).then_with(|| {
            let exponent = self.exponent.min(other.exponent);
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
