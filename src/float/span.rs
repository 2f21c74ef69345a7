//! Ranks and projections, by the singular value decomposition.

use super::matrix::FloatMatrix;
use super::svd::significant_vectors;

/// `None` if the decomposition does not converge.
pub(crate) fn rank(matrix: &FloatMatrix) -> Option<usize> {
    Some(significant_vectors(matrix)?.rows())
}

/// The column span of a matrix.
pub(crate) struct ColumnSpace {
    /// Orthonormal columns.
    pub(super) basis: FloatMatrix,
}

impl ColumnSpace {
    pub(crate) fn new(matrix: &FloatMatrix) -> Option<Self> {
        Some(Self { basis: significant_vectors(matrix)?.transpose() })
    }

    pub(crate) fn projector(&self) -> FloatMatrix {
        self.basis.times(&self.basis.transpose())
    }

    pub(crate) fn project(&self, points: &FloatMatrix) -> FloatMatrix {
        self.basis.times(&self.basis.transpose().times(points))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Matrix, Rational};

    fn rounded(matrix: &Matrix) -> FloatMatrix {
        FloatMatrix::new(matrix.rows(), matrix.cols(), matrix.approximate())
    }

    #[test]
    fn ranks_and_projectors_match_the_exact_ones_at_any_shape_rank_and_scale() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut integers =
            |rows, cols| Matrix::from_fn(rows, cols, |_, _| random.i64(-3..=3).into());
        let sides = [1, 2, 3, 7, 30];
        for (rows, cols, inner, scale) in
            itertools::iproduct!(sides, sides, [0, 1, 2, 5, 40], ["1", "1/3", "1e140", "1e-200"])
        {
            let product = integers(rows, inner).unwrap().times(&integers(inner, cols).unwrap());
            let exact = product.unwrap().scale(&scale.parse().unwrap());
            assert_eq!(rank(&rounded(&exact)), exact.rank().ok(), "{exact}");
            let floats = ColumnSpace::new(&rounded(&exact)).unwrap().projector().into_entries();
            for (float, entry) in itertools::zip_eq(floats, exact.projector().unwrap().entries()) {
                assert!((float - entry.to_f64()).abs() < 1e-11, "{exact}");
            }
        }
    }

    /// The ranks that NumPy's `matrix_rank` gives.
    #[test]
    fn small_singular_values_fall_on_numpys_side_of_the_threshold() {
        for (size, expected) in [(10, 10), (12, 11), (13, 11), (20, 13)] {
            let hilbert = Matrix::from_fn(size, size, |i, j| Rational::new(1, (i + j + 1) as i64));
            assert_eq!(rank(&rounded(&hilbert.unwrap())), Some(expected), "size {size}");
        }
    }
}
