//! Errors and warnings that say where in a file they belong.

use std::fmt::Display;

use crate::{Error, Result};

pub(super) fn fault(place: impl Display, cause: impl Display) -> Error {
    Error::Invalid(format!("{place}: {cause}"))
}

/// Puts a place before a complaint about the file. Other errors, such as a limit or a timeout,
/// stay what they are, for callers to match on.
pub(super) fn within(place: impl Display, error: Error) -> Error {
    match error {
        Error::Invalid(_) | Error::Shape(_) | Error::DivisionByZero => fault(place, error),
        _ => error,
    }
}

/// The outcome of trying one way to read a file: `None` if the file is not of that kind.
pub(super) fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Invalid(_)) => Ok(None),
        _ => result.map(Some),
    }
}

/// The line and column of a byte offset.
pub(super) fn place_of(text: &str, offset: usize) -> String {
    let before = &text[..offset];
    let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    format!("line {}, column {column}", before.matches('\n').count() + 1)
}

/// A user's text as a message shows it: quoted, escaped and not too long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A warning if some of a tree's edges have a length and others have none.
pub(super) fn missing_lengths(missing: usize, edges: usize) -> Option<String> {
    let warning = || format!("{missing} of the {edges} edges have no length, and count as 1");
    (1..edges).contains(&missing).then(warning)
}
