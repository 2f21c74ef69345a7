//! The floats that a generator may use.

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds, RangeInclusive};

use fastrand::Rng;

use super::generator::ATTEMPTS;
use super::moves::{power_of_two, sign};
use super::numbers;
use crate::audit::precision::Float;

/// A range of floats, in which −0 comes just before +0.
#[derive(Clone, Debug)]
pub(super) struct Domain<T> {
    /// The least float, or −∞ if the caller has set none.
    low: f64,
    /// The greatest float, or ∞ if the caller has set none.
    high: f64,
    /// Where the finite floats end, on a side that has no bound.
    reach: f64,
    has_infinities: bool,
    float: PhantomData<T>,
}

impl<T: Float> Domain<T> {
    /// Every finite float.
    pub(super) fn new() -> Self {
        Self {
            low: f64::NEG_INFINITY,
            high: f64::INFINITY,
            reach: numbers::largest(T::PRECISION),
            has_infinities: false,
            float: PhantomData,
        }
    }

    /// The floats of this domain that are in `range` too.
    pub(super) fn within(self, range: impl RangeBounds<f64>) -> Self {
        let negated = range.end_bound().map(|end| -end);
        let low = Self::first_from(range.start_bound().cloned());
        let high = -Self::first_from(negated);
        let high = if high == 0.0 { 0.0 } else { high };
        let narrowed = Self { low: self.low.max(low), high: self.high.min(high), ..self };
        assert!(
            low <= high
                && low < f64::INFINITY
                && high > f64::NEG_INFINITY
                && narrowed.low <= narrowed.high,
            "the range from {:?} to {:?} leaves no finite {}",
            range.start_bound(),
            range.end_bound(),
            T::PRECISION
        );
        narrowed
    }

    pub(super) fn positive(self) -> Self {
        self.within((Bound::Excluded(0.0), Bound::Unbounded))
    }

    pub(super) fn with_infinities(self) -> Self {
        Self { has_infinities: true, ..self }
    }

    /// Shortens each side that has no bound, so that a sum of this many terms cannot overflow.
    pub(super) fn for_sums_of(&self, terms: usize) -> Self {
        let room = (2 * terms).next_power_of_two() as f64;
        Self { reach: T::nearest(self.reach / room).into(), ..self.clone() }
    }

    /// The least float that a lower bound allows; +0 rather than −0.
    fn first_from(bound: Bound<f64>) -> f64 {
        let (Bound::Included(start) | Bound::Excluded(start)) = bound else {
            return f64::NEG_INFINITY;
        };
        if !start.is_finite() {
            return start;
        }
        let largest = numbers::largest(T::PRECISION);
        let nearest = T::nearest(start.clamp(-largest, largest)).into();
        let is_allowed = (bound, Bound::Unbounded).contains(&nearest);
        if is_allowed { nearest + 0.0 } else { T::PRECISION.next_up(nearest) }
    }

    /// The least and the greatest finite float.
    pub(super) fn ends(&self) -> [f64; 2] {
        let largest = numbers::largest(T::PRECISION);
        let reach = |other_end: f64| if other_end >= self.reach { largest } else { self.reach };
        [
            if self.low.is_finite() { self.low } else { -reach(-self.high) },
            if self.high.is_finite() { self.high } else { reach(self.low) },
        ]
    }

    /// The nearest float, if it is in the domain. Rounding never gives an infinity.
    pub(super) fn admit(&self, value: f64) -> Option<T> {
        let float = T::nearest(value);
        let rounded: f64 = float.into();
        let [low, high] = self.ends();
        let is_inside = if value.is_infinite() {
            self.has_infinities && (value == self.low || value == self.high)
        } else {
            low.total_cmp(&rounded).is_le() && rounded.total_cmp(&high).is_le()
        };
        is_inside.then_some(float)
    }

    pub(super) fn admit_all(&self, values: &[f64]) -> Option<Vec<T>> {
        values.iter().map(|&value| self.admit(value)).collect()
    }

    /// A finite float of the domain: the number, or else its negation, or else the nearer end.
    pub(super) fn force(&self, value: f64) -> T {
        let [low, high] = self.ends();
        let finite = value.clamp(f64::MIN, f64::MAX);
        let inside = self.admit(finite).or_else(|| self.admit(-finite));
        inside.unwrap_or_else(|| T::nearest(if value > high { high } else { low }))
    }

    /// Now and then, an infinity of the domain.
    pub(super) fn rare_infinity(&self, rng: &mut Rng) -> Option<T> {
        self.admit(sign(rng) * f64::INFINITY).filter(|_| rng.u8(..12) == 0)
    }

    /// A finite float of any kind.
    pub(super) fn draw(&self, rng: &mut Rng) -> T {
        let is_bounded = self.low.is_finite() || self.high.is_finite();
        let [low, high] = self.ends();
        let mut candidate = || match rng.u8(..8) {
            0 if is_bounded => {
                numbers::near(if rng.bool() { low } else { high }, T::PRECISION, rng)
            }
            1 | 2 if self.low.is_finite() && self.high.is_finite() => {
                let share = rng.f64();
                low * (1.0 - share) + high * share
            }
            3 if is_bounded => Self::at(rng.i64(self.ranks())),
            _ => numbers::any(T::PRECISION, rng),
        };
        let finite = (0..ATTEMPTS).map(|_| candidate()).filter(|value| value.is_finite());
        let drawn = finite.filter_map(|value| self.admit(value)).next();
        drawn.unwrap_or_else(|| T::nearest(Self::at(rng.i64(self.ranks()))))
    }

    /// Every float, if the finite ones number at most `limit`.
    pub(super) fn every(&self, limit: u64) -> Option<Vec<T>> {
        let ranks = self.ranks();
        (ranks.start().abs_diff(*ranks.end()) < limit).then(|| {
            let values = ranks.map(Self::at).chain([f64::INFINITY, f64::NEG_INFINITY]);
            values.filter_map(|value| self.admit(value)).collect()
        })
    }

    fn ranks(&self) -> RangeInclusive<i64> {
        let [low, high] = self.ends().map(Self::rank);
        low..=high
    }

    /// The place of a finite float in the order of its format: 0 for +0, and −1 for −0.
    fn rank(float: f64) -> i64 {
        let bits = T::PRECISION.fraction_bits();
        let least = T::PRECISION.min_exponent();
        let exponent = ((float.abs().to_bits() >> 52) as i64 - 1023).max(least);
        let steps = float.abs() / power_of_two(exponent - bits);
        let rank = ((exponent - least) << bits) + steps as i64;
        if float.is_sign_negative() { !rank } else { rank }
    }

    /// The float with this [`rank`](Self::rank).
    fn at(rank: i64) -> f64 {
        if rank < 0 {
            return -Self::at(!rank);
        }
        let bits = T::PRECISION.fraction_bits();
        let binade = ((rank >> bits) - 1).max(0);
        let steps = rank - (binade << bits);
        steps as f64 * power_of_two(T::PRECISION.min_exponent() + binade - bits)
    }
}
