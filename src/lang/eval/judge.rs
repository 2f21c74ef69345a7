//! Evaluates a `check` so as to say why it fails, or that it says nothing.

use std::ops::ControlFlow;

use super::evaluator::{Bindings, BrokenLink, Evaluator};
use super::scope::Callee;
use crate::lang::builtins::OnGenerator;
use crate::lang::syntax::{Expr, ExprKind, Located, Span, Step};
use crate::lang::value::Value;
use crate::number::Relation;

pub(crate) enum Judgement {
    Holds,
    /// It holds only because it ranges over nothing.
    Vacuous,
    Fails(Box<Blame>),
}

/// The innermost part of a check that is to blame.
#[derive(Clone, Debug)]
pub(crate) struct Blame {
    pub(crate) span: Span,
    /// The variables bound on the way from the check to that part.
    pub(crate) bindings: Bindings,
    /// Both sides, if the part is a comparison.
    pub(crate) sides: Option<[Value; 2]>,
    /// The first entry at which they differ, if they are lists.
    pub(crate) entry: Vec<usize>,
}

impl Judgement {
    fn fails(span: Span) -> Self {
        Self::Fails(Box::new(Blame { span, bindings: Vec::new(), sides: None, entry: Vec::new() }))
    }

    /// The judgement of `self and next`, where `self` has not failed.
    fn and(&self, next: Self) -> Self {
        if matches!((self, &next), (Self::Holds, Self::Vacuous)) { Self::Holds } else { next }
    }

    fn under(mut self, variables: &[(&str, Value)]) -> Self {
        if let Self::Fails(blame) = &mut self {
            let outer = variables.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
            blame.bindings.splice(0..0, outer);
        }
        self
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn judge(&mut self, check: &'a Expr) -> Located<Judgement> {
        self.judge_as(true, check)
    }

    /// Whether `check` has the truth value that is `wanted`.
    fn judge_as(&mut self, wanted: bool, check: &'a Expr) -> Located<Judgement> {
        self.enter(check, |this| match (&check.kind, wanted) {
            (ExprKind::Comparison(first, rest), true) => match this.broken_link(first, rest)? {
                None => Ok(Judgement::Holds),
                Some(link) => this.blame(link),
            },
            (ExprKind::Not(operand), _) => this.judge_as(!wanted, operand).map(|mut judgement| {
                if let Judgement::Fails(blame) = &mut judgement
                    && wanted
                {
                    (blame.span, blame.sides) = (check.span, None);
                }
                judgement
            }),
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                let mut judgement = Judgement::Vacuous;
                for part in parts {
                    judgement = judgement.and(this.judge_as(wanted, part)?);
                    if matches!(judgement, Judgement::Fails(_)) {
                        break;
                    }
                }
                Ok(judgement)
            }
            (ExprKind::If { condition, then, otherwise }, _) => {
                let branch = if this.evaluate_as(condition)? { then } else { otherwise };
                this.judge_as(wanted, branch)
            }
            (ExprKind::Let { pattern, value, body }, _) => {
                let value = this.evaluate(value)?;
                this.bind(pattern, value)?;
                this.judge_as(wanted, body)
            }
            (ExprKind::Call(name, arguments), _) => match this.callee(name)? {
                Callee::Defined(name, function) => {
                    let judgement =
                        this.call_defined(name, function, arguments, |this, body| {
                            Ok(this.judge_as(wanted, body)?.under(&this.variables))
                        })?;
                    // The blame stays in the file of the check.
                    let is_foreign = !std::ptr::eq(this.root.home_of(name), this.module);
                    Ok(match judgement {
                        Judgement::Fails(_) if is_foreign => Judgement::fails(check.span),
                        judgement => judgement,
                    })
                }
                // `all(…)` and `not any(…)` say something of every item.
                Callee::BuiltIn(entry) if entry.generator() == OnGenerator::StopsAt(!wanted) => {
                    entry.arrange(arguments)?;
                    this.judge_each(wanted, &arguments[0].value)
                }
                Callee::BuiltIn(_) => this.judge_whole(wanted, check),
            },
            _ => this.judge_whole(wanted, check),
        })
    }

    fn judge_whole(&mut self, wanted: bool, check: &'a Expr) -> Located<Judgement> {
        let holds = self.evaluate_as::<bool>(check)? == wanted;
        Ok(if holds { Judgement::Holds } else { Judgement::fails(check.span) })
    }

    fn blame(&self, link: BrokenLink) -> Located<Judgement> {
        let BrokenLink { span, left, relation, right } = link;
        let entry = match (relation, left.length()) {
            (Relation::Equal, Some(_)) => self.arithmetic().first_difference(&left, &right)?,
            _ => None,
        };
        let (sides, entry) = (Some([left, right]), entry.unwrap_or_default());
        Ok(Judgement::Fails(Box::new(Blame { span, bindings: Vec::new(), sides, entry })))
    }

    fn judge_each(&mut self, wanted: bool, list: &'a Expr) -> Located<Judgement> {
        if let ExprKind::Comprehension(element, steps) = &list.kind {
            return self.judge_cases(wanted, element, steps);
        }
        let truths: Vec<bool> = self.evaluate_as(list)?;
        Ok(match truths.iter().position(|&truth| truth != wanted) {
            Some(_) => Judgement::fails(list.span),
            None if truths.is_empty() => Judgement::Vacuous,
            None => Judgement::Holds,
        })
    }

    fn judge_cases(
        &mut self,
        wanted: bool,
        element: &'a Expr,
        steps: &'a [Step],
    ) -> Located<Judgement> {
        let (outer, mut so_far) = (self.variables.len(), Judgement::Vacuous);
        let stopped =
            self.for_each(steps, &mut |this| match so_far.and(this.judge_as(wanted, element)?) {
                failed @ Judgement::Fails(_) => {
                    Ok(ControlFlow::Break(failed.under(&this.variables[outer..])))
                }
                held => {
                    so_far = held;
                    Ok(ControlFlow::Continue(()))
                }
            })?;
        Ok(stopped.break_value().unwrap_or(so_far))
    }
}
