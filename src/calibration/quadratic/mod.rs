//! The quadratic surrogate: each pair of predictions is a convex quadratic program.

mod bound;
mod curve_evidence;
mod dominance;
mod dual;
mod evidence;
mod general;
mod guess;
mod hull;
mod pair_problem;
mod search;
mod solver;
#[cfg(feature = "lang")]
mod symbolic;
mod theorem;
mod trace;
mod tree;

pub use bound::Bound;
pub(super) use bound::TheoremTerms;
pub(crate) use curve_evidence::CurveEvidence;
pub(crate) use evidence::Evidence;
pub(crate) use pair_problem::DualBound;
pub(super) use solver::QuadraticSolver;
#[cfg(feature = "lang")]
pub(crate) use symbolic::SymbolicSetting;
#[cfg(feature = "files")]
pub(crate) use tree::Blocks;
pub use tree::tree_level;
