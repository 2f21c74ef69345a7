//! What the engine answers: typed results, their JSON and their text.

mod line;
mod value;
mod verdict;
mod verification;

#[cfg(feature = "cli")]
pub(crate) use line::{TextLine, Tone};
pub use value::{Answer, Value};
pub use verdict::{Counterexample, Report, Verdict};
#[cfg(feature = "cli")]
pub(crate) use verification::Listing;
pub use verification::{Finding, Verification};
