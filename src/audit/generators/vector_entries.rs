//! The families of hard vectors.

use fastrand::Rng;
use itertools::Itertools;

use super::domain::Domain;
use super::moves::{ordinary, power_of_two, sign, signed_unit};
use super::numbers::{epsilon, logit, near, scale, small_share};
use crate::audit::precision::Float;

/// Entries for a vector. They are not rounded, and may lie outside the domain.
pub(super) fn entries<T: Float>(domain: &Domain<T>, length: usize, rng: &mut Rng) -> Vec<f64> {
    let precision = T::PRECISION;
    let common: f64 = domain.draw(rng).into();
    let moderate = ordinary(rng);
    let size = scale(precision, rng);
    let spread = small_share(precision, rng);
    let level = logit(precision, rng);
    let odd_one = rng.usize(..length);
    let family = rng.u8(..20);
    let entry = |at: usize| match family {
        0 | 1 => ordinary(rng),
        2 => moderate * signed_unit(rng),
        3 => moderate * rng.f64(),
        4 => rng.i8(-4..=4).into(),
        5 | 6 => size * signed_unit(rng),
        7 | 8 => domain.draw(rng).into(),
        // A common offset that dwarfs the spread, down to none.
        9 | 10 => moderate.signum() / spread + signed_unit(rng),
        11 => common + common * spread * signed_unit(rng),
        12 => common + common * epsilon(precision) * f64::from(rng.i8(-2..=2)),
        13 => common,
        14 => moderate,
        // Logits: all saturated, far apart, or one that takes nearly all the mass.
        15 => level + 4.0 * signed_unit(rng),
        16 => logit(precision, rng),
        17 => signed_unit(rng) + if at == odd_one { level } else { 0.0 },
        // Sums: terms that cancel, and terms that are each lost beside one other.
        18 if at != odd_one => sign(rng) * near(common, precision, rng),
        19 if at != odd_one => moderate * spread,
        _ => moderate,
    };
    let mut entries = (0..length).map(entry).collect_vec();
    match rng.u8(..12) {
        0 => entries.sort_by(f64::total_cmp),
        1 => entries[odd_one..].fill(0.0),
        _ => {}
    }
    entries
}

/// Weights for a probability vector. None is negative or above 1, and one is 1.
pub(super) fn weights<T: Float>(length: usize, rng: &mut Rng) -> Vec<f64> {
    let precision = T::PRECISION;
    let spread = small_share(precision, rng);
    let family = rng.u8(..8);
    let weight = |_| match family {
        0 | 1 => rng.f64(),
        2 => f64::from(rng.u8(..=2)) / 2.0,
        3 => 1.0 - spread * rng.f64(),
        4 => spread * rng.f64(),
        5 => power_of_two(-rng.i64(0..20)) * rng.f64(),
        6 => (-logit(precision, rng).abs()).exp(),
        _ => scale(precision, rng).min(1.0) * rng.f64(),
    };
    let mut weights = (0..length).map(weight).collect_vec();
    weights[rng.usize(..length)] = 1.0;
    weights
}
