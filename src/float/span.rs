//! Ranks and projections, by the singular value decomposition.

use faer::Mat;

/// The number of singular values above the threshold that NumPy's `matrix_rank` uses.
fn count_significant(matrix: &Mat<f64>, values: &[f64]) -> usize {
    let largest = values.iter().copied().fold(0.0, f64::max);
    let threshold = largest * matrix.nrows().max(matrix.ncols()) as f64 * f64::EPSILON;
    values.iter().filter(|&&value| value > threshold).count()
}

/// `None` if the decomposition does not converge.
pub(crate) fn rank(matrix: &Mat<f64>) -> Option<usize> {
    Some(count_significant(matrix, &matrix.singular_values().ok()?))
}

/// The column span of a matrix.
pub(crate) struct Span {
    /// Orthonormal columns.
    pub(super) basis: Mat<f64>,
}

impl Span {
    pub(crate) fn new(matrix: &Mat<f64>) -> Option<Self> {
        let svd = matrix.thin_svd().ok()?;
        let values: Vec<f64> = svd.S().column_vector().iter().copied().collect();
        Some(Self { basis: svd.U().subcols(0, count_significant(matrix, &values)).to_owned() })
    }

    pub(crate) fn projector(&self) -> Mat<f64> {
        &self.basis * self.basis.transpose()
    }

    pub(crate) fn project(&self, points: &Mat<f64>) -> Mat<f64> {
        &self.basis * (self.basis.transpose() * points)
    }
}
