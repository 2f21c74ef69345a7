//! Evaluation with real variables.
//!
//! A symbolic number is a rational function of the `forall` variables. There are no symbolic
//! truth values: each comparison is decided on the current [`Region`], either by a proof that it
//! has one outcome throughout, or by splitting the region in two. Evaluation goes on in one part,
//! and is run again for the other. So `if`, `max`, `and` and every function written with them need
//! no symbolic form of their own.

mod bound;
pub(super) mod functions;
mod obligations;
mod region;
mod tables;
mod tree;

pub(crate) use obligations::Obligations;
pub(super) use region::Explorer;
pub(super) use tables::Tables;
