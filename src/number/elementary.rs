//! The elementary functions on intervals.
//!
//! malachite-float rounds each of them correctly, but its exponents end at 2³⁰. So it is given only
//! moderate arguments: huge ones are reduced here, and tiny ones need only a series' first term.
//!
//! `None` means that the interval reaches out of the domain, or that its image has no bound.

use std::cmp::Ordering;
use std::sync::{PoisonError, RwLock};

use malachite_base::rounding_modes::RoundingMode;
use malachite_float::Float;

use super::dyadic::Dyadic;
use super::interval::{Interval, largest_exponent};
use super::{Integer, integer};
use crate::{Error, Limit, Result, limits};

/// Reducing an angle takes π to as many bits as the angle has before its point.
pub(super) const ANGLE_BITS: Limit =
    Limit::new("the binary exponent of the argument of sin, cos or tan", 1 << 19);

/// The logarithm of a number within 2^±this needs no reduction.
const MODERATE_EXPONENT: i64 = 1 << 16;

/// A float, and how it compares with the exact result.
type Rounded = (Float, Ordering);

/// The interval from a result that was rounded down to `bits` bits, up to the next float.
fn above((float, order): Rounded, bits: u64) -> Interval {
    let lower = Dyadic::of_float(float);
    if order.is_eq() {
        return Interval::point(lower);
    }
    let step = Dyadic::power_of_two(lower.exact_magnitude() - Integer::from(bits));
    Interval::point(lower).add(&Interval::between(Dyadic::ZERO, step), bits + 1)
}

fn correctly_rounded(
    function: fn(Float, u64, RoundingMode) -> Rounded,
    x: &Dyadic,
    bits: u64,
) -> Interval {
    above(function(x.to_float(), bits, RoundingMode::Floor), bits)
}

/// Whether |x| < 2^−`bits`, and |x| < 1/2.
fn is_tiny(x: &Dyadic, bits: u64) -> bool {
    x.sign().is_eq() || x.magnitude() < -(bits as i64)
}

/// For a function with |f(x) − x| ≤ x² wherever |x| ≤ 1/2: expm1, log1p, sin, asin and atan.
fn near_identity(
    function: fn(Float, u64, RoundingMode) -> Rounded,
    x: &Dyadic,
    bits: u64,
) -> Interval {
    if is_tiny(x, bits) {
        return Interval::point(x.clone()).widen(&(x * x), bits);
    }
    correctly_rounded(function, x, bits)
}

/// A constant, kept at the highest precision that was asked for.
struct Constant {
    compute: fn(u64, RoundingMode) -> Rounded,
    best: RwLock<Option<(u64, Interval)>>,
}

impl Constant {
    const fn new(compute: fn(u64, RoundingMode) -> Rounded) -> Self {
        Self { compute, best: RwLock::new(None) }
    }

    fn at(&self, bits: u64) -> Interval {
        if let Some((precision, best)) = &*self.best.read().unwrap_or_else(PoisonError::into_inner)
            && *precision >= bits
        {
            return best.round(bits);
        }
        let fresh = above((self.compute)(bits, RoundingMode::Floor), bits);
        *self.best.write().unwrap_or_else(PoisonError::into_inner) = Some((bits, fresh.clone()));
        fresh.round(bits)
    }
}

/// Whether e^|x| is past the limit on exponents: then |x| ≥ 2 · `largest_exponent()`.
fn is_beyond_exp(x: &Dyadic) -> bool {
    x.magnitude() > limits::REAL_EXPONENT_BITS.most() as i64 + 1
}

fn exp(x: &Dyadic, bits: u64) -> Option<Interval> {
    if is_tiny(x, bits) {
        return Some(Interval::one().add(&expm1(x, bits)?, bits));
    }
    if x.magnitude() <= 16 {
        return Some(correctly_rounded(Float::exp_prec_round, x, bits));
    }
    if is_beyond_exp(x) {
        let bound = Dyadic::power_of_two(-largest_exponent());
        return x.sign().is_lt().then(|| Interval::between(Dyadic::ZERO, bound));
    }
    // eˣ = 2ᵏ · exp(x − k log 2) for any k, and this k leaves less than 1.
    let long = bits + x.magnitude() as u64 + 8;
    let x = Interval::point(x.clone());
    let ln_2 = Interval::ln_2(long);
    let twos = x.divide(&ln_2, long)?.ends()[0].floor();
    let rest = x.subtract(&Interval::of_integer(twos.clone(), long).multiply(&ln_2, long), long);
    Some(rest.exp(bits)?.shift(twos))
}

fn expm1(x: &Dyadic, bits: u64) -> Option<Interval> {
    if x.magnitude() > 1 {
        return Some(exp(x, bits)?.subtract(&Interval::one(), bits));
    }
    Some(near_identity(Float::exp_x_minus_1_prec_round, x, bits))
}

fn log(x: &Dyadic, bits: u64) -> Option<Interval> {
    if x.sign().is_le() {
        return None;
    }
    if x.magnitude().abs() <= MODERATE_EXPONENT {
        return Some(correctly_rounded(Float::ln_prec_round, x, bits));
    }
    let twos = x.exact_magnitude();
    let rest = log(&x.shift(&-&twos), bits)?;
    Some(Interval::of_integer(twos, bits).multiply(&Interval::ln_2(bits), bits).add(&rest, bits))
}

fn log1p(x: &Dyadic, bits: u64) -> Option<Interval> {
    if x.magnitude() > 0 {
        return Interval::point(x.clone()).add(&Interval::one(), bits).log(bits);
    }
    Some(near_identity(Float::ln_1_plus_x_prec_round, x, bits))
}

fn sin(x: &Dyadic, bits: u64) -> Interval {
    near_identity(Float::sin_prec_round, x, bits)
}

fn cos(x: &Dyadic, bits: u64) -> Interval {
    if is_tiny(x, bits) {
        // 1 − x² ≤ cos x ≤ 1.
        return Interval::one().subtract(&Interval::between(Dyadic::ZERO, x * x), bits);
    }
    correctly_rounded(Float::cos_prec_round, x, bits)
}

fn asin(x: &Dyadic, bits: u64) -> Interval {
    near_identity(Float::asin_prec_round, x, bits)
}

fn acos(x: &Dyadic, bits: u64) -> Interval {
    if is_tiny(x, bits) {
        return Interval::pi(bits).shift(-1).subtract(&asin(x, bits), bits);
    }
    correctly_rounded(Float::acos_prec_round, x, bits)
}

fn atan(x: &Dyadic, bits: u64) -> Interval {
    if x.magnitude() <= bits as i64 {
        return near_identity(Float::atan_prec_round, x, bits);
    }
    // 0 < π/2 − atan |x| < 1/|x| ≤ 2^−bits.
    let gap = Interval::between(Dyadic::ZERO, Dyadic::power_of_two(-(bits as i64)));
    with_sign_of(x, Interval::pi(bits).shift(-1).subtract(&gap, bits))
}

fn with_sign_of(x: &Dyadic, value: Interval) -> Interval {
    if x.sign().is_lt() { value.negate() } else { value }
}

fn magnitude_of(x: &Dyadic) -> Interval {
    Interval::point(x.clone()).abs()
}

// In the next four, no sum cancels and no exponential is larger than the result.

/// 2 sinh |x| = m + m/(m + 1), with m = expm1 |x|.
fn sinh(x: &Dyadic, bits: u64) -> Option<Interval> {
    let m = magnitude_of(x).expm1(bits)?;
    let fraction = m.divide(&m.add(&Interval::one(), bits), bits)?;
    Some(with_sign_of(x, m.add(&fraction, bits).shift(-1)))
}

/// tanh |x| = −m/(m + 2), with m = expm1(−2|x|).
fn tanh(x: &Dyadic, bits: u64) -> Option<Interval> {
    let m = magnitude_of(x).shift(1).negate().expm1(bits)?;
    Some(with_sign_of(x, m.negate().divide(&m.add(&Interval::one().shift(1), bits), bits)?))
}

/// With e = exp(−|x|), this is e/(1 + e) below zero and 1/(1 + e) above.
fn sigmoid(x: &Dyadic, bits: u64) -> Option<Interval> {
    let e = magnitude_of(x).negate().exp(bits)?;
    let sum = e.add(&Interval::one(), bits);
    if x.sign().is_lt() { e } else { Interval::one() }.divide(&sum, bits)
}

/// max(x, 0) + log1p(exp(−|x|)).
fn softplus(x: &Dyadic, bits: u64) -> Option<Interval> {
    let excess = magnitude_of(x).negate().exp(bits)?.log1p(bits)?;
    Some(Interval::point(x.max(&Dyadic::ZERO).clone()).add(&excess, bits))
}

impl Interval {
    pub(super) fn pi(bits: u64) -> Self {
        static PI: Constant = Constant::new(Float::pi_prec_round);
        PI.at(bits)
    }

    pub(super) fn ln_2(bits: u64) -> Self {
        static LN_2: Constant = Constant::new(Float::ln_2_prec_round);
        LN_2.at(bits)
    }

    pub(super) fn ln_10(bits: u64) -> Self {
        static LN_10: Constant = Constant::new(Float::ln_10_prec_round);
        LN_10.at(bits)
    }

    /// From −1 to 1.
    fn unit() -> Self {
        Self::between(-&Dyadic::ONE, Dyadic::ONE)
    }

    /// The image under a monotone function, which `at` encloses at a point.
    fn map_monotone(&self, at: impl Fn(&Dyadic) -> Option<Self>) -> Option<Self> {
        let [lower, upper] = self.ends();
        let first = at(lower)?;
        Some(if lower == upper { first } else { first.hull(&at(upper)?) })
    }

    /// The image under a function whose values and slopes lie between −1 and 1.
    fn map_wave(&self, at: fn(&Dyadic, u64) -> Self, bits: u64) -> Self {
        if !self.is_narrower_than(1) || !self.is_smaller_than(ANGLE_BITS.most() as i64) {
            return Self::unit();
        }
        at(self.ends()[0], bits).widen(&self.width(), bits).intersect(Self::unit())
    }

    /// Refuses an interval in which every exponential is too large.
    pub(super) fn require_exp_in_range(&self) -> Result<()> {
        let lower = self.ends()[0];
        if lower.sign().is_gt() && is_beyond_exp(lower) {
            return Err(Error::Limit(limits::REAL_EXPONENT_BITS));
        }
        Ok(())
    }

    /// Refuses an interval in which every angle is too large to reduce.
    pub(super) fn require_angle_in_range(&self) -> Result<()> {
        if self.is_at_least(ANGLE_BITS.most() as i64) {
            return Err(Error::Limit(ANGLE_BITS));
        }
        Ok(())
    }

    /// The interval times 10^`exponent`, for a power that is within the limit on exponents.
    pub(super) fn scale_by_ten(&self, exponent: impl Into<Integer>, bits: u64) -> Self {
        let exponent = exponent.into();
        let long = bits + integer::bits(&exponent) + 8;
        let logarithm = Self::of_integer(exponent, long).multiply(&Self::ln_10(long), long);
        self.multiply(&logarithm.exp(bits).expect("the power is in range"), bits)
    }

    /// Where the exponential is too small for any exponent, the lower end is 0.
    pub(super) fn exp(&self, bits: u64) -> Option<Self> {
        self.map_monotone(|x| exp(x, bits))
    }

    pub(super) fn expm1(&self, bits: u64) -> Option<Self> {
        self.map_monotone(|x| expm1(x, bits))
    }

    pub(super) fn log(&self, bits: u64) -> Option<Self> {
        self.map_monotone(|x| log(x, bits))
    }

    pub(super) fn log1p(&self, bits: u64) -> Option<Self> {
        self.map_monotone(|x| log1p(x, bits))
    }

    pub(super) fn log2(&self, bits: u64) -> Option<Self> {
        self.log(bits)?.divide(&Self::ln_2(bits), bits)
    }

    pub(super) fn sin(&self, bits: u64) -> Self {
        // The sine rises here, and its ends keep the sign of a tiny interval however wide.
        if self.is_smaller_than(-1) {
            let [lower, upper] = self.ends().map(|x| sin(x, bits));
            return lower.hull(&upper);
        }
        self.map_wave(sin, bits)
    }

    pub(super) fn cos(&self, bits: u64) -> Self {
        self.map_wave(cos, bits)
    }

    pub(super) fn tan(&self, bits: u64) -> Option<Self> {
        self.sin(bits).divide(&self.cos(bits), bits)
    }

    /// Of a number that is known to lie between −1 and 1.
    pub(super) fn asin(&self, bits: u64) -> Option<Self> {
        self.clone().intersect(Self::unit()).map_monotone(|x| Some(asin(x, bits)))
    }

    /// Of a number that is known to lie between −1 and 1.
    pub(super) fn acos(&self, bits: u64) -> Option<Self> {
        self.clone().intersect(Self::unit()).map_monotone(|x| Some(acos(x, bits)))
    }

    pub(super) fn atan(&self, bits: u64) -> Self {
        self.map_monotone(|x| Some(atan(x, bits))).expect("every number has an arctangent")
    }

    pub(super) fn sinh(&self, bits: u64) -> Option<Self> {
        self.map_monotone(|x| sinh(x, bits))
    }

    /// cosh x = 1 + 2 sinh²(x/2), which is never below 1.
    pub(super) fn cosh(&self, bits: u64) -> Option<Self> {
        Some(self.shift(-1).sinh(bits)?.square(bits).shift(1).add(&Self::one(), bits))
    }

    pub(super) fn tanh(&self, bits: u64) -> Option<Self> {
        Some(self.map_monotone(|x| tanh(x, bits))?.intersect(Self::unit()))
    }

    pub(super) fn sigmoid(&self, bits: u64) -> Option<Self> {
        Some(self.map_monotone(|x| sigmoid(x, bits))?.intersect(Self::unit()))
    }

    pub(super) fn softplus(&self, bits: u64) -> Option<Self> {
        self.map_monotone(|x| softplus(x, bits))
    }
}
