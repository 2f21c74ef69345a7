//! Rational numbers and their arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use malachite_base::num::arithmetic::traits::{
    Abs, Ceiling, CheckedRoot, CheckedSqrt, Floor, Pow, PowerOf2, Sign,
};
use malachite_base::num::basic::traits::{One, Zero};
use malachite_base::num::factorization::traits::ExpressAsPower;
use malachite_base::num::logic::traits::SignificantBits;
use malachite_nz::integer::Integer;
use malachite_q::rational::arithmetic::traits::SimplestRationalInInterval;

use super::forward_by_value;
use crate::control::poll_after;
use crate::{Error, Result, limits};

/// A rational number of any size, in lowest terms.
///
/// ```
/// use calibrex::Rational;
///
/// let tenth: Rational = "0.1".parse()?;
/// assert_eq!(&tenth + Rational::new(1, 5), Rational::new(3, 10));
/// // A float means its exact bits.
/// assert_ne!(Rational::try_from(0.1)?, tenth);
/// assert_eq!(tenth.to_f64(), 0.1);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(pub(super) malachite_q::Rational);

impl Rational {
    /// The number 0.
    pub const ZERO: Self = Self(malachite_q::Rational::ZERO);
    /// The number 1.
    pub const ONE: Self = Self(malachite_q::Rational::ONE);

    /// `numerator / denominator`.
    ///
    /// # Panics
    ///
    /// If the denominator is zero, as integer division does. So does the `/` operator;
    /// [`checked_div`](Self::checked_div) does not.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self::ratio(numerator.into(), denominator.into())
    }

    pub(crate) fn ratio(numerator: Integer, denominator: Integer) -> Self {
        Self(malachite_q::Rational::from_integers(numerator, denominator))
    }

    pub(crate) fn integer(value: Integer) -> Self {
        Self(value.into())
    }

    pub(crate) fn power_of_two(exponent: i64) -> Self {
        Self(malachite_q::Rational::power_of_2(exponent))
    }

    pub(crate) fn numer(&self) -> Integer {
        Integer::from_sign_and_abs_ref(!self.is_negative(), self.0.numerator_ref())
    }

    pub(crate) fn denom(&self) -> Integer {
        self.0.denominator_ref().into()
    }

    /// The bit length of the numerator or of the denominator, whichever is longer.
    pub(crate) fn bits(&self) -> u64 {
        let (numerator, denominator) = self.0.numerator_and_denominator_ref();
        numerator.significant_bits().max(denominator.significant_bits())
    }

    /// ⌊log₂ |self|⌋, for a number that is not zero.
    pub(crate) fn binary_exponent(&self) -> i64 {
        self.0.floor_log_base_2_abs()
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        self.0.sign()
    }

    /// Whether the number is 0.
    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    /// Whether the number is above 0.
    pub fn is_positive(&self) -> bool {
        self.sign().is_gt()
    }

    /// Whether the number is below 0.
    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        *self.0.denominator_ref() == 1_u32
    }

    /// The magnitude.
    pub fn abs(&self) -> Self {
        Self((&self.0).abs())
    }

    /// The largest integer that is not above the number.
    pub fn floor(&self) -> Self {
        Self::integer((&self.0).floor())
    }

    /// The smallest integer that is not below the number.
    pub fn ceil(&self) -> Self {
        Self::integer((&self.0).ceiling())
    }

    /// The number times itself.
    pub fn square(&self) -> Self {
        Self((&self.0).pow(2_u64))
    }

    /// max(self, 0), which the papers write (x)₊.
    pub(crate) fn positive_part(self) -> Self {
        self.max(Self::ZERO)
    }

    /// The square root, if it is rational.
    pub(crate) fn exact_sqrt(&self) -> Option<Self> {
        if self.is_negative() {
            return None;
        }
        (&self.0).checked_sqrt().map(Self)
    }

    /// The root of a positive number, if it is rational.
    pub(crate) fn exact_root(&self, degree: u64) -> Option<Self> {
        // A power of any other number is longer than its degree.
        if degree > self.bits() {
            return (*self == Self::ONE).then_some(Self::ONE);
        }
        (&self.0).checked_root(degree).map(Self)
    }

    /// A positive number as the highest power, by magnitude, of a rational that is at least 1.
    pub(super) fn as_power(&self) -> (Self, i64) {
        if *self < Self::ONE {
            let (base, exponent) = (Self::ONE / self).as_power();
            return (base, -exponent);
        }
        // The denominator is the shorter part, and mostly shows at once that there is no root.
        let may_be_power = *self != Self::ONE && self.denom().express_as_power().is_some();
        match may_be_power.then(|| self.0.express_as_power()).flatten() {
            Some((root, degree)) => (Self(root), degree as i64),
            None => (self.clone(), 1),
        }
    }

    /// The quotient, or [`Error::DivisionByZero`].
    pub fn checked_div(&self, divisor: &Self) -> Result<Self> {
        if divisor.is_zero() {
            return Err(Error::DivisionByZero);
        }
        Ok(self / divisor)
    }

    /// An integer power, with 0⁰ = 1. A result past the limit on bits is refused unbuilt.
    pub fn pow(&self, exponent: i64) -> Result<Self> {
        if self.is_zero() && exponent < 0 {
            return Err(Error::DivisionByZero);
        }
        limits::NUMBER_BITS.check((self.bits() - 1).saturating_mul(exponent.unsigned_abs()))?;
        Ok(Self((&self.0).pow(exponent)))
    }

    /// The fraction with the smallest denominator that is at most `tolerance` away.
    ///
    /// ```
    /// use calibrex::Rational;
    ///
    /// let saved: Rational = "0.333333".parse()?;
    /// assert_eq!(saved.simplest_within(&"1e-6".parse()?), Rational::new(1, 3));
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn simplest_within(&self, tolerance: &Self) -> Self {
        let (low, high) = (self - tolerance.abs(), self + tolerance.abs());
        Self(malachite_q::Rational::simplest_rational_in_closed_interval(&low.0, &high.0))
    }

    /// The fraction with the smallest denominator strictly between `low` and a larger `high`.
    pub(crate) fn simplest_between(low: &Self, high: &Self) -> Self {
        Self(malachite_q::Rational::simplest_rational_in_open_interval(&low.0, &high.0))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident, $assign:ident $assign_method:ident;)+) => {$(
        impl $operator for &Rational {
            type Output = Rational;
            fn $method(self, other: &Rational) -> Rational {
                Rational((&self.0).$method(&other.0))
            }
        }
        impl $assign<&Rational> for Rational {
            fn $assign_method(&mut self, other: &Rational) {
                self.0.$assign_method(&other.0);
            }
        }
        impl $assign for Rational {
            fn $assign_method(&mut self, other: Rational) {
                self.0.$assign_method(other.0);
            }
        }
        forward_by_value!(Rational: $operator $method);
    )+};
}

operators! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul, MulAssign mul_assign;
    Div div, DivAssign div_assign;
}

impl Neg for Rational {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Neg for &Rational {
    type Output = Rational;
    fn neg(self) -> Rational {
        Rational(-&self.0)
    }
}

/// Folds as a balanced tree, so that a long sum with many denominators costs about n log n.
fn fold_balanced(
    terms: impl Iterator<Item = Rational>,
    combine: fn(Rational, Rational) -> Rational,
) -> Option<Rational> {
    itertools::Itertools::tree_reduce(terms, combine)
}

/// As [`fold_balanced`], but it can be stopped.
fn try_fold_balanced(
    terms: impl Iterator<Item = Rational>,
    combine: fn(Rational, Rational) -> Rational,
) -> Result<Option<Rational>> {
    itertools::process_results(terms.map(Rational::polled), |terms| {
        itertools::Itertools::tree_reduce(terms.map(Ok), |a, b| Ok(combine(a?.polled()?, b?)))
    })?
    .transpose()
}

impl Rational {
    /// The number itself, after a poll that counts the work of making it.
    pub(crate) fn polled(self) -> Result<Self> {
        poll_after(128 + self.bits()).map(|()| self)
    }

    /// A sum that can be stopped.
    pub(crate) fn try_sum(terms: impl Iterator<Item = Self>) -> Result<Self> {
        Ok(try_fold_balanced(terms, Add::add)?.unwrap_or(Self::ZERO))
    }

    /// A product that can be stopped.
    pub(crate) fn try_product(factors: impl Iterator<Item = Self>) -> Result<Self> {
        Ok(try_fold_balanced(factors, Mul::mul)?.unwrap_or(Self::ONE))
    }
}

impl Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        fold_balanced(terms, Add::add).unwrap_or(Self::ZERO)
    }
}

impl<'a> Sum<&'a Self> for Rational {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.cloned().sum()
    }
}

impl Product for Rational {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        fold_balanced(factors, Mul::mul).unwrap_or(Self::ONE)
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
