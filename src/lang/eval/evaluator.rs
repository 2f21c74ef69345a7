//! The evaluator: its variables, its limits, and one rule for each kind of expression.

use std::collections::HashMap;
use std::ptr;

use itertools::Itertools;

use super::scope::{Callee, function_named};
use crate::error::require;
use crate::lang::arithmetic::{self, Arithmetic};
use crate::lang::builtins::Environment;
use crate::lang::limits;
use crate::lang::syntax::{
    At, Diagnostic, Expr, ExprKind, Literal, Located, Module, Name, Pattern, Span, suggestion,
};
use crate::lang::value::{FromValue, Value};
use crate::number::Relation;
use crate::{Extended, Rational};

/// Variables and their values, oldest first.
pub(crate) type Bindings = Vec<(String, Value)>;

pub(crate) fn list_bindings<'a>(
    bindings: impl IntoIterator<Item = (&'a str, &'a Value)>,
) -> String {
    bindings.into_iter().map(|(name, value)| format!("{name} = {}", value.brief())).join(", ")
}

/// A comparison that is false.
pub(super) struct BrokenLink {
    pub(super) span: Span,
    pub(super) left: Value,
    pub(super) relation: Relation,
    pub(super) right: Value,
}

pub(crate) struct Evaluator<'a> {
    /// The file whose text is being evaluated.
    pub(crate) module: &'a Module,
    /// The file that it started in. A function as a value is a name in this one.
    pub(super) root: &'a Module,
    pub(crate) environment: &'a Environment,
    /// The variables in scope, innermost last.
    pub(crate) variables: Vec<(&'a str, Value)>,
    constants: HashMap<&'a str, Value>,
    pub(super) depth: usize,
    calls: usize,
    /// The product of the lengths of the loops that are running.
    pub(super) loop_product: usize,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(module: &'a Module, environment: &'a Environment) -> Self {
        Self {
            module,
            root: module,
            environment,
            variables: Vec::new(),
            constants: HashMap::new(),
            depth: 0,
            calls: 0,
            loop_product: 1,
        }
    }

    pub(super) fn with_constants(self, given: impl Iterator<Item = (&'a str, Value)>) -> Self {
        Self { constants: given.collect(), ..self }
    }

    pub(crate) fn arithmetic(&self) -> &'a Arithmetic {
        &self.environment.arithmetic
    }

    /// Runs one step of evaluation, within the limits and in a scope of its own.
    pub(super) fn enter<T>(
        &mut self,
        at: &Expr,
        work: impl FnOnce(&mut Self) -> Located<T>,
    ) -> Located<T> {
        limits::EVALUATION_DEPTH.check(self.depth).and(self.arithmetic().spend(1)).at(at.span)?;
        let outer = self.variables.len();
        // An error leaves its loops unfinished, and a proof may go on after it in another case.
        let loop_product = self.loop_product;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        self.loop_product = loop_product;
        self.variables.truncate(outer);
        result.at(at.span)
    }

    pub(crate) fn evaluate(&mut self, expression: &'a Expr) -> Located<Value> {
        self.enter(expression, |this| this.evaluate_kind(expression))
    }

    pub(crate) fn evaluate_as<T: FromValue>(&mut self, expression: &'a Expr) -> Located<T> {
        self.evaluate(expression)?.to().at(expression.span)
    }

    fn evaluate_kind(&mut self, expression: &'a Expr) -> Located<Value> {
        Ok(match &expression.kind {
            ExprKind::Literal(Literal::Bool(truth)) => (*truth).into(),
            ExprKind::Literal(Literal::Number(number)) => number.clone().into(),
            ExprKind::Literal(Literal::Infinity) => Extended::<Rational>::Infinity.into(),
            ExprKind::Literal(Literal::Text(text)) => Value::Text(text.clone()),
            ExprKind::Variable(name) => self.variable(name)?,
            ExprKind::List(items) => {
                Value::try_list(items.iter().map(|item| self.evaluate(item)))?.within_limits()?
            }
            ExprKind::Comprehension(element, steps) => self.collect(element, steps, None)?,
            ExprKind::Range { .. } => {
                let sequence = self.sequence(expression)?;
                self.arithmetic().spend(sequence.length() as u64)?;
                Value::try_list(
                    (0..sequence.length()).map(|index| Located::Ok(sequence.item(index))),
                )?
            }
            ExprKind::Negate(operand) => arithmetic::negate(&self.evaluate(operand)?)?,
            ExprKind::Arithmetic(first, rest) => {
                let mut value = self.evaluate(first)?;
                for (operator, operand) in rest {
                    let right = self.evaluate(operand)?;
                    value = self
                        .arithmetic()
                        .apply(&value, *operator, &right)
                        .at(first.span.to(operand.span))?;
                }
                value
            }
            ExprKind::Comparison(first, rest) => self.broken_link(first, rest)?.is_none().into(),
            ExprKind::Not(operand) => (!self.evaluate_as::<bool>(operand)?).into(),
            ExprKind::And(parts) => (!self.any_is(false, parts)?).into(),
            ExprKind::Or(parts) => self.any_is(true, parts)?.into(),
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.evaluate_as(condition)? { then } else { otherwise };
                self.evaluate(branch)?
            }
            ExprKind::Let { pattern, value, body } => {
                let value = self.evaluate(value)?;
                self.bind(pattern, value)?;
                self.evaluate(body)?
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments)?,
            ExprKind::Index(target, indices) => self.index(target, indices)?,
            ExprKind::Field(target, name) => field(&self.evaluate(target)?, name)?,
        })
    }

    /// The first false comparison of a chain such as `a <= b < c`.
    pub(super) fn broken_link(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Relation, Expr)],
    ) -> Located<Option<BrokenLink>> {
        let (mut left, mut start) = (self.evaluate(first)?, first.span);
        for &(relation, ref operand) in rest {
            let (right, span) = (self.evaluate(operand)?, start.to(operand.span));
            if !self.arithmetic().compare(&left, relation, &right).at(span)? {
                return Ok(Some(BrokenLink { span, left, relation, right }));
            }
            (left, start) = (right, operand.span);
        }
        Ok(None)
    }

    fn any_is(&mut self, wanted: bool, parts: &'a [Expr]) -> Located<bool> {
        for part in parts {
            if self.evaluate_as::<bool>(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn local(&self, name: &str) -> Option<&Value> {
        self.variables.iter().rev().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    fn variable(&mut self, name: &'a str) -> Located<Value> {
        let definition = self.module.home_of(name).constants.get(name);
        // An imported file does not see the constants of those that import it.
        let sees_constant = definition.is_some() || ptr::eq(self.module, self.root);
        let constant = || self.constants.get(name).filter(|_| sees_constant);
        if let Some(value) = self.local(name).or_else(constant) {
            return Ok(value.clone());
        }
        let Some(definition) = definition else {
            return match function_named(self.module, name).expect("names were checked") {
                Callee::BuiltIn(entry) if entry.is_constant() => self.call_built_in(entry, &[]),
                function => self.as_value(function),
            };
        };
        // A constant is computed once, however many loops surround its first use.
        let loop_product = std::mem::replace(&mut self.loop_product, 1);
        let value = self.in_frame(None, Vec::new(), |this| {
            this.at_home_of(name, |this| this.evaluate(definition))
        });
        self.loop_product = loop_product;
        value.inspect(|value| _ = self.constants.insert(name, value.clone()))
    }

    fn as_value(&self, function: Callee) -> Located<Value> {
        let (name, home) = (function.name(), self.root.home_of(function.name()));
        let is_hidden = matches!(function, Callee::BuiltIn(_)) && home.defines(name);
        require!(
            !is_hidden || ptr::eq(self.module, self.root),
            "the built-in `{name}` cannot be a value here, since {} defines that name",
            home.source.name
        );
        Ok(Value::Function(name.into()))
    }

    /// Runs `work` in the file that defines a name.
    fn at_home_of<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut Self) -> Located<T>,
    ) -> Located<T> {
        let home = self.root.home_of(name);
        if ptr::eq(home, self.module) {
            return work(self);
        }
        let (outer, environment) = (std::mem::replace(&mut self.module, home), self.environment);
        let result = environment.in_folder(home.source.folder(), || work(self));
        self.module = outer;
        result.map_err(|error| error.within(&home.source))
    }

    pub(crate) fn bind(&mut self, pattern: &'a Pattern, value: Value) -> Located<()> {
        match pattern {
            Pattern::Name(name) => self.variables.push((&name.text, value)),
            Pattern::List(parts, span) => {
                if value.length() != Some(parts.len()) {
                    return Err(value.mismatch(&format!("a list of length {}", parts.len())))
                        .at(*span);
                }
                for (index, part) in parts.iter().enumerate() {
                    self.bind(part, value.item(index))?;
                }
            }
        }
        Ok(())
    }

    /// Runs `work` with only these variables in scope.
    pub(super) fn in_frame<T>(
        &mut self,
        function: Option<&str>,
        variables: Vec<(&'a str, Value)>,
        work: impl FnOnce(&mut Self) -> Located<T>,
    ) -> Located<T> {
        limits::RECURSION.check(self.calls + 1)?;
        let outer = std::mem::replace(&mut self.variables, variables);
        self.calls += 1;
        let result = match function {
            Some(name) => self.at_home_of(name, work),
            None => work(self),
        };
        self.calls -= 1;
        let inner = std::mem::replace(&mut self.variables, outer);
        let arguments = || list_bindings(inner.iter().map(|(name, value)| (*name, value)));
        result.map_err(|error| match function {
            Some(name) => error.with_context(|| format!("in {name}({})", arguments())),
            None => error,
        })
    }
}

fn field(target: &Value, name: &Name) -> Located<Value> {
    let Value::Record(fields) = target else { return Err(target.mismatch("a record").into()) };
    let found = fields.iter().find(|(known, _)| *known == name.text);
    found.map(|(_, value)| value.clone()).ok_or_else(|| {
        let known = || fields.iter().map(|(known, _)| *known);
        let help = suggestion(&name.text, known())
            .unwrap_or_else(|| format!("the fields are {}", known().join(", ")));
        Diagnostic::invalid(name.span, format!("there is no field `{}`", name.text)).with_help(help)
    })
}
