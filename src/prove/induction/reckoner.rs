//! Computes quantities and decides assertions in the cases of a proof, just as the checker will.

use std::cell::{RefCell, RefMut};

use itertools::Itertools;

use super::application::{Application, Scope, plus};
use super::quantity::{Assertion, Form, Quantity};
use super::setback::{Attempted, Setback};
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Operator, RationalFunction};
use crate::prove::algebra::Effort;
use crate::prove::citation::Functions;
use crate::prove::derivation::{Derivation, Step};
use crate::prove::explorer::{Explorer, Role};
use crate::prove::region::Region;
use crate::prove::signs::Condition;
use crate::{Error, Rational, control};

/// Why the work in a case has ended early.
pub(super) enum Break {
    /// The checker has seen that the case is absurd.
    Absurd,
    /// A variable has been replaced, so what was computed is out of date.
    Again,
    /// The proof fails, unless the case turns out to be empty.
    Failed,
}

pub(super) type Reckoned<T> = Result<T, Break>;

impl From<Error> for Break {
    fn from(error: Error) -> Self {
        control::unless_bug::<()>(Err(error));
        Self::Failed
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reckoner<'a> {
    pub(super) explorer: &'a RefCell<Explorer>,
    pub(super) functions: Functions<'a>,
}

impl Reckoner<'_> {
    /// With a new allowance of work.
    pub(super) fn region(&self) -> RefMut<'_, Region> {
        RefMut::map(self.explorer.borrow_mut(), Explorer::for_one_proof)
    }

    /// Runs the script in each part that it splits the region into. The present case stays as it is.
    pub(super) fn explore(
        &self,
        region: Region,
        script: &dyn Fn() -> Reckoned<()>,
    ) -> Attempted<Derivation> {
        let outer = self.explorer.replace(Explorer::within(region));
        let outcome = self.in_each_part(script);
        let mut inner = self.explorer.replace(outer);
        outcome.map(|()| inner.take_derivation())
    }

    fn in_each_part(&self, script: &dyn Fn() -> Reckoned<()>) -> Attempted<()> {
        loop {
            control::poll()?;
            let is_empty = self.explorer.borrow().is_empty();
            let outcome = if is_empty { Ok(()) } else { script() };
            let mut explorer = self.explorer.borrow_mut();
            match outcome {
                Ok(()) | Err(Break::Absurd) => {}
                Err(Break::Again) => continue,
                Err(Break::Failed) => {
                    explorer.settle()?;
                    if !explorer.is_empty() {
                        return Err(match explorer.region.witness {
                            Some(_) => Setback::Refuted,
                            None if explorer.has_failed() => Setback::Exhausted,
                            None => Setback::Stuck,
                        });
                    }
                }
            }
            let Some(part) = explorer.pending.pop() else { return Ok(()) };
            explorer.take_up(part);
        }
    }

    pub(super) fn value(&self, quantity: &Quantity, scope: &Scope) -> Reckoned<RationalFunction> {
        if let Some(definition) = quantity.definition() {
            // The checker wants a value for each argument, even in the branch that has no use for it.
            quantity.parts().into_iter().try_for_each(|part| self.value(part, scope).map(drop))?;
            return self.value(&definition, scope);
        }
        let value = match quantity.form() {
            Form::Number(number) => number.clone().into(),
            Form::Variable(name) => scope.get(name).ok_or(Break::Failed)?.clone(),
            Form::Binary(Operator::Divide, left, right) => {
                self.value(left, scope)? * self.reciprocal(right, scope)?
            }
            Form::Binary(operator, left, right) => {
                self.value(left, scope)?.combine(*operator, &self.value(right, scope)?)
            }
            Form::If(condition, then, otherwise) => {
                self.value(if self.holds(condition, scope)? { then } else { otherwise }, scope)?
            }
            Form::Series(series) => {
                self.total(&Application::new(series, |it| self.value(it, scope))?)?
            }
            Form::Call("^", parts)
                if let Some(exponent) = parts[1].as_number().and_then(Rational::to_i64) =>
            {
                match exponent {
                    0.. => self.value(&parts[0], scope)?.pow(exponent)?,
                    _ => self.reciprocal(&parts[0], scope)?.pow(-exponent)?,
                }
            }
            Form::Call(function, parts) => {
                let parts: Vec<_> =
                    parts.iter().map(|part| self.value(part, scope)).try_collect()?;
                match *function {
                    "log" | "pow" => self.expose(&parts[0])?,
                    "max" | "min" => self.order(&parts)?,
                    _ => {}
                }
                (self.functions)(function, &parts)?.normalised()
            }
        };
        Ok(value.within_limits()?)
    }

    /// Takes a product apart, so that each factor is a divisor of its own.
    fn reciprocal(&self, divisor: &Quantity, scope: &Scope) -> Reckoned<RationalFunction> {
        if let Form::Binary(Operator::Multiply, left, right) = divisor.form() {
            return Ok(self.reciprocal(left, scope)? * self.reciprocal(right, scope)?);
        }
        let divisor = self.value(divisor, scope)?;
        self.expose(&divisor)?;
        if self.decide(&divisor, Relation::Equal)? {
            return Err(Break::Failed);
        }
        self.region().divide(&Field::constant(1), &divisor).ok_or(Break::Failed)
    }

    /// Compares integers before their maximum is taken, as there is no case between neighbours.
    fn order(&self, members: &[RationalFunction]) -> Reckoned<()> {
        match members {
            [a, b] if self.is_whole(&(a - b)) => self.decide(&(a - b), Relation::AtLeast).map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn holds(&self, assertion: &Assertion, scope: &Scope) -> Reckoned<bool> {
        self.holds_after(assertion, scope, &|_| {})
    }

    /// Calls `prepare` on the difference of the sides of each comparison, before it is decided.
    pub(super) fn holds_after(
        &self,
        assertion: &Assertion,
        scope: &Scope,
        prepare: &dyn Fn(&RationalFunction),
    ) -> Reckoned<bool> {
        let holds = |member| self.holds_after(member, scope, prepare);
        let reaches = |members: &[Assertion], decisive| {
            let truths = members.iter().map(|member| self.holds_after(member, scope, prepare));
            truths.process_results(|mut truths| truths.contains(&decisive))
        };
        match assertion {
            Assertion::Compare(left, relation, right) => {
                let difference = self.value(left, scope)? - self.value(right, scope)?;
                prepare(&difference);
                self.decide(&difference, *relation)
            }
            Assertion::Not(inner) => Ok(!holds(inner)?),
            Assertion::All(members) => Ok(!reaches(members, false)?),
            Assertion::Any(members) => reaches(members, true),
            Assertion::If(members) => holds(&members[if holds(&members[0])? { 1 } else { 2 }]),
        }
    }

    pub(super) fn is_whole(&self, value: &RationalFunction) -> bool {
        let wholes = &self.explorer.borrow().region.wholes;
        value.as_polynomial().is_some_and(|polynomial| {
            polynomial.variables().is_subset(wholes)
                && polynomial.terms().all(|(_, coefficient)| coefficient.is_integer())
        })
    }

    /// Whether the value stands in the relation to 0. The case is split if that varies.
    pub(super) fn decide(&self, value: &RationalFunction, relation: Relation) -> Reckoned<bool> {
        if let Some(constant) = value.as_constant() {
            return Ok(relation.holds(constant.sign()));
        }
        let condition = Condition::new(value, relation)?;
        if let Some(truth) =
            [true, false].into_iter().find(|&it| self.region().knows(&condition.being(it)))
        {
            return Ok(truth);
        }
        self.cut_at_integers(value, relation)?;
        self.ask(value, relation)
    }

    fn ask(&self, value: &RationalFunction, relation: Relation) -> Reckoned<bool> {
        Ok(self.explorer.borrow_mut().decide(value, relation, &Field::constant(0), Role::Hidden)?)
    }

    /// Splits the case between the integers at which a linear form changes its sign. So 2n − 1 is
    /// not 0, and n > 3 gives n ≥ 4.
    fn cut_at_integers(&self, value: &RationalFunction, relation: Relation) -> Reckoned<()> {
        let Some(linear) = value.as_polynomial().filter(|it| it.degree() == 1) else {
            return Ok(());
        };
        let offset = linear.coefficient(&Monomial::default());
        let (scale, direction) = (linear - &offset.clone().into()).primitive();
        let direction =
            RationalFunction::from(if scale.is_negative() { -&direction } else { direction });
        if !self.is_whole(&direction) {
            return Ok(());
        }
        let root = -offset / scale.abs();
        let cuts = match relation {
            Relation::AtLeast | Relation::Less => vec![root.ceil()],
            Relation::Greater | Relation::AtMost => vec![root.floor() + Rational::ONE],
            _ => vec![root.ceil(), root.floor() + Rational::ONE],
        };
        for cut in cuts.into_iter().dedup() {
            let beyond = (&direction - &RationalFunction::from(cut)).normalised();
            if !self.ask(&beyond, Relation::AtLeast)? {
                let between = plus(&beyond, 1);
                if self.ask(&between, Relation::Greater)? {
                    self.region().record(Step::Gap(between));
                    return Err(Break::Absurd);
                }
                break;
            }
        }
        Ok(())
    }

    /// Whether the value plainly stands in the relation to 0 throughout the case.
    pub(super) fn is_evident(&self, value: &RationalFunction, relation: Relation) -> bool {
        let condition = Condition::new(value, relation);
        condition.is_ok_and(|it| self.region().by_algebra(&it, Effort::Glance).is_some())
    }
}
