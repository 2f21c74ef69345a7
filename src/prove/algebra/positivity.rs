//! Ways to see that one fact has the wrong sign wherever the coordinates have theirs.

use itertools::Itertools;

use super::coordinates::Coordinates;
use super::identity::{Identity, Summand};
use super::problem::{Fact, Sign};
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};
use crate::prove::floats::Terms;

const POLYA_EXPONENT: usize = 24;
const DRAWS: usize = 24;

/// A fact that is to be contradicted, times ±1 if it is an equation.
pub(super) struct Target<'a> {
    system: &'a Coordinates,
    fact: &'a Fact,
    factor: Rational,
}

impl Coordinates {
    pub(super) fn targets(&self) -> impl Iterator<Item = Target<'_>> {
        self.others.iter().rev().flat_map(move |fact| {
            let factors: &[i64] = if fact.sign == Sign::Zero { &[1, -1] } else { &[1] };
            factors.iter().map(move |&factor| Target { system: self, fact, factor: factor.into() })
        })
    }
}

impl Target<'_> {
    /// What must be shown not to be negative.
    fn opposite(&self) -> Polynomial {
        self.fact.polynomial.scale(&-&self.factor)
    }

    /// The same, unless floats show that it takes other facts than the coordinates' signs.
    fn promising_opposite(&self, work: &Work) -> Option<Polynomial> {
        let opposite = self.opposite();
        let terms = Terms::new(&opposite, |variable| variable);
        work.spend(DRAWS * terms.steps())?;
        let mut random = fastrand::Rng::with_seed(0);
        let last = opposite.variables().pop_last()?;
        let mut is_negative_somewhere = || {
            let value = |variable| {
                let size = (6.0 * random.f64() - 3.0).exp();
                if self.system.axis(variable).is_none() && random.bool() { -size } else { size }
            };
            terms.at(&(0..=last).map(value).collect_vec()).relative() < -1e-9
        };
        (!(0..DRAWS).any(|_| is_negative_somewhere())).then_some(opposite)
    }

    /// The identity multiplier · fact + squares + rest = 0, if no term of the rest can be negative.
    fn identity(
        &self,
        multiplier: &Polynomial,
        squares: Identity,
        rest: &Polynomial,
    ) -> Option<Identity> {
        if rest.terms().any(|(_, value)| value.is_negative()) {
            return None;
        }
        let summands = |polynomial: &Polynomial, facts: Vec<(usize, u32)>| {
            let summand = |(term, value): (_, &Rational)| {
                self.system.summand(value.clone(), term, facts.clone())
            };
            polynomial.terms().map(summand).collect::<Option<Identity>>()
        };
        let own = match self.fact.sign {
            Sign::Zero => vec![Summand::Multiple {
                factor: multiplier.scale(&self.factor),
                fact: self.fact.id,
            }],
            _ => summands(multiplier, vec![(self.fact.id, 1)])?,
        };
        let identity = [own, squares, summands(rest, vec![])?].concat();
        identity.iter().any(|summand| summand.is_positive(&self.system.facts)).then_some(identity)
    }

    pub(super) fn by_coefficients(&self) -> Option<Identity> {
        self.identity(&Polynomial::one(), vec![], &self.opposite())
    }

    /// Completes one square after another. This finds every quadratic that is never negative.
    pub(super) fn by_squares(&self, work: &Work) -> Option<Identity> {
        let (mut rest, mut squares) = (self.promising_opposite(work)?, Vec::new());
        loop {
            work.spend(rest.len() * rest.len())?;
            let (weight, root) = square_in_a_variable(&rest).or_else(|| square_of_terms(&rest))?;
            rest = rest - root.pow(2, work)?.scale(&weight);
            squares.push(Summand::Product { weight, root, facts: vec![] });
            if let Some(identity) = self.identity(&Polynomial::one(), squares.clone(), &rest) {
                return Some(identity);
            }
        }
    }

    /// Pólya (1928): a form that is positive on the simplex has positive coefficients once it is
    /// multiplied by a high enough power of the sum of its variables.
    pub(super) fn by_polya(&self, work: &Work) -> Option<Identity> {
        let mut rest = self.promising_opposite(work)?;
        let power = |v| Monomial::power(v, if self.system.axis(v).is_some() { 1 } else { 2 });
        let mut terms = Vec::from_iter(rest.variables().into_iter().map(power));
        if !rest.terms().map(|(term, _)| term.degree()).all_equal() {
            terms.push(Monomial::default());
        }
        // No multiplier changes the sign of the first or the last coefficient.
        if rest.degree() < 2
            || rest.terms().next()?.1.is_negative()
            || rest.terms().next_back()?.1.is_negative()
        {
            return None;
        }
        let sum: Polynomial = terms.into_iter().map(|term| (term, Rational::ONE)).collect();
        let mut multiplier = Polynomial::one();
        for _ in 0..POLYA_EXPONENT {
            (multiplier, rest) = (multiplier.times(&sum, work)?, rest.times(&sum, work)?);
            if rest.terms().all(|(_, value)| value.is_positive()) {
                return self.identity(&multiplier, vec![], &rest);
            }
        }
        None
    }
}

/// The square that takes up every term with some variable, in which the polynomial is quadratic.
fn square_in_a_variable(polynomial: &Polynomial) -> Option<(Rational, Polynomial)> {
    polynomial.variables().into_iter().find_map(|variable| {
        let weight = polynomial.coefficient_in(variable, 2).as_constant()?;
        (polynomial.degree_in(variable) == 2 && weight.is_positive()).then(|| {
            let shift = polynomial.coefficient_in(variable, 1);
            let shift = shift.scale(&(Rational::new(1, 2) / &weight));
            (weight, Polynomial::variable(variable) + shift)
        })
    })
}

/// The square that takes up a term m², and each term mn for which there is a later term n².
fn square_of_terms(polynomial: &Polynomial) -> Option<(Rational, Polynomial)> {
    let positive = polynomial.terms().rev().filter(|(_, value)| value.is_positive());
    let roots = Vec::from_iter(positive.filter_map(|(term, value)| Some((term.sqrt()?, value))));
    roots.iter().enumerate().find_map(|(index, (first, weight))| {
        let share = |(other, _): &(Monomial, _)| {
            (other.clone(), polynomial.coefficient(&first.times(other)) / (*weight + *weight))
        };
        let shift: Polynomial = roots[index + 1..].iter().map(share).collect();
        (!shift.is_zero()).then(|| ((*weight).clone(), shift + Polynomial::from(first.clone())))
    })
}
