//! Calls of the file's functions and of built-in ones.

use std::cell::RefCell;

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::scope::{Callee, function_named};
use crate::Error;
use crate::lang::builtins::{Call, Entry, OnGenerator};
use crate::lang::limits;
use crate::lang::syntax::{
    Argument, At, Diagnostic, Expr, ExprKind, Function, Located, Name, Signature,
};
use crate::lang::value::Value;

/// The first few arguments of a call may be matrices that are larger than any list.
const LARGE_ARGUMENTS: usize = 3;

impl<'a> Evaluator<'a> {
    /// What a call of this name runs. A variable hides a function only if it holds one, so that
    /// `let rank = rank(A)` leaves `rank` to be called again.
    pub(crate) fn callee(&self, name: &Name) -> Located<Callee<'a>> {
        let local = self.local(&name.text);
        let callee = match local {
            Some(Value::Function(held)) => function_named(self.root, held),
            _ => function_named(self.module, &name.text),
        };
        callee.ok_or_else(|| {
            let found = local.expect("a name that is no function was checked to be a variable");
            Diagnostic::from(found.mismatch("a function to call")).at(name.span)
        })
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &'a [Argument]) -> Located<Value> {
        let entry = match self.callee(name)? {
            Callee::Defined(name, function) => {
                return self.call_defined(name, function, arguments, Self::evaluate);
            }
            Callee::BuiltIn(entry) => entry,
        };
        let parameters = entry.arrange(arguments)?;
        let first = arguments.first().map(|first| &first.value.kind);
        let arguments = match (entry.generator(), first) {
            (OnGenerator::StopsAt(decisive), Some(ExprKind::Comprehension(element, steps))) => {
                return Ok((self.reaches(decisive, element, steps)? == decisive).into());
            }
            (OnGenerator::Folds, Some(ExprKind::Comprehension(element, steps))) => {
                vec![(parameters[0], self.collect(element, steps, Some((entry, parameters[0])))?)]
            }
            _ => self.arguments(parameters, arguments)?,
        };
        self.call_built_in(entry, &arguments)
    }

    /// The value of each argument, under the name of its parameter.
    pub(super) fn arguments<'p>(
        &mut self,
        parameters: Vec<&'p str>,
        arguments: &'a [Argument],
    ) -> Located<Vec<(&'p str, Value)>> {
        let mut values = Vec::with_capacity(arguments.len());
        let mut size = 0;
        for (parameter, Argument { value: argument, .. }) in
            parameters.into_iter().zip_eq(arguments)
        {
            let value = self.evaluate(argument)?;
            if values.len() >= LARGE_ARGUMENTS
                && matches!(value, Value::Number(_) | Value::Matrix(_))
            {
                size += value.size();
                limits::VALUE_SIZE.check(size).at(argument.span)?;
            }
            values.push((parameter, value));
        }
        Ok(values)
    }

    /// Calls a function of the file, with `run` to evaluate its body.
    pub(super) fn call_defined<T>(
        &mut self,
        name: &'a str,
        function: &'a Function,
        arguments: &'a [Argument],
        run: impl FnOnce(&mut Self, &'a Expr) -> Located<T>,
    ) -> Located<T> {
        let parameters = Signature::of(name, function).arrange(arguments)?;
        let variables = self.arguments(parameters, arguments)?;
        self.in_frame(Some(name), variables, |this| run(this, &function.body))
    }

    pub(crate) fn call_built_in(
        &mut self,
        entry: &Entry,
        arguments: &[(&str, Value)],
    ) -> Located<Value> {
        self.arithmetic().exert(|| arguments.iter().map(|(_, value)| value.effort()).sum())?;
        let value = self.with_call(arguments, |call| entry.run(call))?.within_limits()?;
        self.arithmetic().spend(value.steps())?;
        self.arithmetic().exert(|| value.effort())?;
        Ok(value)
    }

    /// Gives `work` the arguments as a [`Call`], through which it can call a function that it was
    /// passed. An error in that function keeps its place.
    pub(super) fn with_call<T>(
        &mut self,
        arguments: &[(&str, Value)],
        work: impl FnOnce(&Call) -> crate::Result<T>,
    ) -> Located<T> {
        let environment = self.environment;
        let this = RefCell::new(self);
        let inner = RefCell::new(None::<Diagnostic>);
        let caller = |function: &str, values: Vec<Value>| {
            let result = this.borrow_mut().call_passed(function, values);
            result.map_err(|error| inner.borrow_mut().insert(error).cause().clone())
        };
        work(&Call::new(environment, arguments, &caller)).map_err(|error: Error| {
            inner.take().filter(|inner| *inner.cause() == error).unwrap_or_else(|| error.into())
        })
    }

    fn call_passed(&mut self, function: &str, values: Vec<Value>) -> Located<Value> {
        let callee =
            function_named(self.root, function).expect("a function value is a name in this file");
        let parameters = match callee {
            Callee::Defined(name, function) => Signature::of(name, function).in_order(values.len()),
            Callee::BuiltIn(entry) => entry.in_order(values.len()),
        };
        self.call_with_values(callee, parameters?.into_iter().zip_eq(values).collect())
    }

    pub(super) fn call_with_values(
        &mut self,
        callee: Callee<'a>,
        arguments: Vec<(&'a str, Value)>,
    ) -> Located<Value> {
        match callee {
            Callee::Defined(name, function) => {
                self.in_frame(Some(name), arguments, |this| this.evaluate(&function.body))
            }
            Callee::BuiltIn(entry) => self.call_built_in(entry, &arguments),
        }
    }
}
