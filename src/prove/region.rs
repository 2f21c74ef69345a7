//! One case of a proof: what is assumed in it, what has been shown, and the steps that showed it.
//!
//! Whatever a region knows, the checker knows after reading its steps. So a method of proof needs
//! no trust: it calls these operations, and the proof is written as it goes.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::algebra::{Decision, Effort};
use super::derivation::{AlgebraicLemma, Derivation, Lemma, Step};
use super::formula::Formula;
use super::induction::Application;
use super::point::Point;
use super::signs::{Condition, Signs};
use super::symbols::{Atom, Symbols};
use crate::number::{Field, Relation};
use crate::poly::{Polynomial, RationalFunction, Work};
use crate::{Rational, Result, control};

/// A unit of a region's work is worth so many steps of the polynomial prover.
const STEPS_IN_A_UNIT: u64 = 3000;

/// Why a fact holds, which decides when the algebra is told of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    /// Always.
    Assumed,
    /// It defines this atom. Whenever that occurs.
    Defines(usize),
    /// When all its atoms occur.
    Derived,
    /// The user gave it by a lemma. Whenever any atom occurs, or if it has none.
    Cited,
}

/// Tries to prove a condition, which the region then knows.
pub(super) type Prover = fn(&mut Region, &Condition) -> Option<()>;

/// The points at which some conditions hold.
#[derive(Clone)]
pub(crate) struct Region {
    pub(super) symbols: Symbols,
    pub(super) facts: Vec<(Condition, Ground)>,
    pub(super) signs: Signs,
    /// The polynomials that the checker may divide by.
    divisors: BTreeSet<Arc<Polynomial>>,
    /// Each function that has been applied, and its value.
    pub(super) applications: Vec<(Atom, RationalFunction)>,
    /// The members of each maximum that has been taken, and the one that is its value.
    pub(super) maxima: Vec<(Arc<[RationalFunction]>, usize)>,
    /// Each sum or product that has been given a value.
    pub(super) series: Vec<(Application, RationalFunction)>,
    /// The variables that are integers.
    pub(super) wholes: BTreeSet<usize>,
    /// Its number among the explorer's cases.
    pub(super) case: usize,
    /// Since the region's own case began.
    pub(super) steps: Derivation,
    /// A point of the region, if one is known. Its entries for atoms mean nothing.
    pub(crate) witness: Option<Point>,
    /// What is left for the search for one proof, which all its cases share.
    pub(super) work: Rc<Work>,
    /// For the side conditions that algebra does not settle, such as a logarithm's domain.
    pub(super) fallback: Prover,
}

impl Default for Region {
    fn default() -> Self {
        Self {
            symbols: Symbols::default(),
            facts: Vec::new(),
            signs: Signs::default(),
            divisors: BTreeSet::new(),
            applications: Vec::new(),
            maxima: Vec::new(),
            series: Vec::new(),
            wholes: BTreeSet::new(),
            case: 0,
            steps: Vec::new(),
            witness: Some(Point::Rational(Vec::new())),
            work: Rc::new(Work::new(u64::MAX)),
            fallback: |_, _| None,
        }
    }
}

/// The condition, unless the value was too large to compute.
pub(super) fn condition(value: &RationalFunction, relation: Relation) -> Option<Condition> {
    Condition::new(value, relation).ok()
}

impl Region {
    pub(super) fn declare(&mut self, name: &str) -> Result<RationalFunction> {
        self.extend_witness();
        self.symbols.add_variable(name)
    }

    pub(super) fn extend_witness(&mut self) {
        self.witness.iter_mut().for_each(|point| point.resize(point.values().len() + 1));
    }

    /// The variables' values at the witness, if they are rational.
    pub(crate) fn rational_point(&self) -> Option<Vec<Rational>> {
        let Some(Point::Rational(point)) = &self.witness else { return None };
        let of_variables = (0..point.len()).filter(|&at| self.symbols.atom(at).is_none());
        Some(of_variables.map(|at| point[at].clone()).collect())
    }

    pub(crate) fn describe(&self, point: &Point) -> String {
        point.describe(&self.symbols)
    }

    /// The index of the first number that is largest at the witness. It is only a hint.
    pub(super) fn likely_largest(&self, numbers: &[RationalFunction]) -> usize {
        let Some(Point::Rational(point)) = &self.witness else { return 0 };
        let at_witness = |number| match self.symbols.atoms_in(number).is_empty() {
            true => number.at(point),
            false => self.symbols.real_at(number, point).ok()?.approximate().try_into().ok(),
        };
        numbers.iter().map(at_witness).map(Reverse).position_min().unwrap_or(0)
    }

    pub(super) fn assumptions(&self) -> impl Iterator<Item = &Condition> {
        self.facts.iter().filter(|(_, ground)| *ground == Ground::Assumed).map(|(fact, _)| fact)
    }

    /// Whether the point is sure to lie in the region.
    pub(super) fn contains(&self, point: &Point) -> bool {
        self.assumptions().all(|fact| point.truth(fact, &self.symbols) == Some(true))
    }

    /// The same for the variables' values, where all atoms come after the variables.
    #[cfg(test)]
    pub(crate) fn has_rational(&self, values: &[Rational]) -> bool {
        let mut values = values.to_vec();
        values.resize(self.symbols.len(), Rational::ZERO);
        self.contains(&Point::Rational(values))
    }

    pub(super) fn knows(&self, condition: &Condition) -> bool {
        self.signs.imply(condition)
    }

    /// The strongest relation to 0 that is known of a value.
    pub(super) fn known_sign(&self, value: &RationalFunction) -> Option<Relation> {
        self.signs.strongest(&condition(value, Relation::Equal)?)
    }

    pub(super) fn record(&mut self, step: Step) {
        self.steps.push((step, self.symbols.clone()));
    }

    /// Notes what the checker has just learnt.
    pub(super) fn learn(&mut self, fact: &Condition, ground: Ground) {
        self.signs.learn(fact);
        self.facts.push((fact.clone(), ground));
    }

    /// Narrows the region by what the checker has just learnt. The witness may fall outside.
    pub(super) fn narrow(&mut self, fact: &Condition) {
        self.learn(fact, Ground::Assumed);
        self.witness.take_if(|point| point.truth(fact, &self.symbols) != Some(true));
    }

    /// After a variable is replaced, what was known of it no longer matches the checker's tables.
    pub(super) fn forget(&mut self) {
        self.facts.clear();
        self.signs = Signs::default();
        self.divisors.clear();
    }

    /// A copy for a subproof, with no steps yet.
    pub(super) fn scope(&mut self) -> Self {
        let steps = std::mem::take(&mut self.steps);
        let inner = self.clone();
        self.steps = steps;
        inner
    }

    /// An empty region for a lemma, which draws on the same work.
    pub(super) fn for_lemma(&self) -> Self {
        Self { witness: None, work: self.work.clone(), fallback: self.fallback, ..Self::default() }
    }

    /// In a lemma, assumes one of its premises. Where that fails, the lemma is true as it stands.
    pub(super) fn take_premise(&mut self, premise: &Condition) {
        self.record(Step::Case(premise.being(false), Vec::new()));
        self.learn(premise, Ground::Assumed);
    }

    /// Runs an attempt on two thirds of the work that is left, so that its failure leaves some to
    /// the next.
    pub(super) fn with_part_of_work<T>(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let whole = self.work.clone();
        whole.spend(1)?;
        let granted = whole.left() / 3 * 2;
        self.work = Rc::new(Work::new(granted));
        let outcome = attempt(self);
        let part = std::mem::replace(&mut self.work, whole);
        self.work.spend((granted - part.left()) as usize).and(outcome)
    }

    /// A scope in which the condition is assumed.
    pub(super) fn part(&mut self, condition: &Condition, witness: Option<Point>) -> Self {
        let mut part = Self { witness, ..self.scope() };
        part.learn(condition, Ground::Assumed);
        part
    }

    /// Runs a method in a subproof. If it comes to know the goal, the region learns that and
    /// nothing else. If it fails, the region is as it was.
    pub(super) fn show(
        &mut self,
        goal: &Condition,
        method: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.admit(&goal.value)?;
        if self.knows(goal) {
            return Some(());
        }
        let mut inner = self.scope();
        method(&mut inner).filter(|()| inner.knows(goal))?;
        self.record(Step::Show(goal.clone(), inner.steps));
        self.learn(goal, Ground::Derived);
        Some(())
    }

    /// Within [`show`](Self::show): proves its goal where the condition holds, and goes on where it
    /// does not.
    pub(super) fn dispose_of(
        &mut self,
        case: &Condition,
        goal: &Condition,
        method: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.admit(&case.value)?;
        let mut inner = self.part(case, None);
        method(&mut inner).filter(|()| inner.knows(goal))?;
        self.record(Step::Case(case.clone(), inner.steps));
        self.learn(&case.being(false), Ground::Assumed);
        Some(())
    }

    /// The facts that bear on a goal.
    pub(super) fn premises(&self, goal: &Condition) -> Vec<Condition> {
        let mut occurring = goal.value.variables();
        occurring.extend(self.assumptions().flat_map(|fact| fact.value.variables()));
        let has_atoms = occurring.iter().any(|&index| self.symbols.atom(index).is_some());
        let cited = self.facts.iter().filter(|(_, ground)| has_atoms && *ground == Ground::Cited);
        occurring.extend(cited.flat_map(|(fact, _)| fact.value.variables()));
        for (fact, ground) in self.facts.iter().rev() {
            if matches!(ground, Ground::Defines(atom) if occurring.contains(atom)) {
                occurring.extend(fact.value.variables());
            }
        }
        let bears = |(fact, ground): &&(Condition, Ground)| match ground {
            Ground::Assumed => true,
            Ground::Defines(atom) => occurring.contains(atom),
            Ground::Derived | Ground::Cited => {
                self.symbols.atoms_in(&fact.value).iter().all(|(atom, _)| occurring.contains(atom))
            }
        };
        self.facts.iter().filter(bears).map(|(fact, _)| fact.clone()).collect()
    }

    /// That the premises imply the goal. The signs of their denominators come first.
    pub(super) fn implication(&self, premises: &[Condition], goal: &Condition) -> Formula {
        let divisors =
            premises.iter().chain([goal]).flat_map(|condition| condition.value.divisors());
        let signs = divisors.unique().filter_map(|divisor| {
            let divisor = condition(&divisor.clone().into(), Relation::NotEqual)?;
            Some(divisor.with(self.signs.strongest(&divisor)?))
        });
        let facts = signs.collect_vec();
        let facts = facts.iter().chain(premises).map(Condition::formula).collect_vec();
        if facts.is_empty() { goal.formula() } else { Formula::all(facts).implies(&goal.formula()) }
    }

    /// Asks the polynomial prover whether known premises imply the goal, with each atom as a
    /// variable of its own. If they do, the region knows the goal.
    pub(super) fn ask_algebra(
        &mut self,
        premises: &[Condition],
        goal: &Condition,
        effort: Effort,
    ) -> Result<Decision> {
        self.ask_algebra_within(premises, goal, effort, &Work::new(effort.steps()))
    }

    fn ask_algebra_within(
        &mut self,
        premises: &[Condition],
        goal: &Condition,
        effort: Effort,
        work: &Work,
    ) -> Result<Decision> {
        let formula = self.implication(premises, goal);
        let decision = self.symbols.domain.decide_within(&formula, effort, work)?;
        if let Decision::Proved(evidence) = &decision {
            let lemma = AlgebraicLemma {
                symbols: self.symbols.clone(),
                formula,
                evidence: evidence.clone(),
            };
            let values = (0..self.symbols.len()).map(RationalFunction::variable).collect();
            self.record(Step::Use(Lemma::Algebraic(lemma.into()), values));
            self.signs.learn(goal);
        }
        Ok(decision)
    }

    /// Proves the goal by algebra from known premises. It draws on the region's work.
    pub(super) fn by_algebra_from(
        &mut self,
        premises: &[Condition],
        goal: &Condition,
        effort: Effort,
    ) -> Option<()> {
        self.admit(&goal.value)?;
        if self.knows(goal) {
            return Some(());
        }
        self.work.spend(1)?;
        let granted = effort.steps().min(self.work.left().saturating_mul(STEPS_IN_A_UNIT));
        let steps = &Work::new(granted);
        let decision = control::unless_bug(self.ask_algebra_within(premises, goal, effort, steps))?;
        self.work.spend(((granted - steps.left()) / STEPS_IN_A_UNIT) as usize)?;
        matches!(decision, Decision::Proved(_)).then_some(())
    }

    pub(super) fn by_algebra(&mut self, goal: &Condition, effort: Effort) -> Option<()> {
        self.by_algebra_from(&self.premises(goal), goal, effort)
    }

    /// Applies a small law of algebra to large values, such as that u·v ≠ 0 gives u ≠ 0. The
    /// pattern lists conditions on its arguments: first known premises, and last the goal.
    pub(super) fn by_pattern(
        &mut self,
        values: &[RationalFunction],
        pattern: impl Fn(&[RationalFunction]) -> Vec<(RationalFunction, Relation)>,
    ) -> Option<()> {
        let conditions = |arguments: &[RationalFunction]| {
            let listed = pattern(arguments).into_iter();
            let mut all: Vec<_> = listed
                .map(|(value, relation)| condition(&value, relation))
                .collect::<Option<_>>()?;
            Some((all.pop()?, all))
        };
        let (goal, premises) = conditions(values)?;
        values.iter().try_for_each(|value| self.admit(&value.normalised()))?;
        if self.knows(&goal) {
            return Some(());
        }
        premises.iter().all(|premise| self.knows(premise)).then_some(())?;
        let mut general = Self::default();
        let letters = (0..values.len()).map(|at| general.declare(&format!("u{at}")).ok());
        let (law, hypotheses) = conditions(&letters.collect::<Option<Vec<_>>>()?)?;
        control::unless_bug(general.ask_algebra(&hypotheses, &law, Effort::Brief))?;
        let (Step::Use(lemma, _), _) = general.steps.pop()? else { return None };
        self.record(Step::Use(lemma, values.to_vec()));
        self.signs.learn(&goal);
        Some(())
    }

    /// Proves a side condition, by whatever it takes.
    pub(super) fn establish(&mut self, goal: &Condition) -> Option<()> {
        self.by_algebra(goal, Effort::Glance).or_else(|| (self.fallback)(self, goal))
    }

    /// The strict sign of a value, if it is plain to see.
    pub(super) fn evident_sign(&mut self, value: &RationalFunction) -> Option<Relation> {
        let strict = [Relation::Greater, Relation::Less].map(|relation| condition(value, relation));
        let strict = Vec::from_iter(strict.into_iter().flatten());
        let known = strict.iter().find(|sign| self.knows(sign));
        let shown = || strict.iter().find(|sign| self.by_algebra(sign, Effort::Glance).is_some());
        known.or_else(shown).map(|sign| sign.relation)
    }

    /// Shows that the value's divisors are not 0, so that the checker can compute it.
    pub(super) fn admit(&mut self, value: &RationalFunction) -> Option<()> {
        for divisor in value.divisors() {
            if self.divisors.contains(divisor) {
                continue;
            }
            let whole = RationalFunction::from(divisor.clone());
            let nonzero = condition(&whole, Relation::NotEqual)?;
            if !self.knows(&nonzero) && self.evident_sign(&whole).is_none() {
                self.as_factor_of_nonzero(divisor).or_else(|| self.establish(&nonzero))?;
            }
            self.record(Step::Divisor(whole.clone()));
            self.divisors.insert(divisor.clone().into());
            self.evident_sign(&whole);
        }
        Some(())
    }

    pub(super) fn as_factor_of_nonzero(&mut self, factor: &Polynomial) -> Option<()> {
        let work = &Work::new(200_000);
        let cofactor = self.signs.nonzero().find_map(|(numerator, below)| {
            let rest = RationalFunction::from(numerator.over(factor, work)?);
            below.iter().try_fold(rest, |rest, (divisor, exponent)| {
                let reciprocal = RationalFunction::constant(1).divide(&divisor.clone().into());
                Some(rest * reciprocal.ok()?.pow((*exponent).into()).ok()?)
            })
        })?;
        self.by_pattern(&[factor.clone().into(), cofactor.normalised()], |u| {
            vec![(&u[0] * &u[1], Relation::NotEqual), (u[0].clone(), Relation::NotEqual)]
        })
    }

    /// The quotient, if the divisor can be shown not to be 0.
    pub(super) fn divide(
        &mut self,
        dividend: &RationalFunction,
        divisor: &RationalFunction,
    ) -> Option<RationalFunction> {
        let quotient = dividend.divide(divisor).ok()?;
        self.admit(&quotient)?;
        Some(quotient.normalised())
    }
}
