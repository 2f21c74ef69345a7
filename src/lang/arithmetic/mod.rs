//! The operators and comparisons on values.
//!
//! They are methods of [`Arithmetic`], because comparing symbols may split the region that is being
//! proved, and because every operation counts towards the limit on steps.

mod citing;
mod compare;
mod decide;
pub(crate) mod learning;
mod matrices;
mod operators;
mod summary;
mod symbols;

pub(super) use decide::Arithmetic;
pub(super) use operators::negate;
pub(crate) use summary::FloatSummary;
pub(super) use summary::worst_error;
pub(super) use symbols::ROOT_DEGREE;
