//! Matches the arguments of a call to the parameters of a function.

use std::fmt;

use itertools::Itertools;

use super::ast::{Argument, Function};
use super::diagnostic::{Diagnostic, Located, suggestion};
use crate::Error;
use crate::error::require;

#[derive(Debug)]
pub(crate) struct Signature<'a> {
    pub(crate) name: &'a str,
    /// Given in order, or by name.
    pub(crate) required: Vec<&'a str>,
    /// Given by name only.
    pub(crate) optional: Vec<&'a str>,
    /// Whether the last required parameter may repeat.
    pub(crate) repeats: bool,
}

impl<'a> Signature<'a> {
    pub(crate) fn of(name: &'a str, function: &'a Function) -> Self {
        let required = function.parameters.iter().map(|name| name.text.as_str()).collect();
        Self { name, required, optional: Vec::new(), repeats: false }
    }

    /// Reads `name(a, b, option?)` or `name(a, b, …)`.
    pub(crate) fn parse(usage: &'a str) -> Self {
        let (name, list) = usage.trim_end_matches(')').split_once('(').unwrap_or((usage, ""));
        let words = || list.split(',').map(str::trim).filter(|word| !word.is_empty());
        Self {
            name,
            required: words().filter(|word| !word.ends_with(['?', '…'])).collect(),
            optional: words().filter_map(|word| word.strip_suffix('?')).collect(),
            repeats: list.ends_with('…'),
        }
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'a str> {
        self.required.iter().chain(&self.optional).copied()
    }

    /// The parameters that the first `count` arguments are for, as far as there are any.
    fn leading(&self, count: usize) -> Vec<&'a str> {
        let repeated = self.required.last().filter(|_| self.repeats).into_iter().cycle();
        self.required.iter().chain(repeated).copied().take(count).collect()
    }

    /// The parameters of a call with so many arguments, none of them named.
    pub(crate) fn in_order(&self, count: usize) -> crate::Result<Vec<&'a str>> {
        let given = self.leading(count);
        let fits = given.len() == count && count >= self.required.len();
        require!(
            fits,
            "`{self}` cannot be called with {count} argument{}",
            if count == 1 { "" } else { "s" }
        );
        Ok(given)
    }

    /// The parameter that each argument is for.
    pub(crate) fn arrange(&self, arguments: &[Argument]) -> Located<Vec<&'a str>> {
        let usage = || format!("the call is `{self}`");
        let in_order = arguments.iter().take_while(|argument| argument.name.is_none()).count();
        let mut given = self.leading(in_order);
        if given.len() < in_order {
            let span = arguments[given.len()].value.span;
            let message = format!("too many arguments for `{}`", self.name);
            return Err(Diagnostic::invalid(span, message).with_help(usage()));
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
