//! Reading matrices and trees from files.

mod cells;
mod formats;
mod language;
mod layouts;
mod public_data;
mod stopping;
mod text;
mod trees;

use std::path::Path;

use calibrex::io::{Loaded, Options, Table, load};
use calibrex::{Matrix, Result};

use crate::support::q;

/// Calls a reader on a file with these contents.
fn with_file<T>(contents: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    read(file.path())
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn read_with(contents: impl AsRef<[u8]>, options: &Options) -> Result<Loaded<Table>> {
    with_file(contents, |path| load(path, options))
}

fn read(contents: impl AsRef<[u8]>) -> Result<Loaded<Table>> {
    read_with(contents, &Options::default())
}

/// The matrix written as `1 2; 3 4`.
fn matrix(rows: &str) -> Matrix {
    Matrix::from_rows(rows.split(';').map(|row| row.split_whitespace().map(q))).unwrap()
}

#[track_caller]
fn assert_reads(result: Result<Loaded<Table>>, expected: &str) {
    assert_eq!(*result.unwrap().value.matrix(), matrix(expected));
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} not in: {message}");
}

#[track_caller]
fn assert_warns<T>(result: Result<Loaded<T>>, part: &str) {
    let warnings = result.unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.contains(part)), "{part:?} not in {warnings:?}");
}
