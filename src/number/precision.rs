//! The binary floating-point formats.

use std::fmt;
use std::str::FromStr;

use malachite_base::num::conversion::traits::RoundingFrom;
use malachite_base::rounding_modes::RoundingMode;

use super::doubles::{exponent_of, power_of_two};
use super::{Integer, Rational, Real};
use crate::{Error, Result};

/// A binary floating-point format, with subnormals, ±∞ and NaN as in IEEE 754.
///
/// An `f64` holds every float of every format exactly, so that is how they are passed.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::number::Precision;
///
/// let half: Precision = "f16".parse()?;
/// assert_eq!(half.round(&Rational::from(3001).into())?, 3000.0);
/// assert_eq!(half.next_up(3000.0), 3002.0);
/// assert_eq!(half.largest(), Rational::from(65504));
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// `f16`: 11 significant bits, up to 65504.
    Half,
    /// `bf16`: 8 significant bits, with the range of `f32`.
    BFloat,
    /// `f32`.
    Single,
    /// `f64`.
    Double,
}

/// What sets a format apart. Everything else follows from it.
struct Encoding {
    name: &'static str,
    exponent_bits: i64,
    fraction_bits: i64,
}

impl Precision {
    pub(crate) const ALL: [Self; 4] = [Self::Half, Self::BFloat, Self::Single, Self::Double];

    const fn encoding(self) -> Encoding {
        match self {
            Self::Half => Encoding { name: "f16", exponent_bits: 5, fraction_bits: 10 },
            Self::BFloat => Encoding { name: "bf16", exponent_bits: 8, fraction_bits: 7 },
            Self::Single => Encoding { name: "f32", exponent_bits: 8, fraction_bits: 23 },
            Self::Double => Encoding { name: "f64", exponent_bits: 11, fraction_bits: 52 },
        }
    }

    /// The width in memory: 16, 32 or 64.
    pub const fn bits(self) -> u32 {
        (1 + self.encoding().exponent_bits + self.fraction_bits()) as u32
    }

    /// Whether this is one of the two 16-bit formats.
    pub(crate) const fn is_short(self) -> bool {
        self.bits() == 16
    }

    /// The bits after the binary point.
    pub const fn fraction_bits(self) -> i64 {
        self.encoding().fraction_bits
    }

    /// ⌊log₂⌋ of the largest float.
    pub const fn max_exponent(self) -> i64 {
        (1 << (self.encoding().exponent_bits - 1)) - 1
    }

    /// log₂ of the smallest normal float.
    pub const fn min_exponent(self) -> i64 {
        1 - self.max_exponent()
    }

    /// The distance from 1 to the next float, ε.
    pub fn epsilon(self) -> Rational {
        Rational::power_of_two(-self.fraction_bits())
    }

    /// ε/2, which bounds the relative error of one rounding.
    pub fn unit_roundoff(self) -> Rational {
        Rational::power_of_two(-self.fraction_bits() - 1)
    }

    /// Below this size floats lose digits, so no error is taken relative to anything smaller.
    pub fn smallest_normal(self) -> Rational {
        Rational::power_of_two(self.min_exponent())
    }

    /// The largest finite float.
    pub fn largest(self) -> Rational {
        (Rational::from(2) - self.epsilon()) * Rational::power_of_two(self.max_exponent())
    }

    /// The nearest float, as IEEE 754 rounds: ties to even, and overflow to ±∞. It is
    /// [undecided](Error::Undecided) if enclosures cannot tell the number from a tie.
    pub fn round(self, value: &Real) -> Result<f64> {
        value.to_float(self.fraction_bits() as u64 + 1, |end| self.round_rational(end))
    }

    pub(crate) fn round_rational(self, value: &Rational) -> f64 {
        if value.is_zero() {
            return 0.0;
        }
        let exponent = value.binary_exponent().max(self.min_exponent());
        let magnitude = if exponent > self.max_exponent() {
            f64::INFINITY
        } else {
            let steps = value.abs().0 >> (exponent - self.fraction_bits());
            let steps = Integer::rounding_from(&steps, RoundingMode::Nearest).0;
            self.compose(exponent, f64::rounding_from(&steps, RoundingMode::Exact).0)
        };
        if value.is_negative() { -magnitude } else { magnitude }
    }

    /// The float nearest to a double. NaN stays NaN.
    pub fn nearest(self, value: f64) -> f64 {
        if self == Self::Double || !value.is_finite() {
            return value;
        }
        if self == Self::Single {
            return (value as f32).into();
        }
        let exponent = self.exponent_of(value);
        let steps = (value.abs() / self.spacing(exponent)).round_ties_even();
        self.compose(exponent, steps).copysign(value)
    }

    /// The least float above a float of this format. +∞ and NaN stay as they are.
    pub fn next_up(self, value: f64) -> f64 {
        if value == f64::NEG_INFINITY {
            return -self.largest().to_f64();
        }
        if self == Self::Double || !value.is_finite() {
            return value.next_up();
        }
        // Towards zero from a power of two, the floats are twice as dense.
        self.nearest(value + self.spacing(self.exponent_of(value.next_up())))
    }

    /// The greatest float below a float of this format. −∞ and NaN stay as they are.
    pub fn next_down(self, value: f64) -> f64 {
        -self.next_up(-value)
    }

    /// The float that is stored as the lowest [`bits`](Self::bits) bits.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Double => f64::from_bits(bits),
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Half | Self::BFloat => self.decode_by_fields(bits),
        }
    }

    fn decode_by_fields(self, bits: u64) -> f64 {
        let Encoding { exponent_bits, fraction_bits, .. } = self.encoding();
        let fraction = bits & ((1 << fraction_bits) - 1);
        let biased = (bits >> fraction_bits) & ((1 << exponent_bits) - 1);
        let exponent = biased as i64 - self.max_exponent();
        let magnitude = if biased == 0 {
            self.compose(self.min_exponent(), fraction as f64)
        } else if exponent <= self.max_exponent() {
            self.compose(exponent, (fraction | 1 << fraction_bits) as f64)
        } else if fraction == 0 {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits >> (self.bits() - 1) & 1 == 1 { -magnitude } else { magnitude }
    }

    /// ⌊log₂ |value|⌋, but no less than the exponent that subnormals share.
    fn exponent_of(self, value: f64) -> i64 {
        exponent_of(value).max(self.min_exponent())
    }

    /// The distance between neighbours from 2^`exponent` on, for the exponent of a normal double.
    fn spacing(self, exponent: i64) -> f64 {
        power_of_two(exponent) * power_of_two(-self.fraction_bits())
    }

    /// A whole number of spacings, or ∞ if that is past the largest float.
    fn compose(self, exponent: i64, steps: f64) -> f64 {
        let magnitude = steps * self.spacing(exponent);
        if self.exponent_of(magnitude) > self.max_exponent() { f64::INFINITY } else { magnitude }
    }

    /// Whether the double is a float of this format, as NaN is.
    #[cfg(feature = "files")]
    pub(crate) fn holds(self, value: f64) -> bool {
        value.is_nan() || self.nearest(value) == value
    }

    /// Short text that reads back as this float. A 16-bit float gets the digits of an `f32`, since
    /// the shortest would mislead: "3000" reads back as the `bf16` 3008.
    pub(crate) fn spell(self, float: f64) -> String {
        if self == Self::Double { format!("{float:?}") } else { format!("{:?}", float as f32) }
    }

    /// The same for an exact number, if the format holds it.
    pub(crate) fn literal(self, value: &Rational) -> Option<String> {
        let float = self.round_rational(value);
        Rational::try_from(float).is_ok_and(|held| held == *value).then(|| self.spell(float))
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.encoding().name)
    }
}

impl FromStr for Precision {
    type Err = Error;

    /// Reads `f16`, `bf16`, `f32` or `f64`.
    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|format| format.encoding().name == name).ok_or_else(|| {
            Error::Invalid(format!("{name:?} is no float format: use f16, bf16, f32 or f64"))
        })
    }
}
