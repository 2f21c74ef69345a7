//! Singular values and left singular vectors: a QR factorisation with column pivoting, then
//! one-sided Jacobi rotations on R (Drmač and Veselić 2008).

use itertools::Itertools;

use super::matrix::{FloatMatrix, add_multiple};

const MOST_SWEEPS: usize = 60;

/// One term `left · rightᵀ` of a sum that equals the matrix. The `left` vectors are orthonormal.
struct Dyad {
    left: Vec<f64>,
    right: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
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

/// Turns two dyads, keeping their sum, until their `right` vectors are orthogonal. Tells whether
/// they had to be turned. A vector shorter than `noise` has no direction, and is left alone.
fn rotate(a: &mut Dyad, b: &mut Dyad, noise: f64) -> bool {
    let [aa, bb, ab] = [dot(&a.right, &a.right), dot(&b.right, &b.right), dot(&a.right, &b.right)];
    let is_orthogonal = ab.abs() <= 2.0 * a.right.len() as f64 * f64::EPSILON * (aa * bb).sqrt();
    if is_orthogonal || aa.min(bb) <= noise * noise {
        return false;
    }
    let (sin, cos) = ((2.0 * ab / (aa - bb)).atan() / 2.0).sin_cos();
    for (x, y) in a.left.iter_mut().zip(&mut b.left).chain(a.right.iter_mut().zip(&mut b.right)) {
        (*x, *y) = (cos * *x + sin * *y, cos * *y - sin * *x);
    }
    true
}

/// Rotates each pair once, and tells whether any had to be turned.
fn sweep(dyads: &mut [Dyad], noise: f64) -> bool {
    let mut turned = false;
    for first in 1..dyads.len() {
        let (earlier, later) = dyads.split_at_mut(first);
        later.iter_mut().for_each(|other| turned |= rotate(&mut earlier[first - 1], other, noise));
    }
    turned
}

/// As rows, the left singular vectors whose values are above the threshold of NumPy's
/// `matrix_rank`. `None` if the rotations do not converge.
pub(super) fn significant_vectors(matrix: &FloatMatrix) -> Option<FloatMatrix> {
    // With the largest entry at 1, no square overflows and none that matters underflows.
    let entries = (0..matrix.rows()).flat_map(|row| matrix.row(row));
    let unit = entries.fold(f64::MIN_POSITIVE, |unit, entry| unit.max(entry.abs()));
    let column = |col| (0..matrix.rows()).map(|row| matrix.row(row)[col] / unit).collect_vec();
    let tolerance = matrix.rows().max(matrix.cols()) as f64 * f64::EPSILON;

    let columns = (0..matrix.cols()).map(column).collect_vec();
    let longest = columns.iter().map(|column| dot(column, column).sqrt()).fold(0.0, f64::max);
    let noise = tolerance * longest / 16.0;
    let mut dyads = factor(columns, noise);
    (0..MOST_SWEEPS).find(|_| !sweep(&mut dyads, noise))?;

    let value = |dyad: &Dyad| dot(&dyad.right, &dyad.right).sqrt();
    let threshold = tolerance * dyads.iter().map(value).fold(0.0, f64::max);
    dyads.retain(|dyad| value(dyad) > threshold);
    let rank = dyads.len();
    let entries = dyads.into_iter().flat_map(|dyad| dyad.left).collect();
    Some(FloatMatrix::new(rank, matrix.rows(), entries))
}
