//! What the engine answers: typed results, their JSON, text, LaTeX and plots.

mod impasse;
mod latex;
mod line;
mod parts;
#[cfg(feature = "plots")]
mod picture;
mod value;
mod verdict;
mod verification;

pub use impasse::{Closest, Impasse};
#[cfg(feature = "cli")]
pub(crate) use line::{TextLine, Tone};
pub use parts::ValueKind;
pub use value::{Answer, Value};
pub use verdict::{Counterexample, Report, Verdict};
#[cfg(feature = "cli")]
pub(crate) use verification::Listing;
pub use verification::{Finding, Verification};
