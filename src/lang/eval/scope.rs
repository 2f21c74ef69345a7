//! Finds unknown names and ill-formed calls before anything runs, in branches never taken too.

use itertools::Itertools;

use crate::Error;
use crate::lang::builtins::{self, Entry};
use crate::lang::syntax::{
    Argument, At, Clause, Diagnostic, Expr, ExprKind, Function, Located, Module, Name, Pattern,
    Signature, Step, defined_twice, suggestion,
};

#[derive(Clone, Copy)]
pub(crate) enum Callee<'a> {
    Defined(&'a str, &'a Function),
    BuiltIn(&'static Entry),
}

impl<'a> Callee<'a> {
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Defined(name, _) => name,
            Self::BuiltIn(entry) => entry.name(),
        }
    }

    /// The parameter that each argument is for.
    pub(crate) fn arrange(self, arguments: &[Argument]) -> Located<Vec<&'a str>> {
        match self {
            Self::Defined(name, function) => Signature::of(name, function).arrange(arguments),
            Self::BuiltIn(entry) => entry.arrange(arguments),
        }
    }
}

/// The defined function of this name, the one that `const name = other` stands for, or else the
/// built-in one. So a new built-in function never changes what a file means.
pub(super) fn function_named<'a>(module: &'a Module, name: &str) -> Option<Callee<'a>> {
    let direct =
        |scope: &'a Module, name: &str| match scope.home_of(name).functions.get_key_value(name) {
            Some((name, function)) => Some(Callee::Defined(name, function)),
            None => builtins::find(name).map(Callee::BuiltIn),
        };
    let home = module.home_of(name);
    match home.constants.get(name).map(|definition| &definition.kind) {
        Some(ExprKind::Variable(other))
            if !home.functions.contains_key(name) && !is_constant(home, other) =>
        {
            direct(home, other).or_else(|| direct(module, name))
        }
        _ => direct(module, name),
    }
}

pub(super) fn is_constant(module: &Module, name: &str) -> bool {
    module.home_of(name).constants.contains_key(name)
}

/// Checks a file, and an expression in its scope. The `given` names count as constants.
pub(super) fn check_names(
    module: &Module,
    expression: Option<&Expr>,
    given: &[&str],
) -> Located<()> {
    check_each(module, expression, given).map_err(|error| error.within(&module.source))
}

fn check_each(module: &Module, expression: Option<&Expr>, given: &[&str]) -> Located<()> {
    let fresh = || Scope { module, given, variables: Vec::new() };
    for function in module.functions.values() {
        let mut scope = fresh();
        scope.declare(function.parameters.iter().collect())?;
        scope.visit(&function.body)?;
    }
    for expression in module.constants.values().chain(expression) {
        fresh().visit(expression)?;
    }
    module.statements.iter().try_for_each(|statement| fresh().clauses(&statement.clauses))
}

struct Scope<'a> {
    module: &'a Module,
    given: &'a [&'a str],
    variables: Vec<&'a str>,
}

pub(crate) fn names_in(pattern: &Pattern) -> Vec<&Name> {
    match pattern {
        Pattern::Name(name) => vec![name],
        Pattern::List(parts, _) => parts.iter().flat_map(names_in).collect(),
    }
}

impl<'a> Scope<'a> {
    fn declare(&mut self, mut names: Vec<&'a Name>) -> Located<()> {
        names.retain(|name| name.text != "_");
        if let Some(name) = names.iter().duplicates_by(|name| &name.text).next() {
            return Err(defined_twice(name));
        }
        self.variables.extend(names.iter().map(|name| name.text.as_str()));
        Ok(())
    }

    fn clauses(&mut self, clauses: &'a [Clause]) -> Located<()> {
        let mut has_unknowns = false;
        for clause in clauses {
            match clause {
                Clause::Step(step) => self.step(step)?,
                Clause::Forall(unknown) => {
                    self.visit_all(&unknown.shape)?;
                    self.visit_all(unknown.bounds.iter().map(|(_, bound)| bound))?;
                    self.declare(vec![&unknown.name])?;
                    has_unknowns = true;
                }
                Clause::Assume(condition) if !has_unknowns => {
                    return Err(Diagnostic::invalid(
                        condition.span,
                        "`assume` must follow a `forall`",
                    )
                    .with_help("`where` filters enumerated cases".to_owned()));
                }
                Clause::Use(using) => {
                    self.visit_all(using.values.iter().map(|(_, value)| value))?
                }
                Clause::Assume(condition) | Clause::Check(condition) => self.visit(condition)?,
            }
        }
        Ok(())
    }

    fn step(&mut self, step: &'a Step) -> Located<()> {
        match step {
            Step::For(pattern, value) | Step::Let(pattern, value) => {
                self.visit(value)?;
                self.declare(names_in(pattern))
            }
            Step::Where(condition) => self.visit(condition),
        }
    }

    fn visit_all(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Located<()> {
        expressions.into_iter().try_for_each(|expression| self.visit(expression))
    }

    fn visit(&mut self, expression: &'a Expr) -> Located<()> {
        crate::control::poll()?;
        let outer = self.variables.len();
        match &expression.kind {
            ExprKind::Literal(_) => Ok(()),
            ExprKind::Variable(name) => self.variable(name).at(expression.span),
            ExprKind::List(parts) | ExprKind::And(parts) | ExprKind::Or(parts) => {
                self.visit_all(parts)
            }
            ExprKind::Comprehension(element, steps) => {
                steps.iter().try_for_each(|step| self.step(step))?;
                self.visit(element)
            }
            ExprKind::Range { start, end, .. } => {
                self.visit_all(start.as_deref().into_iter().chain(end.as_deref()))
            }
            ExprKind::Negate(operand) | ExprKind::Not(operand) | ExprKind::Field(operand, _) => {
                self.visit(operand)
            }
            ExprKind::Arithmetic(first, rest) => {
                self.visit_all([&**first].into_iter().chain(rest.iter().map(|(_, part)| part)))
            }
            ExprKind::Comparison(first, rest) => {
                self.visit_all([&**first].into_iter().chain(rest.iter().map(|(_, part)| part)))
            }
            ExprKind::If { condition, then, otherwise } => {
                self.visit_all([&**condition, then, otherwise])
            }
            ExprKind::Let { pattern, value, body } => {
                self.visit(value)?;
                self.declare(names_in(pattern))?;
                self.visit(body)
            }
            ExprKind::Call(name, arguments) => {
                self.call(name, arguments).at(expression.span)?;
                self.visit_all(arguments.iter().map(|argument| &argument.value))
            }
            ExprKind::Index(target, indices) => {
                self.visit_all([&**target].into_iter().chain(indices))
            }
        }?;
        self.variables.truncate(outer);
        Ok(())
    }

    fn variable(&self, name: &str) -> Located<()> {
        let is_value = self.variables.contains(&name)
            || self.given.contains(&name)
            || is_constant(self.module, name);
        if is_value || function_named(self.module, name).is_some() {
            return Ok(());
        }
        let constants =
            self.module.files().flat_map(|file| file.constants.keys()).map(String::as_str);
        let others = self.variables.iter().chain(self.given).chain(&["true", "false", "inf", "pi"]);
        let help = suggestion(name, constants.chain(others.copied()));
        let error = Error::Invalid(format!("unknown name `{name:.80}`"));
        Err(Diagnostic::from(error).with_help(help))
    }

    fn call(&self, name: &Name, arguments: &[Argument]) -> Located<()> {
        match function_named(self.module, &name.text) {
            // It may hold a function, which only running can tell.
            _ if self.variables.contains(&&*name.text) => return Ok(()),
            Some(callee) => return callee.arrange(arguments).map(drop),
            None => {}
        }
        let defined = self.module.files().flat_map(|file| file.functions.keys());
        let mut known = defined.map(String::as_str).collect_vec();
        known.extend(builtins::names());
        Err(Diagnostic::invalid(name.span, format!("unknown function `{:.80}`", name.text))
            .with_help(suggestion(&name.text, known)))
    }
}
