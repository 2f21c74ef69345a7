//! Polynomials, and quotients whose denominators are products of given polynomials.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::limits::{MAX_DEGREE, MAX_TERMS};
use super::rejection::{Checked, ensure, fault};
use super::work::Work;

/// The variables of a monomial from the greatest down, each as often as its exponent says. The
/// order of such lists is a monomial order.
type Monomial = Vec<u8>;

/// No coefficient is zero.
#[derive(Clone, Default)]
pub(super) struct Polynomial(pub(super) BTreeMap<Monomial, BigRational>);

impl Polynomial {
    pub(super) fn term(monomial: Monomial, value: BigRational) -> Self {
        Self((!value.is_zero()).then_some((monomial, value)).into_iter().collect())
    }

    pub(super) fn constant(value: BigRational) -> Self {
        Self::term(vec![], value)
    }

    pub(super) fn one() -> Self {
        Self::constant(BigRational::one())
    }

    pub(super) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    /// The value, if it is a constant other than zero.
    pub(super) fn as_unit(&self) -> Option<&BigRational> {
        self.0.get(&vec![]).filter(|_| self.0.len() == 1)
    }

    pub(super) fn negated(&self) -> Self {
        Self(self.0.iter().map(|(monomial, value)| (monomial.clone(), -value)).collect())
    }

    /// self += a · b.
    pub(super) fn add_product(&mut self, a: &Self, b: &Self, work: &Work) -> Checked<()> {
        let degree = a.degree() + b.degree();
        ensure!(degree <= MAX_DEGREE, TooLarge: "the limit on a degree is {MAX_DEGREE}");
        work.spend((1 + a.0.len()) * (1 + b.0.len()), 400 + 20 * degree as u64)?;
        for (left, x) in &a.0 {
            for (right, y) in &b.0 {
                let mut monomial = [&left[..], &right[..]].concat();
                monomial.sort_by(|a, b| b.cmp(a));
                let mut value = work.mul(x, y)?;
                match self.0.remove(&monomial) {
                    Some(old) => value = work.add(&value, &old)?,
                    // A new term takes memory, which is scarcer than time.
                    None => work.spend(1, 1000 + value.numer().bits())?,
                }
                self.0.extend((!value.is_zero()).then_some((monomial, value)));
            }
            ensure!(self.0.len() <= MAX_TERMS, TooLarge: "the limit on terms is {MAX_TERMS}");
        }
        Ok(())
    }

    pub(super) fn times(&self, other: &Self, work: &Work) -> Checked<Self> {
        let mut product = Self::default();
        product.add_product(self, other, work)?;
        Ok(product)
    }

    /// A quotient and a rest, whose leading term is no multiple of the divisor's.
    pub(super) fn divide(&self, divisor: &Self, work: &Work) -> Checked<(Self, Self)> {
        let (mut quotient, mut rest) = (Self::default(), self.times(&Self::one(), work)?);
        while let Some((top, value)) = rest.0.last_key_value()
            && let Some((lead, lead_value)) = divisor.0.last_key_value()
        {
            let mut unmatched = lead.iter().peekable();
            let left = top.iter().filter(|v| unmatched.next_if_eq(v).is_none());
            let step = Self::term(left.copied().collect(), work.mul(value, &lead_value.recip())?);
            if unmatched.peek().is_some() {
                break;
            }
            rest.add_product(&step.negated(), divisor, work)?;
            quotient.add_product(&step, &Self::one(), work)?;
        }
        Ok((quotient, rest))
    }
}

/// The numerator over a product of powers of the divisors.
#[derive(Clone)]
pub(super) struct Fraction {
    pub(super) numerator: Polynomial,
    /// The places of the divisors, each as often as its exponent says.
    below: Vec<usize>,
}

impl From<Polynomial> for Fraction {
    fn from(numerator: Polynomial) -> Self {
        Self { numerator, below: vec![] }
    }
}

/// Arithmetic at the points where none of these polynomials is zero. None is constant.
pub(super) struct Divisors<'a>(pub(super) &'a [Polynomial], pub(super) &'a Work<'a>);

impl Divisors<'_> {
    fn multiply_out(&self, start: Polynomial, places: &[usize]) -> Checked<Polynomial> {
        places.iter().try_fold(start, |product, &place| product.times(&self.0[place], self.1))
    }

    pub(super) fn add(&self, a: Fraction, b: Fraction) -> Checked<Fraction> {
        self.1.spend(a.below.len(), b.below.len() as u64)?;
        let (mut only_a, mut only_b) = (Vec::new(), b.below);
        for place in &a.below {
            match only_b.iter().position(|other| other == place) {
                Some(shared) => drop(only_b.swap_remove(shared)),
                None => only_a.push(*place),
            }
        }
        let mut numerator = self.multiply_out(a.numerator, &only_b)?;
        numerator.add_product(
            &self.multiply_out(b.numerator, &only_a)?,
            &Polynomial::one(),
            self.1,
        )?;
        Ok(Fraction { numerator, below: [a.below, only_b].concat() })
    }

    pub(super) fn subtract(&self, a: Fraction, b: Fraction) -> Checked<Fraction> {
        self.add(a, Fraction { numerator: b.numerator.negated(), ..b })
    }

    pub(super) fn multiply(&self, a: Fraction, b: Fraction) -> Checked<Fraction> {
        let below = [a.below, b.below].concat();
        ensure!(below.len() <= MAX_DEGREE, TooLarge: "the limit on a degree is {MAX_DEGREE}");
        Ok(Fraction { numerator: a.numerator.times(&b.numerator, self.1)?, below })
    }

    /// Only a constant times powers of the divisors is known not to be zero.
    pub(super) fn divide(&self, a: Fraction, b: Fraction) -> Checked<Fraction> {
        let (mut rest, mut below) = (b.numerator, Vec::new());
        self.1.spend(self.0.iter().map(|divisor| divisor.0.len()).sum(), 10)?;
        let mut places = Vec::from_iter(0..self.0.len());
        places.sort_by_cached_key(|&place| std::cmp::Reverse(self.0[place].degree()));
        for place in places {
            while let (quotient, remainder) = rest.divide(&self.0[place], self.1)?
                && remainder.is_zero()
                && !quotient.is_zero()
            {
                rest = quotient;
                below.push(place);
            }
        }
        let Some(unit) = rest.as_unit() else {
            return Err(fault!(Unjustified: "a divisor is no product of the listed ones"));
        };
        let numerator = self.multiply_out(Polynomial::constant(unit.recip()), &b.below)?;
        self.multiply(a, Fraction { numerator, below })
    }
}
