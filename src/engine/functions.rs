//! Functions by name: where the user's own are, what there are, and calls of them.

use std::path::PathBuf;

use itertools::Itertools;

use super::core::Engine;
use crate::Error;
use crate::lang::builtins::{self, Wanted, manual};
use crate::lang::eval::Definitions;
use crate::lang::syntax::{Diagnostic, Located, Signature, suggestion};
use crate::lang::value as language;
use crate::report::{Answer, Value};

/// Where your own functions are defined, in the claim language. They hide built-in ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OwnFunctions {
    /// There are none.
    #[default]
    None,
    /// In a claim file.
    File(PathBuf),
    /// In this text, such as `fn gelu(x) = x * normal_cdf(x)`.
    Text(String),
}

impl From<Option<PathBuf>> for OwnFunctions {
    fn from(file: Option<PathBuf>) -> Self {
        file.map_or(Self::None, Self::File)
    }
}

impl OwnFunctions {
    pub(super) fn read(&self) -> Located<Definitions> {
        match self {
            Self::None => Definitions::parse("", ""),
            Self::File(path) => Definitions::read(path),
            Self::Text(text) => Definitions::parse("definitions", text),
        }
    }
}

/// One way to call a function.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Form {
    /// Given in order, or by name.
    pub required: Vec<String>,
    /// Given by name only.
    pub optional: Vec<String>,
    /// Whether the last required parameter may repeat.
    pub repeats: bool,
}

impl From<&Signature<'_>> for Form {
    fn from(signature: &Signature) -> Self {
        let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
        Self {
            required: owned(&signature.required),
            optional: owned(&signature.optional),
            repeats: signature.repeats,
        }
    }
}

/// What a shell needs to offer a function under its own name.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    /// A constant has none.
    pub forms: Vec<Form>,
    /// As `calibrex functions NAME` prints it; empty for a function of the user's.
    pub help: String,
}

pub(super) fn unknown_function(name: &str, definitions: &Definitions) -> Diagnostic {
    Diagnostic::from(Error::Invalid(format!("unknown function `{name:.80}`")))
        .with_help(suggestion(name, definitions.names()))
}

#[doc(hidden)]
impl Engine {
    /// In the order of the manual.
    pub fn built_in_functions() -> Vec<Description> {
        let describe = |entry: builtins::Entry| Description {
            name: entry.name().to_owned(),
            forms: entry.forms.iter().filter(|_| !entry.is_constant()).map_into().collect(),
            help: manual::help_on(&entry),
        };
        builtins::entries().map(describe).collect()
    }

    /// The functions that are defined there, in the order of the text.
    pub fn own_functions(&self, own: &OwnFunctions) -> Result<Vec<Description>, Diagnostic> {
        let describe = |signature: Signature| Description {
            name: signature.name.to_owned(),
            forms: vec![(&signature).into()],
            help: String::new(),
        };
        self.run(|| Ok(own.read()?.signatures().map(describe).collect()))
    }

    /// The value of one call. An argument may be a [function](Value::function) of `own`.
    pub fn call(
        &self,
        own: &OwnFunctions,
        name: &str,
        in_order: Vec<Value>,
        by_name: Vec<(String, Value)>,
    ) -> Result<Answer<Value>, Diagnostic> {
        self.run(|| {
            let definitions = own.read()?;
            for argument in in_order.iter().chain(by_name.iter().map(|(_, value)| value)) {
                match &argument.exact {
                    language::Value::Function(name) if !definitions.names().contains(&**name) => {
                        return Err(unknown_function(name, &definitions));
                    }
                    list @ language::Value::List(_) if list.holds_function() => {
                        return Err(Error::Invalid("a list cannot hold a function".into()).into());
                    }
                    _ => {}
                }
            }
            let options = by_name.iter().map(|(name, value)| (name.as_str(), value.exact.clone()));
            let function = definitions.callable(name, in_order.len(), options.collect());
            let function = function.ok_or_else(|| unknown_function(name, &definitions))??;
            let environment = self.environment(definitions.folder(), Wanted::default());
            let arguments = in_order.into_iter().map(|value| value.exact).collect();
            let value = Value::new(function.call(&environment, arguments)?);
            Ok(Answer { value, warnings: environment.take_warnings() })
        })
    }
}
