//! The quadratic surrogate: each pair of predictions is a convex quadratic program.

mod dual;
mod evidence;
mod guess;
mod pair_problem;
mod search;
mod solver;
mod trace;

pub(super) use dual::square_over;
pub(crate) use evidence::{DualBound, Evidence};
pub(super) use solver::QuadraticSolver;
