//! Lemmas in one variable, which are proved once and then applied at any value.

use std::sync::Arc;

use super::derivation::{Lemma, Step, Theorem};
use super::image::Image;
use super::region::{Ground, Region, condition};
use super::signs::Condition;
use super::symbols::Symbols;
use crate::Rational;
use crate::number::Relation;
use crate::poly::RationalFunction;

/// That a variable stands in a relation to a number.
pub(super) type Bound = (Relation, Rational);

/// A condition on the variable numbered 0, which is yet to be proved within some bounds.
pub(super) struct Draft {
    region: Region,
    premises: Vec<Condition>,
    goal: Condition,
}

pub(super) struct Rule {
    theorem: Arc<Theorem>,
    symbols: Symbols,
    premises: Vec<Condition>,
    goal: Condition,
}

impl Region {
    /// `state` gets a region of one variable within the bounds, and that variable.
    pub(super) fn draft(
        &self,
        bounds: &[Bound],
        state: impl FnOnce(&mut Self, &RationalFunction) -> Option<Condition>,
    ) -> Option<Draft> {
        let mut region = self.for_lemma();
        let variable = region.declare("u").ok()?;
        let premise = |(relation, end): &Bound| {
            condition(&(&variable - &RationalFunction::from(end.clone())), *relation)
        };
        let premises: Vec<_> = bounds.iter().map(premise).collect::<Option<_>>()?;
        premises.iter().for_each(|premise| region.take_premise(premise));
        let goal = state(&mut region, &variable)?;
        region.admit(&goal.value)?;
        Some(Draft { region, premises, goal })
    }

    /// Learns the rule's goal at a value, if that can be shown to lie within its bounds.
    pub(super) fn apply_rule(&mut self, rule: &Rule, at: &RationalFunction) -> Option<Condition> {
        let at = at.normalised();
        self.admit(&at)?;
        let mut image = Image::new(&rule.symbols, 0, [(0, at.clone())]);
        for premise in &rule.premises {
            let premise = condition(&image.of(self, &premise.value)?, premise.relation)?;
            self.establish(&premise)?;
        }
        let fact = condition(&image.of(self, &rule.goal.value)?, rule.goal.relation)?;
        self.record(Step::Use(Lemma::Theorem(rule.theorem.clone()), vec![at]));
        self.learn(&fact, Ground::Derived);
        Some(fact)
    }
}

impl Draft {
    /// The value that the goal would be about, if the rule were applied here.
    pub(super) fn value_at(
        &self,
        region: &mut Region,
        at: &RationalFunction,
    ) -> Option<RationalFunction> {
        Image::new(&self.region.symbols, 0, [(0, at.normalised())]).of(region, &self.goal.value)
    }

    /// The method must come to know the goal.
    pub(super) fn prove(
        self,
        method: impl FnOnce(&mut Region, &Condition) -> Option<()>,
    ) -> Option<Rule> {
        let Self { mut region, premises, goal } = self;
        let symbols = region.symbols.clone();
        let statement = region.stated(&premises, &goal)?;
        if !region.knows(&goal) {
            method(&mut region, &goal).filter(|()| region.knows(&goal))?;
        }
        let variables = vec![symbols.name(0)?.to_owned()];
        let theorem = Theorem { variables, statement, derivation: region.steps }.into();
        Some(Rule { theorem, symbols, premises, goal })
    }
}
