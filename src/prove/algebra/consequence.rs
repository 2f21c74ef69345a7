//! Sums and products of facts, which keep the reason for their sign.

use itertools::Itertools;

use super::identity::{Identity, Summand};
use super::problem::{Fact, Sign};
use crate::Rational;
use crate::poly::{Polynomial, Work};

/// A polynomial that has a sign because it is the sum of these summands.
#[derive(Clone, Debug)]
pub(super) struct Consequence {
    pub(super) polynomial: Polynomial,
    pub(super) sign: Sign,
    pub(super) summands: Identity,
    /// The part of the polynomial that the multiples of equations add up to.
    vanishing: Polynomial,
}

impl Consequence {
    pub(super) fn zero() -> Self {
        let polynomial = Polynomial::default();
        Self { vanishing: polynomial.clone(), polynomial, sign: Sign::Zero, summands: vec![] }
    }

    /// For a positive number.
    pub(super) fn constant(value: Rational) -> Self {
        let summands = vec![Summand::product(value.clone(), vec![])];
        Self { polynomial: value.into(), sign: Sign::Positive, summands, ..Self::zero() }
    }

    pub(super) fn one() -> Self {
        Self::constant(Rational::ONE)
    }

    pub(super) fn square(root: &Polynomial, work: &Work) -> Option<Self> {
        let summand = Summand::Product { weight: Rational::ONE, root: root.clone(), facts: vec![] };
        let polynomial = root.times(root, work)?;
        Some(Self { polynomial, sign: Sign::NonNegative, summands: vec![summand], ..Self::zero() })
    }

    pub(super) fn of(fact: &Fact) -> Self {
        Self::scaled(fact, Rational::ONE)
    }

    /// The weight must be positive, unless the fact is an equation.
    pub(super) fn scaled(fact: &Fact, weight: Rational) -> Self {
        let polynomial = fact.polynomial.scale(&weight);
        if fact.sign != Sign::Zero {
            let summands = vec![Summand::product(weight, vec![(fact.id, 1)])];
            return Self { polynomial, sign: fact.sign, summands, ..Self::zero() };
        }
        let summands = vec![Summand::Multiple { factor: weight.into(), fact: fact.id }];
        Self { vanishing: polynomial.clone(), polynomial, sign: Sign::Zero, summands }
    }

    /// Any multiple of what is zero.
    pub(super) fn multiple(&self, factor: &Polynomial, work: &Work) -> Option<Self> {
        let polynomial =
            (self.sign == Sign::Zero).then(|| self.polynomial.times(factor, work))??;
        let summands = self.multiples(factor, work)?;
        Some(Self { vanishing: polynomial.clone(), polynomial, sign: Sign::Zero, summands })
    }

    fn multiples(&self, by: &Polynomial, work: &Work) -> Option<Identity> {
        let multiples = self.summands.iter().filter_map(|summand| match summand {
            Summand::Multiple { factor, fact } if !by.is_zero() => Some((factor, *fact)),
            _ => None,
        });
        multiples
            .map(|(factor, fact)| Some(Summand::Multiple { factor: factor.times(by, work)?, fact }))
            .collect()
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let sign = match (self.sign, other.sign) {
            (Sign::Positive, _) | (_, Sign::Positive) => Sign::Positive,
            (Sign::Zero, Sign::Zero) => Sign::Zero,
            _ => Sign::NonNegative,
        };
        Self {
            polynomial: &self.polynomial + &other.polynomial,
            sign,
            summands: [&self.summands[..], &other.summands].concat(),
            vanishing: &self.vanishing + &other.vanishing,
        }
    }

    pub(super) fn times(&self, other: &Self, work: &Work) -> Option<Self> {
        work.spend(self.summands.len() * other.summands.len())?;
        let own_products = &self.polynomial - &self.vanishing;
        let mut summands = self.multiples(&other.polynomial, work)?;
        summands.extend(other.multiples(&own_products, work)?);
        for pair in self.summands.iter().cartesian_product(&other.summands) {
            if let (
                Summand::Product { weight, root, facts },
                Summand::Product { weight: other_weight, root: other_root, facts: other_facts },
            ) = pair
            {
                summands.push(Summand::Product {
                    weight: weight * other_weight,
                    root: root.times(other_root, work)?,
                    facts: [&facts[..], other_facts].concat(),
                });
            }
        }
        let sign = match (self.sign, other.sign) {
            (Sign::Zero, _) | (_, Sign::Zero) => Sign::Zero,
            (Sign::Positive, Sign::Positive) => Sign::Positive,
            _ => Sign::NonNegative,
        };
        let vanishing = self.vanishing.times(&other.polynomial, work)?
            + other.vanishing.times(&own_products, work)?;
        let polynomial = self.polynomial.times(&other.polynomial, work)?;
        Some(Self { polynomial, sign, summands, vanishing })
    }

    pub(super) fn pow(&self, exponent: u32, work: &Work) -> Option<Self> {
        (0..exponent).try_fold(Self::one(), |power, _| power.times(self, work))
    }

    /// xⁿ − yⁿ, where this is x − y. It is (x − y)·Σ xⁱyⁿ⁻¹⁻ⁱ, by Horner's scheme.
    pub(super) fn difference_of_powers(&self, y: &Self, n: u32, work: &Work) -> Option<Self> {
        let x = self.plus(y);
        let mut sum = Self::one();
        for exponent in 1..n {
            sum = sum.times(&x, work)?.plus(&y.pow(exponent, work)?);
        }
        self.times(&sum, work)
    }

    /// The same sign for a polynomial that differs from this by a multiple of an equation.
    pub(super) fn modulo(&self, equation: &Fact, target: &Polynomial, work: &Work) -> Option<Self> {
        let factor = (target - &self.polynomial).over(&equation.polynomial, work)?;
        Some(self.plus(&Self::of(equation).multiple(&factor, work)?))
    }

    /// The summands, if they add up to zero although one is positive.
    pub(super) fn absurd(self) -> Option<Identity> {
        (self.sign == Sign::Positive && self.polynomial.is_zero()).then_some(self.summands)
    }
}
