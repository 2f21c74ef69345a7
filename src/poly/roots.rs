//! Real roots in one variable, counted by Sturm sequences and isolated by bisection.

use std::cmp::Ordering;

use itertools::Itertools;

use super::polynomial::content;
use super::{Monomial, Polynomial, Work, product_steps};
use crate::Rational;

/// Coprime integer coefficients from the constant up, the last not zero. Only signs matter here,
/// so a positive factor is dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Univariate(Vec<Rational>);

impl Univariate {
    fn new(mut coefficients: Vec<Rational>) -> Self {
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        let common = content(coefficients.iter());
        Self(coefficients.iter().map(|value| value / &common).collect())
    }

    /// The polynomial, if no other variable occurs in it.
    pub(crate) fn of(polynomial: &Polynomial, variable: usize) -> Option<Self> {
        let alone = polynomial.terms().all(|(term, _)| term.degree() == term.exponent(variable));
        let coefficient = |exponent| polynomial.coefficient(&Monomial::power(variable, exponent));
        alone.then(|| Self::new((0..=polynomial.degree()).map(coefficient).collect()))
    }

    fn bits(&self) -> u64 {
        self.0.iter().map(Rational::bits).max().unwrap_or(0)
    }

    pub(crate) fn sign_at(&self, point: &Rational, work: &Work) -> Option<Ordering> {
        let length = self.0.len();
        work.spend(1 + length * product_steps(self.bits(), point.bits() * length as u64 / 2))?;
        Some(self.0.iter().rev().fold(Rational::ZERO, |sum, value| sum * point + value).sign())
    }

    pub(crate) fn derivative(&self) -> Self {
        let terms = self.0.iter().enumerate().skip(1);
        Self::new(terms.map(|(exponent, value)| value * Rational::from(exponent)).collect())
    }

    /// Minus the remainder, for a divisor that is not zero.
    fn negated_remainder(&self, divisor: &Self, work: &Work) -> Option<Self> {
        let (lead, lower) = divisor.0.split_last()?;
        let (mut rest, bits) = (self.0.clone(), self.bits().max(divisor.bits()));
        while rest.len() > lower.len() {
            let factor = rest.pop()? / lead;
            work.spend(4 * divisor.0.len() * product_steps(factor.bits(), bits))?;
            for (entry, value) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                *entry -= value * &factor;
            }
        }
        Some(Self::new(rest.iter().map(|value| -value).collect()))
    }

    /// Euclid's sequence with negated remainders. It ends in the greatest common divisor.
    fn remainders(&self, second: &Self, work: &Work) -> Option<Vec<Self>> {
        let (mut sequence, mut next) = (vec![self.clone()], second.clone());
        while !next.0.is_empty() {
            let after = sequence.last()?.negated_remainder(&next, work)?;
            sequence.push(std::mem::replace(&mut next, after));
        }
        Some(sequence)
    }

    /// Cauchy's bound: every root is smaller in magnitude.
    fn root_bound(&self) -> Rational {
        let ratios = self.0.last().into_iter().cartesian_product(&self.0);
        ratios.map(|(lead, value)| (value / lead).abs().ceil()).max().unwrap_or_default()
            + Rational::ONE
    }
}

/// A polynomial's Sturm sequence.
struct Sturm(Vec<Univariate>);

impl Sturm {
    fn new(polynomial: &Univariate, work: &Work) -> Option<Self> {
        polynomial.remainders(&polynomial.derivative(), work).map(Self)
    }

    /// The number of distinct roots between two points that are not roots.
    fn count(&self, low: &Rational, high: &Rational, work: &Work) -> Option<usize> {
        let changes = |point| {
            let signs: Option<Vec<_>> = self.0.iter().map(|p| p.sign_at(point, work)).collect();
            Some(signs?.iter().filter(|sign| sign.is_ne()).dedup().count())
        };
        Some(changes(low)? - changes(high)?)
    }
}

/// A real algebraic number: the only root of a polynomial between `low` and `high`.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub(crate) low: Rational,
    pub(crate) high: Rational,
    /// Which of the polynomials given to [`isolate`] are zero here, in increasing order.
    pub(crate) zeros: Vec<usize>,
    polynomial: Univariate,
}

impl Root {
    /// A polynomial of which this is a root.
    pub(crate) fn polynomial(&self, variable: usize) -> Polynomial {
        let terms = (0..).zip(self.polynomial.0.clone());
        let terms = terms.map(|(exponent, value)| (Monomial::power(variable, exponent), value));
        terms.collect::<Polynomial>().primitive().1
    }

    /// The root if it is rational. Otherwise the interval is narrowed to less than 2⁻³².
    pub(crate) fn refine(&mut self, work: &Work) -> Option<Option<Rational>> {
        if let [constant, slope] = &self.polynomial.0[..] {
            return Some(Some(-constant / slope));
        }
        // The denominator of a rational root divides the leading coefficient.
        let lead = self.polynomial.0.last()?.abs();
        let sturm = Sturm::new(&self.polynomial, work)?;
        while (&self.high - &self.low) * &lead >= Rational::power_of_two(-32) {
            let middle = near_middle(&self.low, &self.high);
            if self.polynomial.sign_at(&middle, work)?.is_eq() {
                return Some(Some(middle));
            }
            match sturm.count(&self.low, &middle, work)? {
                0 => self.low = middle,
                _ => self.high = middle,
            }
        }
        let candidate = (&self.high * &lead).floor() / lead;
        let is_root = candidate > self.low && self.polynomial.sign_at(&candidate, work)?.is_eq();
        Some(is_root.then_some(candidate))
    }
}

/// A short number in the middle half of an interval.
fn near_middle(low: &Rational, high: &Rational) -> Rational {
    let quarter = (high - low) * Rational::new(1, 4);
    Rational::simplest_between(&(low + &quarter), &(high - quarter))
}

/// The distinct real roots of all the polynomials that are not constant, in increasing order. No
/// end of an interval is a root.
pub(crate) fn isolate(polynomials: &[Univariate], work: &Work) -> Option<Vec<Root>> {
    let sturm: Vec<_> = polynomials.iter().map(|p| Sturm::new(p, work)).collect::<Option<_>>()?;
    let bound = polynomials.iter().map(Univariate::root_bound).max().unwrap_or(Rational::ONE);
    let varying = polynomials.iter().positions(|polynomial| polynomial.0.len() > 1).collect_vec();
    let (mut roots, mut pending) = (Vec::new(), vec![(-&bound, bound, varying)]);
    while let Some((low, high, candidates)) = pending.pop() {
        let (mut zeros, mut single) = (Vec::new(), true);
        for index in candidates {
            let count = sturm[index].count(&low, &high, work)?;
            zeros.extend((count > 0).then_some(index));
            single &= count <= 1;
        }
        let Some((&first, others)) = zeros.split_first() else { continue };
        if single {
            let polynomial =
                others.iter().try_fold(polynomials[first].clone(), |gcd, &index| {
                    gcd.remainders(&polynomials[index], work)?.pop()
                })?;
            if Sturm::new(&polynomial, work)?.count(&low, &high, work)? == 1 {
                roots.push(Root { low, high, zeros, polynomial });
                continue;
            }
        }
        let mut middle = near_middle(&low, &high);
        while zeros.iter().try_fold(false, |found, &index| {
            Some(found || polynomials[index].sign_at(&middle, work)?.is_eq())
        })? {
            middle = near_middle(&middle, &high);
        }
        pending.extend([(middle.clone(), high, zeros.clone()), (low, middle, zeros)]);
    }
    Some(roots)
}
