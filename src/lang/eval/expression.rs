//! An expression that stands alone, with values for the names that it leaves open.

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::files::add_imports;
use super::scope::{Callee, check_names, function_named};
use crate::error::require;
use crate::lang::builtins::{Call, Entry, Environment};
use crate::lang::syntax::{
    self, Argument, At, Diagnostic, Expr, ExprKind, Located, Module, Source,
};
use crate::lang::value::Value;

pub(crate) struct Expression {
    module: Module,
    root: Expr,
    given: Vec<(String, Value)>,
}

impl Expression {
    /// The `given` values are constants in it.
    pub(crate) fn parse(text: &str, given: Vec<(String, Value)>) -> Located<Self> {
        let (mut module, root) = syntax::parse_expression(Source::new("expression", text)?)?;
        add_imports(&mut module)?;
        let names = given.iter().map(|(name, _)| name.as_str()).collect_vec();
        let defined = module.files().flat_map(|file| file.constants.keys()).map(String::as_str);
        if let Some(name) = names.iter().copied().chain(defined).duplicates().next() {
            return Err(crate::Error::Invalid(format!("`{name}` is given twice")).into());
        }
        for (name, value) in &given {
            // A function is known by its name, which means something else in another text.
            require!(!value.holds_function(), "`{name}` holds a function, and cannot be given");
        }
        check_names(&module, Some(&root), &names)?;
        Ok(Self { module, root, given })
    }

    /// The text, on one line.
    pub(crate) fn text(&self) -> String {
        self.module.source.quote(self.root.span)
    }

    fn evaluator<'a>(&'a self, environment: &'a Environment) -> Evaluator<'a> {
        let given = self.given.iter().map(|(name, value)| (name.as_str(), value.clone()));
        Evaluator::new(&self.module, environment).with_constants(given)
    }

    fn placed<T>(&self, result: Located<T>) -> Located<T> {
        result.at(self.root.span).map_err(|error| error.within(&self.module.source))
    }

    pub(crate) fn evaluate(&self, environment: &Environment) -> Located<Value> {
        self.placed(self.evaluator(environment).evaluate(&self.root).and_then(|value| {
            match value {
                Value::Function(name) => {
                    Err(Diagnostic::invalid(self.root.span, "the result is a function")
                        .with_help(format!("`{name}` is a function: call it as `{name}(…)`")))
                }
                _ => Ok(value),
            }
        }))
    }

    /// The function and the arguments, if this is a call of a built-in function.
    fn built_in_call(&self) -> Option<(&'static Entry, &[Argument])> {
        let ExprKind::Call(name, arguments) = &self.root.kind else { return None };
        let Callee::BuiltIn(entry) = function_named(&self.module, &name.text)? else { return None };
        Some((entry, arguments))
    }

    /// The name of the built-in function that this is a call of.
    pub(crate) fn called(&self) -> Option<&'static str> {
        self.built_in_call().map(|(entry, _)| entry.name())
    }

    /// If this is a call of a built-in function for which `choose` has something to do, the result
    /// of doing that with the call's arguments. The function itself is not run.
    pub(crate) fn on_call<T>(
        &self,
        environment: &Environment,
        choose: impl FnOnce(&Entry) -> Option<fn(&Call) -> crate::Result<T>>,
    ) -> Option<Located<T>> {
        let (entry, arguments) = self.built_in_call()?;
        let work = choose(entry)?;
        let mut evaluator = self.evaluator(environment);
        let values =
            entry.arrange(arguments).and_then(|names| evaluator.arguments(names, arguments));
        Some(self.placed(values.and_then(|values| evaluator.with_call(&values, work))))
    }
}
