//! A singular value decomposition in floats, by one-sided Jacobi rotations (Hestenes 1958). It is a
//! guess: no answer relies on it until its residual has been computed exactly.

use multiversion::multiversion;

use crate::{Result, control};

/// The rotations converge in a dozen sweeps or so. If they do not, the residual will show it.
const MOST_SWEEPS: usize = 40;
/// Columns at a smaller cosine than this count as orthogonal.
const ORTHOGONAL: f64 = 2.0 * f64::EPSILON;
/// A column with a smaller squared length than this counts as zero.
const NEGLIGIBLE: f64 = 1e-36;
/// A dot product keeps this many partial sums, which lets it be vectorised.
const LANES: usize = 8;

/// A · `right` ≈ `value` · `left`, where `right` has length 1. So has `left`, unless the value is
/// 0.
pub(crate) struct Triplet {
    pub(crate) value: f64,
    pub(crate) left: Vec<f64>,
    pub(crate) right: Vec<f64>,
}

/// A column of AV with the same column of V, where V is the product of the rotations so far.
struct Column {
    image: Vec<f64>,
    right: Vec<f64>,
    squared_length: f64,
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// Rotates two vectors in their plane. Adding small corrections, rather than multiplying by a
/// rounded cosine, keeps thousands of small rotations from stretching them.
#[multiversion(targets("x86_64+avx2"))]
fn turn(first: &mut [f64], second: &mut [f64], sine: f64, half_tangent: f64) {
    for (x, y) in first.iter_mut().zip(second) {
        (*x, *y) = (*x - sine * (*y + half_tangent * *x), *y + sine * (*x - half_tangent * *y));
    }
}

/// Makes two columns orthogonal, and tells whether they were not.
fn orthogonalise(first: &mut Column, second: &mut Column) -> bool {
    if first.squared_length.min(second.squared_length) < NEGLIGIBLE {
        return false;
    }
    let overlap = dot(&first.image, &second.image);
    if overlap.abs() <= ORTHOGONAL * (first.squared_length * second.squared_length).sqrt() {
        return false;
    }
    let cotangent_of_twice = (second.squared_length - first.squared_length) / (2.0 * overlap);
    let tangent = cotangent_of_twice.signum()
        / (cotangent_of_twice.abs() + (1.0 + cotangent_of_twice * cotangent_of_twice).sqrt());
    let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
    let sine = tangent * cosine;
    turn(&mut first.image, &mut second.image, sine, sine / (1.0 + cosine));
    turn(&mut first.right, &mut second.right, sine, sine / (1.0 + cosine));
    for column in [first, second] {
        column.squared_length = dot(&column.image, &column.image);
    }
    true
}

/// The triplets of the matrix with these columns, whose largest entry should be near 1.
pub(crate) fn decompose(columns: Vec<Vec<f64>>) -> Result<Vec<Triplet>> {
    let count = columns.len();
    let start = |(col, image): (usize, Vec<f64>)| Column {
        squared_length: dot(&image, &image),
        right: (0..count).map(|row| f64::from(row == col)).collect(),
        image,
    };
    let mut columns: Vec<Column> = columns.into_iter().enumerate().map(start).collect();
    for _ in 0..MOST_SWEEPS {
        // With the longest columns first, fewer sweeps are needed.
        columns.sort_by(|a, b| b.squared_length.total_cmp(&a.squared_length));
        let mut has_turned = false;
        for next in 1..count {
            control::poll()?;
            let (earlier, later) = columns.split_at_mut(next);
            for other in later {
                has_turned |= orthogonalise(&mut earlier[next - 1], other);
            }
        }
        if !has_turned {
            break;
        }
    }
    let triplet = |Column { image, right, squared_length }| {
        let value = if squared_length < NEGLIGIBLE { 0.0 } else { f64::sqrt(squared_length) };
        let left = image.iter().map(|entry| if value > 0.0 { entry / value } else { 0.0 });
        Triplet { value, left: left.collect(), right }
    };
    Ok(columns.into_iter().map(triplet).collect())
}
