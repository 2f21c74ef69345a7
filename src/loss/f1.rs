//! The multi-label F-measure.

use super::hamming::count_bit_vectors;
use super::overlap::overlap_loss;
use super::{Loss, bit_vectors};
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
    let words = bit_vectors(tags).flat_map(|set| {
        let size = set.iter().filter(|&&has| has).count();
        let sized = set.into_iter().flat_map(move |has| (1..=tags).map(move |n| has && n == size));
        [size == 0].into_iter().chain(sized).map(i64::from)
    });
    Ok(IntMatrix::from_words(k, cols, words.collect()).into())
}
