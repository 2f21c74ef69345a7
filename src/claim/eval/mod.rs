//! The evaluator.

mod arithmetic;
mod compare;
mod index;
mod judge;
mod loops;

use std::collections::HashMap;

use itertools::Itertools;

pub(super) use judge::{Failure, Judgement};

use super::builtins::{self, Call};
use super::context::{Context, Progress};
use super::diagnostic::{At, Diagnostic, Located, suggestion};
use super::limits;
use super::signature::Signature;
use super::syntax::{Argument, Expr, ExprKind, Function, Module, Name, Pattern};
use super::value::{FromValue, Value};

/// Variables and their values, oldest first.
pub(super) type Bindings = Vec<(String, Value)>;

pub(super) fn list_bindings<'a>(
    bindings: impl IntoIterator<Item = (&'a str, &'a Value)>,
) -> String {
    bindings.into_iter().map(|(name, value)| format!("{name} = {}", value.brief())).join(", ")
}

pub(super) struct Evaluator<'a> {
    pub(super) module: &'a Module,
    pub(super) context: Context,
    /// The variables in scope, innermost last.
    pub(super) variables: Vec<(&'a str, Value)>,
    constants: HashMap<&'a str, Value>,
    depth: usize,
    calls: usize,
    /// The product of the lengths of the loops that are running.
    loop_product: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(module: &'a Module, progress: Progress) -> Self {
        Self {
            module,
            context: Context::new(module.source.folder.clone(), progress),
            variables: Vec::new(),
            constants: HashMap::new(),
            depth: 0,
            calls: 0,
            loop_product: 1,
        }
    }

    /// Runs one step of evaluation, within the limits and in a scope of its own.
    fn enter<T>(&mut self, at: &Expr, work: impl FnOnce(&mut Self) -> Located<T>) -> Located<T> {
        limits::EVALUATION_DEPTH.check(self.depth).and(self.context.spend(1)).at(at.span)?;
        let outer = self.variables.len();
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        self.variables.truncate(outer);
        result.at(at.span)
    }

    pub(super) fn evaluate(&mut self, expression: &'a Expr) -> Located<Value> {
        self.enter(expression, |this| this.evaluate_kind(expression))
    }

    pub(super) fn evaluate_as<T: FromValue>(&mut self, expression: &'a Expr) -> Located<T> {
        self.evaluate(expression)?.to().at(expression.span)
    }

    fn evaluate_kind(&mut self, expression: &'a Expr) -> Located<Value> {
        Ok(match &expression.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Variable(name) => self.variable(name)?,
            ExprKind::List(items) => items
                .iter()
                .map(|item| self.evaluate(item))
                .collect::<Located<Value>>()?
                .within_limits()?,
            ExprKind::Comprehension(element, steps) => self.collect(element, steps, None)?,
            ExprKind::Range { .. } => {
                let sequence = self.sequence(expression)?;
                self.context.spend(sequence.length() as u64)?;
                Value::try_list((0..sequence.length()).map(|index| Ok(sequence.item(index))))?
            }
            ExprKind::Negate(operand) => arithmetic::negate(&self.evaluate(operand)?)?,
            ExprKind::Arithmetic(first, rest) => {
                let mut value = self.evaluate(first)?;
                for (operator, operand) in rest {
                    let right = self.evaluate(operand)?;
                    value = self
                        .context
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

    fn any_is(&mut self, wanted: bool, parts: &'a [Expr]) -> Located<bool> {
        for part in parts {
            if self.evaluate_as::<bool>(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn variable(&mut self, name: &'a str) -> Located<Value> {
        let local = self.variables.iter().rev().find(|(known, _)| *known == name);
        if let Some(value) = local.map(|(_, value)| value).or_else(|| self.constants.get(name)) {
            return Ok(value.clone());
        }
        // A constant is computed once, however many loops surround its first use.
        let loop_product = std::mem::replace(&mut self.loop_product, 1);
        let definition = &self.module.constants[name];
        let value = self.in_frame(None, Vec::new(), |this| this.evaluate(definition));
        self.loop_product = loop_product;
        value.inspect(|value| _ = self.constants.insert(name, value.clone()))
    }

    pub(super) fn bind(&mut self, pattern: &'a Pattern, value: Value) -> Located<()> {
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
    fn in_frame<T>(
        &mut self,
        function: Option<&str>,
        variables: Vec<(&'a str, Value)>,
        work: impl FnOnce(&mut Self) -> Located<T>,
    ) -> Located<T> {
        limits::RECURSION.check(self.calls + 1)?;
        let outer = std::mem::replace(&mut self.variables, variables);
        self.calls += 1;
        let result = work(self);
        self.calls -= 1;
        let inner = std::mem::replace(&mut self.variables, outer);
        let arguments = || list_bindings(inner.iter().map(|(name, value)| (*name, value)));
        result.map_err(|error| match function {
            Some(name) => error.with_context(|| format!("in {name}({})", arguments())),
            None => error,
        })
    }

    fn arguments<'p>(
        &mut self,
        parameters: Vec<&'p str>,
        arguments: &'a [Argument],
    ) -> Located<Vec<(&'p str, Value)>> {
        let values = arguments.iter().map(|argument| self.evaluate(&argument.value));
        parameters.into_iter().zip_eq(values).map(|(name, value)| Ok((name, value?))).collect()
    }

    /// Calls a function of the file, with `run` to evaluate its body.
    fn call_defined<T>(
        &mut self,
        name: &'a Name,
        function: &'a Function,
        arguments: &'a [Argument],
        run: impl FnOnce(&mut Self, &'a Expr) -> Located<T>,
    ) -> Located<T> {
        let parameters = Signature::of(&name.text, function).arrange(arguments)?;
        let variables = self.arguments(parameters, arguments)?;
        self.in_frame(Some(&name.text), variables, |this| run(this, &function.body))
    }

    fn call(&mut self, name: &'a Name, arguments: &'a [Argument]) -> Located<Value> {
        if let Some(function) = self.module.functions.get(&name.text) {
            return self.call_defined(name, function, arguments, Self::evaluate);
        }
        let entry = builtins::find(&name.text).expect("names were checked with the syntax");
        let arguments = match (name.text.as_str(), arguments.first().map(|first| &first.value.kind))
        {
            (quantifier @ ("all" | "any"), Some(ExprKind::Comprehension(element, steps))) => {
                let decisive = quantifier == "any";
                return Ok((self.reaches(decisive, element, steps)? == decisive).into());
            }
            ("sum" | "product", Some(ExprKind::Comprehension(element, steps))) => {
                vec![("list", self.collect(element, steps, Some(entry))?)]
            }
            _ => self.arguments(entry.arrange(arguments)?, arguments)?,
        };
        let value = entry.run(&Call::new(&self.context, &arguments))?.within_limits()?;
        self.context.spend(value.size())?;
        Ok(value)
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
