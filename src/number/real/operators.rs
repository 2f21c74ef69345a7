//! The operators of `std`, and the traits of num-traits that need no decidable equality.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use itertools::Itertools;
use num_traits::{FromPrimitive, Inv, One, Zero};

use super::Real;
use crate::number::{Rational, forward_by_value};

macro_rules! operators {
    ($($operator:ident $method:ident, $assign:ident $assign_method:ident: $body:expr;)+) => {$(
        impl $operator for &Real {
            type Output = Real;
            fn $method(self, other: &Real) -> Real {
                $body(self, other)
            }
        }
        impl $assign<&Real> for Real {
            fn $assign_method(&mut self, other: &Real) {
                *self = $body(self, other);
            }
        }
        impl $assign for Real {
            fn $assign_method(&mut self, other: Real) {
                *self = $body(self, &other);
            }
        }
        forward_by_value!(Real: $operator $method);
    )+};
}

fn minus(minuend: &Real, subtrahend: &Real) -> Real {
    minuend.plus(&subtrahend.negated())
}

operators! {
    Add add, AddAssign add_assign: Real::plus;
    Sub sub, SubAssign sub_assign: minus;
    Mul mul, MulAssign mul_assign: Real::times;
    Div div, DivAssign div_assign: Real::over;
}

impl Neg for &Real {
    type Output = Real;
    fn neg(self) -> Real {
        self.negated()
    }
}

impl Neg for Real {
    type Output = Self;
    fn neg(self) -> Self {
        self.negated()
    }
}

impl Sum for Real {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.tree_reduce(Add::add).unwrap_or_else(Self::zero)
    }
}

impl<'a> Sum<&'a Self> for Real {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.cloned().sum()
    }
}

impl Product for Real {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.tree_reduce(Mul::mul).unwrap_or_else(Self::one)
    }
}

impl<'a> Product<&'a Self> for Real {
    fn product<I: Iterator<Item = &'a Self>>(factors: I) -> Self {
        factors.cloned().product()
    }
}

impl Zero for Real {
    fn zero() -> Self {
        Rational::ZERO.into()
    }

    /// Whether the number is known to be zero. [`Real::sign`] says when it cannot tell.
    fn is_zero(&self) -> bool {
        self.is_exactly(&Rational::ZERO)
    }
}

impl One for Real {
    fn one() -> Self {
        Rational::ONE.into()
    }
}

impl Inv for Real {
    type Output = Self;
    fn inv(self) -> Self {
        Self::one() / self
    }
}

impl FromPrimitive for Real {
    fn from_i64(value: i64) -> Option<Self> {
        Self::from_i128(value.into())
    }

    fn from_u64(value: u64) -> Option<Self> {
        Self::from_u128(value.into())
    }

    fn from_i128(value: i128) -> Option<Self> {
        Some(Rational::from(value).into())
    }

    fn from_u128(value: u128) -> Option<Self> {
        Some(Rational::from(value).into())
    }

    /// The exact value of the float's bits. NaN and ±∞ have none.
    fn from_f64(value: f64) -> Option<Self> {
        Rational::try_from(value).ok().map(Self::from)
    }
}
