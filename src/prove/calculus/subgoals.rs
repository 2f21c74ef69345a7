//! How a method hands its subgoals back to the search.

use crate::prove::algebra::Effort;
use crate::prove::region::Region;
use crate::prove::signs::Condition;

pub(super) const DEEPEST: u32 = 7;

/// What may still be done with a subgoal.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// How many times over a goal may still be turned into others.
    pub(super) depth: u32,
    /// For the goals that only algebra is left for.
    pub(super) effort: Effort,
    /// Not straight after exp or log of both sides, each of which undoes the other.
    pub(super) may_use_laws: bool,
    pub(super) methods: fn(Self, &mut Region, &Condition) -> Option<()>,
}

impl Search {
    /// Afterwards the region knows the goal, and nothing else that is new.
    pub(super) fn prove(self, region: &mut Region, goal: &Condition) -> Option<()> {
        region.show(goal, |region| (self.methods)(self, region, goal))
    }

    pub(super) fn deeper(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }

    /// For a lemma in one variable, which starts from the top.
    pub(super) fn for_lemma(self) -> Self {
        Self { depth: DEEPEST, effort: Effort::Brief, may_use_laws: true, ..self }
    }

    /// Taking exp or log of both sides costs no depth.
    pub(super) fn after_law(self) -> Option<Self> {
        self.may_use_laws.then_some(Self { depth: self.depth + 1, may_use_laws: false, ..self })
    }

    pub(super) fn after_derivative(self) -> Self {
        Self { may_use_laws: true, ..self }
    }
}
