//! Exact verification of surrogate losses, calibration functions and floating-point code.

#[cfg(feature = "cli")]
mod analysis;
pub mod audit;
pub mod calibration;
pub mod certificate;
pub mod check;
#[cfg(feature = "cli")]
pub mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(feature = "cli")]
mod float;
#[cfg(feature = "files")]
pub mod io;
mod limits;
pub mod linalg;
pub mod loss;
pub mod metric;
pub mod number;
pub mod optimize;
#[cfg(feature = "cli")]
mod plot;
#[cfg(feature = "cli")]
mod poly;
pub mod polyhedral;
#[cfg(feature = "cli")]
mod prove;
pub mod spectrum;

pub use error::{Error, Result};
pub use limits::Limit;
pub use linalg::Matrix;
pub use number::{Extended, Rational, Real};
