//! An inverse in floats, with a proof of how near it is.

use multiversion::multiversion;

use super::doubles::{Doubles, sum_error};
use crate::{Result, control};

/// The columns that are eliminated before one product updates the others.
const BAND: usize = 64;
/// An inverse with a larger defect is of no use.
const LARGEST_DEFECT: f64 = 0.25;

/// A matrix R with ‖I − RA‖₂ ≤ `defect` < 1. So A is regular, and A⁻¹ = (RA)⁻¹R has a 2-norm
/// between ‖R‖₂ / (1 + `defect`) and ‖R‖₂ / (1 − `defect`).
pub(super) struct NearInverse {
    pub(super) inverse: Doubles,
    pub(super) defect: f64,
}

impl NearInverse {
    /// For every A within `radius` of a square matrix in the 2-norm, and then a few ULPs in each
    /// entry. The largest entry must be near 1: the bound is then far above all that can underflow.
    pub(super) fn of(matrix: &Doubles, radius: f64) -> Result<Option<Self>> {
        let side = matrix.cols();
        let Some(inverse) = invert(matrix.clone())? else { return Ok(None) };
        let mut residual = inverse.times_transposed(&matrix.transpose())?;
        residual.entries.iter_mut().step_by(side + 1).for_each(|entry| *entry -= 1.0);
        // The product errs by a share of |R||A|, whose 2-norm is at most that of the Frobenius norms.
        let rounding = inverse.frobenius() * (sum_error(side) * matrix.frobenius() + radius);
        let defect = (residual.frobenius() + rounding) * (1.0 + 2.0 * sum_error(side * side));
        Ok((defect <= LARGEST_DEFECT).then_some(Self { inverse, defect }))
    }
}

/// Gauss-Jordan elimination in place, with partial pivoting. `None` if a pivot is zero.
fn invert(mut matrix: Doubles) -> Result<Option<Doubles>> {
    let side = matrix.cols();
    let mut pivots = Vec::with_capacity(side);
    for first in (0..side).step_by(BAND) {
        control::poll()?;
        let width = BAND.min(side - first);
        let mut band = vec![[0.0; BAND]; side];
        for (copy, row) in band.iter_mut().zip(matrix.rows_mut()) {
            copy[..width].copy_from_slice(&row[first..][..width]);
        }
        for row in first..first + width {
            let Some(pivot) = eliminate(&mut band, row, row - first) else { return Ok(None) };
            if pivot != row {
                let (upper, lower) = matrix.entries.split_at_mut(pivot * side);
                upper[row * side..][..side].swap_with_slice(&mut lower[..side]);
            }
            pivots.push(pivot);
        }
        // The band has become the multiples of the pivot rows that each row takes.
        let own = &mut matrix.entries[first * side..][..width * side];
        let pivot_rows = Doubles::new(side, own.to_vec()).transpose();
        own.fill(0.0);
        let multiples = band.iter().flat_map(|row| &row[..width]).copied().collect();
        matrix.add_times_transposed(&Doubles::new(width, multiples), &pivot_rows)?;
        for (copy, row) in band.iter().zip(matrix.rows_mut()) {
            row[first..][..width].copy_from_slice(&copy[..width]);
        }
    }
    for row in matrix.rows_mut() {
        pivots.iter().enumerate().rev().for_each(|(col, &pivot)| row.swap(col, pivot));
    }
    Ok(Some(matrix))
}

/// Brings the largest entry of a column from `row` down up to `row`, and tells where it was. The
/// column is cleared, and that of the inverse takes its place.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn eliminate(band: &mut [[f64; BAND]], row: usize, col: usize) -> Option<usize> {
    let pivot = (row..band.len()).max_by_key(|&row| band[row][col].abs().to_bits())?;
    band.swap(row, pivot);
    let reciprocal = 1.0 / band[row][col];
    let mut scaled = band[row].map(|entry| entry * reciprocal);
    scaled[col] = reciprocal;
    for other in band.iter_mut() {
        let factor = other[col];
        for (entry, scaled) in other.iter_mut().zip(&scaled) {
            *entry -= factor * scaled;
        }
        other[col] = -factor * reciprocal;
    }
    band[row] = scaled;
    reciprocal.is_finite().then_some(pivot)
}
