//! The text of a certificate, which exists only once the checker has accepted it.

use itertools::Itertools;

use crate::check::{self, Fault, Rejection};
use crate::{Error, Matrix, Result, control};

/// The checker's verdict, unless the work is stopped first.
#[doc(hidden)]
pub fn check_under_control(text: &str) -> Result<Result<String, Rejection>> {
    let verdict = check::check_until(text, || control::poll().is_err());
    control::poll()?;
    Ok(verdict)
}

/// A certificate that the checker has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    text: String,
    statement: String,
}

impl Certificate {
    /// Adds the first line and the last, and has the whole checked.
    pub(crate) fn new(body: &str) -> Result<Self> {
        Self::checked(format!("calibrex-certificate 1\n{body}end\n"))
    }

    pub(crate) fn of_version_2(items: &str) -> Result<Self> {
        Self::checked(format!("calibrex-certificate 2\n{items}end\n"))
    }

    fn checked(text: String) -> Result<Self> {
        match check_under_control(&text)? {
            Ok(statement) => Ok(Self { text, statement }),
            Err(rejection) if rejection.fault == Fault::TooLarge => {
                Err(Error::Invalid(format!("too large for a certificate: {}", rejection.reason)))
            }
            Err(rejection) => {
                Err(Error::Bug(format!("the checker rejects our own evidence, at {rejection}")))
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
pub(super) fn entries(matrix: &Matrix) -> String {
    let row = |row| (0..matrix.cols()).map(|col| matrix.numerators().get(row, col)).join(" ");
    let rows =
        (0..matrix.rows()).filter(|_| matrix.cols() > 0).map(|at| format!("\n  {}", row(at)));
    format!("over {}{}\n", matrix.denominator(), String::from_iter(rows))
}

pub(super) fn list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("({})", items.into_iter().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_of_ours_that_the_checker_rejects_is_a_bug() {
        let rank = |value| {
            format!(
                "rank identity 1 = {value} basis (0) coordinates over 1 rows (0) modulo 2 inverse over 1 1\n"
            )
        };
        assert!(Certificate::new(&rank("1")).is_ok());
        for spoilt in ["0", "one"] {
            assert!(matches!(Certificate::new(&rank(spoilt)), Err(Error::Bug(_))));
        }
    }
}
