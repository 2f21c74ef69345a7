//! Claim files: statements in a small exact language, and their verdicts.
//!
//! One line in a test of your own verifies a folder of them:
//!
//! ```
//! # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/proofs/linear_algebra.claim");
//! calibrex::claim::assert_all(folder);
//! ```
//!
//! The functions here each use a new [`Engine`], which is the way to deadlines, certificates and
//! many claims at once.
//!
//! ```
//! use calibrex::claim::{self, Verdict};
//!
//! let text = "claim map_rank  for r in 2..=4  check rank(map_loss(r)) == r * (r + 1) / 2 - 1";
//! let report = claim::parse("example.claim", text)?[0].verify()?;
//! assert_eq!((report.verdict(), report.cases()), (Verdict::Verified, 3));
//! # Ok::<(), claim::Diagnostic>(())
//! ```
//!
//! `docs/language.md` describes the language.

use std::path::Path;

use crate::Engine;
pub use crate::lang::syntax::Diagnostic;
pub use crate::lang::verify::Claim;
pub use crate::report::{Closest, Counterexample, Impasse, Report, Verdict};

/// The claims in `text`. Errors call it `path`, and the files that it loads are found from there.
pub fn parse(path: &str, text: &str) -> Result<Vec<Claim>, Diagnostic> {
    Engine::new().parse(path, text)
}

/// The claims in a file.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Claim>, Diagnostic> {
    Engine::new().read_file(path.as_ref())
}

/// The claims that come with the crate, from its `proofs` folder.
pub fn built_in() -> Result<Vec<Claim>, Diagnostic> {
    Engine::new().built_in()
}

/// Verifies a claim file, or a folder of them.
///
/// # Panics
///
/// With the report, unless there is a claim and each has the outcome that it expects.
#[track_caller]
pub fn assert_all(path: impl AsRef<Path>) {
    let engine = Engine::new().with_floats(false);
    match engine.read(path).map(|claims| engine.verify(&claims)) {
        Ok(verification) => assert!(verification.passed(), "{verification}"),
        Err(error) => panic!("{error}"),
    }
}

impl Claim {
    /// Decides the claim. It is an error if it has no case, or if a case has no value.
    pub fn verify(&self) -> Result<Report, Diagnostic> {
        Engine::new().report(self)
    }
}
