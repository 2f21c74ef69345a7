//! Ranges, loops and comprehensions.

use std::ops::ControlFlow;

use super::evaluator::{Evaluator, list_bindings};
use crate::Rational;
use crate::lang::builtins::Entry;
use crate::lang::limits;
use crate::lang::syntax::{At, Diagnostic, Expr, ExprKind, Located, Span, Step};
use crate::lang::value::{ListBuilder, Value};

/// The terms of a sum or a product that are held at one time.
const RUN: usize = 4096;

/// What a loop runs over. A range is never written out.
pub(crate) enum Sequence {
    Range { start: Rational, length: usize },
    Items { list: Value, length: usize },
}

impl Sequence {
    pub(crate) fn length(&self) -> usize {
        let (Self::Range { length, .. } | Self::Items { length, .. }) = self;
        *length
    }

    pub(crate) fn item(&self, index: usize) -> Value {
        match self {
            Self::Range { start, .. } => (start + Rational::from(index)).into(),
            Self::Items { list, .. } => list.item(index),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn range_end(&mut self, end: Option<&'a Expr>, range: Span) -> Located<Rational> {
        let open = || Diagnostic::invalid(range, "only a range in an index may leave out an end");
        let end = end.ok_or_else(open)?;
        let value = self.evaluate(end)?;
        if matches!(&value, Value::Number(number) if number.exact.is_positive_infinity()) {
            let help = "only a claim's own `for` clause can be endless, and it must spell out \
                        the word, as in `for n in 1..inf`";
            return Err(Diagnostic::invalid(end.span, "this range must end at an integer")
                .with_help(help.to_owned()));
        }
        let value: Rational = value.to().at(end.span)?;
        if !value.is_integer() {
            return Err(Value::from(value).mismatch("an integer")).at(end.span);
        }
        Ok(value)
    }

    pub(crate) fn sequence(&mut self, expression: &'a Expr) -> Located<Sequence> {
        let span = expression.span;
        let ExprKind::Range { start, end, inclusive } = &expression.kind else {
            let list = self.evaluate(expression)?;
            let length =
                list.length().ok_or_else(|| list.mismatch("a list or a range")).at(span)?;
            return Ok(Sequence::Items { list, length });
        };
        let start = self.range_end(start.as_deref(), span)?;
        let end = self.range_end(end.as_deref(), span)? + Rational::from(u8::from(*inclusive));
        let length = (end - &start).positive_part().to_i64().unwrap_or(i64::MAX);
        limits::RANGE.check(length).at(span)?;
        Ok(Sequence::Range { start, length: length as usize })
    }

    /// Counts a loop as running. [`end_loop`](Self::end_loop) takes what this returns.
    pub(crate) fn begin_loop(&mut self, length: usize, span: Span) -> Located<usize> {
        limits::LOOP_PRODUCT.check_product([self.loop_product, length]).at(span)?;
        let product = self.loop_product * length;
        Ok(std::mem::replace(&mut self.loop_product, product))
    }

    pub(crate) fn end_loop(&mut self, outer_product: usize) {
        self.loop_product = outer_product;
    }

    /// Calls `visit` in each case of a comprehension, until it breaks.
    pub(super) fn for_each<B>(
        &mut self,
        steps: &'a [Step],
        visit: &mut impl FnMut(&mut Self) -> Located<ControlFlow<B>>,
    ) -> Located<ControlFlow<B>> {
        let (outer, loop_product, depth) = (self.variables.len(), self.loop_product, self.depth);
        self.depth += steps.len();
        let result = self.run_steps(steps, visit).map_err(|error| match &self.variables[outer..] {
            [] => error,
            case => error.with_context(|| {
                format!("at {}", list_bindings(case.iter().map(|(name, value)| (*name, value))))
            }),
        });
        self.variables.truncate(outer);
        (self.loop_product, self.depth) = (loop_product, depth);
        result
    }

    /// Leaves the variables bound when it stops early.
    fn run_steps<B>(
        &mut self,
        steps: &'a [Step],
        visit: &mut impl FnMut(&mut Self) -> Located<ControlFlow<B>>,
    ) -> Located<ControlFlow<B>> {
        match steps.split_first() {
            None => visit(self),
            Some((Step::Where(condition), rest)) => match self.evaluate_as(condition)? {
                true => self.run_steps(rest, visit),
                false => Ok(ControlFlow::Continue(())),
            },
            Some((Step::Let(pattern, value), rest)) => {
                let value = self.evaluate(value)?;
                self.bind(pattern, value)?;
                self.run_steps(rest, visit)
            }
            Some((Step::For(pattern, over), rest)) => {
                let (sequence, outer) = (self.sequence(over)?, self.variables.len());
                let outer_product = self.begin_loop(sequence.length(), over.span)?;
                for index in 0..sequence.length() {
                    self.bind(pattern, sequence.item(index))?;
                    if let stopped @ ControlFlow::Break(_) = self.run_steps(rest, visit)? {
                        return Ok(stopped);
                    }
                    self.variables.truncate(outer);
                }
                self.end_loop(outer_product);
                Ok(ControlFlow::Continue(()))
            }
        }
    }

    /// Whether some item of a comprehension has this truth value. It stops at the first.
    pub(super) fn reaches(
        &mut self,
        wanted: bool,
        element: &'a Expr,
        steps: &'a [Step],
    ) -> Located<bool> {
        let stopped =
            self.for_each(steps, &mut |this| match this.evaluate_as::<bool>(element)? == wanted {
                true => Ok(ControlFlow::Break(())),
                false => Ok(ControlFlow::Continue(())),
            })?;
        Ok(stopped.is_break())
    }

    /// The list of a comprehension. If it is only to be summed or multiplied, `fold` is that
    /// function and its parameter, and its value stands in for each long run of items.
    pub(super) fn collect(
        &mut self,
        element: &'a Expr,
        steps: &'a [Step],
        fold: Option<(&Entry, &'static str)>,
    ) -> Located<Value> {
        let mut list = ListBuilder::default();
        let mut folded = 0;
        let _: ControlFlow<()> = self.for_each(steps, &mut |this| {
            list.push(this.evaluate(element)?)?;
            if let Some((fold, parameter)) = fold.filter(|_| list.len() > folded + RUN) {
                let run = [(parameter, list.split_off(folded))];
                list.push(this.call_built_in(fold, &run)?)?;
                folded += 1;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(list.finish().within_limits()?)
    }
}
