//! What several tests need.

use std::path::{Path, PathBuf};
use std::process::Command;

use calibrex::Rational;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn q(text: &str) -> Rational {
    text.parse().unwrap()
}

/// A proptest configuration that tries the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..Config::default() }
}

/// A path in the folder of public data beside the repository. Tests that use it are ignored by
/// default.
pub(crate) fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

/// Runs the command in `folder`.
pub(crate) fn calibrex_in(folder: &Path, arguments: &[&str]) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_calibrex"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().expect("the command was killed by a signal");
    Run { status, out: text(output.stdout), err: text(output.stderr) }
}

/// Runs the command at the root of the repository.
pub(crate) fn calibrex(arguments: &[&str]) -> Run {
    calibrex_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)
}
