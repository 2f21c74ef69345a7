//! The numbers of a format at which functions go wrong.

use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;

use super::moves::{ordinary, power_of_two, sign, signed_unit};
use crate::audit::precision::Precision;

/// The spacing of the floats just above 1.
pub(super) fn epsilon(precision: Precision) -> f64 {
    power_of_two(-precision.fraction_bits())
}

pub(super) fn largest(precision: Precision) -> f64 {
    (2.0 - epsilon(precision)) * power_of_two(precision.max_exponent())
}

fn least_exponent(precision: Precision) -> i64 {
    precision.min_exponent() - precision.fraction_bits()
}

/// The sizes past which a result overflows, vanishes, loses digits, or is lost beside 1.
fn edges(precision: Precision) -> [f64; 4] {
    [
        largest(precision),
        power_of_two(least_exponent(precision)),
        power_of_two(precision.min_exponent()),
        epsilon(precision),
    ]
}

/// The positive x at which x, 1/x, x², x³, eˣ, e²ˣ, 2ˣ, exp(x²) or exp(x²/2), or the reciprocal of
/// such an exponential, reaches an edge of the format.
pub(super) fn thresholds(precision: Precision) -> Vec<f64> {
    let of_edge = |edge: f64| {
        let log = edge.ln().abs();
        let powers = [edge, edge.recip(), edge.sqrt(), edge.cbrt()];
        let logs = [log, log / 2.0, edge.log2().abs(), log.sqrt(), (2.0 * log).sqrt()];
        powers.into_iter().chain(logs)
    };
    let thresholds = edges(precision).into_iter().flat_map(of_edge);
    thresholds.filter(|&threshold| threshold <= largest(precision)).collect()
}

/// A place where functions tend to have a zero, a pole, or a change of method.
fn landmark(precision: Precision, rng: &mut Rng) -> f64 {
    let count = f64::from(if rng.bool() { rng.u8(1..=4) } else { rng.u8(1..=200) });
    match rng.u8(..10) {
        0 | 1 => 1.0,
        2 | 3 => count,
        4 => count - 0.5,
        5 => count * FRAC_PI_2,
        6 => count * PI * power_of_two(rng.i64(0..=precision.fraction_bits() / 2)),
        _ => rng.choice(thresholds(precision)).unwrap_or(1.0),
    }
}

/// 2⁻ᵏ, for any k that the format can tell from 0 beside 1.
pub(super) fn small_share(precision: Precision, rng: &mut Rng) -> f64 {
    power_of_two(-rng.i64(1..=precision.fraction_bits() + 1))
}

/// The number itself, or one that shares some or nearly all of its leading bits.
pub(super) fn near(centre: f64, precision: Precision, rng: &mut Rng) -> f64 {
    let distance = match rng.u8(..6) {
        0 => 0.0,
        1 => f64::from(rng.i8(-4..=4)) * epsilon(precision) / 2.0,
        2 => sign(rng) * small_share(precision, rng),
        _ => signed_unit(rng) * small_share(precision, rng),
    };
    centre + centre * distance
}

/// A positive size from the whole range, often near where it or its square leaves that range.
pub(super) fn scale(precision: Precision, rng: &mut Rng) -> f64 {
    let bits = precision.fraction_bits();
    let [low, high] = [least_exponent(precision), precision.max_exponent()];
    let exponent = match rng.u8(..10) {
        0 => rng.i64(low..=low + 2 * bits),
        1 => high - rng.i64(0..=bits / 2),
        2 => rng.i64(low / 2 - 2..=precision.min_exponent() / 2 + 2),
        3 => high / 2 + rng.i64(-2..=4),
        4 | 5 => rng.i64(-bits - 8..=bits + 8),
        _ => rng.i64(low..=high),
    };
    power_of_two(exponent.clamp(low, high))
}

/// A number up to a little beyond where its exponential overflows or vanishes.
pub(super) fn logit(precision: Precision, rng: &mut Rng) -> f64 {
    1.2 * signed_unit(rng) * edges(precision)[rng.usize(..4)].ln()
}

/// An odd integer of about half the format's bits, or of very few. Products of such numbers are
/// exact, or lie half-way between two floats.
fn short(precision: Precision, rng: &mut Rng) -> f64 {
    let bits = if rng.bool() { rng.i64(1..=3) } else { precision.fraction_bits() / 2 + 1 };
    let tail = if rng.bool() { 0 } else { rng.u64(..1 << bits) };
    (1 << bits | tail | 1) as f64
}

/// A number of any kind. It is not rounded, and may be just beyond the format's range.
pub(super) fn any(precision: Precision, rng: &mut Rng) -> f64 {
    let size = match rng.u8(..50) {
        0 => 0.0,
        1..15 => ordinary(rng),
        15..28 => scale(precision, rng) * (1.0 + rng.f64()),
        28..33 => logit(precision, rng),
        33..37 => short(precision, rng),
        37 => scale(precision, rng),
        _ => near(landmark(precision, rng), precision, rng),
    };
    sign(rng) * size
}
