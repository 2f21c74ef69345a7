//! The entries of a large product of floats that may have the largest error. A few products of
//! doubles enclose the error of every entry, and only these need exact arithmetic.
//!
//! Each row of A is split as A₁ + A₂, and each column of B as B₁ + B₂, with A₁ and B₁ so short that
//! A₁B₁ needs no rounding (Ozaki, Ogita, Oishi and Rump 2012). Then AB − C is
//! (A₁B₁ − C) + (A₁B₂ + A₂B), and rounding in the second term is some 2²⁰ times less than in C.

use itertools::{Itertools, izip};

use crate::Result;
use crate::linalg::doubles::{Doubles, exponent_above, sum_error};
use crate::number::doubles::power_of_two;

/// If the entries that are not zero are within 2^±this, no product of their pieces overflows or
/// underflows.
const EXPONENT_RANGE: i64 = 400;
/// A relative error beyond 2^±this may have overflowed or underflowed, so it rules out no other.
const ERROR_RANGE: i64 = 900;

fn is_in_range(matrix: &Doubles) -> bool {
    let range = power_of_two(-EXPONENT_RANGE)..=power_of_two(EXPONENT_RANGE);
    matrix.entries.iter().all(|&entry| entry == 0.0 || range.contains(&entry.abs()))
}

/// The leading bits of each row, and the rest. Both are exact.
fn split(matrix: &Doubles) -> [Doubles; 2] {
    let bits = (f64::MANTISSA_DIGITS - matrix.cols().next_power_of_two().ilog2()) / 2;
    let [mut high, mut low] = [matrix.clone(), matrix.clone()];
    for (high, low) in high.rows_mut().zip(low.rows_mut()) {
        let exponent = exponent_above(&*high) - i64::from(bits);
        let [unit, per_unit] = [exponent, -exponent].map(power_of_two);
        for (high, low) in high.iter_mut().zip(low) {
            *high = f64::from((*high * per_unit) as i32) * unit;
            *low -= *high;
        }
    }
    [high, low]
}

/// The places in `got` at which |AB − `got`| / (|A||B| + `floor`) may be largest, and is not surely
/// zero. The rows of `b_columns` are the columns of B. `None` if an entry is of an extreme size.
pub(super) fn suspects(
    a: &Doubles,
    b_columns: &Doubles,
    got: &[f64],
    floor: f64,
) -> Result<Option<Vec<usize>>> {
    if !is_in_range(a) || !is_in_range(b_columns) {
        return Ok(None);
    }
    let [a_high, a_low] = split(a);
    let [b_high, b_low] = split(b_columns);
    let head = a_high.times_transposed(&b_high)?;
    let mut tail = a_high.times_transposed(&b_low)?;
    tail.add_times_transposed(&a_low, b_columns)?;

    let [a, a_high, a_low] = [a.clone(), a_high, a_low].map(Doubles::abs);
    let [b, b_low] = [b_columns.clone(), b_low].map(Doubles::abs);
    let terms = a.times_transposed(&b)?;
    let mut tail_terms = a_high.times_transposed(&b_low)?;
    tail_terms.add_times_transposed(&a_low, &b)?;

    let share = sum_error(2 * a.cols());
    // For each entry: its residual, a bound on the error of that, and what both are relative to.
    let estimates = || {
        let entries = izip!(got, &head.entries, &tail.entries, &tail_terms.entries, &terms.entries);
        entries.map(|(got, head, tail, tail_terms, terms)| {
            let lead = head - got;
            (f64::abs(lead + tail), share * lead.abs() + share * tail_terms, terms + floor)
        })
    };
    let reached = estimates().map(|(residual, radius, size)| (residual - radius) / size);
    let reached = reached.fold(0.0, f64::max).min(power_of_two(ERROR_RANGE)) * (1.0 - 4.0 * share);
    let reached = if reached < power_of_two(-ERROR_RANGE) { 0.0 } else { reached };
    let may_be_worst = |(residual, radius, size): (f64, f64, f64)| {
        residual + radius > 0.0 && (residual + radius) / size >= reached
    };
    Ok(Some(estimates().positions(may_be_worst).collect()))
}
