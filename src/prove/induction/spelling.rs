//! Writes the values of a ring as quantities again.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::quantity::{Fold, Quantity};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck};
use crate::Rational;
use crate::number::Field;
use crate::poly::{Monomial, Polynomial, RationalFunction, Work};

/// For the greatest common divisors in one value.
const CANCELLING_STEPS: u64 = 300_000;

/// The exponents of some generators, which may be negative.
pub(super) type Powers = Vec<(usize, i64)>;

fn times(left: Quantity, right: Quantity) -> Quantity {
    if left == 1.into() { right } else { left * right }
}

/// A numerator over powers of polynomials.
pub(super) fn over<'a>(
    numerator: Polynomial,
    below: impl IntoIterator<Item = (&'a Polynomial, &'a u32)>,
) -> Attempted<RationalFunction> {
    let mut quotient = RationalFunction::from(numerator);
    for (factor, &exponent) in below {
        let reciprocal = RationalFunction::constant(1).divide(&factor.clone().into())?;
        quotient = quotient * reciprocal.pow(exponent.into())?;
    }
    Ok(quotient.normalised().within_limits()?)
}

/// In lowest terms, even where a divisor is a product that has not been taken apart.
pub(super) fn cancelled(value: &RationalFunction) -> Attempted<RationalFunction> {
    let (numerator, below) = value.parts()?;
    let work = &Work::new(CANCELLING_STEPS);
    let mut numerator = numerator.clone();
    let mut rest = Vec::new();
    for (factor, &exponent) in below {
        for mut factor in std::iter::repeat_n(factor.clone(), exponent as usize) {
            if factor.degree() > 1
                && let Some(common) = numerator.gcd(&factor, work)
                && let Some(pair) = numerator.over(&common, work).zip(factor.over(&common, work))
            {
                (numerator, factor) = pair;
            }
            rest.push(factor);
        }
    }
    over(numerator, rest.iter().map(|factor| (factor, &1)))
}

/// A value as a sum of products of powers of the chosen generators, each with its coefficient.
/// A divisor that is more than such a generator stays with the coefficient.
pub(super) fn by_powers(
    value: &RationalFunction,
    is_chosen: impl Fn(usize) -> bool,
) -> Attempted<Vec<(Powers, RationalFunction)>> {
    let (numerator, below) = value.parts()?;
    let chosen = value.variables().into_iter().filter(|&index| is_chosen(index)).collect_vec();
    let mut rest = below.clone();
    let lowest = chosen
        .iter()
        .map(|&index| rest.remove(&Polynomial::variable(index)).unwrap_or(0))
        .collect_vec();
    let mut groups = BTreeMap::<Powers, Polynomial>::new();
    for (monomial, coefficient) in numerator.terms() {
        let power = |(&index, &lowest): (&usize, &u32)| {
            (index, i64::from(monomial.exponent(index)) - i64::from(lowest))
        };
        let powers = chosen.iter().zip(&lowest).map(power).filter(|(_, exponent)| *exponent != 0);
        let others =
            chosen.iter().fold(monomial.clone(), |left, &index| left.with_exponent(index, 0));
        groups.entry(powers.collect()).or_default().add_term(others, coefficient.clone());
    }
    groups.into_iter().map(|(powers, above)| Ok((powers, over(above, &rest)?))).collect()
}

pub(super) fn product_of(powers: &[(usize, i64)]) -> Attempted<RationalFunction> {
    let mut product = RationalFunction::constant(1);
    for &(index, exponent) in powers {
        product = product * RationalFunction::variable(index).pow(exponent)?;
    }
    Ok(product.normalised())
}

fn degree_below(value: &RationalFunction) -> Attempted<u32> {
    Ok(value.parts()?.1.iter().map(|(factor, exponent)| factor.degree() * exponent).sum())
}

impl Ring {
    /// With the generators as they are.
    pub(super) fn quantity(&self, value: &RationalFunction) -> Attempted<Quantity> {
        let (numerator, below) = value.parts()?;
        let divide = |quotient, (factor, &exponent): (&Polynomial, &u32)| {
            quotient / self.polynomial(factor).raised(exponent)
        };
        Ok(below.iter().fold(self.polynomial(numerator), divide))
    }

    fn polynomial(&self, polynomial: &Polynomial) -> Quantity {
        let term = |(monomial, coefficient): (&Monomial, &Rational)| {
            let power = |(index, exponent): (usize, u32)| {
                self.generators[index].quantity.clone().raised(exponent)
            };
            monomial.powers().map(power).fold(coefficient.clone().into(), times)
        };
        polynomial.terms().rev().map(term).tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into())
    }

    /// With as few divisors as can be: n!/n is (n − 1)!, and xⁿ/x is xⁿ⁻¹, which has a value at 0.
    pub(super) fn tidy(&mut self, value: &RationalFunction) -> Attempted<Quantity> {
        let groups =
            by_powers(value, |index| self.generators[index].fold() == Some(Fold::Product))?;
        let mut terms = Vec::new();
        for (powers, coefficient) in groups {
            let mut coefficient = cancelled(&coefficient)?;
            let mut factors = Vec::new();
            for (index, exponent) in powers {
                for _ in 0..exponent.abs() {
                    factors
                        .push((self.absorb(index, exponent.signum(), &mut coefficient)?, exponent));
                }
            }
            let join = |term, (factor, exponent)| {
                if exponent > 0 { times(term, factor) } else { term / factor }
            };
            terms.push(factors.into_iter().fold(self.quantity(&coefficient)?, join));
        }
        Ok(terms.into_iter().tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into()))
    }

    /// Moves the upper end of a product for as long as that takes a divisor from its coefficient.
    fn absorb(
        &mut self,
        index: usize,
        sign: i64,
        coefficient: &mut RationalFunction,
    ) -> Attempted<Quantity> {
        let mut series = self.generators[index].quantity.as_series().or_stuck()?.clone();
        while degree_below(coefficient)? > 0 {
            let moved = series.between(&series.from, &series.to.plus(-sign));
            let Ok(factor) =
                self.value(&series.term_at(if sign > 0 { &series.to } else { &moved.to }))
            else {
                break;
            };
            let rest = cancelled(&(&*coefficient * &factor))?;
            if degree_below(&rest)? >= degree_below(coefficient)? {
                break;
            }
            *coefficient = rest;
            series = moved;
        }
        Ok(series.as_call().unwrap_or_else(|| series.into()))
    }
}
