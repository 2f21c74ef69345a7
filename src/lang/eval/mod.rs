//! From an expression to its value.

mod callable;
mod calls;
mod evaluator;
mod expression;
mod files;
mod index;
mod judge;
mod lemmas;
mod loops;
mod scope;
mod stability;

pub(crate) use callable::{Callable, Definitions};
pub(super) use evaluator::Evaluator;
pub(crate) use evaluator::{Bindings, list_bindings};
pub(crate) use expression::Expression;
pub(super) use files::read_module;
pub(super) use judge::{Blame, Judgement};
pub(super) use lemmas::{file_of_lemma, standard_library};
pub(super) use loops::Sequence;
pub(super) use scope::{Callee, names_in};
pub(crate) use stability::FloatCall;
