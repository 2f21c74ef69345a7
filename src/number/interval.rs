//! Interval arithmetic on dyadic ends, in which reals are refined.
//!
//! Each operation takes a working precision in bits and rounds outward, so its result holds every
//! value that the operation takes on its operands.

use std::cmp::Ordering;

use itertools::Itertools;

use super::dyadic::Direction::{Down, Up};
use super::dyadic::{Direction, Dyadic};
use super::{Enclosure, Integer, Rational, integer};
use crate::{Error, Result, limits};

/// What [`Enclosure`] is to users, with ends that are short however large or small they are.
#[derive(Clone, Debug)]
pub(super) struct Interval {
    lower: Dyadic,
    upper: Dyadic,
}

impl Interval {
    pub(super) fn point(value: Dyadic) -> Self {
        Self { lower: value.clone(), upper: value }
    }

    fn of_integer(value: Integer, bits: u64) -> Self {
        Self::point(Dyadic::new(value, 0)).round(bits)
    }

    pub(super) fn of_rational(value: &Rational, bits: u64) -> Self {
        let numerator = Self::of_integer(value.numer(), bits);
        if value.is_integer() {
            return numerator;
        }
        let quotient = numerator.divide(&Self::of_integer(value.denom(), bits), bits);
        quotient.expect("rounding keeps a denominator positive")
    }

    pub(super) fn of_enclosure(enclosure: &Enclosure, bits: u64) -> Self {
        Self {
            lower: Self::of_rational(enclosure.lower(), bits).lower,
            upper: Self::of_rational(enclosure.upper(), bits).upper,
        }
    }

    pub(super) fn ends(&self) -> [&Dyadic; 2] {
        [&self.lower, &self.upper]
    }

    /// The same interval with rational ends, which are as long as they are large or small.
    pub(super) fn to_enclosure(&self) -> Enclosure {
        Enclosure::between(self.lower.to_rational(), self.upper.to_rational())
    }

    /// The sign that every number inside shares, if there is one.
    pub(super) fn sign(&self) -> Option<Ordering> {
        Some(self.lower.sign()).filter(|&sign| sign == self.upper.sign())
    }

    /// Whether the width is at most 2^`exponent`. Close to that, the answer may be a false no.
    pub(super) fn is_narrower_than(&self, exponent: i64) -> bool {
        let bits = self.lower.bits().max(self.upper.bits()) + 2;
        self.upper.add(&-&self.lower, bits, Up) <= Dyadic::new(integer::ONE, exponent)
    }

    /// The common part of two intervals around one number.
    pub(super) fn intersect(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The interval, or a wider one, with exponents so small that no operation overflows them.
    /// `None` if one end is too large, and an error if every number inside is too large or small.
    pub(super) fn within_range(self) -> Result<Option<Self>> {
        let most = limits::REAL_EXPONENT.most() as i64;
        let magnitudes = self.ends().map(Dyadic::magnitude);
        let is_too_large = magnitudes.map(|magnitude| magnitude > most);
        let is_too_small = magnitudes.map(|magnitude| magnitude < -most);
        if self.sign().is_some() && (is_too_large == [true; 2] || is_too_small == [true; 2]) {
            return Err(Error::Limit(limits::REAL_EXPONENT));
        }
        Ok((is_too_large == [false; 2]).then(|| self.without_ends_below(-most)))
    }

    /// Moves each end that is closer to zero than 2^(`exponent` − 1) outward, to 0 or ±2^`exponent`.
    pub(super) fn without_ends_below(self, exponent: i64) -> Self {
        let flush = |end: Dyadic, outward: Ordering| match end.sign() {
            _ if end.magnitude() >= exponent => end,
            sign if sign == outward => Dyadic::new((sign as i8).into(), exponent),
            _ => Dyadic::ZERO,
        };
        Self {
            lower: flush(self.lower, Ordering::Less),
            upper: flush(self.upper, Ordering::Greater),
        }
    }

    /// The image under a function that never falls, given its values rounded in each direction.
    fn map_increasing(&self, function: impl Fn(&Dyadic, Direction) -> Dyadic) -> Self {
        Self { lower: function(&self.lower, Down), upper: function(&self.upper, Up) }
    }

    pub(super) fn round(&self, bits: u64) -> Self {
        self.map_increasing(|end, direction| end.round(bits, direction))
    }

    /// The square root of a number that is known not to be negative.
    pub(super) fn sqrt(&self, bits: u64) -> Self {
        self.map_increasing(|end, direction| end.sqrt(bits, direction))
    }

    pub(super) fn negate(&self) -> Self {
        Self { lower: -&self.upper, upper: -&self.lower }
    }

    pub(super) fn max(&self, other: &Self) -> Self {
        Self {
            lower: (&self.lower).max(&other.lower).clone(),
            upper: (&self.upper).max(&other.upper).clone(),
        }
    }

    pub(super) fn abs(&self) -> Self {
        self.max(&self.negate()).max(&Self::point(Dyadic::ZERO))
    }

    pub(super) fn add(&self, other: &Self, bits: u64) -> Self {
        Self {
            lower: self.lower.add(&other.lower, bits, Down),
            upper: self.upper.add(&other.upper, bits, Up),
        }
    }

    pub(super) fn multiply(&self, other: &Self, bits: u64) -> Self {
        let products = self.ends().into_iter().cartesian_product(other.ends()).map(|(a, b)| a * b);
        let (lower, upper) = products.minmax().into_option().expect("there are four products");
        Self { lower, upper }.round(bits)
    }

    /// `None` if the divisor holds zero.
    pub(super) fn divide(&self, divisor: &Self, bits: u64) -> Option<Self> {
        divisor.sign().filter(|sign| sign.is_ne())?;
        let lower = divisor.upper.reciprocal(bits, Down);
        let upper = divisor.lower.reciprocal(bits, Up);
        Some(self.multiply(&Self { lower, upper }, bits))
    }

    /// The interval times 10^`exponent`.
    pub(super) fn scale_by_ten(&self, exponent: i64, bits: u64) -> Self {
        // Each of up to 64 squarings doubles the relative error.
        let bits = bits + u64::from(i64::BITS);
        let ten = Self::of_integer(10.into(), bits);
        let mut power = Self::of_integer(integer::ONE, bits);
        for place in (0..i64::BITS).rev() {
            power = power.multiply(&power, bits);
            if exponent.unsigned_abs() >> place & 1 == 1 {
                power = power.multiply(&ten, bits);
            }
        }
        if exponent >= 0 {
            return self.multiply(&power, bits);
        }
        self.divide(&power, bits).expect("rounding keeps a power of ten positive")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ends of any sign, with short mantissas, so that ties, carries and zeros are common.
    fn interval(random: &mut fastrand::Rng) -> Interval {
        let mut end = || {
            let mantissa = random.i64(-1 << 12..=1 << 12) >> random.u32(..13);
            Dyadic::new(mantissa.into(), random.i64(-20..=20))
        };
        let [a, b] = [end(), end()];
        assert_eq!(a.cmp(&b), a.to_rational().cmp(&b.to_rational()));
        if a <= b { Interval { lower: a, upper: b } } else { Interval { lower: b, upper: a } }
    }

    #[test]
    fn every_operation_holds_the_exact_results_at_the_ends_of_its_operands() {
        let mut random = fastrand::Rng::with_seed(1966);
        for _ in 0..5000 {
            let [x, y] = [(); 2].map(|()| interval(&mut random));
            let bits = random.u64(1..30);
            let tens = random.i64(-9..=9);
            let ends = |interval: &Interval| interval.ends().map(Dyadic::to_rational);
            for (a, b) in ends(&x).iter().cartesian_product(&ends(&y)) {
                let holds = |result: Interval, exact: Rational| {
                    let [lower, upper] = ends(&result);
                    assert!(lower <= exact && exact <= upper, "{x:?} {y:?} at {bits}: {exact}");
                };
                holds(x.add(&y, bits), a + b);
                holds(x.multiply(&y, bits), a * b);
                holds(x.max(&y), a.max(b).clone());
                holds(x.abs(), a.abs());
                holds(x.clone().without_ends_below(tens), a.clone());
                holds(x.scale_by_ten(tens, bits), a * Rational::from(10).pow(tens).unwrap());
                if let Some(quotient) = x.divide(&y, bits) {
                    holds(quotient, a / b);
                    holds(Interval::of_rational(&(a / b), bits), a / b);
                }
                let [low, high] = ends(&x.abs().sqrt(bits));
                assert!(low.square() <= a.abs() && a.abs() <= high.square());
            }
            let width = x.to_enclosure().width();
            assert!(!x.is_narrower_than(tens) || width <= Rational::power_of_two(tens));
        }
    }
}
