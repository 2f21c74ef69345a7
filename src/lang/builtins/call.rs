//! What a built-in function is given.

use std::path::PathBuf;
use std::str::FromStr;

use super::environment::Environment;
use crate::lang::arithmetic::Arithmetic;
use crate::lang::value::{Array, FromValue, Value};
use crate::{Error, Rational, Result};

/// Calls the function of this name with these arguments.
type Caller<'a> = &'a dyn Fn(&str, Vec<Value>) -> Result<Value>;

/// The evaluated arguments of a call, under the names of the usage.
pub(crate) struct Call<'a> {
    pub(super) environment: &'a Environment,
    arguments: &'a [(&'a str, Value)],
    caller: Caller<'a>,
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
    pub(crate) fn new(
        environment: &'a Environment,
        arguments: &'a [(&'a str, Value)],
        caller: Caller<'a>,
    ) -> Self {
        Self { environment, arguments, caller }
    }

    pub(super) fn arithmetic(&self) -> &'a Arithmetic {
        &self.environment.arithmetic
    }

    #[cfg(test)]
    pub(crate) fn arguments(&self) -> &[(&'a str, Value)] {
        self.arguments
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

    /// All the entries of a required vector or matrix, for a function that combines them. One number
    /// counts as a vector of one.
    pub(super) fn entries<T: FromValue>(&self, name: &str) -> Result<Vec<T>> {
        let Array { shape, entries } = self.get(name)?;
        if shape.is_empty() && self.environment.refuses_lone_numbers {
            return about(name, Err(self.get::<Value>(name)?.mismatch("a vector or a matrix")));
        }
        Ok(entries)
    }

    /// An option that is a string such as `ties="worst"`.
    pub(crate) fn parsed<T: FromStr<Err = Error>>(&self, name: &str) -> Result<Option<T>> {
        self.optional::<String>(name)?.map(|text| text.parse()).transpose()
    }

    /// A required vector of zeros and ones.
    pub(crate) fn bits(&self, name: &str) -> Result<Vec<bool>> {
        about(name, self.get::<Value>(name)?.bits())
    }

    /// A required list of such vectors.
    pub(super) fn bit_rows(&self, name: &str) -> Result<Vec<Vec<bool>>> {
        about(name, self.get::<Vec<Value>>(name)?.iter().map(Value::bits).collect())
    }

    /// Every argument given for a parameter that repeats.
    pub(crate) fn each(&self, name: &str) -> impl Iterator<Item = &'a Value> {
        self.arguments.iter().filter(move |(known, _)| *known == name).map(|(_, value)| value)
    }

    /// A required argument that is a function, ready to be called.
    pub(crate) fn function(&self, name: &str) -> Result<impl Fn(Vec<Value>) -> Result<Value>> {
        let caller = self.caller;
        match self.get(name)? {
            Value::Function(function) => Ok(move |arguments| caller(&function, arguments)),
            other => about(name, Err(other.mismatch("a function"))),
        }
    }

    /// The name of the function that an argument is, if it is one.
    pub(super) fn function_name(&self, name: &str) -> Option<&'a str> {
        if let Value::Function(function) = self.each(name).next()? { Some(function) } else { None }
    }

    /// A rational argument as the nearest float, if it was given.
    pub(super) fn float(&self, name: &str) -> Option<f64> {
        Some(self.get::<Rational>(name).ok()?.to_f64())
    }

    pub(super) fn is_symbolic(&self) -> bool {
        self.arguments.iter().any(|(_, value)| value.is_symbolic())
    }

    pub(super) fn is_traced(&self) -> bool {
        self.arguments.iter().any(|(_, value)| value.is_traced())
    }

    /// A required path, which starts from the folder of the claim file.
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.environment.folder.borrow().join(self.get::<String>(name)?))
    }

    /// Tells the user something once.
    pub(crate) fn warn(&self, message: impl ToString) {
        self.environment.warn(message.to_string());
    }
}
