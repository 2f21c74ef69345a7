//! Claims about every n.

mod language;
mod methods;
mod translation;
