//! From a claim about every n to propositions for the prover.
//!
//! What depends on no variable is left to the evaluator, and the rest is kept as it was written.
//! This translation is trusted. Wherever a translated number or condition has a value, the evaluator
//! gives the same one; and where the evaluator gives an error, some proposition is not true.

mod calls;
mod checks;
mod clauses;
mod context;
mod goal;
mod lemmas;
mod loops;
mod needs;
mod operators;
mod partial;
mod scope;
mod translator;

pub(super) use clauses::translate;
pub(super) use goal::{Extent, Goal, Hint, Purpose, Translation};
