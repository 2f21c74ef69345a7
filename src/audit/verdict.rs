//! How an audit can end, and why.

use std::fmt;
use std::io::{self, Write};

use crate::{Error, Real};

/// The outcome of an audit, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The result is certainly within the tolerance, or for a ready audit stable and accurate.
    Pass,
    /// The enclosures did not settle it, or the problem is too ill-conditioned to tell.
    Undecided,
    /// The result is certainly beyond it, or less stable than a sound algorithm would be.
    Fail,
    /// There is nothing to compare with: the input is malformed, past a limit, or has no answer.
    /// An audit that a [`Control`](crate::Control) stopped is invalid too.
    Invalid,
}

impl Verdict {
    pub(super) fn at_most(value: &Real, limit: &Real) -> Self {
        match value.compare(limit) {
            Ok(order) if order.is_le() => Self::Pass,
            Ok(_) => Self::Fail,
            Err(error) => Self::after(&error),
        }
    }

    /// The verdict when an error kept the audit from an answer.
    pub(super) fn after(error: &Error) -> Self {
        if matches!(error, Error::Undecided(_)) { Self::Undecided } else { Self::Invalid }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "passed",
            Self::Undecided => "undecided",
            Self::Fail => "failed",
            Self::Invalid => "invalid",
        })
    }
}

/// Whether an error says nothing about the input or the result: we were stopped, or have a bug.
pub(super) fn is_interruption(error: &Error) -> bool {
    matches!(error, Error::Stopped(_) | Error::Bug(_))
}

/// A verdict with its reason.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub(super) verdict: Verdict,
    pub(super) reason: String,
    /// About how many times its threshold the error is, on a pass too. A search looks for the largest.
    pub(super) excess: f64,
    pub(super) interruption: Option<Error>,
}

impl Finding {
    pub(super) fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        let excess = if verdict == Verdict::Fail { f64::INFINITY } else { 0.0 };
        Self { verdict, reason: reason.into(), excess, interruption: None }
    }

    pub(super) fn fault(reason: impl Into<String>) -> Self {
        Self::new(Verdict::Fail, reason)
    }

    /// An error that is the fault of the result under audit, not of its input.
    pub(super) fn blame(error: Error) -> Self {
        match error {
            Error::Invalid(reason) | Error::Shape(reason) => Self::fault(reason),
            other => other.into(),
        }
    }

    /// The one with the worse verdict, or else the one that is further over its threshold.
    pub(super) fn or_worse(self, other: Self) -> Self {
        if (other.verdict, other.excess) > (self.verdict, self.excess) { other } else { self }
    }

    /// The opposite choice.
    pub(super) fn or_better(self, other: Self) -> Self {
        if (other.verdict, other.excess) < (self.verdict, self.excess) { other } else { self }
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        let finding = match &error {
            Error::Undecided(reason) => Self::new(Verdict::Undecided, reason),
            other => Self::new(Verdict::Invalid, other.to_string()),
        };
        Self { interruption: Some(error).filter(is_interruption), ..finding }
    }
}

pub(super) const BORROWED: &str = "passed only because an exact 0 borrowed the scale of the largest \
    entry; `Tolerance::strict` lends none";

/// Not by `eprintln!`, whose output `cargo test` hides when the test passes.
pub(super) fn warn(warning: impl fmt::Display) {
    _ = writeln!(io::stderr(), "calibrex: warning: {warning}");
}

/// An audit that did not pass. It prints as the whole report, with `{:?}` too.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Failure {
    verdict: Verdict,
    text: String,
}

impl Failure {
    pub(super) fn unless_passed(verdict: Verdict, report: &impl fmt::Display) -> Result<(), Self> {
        if verdict == Verdict::Pass {
            Ok(())
        } else {
            Err(Self { verdict, text: report.to_string() })
        }
    }

    /// Whether the audit failed, was undecided or had invalid input.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
