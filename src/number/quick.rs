//! The functions of the exponential's family at a double, to 60 bits or more, in a few dozen
//! nanoseconds. Only the two series and the limits far out have error bounds of their own; the rest
//! is arithmetic on balls.

use std::f64::consts::{LN_2, LOG2_E};
use std::sync::LazyLock;

use super::ball::Ball;
use super::doubles::{exponent_of, power_of_two, scaled};
use super::{Function, Rational, Real};
use crate::control::uninterrupted;

/// The table of powers has 2^this steps from 1 to 2.
const TABLE_BITS: i64 = 10;
/// Past this, e^−x is below [`NEGLIGIBLE`].
const FAR: f64 = 80.0;
const NEGLIGIBLE: f64 = power_of_two(-110);
/// Past this, e^x is above 2^[`VAST_EXPONENT`].
const VAST: f64 = 1400.0;
const VAST_EXPONENT: i64 = 2000;

/// What a function is at a double.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Quick {
    NoValue,
    /// Far past every float, on the side of this infinity.
    Vast(f64),
    /// A ball times 2 to this power.
    Scaled(Ball, i64),
}

struct Tables {
    log_of_two: Ball,
    powers: Vec<Ball>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    uninterrupted(|| {
        let log_of_two = Real::from(Rational::from(2)).apply(Function::Log).expect("2 is positive");
        let step = &log_of_two * Real::from(Rational::power_of_two(-TABLE_BITS));
        let root = Ball::around(&step.apply(Function::Exp).expect("exp has a value"));
        let powers = std::iter::successors(Some(Ball::from(1.0)), |&power| Some(power * root));
        Tables {
            log_of_two: Ball::around(&log_of_two),
            powers: powers.take(1 << TABLE_BITS).collect(),
        }
    })
});

/// e^r − 1, for |r| < 2⁻¹¹.
///
/// With h the high part, the terms from r² on are about h²/2. Horner's rule loses under 4u of that,
/// the low part 2u, and the terms left out 2⁻¹³u. Their slope is below 2⁻¹⁰.
#[inline]
fn near_zero(r: Ball) -> Ball {
    let h = r.high;
    let square = h * h;
    let series = 0.5 + h * (1.0 / 6.0 + h * (1.0 / 24.0 + h * (1.0 / 120.0 + h * (1.0 / 720.0))));
    (r + square * series).widened(square * power_of_two(-50) + r.radius * power_of_two(-8))
}

/// The n and p with e^x = 2^(n/1024) · (1 + p), for |x| ≤ [`VAST`].
#[inline]
fn reduced(x: f64) -> (i64, Ball) {
    let steps = (x * (LOG2_E * power_of_two(TABLE_BITS)) + 0.5_f64.copysign(x)) as i64;
    if steps == 0 {
        return (0, near_zero(x.into()));
    }
    let reached = TABLES.log_of_two * (steps as f64 * power_of_two(-TABLE_BITS));
    (steps, near_zero(-reached + x))
}

/// 2^(n/1024), over the power of two below it.
#[inline]
fn power(steps: i64) -> Ball {
    TABLES.powers[(steps & ((1 << TABLE_BITS) - 1)) as usize]
}

#[inline]
fn expanded((steps, rest): (i64, Ball)) -> (Ball, i64) {
    let power = power(steps);
    (power + power * rest, steps >> TABLE_BITS)
}

/// e^x · 2^`exponent`, times a factor within `doubt` of 1.
#[inline]
fn exponential(x: f64, exponent: i64, doubt: f64) -> Quick {
    if x > VAST {
        return Quick::Vast(f64::INFINITY);
    }
    if x < -VAST {
        return Quick::Scaled(Ball::from(0.0).widened(1.0), -VAST_EXPONENT);
    }
    let (ball, own) = expanded(reduced(x));
    Quick::Scaled(ball.widened(4.0 * doubt), own + exponent)
}

/// e^x, for |x| ≤ [`FAR`].
#[inline]
fn exp(x: f64) -> Ball {
    let (ball, exponent) = expanded(reduced(x));
    ball.scaled(exponent)
}

/// e^x − 1, likewise.
#[inline]
fn expm1(x: f64) -> Ball {
    match reduced(x) {
        (0, rest) => rest,
        other => {
            let (ball, exponent) = expanded(other);
            ball.scaled(exponent) - 1.0
        }
    }
}

/// log(1 + z), for |z| < 2⁻¹⁰. The errors are as in [`near_zero`], but that the terms left out are
/// 2⁻⁹u of h²/2, and their slope is below 2⁻⁹.
#[inline]
fn near_one(z: Ball) -> Ball {
    let h = z.high;
    let square = h * h;
    let series =
        -0.5 + h * (1.0 / 3.0 + h * (-0.25 + h * (0.2 + h * (-1.0 / 6.0 + h * (1.0 / 7.0)))));
    let error = square * power_of_two(-50) + z.radius * power_of_two(-8);
    (z + square * series).widened(if h.abs() < power_of_two(-10) { error } else { f64::INFINITY })
}

/// For x > 0. A guess picks the n for which x is near 2^(n/1024).
#[inline]
fn log(x: Ball) -> Ball {
    let exponent = exponent_of_any(x.high);
    let fraction = (scaled(x.high, -exponent) as f32).log2() * (1 << TABLE_BITS) as f32;
    let steps = (exponent << TABLE_BITS) + (fraction + 0.5) as i64;
    if steps == 0 {
        // So near 1, subtracting it is exact.
        return near_one(Ball::sum(x.high - 1.0, x.low).widened(x.radius));
    }
    let z = x.scaled(-steps >> TABLE_BITS) * power(-steps) - 1.0;
    TABLES.log_of_two * (steps as f64 * power_of_two(-TABLE_BITS)) + near_one(z)
}

/// For t > −1.
#[inline]
fn log1p(t: Ball) -> Ball {
    if t.high.abs() < power_of_two(-11) {
        near_one(t)
    } else {
        log(Ball::sum(1.0, t.high) + Ball { high: t.low, low: 0.0, ..t })
    }
}

/// For x > 0.
#[inline]
fn tanh(x: f64) -> Ball {
    if 2.0 * x > FAR {
        return about(1.0);
    }
    let rise = expm1(2.0 * x);
    rise / (rise + 2.0)
}

/// For x ≥ −[`FAR`].
#[inline]
fn sigmoid(x: f64) -> Ball {
    if x > FAR { about(1.0) } else { Ball::from(1.0) / (exp(-x) + 1.0) }
}

#[inline]
fn about(value: f64) -> Ball {
    Ball::from(value).widened(NEGLIGIBLE)
}

impl Function {
    /// Those that have a [quick](Self::quickly) value.
    pub(crate) const QUICK: [Self; 10] = [
        Self::Exp,
        Self::Expm1,
        Self::Log,
        Self::Log1p,
        Self::Log2,
        Self::Sinh,
        Self::Cosh,
        Self::Tanh,
        Self::Sigmoid,
        Self::Softplus,
    ];

    /// `None` at an infinity, at a pole, and where the value is rational.
    #[inline]
    pub(crate) fn quickly(self, x: f64) -> Option<Quick> {
        let size = x.abs();
        let signed = |ball: Ball| if x < 0.0 { -ball } else { ball };
        let ball = match self {
            _ if x.is_nan() => return Some(Quick::NoValue),
            _ if x == 0.0 || x.is_infinite() => return None,
            Self::Log | Self::Log2 if x < 0.0 => return Some(Quick::NoValue),
            Self::Log1p if x <= -1.0 => return (x < -1.0).then_some(Quick::NoValue),
            Self::Log if x == 1.0 => return None,
            Self::Log2 if scaled(x, -exponent_of_any(x)) == 1.0 => return None,
            // Each is within x² of x.
            Self::Expm1 | Self::Log1p | Self::Sinh | Self::Tanh if size < NEGLIGIBLE => {
                return Some(proportional(x));
            }
            Self::Exp => return Some(exponential(x, 0, 0.0)),
            Self::Expm1 if x > FAR => return Some(exponential(x, 0, NEGLIGIBLE)),
            Self::Sigmoid | Self::Softplus if x < -FAR => {
                return Some(exponential(x, 0, NEGLIGIBLE));
            }
            Self::Softplus if x > FAR => return Some(proportional(x)),
            Self::Sinh | Self::Cosh if size > FAR => {
                return Some(match exponential(size, -1, NEGLIGIBLE) {
                    even if self == Self::Cosh => even,
                    Quick::Scaled(ball, exponent) => Quick::Scaled(signed(ball), exponent),
                    _ => Quick::Vast(f64::INFINITY.copysign(x)),
                });
            }
            Self::Expm1 if x < -FAR => about(-1.0),
            Self::Expm1 => expm1(x),
            Self::Log => log(x.into()),
            Self::Log1p => log1p(x.into()),
            Self::Log2 => log(x.into()) / TABLES.log_of_two,
            Self::Sinh => {
                let rise = expm1(size);
                signed(rise + rise / (rise + 1.0)).scaled(-1)
            }
            Self::Cosh => (exp(size) + exp(-size)).scaled(-1),
            Self::Tanh => signed(tanh(size)),
            Self::Sigmoid => sigmoid(x),
            Self::Softplus => log1p(exp(-size)) + x.max(0.0),
            _ => return None,
        };
        Some(Quick::Scaled(ball, 0))
    }

    /// The condition number κ = |x f′(x) / f(x)|, given f(x) where that is of ordinary size. The
    /// relative error of 1 + κ is a few dozen roundings at most.
    pub(crate) fn quick_condition(self, x: f64, value: f64) -> f64 {
        let size = x.abs();
        match self {
            Self::Log => 1.0 / value.abs(),
            Self::Log2 => 1.0 / (value.abs() * LN_2),
            Self::Expm1 | Self::Log1p | Self::Sinh | Self::Tanh if size < NEGLIGIBLE => 1.0,
            Self::Log1p => size / (1.0 + x) / value.abs(),
            Self::Expm1 if x < -FAR => 0.0,
            Self::Expm1 if x <= FAR => size * exp(x).high / value.abs(),
            Self::Sinh => size / tanh(size).high,
            Self::Cosh => size * tanh(size).high,
            Self::Tanh => size * (1.0 - value * value) / value.abs(),
            Self::Sigmoid if x > FAR => 0.0,
            Self::Sigmoid if x >= -FAR => size * (1.0 - value),
            Self::Softplus if x >= -FAR => size / value * sigmoid(x).high,
            // What is left is exp, or as good as that.
            _ => size,
        }
    }
}

/// ⌊log₂ |x|⌋, for a subnormal too.
#[inline]
fn exponent_of_any(x: f64) -> i64 {
    if x.is_normal() { exponent_of(x) } else { exponent_of(scaled(x, 64)) - 64 }
}

/// x times a factor within [`NEGLIGIBLE`] of 1.
#[inline]
fn proportional(x: f64) -> Quick {
    let exponent = exponent_of_any(x);
    Quick::Scaled(Ball::from(scaled(x, -exponent)).widened(2.0 * NEGLIGIBLE), exponent)
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn each_ball_holds_the_value_and_is_narrow() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [
            5e-324, 3e-310, NEGLIGIBLE, 3.4e-4, 4.8e-4, 0.9996, 1.0003, 0.5, 0.75, 1.0, 1.5, 40.0,
            FAR, VAST, 1e308,
        ];
        let mut points =
            Vec::from_iter(edges.iter().flat_map(|&x| [x.next_down(), x, x.next_up()]));
        points.extend((0..300).map(|_| scaled(1.0 + random.f64(), random.i64(-14..10))));
        points.extend((0..60).map(|_| scaled(1.0 + random.f64(), random.i64(-1074..1023))));
        let exact = |value: f64| Rational::try_from(value).unwrap();
        for (function, x, sign) in iproduct!(Function::QUICK, points, [1.0, -1.0]) {
            let x = sign * x;
            let value = Real::from(exact(x)).apply(function);
            let is_within = |low: Rational, high: Rational| {
                let value = value.as_ref().unwrap();
                value.compare(&low.into()).unwrap().is_ge()
                    && value.compare(&high.into()).unwrap().is_le()
            };
            let holds = match function.quickly(x) {
                None => {
                    value.as_ref().map_or(true, |value| value.as_rational().is_some() || x == 0.0)
                }
                Some(Quick::NoValue) => value.is_err(),
                Some(Quick::Vast(side)) => {
                    let vast = Rational::power_of_two(VAST_EXPONENT);
                    !is_within(-&vast, vast)
                        && value.unwrap().sign().unwrap().is_gt() == (side > 0.0)
                }
                Some(Quick::Scaled(Ball { high, low, radius }, exponent)) => {
                    let end = |radius| {
                        (exact(high) + exact(low) + exact(radius))
                            * Rational::power_of_two(exponent)
                    };
                    is_within(end(-radius), end(radius))
                        && (high == 0.0 || radius < high.abs() * power_of_two(-60))
                }
            };
            assert!(holds, "{function:?}({x:e}) is not {:?}", function.quickly(x));
        }
    }
}
