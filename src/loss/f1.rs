//! The multi-label F-measure.

use super::Loss;
use super::hamming::count_bit_vectors;
use super::names::item_bit;
use super::overlap::overlap_loss;
use crate::linalg::IntMatrix;
use crate::{Matrix, Result};

/// 1 − 2|t ∩ y| / (|t| + |y|) on the subsets of so many tags, as bit vectors. Two empty sets
/// score 1, and so cost 0.
pub fn f1_loss(tags: usize) -> Result<Loss> {
    overlap_loss(tags, |both, either| both + either)
}

/// [t = ∅], and then t_p · [|t| = n] for each tag p and each size n from 1. These s² + 1 columns
/// span [`f1_loss`], and have rank s² − s + 2.
pub fn f1_scores(tags: usize) -> Result<Matrix> {
    let k = count_bit_vectors(tags)?;
    let cols = tags * tags + 1;
    Matrix::check_size(k, cols)?;
    let entry = |set: usize, col: usize| match col.checked_sub(1) {
        None => set == 0,
        Some(at) => {
            set & item_bit(tags, at / tags) != 0 && set.count_ones() as usize == at % tags + 1
        }
    };
    Ok(IntMatrix::from_word_fn(k, cols, |set, col| entry(set, col).into())?.into())
}
