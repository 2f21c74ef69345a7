//! Matches the arguments of a call to the parameters of a function.

use std::fmt;

use itertools::Itertools;

use super::diagnostic::{Diagnostic, Located, suggestion};
use super::syntax::{Argument, Function};
use crate::Error;

#[derive(Debug)]
pub(super) struct Signature<'a> {
    pub(super) name: &'a str,
    /// Given in order, or by name.
    required: Vec<&'a str>,
    /// Given by name only.
    optional: Vec<&'a str>,
    /// Whether the last required parameter may repeat.
    repeats: bool,
}

impl<'a> Signature<'a> {
    pub(super) fn of(name: &'a str, function: &'a Function) -> Self {
        let required = function.parameters.iter().map(|name| name.text.as_str()).collect();
        Self { name, required, optional: Vec::new(), repeats: false }
    }

    /// Reads `name(a, b, option?)` or `name(a, b, …)`.
    pub(super) fn parse(usage: &'a str) -> Self {
        let (name, list) = usage.trim_end_matches(')').split_once('(').unwrap_or((usage, ""));
        let words = || list.split(',').map(str::trim).filter(|word| !word.is_empty());
        Self {
            name,
            required: words().filter(|word| !word.ends_with(['?', '…'])).collect(),
            optional: words().filter_map(|word| word.strip_suffix('?')).collect(),
            repeats: list.ends_with('…'),
        }
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &'a str> {
        self.required.iter().chain(&self.optional).copied()
    }

    /// The parameter that each argument is for.
    pub(super) fn arrange(&self, arguments: &[Argument]) -> Located<Vec<&'a str>> {
        let usage = || format!("the call is `{self}`");
        let in_order = arguments.iter().take_while(|argument| argument.name.is_none()).count();
        let mut given: Vec<&str> = self.required.iter().copied().take(in_order).collect();
        match self.required.last() {
            Some(&last) if self.repeats => given.resize(in_order, last),
            _ if in_order > given.len() => {
                let span = arguments[given.len()].value.span;
                let message = format!("too many arguments for `{}`", self.name);
                return Err(Diagnostic::invalid(span, message).with_help(usage()));
            }
            _ => {}
        }
        for Argument { name, value } in &arguments[in_order..] {
            let misplaced = || Diagnostic::invalid(value.span, "named arguments must come last");
            let name = name.as_ref().ok_or_else(misplaced)?;
            let Some(parameter) = self.parameters().find(|&known| known == name.text) else {
                let message = format!("`{}` has no argument `{}`", self.name, name.text);
                let help = suggestion(&name.text, self.parameters()).unwrap_or_else(usage);
                return Err(Diagnostic::invalid(name.span, message).with_help(help));
            };
            if given.contains(&parameter) {
                return Err(Diagnostic::invalid(
                    name.span,
                    format!("`{parameter}` is given twice"),
                ));
            }
            given.push(parameter);
        }
        if let Some(missing) = self.required.iter().find(|name| !given.contains(name)) {
            let error = Error::Invalid(format!("`{}` needs the argument `{missing}`", self.name));
            return Err(Diagnostic::from(error).with_help(usage()));
        }
        Ok(given)
    }
}

impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let required = self.required.iter().copied().chain(self.repeats.then_some("…"));
        let optional = self.optional.iter().map(|name| format!("{name}=…"));
        write!(f, "{}({})", self.name, required.map(str::to_owned).chain(optional).format(", "))
    }
}
