//! Certificates: values, with evidence that the short [checker](crate::check) can confirm.
//!
//! ```
//! use calibrex::{certificate, check, loss};
//!
//! let certificate = certificate::rank(loss::map_loss(4)?.matrix())?;
//! assert_eq!(certificate.statement(), "rank(map_loss(4)) = 9");
//! assert_eq!(check::check(certificate.text()).unwrap(), certificate.statement());
//! # Ok::<(), calibrex::Error>(())
//! ```
//!
//! The same input always gives the same text. `docs/certificates.md` specifies it, with
//! `docs/curve-certificates.md`.

mod bound;
mod curve;
mod hinge;
mod names;
mod pairs;
mod setting;
mod span;
mod text;

pub use bound::{lower_bound, lower_bound_at};
pub use curve::curve;
pub use pairs::{calibration, level};
pub use span::{project, projector, rank};
pub use text::Certificate;
#[doc(hidden)]
pub use text::check_under_control;
