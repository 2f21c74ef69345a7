//! The ways in which a certificate can fail.

use std::fmt;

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
    /// The caller of [`check_until`](crate::check_until) gave up. The certificate may be sound.
    Stopped,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

impl std::error::Error for Rejection {}

pub(super) type Checked<T> = Result<T, Rejection>;

/// A rejection, whose line is filled in at the end.
macro_rules! fault {
    ($fault:ident: $($reason:tt)+) => {
        $crate::Rejection { fault: $crate::Fault::$fault, line: 0, reason: format!($($reason)+) }
    };
}

/// A rejection, as unjustified unless another fault is named, if a condition fails.
macro_rules! verify {
    ($holds:expr, $fault:ident: $($reason:tt)+) => {
        if $holds { Ok(()) } else { Err(fault!($fault: $($reason)+)) }
    };
    ($holds:expr, $($reason:tt)+) => { verify!($holds, Unjustified: $($reason)+) };
}

/// Returns that rejection at once.
macro_rules! ensure {
    ($($arguments:tt)+) => { verify!($($arguments)+)? };
}
pub(super) use {ensure, fault, verify};

pub(super) fn check_limit<T: Ord + fmt::Display>(size: T, limit: T, what: &str) -> Checked<()> {
    verify!(size <= limit, TooLarge: "the limit on {what} is {limit}")
}
