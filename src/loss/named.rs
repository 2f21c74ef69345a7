//! A loss matrix with its names and symmetries.

use std::ops::Deref;
use std::sync::Arc;

use super::{Names, Symmetry};
use crate::error::require;
use crate::{Matrix, Result};

/// A loss matrix, with the names of its predictions and labels. It dereferences to [`Matrix`].
///
/// A loss from a family also carries symmetries, which make calibration much faster. They are
/// hints: each is tested on the matrices before it is used.
///
/// ```
/// let loss = calibrex::loss::map_loss(3)?;
/// assert_eq!((loss.rows(), loss.cols(), loss.rank()?), (6, 7, 5));
/// assert_eq!((loss.prediction_name(1), loss.label_name(2)), ("(1,3,2)".into(), "011".into()));
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loss {
    matrix: Matrix,
    predictions: Names,
    labels: Names,
    symmetries: Arc<[Symmetry]>,
}

impl Loss {
    pub(super) fn family(
        matrix: Matrix,
        predictions: Names,
        labels: Names,
        symmetries: impl IntoIterator<Item = Symmetry>,
    ) -> Self {
        Self { matrix, predictions, labels, symmetries: symmetries.into_iter().collect() }
    }

    /// The matrix itself.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// Names the rows.
    pub fn with_prediction_names(self, names: Vec<String>) -> Result<Self> {
        require!(names.len() == self.rows(), Shape: "{} names do not fit {} rows", names.len(), self.rows());
        Ok(Self { predictions: Names::Listed(names.into()), ..self })
    }

    /// Names the columns.
    pub fn with_label_names(self, names: Vec<String>) -> Result<Self> {
        require!(names.len() == self.cols(), Shape: "{} names do not fit {} columns", names.len(), self.cols());
        Ok(Self { labels: Names::Listed(names.into()), ..self })
    }

    /// The name of a row; its index if it has none.
    pub fn prediction_name(&self, row: usize) -> String {
        self.predictions.get(row)
    }

    /// The name of a column; its index if it has none.
    pub fn label_name(&self, col: usize) -> String {
        self.labels.get(col)
    }

    /// Symmetries that the loss may have. None has been tested.
    pub(crate) fn offered_symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }
}

impl Deref for Loss {
    type Target = Matrix;
    fn deref(&self) -> &Matrix {
        &self.matrix
    }
}

impl From<Matrix> for Loss {
    fn from(matrix: Matrix) -> Self {
        Self::family(matrix, Names::Indices, Names::Indices, [])
    }
}

impl From<&Matrix> for Loss {
    fn from(matrix: &Matrix) -> Self {
        matrix.clone().into()
    }
}

impl From<&Self> for Loss {
    fn from(loss: &Self) -> Self {
        loss.clone()
    }
}
