//! The 0-1 loss.

use super::{Loss, Names, Permutation, Symmetry};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::{Matrix, Result};

/// The 0-1 loss on `k` classes: L = 1 − I.
///
/// ```
/// assert_eq!(calibrex::loss::zero_one_loss(2)?.to_string(), "[[0, 1], [1, 0]]");
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn zero_one_loss(k: usize) -> Result<Loss> {
    require!(k >= 1, "the 0-1 loss needs at least one class");
    Matrix::check_size(k, k)?;
    let matrix = IntMatrix::from_word_fn(k, k, |row, col| i64::from(row != col))?.into();
    Ok(Loss::family(matrix, Names::Indices, Names::Indices, class_swaps(k)))
}

/// Swaps of neighbouring classes, which generate every renaming of them.
pub(super) fn class_swaps(k: usize) -> impl Iterator<Item = Symmetry> {
    (1..k).map(|class| Symmetry::of_both(Permutation::swapping([(class - 1, class)])))
}
