//! Narrowing the interval around one root.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Univariate, Work};
use crate::number::{Enclosure, integer};
use crate::{Rational, Real};

/// Ends whose exponents differ by more than this are split by exponent.
const SPREAD_BITS: i64 = 32;

/// A power of two that halves the range of exponents between the ends, if that range is wide.
/// Halving the width would take a step for each bit. No root but 0 is below 2^`floor()`.
pub(super) fn split_by_exponent(
    low: &Rational,
    high: &Rational,
    floor: impl FnOnce() -> i64,
) -> Option<Rational> {
    let [near, far] = if low.abs() <= high.abs() { [low, high] } else { [high, low] };
    let least = if near.sign() == far.sign() { near.binary_exponent() } else { floor() };
    let most = far.binary_exponent();
    (most - least > SPREAD_BITS)
        .then(|| Rational::power_of_two(least.midpoint(most)) * Rational::from(far.sign() as i8))
}

/// An interval that holds exactly one root of a square-free polynomial. The root is strictly
/// inside, unless both ends have landed on it.
pub(crate) struct Bracket {
    polynomial: Arc<Univariate>,
    low: Rational,
    high: Rational,
    /// The sign of the polynomial at `high`.
    sign_above: Ordering,
}

impl Bracket {
    /// Neither end may be a root.
    pub(crate) fn new(
        polynomial: Arc<Univariate>,
        low: Rational,
        high: Rational,
        work: &Work,
    ) -> Option<Self> {
        let sign_above = polynomial.sign_at(&high, work)?;
        Some(Self { polynomial, low, high, sign_above })
    }

    pub(crate) fn enclosure(&self) -> Enclosure {
        Enclosure::between(self.low.clone(), self.high.clone())
    }

    /// The least e for which the width is below 2^e; `None` if the ends have met.
    fn width_exponent(&self) -> Option<i64> {
        (self.low < self.high).then(|| (&self.high - &self.low).binary_exponent() + 1)
    }

    /// Moves an end to the point, if that is inside.
    fn cut(&mut self, point: Rational, work: &Work) -> Option<()> {
        if self.low < point && point < self.high {
            match self.polynomial.sign_at(&point, work)? {
                Ordering::Equal => (self.low, self.high) = (point.clone(), point),
                sign if sign == self.sign_above => self.high = point,
                _ => self.low = point,
            }
        }
        Some(())
    }

    /// About where the secant through both ends meets zero, to `bits` bits of the width.
    fn secant(&self, bits: u64, work: &Work) -> Option<Rational> {
        let common = integer::lcm(&self.low.denom(), &self.high.denom());
        let value = |end: &Rational| {
            let numerator = end.numer() * integer::div_exact(&common, &end.denom());
            self.polynomial.scaled_value(&numerator, &common, work)
        };
        let at_low = value(&self.low)?;
        let fall = &at_low - value(&self.high)?;
        let share =
            Rational::integer((at_low << bits) / fall) * Rational::power_of_two(-(bits as i64));
        Some(&self.low + share * (&self.high - &self.low))
    }

    /// Narrows the interval below 2^`exponent` by quadratic interval refinement (Abbott 2014): the
    /// secant picks one cell of a grid, which is made much finer each time that the pick is right.
    pub(crate) fn narrow(&mut self, exponent: i64, work: &Work) -> Option<()> {
        let mut bits = 2;
        while let Some(width) = self.width_exponent().filter(|&width| width > exponent) {
            bits = bits.min(width - exponent);
            let cell_exponent = width - bits - 1;
            let cell = Rational::power_of_two(cell_exponent);
            let guess = self.secant(bits as u64 + 4, work)?;
            let node = (guess / &cell + Rational::new(1, 2)).floor() * &cell;
            for point in [node.clone(), &node - &cell, node + cell] {
                self.cut(point, work)?;
            }
            if self.width_exponent().is_none_or(|width| width <= cell_exponent + 1) {
                bits *= 2;
            } else {
                bits = (bits + 1) / 2;
                let floor = || self.polynomial.smallest_root_exponent();
                let middle = split_by_exponent(&self.low, &self.high, floor);
                self.cut(middle.unwrap_or_else(|| self.enclosure().midpoint()), work)?;
            }
        }
        Some(())
    }

    /// The root, or `Some(None)` if it is irrational.
    pub(crate) fn rational_root(&mut self, work: &Work) -> Option<Option<Rational>> {
        // The denominator of a rational root divides the leading coefficient.
        let lead = Rational::integer(self.polynomial.coefficients().last()?.clone()).abs();
        self.narrow(-lead.binary_exponent() - 1, work)?;
        let candidate = (&self.high * &lead).floor() / lead;
        let is_root = candidate >= self.low && self.polynomial.sign_at(&candidate, work)?.is_eq();
        Some(is_root.then_some(candidate))
    }

    /// The root, which must be irrational, times `unit`.
    pub(crate) fn into_real(mut self, unit: Rational, work: &Work) -> Option<Real> {
        // Precision is relative, so the size of the root is needed first.
        while self.enclosure().width() > self.low.abs().min(self.high.abs()) / Rational::from(2) {
            self.narrow(2 * self.width_exponent()?.min(-1), work)?;
        }
        let size = self.low.binary_exponent();
        let bracket = Mutex::new(self);
        Some(Real::refinable(move |bits| {
            // A bracket is right after each cut, so one that was stopped can go on later.
            let mut bracket = bracket.lock().unwrap_or_else(PoisonError::into_inner);
            Work::unlimited(|work| bracket.narrow(size - bits as i64, work))?;
            Ok(bracket.enclosure().map_monotone(|end| end * &unit))
        }))
    }
}
