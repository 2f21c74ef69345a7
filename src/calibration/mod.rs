//! Calibration functions: how much excess surrogate risk a given excess task risk must cost.
//!
//! A [`Setting`] is a loss, a space of scores and the conventions. It gives the calibration
//! function H at a point or as a [`Curve`], the level below which H is zero, and the lower bound
//! of Theorem 3 in Struminsky et al. 2018.
//!
//! ```
//! use calibrex::calibration::Setting;
//! use calibrex::loss::{map_loss, sort_scores};
//! use calibrex::Rational;
//!
//! let setting = Setting::new(map_loss(3)?, &sort_scores(3)?)?;
//! let eps = Rational::new(1, 4);
//! let exact = setting.calibration(&eps)?.value;
//! assert_eq!(exact.to_string(), "5997601/1574646528");
//! assert!(setting.lower_bound(&eps)?.value <= exact);
//! assert_eq!(setting.curve()?.at(&eps)?, exact);
//! assert_eq!(setting.level()?.value, Rational::new(7, 166));
//! # Ok::<(), calibrex::Error>(())
//! ```
//!
//! For the quadratic surrogate, H is the least, over pairs of predictions, of a convex quadratic
//! program. Floats guess which pair is least and why the others are not; exact arithmetic then
//! solves that pair, and confirms a dual bound for every other. `docs/method.md` has the derivation.
//
// A setting is a `problem`, which knows no surrogate, and a `solver` for one kind of surrogate.
// Each kind has a folder.

mod contest;
mod conventions;
mod cover;
mod curve;
mod decoding;
mod dimension;
mod envelope;
mod formula;
mod geometry;
mod guarantees;
mod link;
mod noise;
mod orbits;
mod order;
mod outcome;
mod picks;
mod piecewise;
mod polyhedral;
mod problem;
mod quadratic;
mod refining;
mod regret;
mod setting;
mod smooth;
mod solver;
mod surrogate;
mod winners;

pub use conventions::{Baseline, Ties};
pub(crate) use cover::WorstArc;
pub use curve::Curve;
#[cfg(feature = "files")]
pub(crate) use decoding::decodes_by_argmax;
pub use dimension::{CalibrationDimension, Construction, calibration_dimension};
pub use formula::Formula;
pub use link::{Link, LinkFunction};
pub use noise::Condition;
#[cfg(feature = "files")]
pub(crate) use noise::Noise;
pub use outcome::{Attained, Enclosed, Pair, WorstCase};
#[cfg(feature = "files")]
pub(crate) use picks::Allowance;
pub use piecewise::Piece;
pub(crate) use polyhedral::Floor;
pub use polyhedral::{
    BestLink, Linkage, LinkedPoint, Obstruction, consistent_link, embedded_loss, embedded_loss_for,
    has_consistent_link,
};
#[cfg(feature = "files")]
pub(crate) use quadratic::Blocks;
#[cfg(feature = "lang")]
pub(crate) use quadratic::SymbolicSetting;
pub use quadratic::{Bound, tree_level};
pub(crate) use quadratic::{DualBound, Evidence};
pub use setting::Setting;
pub use smooth::MarginLoss;
#[cfg(feature = "files")]
pub(crate) use solver::Searched;
pub use surrogate::Surrogate;
pub(crate) use winners::Standing;
