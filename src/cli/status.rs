//! How a command ends.

use std::fmt::Display;

use crate::Error;
use crate::claim::Diagnostic;

pub(super) const HELP: &str = "Exit status: 0, all as expected; 1, a claim, audit or certificate \
    failed; 2, bad input or a limit passed; 3, undecided or out of time; 101, a bug in calibrex.";

/// In order of precedence: a command that has several results ends with the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success,
    Undecided,
    Failed,
    BadInput,
    /// A fault of the program, which must not pass for a verdict.
    Bug,
}

impl Status {
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failed => 1,
            Self::BadInput => 2,
            Self::Undecided => 3,
            Self::Bug => 101,
        }
    }
}

/// Why a command stopped without a result. `?` makes one from an [`Error`] or a [`Diagnostic`].
#[derive(Debug)]
pub(super) struct Failure(pub(super) Diagnostic);

impl Failure {
    pub(super) fn bad_input(message: impl Display) -> Self {
        Error::Invalid(message.to_string()).into()
    }

    pub(super) fn status(&self) -> Status {
        match self.0.cause() {
            Error::Undecided(_) | Error::Stopped(_) => Status::Undecided,
            Error::Bug(_) => Status::Bug,
            _ => Status::BadInput,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Diagnostic::from(error).into()
    }
}
