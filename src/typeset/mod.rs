//! Numbers, formulas and tables that are built once, and written as text, LaTeX or HTML.

mod cases;
pub(crate) mod html;
pub(crate) mod latex;
mod letters;
mod phrase;
mod table;

pub(crate) use cases::{Case, Cases, polynomial};
pub(crate) use phrase::{Phrase, Token, phrase};
pub(crate) use table::Table;
