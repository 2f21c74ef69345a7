//! The sizes past which a file is refused.

use crate::Limit;

pub(super) const FILE_BYTES: Limit = Limit::new("the bytes of a file", 1 << 28);
pub(super) const FILE_ENTRIES: Limit = Limit::new("the entries in a file", 10_000_000);
pub(super) const FILE_BITS: Limit = Limit::new("the bits of all the numbers in a file", 1 << 30);
pub(super) const TREE_NODES: Limit = Limit::new("the nodes in a tree file", 1_000_000);
