//! How hard the prover tries.

use crate::Limit;

const STEPS: Limit = Limit::new("the steps of the search for one formula's proof", 20_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Only what is seen at sight: coefficients, linear facts, and one variable.
    Glance,
    /// Small sums of squares and products too, and counterexamples among simple points.
    Brief,
    /// Every method.
    Full,
}

impl Effort {
    /// The allowance for one formula.
    pub(crate) fn steps(self) -> u64 {
        match self {
            Self::Glance => 40_000,
            Self::Brief => 400_000,
            Self::Full => STEPS.most(),
        }
    }
}
