//! Proves conditions on values with atoms, by the steps that a region offers.
//!
//! Each method turns a goal into simpler ones, and `search` says in which order they are tried.
//! Floats choose among the ways to go on (`guess`); they never close a goal.

mod anchors;
mod arithmetic;
mod boxes;
mod concave;
mod disguise;
mod factors;
mod guess;
mod laws;
mod line;
mod monotone;
mod ranges;
mod roots;
mod search;
mod spans;
mod subgoals;
mod tangents;

pub(super) use line::on_line;
pub(super) use search::{WORK, prove, prove_side_condition};
