//! The families of hard matrices. Entries are not yet rounded to their format.

use fastrand::Rng;
use itertools::Itertools;

use super::moves::{power_of_two, sign, signed_unit};
use super::numbers;
use crate::audit::precision::Precision;

/// The entries of one matrix, by row and column. They may draw on the generator of random numbers.
pub(super) type Entries = Box<dyn Fn(usize, usize, &mut Rng) -> f64>;

/// Nearly singular, badly scaled, sparse or clustered, and far from overflow and underflow.
pub(super) fn moderate(
    precision: Precision,
    [rows, cols]: [usize; 2],
    is_symmetric: bool,
    rng: &mut Rng,
) -> Entries {
    let bits = precision.fraction_bits() as i32;
    let tiny = 0.5_f64.powi(rng.i32(bits / 5..=bits));
    let scale = move |rng: &mut Rng| 10_f64.powi(rng.i32(-bits / 6..=bits / 6));
    // A symmetric matrix keeps its structure only if rows and columns share their factors.
    let offset = if is_symmetric { 0 } else { rows };
    let scales = (0..rows + cols).map(|_| scale(rng)).collect_vec();
    let rank = rng.usize(1..rows.min(cols).max(2));
    let factors = random_rows(rows + cols, rank, rng);
    let family = rng.u8(..10);
    Box::new(move |i, j, rng| {
        let low_rank = dot(&factors[i], &factors[offset + j]);
        match family {
            0 => signed_unit(rng),
            1 => rng.i32(-4..=4).into(),
            2 => low_rank,
            3 => low_rank + tiny * signed_unit(rng),
            4 => 1.0 + tiny * f64::from(rng.i32(-2..=2)),
            5 => f64::from(i == j) + tiny * signed_unit(rng),
            6 => scales[i] * signed_unit(rng) * scales[offset + j],
            7 => scales[i] * low_rank * scales[offset + j] + tiny * signed_unit(rng),
            8 if i == j || rng.u8(..3) == 0 => scale(rng) * scale(rng) * signed_unit(rng).signum(),
            8 => 0.0,
            _ => 1.0 / ((i + j + 1) as f64 + factors[0][0].abs()),
        }
    })
}

/// Positive definite before rounding: Gram matrices, which may be nearly singular or graded, and
/// Hilbert, Toeplitz and tridiagonal matrices.
pub(super) fn definite(precision: Precision, side: usize, rng: &mut Rng) -> Entries {
    let tiny = numbers::small_share(precision, rng);
    let reach = if rng.u8(..3) == 0 { precision.fraction_bits() / 2 } else { 0 };
    let scales = (0..side).map(|_| power_of_two(rng.i64(-reach..=reach))).collect_vec();
    let thin = random_rows(side, rng.usize(1..=side), rng);
    let full = random_rows(side, side + 2, rng);
    let ratio = sign(rng) * if rng.bool() { rng.f64() } else { 1.0 - tiny };
    let family = rng.u8(..8);
    Box::new(move |i, j, _| {
        let identity = f64::from(i == j);
        let distance = i.abs_diff(j);
        let entry = match family {
            0 | 1 => dot(&full[i], &full[j]),
            2 | 3 => dot(&thin[i], &thin[j]) + tiny * identity,
            4 => identity + tiny * dot(&thin[i], &thin[j]),
            5 => 1.0 / ((i + j + 1) as f64 + ratio.abs()),
            6 => ratio.powi(distance as i32),
            _ => 2.0 * identity - f64::from(distance == 1),
        };
        scales[i] * entry * scales[j]
    })
}

/// Mostly, the entries scaled to anywhere in the range of exponents: all alike, or by rows and
/// columns. Otherwise as they are, or replaced by a chain, which is nilpotent unless mirrored.
pub(super) fn wide(
    entries: Entries,
    precision: Precision,
    [rows, cols]: [usize; 2],
    rng: &mut Rng,
) -> Entries {
    let common = numbers::scale(precision, rng);
    let roots = (0..rows.max(cols)).map(|_| numbers::scale(precision, rng).sqrt()).collect_vec();
    let is_upper = rng.bool();
    let family = rng.u8(..12);
    Box::new(move |i, j, rng| match family {
        0..6 => entries(i, j, rng) * common,
        6 => roots[i] * entries(i, j, rng) * roots[j],
        7 => numbers::any(precision, rng),
        8 => f64::from(if is_upper { j == i + 1 } else { i == j + 1 }),
        _ => entries(i, j, rng),
    })
}

fn random_rows(rows: usize, cols: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
    (0..rows).map(|_| (0..cols).map(|_| signed_unit(rng)).collect()).collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
