//! Sparse polynomials in several variables.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Neg, Sub};

use itertools::{EitherOrBoth, Itertools};

use super::work::{Work, product_steps};
use super::{Root, Univariate};
use crate::Rational;
use crate::number::{forward_by_value, integer};

/// No product has a higher degree, which also keeps exponents far from overflow.
pub(super) const MAX_DEGREE: u32 = 1000;

/// The exponent of each variable, without trailing zeros. The order is lexicographic.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Monomial(Vec<u32>);

impl Monomial {
    fn new(mut exponents: Vec<u32>) -> Self {
        while exponents.pop_if(|exponent| *exponent == 0).is_some() {}
        Self(exponents)
    }

    pub(crate) fn power(variable: usize, exponent: u32) -> Self {
        Self::default().with_exponent(variable, exponent)
    }

    pub(crate) fn with_exponent(&self, variable: usize, exponent: u32) -> Self {
        let mut exponents = self.0.clone();
        exponents.resize(exponents.len().max(variable + 1), 0);
        exponents[variable] = exponent;
        Self::new(exponents)
    }

    pub(crate) fn exponent(&self, variable: usize) -> u32 {
        self.0.get(variable).copied().unwrap_or(0)
    }

    pub(crate) fn degree(&self) -> u32 {
        self.0.iter().sum()
    }

    /// The variables that occur, each with its exponent.
    pub(crate) fn powers(&self) -> impl Iterator<Item = (usize, u32)> + '_ {
        self.0.iter().copied().enumerate().filter(|&(_, exponent)| exponent > 0)
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let pairs = self.0.iter().copied().zip_longest(other.0.iter().copied());
        Self(pairs.map(|pair| pair.reduce(Add::add)).collect())
    }

    pub(crate) fn sqrt(&self) -> Option<Self> {
        let halves = self.0.iter().map(|exponent| (exponent % 2 == 0).then_some(exponent / 2));
        halves.collect::<Option<_>>().map(Self)
    }

    fn over(&self, divisor: &Self) -> Option<Self> {
        let exponents = self.0.iter().zip_longest(&divisor.0).map(|pair| match pair {
            EitherOrBoth::Both(own, other) => own.checked_sub(*other),
            EitherOrBoth::Left(own) => Some(*own),
            EitherOrBoth::Right(_) => None,
        });
        exponents.collect::<Option<_>>().map(Self::new)
    }
}

/// A polynomial in normal form: no coefficient is zero, so `==` is equality of functions.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Polynomial(BTreeMap<Monomial, Rational>);

impl Polynomial {
    pub(crate) fn one() -> Self {
        Rational::ONE.into()
    }

    pub(crate) fn variable(variable: usize) -> Self {
        Monomial::power(variable, 1).into()
    }

    pub(crate) fn terms(&self) -> impl DoubleEndedIterator<Item = (&Monomial, &Rational)> + Clone {
        self.0.iter()
    }

    /// The number of terms.
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn coefficient(&self, monomial: &Monomial) -> Rational {
        self.0.get(monomial).cloned().unwrap_or_default()
    }

    pub(crate) fn as_constant(&self) -> Option<Rational> {
        let constant = self.0.keys().all(|monomial| monomial.0.is_empty());
        constant.then(|| self.coefficient(&Monomial::default()))
    }

    pub(crate) fn degree(&self) -> u32 {
        self.0.keys().map(Monomial::degree).max().unwrap_or(0)
    }

    pub(crate) fn degree_in(&self, variable: usize) -> u32 {
        self.0.keys().map(|monomial| monomial.exponent(variable)).max().unwrap_or(0)
    }

    pub(crate) fn variables(&self) -> BTreeSet<usize> {
        self.0.keys().flat_map(Monomial::powers).map(|(variable, _)| variable).collect()
    }

    /// The slope and the offset, if the polynomial has degree 1 and no other variable.
    pub(crate) fn as_line(&self, variable: usize) -> Option<(Rational, Rational)> {
        let slope = self.0.get(&Monomial::power(variable, 1))?;
        let offset = self.coefficient(&Monomial::default());
        (self.len() == 1 + usize::from(!offset.is_zero())).then(|| (slope.clone(), offset))
    }

    /// The number by which `other` is multiplied to give this, if there is one and neither is zero.
    pub(crate) fn ratio_to(&self, other: &Self) -> Option<Rational> {
        if self.len() != other.len() || !self.0.keys().eq(other.0.keys()) {
            return None;
        }
        self.0.values().zip(other.0.values()).map(|(a, b)| a / b).all_equal_value().ok()
    }

    /// The bit length of the longest coefficient.
    pub(crate) fn bits(&self) -> u64 {
        self.0.values().map(Rational::bits).max().unwrap_or(0)
    }

    /// What multiplies `variable^exponent`, as a polynomial in the other variables.
    pub(crate) fn coefficient_in(&self, variable: usize, exponent: u32) -> Self {
        self.terms()
            .filter(|(monomial, _)| monomial.exponent(variable) == exponent)
            .map(|(monomial, value)| (monomial.with_exponent(variable, 0), value.clone()))
            .collect()
    }

    pub(crate) fn add_term(&mut self, monomial: Monomial, value: Rational) {
        match self.0.entry(monomial) {
            Entry::Vacant(_) if value.is_zero() => {}
            Entry::Vacant(place) => drop(place.insert(value)),
            Entry::Occupied(mut place) => {
                *place.get_mut() += value;
                if place.get().is_zero() {
                    place.remove();
                }
            }
        }
    }

    /// `self += factor · monomial · other`.
    pub(crate) fn add_multiple(&mut self, factor: &Rational, monomial: &Monomial, other: &Self) {
        self.extend(other.terms().map(|(term, value)| (term.times(monomial), value * factor)));
    }

    pub(crate) fn scale(&self, factor: &Rational) -> Self {
        self.terms().map(|(monomial, value)| (monomial.clone(), value * factor)).collect()
    }

    pub(crate) fn times(&self, other: &Self, work: &Work) -> Option<Self> {
        if self.degree() + other.degree() > MAX_DEGREE {
            return None;
        }
        let pairs = self.len().saturating_mul(other.len());
        let steps = product_steps(self.bits(), other.bits());
        work.spend(pairs.saturating_mul(steps))?;
        let mut product = Self::default();
        for (monomial, value) in self.terms() {
            work.poll(other.len() * steps)?;
            product.add_multiple(value, monomial, other);
        }
        Some(product)
    }

    pub(crate) fn pow(&self, exponent: u32, work: &Work) -> Option<Self> {
        (0..exponent).try_fold(Self::one(), |power, _| power.times(self, work))
    }

    /// The quotient, if the division leaves no remainder.
    pub(crate) fn over(&self, divisor: &Self, work: &Work) -> Option<Self> {
        let (lead, lead_value) = divisor.0.last_key_value()?;
        let (degree, divisor_bits) = (self.degree(), divisor.bits());
        let (mut rest, mut quotient) = (self.clone(), Self::default());
        while let Some((monomial, value)) = rest.0.last_key_value() {
            let monomial = monomial.over(lead).filter(|monomial| monomial.degree() <= degree)?;
            let value = value / lead_value;
            work.spend(divisor.len() * product_steps(value.bits(), divisor_bits))?;
            rest.add_multiple(&-&value, &monomial, divisor);
            quotient.add_term(monomial, value);
        }
        Some(quotient)
    }

    pub(crate) fn derivative(&self, variable: usize) -> Self {
        let differentiate = |(monomial, value): (&Monomial, &Rational)| {
            let lowered = monomial.exponent(variable).checked_sub(1)?;
            let factor = Rational::from(i64::from(lowered) + 1);
            Some((monomial.with_exponent(variable, lowered), value * factor))
        };
        self.terms().filter_map(differentiate).collect()
    }

    /// Splits off a constant, leaving coprime integer coefficients of which the first is positive.
    pub(crate) fn primitive(&self) -> (Rational, Self) {
        let Some((_, lead)) = self.0.last_key_value() else {
            return (Rational::ZERO, Self::default());
        };
        let size = content(self.0.values());
        let constant = if lead.is_negative() { -size } else { size };
        let primitive = self.scale(&(Rational::ONE / &constant));
        (constant, primitive)
    }

    /// Replaces one variable by a polynomial.
    pub(crate) fn substitute(&self, variable: usize, value: &Self, work: &Work) -> Option<Self> {
        let degree = self.degree_in(variable);
        work.spend(self.len() * (1 + degree as usize))?;
        (0..degree).rev().try_fold(self.coefficient_in(variable, degree), |sum, exponent| {
            Some(sum.times(value, work)? + self.coefficient_in(variable, exponent))
        })
    }

    /// Replaces each variable for which `value` gives a number.
    pub(crate) fn fix<'a>(
        &self,
        value: impl Fn(usize) -> Option<&'a Rational>,
        work: &Work,
    ) -> Option<Self> {
        let mut fixed = Self::default();
        for (monomial, coefficient) in self.terms() {
            let (mut rest, mut product) = (Monomial::default(), coefficient.clone());
            for (variable, exponent) in monomial.powers() {
                let Some(value) = value(variable) else {
                    rest = rest.with_exponent(variable, exponent);
                    continue;
                };
                work.spend(product_steps(product.bits(), value.bits() * u64::from(exponent)))?;
                product *= value.pow(exponent.into()).ok()?;
            }
            fixed.add_term(rest, product);
        }
        Some(fixed)
    }

    pub(crate) fn at(&self, point: &[Rational], work: &Work) -> Option<Rational> {
        self.fix(|variable| point.get(variable), work)?.as_constant()
    }
}

/// The largest number of which all values are whole multiples.
fn content<'a>(values: impl Iterator<Item = &'a Rational>) -> Rational {
    let (numerators, denominators): (Vec<_>, Vec<_>) =
        values.map(|value| (value.numer(), value.denom())).unzip();
    let common = denominators.iter().fold(integer::ONE, |common, next| integer::lcm(&common, next));
    Rational::ratio(integer::gcd(&numerators), common)
}

impl Univariate {
    /// The polynomial, if no other variable occurs in it.
    pub(crate) fn of(polynomial: &Polynomial, variable: usize) -> Option<Self> {
        let alone = polynomial.terms().all(|(term, _)| term.degree() == term.exponent(variable));
        let coefficient = |exponent| polynomial.coefficient(&Monomial::power(variable, exponent));
        alone.then(|| Self::of_rationals(&(0..=polynomial.degree()).map(coefficient).collect_vec()))
    }
}

impl Root {
    /// A polynomial of which this is a root.
    pub(crate) fn polynomial(&self, variable: usize) -> Polynomial {
        let coefficients = self.defining.coefficients().iter().cloned().map(Rational::integer);
        let monomials = (0..).map(|exponent| Monomial::power(variable, exponent));
        monomials.zip(coefficients).collect::<Polynomial>().primitive().1
    }
}

impl From<Rational> for Polynomial {
    fn from(constant: Rational) -> Self {
        Self::from_iter([(Monomial::default(), constant)])
    }
}

impl From<Monomial> for Polynomial {
    fn from(monomial: Monomial) -> Self {
        Self::from_iter([(monomial, Rational::ONE)])
    }
}

impl Extend<(Monomial, Rational)> for Polynomial {
    fn extend<I: IntoIterator<Item = (Monomial, Rational)>>(&mut self, terms: I) {
        for (monomial, value) in terms {
            self.add_term(monomial, value);
        }
    }
}

impl FromIterator<(Monomial, Rational)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, Rational)>>(terms: I) -> Self {
        let mut sum = Self::default();
        sum.extend(terms);
        sum
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;
    fn add(self, other: &Polynomial) -> Polynomial {
        let mut sum = self.clone();
        sum.extend(other.0.clone());
        sum
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;
    fn sub(self, other: &Polynomial) -> Polynomial {
        let mut difference = self.clone();
        difference.extend(other.terms().map(|(monomial, value)| (monomial.clone(), -value)));
        difference
    }
}

forward_by_value!(Polynomial: Add add, Sub sub);

impl Neg for &Polynomial {
    type Output = Polynomial;
    fn neg(self) -> Polynomial {
        Polynomial::default() - self
    }
}
