//! Keeps the errors of what is computed and then dropped.
//!
//! The evaluator computes a `let`, an argument or an item of a list whether or not it is used, and
//! an error there is the claim's. So each part that may lack a value is noted as a *need*. Where a
//! branch or the body of a loop ends, the needs that its result does not always read are added to it.
//!
//! In a certificate one true member makes an `or` true, even if an earlier one has no truth value. So
//! `and` and `or` count as reading nothing, and nor does a hypothesis.

use std::collections::HashSet;
use std::mem;

use super::partial::{Partial, constant_truth, indicator, unsupported};
use super::translator::{Need, Translator};
use crate::lang::syntax::Located;
use crate::number::Relation;
use crate::prove::induction::{Assertion, Fold, Form, Quantity};

/// What has a value wherever a result has one.
#[derive(Default)]
pub(super) struct Read {
    numbers: HashSet<Quantity>,
    truths: HashSet<Assertion>,
}

impl Read {
    /// Returns whether it is new.
    fn add_number(&mut self, quantity: &Quantity) -> bool {
        let is_new = self.numbers.insert(quantity.clone());
        match quantity.form() {
            _ if !is_new => {}
            Form::If(condition, ..) => _ = self.add_truth(condition),
            _ => quantity.parts().into_iter().for_each(|part| _ = self.add_number(part)),
        }
        is_new
    }

    fn add_truth(&mut self, assertion: &Assertion) -> bool {
        let is_new = self.truths.insert(assertion.clone());
        match assertion {
            _ if !is_new => {}
            Assertion::Compare(left, _, right) => {
                self.add_number(left);
                self.add_number(right);
            }
            Assertion::Not(inner) => _ = self.add_truth(inner),
            Assertion::All(_) | Assertion::Any(_) => {}
            Assertion::If(members) => _ = self.add_truth(&members[0]),
        }
        is_new
    }

    /// For what is to be proved: a conjunction that is true has been read to its end.
    pub(super) fn add_goal(&mut self, goal: &Assertion) {
        self.add_truth(goal);
        if let Assertion::All(members) = goal {
            members.iter().for_each(|member| self.add_goal(member));
        }
    }
}

/// True where the quantity has a value, and neither true nor false elsewhere.
pub(super) fn has_value(quantity: &Quantity) -> Assertion {
    quantity.compared(Relation::Equal, quantity)
}

impl<'a> Translator<'a> {
    /// Takes the needs. The result has a quantity for each that is not read, in their order, and says
    /// whether there was any at all.
    pub(super) fn take_needs(&mut self, mut read: Read) -> Located<(Vec<Quantity>, bool)> {
        let list = |need: &Need<'a>| match need {
            Need::Items(run) => Some(Partial::Run(run.clone())),
            _ => None,
        };
        // A loop over a list takes its need away, and leaves those of its items.
        while let Some(list) = self.needs.iter().rev().find_map(list) {
            self.for_each(Fold::Sum, &list, "i", &|_, _| Ok(0.into()))?;
        }
        let needs = mem::take(&mut self.needs);
        let was_needy = !needs.is_empty();
        let unread = needs.into_iter().rev().filter_map(|need| match need {
            Need::Number(quantity) => read.add_number(&quantity).then_some(quantity),
            Need::Truth(truth) => read.add_truth(&truth).then(|| indicator(truth)),
            Need::Items(_) => unreachable!("they were replaced"),
        });
        let mut unread: Vec<_> = unread.collect();
        unread.reverse();
        Ok((unread, was_needy))
    }

    /// Translates what is not always computed. The result, a number or a truth value, has a value
    /// only where all that `work` computes has one. With it comes whether that is everywhere.
    pub(super) fn apart(
        &mut self,
        work: impl FnOnce(&mut Self) -> Located<Partial<'a>>,
    ) -> Located<(Partial<'a>, bool)> {
        let outer = mem::take(&mut self.needs);
        let result = work(self)?;
        let mut read = Read::default();
        match &result {
            Partial::Number(quantity) => _ = read.add_number(quantity),
            Partial::Truth(assertion) => _ = read.add_truth(assertion),
            _ if result.is_number() || result.is_truth() => {}
            _ => return Err(unsupported("a list that depends on a condition").into()),
        }
        let (unread, was_needy) = self.take_needs(read)?;
        self.needs = outer;
        let mut guarded = result;
        for need in unread {
            guarded = if guarded.is_truth() {
                let members = [has_value(&need), guarded.assertion()?, constant_truth(false)];
                self.built_truth(Assertion::If(members.into()), true)?
            } else {
                Partial::Number(self.built(guarded.quantity()? + Quantity::from(0) * need, true)?)
            };
        }
        Ok((guarded, !was_needy))
    }
}
