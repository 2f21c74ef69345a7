//! From text to a syntax tree. The grammar is in `docs/grammar.md`.

mod ast;
mod diagnostic;
mod expression;
mod items;
mod lexer;
mod parser;
mod signature;
mod source;

pub(super) use ast::*;
pub(super) use diagnostic::At;
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::{Located, suggestion};
pub(super) use items::{defined_twice, parse_expression, parse_file};
pub(crate) use signature::Signature;
pub(crate) use source::Source;
pub(super) use source::Span;
