//! The engine's errors as the exceptions of `calibrex._errors`.

use std::any::Any;

use calibrex::Error;
use calibrex::claim::Diagnostic;
use pyo3::prelude::*;

pub(crate) type Located<T> = Result<T, Diagnostic>;

fn class_name(cause: &Error) -> &'static str {
    match cause {
        Error::Shape(_) => "ShapeError",
        Error::DivisionByZero => "DivisionByZeroError",
        Error::Limit(_) => "LimitError",
        Error::Undecided(_) => "UndecidedError",
        Error::Stopped(_) => "OutOfTimeError",
        Error::Bug(_) => "BugError",
        _ => "InvalidError",
    }
}

pub(crate) fn exception(class: &str, message: &str, position: Option<(usize, usize)>) -> PyErr {
    Python::attach(|py| {
        let make = || py.import("calibrex._errors")?.call_method1(class, (message, position));
        make().map_or_else(|error| error, PyErr::from_value)
    })
}

/// The engine's advice names the flags of the command, or the methods of the library.
pub(crate) fn in_python_terms(text: &str) -> String {
    const PHRASES: [(&str, &str); 5] = [
        ("`Search::with_required_share`", "`required_share`"),
        ("the file given to `--with`", "`definitions`"),
        ("the file given to --with", "`definitions`"),
        ("; --scores sets", "; `scores` sets"),
        ("name one with --surrogate", "name one as the `surrogate`"),
    ];
    PHRASES.iter().fold(text.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours))
}

pub(crate) fn raised(error: impl Into<Diagnostic>) -> PyErr {
    let error = error.into();
    let text = in_python_terms(&error.to_string());
    let message = text.strip_prefix("error: ").unwrap_or(&text);
    exception(class_name(error.cause()), message, error.position())
}

pub(crate) fn invalid(message: impl Into<String>) -> PyErr {
    raised(Error::Invalid(message.into()))
}

pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned()
}
