//! Proves conditions on values with atoms, by the steps that a region offers.

mod search;

pub(super) use search::{WORK, prove, prove_side_condition};
