//! Calls: the file's functions are written out, and built-in ones keep their names.

use std::ptr;

use itertools::Itertools;

use super::partial::{Partial, Scope, indicator, unsupported};
use super::translator::Translator;
use crate::lang::builtins::Entry;
use crate::lang::eval::Callee;
use crate::lang::syntax::{Argument, Diagnostic, Located, Name, Operator};
use crate::lang::value::Value;
use crate::number::{Function, Relation};
use crate::prove::induction::{Assertion, Fold, Form, Quantity};
use crate::{Error, Result};

/// The value of each argument, under the name of its parameter.
type Arguments<'a> = Vec<(&'a str, Partial<'a>)>;

impl<'a> Translator<'a> {
    pub(super) fn callee(&mut self, scope: &Scope<'a>, name: &Name) -> Located<Callee<'a>> {
        self.in_evaluator(scope, |evaluator| evaluator.callee(name))
    }

    pub(super) fn arguments(
        &mut self,
        scope: &Scope<'a>,
        callee: Callee<'a>,
        arguments: &'a [Argument],
    ) -> Located<Arguments<'a>> {
        let pairs = callee.arrange(arguments)?.into_iter().zip_eq(arguments);
        pairs.map(|(name, given)| Ok((name, self.value(scope, &given.value)?))).collect()
    }

    pub(super) fn call(
        &mut self,
        scope: &Scope<'a>,
        name: &Name,
        arguments: &'a [Argument],
    ) -> Located<Partial<'a>> {
        let callee = self.callee(scope, name)?;
        match (callee, self.arguments(scope, callee, arguments)?) {
            (Callee::Defined(name, function), arguments) => {
                self.in_function(name, arguments, |this, inner| this.value(inner, &function.body))
            }
            (Callee::BuiltIn(entry), arguments) => self.call_built_in(scope, entry, &arguments),
        }
    }

    /// Runs `work` in the scope of a function's body.
    pub(super) fn in_function<T>(
        &mut self,
        name: &'a str,
        variables: Arguments<'a>,
        work: impl FnOnce(&mut Self, &Scope<'a>) -> Located<T>,
    ) -> Located<T> {
        let scope = Scope { module: self.root.home_of(name), variables };
        let is_recursive = self.functions.contains(&name);
        self.functions.push(name);
        let result = self.deeper(|this| work(this, &scope));
        self.functions.pop();
        // An error that loses its place gets that of the call.
        result.map_err(|error| match error.cause() {
            Error::Limit(_) if is_recursive => {
                unsupported(&format!("`{name}`, which calls itself without a fixed end")).into()
            }
            cause if !ptr::eq(scope.module, self.root) => Diagnostic::from(cause.clone()),
            _ => error,
        })
    }

    fn call_built_in(
        &mut self,
        scope: &Scope<'a>,
        entry: &'static Entry,
        arguments: &Arguments<'a>,
    ) -> Located<Partial<'a>> {
        let known = arguments.iter().map(|(name, value)| Some((*name, value.known()?.clone())));
        if let Some(known) = known.collect::<Option<Vec<_>>>() {
            let value = self.in_evaluator(scope, |it| it.call_built_in(entry, &known));
            return value.map(Partial::Known);
        }
        let name = entry.name();
        let values = arguments.iter().map(|(_, value)| value).collect_vec();
        Ok(Partial::Number(match (name, &values[..]) {
            ("sum", [list]) if let Some(total) = self.sum_of_arrays(list)? => return Ok(total),
            ("sum", [list]) => self.fold(Fold::Sum, list, Partial::quantity)?,
            ("product", [list]) => self.fold(Fold::Product, list, Partial::quantity)?,
            ("count", [list]) => self.count(list, true)?,
            ("all", [list]) => return self.reaches(list, false),
            ("any", [list]) => return self.reaches(list, true),
            ("len", [list]) => match list.length() {
                Some(length) => return Ok(Partial::Known(length.into())),
                None => self.length(list)?,
            },
            ("mean", [list]) => {
                let total = self.fold(Fold::Sum, list, Partial::quantity)?;
                let length = self.length(list)?;
                self.on_numbers(&total, Operator::Divide, &length)?
            }
            ("norm_sq", [list]) => self.squares(list)?,
            ("norm", [list]) => {
                let squares = self.squares(list)?;
                self.built(Quantity::call("sqrt", [squares]), true)?
            }
            ("dot", [x, y]) if x.length() == y.length() => self.dot(&x.vector()?, &y.vector()?)?,
            ("reverse", [list]) => {
                return Ok(Partial::list(list.items()?.into_iter().rev().collect())?);
            }
            ("concat", lists) => {
                let items: Vec<_> = lists.iter().map(|it| it.items()).flatten_ok().try_collect()?;
                self.spend(items.len())?;
                return Ok(Partial::list(items)?);
            }
            ("indicator", [condition]) => self.built(indicator(condition.assertion()?), true)?,
            ("max" | "min", [array]) => self.extreme(name, array.array()?.1)?,
            ("max" | "min", numbers) => {
                self.extreme(name, numbers.iter().map(|it| it.quantity()).try_collect()?)?
            }
            ("logsumexp", [list]) => self.built(Quantity::call(name, list.vector()?), true)?,
            ("factorial", [n]) => self.built(Quantity::call(name, [n.quantity()?]), false)?,
            ("binomial", [first, second]) => {
                let [n, k] = if arguments[0].0 == "n" { [first, second] } else { [second, first] };
                self.built(Quantity::call(name, [n.quantity()?, k.quantity()?]), false)?
            }
            (_, [x]) if ["abs", "sqrt"].contains(&name) || is_in_certificates(name) => {
                return Ok(self.entry_by_entry(name, x)?);
            }
            _ => return Err(unsupported(&format!("`{name}` of a variable")).into()),
        }))
    }

    fn entry_by_entry(&mut self, function: &'static str, x: &Partial<'a>) -> Result<Partial<'a>> {
        let is_total = ["abs", "exp", "sin", "cos", "atan"].contains(&function);
        let (shape, entries) = x.array()?;
        let values =
            entries.into_iter().map(|x| self.built(Quantity::call(function, [x]), is_total));
        Ok(Partial::from_array(&shape, &values.collect::<Result<Vec<_>>>()?))
    }

    fn extreme(&mut self, function: &'static str, numbers: Vec<Quantity>) -> Result<Quantity> {
        match &numbers[..] {
            [only] => Ok(only.clone()),
            _ => self.built(Quantity::call(function, numbers), true),
        }
    }

    fn fold(
        &mut self,
        fold: Fold,
        list: &Partial<'a>,
        term: impl Fn(&Partial<'a>) -> Result<Quantity>,
    ) -> Located<Quantity> {
        let total = self.for_each(fold, list, "i", &|_, item| Ok(term(&item)?))?;
        Ok(self.built(total, true)?)
    }

    /// The sum of a list of fixed length whose first item is a vector or a matrix.
    fn sum_of_arrays(&mut self, list: &Partial<'a>) -> Result<Option<Partial<'a>>> {
        let Partial::List(items) = list else { return Ok(None) };
        if items[0].length().is_none() {
            return Ok(None);
        }
        let add = |total, item| self.apply(&total, Operator::Add, item);
        items[1..].iter().try_fold(items[0].clone(), add).map(Some)
    }

    fn length(&mut self, list: &Partial<'a>) -> Located<Quantity> {
        match list.length() {
            Some(length) => Ok((length as i64).into()),
            None => self.fold(Fold::Sum, list, |_| Ok(1.into())),
        }
    }

    fn squares(&mut self, vector: &Partial<'a>) -> Located<Quantity> {
        self.fold(Fold::Sum, vector, |x| Ok(Quantity::call("^", [x.quantity()?, 2.into()])))
    }

    /// The number of items that have this truth value.
    fn count(&mut self, list: &Partial<'a>, wanted: bool) -> Located<Quantity> {
        self.fold(Fold::Sum, list, |item| {
            let [if_true, if_false] = [wanted, !wanted].map(|counts| i64::from(counts).into());
            Ok(match item {
                Partial::Known(Value::Bool(true)) => if_true,
                Partial::Known(Value::Bool(false)) => if_false,
                _ => Form::If(item.assertion()?, if_true, if_false).into(),
            })
        })
    }

    /// `any` if true is decisive, and otherwise `all`. Every item must have a value here, though the
    /// evaluator may stop before it.
    fn reaches(&mut self, list: &Partial<'a>, decisive: bool) -> Located<Partial<'a>> {
        let assertion = if let Partial::List(items) = list {
            let connective = if decisive { Assertion::Any } else { Assertion::All };
            connective(items.iter().map(Partial::assertion).try_collect()?)
        } else {
            let relation = if decisive { Relation::Greater } else { Relation::Equal };
            self.count(list, decisive)?.compared(relation, &0.into())
        };
        Ok(self.built_truth(assertion, true)?)
    }
}

fn is_in_certificates(function: &str) -> bool {
    Function::in_certificates(function).is_some()
}
