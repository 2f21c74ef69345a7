//! From an expression to its value.

#[expect(dead_code)]
mod callable;
mod calls;
mod evaluator;
mod expression;
mod index;
mod judge;
mod loops;
mod scope;
#[allow(dead_code)]
mod stability;

#[expect(unused_imports)]
pub(crate) use callable::{Callable, Definitions};
pub(super) use evaluator::Evaluator;
pub(crate) use evaluator::{Bindings, list_bindings};
pub(crate) use expression::Expression;
pub(super) use judge::{Blame, Judgement};
pub(super) use scope::read_module;
#[allow(unused_imports)]
pub(crate) use stability::FloatCall;
