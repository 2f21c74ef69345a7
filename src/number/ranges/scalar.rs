//! What doubles and the two kinds of interval have in common, so that a formula is evaluated by one
//! piece of code.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use crate::Result;
use crate::number::function::Function;
use crate::number::{Rational, Real};

/// A set of reals, on which each operation gives a set that holds all of its results. A plain `f64`
/// plays along as a set of one number, and guarantees nothing.
///
/// An operation named `…_where_positive` is for a number that is known to be in its domain, though
/// its interval may touch the edge or cross it. The others return `None` unless the whole interval
/// is inside.
pub(crate) trait Scalar:
    Clone + Debug + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// A finite double.
    fn point(value: f64) -> Self;

    /// `bits` is the working precision, for the kind that has a choice.
    fn of_rational(value: &Rational, bits: u64) -> Self;

    fn of_real(value: &Real, bits: u64) -> Result<Self>;

    /// How the lower end compares with 0.
    fn lower_sign(&self) -> Ordering;

    fn upper_sign(&self) -> Ordering;

    /// The lower end alone, unless it is infinite.
    fn lower_end(&self) -> Option<Self>;

    fn upper_end(&self) -> Option<Self>;

    /// The same, with no upper end.
    fn and_above(&self) -> Self;

    /// The least interval that holds both.
    fn hull(&self, other: &Self) -> Self;

    /// The common part of two intervals around one number.
    fn intersect(&self, other: &Self) -> Self;

    /// The larger of a number from each.
    fn max(&self, other: &Self) -> Self;

    /// Unlike the product of an interval with itself, this is never negative.
    fn square(&self) -> Self;

    fn exp(&self) -> Self;

    fn log_where_positive(&self) -> Self;

    fn log1p(&self) -> Option<Self>;

    fn sqrt_where_positive(&self) -> Self;

    fn reciprocal_where_positive(&self) -> Self;

    fn apply(&self, function: Function) -> Option<Self>;

    /// The same, with no lower end.
    fn and_below(&self) -> Self {
        -(-self.clone()).and_above()
    }

    /// Every real.
    fn whole() -> Self {
        Self::point(0.0).and_above().and_below()
    }

    fn is_zero(&self) -> bool {
        self.lower_sign().is_eq() && self.upper_sign().is_eq()
    }

    fn log(&self) -> Option<Self> {
        self.lower_sign().is_gt().then(|| self.log_where_positive())
    }

    /// A power with a whole exponent. The zeroth is 1.
    fn whole_power(&self, exponent: u64) -> Self {
        match exponent {
            0 => Self::point(1.0),
            1 => self.clone(),
            _ if exponent.is_multiple_of(2) => self.whole_power(exponent / 2).square(),
            _ => {
                // An odd power rises, so each sign's part is taken by itself.
                let part = |x: Self| {
                    let x = x.max(&Self::point(0.0));
                    // Raising a 0 too would double the work at each odd bit of the exponent.
                    if x.is_zero() { x } else { x.whole_power(exponent - 1) * x }
                };
                part(self.clone()) - part(-self.clone())
            }
        }
    }
}

/// A rational exponent, made ready for many powers.
#[derive(Clone, Debug)]
pub(crate) struct Exponent<T> {
    value: T,
    sign: Ordering,
    is_integer: bool,
    is_odd: bool,
    /// Twice its size, if that is a machine integer.
    halves: Option<u64>,
}

impl<T: Scalar> Exponent<T> {
    pub(crate) fn new(exponent: &Rational, bits: u64) -> Self {
        Self {
            value: T::of_rational(exponent, bits),
            sign: exponent.sign(),
            is_integer: exponent.is_integer(),
            is_odd: exponent.is_integer() && !(exponent * Rational::new(1, 2)).is_integer(),
            halves: (exponent * Rational::from(2)).to_i64().map(i64::unsigned_abs),
        }
    }

    pub(crate) fn value(&self) -> &T {
        &self.value
    }

    /// The power of `base`. A negative base needs an integer, and 0 an exponent that is not negative.
    pub(crate) fn raise(&self, base: &T) -> Option<T> {
        let is_inside = match (self.is_integer, self.sign.is_ge()) {
            (true, true) => true,
            (true, false) => base.lower_sign().is_gt() || base.upper_sign().is_lt(),
            (false, true) => base.lower_sign().is_ge(),
            (false, false) => base.lower_sign().is_gt(),
        };
        if !is_inside {
            return None;
        }
        Some(match self.halves {
            _ if base.lower_sign().is_ge() => self.raise_where_positive(base),
            Some(halves) if self.sign.is_ge() => base.whole_power(halves / 2),
            _ => {
                let mirrored = self.raise_where_positive(&-base.clone());
                let negative_part = if self.is_odd { -mirrored } else { mirrored };
                match base.upper_sign() {
                    Ordering::Greater => negative_part.hull(&self.raise_where_positive(base)),
                    _ => negative_part,
                }
            }
        })
    }

    pub(crate) fn raise_where_positive(&self, base: &T) -> T {
        let Some(halves) = self.halves else {
            return match base.upper_sign() {
                Ordering::Equal if self.sign.is_gt() => T::point(0.0),
                _ => (base.log_where_positive() * self.value.clone()).exp(),
            };
        };
        let power = match self.is_integer {
            true => base.whole_power(halves / 2),
            false => base.sqrt_where_positive().whole_power(halves),
        };
        if self.sign.is_lt() { power.reciprocal_where_positive() } else { power }
    }
}
