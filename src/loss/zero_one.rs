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
    let words = (0..k * k).map(|at| i64::from(at / k != at % k)).collect();
    let swaps = (1..k).map(|class| Symmetry::of_both(Permutation::swapping([(class - 1, class)])));
    Ok(Loss::family(
        IntMatrix::from_words(k, k, words).into(),
        Names::Indices,
        Names::Indices,
        swaps,
    ))
}
