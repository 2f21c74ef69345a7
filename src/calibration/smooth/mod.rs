//! Calibration of surrogates that are not piecewise linear, as proved bounds.

mod convex;
mod kind;
mod margin;
mod named;
mod parts;
mod pointwise;
mod power;
mod recognition;
mod search;
mod solver;
mod sums;
mod tree;

pub use margin::MarginLoss;
pub(super) use solver::SmoothSolver;
