//! The operations on reals. Each returns an exact form if it can, and otherwise builds a term.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Real;
use crate::error::require;
use crate::number::interval::Interval;
use crate::number::term::Operation;
use crate::number::{Rational, Surd};
use crate::{Error, Result, limits};

/// Whether a product is worth holding exactly. Repeated squaring doubles the length of an exact form
/// without end, and reducing long fractions takes seconds well before they fill the memory.
fn is_short_product(a: &Surd, b: &Surd) -> bool {
    let has_fractions = |surd: &Surd| {
        let (rational, coefficient, _) = surd.parts();
        surd.as_rational().is_none()
            && [rational, coefficient].iter().any(|part| !part.is_integer())
    };
    let share = if has_fractions(a) && has_fractions(b) { 16 } else { 2 };
    a.bits().min(b.bits()) <= limits::NUMBER_BITS.most() / share + 1
}

impl Real {
    pub(super) fn is_exactly(&self, value: &Rational) -> bool {
        self.as_rational() == Some(value)
    }

    /// Whether an interval is at hand, which shows that the number hides no division by zero.
    pub(super) fn has_value(&self) -> bool {
        matches!(self.0.interval_at(64), Ok(Some(_)))
    }

    pub(super) fn negated(&self) -> Self {
        match self.as_surd() {
            Some(surd) => (-surd).into(),
            None => self.affine(&-Rational::ONE, &Rational::ZERO),
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        match (self.as_surd(), other.as_surd()) {
            (Some(a), Some(b)) => a.checked_add(b).map(Self::from).unwrap_or_else(|| {
                // The rational parts are added exactly, so that they cost no precision if they cancel.
                let moved = b.parts().0;
                let first = a.affine(&Rational::ONE, moved).into();
                let second = b.affine(&Rational::ONE, &-moved).into();
                Self::term(Operation::Add, [&first, &second])
            }),
            _ if let Some(offset) = self.as_rational() => other.affine(&Rational::ONE, offset),
            _ if let Some(offset) = other.as_rational() => self.affine(&Rational::ONE, offset),
            _ => self.sum_of_irrationals(other),
        }
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        for (factor, rest) in [(self, other), (other, self)] {
            if factor.is_exactly(&Rational::ONE) {
                return rest.clone();
            }
            if factor.is_exactly(&Rational::ZERO) && (rest.as_surd().is_some() || rest.has_value())
            {
                return factor.clone();
            }
            if let Some(factor) = factor.as_rational().filter(|_| rest.as_surd().is_none()) {
                return rest.affine(factor, &Rational::ZERO);
            }
        }
        let exact = self.as_surd().zip(other.as_surd()).filter(|(a, b)| is_short_product(a, b));
        let exact = exact.and_then(|(a, b)| a.checked_mul(b));
        match exact {
            Some(product) => product.into(),
            None if let Some(product) = self.product_of_roots_of_pi(other) => product,
            None if self.0.is_copy_of(&other.0) => Self::term(Operation::Square, [self]),
            None => Self::term(Operation::Multiply, [self, other]),
        }
    }

    /// The quotient. If the divisor is zero, every question about it is an error.
    pub(super) fn over(&self, divisor: &Self) -> Self {
        match divisor.as_surd().and_then(Surd::reciprocal) {
            Some(reciprocal) => self.times(&reciprocal.into()),
            None if self.is_exactly(&Rational::ZERO) => {
                self.times(&Self::term(Operation::Divide, [&Rational::ONE.into(), divisor]))
            }
            None if let Some(ratio) = self.rational_ratio(divisor) => ratio.into(),
            None => Self::term(Operation::Divide, [self, divisor]),
        }
    }

    /// The quotient, once the divisor is known not to be zero. The `/` operator leaves that check
    /// to the first question about its result.
    pub fn checked_div(&self, divisor: &Self) -> Result<Self> {
        match divisor.refined_sign()? {
            None => Err(Error::Undecided("a divisor may be zero".into())),
            Some(Ordering::Equal) => Err(Error::DivisionByZero),
            Some(_) => Ok(self.over(divisor)),
        }
    }

    /// An integer power, with 0⁰ = 1. If the base is rational or a quadratic irrational, a power
    /// whose exact form would pass the limit on bits is refused unbuilt.
    ///
    /// ```
    /// use calibrex::{Rational, Real};
    ///
    /// let root = Real::from(Rational::from(2)).sqrt()?;
    /// assert_eq!(root.pow(-4)?.as_rational(), Some(&Rational::new(1, 4)));
    /// let sum = root + Real::from(Rational::from(3)).sqrt()?;
    /// assert_eq!(sum.pow(1_000_000_000)?.to_decimal(4)?, "1.304e497795212");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn pow(&self, exponent: i64) -> Result<Self> {
        if let Some(logarithm) = self.as_exponential() {
            return logarithm.times(&Rational::from(exponent).into()).exp();
        }
        let one = Self::from(Rational::ONE);
        let mut square = if exponent < 0 { one.checked_div(self)? } else { self.clone() };
        let mut remaining = exponent.unsigned_abs();
        let growth = square.as_surd().map_or(0, |surd| surd.bits() - 1);
        limits::NUMBER_BITS.check(growth.saturating_mul(remaining) / 2)?;
        if remaining == 0 {
            self.interval(32)?;
        }
        let mut power = one;
        while remaining > 0 {
            crate::control::poll()?;
            if remaining % 2 == 1 {
                power = power.times(&square);
            }
            remaining /= 2;
            if remaining > 0 {
                square = square.times(&square);
            }
        }
        Ok(power)
    }

    /// The square root of a number that is not negative.
    pub fn sqrt(&self) -> Result<Self> {
        let is_real = self.is_not_negative()?.ok_or_else(|| {
            Error::Undecided(
                "the argument of a square root is too close to 0 to tell its sign".into(),
            )
        })?;
        require!(is_real, "the square root of a negative number is not real");
        Ok(match self.as_rational() {
            Some(value) => Surd::new(Rational::ZERO, Rational::ONE, value.clone()).into(),
            None => Self::term(Operation::Sqrt, [self]),
        })
    }

    /// |self + i·`imaginary`|. This needs no decision: both may be zero.
    pub(crate) fn modulus(&self, imaginary: &Self) -> Self {
        let [re, im] = [self, imaginary].map(|part| Self::largest_magnitude([part]));
        if re.is_exactly(&Rational::ZERO) || im.is_exactly(&Rational::ZERO) {
            return re.plus(&im);
        }
        let square = re.times(&re).plus(&im.times(&im));
        match square.as_rational() {
            Some(value) => Surd::new(Rational::ZERO, Rational::ONE, value.clone()).into(),
            None => Self::term(Operation::Sqrt, [&square]),
        }
    }

    /// The larger of two numbers. This needs no decision: they may be equal.
    pub fn max(&self, other: &Self) -> Self {
        match self.compare(other) {
            Ok(Ordering::Less) => other.clone(),
            Ok(_) => self.clone(),
            // The term is right in any case. A question about it meets an error, or a stop, again.
            Err(_) => Self::term(Operation::Max, [self, other]),
        }
    }

    /// The smaller of two numbers.
    pub fn min(&self, other: &Self) -> Self {
        match self.compare(other) {
            Ok(Ordering::Greater) => other.clone(),
            Ok(_) => self.clone(),
            Err(_) => Self::term(Operation::Max, [&self.negated(), &other.negated()]).negated(),
        }
    }

    /// The magnitude.
    pub fn abs(&self) -> Self {
        match self.sign() {
            Ok(Ordering::Less) => self.negated(),
            Ok(_) => self.clone(),
            Err(_) => Self::term(Operation::Abs, [self]),
        }
    }

    /// The largest magnitude, or 0 if there is none. Unlike [`max`](Self::max), it spends no time
    /// on telling apart numbers that may be equal.
    pub(crate) fn largest_magnitude<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        let (exact, others): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|x| x.as_surd().is_some());
        let magnitude = |surd: &Surd| if surd.sign().is_lt() { -surd } else { surd.clone() };
        let exact = exact.into_iter().filter_map(Self::as_surd).map(magnitude).max();
        let exact = Self::from(exact.unwrap_or_else(|| Rational::ZERO.into()));
        let larger = |a: Self, b: Self| Self::term(Operation::Max, [&a, &b]);
        let others = others.into_iter().map(|value| Self::term(Operation::Abs, [value]));
        let Some(other) = others.tree_reduce(larger) else { return exact };
        let lead = exact.plus(&other.negated()).0.interval_at(128).ok().flatten();
        if lead.as_ref().and_then(Interval::sign).is_some_and(Ordering::is_ge) {
            return exact;
        }
        larger(exact, other)
    }
}
