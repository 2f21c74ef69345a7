//! From a claim to its verdict.

mod claim;
mod conclude;
mod replay;
mod walk;

pub use claim::Claim;
pub(crate) use claim::claims_in;
pub(crate) use conclude::{Conclusion, Refutation, Ruling, conclude};
