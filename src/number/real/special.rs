//! The error and gamma functions on reals: their exact values, and the terms for the others.

use std::cmp::Ordering;

use num_traits::Zero;

use super::Real;
use crate::number::function::Function;
use crate::number::{Integer, Rational};
use crate::{Error, Result};

/// Γ(n) is an exact integer up to this n.
const EXACT_FACTORIAL: i64 = 10_000;

/// log Γ(n) is the logarithm of an exact integer up to this n.
const EXACT_LOG_FACTORIAL: i64 = 100;

/// Γ of a fraction is reduced if the factor that this brings has about this many bits or fewer.
const REDUCED_BITS: u64 = 1 << 12;

/// x (x + 1) ⋯ (x + count − 1).
fn rising(x: &Rational, count: i64) -> Result<Rational> {
    Rational::try_product((0..count).map(|step| x + Rational::from(step)))
}

fn factorial(n: i64) -> Rational {
    Rational::integer((1..=n).map(Integer::from).product())
}

impl Real {
    pub(super) fn as_integer_up_to(&self, most: i64) -> Option<i64> {
        self.as_rational()?.to_i64().filter(|&n| n <= most)
    }

    /// Far from 0 it is built as ±(1 − erfc |x|), so that its distance from ±1 keeps all its digits.
    pub(super) fn error_function(&self) -> Result<Self> {
        if !self.is_plainly_beyond(0)? {
            return Ok(if self.is_zero() { Self::zero() } else { self.term_of(Function::Erf) });
        }
        let sign = Rational::from(self.sign()? as i8);
        let tail = self.affine(&sign, &Rational::ZERO).term_of(Function::Erfc);
        Ok(tail.affine(&-&sign, &sign))
    }

    /// Whether the number is 0 or a negative integer, if that can be told.
    pub(super) fn is_pole_of_gamma(&self) -> Result<Option<bool>> {
        if let Some(value) = self.as_rational() {
            return Ok(Some(value.is_integer() && !value.is_positive()));
        }
        match self.refined_sign()? {
            Some(Ordering::Less) => {}
            sign => return Ok(sign.map(Ordering::is_eq)),
        }
        let nearest = match self.affine(&Rational::ONE, &Rational::new(1, 4)).floor() {
            // So close to an integer minus 1/4, the number is no integer.
            Err(Error::Undecided(_)) => return Ok(Some(false)),
            floor => Self::from(floor?),
        };
        Ok((self - nearest).refined_sign()?.map(Ordering::is_eq))
    }

    /// Γ of a number that is no pole. A short rational is moved to between 0 and 1, so that
    /// Γ(x + 1) and x Γ(x) have one form.
    pub(super) fn gamma_function(&self) -> Result<Self> {
        if let Some(n) = self.as_integer_up_to(EXACT_FACTORIAL) {
            return Ok(factorial(n - 1).into());
        }
        let short = self.as_rational().filter(|x| !x.is_integer()).and_then(|x| {
            let steps = x.floor().to_i64()?;
            (steps.unsigned_abs() <= REDUCED_BITS / x.bits()).then_some((x, steps))
        });
        let Some((x, steps)) = short else { return Ok(self.term_of(Function::Gamma)) };
        let fraction = x - Rational::from(steps);
        let factor = match steps >= 0 {
            true => rising(&fraction, steps)?,
            false => Rational::ONE / rising(x, -steps)?,
        };
        let reduced = match fraction == Rational::new(1, 2) {
            true => Self::pi().sqrt()?,
            false => Self::from(fraction).term_of(Function::Gamma),
        };
        Ok(reduced.affine(&factor, &Rational::ZERO))
    }

    /// log |Γ| of a number that is no pole.
    pub(super) fn log_gamma_function(&self) -> Result<Self> {
        match self.as_integer_up_to(EXACT_LOG_FACTORIAL) {
            Some(n) => Self::from(factorial(n - 1)).logarithm(),
            None => Ok(self.term_of(Function::LogGamma)),
        }
    }
}
