//! Turns a check into goals.

use itertools::Itertools;

use super::context::Cases;
use super::goal::Purpose;
use super::needs::Read;
use super::partial::{Partial, Scope, conjunction};
use super::translator::Translator;
use crate::lang::eval::Callee;
use crate::lang::syntax::{At, Expr, ExprKind, Located};
use crate::lang::value::Value;
use crate::number::Relation;
use crate::prove::induction::Assertion;

impl<'a> Translator<'a> {
    pub(super) fn check(
        &mut self,
        scope: &Scope<'a>,
        check: &'a Expr,
        clause: usize,
    ) -> Located<()> {
        let stated = self.translation.goals.len();
        let members = self.conjuncts(scope, check, clause)?;
        // A check of known values that holds is left to the evaluator, unless it is all there is.
        let is_idle = self.context.variables.is_empty() || self.translation.goals.len() > stated;
        if members.is_empty() && is_idle {
            return Ok(());
        }
        self.state_check(conjunction(members), clause)
    }

    fn state_check(&mut self, goal: Assertion, clause: usize) -> Located<()> {
        let mut read = Read::default();
        read.add_goal(&goal);
        self.state_needs(read)?;
        self.state(goal, Purpose::Check(clause))
    }

    /// The conditions that make up a check. An `all` over a list whose length varies is none of them:
    /// it is stated on the way, with its index as one more variable.
    fn conjuncts(
        &mut self,
        scope: &Scope<'a>,
        check: &'a Expr,
        clause: usize,
    ) -> Located<Vec<Assertion>> {
        self.spend(1)?;
        let truth = match &check.kind {
            _ if !scope.varies(check) => self.value(scope, check)?,
            ExprKind::And(parts) => return self.conjuncts_of(scope, parts, clause),
            ExprKind::Comparison(first, links) => return self.links(scope, first, links),
            ExprKind::Let { pattern, value, body } => {
                let inner = scope.with(pattern, self.value(scope, value)?)?;
                return self.conjuncts(&inner, body, clause);
            }
            ExprKind::Call(name, given) => match self.callee(scope, name)? {
                callee @ Callee::Defined(name, function) => {
                    let arguments = self.arguments(scope, callee, given)?;
                    let conjuncts = self.in_function(name, arguments, |this, inner| {
                        this.conjuncts(inner, &function.body, clause)
                    });
                    return conjuncts.at(check.span);
                }
                callee if callee.name() == "all" => {
                    callee.arrange(given)?;
                    return self.check_each(scope, &given[0].value, clause).map(|()| Vec::new());
                }
                _ => self.value(scope, check)?,
            },
            _ => self.value(scope, check)?,
        };
        match truth {
            Partial::Known(Value::Bool(true)) => Ok(Vec::new()),
            _ => Ok(vec![truth.assertion().at(check.span)?]),
        }
    }

    /// A chain that is true has been read to its end.
    fn links(
        &mut self,
        scope: &Scope<'a>,
        first: &'a Expr,
        links: &'a [(Relation, Expr)],
    ) -> Located<Vec<Assertion>> {
        let mut left = self.value(scope, first)?;
        let mut members = Vec::new();
        for (relation, operand) in links {
            let right = self.value(scope, operand)?;
            match self.compare(&left, *relation, &right).at(first.span.to(operand.span))? {
                Partial::Known(Value::Bool(true)) => {}
                link => members.push(link.assertion()?),
            }
            left = right;
        }
        Ok(members)
    }

    fn conjuncts_of(
        &mut self,
        scope: &Scope<'a>,
        parts: &'a [Expr],
        clause: usize,
    ) -> Located<Vec<Assertion>> {
        parts.iter().map(|part| self.conjuncts(scope, part, clause)).flatten_ok().collect()
    }

    fn check_each(&mut self, scope: &Scope<'a>, list: &'a Expr, clause: usize) -> Located<()> {
        if let ExprKind::Comprehension(element, steps) = &list.kind {
            return self
                .follow(Cases, scope, steps, &|this, inner| this.check(&inner, element, clause));
        }
        let list = self.value(scope, list)?;
        self.for_each(Cases, &list, "i", &|this, item| this.state_check(item.assertion()?, clause))
    }
}
