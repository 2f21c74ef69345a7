//! `calibrex check`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::options::Global;
use super::output;
use super::status::{Failure, Status};
use crate::certificate::check_under_control;
use crate::check::{self, Fault};
use crate::report::{TextLine, Tone};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Certificates, or folders in which to find `*.cert` files
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
}

/// The statement established, or why there is none.
type Checked = Result<String, (Status, String)>;

fn check_file(path: &Path) -> crate::Result<Checked> {
    let text = match check::read(path) {
        Ok(text) => text,
        Err(error) => return Ok(Err((Status::BadInput, format!("cannot be read: {error}")))),
    };
    Ok(check_under_control(&text)?.map_err(|rejection| {
        let is_wrong = rejection.fault == Fault::Unjustified;
        (if is_wrong { Status::Failed } else { Status::BadInput }, rejection.to_string())
    }))
}

/// The certificates in a folder and below it, in order. Links to folders are not followed.
fn find(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let mut entries = std::fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        if entry.file_type()?.is_dir() {
            find(&entry.path(), found)?;
        } else if entry.path().extension().is_some_and(|extension| extension == "cert") {
            found.push(entry.path());
        }
    }
    Ok(())
}

fn files(paths: Vec<PathBuf>) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path);
            continue;
        }
        let (before, name) = (files.len(), path.display());
        find(&path, &mut files)
            .map_err(|error| Failure::bad_input(format!("cannot read {name}: {error}")))?;
        if files.len() == before {
            return Err(Failure::bad_input(format!("there is no `*.cert` file in {name}")));
        }
    }
    Ok(files)
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let files = files(arguments.paths)?;
    let findings: Vec<Checked> =
        files.par_iter().map(|path| check_file(path)).collect::<crate::Result<_>>()?;
    let mut reports = Vec::new();
    for (path, finding) in files.iter().zip(&findings) {
        let file = path.display().to_string();
        let line = |tone, word, text: &str| {
            TextLine::new(tone, word).then(Tone::Plain, format_args!(" {file}: {text}"))
        };
        match finding {
            Ok(statement) if global.json => {
                reports.push(json!({"file": file, "accepted": true, "statement": statement}))
            }
            Err((_, reason)) if global.json => {
                reports.push(json!({"file": file, "accepted": false, "reason": reason}))
            }
            Ok(statements) => {
                let lines = statements.lines().map(|text| line(Tone::Good, "accepted", text));
                output::print_lines(&Vec::from_iter(lines));
            }
            Err((_, reason)) => output::complain(&line(Tone::Bad, "rejected", reason)),
        }
    }
    if global.json {
        output::print_json(&json!({"certificates": reports}));
    }
    let failures = findings.into_iter().filter_map(Result::err);
    Ok(failures.map(|(status, _)| status).max().unwrap_or(Status::Success))
}
