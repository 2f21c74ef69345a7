//! A report on one loss and its scores: as much as can be computed in the time given.
//!
//! ```
//! use calibrex::Rational;
//! use calibrex::analysis::{Request, analyze};
//! use calibrex::loss::{map_loss, sort_scores};
//!
//! let mut request = Request::new(map_loss(3)?).with_scores(sort_scores(3)?)?;
//! request.eps = vec![Rational::new(1, 4)];
//! let analysis = analyze(&request)?;
//! assert_eq!(analysis.surrogates[0].level, Some(Rational::new(7, 166)));
//! assert!(analysis.to_string().contains("not consistent with argmax"));
//! # Ok::<(), calibrex::Error>(())
//! ```
//!
//! With [`compare`](Request::compare), the report sets the surrogates and links that apply side by
//! side, and recommends one.
//!
//! ```
//! use calibrex::analysis::{Request, analyze};
//!
//! let mut request = Request::new(calibrex::Matrix::from_rows([[0, 4], [1, 0]])?);
//! request.compare = true;
//! let advice = analyze(&request)?.comparison.unwrap().advice;
//! assert!(advice.starts_with("Train with cross_entropy and predict by Bayes decoding"));
//! # Ok::<(), calibrex::Error>(())
//! ```
//!
//! `docs/analyze.md` explains what the report says, and its JSON and CSV. `docs/latex.md` is about
//! its LaTeX and PDF.

mod advice;
mod bounds;
mod clock;
mod compute;
mod contents;
mod csv;
mod effort;
mod entries;
#[cfg(feature = "plots")]
mod figures;
#[cfg(feature = "plots")]
mod growth;
mod html;
mod json;
mod latex;
mod outline;
#[cfg(feature = "plots")]
mod pictures;
mod request;
mod results;
mod reward;
mod section;
mod spelling;
mod study;
mod table;
mod text;
mod trade_off;
mod unlisted;

pub use bounds::{Bounds, RegretBound};
pub use compute::analyze;
#[cfg(feature = "plots")]
pub use figures::{Figure, figures};
pub use request::Request;
pub use results::{
    Analysis, Comparison, Defeat, Depth, LabelMass, MatrixSummary, NotCompared, Omission,
    OmissionReason, OrderDependence, PredictionRisk, Section, ValuesAt,
};
