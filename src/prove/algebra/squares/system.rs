//! Homogeneous facts in the variables 0, 1, …, among which an identity is sought.

use itertools::Itertools;

use super::super::identity::{Identity, Summand};
use super::super::problem::Sign;
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// An identity refers to a premise by its place in the system.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Premise {
    pub(super) polynomial: Polynomial,
    pub(super) sign: Sign,
    /// That it is not negative adds nothing to the others. It serves only because it is positive.
    pub(super) is_implied: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct System {
    pub(super) variables: usize,
    /// The first is the unit: a positive form, which makes up a product's degree.
    pub(super) premises: Vec<Premise>,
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
        self.premises.iter().position(|premise| premise.axis() == Some(variable))
    }

    pub(super) fn degree(&self) -> u32 {
        self.premises.iter().map(|premise| premise.polynomial.degree()).max().unwrap_or(0)
    }

    pub(super) fn degree_of(&self, factors: &[usize]) -> u32 {
        factors.iter().map(|&index| self.premises[index].polynomial.degree()).sum()
    }

    pub(super) fn product(&self, factors: &[usize], work: &Work) -> Option<Polynomial> {
        let mut factors = factors.iter().map(|&index| &self.premises[index].polynomial);
        factors.try_fold(Polynomial::one(), |product, factor| product.times(factor, work))
    }

    /// The places of the premises that pass a test.
    pub(super) fn places(&self, test: impl Fn(&Premise) -> bool) -> Vec<usize> {
        self.premises.iter().positions(test).collect()
    }

    /// The monomials of one degree, unless they are more than the work allows.
    pub(super) fn monomials(&self, degree: u32, work: &Work) -> Option<Vec<Monomial>> {
        let lists = (0..self.variables).combinations_with_replacement(degree as usize);
        let monomial = |list: Vec<usize>| {
            work.spend(1 + list.len() / 2)?;
            let powers = list.into_iter().dedup_with_count();
            Some(powers.fold(Monomial::default(), |it, (n, v)| it.with_exponent(v, n as u32)))
        };
        lists.map(monomial).collect()
    }

    /// The identity, if a strict premise has only terms that cannot be positive.
    pub(super) fn by_coefficients(&self) -> Option<Identity> {
        let opposite = |(term, value): (&Monomial, &Rational)| {
            let (mut root, mut facts) = (Monomial::default(), Vec::new());
            for (variable, power) in term.powers() {
                root = root.with_exponent(variable, power / 2);
                if power % 2 == 1 {
                    facts.push((self.axis(variable)?, 1));
                }
            }
            value.is_negative().then(|| Summand::Product {
                weight: -value,
                root: root.into(),
                facts,
            })
        };
        self.places(|premise| premise.sign == Sign::Positive).into_iter().find_map(|index| {
            let own = Summand::product(Rational::ONE, vec![(index, 1)]);
            self.premises[index].polynomial.terms().map(opposite).chain([Some(own)]).collect()
        })
    }
}
