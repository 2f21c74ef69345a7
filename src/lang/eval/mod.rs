//! From an expression to its value.

mod calls;
mod evaluator;
mod expression;
mod index;
mod judge;
mod loops;
mod scope;

pub(super) use evaluator::Evaluator;
pub(crate) use evaluator::{Bindings, list_bindings};
pub(crate) use expression::Expression;
pub(super) use judge::{Blame, Judgement};
pub(super) use scope::check_names;
