//! Conversions between [`Rational`] and machine integers, floats and num-rational.

use malachite_base::num::conversion::traits::RoundingFrom;
use malachite_base::rounding_modes::RoundingMode;
use malachite_nz::natural::Natural;
use num_bigint::{BigInt, BigUint, Sign};
use num_rational::{BigRational, Ratio};

use super::{Integer, Rational};
use crate::{Error, Result};

macro_rules! from_integers {
    ($($integer:ty),+) => {$(
        impl From<$integer> for Rational {
            fn from(value: $integer) -> Self {
                Self(value.into())
            }
        }
    )+};
}
from_integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ident $to_float:ident),+) => {$(
        impl TryFrom<$float> for Rational {
            type Error = Error;

            /// The exact value of the float's bits. NaN and ±∞ have none.
            fn try_from(value: $float) -> Result<Self> {
                malachite_q::Rational::try_from(value)
                    .map(Self)
                    .map_err(|_| Error::Invalid(format!("{value} is not a finite number")))
            }
        }

        impl Rational {
            /// The nearest float, as IEEE 754 rounds: ties to even, and overflow to ±∞.
            pub fn $to_float(&self) -> $float {
                let nearest = $float::rounding_from(&self.0, RoundingMode::Nearest).0;
                if nearest.abs() < $float::MAX {
                    return nearest;
                }
                let exponent = i64::from($float::MAX_EXP);
                let half_step = Self::power_of_two(exponent - i64::from($float::MANTISSA_DIGITS) - 1);
                let overflows = self.abs() >= Self::power_of_two(exponent) - half_step;
                (if overflows { $float::INFINITY } else { $float::MAX }).copysign(nearest)
            }
        }
    )+};
}
floats!(f32 to_f32, f64 to_f64);

impl Rational {
    /// The value as an `i64`, if it is an integer in that range.
    pub fn to_i64(&self) -> Option<i64> {
        i64::try_from(&self.0).ok()
    }
}

fn from_big_int(value: &BigInt) -> Integer {
    let magnitude = Natural::from_owned_limbs_asc(value.magnitude().to_u64_digits());
    Integer::from_sign_and_abs(value.sign() != Sign::Minus, magnitude)
}

fn to_big_int(value: &Integer) -> BigInt {
    let bytes: Vec<u8> = value.unsigned_abs_ref().limbs().flat_map(u64::to_le_bytes).collect();
    let sign = if *value < 0 { Sign::Minus } else { Sign::Plus };
    BigInt::from_biguint(sign, BigUint::from_bytes_le(&bytes))
}

impl<T: Clone + Into<BigInt>> From<&Ratio<T>> for Rational {
    fn from(value: &Ratio<T>) -> Self {
        let convert = |part: &T| from_big_int(&part.clone().into());
        Self::ratio(convert(value.numer()), convert(value.denom()))
    }
}

impl<T: Clone + Into<BigInt>> From<Ratio<T>> for Rational {
    fn from(value: Ratio<T>) -> Self {
        Self::from(&value)
    }
}

impl From<&Rational> for BigRational {
    fn from(value: &Rational) -> Self {
        Self::new_raw(to_big_int(&value.numer()), to_big_int(&value.denom()))
    }
}

impl From<&Self> for Rational {
    fn from(value: &Self) -> Self {
        value.clone()
    }
}
