//! Proves claims about all integers.

mod estimate;
mod proposition;
mod quantity;
mod search;

pub(crate) use estimate::{Assignment, Estimator};
pub(crate) use proposition::{Context, Established, Instance, Proposition, Variable};
pub(crate) use quantity::{Assertion, Fold, Form, Name, Quantity, Series, Substitution};
pub(crate) use search::Inductor;
