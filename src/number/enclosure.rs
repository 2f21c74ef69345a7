//! Intervals with rational ends.

use std::fmt;
use std::ops::{Add, Mul, Neg};

use malachite_base::num::arithmetic::traits::FloorSqrt;

use super::Rational;

/// A closed interval that is certain to hold some real number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    lower: Rational,
    upper: Rational,
}

impl Enclosure {
    /// The interval between two ends, given in either order.
    pub(crate) fn between(a: Rational, b: Rational) -> Self {
        let (lower, upper) = if a <= b { (a, b) } else { (b, a) };
        Self { lower, upper }
    }

    pub(crate) fn point(value: Rational) -> Self {
        Self { lower: value.clone(), upper: value }
    }

    /// The lower end.
    pub fn lower(&self) -> &Rational {
        &self.lower
    }

    /// The upper end.
    pub fn upper(&self) -> &Rational {
        &self.upper
    }

    /// The distance between the ends.
    pub fn width(&self) -> Rational {
        &self.upper - &self.lower
    }

    /// Whether the interval holds `value`.
    pub fn contains(&self, value: &Rational) -> bool {
        self.lower <= *value && *value <= self.upper
    }

    pub(crate) fn midpoint(&self) -> Rational {
        (&self.lower + &self.upper) * Rational::new(1, 2)
    }

    /// The image under a function that is monotone on the interval.
    pub(crate) fn map_monotone(&self, function: impl Fn(&Rational) -> Rational) -> Self {
        Self::between(function(&self.lower), function(&self.upper))
    }

    /// Widens the ends to `bits` significant bits, which keeps long computations small.
    pub(crate) fn round_outward(&self, bits: u64) -> Self {
        let round = |value: &Rational, to_integer: fn(&Rational) -> Rational| {
            if value.bits() <= bits {
                return value.clone();
            }
            let unit = Rational::power_of_two(value.binary_exponent() - bits as i64);
            to_integer(&(value / &unit)) * unit
        };
        Self {
            lower: round(&self.lower, Rational::floor),
            upper: round(&self.upper, Rational::ceil),
        }
    }

    /// Encloses the square root of a number that is known not to be negative.
    pub(crate) fn sqrt(&self, bits: u64) -> Self {
        let root = |value: &Rational, excess: Rational| {
            if !value.is_positive() {
                return Rational::ZERO;
            }
            let unit = Rational::power_of_two(value.binary_exponent() / 2 - bits as i64);
            let floor = (value / unit.square()).floor().numer().floor_sqrt();
            (Rational::integer(floor) + excess) * unit
        };
        Self { lower: root(&self.lower, Rational::ZERO), upper: root(&self.upper, Rational::ONE) }
    }
}

impl Add for &Enclosure {
    type Output = Enclosure;
    fn add(self, other: Self) -> Enclosure {
        Enclosure { lower: &self.lower + &other.lower, upper: &self.upper + &other.upper }
    }
}

impl Neg for &Enclosure {
    type Output = Enclosure;
    fn neg(self) -> Enclosure {
        Enclosure { lower: -&self.upper, upper: -&self.lower }
    }
}

impl Mul for &Enclosure {
    type Output = Enclosure;
    fn mul(self, other: Self) -> Enclosure {
        let [low, high] =
            [&self.lower, &self.upper].map(|end| other.map_monotone(|factor| end * factor));
        Enclosure { lower: low.lower.min(high.lower), upper: low.upper.max(high.upper) }
    }
}

impl fmt::Display for Enclosure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.lower, self.upper)
    }
}
