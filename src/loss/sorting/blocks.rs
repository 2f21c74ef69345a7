//! Distributions on disjoint sets of items, on which sort scores have a large regret.

use itertools::Itertools;

use super::positions::Ranking;
use super::projection::Projection;
use super::regret::{normalised, sort_regret};
use crate::error::require;
use crate::{Rational, Result, limits};

/// The result of [`sort_block_case`], with the arguments at which [`sort_regret`] gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockCase {
    /// The regret: a lower bound on the level.
    pub value: Rational,
    /// A label for each block, in which just that block is relevant.
    pub labels: Vec<Vec<bool>>,
    /// The probability of each label.
    pub q: Vec<Rational>,
    /// The ranking that takes the blocks in the order given.
    pub better: Vec<usize>,
    /// The worst ranking that sorts the optimal scores.
    pub chosen: Vec<usize>,
}

/// A lower bound on the level of the mAP loss with sort scores, from an explicit distribution.
///
/// The first items are split into blocks of these `sizes`, and each block is a label. Their
/// probabilities are those at which the optimal scores of all these items tie. `items` may be up
/// to 10,000.
///
/// ```
/// use calibrex::Rational;
///
/// // This is the level itself.
/// let case = calibrex::loss::sort_block_case(5, &[3, 1, 1])?;
/// assert_eq!(case.value, Rational::new(17593, 258024));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn sort_block_case(items: usize, sizes: &[usize]) -> Result<BlockCase> {
    let projection = Projection::new(items)?;
    require!(!sizes.is_empty(), "there must be at least one block");
    require!(!sizes.contains(&0), "a block needs at least one item");
    let used = sizes.iter().fold(0, |total: usize, &size| total.saturating_add(size));
    require!(used <= items, "the blocks hold more than the {items} items");
    limits::CLOSED_FORM_ENTRIES.check_product([sizes.len(), items])?;

    let mut labels = Vec::new();
    let mut weights = Vec::new();
    // The k-th item of a block adds this, over its position, to the expected precision.
    let mut gains = Vec::new();
    for &size in sizes {
        let block = gains.len()..gains.len() + size;
        labels.push((0..items).map(|item| block.contains(&item)).collect_vec());
        let weight = Rational::ONE / projection.slope(size);
        for k in 1..=size as i64 {
            gains.push((&weight * Rational::new(k, size as i64)).polled()?);
        }
        weights.push(weight);
    }
    let worst_order = (0..used).sorted_by_key(|&item| &gains[item]).chain(used..items);
    let chosen = Ranking { order: worst_order.collect() }.positions();
    let better = (1..=items).collect_vec();
    let value = sort_regret(&labels, &weights, &better, &chosen)?;
    Ok(BlockCase { value, labels, q: normalised(&weights)?, better, chosen })
}
