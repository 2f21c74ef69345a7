//! From a claim to its verdict.

mod claim;
mod conclude;
mod confirm;
mod endless;
mod replay;
mod ruling;
mod trials;
mod uses;
mod walk;

pub use claim::Claim;
pub(crate) use claim::claims_in;
pub(crate) use conclude::{Conclusion, conclude};
pub(crate) use endless::Progress;
pub(crate) use ruling::{Impasse, Refutation, Ruling};
