//! Numbers with ±∞ added.

use std::fmt;

use super::Rational;
use crate::{Error, Result};

/// A number or ±∞, in their natural order.
///
/// ```
/// use calibrex::{Extended, Rational};
///
/// assert!(Extended::from(Rational::new(1, 2)) < Extended::Infinity);
/// let lowest: Extended = f64::NEG_INFINITY.try_into()?;
/// assert_eq!(lowest.to_string(), "-inf");
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extended<T = Rational> {
    /// −∞.
    NegativeInfinity,
    /// A number.
    Finite(T),
    /// +∞.
    Infinity,
}

impl<T> Extended<T> {
    /// The number, unless it is infinite.
    pub fn finite(&self) -> Option<&T> {
        match self {
            Self::Finite(value) => Some(value),
            _ => None,
        }
    }

    /// Applies `convert` to a finite value, and keeps an infinite one.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Extended<U> {
        match self {
            Self::NegativeInfinity => Extended::NegativeInfinity,
            Self::Finite(value) => Extended::Finite(convert(value)),
            Self::Infinity => Extended::Infinity,
        }
    }
}

impl Extended {
    /// The number 0.
    pub const ZERO: Self = Self::Finite(Rational::ZERO);

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::NegativeInfinity => f64::NEG_INFINITY,
            Self::Finite(value) => value.to_f64(),
            Self::Infinity => f64::INFINITY,
        }
    }
}

impl<T> From<T> for Extended<T> {
    fn from(value: T) -> Self {
        Self::Finite(value)
    }
}

impl TryFrom<f64> for Extended {
    type Error = Error;

    /// The exact value of the float's bits. NaN has none.
    fn try_from(value: f64) -> Result<Self> {
        match value {
            f64::INFINITY => Ok(Self::Infinity),
            f64::NEG_INFINITY => Ok(Self::NegativeInfinity),
            _ => Rational::try_from(value).map(Self::Finite),
        }
    }
}

impl TryFrom<f32> for Extended {
    type Error = Error;

    /// The exact value of the float's bits. NaN has none.
    fn try_from(value: f32) -> Result<Self> {
        Self::try_from(f64::from(value))
    }
}

impl<T: fmt::Display> fmt::Display for Extended<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NegativeInfinity => f.pad("-inf"),
            Self::Finite(value) => value.fmt(f),
            Self::Infinity => f.pad("inf"),
        }
    }
}
