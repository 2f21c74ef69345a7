//! The quadratic surrogate on a tree loss, from the paths of the tree. `docs/trees.md` has the
//! arguments.
//!
//! With one score for each of some [`blocks`] of leaves, the level is the best of two searches: for
//! a better leaf [`within`] the chosen one's block, and [`across`] blocks. [`weight`] gives Theorem
//! 3's part of the trade-off. With [`free`] scores, all of H is found.

mod across;
mod blocks;
mod free;
mod kinds;
mod level;
#[cfg(any(test, feature = "files"))]
mod orders;
mod scan;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "files"))]
mod weight;
mod within;

#[cfg(any(test, feature = "files"))]
pub(crate) use blocks::Blocks;
pub(super) use free::FreeScores;
pub use level::tree_level;
