//! Claims about every n.

mod language;
mod translation;
