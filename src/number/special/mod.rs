//! The special functions on intervals. `docs/special-functions.md` outlines the methods, and each
//! error bound is proved beside its code. DLMF is NIST's Digital Library of Mathematical Functions.
//!
//! A choice of method or of precision affects only how narrow the result is, never whether it holds
//! the value.

mod bernoulli;
mod cut;
mod erf;
mod gamma;
mod incomplete;
mod tail;
mod working;

#[cfg(test)]
mod tests;

pub(super) use erf::{erf, erfc, normal_cdf};
pub(super) use gamma::{gamma, log_gamma, polygamma};
pub(super) use incomplete::Incomplete;
pub(crate) use incomplete::Shape;
pub(super) use tail::Side;
