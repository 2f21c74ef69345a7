//! Singular values and left singular vectors: a QR factorisation with column pivoting, then
//! one-sided Jacobi rotations on R (Drmač and Veselić 2008).

use itertools::Itertools;

use super::matrix::{FloatMatrix, add_multiple};
use crate::linalg::jacobi::{self, dot};

/// One term `left · rightᵀ` of a sum that equals the matrix. The `left` vectors are orthonormal.
struct Dyad {
    left: Vec<f64>,
    right: Vec<f64>,
}

/// Gram–Schmidt on the longest column first, until what is left is shorter than `noise`.
fn factor(mut columns: Vec<Vec<f64>>, noise: f64) -> Vec<Dyad> {
    let most = columns.len().min(columns.first().map_or(0, Vec::len));
    let mut dyads: Vec<Dyad> = Vec::new();
    while dyads.len() < most {
        let squares = columns.iter().map(|column| dot(column, column)).collect_vec();
        let longest = squares.iter().copied().position_max_by(f64::total_cmp);
        let Some(longest) = longest.filter(|_| squares.iter().sum::<f64>() > noise * noise) else {
            break;
        };
        let mut left = columns[longest].clone();
        // A second pass restores the orthogonality that cancellation took from the first.
        for earlier in &dyads {
            let share = dot(&left, &earlier.left);
            add_multiple(&mut left, -share, &earlier.left);
        }
        let length = dot(&left, &left).sqrt();
        if length == 0.0 {
            break;
        }
        left.iter_mut().for_each(|entry| *entry /= length);
        let right = columns.iter().map(|column| dot(column, &left)).collect_vec();
        for (column, share) in columns.iter_mut().zip(&right) {
            add_multiple(column, -share, &left);
        }
        dyads.push(Dyad { left, right });
    }
    dyads
}

/// As rows, the left singular vectors whose values are above the threshold of NumPy's
/// `matrix_rank`. `None` if the work is stopped.
pub(super) fn significant_vectors(matrix: &FloatMatrix) -> Option<FloatMatrix> {
    // With the largest entry at 1, no square overflows and none that matters underflows.
    let entries = (0..matrix.rows()).flat_map(|row| matrix.row(row));
    let unit = entries.fold(f64::MIN_POSITIVE, |unit, entry| unit.max(entry.abs()));
    let column = |col| (0..matrix.rows()).map(|row| matrix.row(row)[col] / unit).collect_vec();
    let tolerance = matrix.rows().max(matrix.cols()) as f64 * f64::EPSILON;

    let columns = (0..matrix.cols()).map(column).collect_vec();
    let longest = columns.iter().map(|column| dot(column, column).sqrt()).fold(0.0, f64::max);
    let noise = tolerance * longest / 16.0;
    let (basis, factor_rows): (Vec<_>, Vec<_>) =
        factor(columns, noise).into_iter().map(|dyad| (dyad.left, dyad.right)).unzip();
    let mut triplets = jacobi::decompose(factor_rows).ok()?;

    let threshold = tolerance * triplets.iter().map(|triplet| triplet.value).fold(0.0, f64::max);
    triplets.retain(|triplet| triplet.value > threshold);
    // The rotations that made R's rows orthogonal turn the basis into the singular vectors.
    let turned = triplets.iter().flat_map(|triplet| {
        let mut vector = vec![0.0; matrix.rows()];
        basis
            .iter()
            .zip(&triplet.right)
            .for_each(|(left, &share)| add_multiple(&mut vector, share, left));
        vector
    });
    Some(FloatMatrix::new(triplets.len(), matrix.rows(), turned.collect()))
}
