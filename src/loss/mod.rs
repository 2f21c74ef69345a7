//! Losses, one family to a file, each with its scores and its symmetries.
//!
//! A loss matrix has a row for each prediction and a column for each label. Rows and columns
//! come in lexicographic order.

mod abstain;
mod f1;
mod hamming;
mod hierarchy;
mod jaccard;
mod map;
mod named;
mod names;
mod ordinal;
mod overlap;
mod pairwise;
mod paths;
mod precision;
mod ranking;
mod regular_tree;
mod sorting;
mod symmetry;
#[cfg(test)]
mod tests;
mod tree;
mod zero_one;

pub use abstain::{abstain_loss, abstain_scores};
pub use f1::{f1_loss, f1_scores};
pub use hamming::{hamming_loss, hamming_scores};
pub use hierarchy::{Edge, Tree};
pub use jaccard::jaccard_loss;
pub use map::{map_loss, map_scores, sort_cross, sort_gram, sort_scores};
pub use named::Loss;
pub(crate) use names::{Names, permutations};
pub use ordinal::{ordinal_loss, ordinal_scores};
pub use pairwise::{pairwise_loss, pairwise_scores};
pub(crate) use paths::{Paths, Peak};
pub use precision::{precision_loss, precision_scores};
#[cfg(feature = "lang")]
pub(crate) use regular_tree::ClosedForms;
pub use regular_tree::{tree_blocks, tree_bound, tree_max_distance, tree_mean_distance};
pub use sorting::{
    BlockCase, LargestXi, sort_block_case, sort_max_xi, sort_optimum, sort_regret, sort_xi_entry,
};
pub(crate) use symmetry::{Permutation, Symmetry};
#[cfg(test)]
pub(crate) use tests::random_tree;
pub use tree::{tree_loss, tree_scores};
pub use zero_one::zero_one_loss;
