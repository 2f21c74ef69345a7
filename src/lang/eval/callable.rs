//! A function that a program calls by name, with values of its own.

use std::path::Path;

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::files::read_module;
use super::scope::{Callee, function_named};
use crate::lang::builtins::{self, Call, Entry, Environment};
use crate::lang::syntax::{
    Argument, Expr, ExprKind, Literal, Located, Module, Name, Signature, Source,
};
use crate::lang::value::Value;

/// The functions of a claim file, and the built-in ones.
pub(crate) struct Definitions(Module);

impl Definitions {
    pub(crate) fn read(path: &Path) -> Located<Self> {
        read_module(&path.display().to_string(), Source::read(path)).map(Self)
    }

    pub(crate) fn parse(name: &str, text: &str) -> Located<Self> {
        read_module(name, Source::new(name, text)).map(Self)
    }

    /// The names of the file's functions, each with its number of parameters.
    #[cfg(feature = "cli")]
    pub(crate) fn own_functions(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.functions.iter().map(|(name, function)| (name.as_str(), function.parameters.len()))
    }

    /// The functions of the files that it imports, and then its own, each in the order of its text.
    pub(crate) fn signatures(&self) -> impl Iterator<Item = Signature<'_>> {
        let files = self.0.imported.iter().map(|file| &**file).chain([&self.0]);
        let functions = files.flat_map(|file| {
            file.functions.iter().sorted_by_key(|(_, function)| function.body.span.start)
        });
        functions.map(|(name, function)| Signature::of(name, function))
    }

    /// What a call of this function must give, in its first form. An unknown one needs nothing.
    pub(crate) fn required_parameters(&self, name: &str) -> Vec<&str> {
        match function_named(&self.0, name) {
            Some(Callee::Defined(name, function)) => Signature::of(name, function).required,
            Some(Callee::BuiltIn(entry)) => entry.forms[0].required.clone(),
            None => Vec::new(),
        }
    }

    /// Does `work` with a call whose one argument, `parameter`, is a function that the file defines.
    #[cfg(feature = "cli")]
    pub(crate) fn passing<T>(
        &self,
        function: &str,
        parameter: &str,
        environment: &Environment,
        work: impl FnOnce(&Call) -> crate::Result<T>,
    ) -> Located<T> {
        let arguments = [(parameter, Value::Function(function.into()))];
        let result = Evaluator::new(&self.0, environment).with_call(&arguments, work);
        result.map_err(|error| error.within(&self.0.source))
    }

    /// Where the relative paths in the file start.
    pub(crate) fn folder(&self) -> &Path {
        self.0.source.folder()
    }

    /// Whether the file itself says what this function is.
    pub(crate) fn defines(&self, name: &str) -> bool {
        function_named(&self.0, name)
            .is_some_and(|callee| matches!(callee, Callee::Defined(..)) || callee.name() != name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let defined = self.0.files().flat_map(|file| file.functions.keys());
        defined.map(String::as_str).chain(builtins::names())
    }

    /// The function of this name, if there is one, for calls with so many arguments in order and
    /// then the `options` by name.
    pub(crate) fn callable<'a>(
        &'a self,
        name: &str,
        in_order: usize,
        options: Vec<(&str, Value)>,
    ) -> Option<Located<Callable<'a>>> {
        let callee = function_named(&self.0, name)?;
        let placeholder = |name: Option<&str>| Argument {
            name: name.map(|name| Name { text: name.to_owned(), span: Default::default() }),
            value: Expr { kind: ExprKind::Literal(Literal::Infinity), span: Default::default() },
        };
        let names = std::iter::repeat_n(None, in_order);
        let names = names.chain(options.iter().map(|(name, _)| Some(*name)));
        let parameters = callee.arrange(&names.map(placeholder).collect_vec());
        let options = options.into_iter().map(|(_, value)| value).collect();
        Some(parameters.map(|parameters| Callable { module: &self.0, callee, parameters, options }))
    }
}

/// A function, with the values of its options.
pub(crate) struct Callable<'a> {
    module: &'a Module,
    callee: Callee<'a>,
    /// Those of the arguments in order, and then those of the options.
    parameters: Vec<&'a str>,
    options: Vec<Value>,
}

impl<'a> Callable<'a> {
    pub(crate) fn name(&self) -> &'a str {
        self.callee.name()
    }

    /// The parameters that each call gives values to.
    pub(crate) fn parameters(&self) -> &[&'a str] {
        &self.parameters[..self.parameters.len() - self.options.len()]
    }

    /// Its record, if it is built in.
    pub(crate) fn entry(&self) -> Option<&'static Entry> {
        match self.callee {
            Callee::BuiltIn(entry) => Some(entry),
            Callee::Defined(..) => None,
        }
    }

    fn named(&self, arguments: Vec<Value>) -> Vec<(&'a str, Value)> {
        let values = arguments.into_iter().chain(self.options.iter().cloned());
        self.parameters.iter().copied().zip_eq(values).collect()
    }

    pub(crate) fn call(&self, environment: &Environment, arguments: Vec<Value>) -> Located<Value> {
        let value = Evaluator::new(self.module, environment)
            .call_with_values(self.callee, self.named(arguments));
        value.map_err(|error| error.within(&self.module.source))
    }

    /// Does `work` with the arguments of a call. The function itself is not run.
    pub(crate) fn on_call<T>(
        &self,
        environment: &Environment,
        arguments: Vec<Value>,
        work: fn(&Call) -> crate::Result<T>,
    ) -> Located<T> {
        Evaluator::new(self.module, environment).with_call(&self.named(arguments), work)
    }
}
