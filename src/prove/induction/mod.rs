//! Proves claims about all integers, with sums and products whose length varies.
//!
//! Only one kind of proof is ever made (`plan`): a few first cases, and then a case that may cite
//! lemmas and the proposition itself at a smaller n. In each case the `reckoner` gives every series
//! a variable, and the prover for real numbers does the rest.
//!
//! All else guesses which lemmas to prove that way, and needs no trust. It computes with formulas
//! in a `ring`, and tries each guess on `samples`. `search` says in which order.

mod application;
mod argument;
mod bounding;
mod closed_forms;
mod conditions;
mod elimination;
mod estimate;
mod execution;
mod growth;
mod inductor;
mod notation;
mod plan;
mod proposition;
mod quantity;
mod reckoner;
mod recurrence;
mod reductions;
mod refutation;
mod rewriting;
mod ring;
mod samples;
mod sandwich;
mod search;
mod setback;
mod spelling;
mod stretch;
mod telescope;
mod totals;

pub(super) use application::Application;
pub(crate) use estimate::{Assignment, Estimator};
pub(crate) use inductor::Inductor;
pub(crate) use plan::Instance;
pub(crate) use proposition::{Context, Proposition, Variable};
pub(super) use quantity::Summand;
pub(crate) use quantity::{Assertion, Fold, Form, Name, Quantity, Series, Substitution};

pub(crate) use super::derivation::Established;
