//! The order in which the methods are tried.

use crate::prove::algebra::Effort;
use crate::prove::region::Region;
use crate::prove::signs::Condition;

/// For one comparison of a claim, in glances of the polynomial prover.
pub(in crate::prove) const WORK: u64 = 5000;

pub(in crate::prove) fn prove(region: &mut Region, goal: &Condition) -> Option<()> {
    region.by_algebra(goal, Effort::Brief)
}

pub(in crate::prove) fn prove_side_condition(region: &mut Region, goal: &Condition) -> Option<()> {
    region.by_algebra(goal, Effort::Brief)
}
