//! Binds names, and finds which expressions depend on a variable.

use super::partial::{Partial, Scope};
use crate::lang::eval::names_in;
use crate::lang::syntax::{At, Expr, ExprKind, Located, Pattern, Step};
use crate::lang::value::Value;

impl<'a> Scope<'a> {
    pub(super) fn get(&self, name: &str) -> Option<&Partial<'a>> {
        self.variables.iter().rev().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub(super) fn with(&self, pattern: &'a Pattern, value: Partial<'a>) -> Located<Self> {
        let mut inner = self.clone();
        inner.bind(pattern, value).map(|()| inner)
    }

    fn bind(&mut self, pattern: &'a Pattern, value: Partial<'a>) -> Located<()> {
        match pattern {
            Pattern::Name(name) => self.variables.push((&name.text, value)),
            Pattern::List(parts, span) if value.length() != Some(parts.len()) => {
                return Err(value.mismatch(&format!("a list of length {}", parts.len()))).at(*span);
            }
            Pattern::List(parts, _) => {
                for (part, item) in parts.iter().zip(value.items()?) {
                    self.bind(part, item)?;
                }
            }
        }
        Ok(())
    }

    /// For the evaluator. It never reads an unknown value, but that still hides an outer function.
    pub(super) fn known_variables(&self) -> Vec<(&'a str, Value)> {
        let known = |value: &Partial| value.known().cloned().unwrap_or(Value::Bool(false));
        self.variables.iter().map(|(name, value)| (*name, known(value))).collect()
    }

    /// Whether the expression reads a variable whose value is not known.
    pub(super) fn varies(&self, expression: &'a Expr) -> bool {
        Reader { scope: self, hidden: Vec::new() }.varies(expression)
    }
}

struct Reader<'a, 'b> {
    scope: &'b Scope<'a>,
    /// The names that the expression itself has bound.
    hidden: Vec<&'a str>,
}

impl<'a> Reader<'a, '_> {
    fn any(&mut self, parts: impl IntoIterator<Item = &'a Expr>) -> bool {
        parts.into_iter().any(|part| self.varies(part))
    }

    fn binding(&mut self, pattern: &'a Pattern, value: &'a Expr) -> bool {
        let varies = self.varies(value);
        self.hidden.extend(names_in(pattern).into_iter().map(|name| name.text.as_str()));
        varies
    }

    fn step(&mut self, step: &'a Step) -> bool {
        match step {
            Step::For(pattern, value) | Step::Let(pattern, value) => self.binding(pattern, value),
            Step::Where(condition) => self.varies(condition),
        }
    }

    fn varies(&mut self, expression: &'a Expr) -> bool {
        let outer = self.hidden.len();
        let varies = match &expression.kind {
            ExprKind::Literal(_) => false,
            ExprKind::Variable(name) => {
                !self.hidden.contains(&name.as_str())
                    && self.scope.get(name).is_some_and(|value| value.known().is_none())
            }
            ExprKind::List(parts) | ExprKind::And(parts) | ExprKind::Or(parts) => self.any(parts),
            ExprKind::Comprehension(element, steps) => {
                steps.iter().any(|step| self.step(step)) || self.varies(element)
            }
            ExprKind::Range { start, end, .. } => {
                self.any(start.as_deref().into_iter().chain(end.as_deref()))
            }
            ExprKind::Negate(operand) | ExprKind::Not(operand) | ExprKind::Field(operand, _) => {
                self.varies(operand)
            }
            ExprKind::Arithmetic(first, rest) => {
                self.varies(first) || self.any(rest.iter().map(|(_, part)| part))
            }
            ExprKind::Comparison(first, rest) => {
                self.varies(first) || self.any(rest.iter().map(|(_, part)| part))
            }
            ExprKind::If { condition, then, otherwise } => {
                self.any([&**condition, then, otherwise])
            }
            ExprKind::Let { pattern, value, body } => {
                self.binding(pattern, value) || self.varies(body)
            }
            ExprKind::Call(_, arguments) => self.any(arguments.iter().map(|given| &given.value)),
            ExprKind::Index(target, indices) => self.varies(target) || self.any(indices),
        };
        self.hidden.truncate(outer);
        varies
    }
}
