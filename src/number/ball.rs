//! Numbers of some hundred bits in two doubles, with a proved radius (Dekker 1971).
//!
//! With u = 2⁻⁵³, the low part is at most u times the high one. A sum then errs by at most 3u² of
//! the operands' magnitudes, and a product by 8u² of its own. An overflow gives NaN or an infinite
//! radius, which settle no comparison.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::doubles::{power_of_two, scaled};
use super::{Rational, Real};

/// 16u².
const ROUNDING: f64 = power_of_two(-102);
/// Covers the roundings in a radius itself, and the low parts that it leaves out.
const UPWARDS: f64 = 1.0 + power_of_two(-48);
/// Far more than any operation can lose to underflow.
const UNDERFLOW: f64 = power_of_two(-900);

/// The numbers within `radius` of `high` + `low`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ball {
    pub(crate) high: f64,
    pub(crate) low: f64,
    pub(crate) radius: f64,
}

/// Two halves of 26 bits each.
#[inline]
fn halves(value: f64) -> [f64; 2] {
    let spread = value * (power_of_two(27) + 1.0);
    let high = spread - (spread - value);
    [high, value - high]
}

impl Ball {
    /// The exact sum of two doubles.
    #[inline]
    pub(super) fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let of_b = high - a;
        Self { high, low: (a - (high - of_b)) + (b - of_b), radius: 0.0 }
    }

    /// For a number of ordinary size.
    pub(super) fn around(value: &Real) -> Self {
        let enclosure = value.enclose(128);
        let exact = |part: f64| Rational::try_from(part).expect("the size is ordinary");
        let high = enclosure.lower().to_f64();
        let rest = enclosure.lower() - exact(high);
        let low = rest.to_f64();
        Self::sum(high, low).widened(((rest - exact(low)).abs() + enclosure.width()).to_f64())
    }

    #[inline]
    pub(super) fn widened(self, radius: f64) -> Self {
        Self { radius: (self.radius + radius + UNDERFLOW) * UPWARDS, ..self }
    }

    /// Times 2^`exponent`.
    #[inline]
    pub(crate) fn scaled(self, exponent: i64) -> Self {
        let part = |part: f64| scaled(part, exponent);
        Self { high: part(self.high), low: part(self.low), radius: part(self.radius) }.widened(0.0)
    }

    /// The least and the largest that the magnitude can be.
    #[inline]
    pub(crate) fn magnitudes(self) -> [f64; 2] {
        let least = self.high.abs() / UPWARDS - self.radius * UPWARDS;
        [if least > 0.0 { least } else { 0.0 }, (self.high.abs() + self.radius) * UPWARDS]
    }
}

impl From<f64> for Ball {
    #[inline]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0, radius: 0.0 }
    }
}

impl Neg for Ball {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low, ..self }
    }
}

impl<T: Into<Self>> Add<T> for Ball {
    type Output = Self;

    #[inline]
    fn add(self, other: T) -> Self {
        let other = other.into();
        let Self { high, low, .. } = Self::sum(self.high, other.high);
        let rounding = ROUNDING * (self.high.abs() + other.high.abs());
        Self::sum(high, low + (self.low + other.low)).widened(self.radius + other.radius + rounding)
    }
}

impl<T: Into<Self>> Sub<T> for Ball {
    type Output = Self;

    #[inline]
    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl<T: Into<Self>> Mul<T> for Ball {
    type Output = Self;

    #[inline]
    fn mul(self, other: T) -> Self {
        let other = other.into();
        let high = self.high * other.high;
        let [a, b] = halves(self.high);
        let [c, d] = halves(other.high);
        let lost = (((a * c - high) + a * d) + b * c) + b * d;
        let low = lost + (self.high * other.low + self.low * other.high);
        let spread =
            self.radius * (other.high.abs() + other.radius) + other.radius * self.high.abs();
        Self::sum(high, low).widened(spread + ROUNDING * high.abs())
    }
}

impl Div for Ball {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Self) -> Self {
        let first = self.high / divisor.high;
        let rest = self - divisor * first;
        let second = rest.high / divisor.high;
        // `rest` − `second` · `divisor` has two low parts and one rounding beside the radii.
        let doubt = divisor.radius + power_of_two(-50) * divisor.high.abs();
        let [least, _] = divisor.magnitudes();
        Self::sum(first, second).widened((rest.radius + second.abs() * doubt) / least)
    }
}
