//! From a claim to its verdict.

mod claim;
mod conclude;
mod impasse;
mod replay;
mod trials;
mod walk;

pub use claim::Claim;
pub(crate) use claim::claims_in;
pub(crate) use conclude::{Conclusion, Refutation, Ruling, conclude};
pub(crate) use impasse::Impasse;
