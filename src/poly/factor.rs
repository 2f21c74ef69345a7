//! The factors that greatest common divisors reveal. They need not be irreducible.

use std::collections::BTreeMap;

use super::{Monomial, Polynomial, Work};
use crate::Rational;

/// What one attempt to split a polynomial may cost.
const SPLIT_STEPS: u64 = 100_000;

/// Primitive polynomials that are not constant, each with its exponent.
pub(crate) type Factors = BTreeMap<Polynomial, u32>;

impl Polynomial {
    /// A constant and factors whose product is the polynomial. Less work gives coarser factors.
    pub(crate) fn factors(&self, work: &Work) -> (Rational, Factors) {
        let (constant, mut rest) = self.primitive();
        let mut factors = Factors::new();
        for variable in self.variables() {
            let exponents = rest.terms().map(|(monomial, _)| monomial.exponent(variable));
            let Some(common @ 1..) = exponents.min() else { continue };
            factors.insert(Self::variable(variable), common);
            let lower =
                |term: &Monomial| term.with_exponent(variable, term.exponent(variable) - common);
            rest = rest.terms().map(|(term, value)| (lower(term), value.clone())).collect();
        }
        let mut pending = vec![rest];
        while let Some(part) = pending.pop() {
            if part.degree() == 0 {
                continue;
            }
            // By Gauss's lemma the cofactor of a primitive factor is primitive too.
            match work.share(SPLIT_STEPS, |work| part.split(work)) {
                Some(parts) => pending.extend(parts),
                None => *factors.entry(part).or_default() += 1,
            }
        }
        (constant, factors)
    }

    /// Two proper factors: the derivative shares those that repeat or that lack its variable.
    fn split(&self, work: &Work) -> Option<[Self; 2]> {
        if self.degree() < 2 {
            return None;
        }
        let variables = self.variables();
        let contents = variables.iter().map(|&variable| self.content_in(variable, work));
        let repeated = variables.first().into_iter().map(|&v| self.gcd(&self.derivative(v), work));
        let factor = contents.chain(repeated).flatten().find(|factor| factor.degree() > 0)?;
        Some([self.over(&factor, work)?, factor])
    }

    /// The greatest divisor in which the variable does not occur.
    fn content_in(&self, variable: usize, work: &Work) -> Option<Self> {
        let degree = self.degree_in(variable);
        work.spend(self.len() * (1 + degree as usize))?;
        let mut parts = Vec::from_iter((0..=degree).map(|n| self.coefficient_in(variable, n)));
        parts.sort_by_key(Self::len);
        parts.iter().try_fold(Self::default(), |common, part| common.gcd(part, work))
    }

    /// The primitive greatest common divisor, by pseudo-remainders in one variable at a time.
    pub(crate) fn gcd(&self, other: &Self, work: &Work) -> Option<Self> {
        if self.is_zero() || other.is_zero() {
            return Some((self + other).primitive().1);
        }
        let Some(&variable) = self.variables().intersection(&other.variables()).last() else {
            return Some(Self::one());
        };
        let contents = [self.content_in(variable, work)?, other.content_in(variable, work)?];
        let (mut a, mut b) = (self.over(&contents[0], work)?, other.over(&contents[1], work)?);
        while !b.is_zero() {
            let (mut rest, _) = a.pseudo_remainder(&b, variable, work)?;
            if !rest.is_zero() {
                rest = rest.over(&rest.content_in(variable, work)?, work)?.primitive().1;
            }
            (a, b) = (b, rest);
        }
        Some(a.times(&contents[0].gcd(&contents[1], work)?, work)?.primitive().1)
    }

    /// The remainder in one variable, and how often the polynomial was multiplied by the divisor's
    /// leading coefficient on the way.
    pub(crate) fn pseudo_remainder(
        mut self,
        divisor: &Self,
        variable: usize,
        work: &Work,
    ) -> Option<(Self, u32)> {
        let mut times = 0;
        let degree = divisor.degree_in(variable);
        let lead = divisor.coefficient_in(variable, degree);
        while let Some(shift) = self.degree_in(variable).checked_sub(degree)
            && !self.is_zero()
        {
            let top = self.coefficient_in(variable, degree + shift);
            let top = top.times(&Monomial::power(variable, shift).into(), work)?;
            self = self.times(&lead, work)? - top.times(divisor, work)?;
            times += 1;
        }
        Some((self, times))
    }
}
