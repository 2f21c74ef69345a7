//! Exponentials, logarithms and real powers: their exact values, and the terms for the others.
//!
//! A value near a rational is built as that rational plus a small term, such as 1 + expm1(x). Its
//! distance from the rational then keeps all its digits. Arguments are known to be in the domain.

use std::cmp::Ordering;

use num_traits::{One, Zero};

use super::Real;
use crate::number::function::Function;
use crate::number::{Rational, integer};
use crate::{Error, Result};

/// A power is held exactly if that takes about this many bits or fewer.
const EXACT_POWER_BITS: u64 = 1 << 16;

/// A longer rational is not tested for being a power, which would take longer than its logarithm.
const REDUCED_BITS: u64 = 1 << 11;

impl Real {
    /// Whether the number is plainly less than 2^`exponent` from zero.
    pub(super) fn is_smaller_than(&self, exponent: i64) -> Result<bool> {
        Ok(self.interval(32)?.is_smaller_than(exponent))
    }

    /// Whether the number is plainly 2^`exponent` or more from zero.
    pub(crate) fn is_plainly_beyond(&self, exponent: i64) -> Result<bool> {
        Ok(self.interval(32)?.is_at_least(exponent))
    }

    fn is_plainly_positive(&self) -> Result<bool> {
        Ok(self.interval(32)?.ends()[0].sign().is_gt())
    }

    /// The x, if the number was built as exp(x).
    pub(super) fn as_exponential(&self) -> Option<Self> {
        let form = self.as_affine();
        match form.factor == Rational::ONE && form.offset == Rational::ONE {
            true => form.core.argument_of(Function::Expm1),
            false => self.argument_of(Function::Exp),
        }
    }

    /// The x, if the number was built as log(x).
    fn as_logarithm(&self) -> Option<Self> {
        self.argument_of(Function::Log)
            .or_else(|| Some(self.argument_of(Function::Log1p)? + Self::one()))
    }

    pub(super) fn exponential(&self) -> Result<Self> {
        let form = self.as_affine();
        if form.offset.is_zero()
            && let Some(base) = form.core.as_logarithm()
            && let Some(power) = base.algebraic_power(&form.factor)?
        {
            return Ok(power);
        }
        Ok(match self.is_smaller_than(-1)? {
            _ if self.is_zero() => Self::one(),
            true => self.term_of(Function::Expm1) + Self::one(),
            false => self.term_of(Function::Exp),
        })
    }

    pub(super) fn logarithm(&self) -> Result<Self> {
        if let Some(exponent) = self.as_exponential() {
            return Ok(exponent);
        }
        // One form for the logarithms of all powers of a rational lets them be compared.
        if let Some((value, exponent)) = self.as_root_of_rational()
            && value.bits() <= REDUCED_BITS
        {
            let (base, power) = value.as_power();
            let base = Self::from(base).unreduced_logarithm()?;
            return Ok(base.affine(&(exponent * Rational::from(power)), &Rational::ZERO));
        }
        self.unreduced_logarithm()
    }

    fn unreduced_logarithm(&self) -> Result<Self> {
        let excess = self - Self::one();
        Ok(match excess.is_smaller_than(-1)? {
            _ if excess.is_zero() => excess,
            true => excess.term_of(Function::Log1p),
            false => self.term_of(Function::Log),
        })
    }

    pub(super) fn binary_logarithm(&self) -> Result<Self> {
        if let Some((base, exponent)) = self.as_root_of_rational()
            && base == Rational::power_of_two(base.binary_exponent())
        {
            return Ok((Rational::from(base.binary_exponent()) * exponent).into());
        }
        Ok(self.logarithm()? / Self::from(Rational::from(2)).logarithm()?)
    }

    /// A positive number as x or as √x, with a rational x: that x, and its exponent.
    fn as_root_of_rational(&self) -> Option<(Rational, Rational)> {
        let surd = self.as_surd()?;
        match surd.as_rational() {
            Some(value) => Some((value.clone(), Rational::ONE)),
            None => surd.parts().0.is_zero().then(|| (surd.root_squared(), Rational::new(1, 2))),
        }
    }

    /// A power of a positive number, if it needs no root but a square root and is not too long.
    pub(super) fn algebraic_power(&self, exponent: &Rational) -> Result<Option<Self>> {
        let halves = exponent * Rational::from(2);
        let (base, halves) = match self.as_root_of_rational() {
            Some((base, inner)) => {
                let halves = halves * inner;
                let degree = u64::try_from(&halves.denom()).ok();
                let Some(root) = degree.and_then(|degree| base.exact_root(degree)) else {
                    return Ok(None);
                };
                (root.into(), Rational::integer(halves.numer()))
            }
            None => (self.clone(), halves),
        };
        let length = base.as_surd().map_or(1, |surd| surd.bits());
        let is_short = |halves: &i64| {
            halves.unsigned_abs() <= 2 || halves.unsigned_abs() <= 2 * EXACT_POWER_BITS / length
        };
        match halves.to_i64().filter(is_short) {
            Some(halves) if halves % 2 == 0 => base.pow(halves / 2).map(Some),
            Some(halves) => base.sqrt()?.pow(halves).map(Some),
            None => Ok(None),
        }
    }

    /// The number to a real power, with 0⁰ = 1. A negative base needs an integer exponent.
    ///
    /// Unlike [`pow`](Self::pow), it encloses a power whose exact form would be very long.
    ///
    /// ```
    /// use calibrex::{Rational, Real};
    ///
    /// let real = |a, b| Real::from(Rational::new(a, b));
    /// assert_eq!(real(27, 8).powf(&real(-2, 3))?.as_rational(), Some(&Rational::new(4, 9)));
    /// assert_eq!(real(2, 1).powf(&Real::pi())?.to_decimal(6)?, "8.82498");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn powf(&self, exponent: &Self) -> Result<Self> {
        let whole = exponent.as_rational().filter(|exponent| exponent.is_integer());
        let sign = match self.refined_sign()? {
            Some(sign) => sign,
            None if let Some(whole) = whole.and_then(Rational::to_i64) => return self.pow(whole),
            None => return Err(Error::Undecided("the base of a power may be zero".into())),
        };
        if sign.is_eq() {
            return match exponent.sign()? {
                Ordering::Less => Err(Error::DivisionByZero),
                Ordering::Equal => Ok(Self::one()),
                Ordering::Greater => Ok(Self::zero()),
            };
        }
        if sign.is_gt() {
            return self.power_of_positive(exponent);
        }
        let whole = match whole {
            Some(whole) => whole.clone(),
            None => self.integer_exponent(exponent)?,
        };
        let power = self.negated().power_of_positive(exponent)?;
        Ok(if whole.numer() & integer::ONE == 0 { power } else { power.negated() })
    }

    /// The exponent of a negative base, which must be an integer.
    fn integer_exponent(&self, exponent: &Self) -> Result<Rational> {
        let floor = exponent.floor()?;
        if exponent.compare(&floor.clone().into())?.is_eq() {
            return Ok(floor);
        }
        Err(Error::Invalid(format!(
            "({})^({}) is not real: a negative base needs an integer exponent",
            self.brief(),
            exponent.brief()
        )))
    }

    fn power_of_positive(&self, exponent: &Self) -> Result<Self> {
        if self.as_exponential().is_none()
            && let Some(exponent) = exponent.as_rational()
            && let Some(power) = self.algebraic_power(exponent)?
        {
            return Ok(power);
        }
        (exponent * self.logarithm()?).apply(Function::Exp)
    }

    /// tanh x = 1 − 2 sigmoid(−2x).
    pub(super) fn hyperbolic_tangent(&self) -> Result<Self> {
        if !self.is_plainly_beyond(0)? {
            return Ok(self.term_of(Function::Tanh));
        }
        let sign = Rational::from(self.sign()? as i8);
        let minus_two = &sign * Rational::from(-2);
        let tail = self.affine(&minus_two, &Rational::ZERO).term_of(Function::Sigmoid);
        Ok(tail.affine(&minus_two, &sign))
    }

    /// sigmoid x = 1/2 + tanh(x/2)/2 = 1 − sigmoid(−x).
    pub(super) fn logistic(&self) -> Result<Self> {
        let half = Rational::new(1, 2);
        if self.is_smaller_than(1)? {
            return Ok(self.affine(&half, &Rational::ZERO).tanh()?.affine(&half, &half));
        }
        Ok(match self.is_plainly_positive()? {
            true => Self::one() - self.negated().term_of(Function::Sigmoid),
            false => self.term_of(Function::Sigmoid),
        })
    }

    /// softplus x = x + softplus(−x).
    pub(super) fn soft_positive_part(&self) -> Result<Self> {
        Ok(match self.is_plainly_positive()? {
            _ if self.is_zero() => Self::from(Rational::from(2)).logarithm()?,
            true => self + self.negated().term_of(Function::Softplus),
            false => self.term_of(Function::Softplus),
        })
    }
}
