//! Exact verification of surrogate losses, calibration functions and floating-point code.
//!
//! A float never decides an answer here. What exact arithmetic does not settle is
//! [`Error::Undecided`], and a request past a stated size is [`Error::Limit`].
//!
//! ```
//! use calibrex::calibration::Setting;
//! use calibrex::{Matrix, Rational};
//!
//! // Three ordered classes, with scores that are affine in the class.
//! let loss = Matrix::from_rows([[0, 1, 2], [1, 0, 1], [2, 1, 0]])?;
//! let scores = Matrix::from_rows([[1, 0], [1, 1], [1, 2]])?;
//!
//! // Such scores never single out the middle class, so the surrogate is not consistent.
//! let level = Setting::new(loss, &scores)?.level()?;
//! assert_eq!(level.value, Rational::ONE);
//! assert_eq!(level.worst_case.map(|case| case.pair.better), Some(1));
//! # Ok::<(), calibrex::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Compute a calibration function, its level or Theorem 3's bound | [`calibration`], with [`loss`] and [`polyhedral`] |
//! | Test floating-point code | [`audit`], with [`formula`], [`metric`] and [`spectrum`] |
//! | Get the exact value or gradient of a formula | [`formula`] and [`Real`] |
//! | Do exact linear algebra, LP and QP | [`Matrix`], [`optimize`] and [`number`] |
//! | Write and check certificates | [`certificate`] and [`check`] |
//! | Get a whole report on a loss | `analysis`, with the feature `files`; its pictures need `plots`, or `pdf` |
//! | Read matrices and trees | `io`, with the feature `files` |
//! | Evaluate expressions and verify claim files | `Engine` and `claim`, with the feature `lang` |
//! | Stop long work, or hear of its progress | [`Control`] |

#[cfg(feature = "files")]
pub mod analysis;
pub mod audit;
pub mod calibration;
pub mod certificate;
#[cfg(feature = "lang")]
pub mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
#[cfg(feature = "lang")]
pub mod engine;
mod error;
#[cfg(feature = "lang")]
mod float;
pub mod formula;
#[cfg(feature = "files")]
pub mod io;
#[cfg(feature = "lang")]
mod lang;
mod limits;
pub mod linalg;
pub mod loss;
pub mod metric;
pub mod number;
pub mod optimize;
#[cfg(feature = "plots")]
mod plot;
mod poly;
pub mod polyhedral;
#[cfg(feature = "lang")]
mod prove;
mod pulse;
#[cfg(feature = "lang")]
mod report;
pub mod spectrum;
#[cfg(feature = "files")]
mod text;
#[cfg(feature = "files")]
mod typeset;

#[doc(inline)]
pub use calibrex_check as check;
pub use control::Control;
#[cfg(feature = "lang")]
pub use engine::Engine;
pub use error::{Error, Result, Stop};
pub use limits::Limit;
pub use linalg::Matrix;
pub use number::{Extended, Rational, Real};

#[cfg(all(doctest, feature = "lang"))]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/real-functions.md")]
struct ExamplesOfTheManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/formulas.md")]
struct ExamplesOfFormulas;
