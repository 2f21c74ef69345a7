//! Certificates: values, with evidence that the short [checker](crate::check) can confirm.
//!
//! ```
//! use calibrex::{certificate, check, loss};
//!
//! let certificate = certificate::rank(loss::map_loss(4)?.matrix())?;
//! assert_eq!(certificate.statement(), "rank(map_loss(4)) = 9");
//! assert_eq!(check::check(certificate.text()).unwrap(), certificate.statement());
//! # Ok::<(), calibrex::Error>(())
//! ```
//!
//! The same input always gives the same text. `docs/certificates.md` specifies it.

mod bound;
mod names;
mod pairs;
mod span;

use itertools::Itertools;

pub use bound::{lower_bound, lower_bound_at};
pub use pairs::{calibration, level};
pub use span::{project, projector, rank};

use crate::check::{self, Fault};
use crate::{Error, Matrix, Result};

/// A certificate that the checker has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    text: String,
    statement: String,
}

impl Certificate {
    /// Frames the lines, and has them checked.
    pub(crate) fn new(body: &str) -> Result<Self> {
        let text = format!("calibrex-certificate 1\n{body}end\n");
        match check::check(&text) {
            Ok(statement) => Ok(Self { text, statement }),
            Err(rejection) if rejection.fault == Fault::TooLarge => {
                Err(Error::Invalid(format!("too large for a certificate: {}", rejection.reason)))
            }
            Err(rejection) => {
                Err(Error::Undecided(format!("the checker rejects the evidence, at {rejection}")))
            }
        }
    }

    /// The contents of its file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it establishes, in the checker's words.
    pub fn statement(&self) -> &str {
        &self.statement
    }
}

/// A matrix whose shape the checker knows: the denominator, then a line of numerators for each row.
fn entries(matrix: &Matrix) -> String {
    let row = |row| (0..matrix.cols()).map(|col| matrix.numerators().get(row, col)).join(" ");
    let rows =
        (0..matrix.rows()).filter(|_| matrix.cols() > 0).map(|at| format!("\n  {}", row(at)));
    format!("over {}{}\n", matrix.denominator(), String::from_iter(rows))
}

fn list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("({})", items.into_iter().join(" "))
}
