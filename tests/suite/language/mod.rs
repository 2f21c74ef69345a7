//! The claim language and its commands, as a user meets them.

mod commands;
mod complex;
mod engine;
mod errors;
mod expressions;
mod floats;
mod formulas;
mod functions;
mod guards;
mod real_functions;
mod verdicts;

use serde_json::Value as Json;

use crate::support::{Run, calibrex_in};

/// Verifies a file with this text, in a folder of its own.
pub(crate) fn verify(text: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test.claim"), text).unwrap();
    calibrex_in(folder.path(), &[&["verify", "test.claim"], options].concat())
}

/// The exit status and the JSON report of a claim with these clauses.
pub(crate) fn judge(clauses: &str) -> (i32, Json) {
    let run = verify(format!("claim test\n{clauses}"), &["--json"]);
    (run.status, run.json()["claims"][0].take())
}
