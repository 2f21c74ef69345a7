//! The language's own limits.

use crate::Limit;

pub(super) const FILE_BYTES: Limit = Limit::new("the bytes of a claim file", 1 << 24);
pub(super) const NESTING: Limit = Limit::new("nesting", 200);
pub(super) const RECURSION: Limit = Limit::new("the depth of recursion", 1000);
pub(super) const EVALUATION_DEPTH: Limit = Limit::new("nesting and recursion together", 20_000);
pub(super) const RANGE: Limit = Limit::new("the length of a range", 10_000_000);
pub(super) const LOOP_PRODUCT: Limit = Limit::new("the cases of nested loops", 100_000_000);
pub(super) const VALUE_SIZE: Limit = Limit::new("the entries of a list", 12_000_000);
pub(super) const STEPS: Limit = Limit::new("the steps of one evaluation", 1_000_000_000);

/// Enough for [`EVALUATION_DEPTH`], which needs more in a build that may be unoptimised. Only the part
/// in use takes memory, but all of it counts against a limit on addresses.
pub(crate) const STACK_BYTES: usize = if cfg!(debug_assertions) { 512 << 20 } else { 192 << 20 };
