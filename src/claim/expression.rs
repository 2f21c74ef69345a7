//! An expression given on the command line.

use std::sync::Arc;

use super::diagnostic::Located;
use super::eval::Evaluator;
use super::source::Source;
use super::syntax::{self, Expr, ExprKind, Module};
use super::value::Value;
use super::{Progress, builtins};

/// An expression, or a part of one. Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct Expression {
    whole: Arc<(Module, Expr)>,
    /// Which argument to take of each call, from the whole down to this part.
    route: Vec<usize>,
}

impl Expression {
    /// Errors call the text `name`. Paths in it start from the current folder.
    pub(crate) fn parse(name: &str, text: &str) -> Located<Self> {
        let source = Source { folder: Default::default(), ..Source::new(name, text)? };
        Ok(Self { whole: Arc::new(syntax::parse_expression(source)?), route: Vec::new() })
    }

    fn node(&self) -> &Expr {
        self.route.iter().fold(&self.whole.1, |node, &index| match &node.kind {
            ExprKind::Call(_, arguments) => &arguments[index].value,
            _ => unreachable!("routes lead through calls"),
        })
    }

    /// The text, on one line.
    pub(crate) fn text(&self) -> String {
        self.whole.0.source.quote(self.node().span)
    }

    /// The value, and any warnings.
    pub(crate) fn evaluate(&self, progress: Progress) -> Located<(Value, Vec<String>)> {
        let module = &self.whole.0;
        let mut evaluator = Evaluator::new(module, progress);
        let value =
            evaluator.evaluate(self.node()).map_err(|error| error.within(&module.source))?;
        Ok((value, evaluator.context.warnings.take()))
    }

    /// If this is a call of a built-in function: its name, and each argument under the name of
    /// its parameter, in the order of the signature.
    pub(crate) fn as_call(&self) -> Option<(&str, Vec<(&'static str, Self)>)> {
        let ExprKind::Call(name, arguments) = &self.node().kind else { return None };
        if self.whole.0.functions.contains_key(&name.text) {
            return None;
        }
        let entry = builtins::find(&name.text)?;
        let part =
            |index| Self { whole: self.whole.clone(), route: [&self.route[..], &[index]].concat() };
        let mut parts: Vec<_> =
            entry.arrange(arguments).ok()?.into_iter().zip((0..).map(part)).collect();
        parts.sort_by_key(|(parameter, _)| entry.position(parameter));
        Some((&name.text, parts))
    }
}
