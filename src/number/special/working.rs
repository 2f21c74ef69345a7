//! Intervals that carry their precision, so that a formula can be written with operators.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::number::Rational;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::{Limit, Result};

const PRECISION: Limit =
    Limit::new("the working precision of a special function, in bits", 1 << 16);

/// The precision `bits`, raised by `guard` bits that cancellation will take.
pub(super) fn guarded(bits: u64, guard: i64) -> Result<u64> {
    let total = bits.saturating_add(guard.max(0).unsigned_abs());
    PRECISION.check(total)?;
    Ok(total)
}

/// A value in the course of a formula. An operation works at the precision of its left operand.
#[derive(Clone, Debug)]
pub(super) struct Working {
    /// `None` once a step has had no bound, as a division by what may be zero has none.
    interval: Option<Interval>,
    bits: u64,
}

impl Working {
    pub(super) fn new(interval: &Interval, bits: u64) -> Self {
        Self { interval: Some(interval.round(bits)), bits }
    }

    pub(super) fn point(value: &Dyadic, bits: u64) -> Self {
        Self::new(&Interval::point(value.clone()), bits)
    }

    pub(super) fn integer(value: i64, bits: u64) -> Self {
        Self { interval: Some(Interval::of_integer(value, bits)), bits }
    }

    pub(super) fn rational(value: &Rational, bits: u64) -> Self {
        Self { interval: Some(Interval::of_rational(value, bits)), bits }
    }

    pub(super) fn pi(bits: u64) -> Self {
        Self { interval: Some(Interval::pi(bits)), bits }
    }

    pub(super) fn unbounded(bits: u64) -> Self {
        Self { interval: None, bits }
    }

    pub(super) fn bits(&self) -> u64 {
        self.bits
    }

    pub(super) fn interval(&self) -> Option<&Interval> {
        self.interval.as_ref()
    }

    pub(super) fn into_interval(self) -> Option<Interval> {
        self.interval
    }

    /// The same value, at another precision.
    pub(super) fn at(&self, bits: u64) -> Self {
        Self { interval: self.interval().map(|x| x.round(bits)), bits }
    }

    /// Whether every number inside is above zero.
    pub(super) fn is_positive(&self) -> bool {
        self.interval().is_some_and(|x| x.ends()[0].sign().is_gt())
    }

    /// An m for which every number inside is less than 2^m from zero: ±2⁶² if there is no least.
    pub(super) fn magnitude(&self) -> i64 {
        const MOST: i64 = 1 << 62;
        let of_end = |end: &Dyadic| if end.sign().is_eq() { -MOST } else { end.magnitude() };
        self.interval().map_or(MOST, |x| of_end(x.ends()[0]).max(of_end(x.ends()[1])))
    }

    /// Whether a series may stop at this term: it is below 2^`exponent`, or all is lost already.
    pub(super) fn ends_series(&self, exponent: i64) -> bool {
        self.interval.is_none() || self.magnitude() <= exponent
    }

    fn map(&self, function: impl FnOnce(&Interval, u64) -> Option<Interval>) -> Self {
        Self { interval: self.interval().and_then(|x| function(x, self.bits)), bits: self.bits }
    }

    /// Everything from zero to the value.
    pub(super) fn or_less(&self) -> Self {
        self.map(|x, _| Some(x.hull(&Interval::point(Dyadic::ZERO))))
    }

    /// Everything from minus the value to the value.
    pub(super) fn plus_or_minus(&self) -> Self {
        self.map(|x, _| Some(x.hull(&x.negate())))
    }

    pub(super) fn hull(&self, other: &Self) -> Self {
        self.map(|x, _| Some(x.hull(other.interval()?)))
    }

    /// The value times 2^`exponent`.
    pub(super) fn shift(&self, exponent: i64) -> Self {
        self.map(|x, _| Some(x.shift(exponent)))
    }

    pub(super) fn abs(&self) -> Self {
        self.map(|x, _| Some(x.abs()))
    }

    pub(super) fn square(&self) -> Self {
        self.map(|x, bits| Some(x.square(bits)))
    }

    pub(super) fn sqrt(&self) -> Self {
        self.map(|x, bits| Some(x.sqrt(bits)))
    }

    pub(super) fn power(&self, exponent: u32) -> Self {
        (0..exponent).fold(Self::integer(1, self.bits), |product, _| product * self)
    }

    pub(super) fn sin(&self) -> Self {
        self.map(|x, bits| Some(x.sin(bits)))
    }

    pub(super) fn log(&self) -> Self {
        self.map(Interval::log)
    }

    pub(super) fn log1p(&self) -> Self {
        self.map(Interval::log1p)
    }

    /// The exponential, to `bits` bits. Its argument needs more, if that is large.
    pub(super) fn exp(&self, bits: u64) -> Result<Self> {
        self.interval().map(Interval::require_exp_in_range).transpose()?;
        Ok(Self { interval: self.interval().and_then(|x| x.exp(bits)), bits })
    }
}

/// An operator on values and references, with an integer on either side too.
macro_rules! operator {
    ($name:ident, $method:ident, $apply:expr) => {
        operator!($name, $method, $apply, Working);
        operator!($name, $method, $apply, &Working);
    };
    ($name:ident, $method:ident, $apply:expr, $operand:ty) => {
        impl $name<&Working> for $operand {
            type Output = Working;
            fn $method(self, other: &Working) -> Working {
                self.map(|x, bits| $apply(x, other.interval()?, bits).into())
            }
        }

        impl $name<Working> for $operand {
            type Output = Working;
            fn $method(self, other: Working) -> Working {
                self.$method(&other)
            }
        }

        impl $name<i64> for $operand {
            type Output = Working;
            fn $method(self, other: i64) -> Working {
                let other = Working::integer(other, self.bits);
                self.$method(&other)
            }
        }

        impl $name<$operand> for i64 {
            type Output = Working;
            fn $method(self, other: $operand) -> Working {
                Working::integer(self, other.bits).$method(other)
            }
        }
    };
}

operator!(Add, add, Interval::add);
operator!(Sub, sub, Interval::subtract);
operator!(Mul, mul, Interval::multiply);
operator!(Div, div, Interval::divide);

impl Neg for Working {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(|x, _| Some(x.negate()))
    }
}
