//! `calibrex analyze` and `calibrex figures`.

mod comparison;
mod large_trees;
mod library;
mod misleading;
mod options;
mod outputs;
mod reports;

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, calibrex, calibrex_in};

/// The JSON report of a run that succeeds.
#[track_caller]
fn report(arguments: &[&str]) -> Value {
    let run = calibrex(&[&["analyze", "--json"], arguments].concat());
    assert_eq!(run.status, 0, "{run:?}");
    run.json()
}

/// A folder that holds a user's files.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            fs::write(folder.path().join(name), contents).unwrap();
        }
        Self(folder)
    }

    /// Runs a command line that has no spaces within its arguments.
    fn run(&self, line: &str) -> Run {
        calibrex_in(self.0.path(), &line.split(' ').collect::<Vec<_>>())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}
