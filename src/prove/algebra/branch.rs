//! What is assumed in one case.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::consequence::Consequence;
use super::contradiction::Split;
use super::identity::Identity;
use super::problem::{Fact, Node, Problem, Sign};
use crate::poly::Polynomial;

/// A disjunction which says that a polynomial is not zero.
#[derive(Clone, Debug)]
pub(super) struct NonZero {
    pub(super) node: usize,
    pub(super) polynomial: Polynomial,
}

#[derive(Clone, Default)]
pub(super) struct Branch {
    /// What the methods work on. The negated goal tends to be last.
    pub(super) facts: Vec<Fact>,
    /// Facts that add little or nothing to those. They give signs, and a point must meet them.
    pub(super) spare: Vec<Fact>,
    /// These are split only when that is seen to matter.
    pub(super) nonzero: Vec<NonZero>,
    pub(super) disjunctions: Vec<usize>,
    /// Facts that were spare until a point broke them.
    pub(super) needed: BTreeSet<usize>,
    /// Divisors whose sign has been sought.
    pub(super) examined: BTreeSet<Polynomial>,
    /// No node or fact has this number, or a higher one.
    pub(super) next_id: usize,
    pub(super) depth: usize,
    /// How many splits were guesses.
    pub(super) guesses: usize,
    /// Whether this is a part of one method's attempt, on which others may follow.
    pub(super) is_attempt: bool,
}

impl Branch {
    pub(super) fn new(problem: &Problem) -> Self {
        Self { next_id: problem.nodes.len(), ..Self::default() }.assuming(problem, problem.root())
    }

    pub(super) fn assuming(&self, problem: &Problem, node: usize) -> Self {
        let mut branch = Self { depth: self.depth + 1, ..self.clone() };
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            match &problem.nodes[node] {
                Node::Fact(fact) => branch.facts.push(fact.clone()),
                Node::All(members) => pending.extend(members.iter().rev()),
                Node::Any(members) => match problem.excluded_zero(members) {
                    Some(polynomial) => {
                        branch.nonzero.push(NonZero { node, polynomial: polynomial.clone() });
                    }
                    None => branch.disjunctions.push(node),
                },
            }
        }
        branch
    }

    /// Adds a fact under a new number. The caller accounts for it in the proof.
    pub(super) fn add(&mut self, polynomial: Polynomial, sign: Sign) -> Fact {
        let fact = Fact { id: self.next_id, polynomial, sign };
        self.next_id += 1;
        self.facts.push(fact.clone());
        fact
    }

    pub(super) fn cases(&self, split: &Split) -> Vec<Self> {
        let conditions = match split {
            Split::Signs(p) => {
                vec![(p.clone(), Sign::Positive), (p.clone(), Sign::Zero), (-p, Sign::Positive)]
            }
            Split::Halves(p) => vec![(p.clone(), Sign::Positive), (-p, Sign::NonNegative)],
        };
        let case = |(polynomial, sign)| {
            let mut case = Self { depth: self.depth + 1, ..self.clone() };
            case.add(polynomial, sign);
            case
        };
        conditions.into_iter().map(case).collect()
    }

    pub(super) fn remove(&mut self, id: usize) -> Option<Fact> {
        let mut lists = [&mut self.facts, &mut self.spare].into_iter();
        lists.find_map(|list| list.extract_if(.., |fact| fact.id == id).next())
    }

    pub(super) fn set_aside(&mut self, id: usize) {
        let fact = self.remove(id);
        self.spare.extend(fact);
    }

    pub(super) fn held(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter().chain(&self.spare)
    }

    pub(super) fn holds(&self, id: usize) -> bool {
        self.disjunctions.contains(&id)
            || self.held().any(|fact| fact.id == id)
            || self.nonzero.iter().any(|nonzero| nonzero.node == id)
    }

    /// The facts in which a variable occurs.
    pub(super) fn about(&self, variable: usize) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(move |fact| fact.polynomial.degree_in(variable) > 0)
    }

    pub(super) fn variables(&self) -> BTreeSet<usize> {
        self.facts.iter().flat_map(|fact| fact.polynomial.variables()).collect()
    }

    /// That a polynomial is not negative, or more, if it is a number or a multiple of a fact.
    pub(super) fn shows(&self, polynomial: &Polynomial) -> Option<Consequence> {
        if let Some(value) = polynomial.as_constant() {
            let zero = value.is_zero().then(Consequence::zero);
            return zero.or_else(|| value.is_positive().then(|| Consequence::constant(value)));
        }
        let multiples = self.held().filter_map(|fact| {
            let weight = polynomial.ratio_to(&fact.polynomial)?;
            (weight.is_positive() || fact.sign == Sign::Zero).then_some((fact, weight))
        });
        let (fact, weight) = multiples.min_by_key(|(fact, _)| fact.sign == Sign::NonNegative)?;
        Some(Consequence::scaled(fact, weight))
    }

    /// That the polynomial or its negative is positive, or that it is zero.
    pub(super) fn shows_exactly(&self, polynomial: &Polynomial) -> Option<Consequence> {
        let exact = |side: &Polynomial| self.shows(side).filter(|it| it.sign != Sign::NonNegative);
        exact(polynomial).or_else(|| exact(&-polynomial))
    }

    /// The contradiction, if a strict fact is the opposite of another fact.
    pub(super) fn clash(&self) -> Option<Identity> {
        self.held().filter(|fact| fact.sign == Sign::Positive).find_map(|fact| {
            let mut others = self.held().filter(|other| other.id != fact.id);
            others.find_map(|other| {
                let weight = -fact.polynomial.ratio_to(&other.polynomial)?;
                let is_opposite = weight.is_positive() || other.sign == Sign::Zero;
                is_opposite
                    .then(|| Consequence::of(fact).plus(&Consequence::scaled(other, weight)))?
                    .absurd()
            })
        })
    }

    /// The parts that share no variable, with the one that has the last fact first.
    pub(super) fn components(&self) -> Vec<(BTreeSet<usize>, Self)> {
        let nonzero = self.nonzero.iter().map(|nonzero| &nonzero.polynomial);
        let held = self.spare.iter().chain(&self.facts).map(|fact| &fact.polynomial);
        let mut groups: Vec<BTreeSet<usize>> = Vec::new();
        for mut group in nonzero.chain(held).map(Polynomial::variables).filter(|v| !v.is_empty()) {
            let joined = groups.extract_if(.., |other| !other.is_disjoint(&group)).collect_vec();
            group.extend(joined.into_iter().flatten());
            groups.push(group);
        }
        let part = |group: BTreeSet<usize>| {
            let is_inside = |polynomial: &Polynomial| polynomial.variables().is_subset(&group);
            let mut part = self.clone();
            part.facts.retain(|fact| is_inside(&fact.polynomial));
            part.spare.retain(|fact| is_inside(&fact.polynomial));
            part.nonzero.retain(|nonzero| is_inside(&nonzero.polynomial));
            (group, part)
        };
        groups.into_iter().rev().map(part).collect()
    }
}
