//! Polynomials in one variable, as far as their roots and signs go.

use std::cmp::Ordering;

use itertools::Itertools;
use malachite_base::num::arithmetic::traits::{DivRem, Sign};

use super::residues::{Remainders, moduli};
use super::work::{Work, product_steps};
use crate::Rational;
use crate::number::{Integer, integer};

/// Coprime integer coefficients from the constant up, the last not zero. Only signs matter here,
/// so a positive factor is dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Univariate(Vec<Integer>);

impl Univariate {
    pub(crate) fn new(mut coefficients: Vec<Integer>) -> Self {
        while coefficients.pop_if(|last| *last == 0).is_some() {}
        let common = integer::gcd(coefficients.iter().rev());
        if common > 1 {
            coefficients.iter_mut().for_each(|value| *value = integer::div_exact(value, &common));
        }
        Self(coefficients)
    }

    pub(super) fn of_rationals(coefficients: &[Rational]) -> Self {
        let denominators = coefficients.iter().map(Rational::denom);
        let common = denominators.fold(integer::ONE, |common, next| integer::lcm(&common, &next));
        let scaled = |value: &Rational| value.numer() * integer::div_exact(&common, &value.denom());
        Self::new(coefficients.iter().map(scaled).collect())
    }

    pub(crate) fn coefficients(&self) -> &[Integer] {
        &self.0
    }

    pub(super) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// 0 for any constant.
    pub(crate) fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    fn bits(&self) -> u64 {
        self.0.iter().map(integer::bits).max().unwrap_or(0)
    }

    pub(crate) fn derivative(&self) -> Self {
        let terms = self.0.iter().enumerate().skip(1);
        Self::new(terms.map(|(exponent, value)| value * Integer::from(exponent)).collect())
    }

    /// The coefficients, leading first, of the polynomial whose roots are `factor` times these.
    fn stretched(&self, factor: &Integer) -> impl Iterator<Item = Integer> {
        // Most factors are powers of two, which cost only a shift.
        let twos = factor.trailing_zeros().unwrap_or(0);
        let odd = factor >> twos;
        let powers = std::iter::successors(Some(integer::ONE), move |power| Some(power * &odd));
        let terms = self.0.iter().rev().zip(powers).zip(0..);
        terms.map(move |((term, power), place)| (term * power) << (twos * place))
    }

    /// The steps in one product of Horner's scheme at a point of this length.
    fn horner_steps(&self, point_bits: u64) -> usize {
        product_steps(self.bits(), point_bits * self.0.len() as u64 / 2)
    }

    /// The value at `numerator`/`denominator`, times the positive `denominator`^degree.
    pub(super) fn scaled_value(
        &self,
        numerator: &Integer,
        denominator: &Integer,
        work: &Work,
    ) -> Option<Integer> {
        let steps = self.horner_steps(integer::bits(numerator).max(integer::bits(denominator)));
        work.spend(1)?;
        self.stretched(denominator).try_fold(integer::ZERO, |total, term| {
            work.spend(steps)?;
            Some(total * numerator + term)
        })
    }

    pub(crate) fn sign_at(&self, point: &Rational, work: &Work) -> Option<Ordering> {
        Some(self.scaled_value(&point.numer(), &point.denom(), work)?.sign())
    }

    /// How many roots exceed the point, with multiplicity, if every root is real: then Descartes'
    /// rule of signs is exact for the Taylor coefficients at the point.
    pub(crate) fn real_roots_above(&self, point: &Rational, work: &Work) -> Option<usize> {
        let numerator = point.numer();
        let steps = self.horner_steps(point.bits());
        let mut terms = self.stretched(&point.denom()).collect_vec();
        for end in (1..terms.len()).rev() {
            work.spend(end * steps)?;
            for place in 0..end {
                let (done, rest) = terms.split_at_mut(place + 1);
                integer::add_product(&mut rest[0], &done[place], &numerator);
            }
        }
        Some(sign_changes(terms.iter().map(Sign::sign)))
    }

    /// Minus the remainder, for a divisor that is not zero.
    pub(super) fn negated_remainder(&self, divisor: &Self, work: &Work) -> Option<Self> {
        let rationals = |side: &Self| side.0.iter().cloned().map(Rational::integer).collect_vec();
        let bits = self.bits().max(divisor.bits());
        let mut lower = rationals(divisor);
        let lead = lower.pop()?;
        let mut rest = rationals(self);
        while rest.len() > lower.len() {
            let factor = rest.pop()? / &lead;
            work.spend(4 * divisor.0.len() * product_steps(factor.bits(), bits))?;
            for (entry, value) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                *entry -= value * &factor;
            }
        }
        Some(Self::of_rationals(&rest.iter().map(|value| -value).collect_vec()))
    }

    /// The quotient by a divisor that is not zero, or `Some(None)` if there is a remainder. By
    /// Gauss's lemma a quotient has integer coefficients.
    pub(crate) fn over(&self, divisor: &Self, work: &Work) -> Option<Option<Self>> {
        let (lead, lower) = divisor.0.split_last()?;
        let divisor_bits = divisor.bits();
        let mut rest = self.0.clone();
        let mut quotient = Vec::new();
        while rest.len() > lower.len() {
            let (factor, excess) = (-rest.pop()?).div_rem(lead);
            if excess != 0 {
                return Some(None);
            }
            work.spend(divisor.0.len() * product_steps(integer::bits(&factor), divisor_bits))?;
            for (entry, value) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                integer::add_product(entry, &factor, value);
            }
            quotient.push(-factor);
        }
        quotient.reverse();
        Some(rest.iter().all(|term| *term == 0).then_some(Self(quotient)))
    }

    /// The greatest common divisor of two polynomials that are not zero, from its images modulo
    /// primes (Brown 1971). An image never has too low a degree, so a candidate that divides both
    /// is right.
    pub(crate) fn gcd(&self, other: &Self, work: &Work) -> Option<Self> {
        let own_lead = self.0.last()?;
        // A multiple of the divisor's leading coefficient, which each image is scaled to have.
        let lead = integer::gcd([own_lead, other.0.last()?]);
        let words = 1 + (self.bits().max(other.bits()) / 1024) as usize;
        let mut common = Remainders::new(self.0.len());
        for modulus in moduli().filter(|modulus| modulus.residue(own_lead) != 0) {
            work.spend(words * (self.0.len() + other.0.len()))?;
            let monic = modulus.gcd(modulus.residues(&self.0), modulus.residues(&other.0), work)?;
            if monic.len() == 1 {
                return Some(Self(vec![integer::ONE]));
            }
            if monic.len() < common.values.len() {
                common = Remainders::new(monic.len());
            }
            let scale = modulus.residue(&lead);
            let image = monic.iter().map(|term| term * scale % modulus.0).collect_vec();
            if image.len() > common.values.len() || common.include(modulus, &image) {
                continue;
            }
            let candidate = Self::new(common.values.clone());
            if self.over(&candidate, work)?.is_some() && other.over(&candidate, work)?.is_some() {
                return Some(candidate);
            }
        }
        None
    }

    /// The polynomial with the same roots, each once: p / gcd(p, p′).
    pub(crate) fn square_free(&self, work: &Work) -> Option<Self> {
        if self.degree() < 2 {
            return Some(self.clone());
        }
        self.over(&self.gcd(&self.derivative(), work)?, work)?
    }

    /// An e such that every root is below 2^e in magnitude.
    pub(crate) fn largest_root_exponent(&self) -> i64 {
        root_exponent(self.0.iter().rev())
    }

    /// An e such that every root but 0 is above 2^e in magnitude.
    pub(super) fn smallest_root_exponent(&self) -> i64 {
        -root_exponent(self.0.iter().skip_while(|term| **term == 0))
    }

    /// A number that every root is below in magnitude: Cauchy's bound while that is short.
    pub(super) fn root_bound(&self) -> Rational {
        let Some(lead) = self.0.last() else { return Rational::ONE };
        if self.bits() > integer::bits(lead) + 32 {
            return Rational::power_of_two(self.largest_root_exponent());
        }
        let largest = self.0.iter().max_by_key(|term| term.unsigned_abs_ref()).unwrap_or(lead);
        Rational::ratio(largest.clone(), lead.clone()).abs().ceil() + Rational::ONE
    }
}

/// The exponent of Fujiwara's bound, 2 max |a_i/a_0|^(1/i), rounded up. The leading coefficient a_0
/// comes first.
fn root_exponent<'a>(mut terms: impl Iterator<Item = &'a Integer>) -> i64 {
    let lead_bits = terms.next().map_or(0, integer::bits) as i64;
    let exponents = terms.zip(1..).filter(|(term, _)| **term != 0).map(|(term, place)| {
        // The ratio is below 2^(its bits − the lead's bits + 1).
        (integer::bits(term) as i64 - lead_bits + place).div_euclid(place)
    });
    exponents.max().unwrap_or(0) + 1
}

/// How often the sign changes, passing over zeros.
pub(super) fn sign_changes(signs: impl Iterator<Item = Ordering>) -> usize {
    signs.filter(|sign| sign.is_ne()).dedup().count().saturating_sub(1)
}
