//! The one kind of proof: some first cases, and then the rest, which may cite the proposition
//! itself at a smaller n.

use std::cell::RefCell;
use std::sync::Arc;

use super::application::{Application, Scope, plus, polynomial};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Form, Name, Quantity, Substitution};
use super::reckoner::{Break, Reckoned, Reckoner};
use super::setback::{Attempted, OrStuck};
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::derivation::{Derivation, Established, Lemma, Step};
use crate::prove::region::Region;
use crate::prove::signs::Condition;

/// What is established, at some values of its variables. Any other variable stands for itself.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(crate) lemma: Arc<Established>,
    pub(crate) values: Substitution,
}

#[derive(Clone)]
pub(super) struct Citation {
    /// `None` for the proposition that is being proved.
    pub(super) lemma: Option<Arc<Established>>,
    pub(super) values: Substitution,
    /// The goal's excess is the sum of those that are cited, each times its weight.
    pub(super) weight: Option<Quantity>,
}

/// So many values at one end of a variable's range, each of which is a case of its own.
#[derive(Clone)]
pub(super) struct Margin {
    pub(super) variable: Name,
    /// `AtLeast` for the lower end, and `AtMost` for the upper.
    pub(super) side: Relation,
    pub(super) count: i64,
}

#[derive(Clone, Default)]
pub(super) struct Plan {
    pub(super) margins: Vec<Margin>,
    /// The variable that is smaller wherever the proposition itself is cited.
    pub(super) induction: Option<Name>,
    pub(super) citations: Vec<Citation>,
}

/// A part of a proposition's range.
#[derive(Clone, Default)]
pub(super) struct Part<'a> {
    /// Each of these is not negative.
    within: Vec<Quantity>,
    pinned: Option<(&'a Name, &'a Quantity)>,
}

impl Instance {
    pub(super) fn of(lemma: &Arc<Established>) -> Self {
        Self { lemma: lemma.clone(), values: Substitution::new() }
    }

    /// With a value for one variable of the place where it is cited.
    pub(super) fn at(&self, name: &Name, value: &Quantity) -> Self {
        let moved = |(own, old): (&Name, &Quantity)| (own.clone(), old.at(name, value));
        let mut values = Substitution::from_iter(self.values.iter().map(moved));
        values.entry(name.clone()).or_insert_with(|| value.clone());
        Self { lemma: self.lemma.clone(), values }
    }

    pub(super) fn goal(&self) -> Assertion {
        self.lemma.proposition.goal.substituted(&self.values)
    }

    pub(super) fn cited(&self, weight: Option<Quantity>) -> Citation {
        Citation { lemma: Some(self.lemma.clone()), values: self.values.clone(), weight }
    }
}

impl Citation {
    /// The hypothesis of an induction, so many steps back.
    pub(super) fn earlier(name: &Name, steps: i64) -> Self {
        let values = [(name.clone(), Quantity::variable(name).plus(-steps))].into();
        Self { lemma: None, values, weight: None }
    }

    pub(super) fn proposition<'a>(&'a self, itself: &'a Proposition) -> &'a Proposition {
        self.lemma.as_ref().map_or(itself, |lemma| &lemma.proposition)
    }

    /// That it applies.
    pub(super) fn guard(&self, itself: &Proposition) -> Assertion {
        Assertion::All(self.proposition(itself).context.hypotheses.clone())
            .substituted(&self.values)
    }
}

impl Margin {
    pub(super) fn first(variable: &Name, count: i64) -> Self {
        Self { variable: variable.clone(), side: Relation::AtLeast, count }
    }
}

impl Plan {
    pub(super) fn citing<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        Self {
            citations: instances.into_iter().map(|it| it.cited(None)).collect(),
            ..Self::default()
        }
    }

    /// An induction from the first value on, whose step needs no more than is cited.
    pub(super) fn stepping(mut self, variable: &Name) -> Self {
        self.margins.push(Margin::first(variable, 1));
        self.citations.push(Citation::earlier(variable, 1));
        Self { induction: Some(variable.clone()), ..self }
    }
}

/// A region with the context's variables and nothing else.
fn start(context: &Context) -> Attempted<(Region, Scope)> {
    let mut region = Region::default();
    let mut scope = Scope::new();
    for (index, variable) in context.variables.iter().enumerate() {
        scope.insert(variable.name.clone(), region.declare(&variable.name)?);
        region.wholes.extend(variable.is_whole.then_some(index));
    }
    Ok((region, scope))
}

/// Proves a proposition in a part where a variable has a value.
pub(super) type FirstCase<'a> = &'a mut dyn FnMut(&Part, &Name, &Quantity) -> Attempted<Derivation>;

impl Reckoner<'_> {
    pub(super) fn carry_out(
        &self,
        proposition: &Proposition,
        plan: &Plan,
        first_case: FirstCase,
    ) -> Attempted<Established> {
        let context = &proposition.context;
        let end = |name, side| context.end(name, side).or_stuck();
        // How far a variable lies inside its range.
        let depth = |name, side| {
            let (variable, end) = (Quantity::variable(name), end(name, side)?);
            Attempted::Ok(if side == Relation::AtLeast { variable - end } else { end - variable })
        };
        let margins = plan.margins.iter().filter(|margin| margin.count > 0);
        // The rest goes first, as it is the likeliest to fail.
        let beyond = margins.clone().map(|it| Ok(depth(&it.variable, it.side)?.plus(-it.count)));
        let rest = Part { within: beyond.collect::<Attempted<_>>()?, pinned: None };
        let mut last = self.prove_in(&rest, proposition, &plan.citations)?;

        let (mut region, scope) = start(context)?;
        for (done, Margin { variable, side, count }) in margins.enumerate() {
            let (depth, end) = (depth(variable, *side)?, end(variable, *side)?);
            let distance = polynomial(&depth, &scope).or_stuck()?;
            let index = context.variables.iter().position(|it| it.name == *variable).or_stuck()?;
            region.record(Step::Case(Condition::new(&distance, Relation::Less)?, Vec::new()));
            for step in 0..*count {
                let value = end.plus(if *side == Relation::AtLeast { step } else { -step });
                let part =
                    Part { within: rest.within[..done].into(), pinned: Some((variable, &value)) };
                let replacement =
                    Step::ReplaceVariable(index, polynomial(&value, &scope).or_stuck()?);
                let mut proof = vec![(replacement, region.symbols.clone())];
                proof.append(&mut first_case(&part, variable, &value)?);
                let left = plus(&distance, -step);
                region.record(Step::Case(Condition::new(&left, Relation::AtMost)?, proof));
                region.record(Step::Gap(left));
            }
        }
        region.steps.append(&mut last);
        let measure =
            plan.induction.as_ref().map(|name| depth(name, Relation::AtLeast)).transpose()?;
        Ok(Established { proposition: proposition.clone(), measure, derivation: region.steps })
    }

    pub(super) fn prove_in(
        &self,
        part: &Part,
        proposition: &Proposition,
        citations: &[Citation],
    ) -> Attempted<Derivation> {
        let (region, mut scope) = start(&proposition.context)?;
        if let Some((name, value)) = part.pinned {
            scope.insert(name.clone(), polynomial(value, &scope).or_stuck()?);
        }
        let within = part.within.iter().map(|depth| depth.to_zero(Relation::AtLeast));
        let premise =
            Assertion::All(within.chain(proposition.context.hypotheses.clone()).collect());
        self.explore(region, &|| {
            if !self.holds(&premise, &scope)? {
                return Ok(());
            }
            let argument =
                Argument { reckoner: *self, proposition, scope: &scope, facts: RefCell::default() };
            argument.conclude(citations)
        })
    }
}

/// The way from the citations to the goal, in one case.
struct Argument<'a> {
    reckoner: Reckoner<'a>,
    proposition: &'a Proposition,
    scope: &'a Scope,
    /// What has been cited. It would slow down every side condition, so the algebra is told of it
    /// only when it is needed.
    facts: RefCell<Vec<Condition>>,
}

impl Argument<'_> {
    fn conclude(&self, citations: &[Citation]) -> Reckoned<()> {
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
