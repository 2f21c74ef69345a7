//! The values of the language.
//!
//! Build one with `.into()`, and take one apart with [`Value::to`]: `convert.rs` lists the types.

mod complex;
mod convert;
mod display;
mod functions;
mod kinds;
mod number;
mod smooth_curve;
mod traced;

pub(crate) use convert::{Array, ComplexVector, FromValue};
pub(crate) use display::{Digits, Written};
pub(super) use kinds::ListBuilder;
pub(crate) use kinds::Value;
pub(crate) use number::{Number, Scalar};
pub(crate) use smooth_curve::{Sample, SmoothCurve};
