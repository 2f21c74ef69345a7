//! Intervals that certainly hold a matrix's singular values or eigenvalues, largest first.
//!
//! Those of a small matrix come from its exact spectrum. That is out of reach for a large one, so
//! its decomposition is guessed in floats, and the exact residual of the guess gives the widths.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::figures::brief;
use super::magnitude::{enclose, frobenius, largest_entry};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::linalg::jacobi::{self, Triplet};
use crate::number::{Enclosure, integer};
use crate::{Extended, Limit, Matrix, Rational, Real, Result, spectrum};

const GUESSED_SIDE: Limit =
    Limit::new("the shorter side of a matrix whose spectrum is audited", 2000);
/// Up to this shorter side, exact spectra and inverses take under a second.
const EXACT_SIDE: usize = 50;
/// That needs side² × bits within this, which entries of very different or extreme sizes exceed.
const EXACT_BITS: u64 = 400_000;
const ALWAYS_EXACT_SIDE: usize = 8;
/// Past this shorter side, a report is printed without a condition number.
const SHOWN_CONDITION_SIDE: usize = 500;
/// A guessed unit vector is rounded to this many binary places, which keeps exact products short.
const PLACES: u32 = 51;

/// Whether the exact spectrum and the exact inverse are cheap enough to work out unasked.
pub(super) fn is_small(a: &Matrix) -> bool {
    let side = a.rows().min(a.cols());
    let is_short = side <= ALWAYS_EXACT_SIDE || (side * side) as u64 * a.bits() <= EXACT_BITS;
    (side <= EXACT_SIDE && is_short) || a.numerators().is_diagonal()
}

pub(super) fn singular_values(a: &Matrix) -> Result<Vec<Enclosure>> {
    if is_small(a) {
        return Ok(spectrum::singular_values(a)?.iter().map(enclose).collect());
    }
    let mut values = from_guess(a)?;
    values[a.rank()?..].fill(Enclosure::point(Rational::ZERO));
    Ok(values)
}

/// Shifted by its norm, a symmetric matrix has no negative eigenvalue: they are its singular
/// values.
pub(super) fn eigenvalues(a: &Matrix) -> Result<Vec<Enclosure>> {
    spectrum::require_symmetric(a)?;
    let Some(norm) = singular_values(a)?.first().cloned() else { return Ok(Vec::new()) };
    let shift = norm.round_outward(8).upper().clone();
    let shifted = singular_values(&a.plus(&Matrix::identity(a.rows())?.scale(&shift))?)?;
    Ok(shifted.iter().map(|value| value.map_monotone(|end| end - &shift)).collect())
}

/// The fewest and the most of `values` that may exceed `threshold`.
pub(super) fn count_above(values: &[Enclosure], threshold: &Rational) -> RangeInclusive<usize> {
    let count = |end: fn(&Enclosure) -> &Rational| {
        values.iter().filter(|value| end(value) > threshold).count()
    };
    count(Enclosure::lower)..=count(Enclosure::upper)
}

/// The condition number to three digits at least, if it can be had without a long wait.
pub(super) fn condition_to_show(a: &Matrix) -> Option<Extended<Real>> {
    if is_small(a) {
        return spectrum::cond(a).ok();
    }
    if a.rows().min(a.cols()) > SHOWN_CONDITION_SIDE {
        return None;
    }
    if let Some(bounds) = a.enclose_condition().ok()?
        && brief(bounds.lower()) == brief(bounds.upper())
    {
        return Some(Real::from(bounds.midpoint()).into());
    }
    let values = singular_values(a).ok()?;
    let [largest, smallest] = [values.first()?, values.last()?];
    if smallest.upper().is_zero() {
        return Some(Extended::Infinity);
    }
    let is_narrow = smallest.width() * Rational::from(1000) < *smallest.lower();
    is_narrow.then(|| Real::from(largest.midpoint() / smallest.midpoint()).into())
}

/// The matrix with one guessed vector in each row.
fn to_rows(triplets: &[Triplet], vector: fn(&Triplet) -> &[f64]) -> Matrix {
    let unit = f64::from(PLACES).exp2();
    let words = triplets.iter().flat_map(vector).map(|entry| (entry * unit).round() as i64);
    let cols = triplets.first().map_or(0, |triplet| vector(triplet).len());
    let numerators = IntMatrix::from_words(triplets.len(), cols, words.collect());
    Matrix::from_integers(numerators, integer::ONE << PLACES)
}

/// ‖RRᵀ − I‖, which bounds how far each singular value of R is from 1.
fn distortion(rows: &Matrix) -> Result<Rational> {
    Ok(frobenius(&rows.times(&rows.transpose())?.minus(&Matrix::identity(rows.rows())?)?))
}

/// Let AV = UD + E, with D diagonal. The singular values of UD are those of D, each times a factor
/// within U's distortion of 1. Those of AV differ from them by at most ‖E‖ (Weyl's inequality), and
/// are those of A, each times a factor within V's distortion of 1.
pub(super) fn from_guess(a: &Matrix) -> Result<Vec<Enclosure>> {
    GUESSED_SIDE.check(a.rows().min(a.cols()))?;
    let largest = largest_entry(a);
    if largest.is_zero() {
        return Ok(vec![Enclosure::point(largest); a.rows().min(a.cols())]);
    }
    let unit = Rational::power_of_two(largest.binary_exponent());
    let wide = if a.rows() > a.cols() { a.transpose() } else { a.clone() };
    let wide = wide.scale(&(Rational::ONE / &unit));

    let columns = wide.approximate().chunks(wide.cols()).map(<[f64]>::to_vec).collect();
    let mut triplets = jacobi::decompose(columns)?;
    triplets.sort_by(|a, b| b.value.total_cmp(&a.value));
    let values: Vec<Rational> =
        triplets.iter().map(|triplet| triplet.value.try_into()).try_collect()?;
    let rank = values.partition_point(Rational::is_positive);

    let left = to_rows(&triplets, |triplet| &triplet.left);
    let right = to_rows(&triplets, |triplet| &triplet.right);
    let scaled = left.scale_rows(&values)?;
    let residual = frobenius(&right.times(&wide)?.minus(&scaled)?);
    let left_distortion = distortion(&to_rows(&triplets[..rank], |triplet| &triplet.left))?;
    let right_distortion = distortion(&right)?;
    require!(right_distortion < Rational::ONE, Bug: "rotations lost their orthogonality");

    let enclosure = |value: &Rational| {
        let radius = value * &left_distortion + &residual;
        let lower = (value - &radius).positive_part() / (Rational::ONE + &right_distortion);
        let upper = (value + radius) / (Rational::ONE - &right_distortion);
        Enclosure::between(lower * &unit, upper * &unit).round_outward(128)
    };
    Ok(values.iter().map(enclosure).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_encloses_the_exact_singular_values_narrowly() {
        let mut rng = fastrand::Rng::with_seed(2018);
        for round in 0..60 {
            let [rows, inner, cols] = [(); 3].map(|()| rng.usize(2..9));
            let spread = [0, 20, 300][round % 3];
            let mut random = |rows, cols| {
                let entry = |_, _| {
                    Rational::new(rng.i64(1..100), 7)
                        * Rational::power_of_two(rng.i64(-spread..=spread))
                };
                Matrix::from_fn(rows, cols, entry).unwrap()
            };
            let a = random(rows, inner).times(&random(inner, cols)).unwrap();
            let exact = singular_values(&a).unwrap();
            for (guessed, value) in from_guess(&a).unwrap().iter().zip_eq(&exact) {
                assert!(guessed.contains(value.lower()) && guessed.contains(value.upper()), "{a}");
                assert!(guessed.width() < exact[0].lower() * Rational::power_of_two(-45), "{a}");
            }
        }
    }
}
