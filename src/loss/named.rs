//! A loss matrix with its names and symmetries.

use std::ops::Deref;
use std::sync::Arc;

use super::{Names, Paths, Symmetry};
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
    /// Those whose lengths the entries are, if it was made from a tree.
    pub(super) paths: Option<Arc<Paths>>,
}

impl Loss {
    pub(super) fn family(
        matrix: Matrix,
        predictions: Names,
        labels: Names,
        symmetries: impl IntoIterator<Item = Symmetry>,
    ) -> Self {
        Self {
            matrix,
            predictions,
            labels,
            symmetries: symmetries.into_iter().collect(),
            paths: None,
        }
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

    /// Another matrix of this shape, under the same names.
    #[cfg(feature = "lang")]
    pub(crate) fn with_entries(&self, matrix: Matrix) -> Self {
        Self { matrix, paths: None, ..self.clone() }
    }

    /// The name of a row; its index if it has none.
    pub fn prediction_name(&self, row: usize) -> String {
        self.predictions.get(row)
    }

    /// The name of a column; its index if it has none.
    pub fn label_name(&self, col: usize) -> String {
        self.labels.get(col)
    }

    /// Whether the rows, and whether the columns, have other names than their indices.
    #[doc(hidden)]
    pub fn has_names(&self) -> [bool; 2] {
        [&self.predictions, &self.labels].map(|names| !matches!(names, Names::Indices))
    }

    /// A complaint if the rows of `scores` have the names of these rows, in another order. Rows are
    /// matched by position.
    #[cfg(feature = "files")]
    pub(crate) fn order_mismatch(&self, scores: &Self) -> Result<Option<String>> {
        use itertools::Itertools;

        let Names::Listed(in_scores) = &scores.predictions else { return Ok(None) };
        if scores.rows() != self.rows() {
            return Ok(None);
        }
        let name = |row| crate::control::poll().map(|()| self.prediction_name(row));
        let in_loss: Vec<String> = (0..self.rows()).map(name).try_collect()?;
        let row = in_scores.iter().zip(&in_loss).position(|(a, b)| a != b);
        Ok(row.filter(|_| in_scores.iter().sorted().eq(in_loss.iter().sorted())).map(|row| {
            format!(
                "row {} is {:?} in the scores and {:?} in the loss: put the rows in the same order",
                row + 1,
                in_scores[row],
                in_loss[row]
            )
        }))
    }

    pub(crate) fn paths(&self) -> Option<&Paths> {
        self.paths.as_deref()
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
