//! What the engine answers: typed results, their JSON and their text.

mod impasse;
mod line;
mod value;
mod verdict;
mod verification;

pub use impasse::{Closest, Impasse};
#[cfg(feature = "cli")]
pub(crate) use line::{TextLine, Tone};
pub use value::{Answer, Value};
pub use verdict::{Counterexample, Report, Verdict};
#[cfg(feature = "cli")]
pub(crate) use verification::Listing;
pub use verification::{Finding, Verification};
