//! The absolute error of ordinal regression.

use super::{Loss, Names, Permutation, Symmetry};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::{Matrix, Result};

fn on_grades(k: usize, entry: impl Fn(usize, usize) -> i64) -> Result<Matrix> {
    require!(k >= 1, "the ordinal loss needs at least one grade");
    Matrix::check_size(k, k)?;
    Ok(IntMatrix::from_word_fn(k, k, entry)?.into())
}

/// |t − y| on the grades 0…`k` − 1. It is not rescaled, so its largest entry is k − 1.
pub fn ordinal_loss(k: usize) -> Result<Loss> {
    let matrix = on_grades(k, |t, y| t.abs_diff(y) as i64)?;
    let reversal = Symmetry::of_both(Permutation::from_images((0..k).rev()));
    Ok(Loss::family(matrix, Names::Indices, Names::Indices, [reversal]))
}

/// F(t, s) = [t ≥ s]: a constant, and a column for each threshold. For k ≥ 2 the loss has full
/// rank, so no fewer columns span it.
pub fn ordinal_scores(k: usize) -> Result<Matrix> {
    on_grades(k, |t, threshold| i64::from(t >= threshold))
}
