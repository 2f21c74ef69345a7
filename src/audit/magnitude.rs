//! The sizes of numbers, vectors and matrices.
//!
//! An irrational size, such as a 2-norm, is rounded up after some 38 digits.

use crate::number::{Enclosure, Integer};
use crate::{Extended, Matrix, Rational, Real};

/// The working precision of figures that are shown or sorted, and of tolerances that are derived.
const ESTIMATE_BITS: u64 = 128;

/// An irrational [`score`] below this counts as 0.
pub(super) const LEAST_SCORE: f64 = 1e-9;

/// A narrow interval with short ends around a number of ordinary size, such as an eigenvalue.
pub(super) fn enclose(value: &Real) -> Enclosure {
    value.estimate(ESTIMATE_BITS).round_outward(ESTIMATE_BITS)
}

/// A short rational just above the number. For an irrational past 2^±8192 it stops there, so it
/// ranks errors and sizes tolerances, and no verdict on such a number may rest on it.
pub(super) fn ceiling(value: &Real) -> Rational {
    value.saturated_ceiling(ESTIMATE_BITS)
}

/// An error in units of what is allowed, or in ULPs, to some seven digits. It only ranks inputs, so
/// an irrational below 10⁻⁹, whose digits may take long to find, counts as 0.
pub(super) fn score(error: &Real) -> f64 {
    if let Some(error) = error.as_rational() {
        return error.to_f64();
    }
    let floor = Rational::power_of_two(-32).into();
    let score = Real::largest_magnitude([error, &floor]).saturated_ceiling(24).to_f64();
    if score < LEAST_SCORE { 0.0 } else { score }
}

/// A short rational just above the square root of a number that is not negative.
pub(super) fn root(square: Rational) -> Rational {
    Enclosure::point(square).sqrt(ESTIMATE_BITS).upper().clone()
}

/// An error over the size that it is relative to. Callers divide by 0 only when the error is 0.
pub(super) fn share(error: &Rational, size: &Rational) -> Rational {
    if error.is_zero() { Rational::ZERO } else { error / size }
}

/// The largest of errors that may be infinite.
pub(super) fn largest_error(errors: &[Extended<Real>]) -> Extended<Real> {
    let finite: Option<Vec<&Real>> = errors.iter().map(Extended::finite).collect();
    finite.map_or(Extended::Infinity, |errors| Real::largest_magnitude(errors).into())
}

/// The largest magnitude of an entry.
pub(super) fn largest_entry(matrix: &Matrix) -> Rational {
    let place = matrix.numerators().largest_magnitude_at();
    place.map(|(row, col)| matrix.get(row, col).abs()).unwrap_or_default()
}

fn length(matrix: &Matrix, squared_numerators: Integer) -> Rational {
    root(Rational::ratio(squared_numerators, matrix.denominator() * matrix.denominator()))
}

/// The 2-norm of each row.
pub(super) fn row_lengths(matrix: &Matrix) -> Vec<Rational> {
    column_lengths(&matrix.transpose())
}

/// The 2-norm of each column.
pub(super) fn column_lengths(matrix: &Matrix) -> Vec<Rational> {
    matrix.numerators().column_squares().into_iter().map(|square| length(matrix, square)).collect()
}

/// The root of the sum of the squared entries.
pub(super) fn frobenius(matrix: &Matrix) -> Rational {
    length(matrix, matrix.numerators().column_squares().into_iter().sum())
}

/// The largest of `errors` over the largest of `sizes`, with each entry times its weight. No size
/// is taken below `floor`, which is positive.
pub(super) fn weighted_error(
    errors: &[Rational],
    sizes: &[Rational],
    floor: &Rational,
    weight: impl Fn(usize) -> Rational,
) -> Rational {
    let largest = |entries: &[Rational], floor: &Rational| {
        let weighted =
            |(at, entry): (usize, &Rational)| entry.abs().max(floor.clone()) * weight(at);
        entries.iter().enumerate().map(weighted).max().unwrap_or_default()
    };
    share(&largest(errors, &Rational::ZERO), &largest(sizes, floor))
}
