//! The engine's work on one expression.

use std::path::Path;

use itertools::Itertools;

use super::core::Engine;
use super::operations::has_ready_audit;
use crate::Error;
use crate::analysis::{self, Analysis, Request};
use crate::audit::{Expected, SavedFloats, Summary, Tolerance, Verdict};
use crate::certificate::Certificate;
use crate::lang::builtins::{self, Environment, Wanted};
use crate::lang::eval::Expression;
use crate::lang::syntax::{Diagnostic, Located};
use crate::lang::value::{self as language, Array};
use crate::loss::Loss;
use crate::report::{Answer, Value};

impl Engine {
    /// The exact value of an expression of the claim language. Definitions may come before it, each
    /// ended by `;`. The paths in it start from the current folder.
    pub fn eval(&self, expression: &str) -> Result<Answer<Value>, Diagnostic> {
        self.eval_with(expression, [])
    }

    /// As [`eval`](Self::eval), with values for some names.
    pub fn eval_with<'a>(
        &self,
        expression: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Answer<Value>, Diagnostic> {
        self.answer(expression, arguments, |expression, environment| {
            expression.evaluate(environment).map(Value::new)
        })
    }

    /// Computes a call such as `level(map_loss(4), sort_scores(4))`, with evidence that the
    /// independent [checker](crate::check) has accepted.
    pub fn certify(&self, call: &str) -> Result<Answer<Certificate>, Diagnostic> {
        self.certify_with(call, [])
    }

    /// As [`certify`](Self::certify), with values for some names.
    pub fn certify_with<'a>(
        &self,
        call: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Answer<Certificate>, Diagnostic> {
        self.answer(call, arguments, |expression, environment| {
            expression.on_call(environment, |entry| entry.builtin.certificate).unwrap_or_else(
                || {
                    let certified =
                        builtins::entries().filter(|entry| entry.builtin.certificate.is_some());
                    Err(Error::Invalid(format!(
                    "only a call of one of these has a certificate: {}; for claims with `forall`, \
                     use `verify --certificates`",
                    certified.map(|entry| entry.name()).join(", ")
                ))
                .into())
                },
            )
        })
    }

    /// What [`analyze`](Self::analyze) needs, for the loss or the tree that an expression gives.
    /// `tree_loss(…)` stands for its tree, so that the report can compare depths.
    pub fn request(&self, expression: &str) -> Result<Answer<Request>, Diagnostic> {
        self.answer(expression, [], |expression, environment| {
            let subject = match expression.on_call(environment, |entry| entry.builtin.tree) {
                Some(tree) => language::Value::Tree(tree?),
                None => expression.evaluate(environment)?,
            };
            let mut request = match subject {
                language::Value::Tree(tree) => Request::for_tree(tree)?,
                loss => Request::new(loss.to::<Loss>()?),
            };
            request.loss_source = expression.text();
            Ok(request)
        })
    }

    /// A report on a loss and its scores. Under a deadline, it lists the parts that it left out.
    pub fn analyze(&self, request: &Request) -> Result<Analysis, Diagnostic> {
        self.run(|| Ok(analysis::analyze(request)?))
    }

    /// Compares saved floats with the exact value of an expression, entry by entry. For a call of a
    /// metric, a failure names the conventions under which the floats would pass.
    pub fn audit(
        &self,
        expression: &str,
        got: &SavedFloats,
        tolerance: Tolerance,
    ) -> Result<Answer<Summary>, Diagnostic> {
        self.audit_with(expression, [], got, tolerance)
    }

    /// As [`audit`](Self::audit), with values for some names.
    pub fn audit_with<'a>(
        &self,
        expression: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
        got: &SavedFloats,
        tolerance: Tolerance,
    ) -> Result<Answer<Summary>, Diagnostic> {
        self.answer(expression, arguments, |expression, environment| {
            let expected = match expression.on_call(environment, |entry| entry.builtin.audit) {
                Some(expected) => expected?,
                None => {
                    let Array { shape, entries } =
                        Array::of_any_axes(&expression.evaluate(environment)?)?;
                    Expected::table(shape, entries)
                }
            };
            let is_default = tolerance == Tolerance::default();
            let mut summary = got.audit(&expression.text(), &expected, tolerance)?;
            if let Some(name) = expression.called()
                && (has_ready_audit(name) || builtins::is_real_function(name))
                && is_default
                && summary.verdict == Verdict::Fail
                && summary.worst.is_some()
            {
                summary.report += &format!(
                    "\n  hint       sound code can miss 4 ULPs on a hard problem; `calibrex audit \
                     --op {name} INPUT… --got FILE` works out what it may lose"
                );
            }
            Ok(summary)
        })
    }

    /// Reads an expression, and does `work` with it.
    fn answer<'a, T: Send>(
        &self,
        text: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
        work: impl FnOnce(&Expression, &Environment) -> Located<T> + Send,
    ) -> Located<Answer<T>> {
        let given = arguments.into_iter().map(|(name, value)| (name.to_owned(), value.exact));
        let given = given.collect_vec();
        self.run(|| {
            let environment = self.environment(Path::new(""), Wanted::default());
            let value = work(&Expression::parse(text, given)?, &environment)?;
            Ok(Answer { value, warnings: environment.take_warnings() })
        })
    }
}
