//! Proves claims about real numbers.
//!
//! A claim is proved one comparison at a time: the [`Explorer`] asks about a region, splits it
//! where the answer varies, and keeps the cases and their steps as a [`Proof`].

mod algebra;
mod explorer;
mod formula;
mod landscape;
mod point;
mod proof;
mod region;

pub(crate) use explorer::Explorer;
pub(crate) use formula::Formula;
pub(crate) use point::Point;
pub(crate) use proof::Proof;
pub use proof::ProofStep;
