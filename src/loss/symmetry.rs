//! Permutations of a loss's rows and columns.

use crate::control::poll_after;
use crate::{Matrix, Result};

/// A permutation, stored as the points that it moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Permutation {
    /// `(point, image)`, by increasing point.
    moves: Vec<(usize, usize)>,
}

impl Permutation {
    /// The permutation with these `(point, image)` pairs, which fixes every other point.
    pub(crate) fn from_moves(moves: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut moves: Vec<_> = moves.into_iter().filter(|(point, image)| point != image).collect();
        moves.sort_unstable();
        Self { moves }
    }

    pub(crate) fn from_images(images: impl IntoIterator<Item = usize>) -> Self {
        Self::from_moves(images.into_iter().enumerate())
    }

    pub(crate) fn swapping(pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::from_moves(pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]))
    }

    pub(crate) fn moves(&self) -> &[(usize, usize)] {
        &self.moves
    }

    pub(crate) fn image(&self, point: usize) -> usize {
        self.moves
            .binary_search_by_key(&point, |&(point, _)| point)
            .map_or(point, |at| self.moves[at].1)
    }

    /// The images of 0…`size` − 1, if this really is a permutation of them.
    pub(crate) fn images(&self, size: usize) -> Option<Vec<usize>> {
        let mut images = Vec::from_iter(0..size);
        for &(point, image) in &self.moves {
            *images.get_mut(point)? = image;
        }
        let mut seen = vec![false; size];
        let distinct =
            images.iter().all(|&image| image < size && !std::mem::replace(&mut seen[image], true));
        distinct.then_some(images)
    }
}

/// A relabelling of predictions and labels that may leave a loss unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub(crate) predictions: Permutation,
    pub(crate) labels: Permutation,
}

impl Symmetry {
    /// One permutation, for a loss whose predictions are its labels.
    pub(crate) fn of_both(permutation: Permutation) -> Self {
        Self { predictions: permutation.clone(), labels: permutation }
    }

    /// Whether L(πc, τy) = L(c, y) for every prediction c and label y.
    pub(crate) fn preserves(&self, loss: &Matrix) -> Result<bool> {
        let (Some(rows), Some(cols)) =
            (self.predictions.images(loss.rows()), self.labels.images(loss.cols()))
        else {
            return Ok(false);
        };
        for (row, &row_image) in rows.iter().enumerate() {
            let unchanged =
                |col: usize| loss.numerators().same_entry((row, col), (row_image, cols[col]));
            let is_kept = if row == row_image {
                poll_after(4 * self.labels.moves().len() as u64)?;
                self.labels.moves().iter().all(|&(col, _)| unchanged(col))
            } else {
                poll_after(4 * cols.len() as u64)?;
                (0..loss.cols()).all(unchanged)
            };
            if !is_kept {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
