//! The same quantities in `f64`, as a practitioner would compute them with faer and Clarabel.
//!
//! This code shares nothing with the exact code, so that a slip in either shows as a difference.
//! It never decides an answer.

mod bound;
pub(crate) mod closed_forms;
mod programs;
mod span;

pub(crate) use bound::Setting;
pub(crate) use span::{Span, rank};

/// Below this, a quantity of order one counts as zero.
const NEGLIGIBLE: f64 = 1e-12;
