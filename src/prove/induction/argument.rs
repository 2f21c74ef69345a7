//! The way from the citations to the goal, in one case of a proof.

use std::cell::RefCell;

use super::application::{Application, Scope};
use super::plan::Citation;
use super::proposition::Proposition;
use super::quantity::{Assertion, Form, Quantity};
use super::reckoner::{Break, Reckoned, Reckoner};
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::derivation::{Lemma, Step};
use crate::prove::signs::Condition;

pub(super) struct Argument<'a> {
    reckoner: Reckoner<'a>,
    proposition: &'a Proposition,
    scope: &'a Scope,
    /// What has been cited. It would slow down every side condition, so the algebra is told of it
    /// only when it is needed.
    facts: RefCell<Vec<Condition>>,
}

impl<'a> Argument<'a> {
    pub(super) fn new(
        reckoner: Reckoner<'a>,
        proposition: &'a Proposition,
        scope: &'a Scope,
    ) -> Self {
        Self { reckoner, proposition, scope, facts: RefCell::default() }
    }

    pub(super) fn conclude(&self, citations: &[Citation]) -> Reckoned<()> {
        let mut weighted = Vec::new();
        for citation in citations {
            let fact = self.cite(citation)?;
            weighted.extend(citation.weight.as_ref().zip(fact));
        }
        let is_strict = matches!(self.proposition.goal.excess(), Some((_, Relation::Greater)));
        let mut total = Condition::new(&Field::constant(0), Relation::Equal)?;
        for (weight, fact) in weighted {
            total =
                self.add(&total, &self.reckoner.value(weight, self.scope)?, &fact, is_strict)?;
        }
        // A comparison of the whole variables alone needs none of the facts.
        let prepare = |difference: &RationalFunction| {
            if !self.reckoner.is_whole(difference)
                || difference.variables().iter().any(|&it| it >= self.scope.len())
            {
                self.tell_algebra();
            }
        };
        match self.reckoner.holds_after(&self.proposition.goal, self.scope, &prepare)? {
            true => Ok(()),
            false => Err(Break::Failed),
        }
    }

    fn tell_algebra(&self) {
        let mut region = self.reckoner.region();
        for fact in self.facts.take() {
            let is_same = |it: &Condition| it.relation == fact.relation && it.value == fact.value;
            if !region.assumptions().any(is_same) {
                region.narrow(&fact);
            }
        }
    }

    /// What is known of a total and the multiple of a fact.
    fn add(
        &self,
        total: &Condition,
        weight: &RationalFunction,
        fact: &Condition,
        is_strict: bool,
    ) -> Reckoned<Condition> {
        use Relation::{AtLeast, Equal, Greater};
        let has_sign = |sign| {
            if self.reckoner.is_evident(weight, sign) {
                return Ok(true);
            }
            self.tell_algebra();
            self.reckoner.decide(weight, sign)
        };
        let sign = match fact.relation {
            Equal => None,
            Greater if is_strict && total.relation != Greater && has_sign(Greater)? => {
                Some(Greater)
            }
            Greater | AtLeast if has_sign(AtLeast)? => Some(AtLeast),
            _ => return Err(Break::Failed),
        };
        let relation =
            if total.relation == Greater { Greater } else { sign.unwrap_or(total.relation) };
        let values = [total.value.clone(), weight.normalised(), fact.value.clone()];
        let pattern = |u: &[RationalFunction]| {
            let premises = [(u[0].clone(), total.relation), (u[2].clone(), fact.relation)];
            let weighted = sign.map(|sign| (u[1].clone(), sign));
            premises
                .into_iter()
                .chain(weighted)
                .chain([(&u[0] + &(&u[1] * &u[2]), relation)])
                .collect()
        };
        self.reckoner.region().by_pattern(&values, pattern).ok_or(Break::Failed)?;
        Ok(Condition::new(&(&values[0] + &(&values[1] * &values[2])).normalised(), relation)?)
    }

    /// Learns what a citation says, unless its hypotheses fail. Returns that if it is a comparison.
    fn cite(&self, citation: &Citation) -> Reckoned<Option<Condition>> {
        let Proposition { context, goal } = citation.proposition(self.proposition);
        let mut scope = Scope::new();
        let mut values = Vec::new();
        for variable in &context.variables {
            let own = Quantity::variable(&variable.name);
            let given = citation.values.get(&variable.name).unwrap_or(&own);
            let value = self.reckoner.value(given, self.scope)?.normalised();
            if variable.is_whole && !self.reckoner.is_whole(&value) {
                return Err(Break::Failed);
            }
            scope.insert(variable.name.clone(), value.clone());
            values.push(value);
        }
        if !self.reckoner.holds(&Assertion::All(context.hypotheses.clone()), &scope)? {
            return Ok(None);
        }
        let lemma = citation.lemma.clone().map_or(Lemma::Itself, Lemma::Established);
        self.learn(goal, &scope, &Step::Use(lemma, values))
    }

    /// The step has the checker learn the assertion, once its terms have values.
    fn learn(
        &self,
        assertion: &Assertion,
        scope: &Scope,
        step: &Step,
    ) -> Reckoned<Option<Condition>> {
        let reckoner = self.reckoner;
        let Assertion::Compare(left, relation, right) = assertion else {
            if let Assertion::All(members) = assertion {
                members.iter().try_for_each(|member| self.learn(member, scope, step).map(drop))?;
            } else if !reckoner.holds(assertion, scope)? {
                reckoner.region().record(step.clone());
                return Err(Break::Absurd);
            }
            return Ok(None);
        };
        let right = reckoner.value(right, scope)?;
        if *relation == Relation::Equal
            && let Some(series) = self.as_series(left, scope)?
            && reckoner.is_new(&series)?
        {
            reckoner.define(&series)?;
            reckoner.region().record(step.clone());
            reckoner.region().record(Step::ReplaceSeries(series.clone(), right.normalised()));
            reckoner.enter(&series, &right)?;
        }
        let difference = (reckoner.value(left, scope)? - right).normalised();
        let fact = Condition::new(&difference, *relation)?.upright();
        let mut region = reckoner.region();
        if !region.knows(&fact) {
            region.record(step.clone());
            if region.knows(&fact.being(false)) {
                return Err(Break::Absurd);
            }
            region.signs.learn(&fact);
        }
        self.facts.borrow_mut().extend(difference.as_constant().is_none().then(|| fact.clone()));
        Ok(Some(fact))
    }

    fn as_series(&self, quantity: &Quantity, scope: &Scope) -> Reckoned<Option<Application>> {
        match (quantity.form(), quantity.definition()) {
            (Form::Series(series), _) => {
                Application::new(series, |it| self.reckoner.value(it, scope)).map(Some)
            }
            (Form::If(condition, then, _), _) if self.reckoner.holds(condition, scope)? => {
                self.as_series(then, scope)
            }
            (_, Some(definition)) => self.as_series(&definition, scope),
            _ => Ok(None),
        }
    }
}
