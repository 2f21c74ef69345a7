//! The two floating-point formats.

use std::fmt;

use crate::metric::Scalar;
use crate::{Rational, Real, Result};

/// `f32` or `f64`. The trait is sealed.
pub trait Float: Scalar + Copy + Into<f64> + Sealed {}

impl Float for f32 {}
impl Float for f64 {}

pub trait Sealed {
    const PRECISION: Precision;

    fn nearest(value: f64) -> Self;
}

impl Sealed for f32 {
    const PRECISION: Precision = Precision::Single;

    fn nearest(value: f64) -> Self {
        value as Self
    }
}

impl Sealed for f64 {
    const PRECISION: Precision = Precision::Double;

    fn nearest(value: f64) -> Self {
        value
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The bits after the binary point.
    pub(super) fn fraction_bits(self) -> i64 {
        match self {
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    /// Below this size floats lose digits, so no error is taken relative to anything smaller.
    pub(super) fn smallest_normal(self) -> Rational {
        Rational::power_of_two(match self {
            Self::Single => -126,
            Self::Double => -1022,
        })
    }

    pub(super) fn epsilon(self) -> Rational {
        Rational::power_of_two(-self.fraction_bits())
    }

    pub(super) fn round(self, value: &Real) -> Result<f64> {
        match self {
            Self::Single => value.to_f32().map(f64::from),
            Self::Double => value.to_f64(),
        }
    }

    /// The shortest text that reads back as this number, if the format holds it.
    pub(super) fn literal(self, value: &Rational) -> Option<String> {
        let (float, text) = match self {
            Self::Single => (value.to_f32().into(), format!("{:?}", value.to_f32())),
            Self::Double => (value.to_f64(), format!("{:?}", value.to_f64())),
        };
        Rational::try_from(float).is_ok_and(|held: Rational| held == *value).then_some(text)
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Single => "f32",
            Self::Double => "f64",
        })
    }
}
