//! Checks certificates with nothing but the checker:
//! `cargo run -p calibrex-check --example check -- FILE…`.
//!
//! It is an example because a second program would make `cargo install --git` ambiguous.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use calibrex_check::{Fault, check, read};

/// Prints the verdict, and returns the exit status that `calibrex check` would have.
fn report(path: &Path) -> u8 {
    let (status, reason) = match read(path).map(|text| check(&text)) {
        Ok(Ok(statement)) => {
            println!("accepted {path:?}: {statement}");
            return 0;
        }
        Ok(Err(rejection)) if rejection.fault == Fault::Unjustified => (1, rejection.to_string()),
        Ok(Err(rejection)) => (2, rejection.to_string()),
        Err(error) => (2, format!("cannot be read: {error}")),
    };
    eprintln!("rejected {path:?}: {reason}");
    status
}

fn main() -> ExitCode {
    let statuses = std::env::args_os().skip(1).map(|path| report(&PathBuf::from(path)));
    ExitCode::from(statuses.max().unwrap_or_else(|| {
        eprintln!("usage: check FILE…");
        2
    }))
}
