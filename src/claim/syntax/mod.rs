//! From text to a syntax tree in which every name is known.

mod ast;
mod expression;
mod items;
mod lexer;
mod parser;
mod scope;

pub(super) use ast::*;
pub(super) use expression::sign_of;
pub(super) use items::{parse_expression, parse_file};
