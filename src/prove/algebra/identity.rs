//! Identities which show that some facts cannot hold together.

use super::problem::{Fact, Sign};
use crate::Rational;
use crate::poly::{Polynomial, Work};

#[derive(Clone, Debug)]
pub(super) enum Summand {
    /// `weight` · `root`² · powers of facts, with a positive weight: it is not negative.
    Product { weight: Rational, root: Polynomial, facts: Vec<(usize, u32)> },
    /// Any multiple of a fact that is zero.
    Multiple { factor: Polynomial, fact: usize },
}

impl Summand {
    pub(super) fn product(weight: Rational, facts: Vec<(usize, u32)>) -> Self {
        Self::Product { weight, root: Polynomial::one(), facts }
    }

    pub(super) fn facts(&self) -> Vec<usize> {
        match self {
            Self::Product { facts, .. } => facts.iter().map(|&(id, _)| id).collect(),
            Self::Multiple { fact, .. } => vec![*fact],
        }
    }

    /// The polynomial, and its sign wherever the facts hold.
    pub(super) fn expand(&self, known: &[Fact], work: &Work) -> Option<(Polynomial, Sign)> {
        let find = |id: usize| known.iter().find(|fact| fact.id == id);
        match self {
            Self::Multiple { factor, fact } => {
                let fact = find(*fact).filter(|fact| fact.sign == Sign::Zero)?;
                Some((factor.times(&fact.polynomial, work)?, Sign::Zero))
            }
            Self::Product { weight, root, facts } => {
                let mut product = weight.is_positive().then(|| root.scale(weight))?;
                product = product.times(root, work)?;
                for &(id, exponent) in facts {
                    product = product.times(&find(id)?.polynomial.pow(exponent, work)?, work)?;
                }
                Some((
                    product,
                    if self.is_positive(known) { Sign::Positive } else { Sign::NonNegative },
                ))
            }
        }
    }

    pub(super) fn is_positive(&self, known: &[Fact]) -> bool {
        let Self::Product { root, facts, .. } = self else { return false };
        let positive = |id| known.iter().any(|fact| fact.id == id && fact.sign == Sign::Positive);
        root.as_constant().is_some_and(|root| !root.is_zero())
            && facts.iter().all(|&(id, _)| positive(id))
    }
}

/// Summands that add up to zero, although none is negative and one is positive.
pub(super) type Identity = Vec<Summand>;

/// The sum of the summands, if one of them is positive.
pub(super) fn positive_sum(
    summands: &[Summand],
    known: &[Fact],
    work: &Work,
) -> Option<Polynomial> {
    let (mut sum, mut positive) = (Polynomial::default(), false);
    for summand in summands {
        let (polynomial, sign) = summand.expand(known, work)?;
        sum.extend(polynomial.terms().map(|(monomial, value)| (monomial.clone(), value.clone())));
        positive |= sign == Sign::Positive;
    }
    positive.then_some(sum)
}

/// The identity, if it is one. Nothing that finds identities has to be trusted.
pub(super) fn confirmed(identity: Identity, known: &[Fact], work: &Work) -> Option<Identity> {
    positive_sum(&identity, known, work)?.is_zero().then_some(identity)
}
