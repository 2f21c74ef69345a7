//! The same quantities in `f64`, as a practitioner would compute them: by the SVD, and with Clarabel.
//!
//! This code shares nothing with the exact code, so that a slip in either shows as a difference.
//! It never decides an answer.

mod bound;
pub(crate) mod closed_forms;
mod matrix;
#[cfg(feature = "float-solvers")]
mod programs;
mod span;
mod svd;

pub(crate) use bound::Setting;
pub(crate) use matrix::FloatMatrix;
pub(crate) use span::{ColumnSpace, rank};
