//! Polyhedral surrogates: for each label, a sum of maxima of affine functions of the scores.
//!
//! The multi-class hinges are instances, and you can define your own. Give one to a
//! [`Setting`](crate::calibration::Setting) for its exact calibration function.

mod hinges;
mod risk;
mod subdivision;
mod surrogate;
#[cfg(test)]
mod tests;

pub(crate) use risk::Minimizer;
pub use risk::Optimum;
pub(crate) use subdivision::Subdivision;
pub use surrogate::{Affine, Polyhedral};
