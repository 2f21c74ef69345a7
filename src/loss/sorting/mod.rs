//! The mAP loss with sort scores, at sizes whose r! rankings cannot be listed.
//!
//! `docs/findings.md` derives the formulas.

mod blocks;
mod positions;
mod projection;
mod regret;
mod xi;

pub use blocks::{BlockCase, sort_block_case};
pub use regret::{sort_optimum, sort_regret};
pub use xi::{LargestXi, sort_max_xi, sort_xi_entry};
