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

/// No end is above 2^this, and none but zero is far below 2^−this.
pub(super) fn largest_exponent() -> Integer {
    integer::ONE << limits::REAL_EXPONENT_BITS.most()
}

impl Interval {
    pub(super) fn point(value: Dyadic) -> Self {
        Self { lower: value.clone(), upper: value }
    }

    pub(super) fn between(lower: Dyadic, upper: Dyadic) -> Self {
        debug_assert!(lower <= upper, "the ends are in order");
        Self { lower, upper }
    }

    pub(super) fn one() -> Self {
        Self::point(Dyadic::ONE)
    }

    pub(super) fn of_integer(value: impl Into<Integer>, bits: u64) -> Self {
        Self::point(Dyadic::new(value.into(), 0)).round(bits)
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

    /// The width, or a little more.
    pub(super) fn width(&self) -> Dyadic {
        let bits = self.lower.bits().max(self.upper.bits()) + 2;
        self.upper.add(&-&self.lower, bits, Up)
    }

    /// Whether the width is at most 2^`exponent`. Close to that, the answer may be a false no.
    pub(super) fn is_narrower_than(&self, exponent: impl Into<Integer>) -> bool {
        self.width() <= Dyadic::power_of_two(exponent)
    }

    /// Whether every number inside is less than 2^`exponent` from zero.
    pub(super) fn is_smaller_than(&self, exponent: i64) -> bool {
        self.ends().iter().all(|end| end.sign().is_eq() || end.magnitude() <= exponent)
    }

    /// Whether every number inside is at least 2^`exponent` from zero.
    pub(super) fn is_at_least(&self, exponent: i64) -> bool {
        self.sign().is_some_and(Ordering::is_ne)
            && self.ends().iter().all(|end| end.magnitude() > exponent)
    }

    /// The least interval that holds both.
    pub(super) fn hull(&self, other: &Self) -> Self {
        Self {
            lower: (&self.lower).min(&other.lower).clone(),
            upper: (&self.upper).max(&other.upper).clone(),
        }
    }

    /// The numbers within `radius` of the interval.
    pub(super) fn widen(&self, radius: &Dyadic, bits: u64) -> Self {
        self.add(&Self::between(-radius, radius.clone()), bits)
    }

    /// The common part of two intervals around one number.
    pub(super) fn intersect(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The interval, or a wider one, with exponents within their limit. `None` if one end is too
    /// large, and an error if every number inside is. An end that is too small moves outward.
    pub(super) fn within_range(self) -> Result<Option<Self>> {
        if self.ends().iter().all(|end| end.magnitude().abs() < 1 << 60) {
            return Ok(Some(self));
        }
        let most = largest_exponent();
        match self.ends().map(|end| end.exact_magnitude() > most) {
            [false, false] => Ok(Some(self.without_ends_below(-most))),
            [true, true] if self.sign().is_some() => Err(Error::Limit(limits::REAL_EXPONENT_BITS)),
            _ => Ok(None),
        }
    }

    /// Whether the interval holds zero only because its numbers are too small for any exponent.
    pub(super) fn has_underflowed(&self) -> bool {
        let is_tiny = |end: &Dyadic| end.exact_magnitude() < -(largest_exponent() >> 1_u32);
        self.sign().is_none() && is_tiny(&self.abs().upper)
    }

    /// Moves each end that is closer to zero than 2^(`exponent` − 1) outward, to 0 or ±2^`exponent`.
    pub(super) fn without_ends_below(self, exponent: impl Into<Integer>) -> Self {
        let exponent = exponent.into();
        let flush = |end: Dyadic, outward: Ordering| match end.sign() {
            _ if end.exact_magnitude() >= exponent => end,
            sign if sign == outward => Dyadic::new((sign as i8).into(), exponent.clone()),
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

    pub(super) fn subtract(&self, other: &Self, bits: u64) -> Self {
        self.add(&other.negate(), bits)
    }

    /// The interval times 2^`exponent`, exactly.
    pub(super) fn shift(&self, exponent: impl Into<Integer>) -> Self {
        let exponent = exponent.into();
        self.map_increasing(|end, _| end.shift(&exponent))
    }

    /// Unlike the product of the interval with itself, this is never negative.
    pub(super) fn square(&self, bits: u64) -> Self {
        self.abs().map_increasing(|end, direction| (end * end).round(bits, direction))
    }

    pub(super) fn multiply(&self, other: &Self, bits: u64) -> Self {
        if let Some(sign) = other.sign() {
            return self.scale(other.ends(), sign, |end, factor, direction| {
                (end * factor).round(bits, direction)
            });
        }
        let products = self.ends().into_iter().cartesian_product(other.ends()).map(|(a, b)| a * b);
        let (lower, upper) = products.minmax().into_option().expect("there are four products");
        Self { lower, upper }.round(bits)
    }

    /// `None` if the divisor holds zero.
    pub(super) fn divide(&self, divisor: &Self, bits: u64) -> Option<Self> {
        let sign = divisor.sign().filter(|sign| sign.is_ne())?;
        // The reciprocals of the ends are in the other order.
        let ends = [&divisor.upper, &divisor.lower];
        Some(self.scale(ends, sign, |end, divisor, direction| {
            end.divide(divisor, bits, direction).round(bits, direction)
        }))
    }

    /// The interval times a factor of one `sign`. `times` multiplies by the factor that goes with an
    /// entry of `ends`: the least factor for the first, and the greatest for the second.
    fn scale(
        &self,
        [least, greatest]: [&Dyadic; 2],
        sign: Ordering,
        times: impl Fn(&Dyadic, &Dyadic, Direction) -> Dyadic,
    ) -> Self {
        let [low, high] = if sign.is_lt() { [&self.upper, &self.lower] } else { self.ends() };
        Self {
            lower: times(low, if low.sign().is_lt() { greatest } else { least }, Down),
            upper: times(high, if high.sign().is_lt() { least } else { greatest }, Up),
        }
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
                holds(x.square(bits), a * a);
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
