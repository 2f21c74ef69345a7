//! How a command ends.

use std::fmt::Display;
use std::process::ExitCode;

use annotate_snippets::Renderer;

use super::output;
use crate::Error;
use crate::claim::Diagnostic;

pub(super) const HELP: &str = "Exit status: 0, all as expected; 1, a claim, audit or certificate \
    failed; 2, bad input or a limit passed; 3, undecided or out of time.";

/// In order of precedence: a command that has several results ends with the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success,
    Undecided,
    Failed,
    BadInput,
    /// A fault of the program, which must not pass for a verdict.
    Crashed,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failed => 1,
            Status::BadInput => 2,
            Status::Undecided => 3,
            Status::Crashed => 101,
        })
    }
}

/// Why a command stopped without a result. `?` makes one from an [`Error`] or a [`Diagnostic`].
#[derive(Debug)]
pub(super) struct Failure {
    diagnostic: Diagnostic,
    status: Status,
}

impl Failure {
    pub(super) fn bad_input(message: impl Display) -> Self {
        Error::Invalid(message.to_string()).into()
    }

    pub(super) fn out_of_time() -> Self {
        Error::Undecided("out of time".into()).into()
    }

    pub(super) fn crashed() -> Self {
        Self { status: Status::Crashed, ..Self::bad_input("calibrex failed; this is a bug") }
    }

    /// Prints the error.
    pub(super) fn report(&self) -> Status {
        output::print_error(self.diagnostic.render(&Renderer::styled()));
        self.status
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        let status = match diagnostic.cause() {
            Error::Undecided(_) | Error::Stopped(_) => Status::Undecided,
            Error::Bug(_) => Status::Crashed,
            _ => Status::BadInput,
        };
        Self { diagnostic, status }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Diagnostic::from(error).into()
    }
}
