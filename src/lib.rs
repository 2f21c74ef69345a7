//! Exact verification of surrogate losses, calibration functions and floating-point code.

pub mod audit;
pub mod certificate;
pub mod check;
mod error;
#[cfg(feature = "files")]
pub mod io;
mod limits;
pub mod linalg;
pub mod loss;
pub mod metric;
pub mod number;
#[cfg(feature = "cli")]
mod plot;
mod poly;
pub mod spectrum;

pub use error::{Error, Result};
pub use limits::Limit;
pub use linalg::Matrix;
pub use number::{Extended, Rational, Real};
