//! What a built-in function is given.

use std::path::PathBuf;
use std::str::FromStr;

use crate::claim::context::Context;
use crate::claim::value::{FromValue, Value};
use crate::{Error, Result};

/// The evaluated arguments of a call, under the names of the usage.
pub(crate) struct Call<'a> {
    pub(in crate::claim) context: &'a Context,
    arguments: &'a [(&'static str, Value)],
}

/// Names the argument that an error is about.
fn about<T>(name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| match error {
        Error::Invalid(cause) => Error::Invalid(format!("argument `{name}`: {cause}")),
        Error::Shape(cause) => Error::Shape(format!("argument `{name}`: {cause}")),
        other => other,
    })
}

impl<'a> Call<'a> {
    pub(in crate::claim) fn new(
        context: &'a Context,
        arguments: &'a [(&'static str, Value)],
    ) -> Self {
        Self { context, arguments }
    }

    /// A required argument.
    pub(crate) fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| Error::Invalid(format!("the argument `{name}` is missing")))
    }

    /// An option, or a parameter that only some forms have.
    pub(crate) fn optional<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        about(name, self.each(name).next().map(Value::to).transpose())
    }

    /// An option that is a string such as `ties="worst"`.
    pub(crate) fn parsed<T: FromStr<Err = Error>>(&self, name: &str) -> Result<Option<T>> {
        self.optional::<String>(name)?.map(|text| text.parse()).transpose()
    }

    /// A required vector of zeros and ones.
    pub(crate) fn bits(&self, name: &str) -> Result<Vec<bool>> {
        about(name, self.get::<Value>(name)?.bits())
    }

    /// Every argument given for a parameter that repeats.
    pub(crate) fn each(&self, name: &str) -> impl Iterator<Item = &'a Value> {
        self.arguments.iter().filter(move |(known, _)| *known == name).map(|(_, value)| value)
    }

    pub(in crate::claim) fn is_symbolic(&self) -> bool {
        self.arguments.iter().any(|(_, value)| value.is_symbolic())
    }

    /// A required path, which starts from the folder of the claim file.
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.context.folder.join(self.get::<String>(name)?))
    }

    /// Tells the user something once, on standard error.
    pub(crate) fn warn(&self, message: impl ToString) {
        let (message, mut warnings) = (message.to_string(), self.context.warnings.borrow_mut());
        if !warnings.contains(&message) {
            warnings.push(message);
        }
    }
}
