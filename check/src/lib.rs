//! The checker of calibrex's certificates. `docs/certificates.md` specifies their format.
//!
//! This crate is all that has to be trusted of a certified result. It uses no other part of
//! calibrex, computes with a different big-number library than the solvers do, has no floating
//! point, and searches for nothing: it multiplies out what the certificate gives, and compares.

mod algebra;
mod boxes;
mod calibration;
mod case;
mod curve;
mod derivative;
mod elementary;
mod evaluation;
mod family;
mod fingerprint;
mod interval;
pub mod limits;
mod matrix;
mod notation;
mod orbits;
mod polyhedral;
mod proof;
mod reader;
mod rejection;
mod series;
mod signs;
mod span;
mod spelling;
mod sturm;
mod term;
mod theory;
mod work;

// Every module starts from these.
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Read};
use std::path::Path;

use algebra::{Divisors, Fraction, Polynomial};
use case::{Known, Value};
use limits::*;
use matrix::{Matrix, check_size};
#[doc(hidden)]
pub use notation::{is_name, is_name_in_version_2};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational as Number;
use num_traits::{One, Signed, Zero};
use reader::{Reader, unexpected};
use rejection::{Checked, check_limit, ensure, fault, verify};
pub use rejection::{Fault, Rejection};
use signs::{ANY, NEGATIVE, POSITIVE, RELATIONS, Signs, ZERO, sign};
use term::{Head, Statement, Term, Terms};
use theory::Theory;
use work::{Work, same};

/// Checks a certificate, and returns the statements that it establishes, one to a line.
///
/// ```
/// let certificate = "calibrex-certificate 1
///     rank matrix 2 2 over 1  1 2  2 4  = 1
///     basis (0) coordinates over 1  2
///     rows (0) modulo 2 inverse over 1  1
///     end";
/// assert_eq!(calibrex_check::check(certificate)?, "rank([[1, 2], [2, 4]]) = 1");
/// assert!(calibrex_check::check(&certificate.replace("2 4", "2 5")).is_err());
/// # Ok::<(), calibrex_check::Rejection>(())
/// ```
pub fn check(certificate: &str) -> Result<String, Rejection> {
    check_until(certificate, || false)
}

/// As [`check`], but asks `should_stop` every few milliseconds, and ends with [`Fault::Stopped`]
/// once it says so.
pub fn check_until(certificate: &str, should_stop: impl Fn() -> bool) -> Result<String, Rejection> {
    let mut reader = Reader::new(certificate);
    let work = Work::new(&should_stop);
    let verdict = establish(&mut reader, &work);
    verdict.map_err(|rejection| Rejection { line: reader.line(), ..rejection })
}

/// The text of a file, for [`check`]. Of a file that is too long, it reads just enough to have it
/// refused.
pub fn read(path: impl AsRef<Path>) -> io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn establish<'a>(reader: &mut Reader<'a>, work: &'a Work) -> Checked<String> {
    check_limit(reader.text.len(), MAX_BYTES, "bytes")?;
    let read_body = match reader.expect("calibrex-certificate")?.token()? {
        "1" => version_1,
        "2" => theory::version_2,
        other => return Err(unexpected("version 1 or 2, the only ones known here", other)),
    };
    reader.expect_last("end")?;
    let statements = read_body(reader, work)?;
    ensure!(reader.expect("end")?.token().is_err(), Malformed: "there is text after `end`");
    Ok(statements)
}

const OF_VERSION_1: &[&str] =
    &["rank", "project", "projector", "lower_bound", "calibration", "level", "forall"];

fn version_1<'a>(reader: &mut Reader<'a>, work: &'a Work) -> Checked<String> {
    match reader.one_of(OF_VERSION_1)? {
        "rank" => span::rank(reader, work),
        word @ ("project" | "projector") => span::projection(word, reader, work),
        "forall" => proof::forall(reader, work, proof::VERSION_1),
        kind => calibration::statement(kind, reader, work),
    }
}
