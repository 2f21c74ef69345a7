//! What the multi-label losses share: each depends on two sets through their overlap.

use super::hamming::{bit_swaps, count_bit_vectors};
use super::{Loss, Names};
use crate::linalg::IntMatrix;
use crate::{Matrix, Result};

/// |t △ y| / `divisor`(|t ∩ y|, |t ∪ y|) on the subsets of so many tags, and 0 where both sets are
/// empty. The divisor is at most twice the number of tags.
pub(super) fn overlap_loss(tags: usize, divisor: impl Fn(i64, i64) -> i64) -> Result<Loss> {
    let k = count_bit_vectors(tags)?;
    Matrix::check_size(k, k)?;
    let unit = (1..=2 * tags as i64).fold(1, num_integer::lcm);
    let entry = |t: usize, y: usize| {
        let [both, either] = [t & y, t | y].map(|set| i64::from(set.count_ones()));
        if either == 0 { 0 } else { unit / divisor(both, either) * (either - both) }
    };
    let matrix = Matrix::try_from_integers(IntMatrix::from_word_fn(k, k, entry)?, unit.into())?;
    let names = Names::Bits { length: tags, first: 0 };
    Ok(Loss::family(matrix, names.clone(), names, bit_swaps(tags)))
}
