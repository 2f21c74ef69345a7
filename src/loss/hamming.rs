//! The Hamming loss on bit vectors.

use super::names::{item_bit, relabel_mask};
use super::{Loss, Names, Permutation, Symmetry};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::{Matrix, Result, limits};

/// The number of vectors of so many bits.
pub(super) fn count_bit_vectors(bits: usize) -> Result<usize> {
    require!(bits >= 1, "a label needs at least one bit");
    limits::MATRIX_SIDE.check_product(std::iter::repeat_n(2, bits.min(64)))?;
    Ok(1 << bits)
}

/// Swaps of neighbouring bits, in predictions and labels alike.
pub(super) fn bit_swaps(bits: usize) -> impl Iterator<Item = Symmetry> {
    (1..bits).map(move |item| {
        let mut source = Vec::from_iter(0..bits);
        source.swap(item - 1, item);
        Symmetry::of_both(Permutation::from_images(
            (0..1 << bits).map(|mask| relabel_mask(mask, &source)),
        ))
    })
}

/// The share of differing bits between two vectors of `bits` bits.
///
/// ```
/// let loss = calibrex::loss::hamming_loss(3)?;
/// assert_eq!(loss.get(0b011, 0b110), calibrex::Rational::new(2, 3));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn hamming_loss(bits: usize) -> Result<Loss> {
    let k = count_bit_vectors(bits)?;
    Matrix::check_size(k, k)?;
    let differing = IntMatrix::from_word_fn(k, k, |row, col| (row ^ col).count_ones().into())?;
    let matrix = Matrix::try_from_integers(differing, bits.into())?;
    let flip = Symmetry::of_both(Permutation::from_images((0..k).map(|mask| mask ^ 1)));
    let names = Names::Bits { length: bits, first: 0 };
    Ok(Loss::family(matrix, names.clone(), names, bit_swaps(bits).chain([flip])))
}

/// Scores that are affine in the bits: the columns are 1, bit₁, …, bit_T.
pub fn hamming_scores(bits: usize) -> Result<Matrix> {
    let k = count_bit_vectors(bits)?;
    Matrix::check_size(k, bits + 1)?;
    let entry = |mask, col| i64::from(col == 0 || mask & item_bit(bits, col - 1) != 0);
    Ok(IntMatrix::from_word_fn(k, bits + 1, entry)?.into())
}
