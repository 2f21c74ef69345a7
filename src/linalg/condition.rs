//! Proved bounds on a condition number, from products of doubles alone.

use super::Matrix;
use super::doubles::{Doubles, exponent_above, sum_error};
use super::near_inverse::NearInverse;
use crate::number::Enclosure;
use crate::number::doubles::power_of_two;
use crate::{Rational, Result};

/// About the relative width of the bounds on a norm.
const TOLERANCE: f64 = 1e-7;

impl Matrix {
    /// Encloses the condition number in the 2-norm, to some seven digits if it is small. `None` if it
    /// is too large for doubles, or the entries are too long.
    pub(crate) fn enclose_condition(&self) -> Result<Option<Enclosure>> {
        let Some(matrix) = self.numerators().to_doubles() else { return Ok(None) };
        let unit = power_of_two(-exponent_above(&matrix.entries));
        let matrix = matrix.map(|entry| entry * unit);
        let wide = if matrix.rows() > matrix.cols() { matrix.transpose() } else { matrix };
        let is_square = wide.rows() == wide.cols();
        let inverse = if is_square {
            NearInverse::of(&wide, 0.0)?
        } else {
            let radius = sum_error(wide.cols()) * wide.frobenius().powi(2);
            NearInverse::of(&wide.times_transposed(&wide)?, radius)?
        };
        let Some(NearInverse { inverse, defect }) = inverse else { return Ok(None) };
        let [low, high] = norm(inverse, TOLERANCE)?;
        let of_inverse = [low / (1.0 + defect), high / (1.0 - defect)];
        let of_inverse = if is_square { of_inverse } else { of_inverse.map(f64::sqrt) };
        let own = norm(wide, TOLERANCE)?;
        let [low, high] = widened([own[0] * of_inverse[0], own[1] * of_inverse[1]], sum_error(0));
        Ok(Some(Enclosure::between(Rational::try_from(low)?, Rational::try_from(high)?)))
    }
}

fn widened([low, high]: [f64; 2], share: f64) -> [f64; 2] {
    [low * (1.0 - share), high * (1.0 + share)]
}

/// Bounds on the 2-norm of a wide matrix of ordinary size, whose entries may be a few ULPs off.
///
/// Let X have the Frobenius norm 1, and G = XXᵀ. Then ‖G‖_F ≤ ‖X‖₂ = √‖G‖₂ ≤ √‖G‖_F. Where those
/// bounds are far apart, G takes the place of X, and the root halves the relative width of its own.
/// With X of size m×n, G is computed to within nε/2, and ‖X‖₂² ≥ 1/m. So a share of a few mnε covers
/// that, and the rounding of both Frobenius norms.
fn norm(matrix: Doubles, tolerance: f64) -> Result<[f64; 2]> {
    let scale = matrix.frobenius();
    let share = 4.0 * sum_error(matrix.entries.len() + 16 * matrix.rows());
    let unit = matrix.map(|entry| entry / scale);
    let gram = unit.times_transposed(&unit)?;
    drop(unit);
    let size = gram.frobenius();
    let bounds = if tolerance >= 1.0 || 1.0 - size <= tolerance {
        [size, size.sqrt()]
    } else {
        norm(gram, 2.0 * tolerance)?.map(f64::sqrt)
    };
    Ok(widened(bounds.map(|bound| bound * scale), share))
}
