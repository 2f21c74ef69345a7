//! The certificate checker. `docs/certificates.md` specifies the format.
//!
//! This module is all that has to be trusted of a certified result. It uses no other module of
//! the crate, computes with a different big-number library than the solvers do, has no floating
//! point, and searches for nothing: it multiplies out what the certificate gives, and compares.

mod algebra;
mod calibration;
mod family;
mod formula;
mod matrix;
mod orbits;
mod proof;
mod reader;
mod span;
mod sturm;
mod work;

use std::fmt;

#[cfg(feature = "cli")]
pub(crate) use formula::is_name;
use reader::Reader;
use work::Work;

/// The limits that a writer needs to know in advance.
pub(crate) const MAX_BYTES: usize = 1 << 27;
pub(crate) const MAX_ENTRIES: usize = 4_000_000;

/// Checks a certificate, and returns the statement that it establishes.
///
/// ```
/// let certificate = "calibrex-certificate 1
///     rank matrix 2 2 over 1  1 2  2 4  = 1
///     basis (0) coordinates over 1  2
///     rows (0) modulo 2 inverse over 1  1
///     end";
/// assert_eq!(calibrex::check::check(certificate)?, "rank([[1, 2], [2, 4]]) = 1");
/// assert!(calibrex::check::check(&certificate.replace("2 4", "2 5")).is_err());
/// # Ok::<(), calibrex::check::Rejection>(())
/// ```
pub fn check(certificate: &str) -> Result<String, Rejection> {
    let (mut reader, work) = (Reader::new(certificate), Work::default());
    establish(&mut reader, &work)
        .map_err(|rejection| Rejection { line: reader.line(), ..rejection })
}

fn establish<'a>(reader: &mut Reader<'a>, work: &'a Work) -> Checked<String> {
    ensure!(reader.bytes_left() <= MAX_BYTES, TooLarge: "the limit on bytes is {MAX_BYTES}");
    reader.expect("calibrex-certificate")?;
    let version = reader.token()?;
    if version != "1" {
        return Err(reader::unexpected("version 1, which is all that this checker reads", version));
    }
    let kinds = ["rank", "project", "projector", "lower_bound", "calibration", "level", "forall"];
    let statement = match reader.one_of(&kinds)? {
        "rank" => span::rank(reader, work),
        "project" => span::project(reader, work),
        "projector" => span::projector(reader, work),
        "lower_bound" => calibration::lower_bound(reader, work),
        "calibration" => calibration::calibration(reader, work),
        "level" => calibration::level(reader, work),
        _ => proof::forall(reader, work),
    }?;
    reader.expect("end")?;
    ensure!(reader.token().is_err(), Malformed: "there is text after `end`");
    Ok(statement)
}

/// Why a certificate establishes nothing. Its statement may be true all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// What kind of fault it has.
    pub fault: Fault,
    /// The line that had been reached, from 1.
    pub line: usize,
    /// The condition that fails.
    pub reason: String,
}

/// The kinds of [`Rejection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The text does not follow the format.
    Malformed,
    /// It asks for more than a stated limit.
    TooLarge,
    /// The evidence does not show what it should.
    Unjustified,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

impl std::error::Error for Rejection {}

type Checked<T> = Result<T, Rejection>;

/// A rejection, whose line is filled in at the end.
macro_rules! fault {
    ($fault:ident: $($reason:tt)+) => {
        $crate::check::Rejection {
            fault: $crate::check::Fault::$fault,
            line: 0,
            reason: format!($($reason)+),
        }
    };
}

/// Rejects the certificate, as unjustified unless another fault is named, if a condition fails.
macro_rules! ensure {
    ($condition:expr, $fault:ident: $($reason:tt)+) => {
        if !$condition {
            return Err($crate::check::fault!($fault: $($reason)+));
        }
    };
    ($condition:expr, $($reason:tt)+) => {
        $crate::check::ensure!($condition, Unjustified: $($reason)+)
    };
}
use {ensure, fault};
