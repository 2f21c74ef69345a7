//! Homogeneous facts in the variables 0, 1, …, among which an identity is sought.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::super::identity::{Identity, Summand};
use super::super::problem::Sign;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

const MONOMIALS: usize = 20_000;

/// An identity refers to a premise by its place in the system.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Premise {
    pub(super) polynomial: Polynomial,
    pub(super) sign: Sign,
    /// That it is not negative adds nothing to the others. It serves only because it is positive.
    pub(super) is_implied: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct System {
    pub(super) variables: usize,
    pub(super) premises: Vec<Premise>,
    /// So many premises at the start are positive forms that make up a product's degree.
    pub(super) units: usize,
    /// Disjoint sets of variables, in each of which the premises are homogeneous too.
    pub(super) cones: Vec<BTreeSet<usize>>,
}

impl Premise {
    /// The variable of which this says that it is not negative.
    pub(super) fn axis(&self) -> Option<usize> {
        let variable = self.polynomial.variables().pop_first()?;
        (self.sign != Sign::Zero && self.polynomial == Polynomial::variable(variable))
            .then_some(variable)
    }
}

impl System {
    pub(super) fn axis(&self, variable: usize) -> Option<usize> {
        self.premises.iter().rposition(|premise| premise.axis() == Some(variable))
    }

    pub(super) fn used(&self) -> BTreeSet<usize> {
        self.premises.iter().flat_map(|premise| premise.polynomial.variables()).collect()
    }

    /// A strict premise that fails if all these variables are zero.
    pub(super) fn excluding_origin(&self, cone: &BTreeSet<usize>) -> Option<usize> {
        self.premises.iter().rposition(|premise| {
            let mut terms = premise.polynomial.terms();
            premise.sign == Sign::Positive
                && terms.all(|(term, _)| term.powers().any(|(it, _)| cone.contains(&it)))
        })
    }

    /// The degree of a monomial in each cone, and then in the other variables.
    pub(super) fn grade(&self, monomial: &Monomial) -> Vec<u32> {
        let degree = |cone: &BTreeSet<usize>| cone.iter().map(|&it| monomial.exponent(it)).sum();
        let mut grade: Vec<u32> = self.cones.iter().map(degree).collect();
        grade.push(monomial.degree() - grade.iter().sum::<u32>());
        grade
    }

    /// A monomial of the same grade as a product of premises.
    pub(super) fn lead(&self, factors: &[usize]) -> Monomial {
        let leads =
            factors.iter().filter_map(|&it| self.premises[it].polynomial.terms().next_back());
        leads.fold(Monomial::default(), |product, (lead, _)| product.times(lead))
    }

    pub(super) fn degree(&self) -> u32 {
        self.premises.iter().map(|premise| premise.polynomial.degree()).max().unwrap_or(0)
    }

    pub(super) fn degree_of(&self, factors: &[usize]) -> u32 {
        let leads = factors.iter().filter_map(|&it| self.premises[it].polynomial.terms().next());
        leads.map(|(lead, _)| lead.degree()).sum()
    }

    pub(super) fn product(&self, factors: &[usize], work: &Work) -> Option<Polynomial> {
        let mut factors = factors.iter().map(|&index| &self.premises[index].polynomial);
        factors.try_fold(Polynomial::one(), |product, factor| product.times(factor, work))
    }

    /// The places of the premises that pass a test.
    pub(super) fn places(&self, test: impl Fn(&Premise) -> bool) -> Vec<usize> {
        self.premises.iter().positions(test).collect()
    }

    /// The monomials of one degree, unless they are too many.
    pub(super) fn monomials(&self, degree: u32, work: &Work) -> Option<Vec<Monomial>> {
        let lists = (0..self.variables).combinations_with_replacement(degree as usize);
        let monomial = |list: Vec<usize>| {
            work.spend(1 + list.len() / 2)?;
            let powers = list.into_iter().dedup_with_count();
            Some(powers.fold(Monomial::default(), |it, (n, v)| it.with_exponent(v, n as u32)))
        };
        let all = lists.take(MONOMIALS).map(monomial).collect::<Option<Vec<_>>>()?;
        (all.len() < MONOMIALS).then_some(all)
    }

    /// The terms of a polynomial as summands, if none can be negative.
    pub(super) fn evident(&self, polynomial: &Polynomial) -> Option<Identity> {
        let summand = |(term, value): (&Monomial, &Rational)| {
            let (mut root, mut facts) = (Monomial::default(), Vec::new());
            for (variable, power) in term.powers() {
                root = root.with_exponent(variable, power / 2);
                if power % 2 == 1 {
                    facts.push((self.axis(variable)?, 1));
                }
            }
            let weight = Some(value.clone()).filter(Rational::is_positive)?;
            Some(Summand::Product { weight, root: root.into(), facts })
        };
        polynomial.terms().map(summand).collect()
    }

    /// The identity, if a strict premise has only terms that cannot be positive.
    pub(super) fn by_coefficients(&self) -> Option<Identity> {
        self.places(|premise| premise.sign == Sign::Positive).into_iter().find_map(|index| {
            let mut identity = self.evident(&-&self.premises[index].polynomial)?;
            identity.push(Summand::product(Rational::ONE, vec![(index, 1)]));
            Some(identity)
        })
    }
}
