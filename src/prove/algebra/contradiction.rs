//! Proofs that some facts and disjunctions cannot all be true.

use super::identity::{Identity, Summand};
use crate::Rational;
use crate::poly::Polynomial;

/// A split into cases by the sign of a polynomial p.
#[derive(Clone, Debug)]
pub(super) enum Split {
    /// p > 0, p = 0 and −p > 0.
    Signs(Polynomial),
    /// p > 0 and −p ≥ 0.
    Halves(Polynomial),
}

#[derive(Clone, Debug)]
pub(super) enum Contradiction {
    Identity(Identity),
    /// These nodes, in one variable, never hold together. The points separate their roots.
    Line {
        nodes: Vec<usize>,
        points: Vec<Rational>,
    },
    /// A proof for each member of a disjunction.
    Cases {
        node: usize,
        cases: Vec<Self>,
    },
    /// A proof for each case of a split, whose sign condition is then the fact `id`.
    Split {
        id: usize,
        split: Split,
        cases: Vec<Self>,
    },
}

impl Contradiction {
    /// Whether the proof rests on any of some nodes that are assumed outside it.
    pub(super) fn uses(&self, is_new: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Identity(identity) => identity.iter().flat_map(Summand::facts).any(is_new),
            Self::Line { nodes, .. } => nodes.iter().copied().any(is_new),
            Self::Cases { node, cases } => is_new(*node) || cases.iter().any(|c| c.uses(is_new)),
            Self::Split { cases, .. } => cases.iter().any(|case| case.uses(is_new)),
        }
    }
}
