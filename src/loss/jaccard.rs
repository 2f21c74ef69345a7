//! The Jaccard loss, or one minus the intersection over the union.

use super::Loss;
use super::overlap::overlap_loss;
use crate::Result;

/// 1 − |t ∩ y| / |t ∪ y| on the subsets of so many tags, as bit vectors. Two empty sets score 1,
/// and so cost 0.
///
/// It has full rank, so only free scores, [`Matrix::identity`](crate::Matrix::identity), span it.
pub fn jaccard_loss(tags: usize) -> Result<Loss> {
    overlap_loss(tags, |_, either| either)
}
