//! A change of variables that makes facts into coordinates: x ≥ 2 gives t = x − 2 with t ≥ 0.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::identity::{Identity, Summand, positive_sum};
use super::problem::{Fact, Sign};
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// One variable replaced by another in the same place.
struct Step {
    variable: usize,
    new_from_old: Polynomial,
    old_from_new: Polynomial,
}

pub(super) struct Coordinates {
    /// Every fact in the new variables.
    pub(super) facts: Vec<Fact>,
    /// The facts that are not coordinates, without the coordinates that are zero.
    pub(super) others: Vec<Fact>,
    /// For each variable that is a fact, its place in `facts`. The other variables are free.
    axes: BTreeMap<usize, usize>,
    steps: Vec<Step>,
}

impl Coordinates {
    pub(super) fn new(facts: &[Fact], work: &Work) -> Option<Self> {
        work.spend(facts.iter().map(|fact| 1 + fact.polynomial.len()).sum())?;
        let mut system =
            Self { facts: facts.to_vec(), others: vec![], axes: BTreeMap::new(), steps: vec![] };
        let priority = |&index: &usize| {
            (facts[index].polynomial.degree() > 1, facts[index].sign != Sign::Zero)
        };
        for index in (0..facts.len()).sorted_by_cached_key(priority) {
            if let Some(variable) = system.axis_for(&system.facts[index], work) {
                system.change(variable, index, work)?;
            }
        }
        for (index, fact) in system.facts.iter().enumerate() {
            if !system.axes.values().contains(&index) {
                let polynomial = system.without_zeros(&fact.polynomial, work)?;
                system.others.push(Fact { polynomial, ..*fact });
            }
        }
        Some(system)
    }

    /// The fact that a variable stands for.
    pub(super) fn axis(&self, variable: usize) -> Option<&Fact> {
        self.axes.get(&variable).map(|&index| &self.facts[index])
    }

    /// The variables of the other facts.
    pub(super) fn variables(&self) -> Vec<usize> {
        self.others.iter().flat_map(|fact| fact.polynomial.variables()).sorted().dedup().collect()
    }

    fn without_zeros(&self, polynomial: &Polynomial, work: &Work) -> Option<Polynomial> {
        let zero = Rational::ZERO;
        let value = |v| self.axis(v).is_some_and(|axis| axis.sign == Sign::Zero).then_some(&zero);
        polynomial.fix(value, work)
    }

    /// A variable for which the fact can be solved without losing what is known of its sign.
    fn axis_for(&self, fact: &Fact, work: &Work) -> Option<usize> {
        let polynomial = &fact.polynomial;
        let solvable = Vec::from_iter(polynomial.variables().into_iter().filter(|&variable| {
            let mut occurrences =
                polynomial.terms().filter(|(term, _)| term.exponent(variable) > 0);
            occurrences.all(|(term, _)| term.degree() == 1)
        }));
        if let Some(&free) = solvable.iter().rfind(|&&variable| self.axis(variable).is_none()) {
            return Some(free);
        }
        let reduced = self.without_zeros(polynomial, work).filter(|p| p.degree() == 1)?;
        if fact.sign == Sign::Zero {
            return reduced.variables().pop_last().filter(|variable| solvable.contains(variable));
        }
        // t − (terms that are not negative) ≥ 0 implies t ≥ 0, and so can take its place.
        let (term, _) =
            reduced.terms().filter(|(_, value)| value.is_positive()).exactly_one().ok()?;
        let (variable, _) = term.powers().next().filter(|(v, _)| solvable.contains(v))?;
        let strict = |v| self.axis(v).is_some_and(|axis| axis.sign == Sign::Positive);
        let stays_strict = fact.sign == Sign::Positive
            || reduced
                .terms()
                .any(|(other, _)| other != term && other.powers().all(|(v, _)| strict(v)));
        (stays_strict || !strict(variable)).then_some(variable)
    }

    fn change(&mut self, variable: usize, index: usize, work: &Work) -> Option<()> {
        self.axes.insert(variable, index);
        let new_from_old = self.facts[index].polynomial.clone();
        if new_from_old == Polynomial::variable(variable) {
            return Some(());
        }
        let slope = new_from_old.coefficient(&Monomial::power(variable, 1));
        let rest = new_from_old.coefficient_in(variable, 0);
        let old_from_new = (Polynomial::variable(variable) - rest).scale(&(Rational::ONE / slope));
        for fact in self.facts.iter_mut().filter(|fact| fact.polynomial.degree_in(variable) > 0) {
            fact.polynomial = fact.polynomial.substitute(variable, &old_from_new, work)?;
        }
        self.steps.push(Step { variable, new_from_old, old_from_new });
        Some(())
    }

    /// weight · monomial · a product of facts, if the monomial cannot be negative.
    pub(super) fn summand(
        &self,
        weight: Rational,
        monomial: &Monomial,
        mut facts: Vec<(usize, u32)>,
    ) -> Option<Summand> {
        let mut root = Monomial::default();
        for (variable, exponent) in monomial.powers() {
            match self.axis(variable) {
                Some(axis) => facts.push((axis.id, exponent)),
                None if exponent % 2 == 0 => root = root.with_exponent(variable, exponent / 2),
                None => return None,
            }
        }
        Some(Summand::Product { weight, root: root.into(), facts })
    }

    pub(super) fn new_polynomial(
        &self,
        polynomial: &Polynomial,
        work: &Work,
    ) -> Option<Polynomial> {
        let changed = self.steps.iter().try_fold(polynomial.clone(), |polynomial, step| {
            polynomial.substitute(step.variable, &step.old_from_new, work)
        })?;
        self.without_zeros(&changed, work)
    }

    pub(super) fn old_polynomial(
        &self,
        polynomial: &Polynomial,
        work: &Work,
    ) -> Option<Polynomial> {
        self.steps.iter().rev().try_fold(polynomial.clone(), |polynomial, step| {
            polynomial.substitute(step.variable, &step.new_from_old, work)
        })
    }

    pub(super) fn old_point(&self, mut point: Vec<Rational>, work: &Work) -> Option<Vec<Rational>> {
        for step in self.steps.iter().rev() {
            point[step.variable] = step.old_from_new.at(&point, work)?;
        }
        Some(point)
    }

    /// Carries an identity among the other facts back to the original variables.
    pub(super) fn old_identity(&self, mut identity: Identity, work: &Work) -> Option<Identity> {
        let mut zeros = self.axes.keys().filter_map(|&variable| {
            self.axis(variable).filter(|axis| axis.sign == Sign::Zero).map(|axis| (variable, axis))
        });
        if zeros.clone().next().is_some() {
            let sum = positive_sum(&identity, &self.facts, work)?;
            zeros.try_fold(sum, |sum, (variable, axis)| {
                let rest = sum.coefficient_in(variable, 0);
                let factor = (&rest - sum).over(&axis.polynomial, work)?;
                identity.extend(
                    (!factor.is_zero()).then_some(Summand::Multiple { factor, fact: axis.id }),
                );
                Some(rest)
            })?;
        }
        for summand in &mut identity {
            let (Summand::Product { root: part, .. } | Summand::Multiple { factor: part, .. }) =
                summand;
            if part.degree() > 0 {
                *part = self.old_polynomial(part, work)?;
            }
        }
        Some(identity)
    }
}
