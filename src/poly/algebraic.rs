//! Points whose coordinates may be irrational roots of polynomials.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Polynomial, Root, Univariate, Work, isolate};
use crate::Rational;
use crate::number::Enclosure;

/// How closely a root is enclosed, in bits. One that depends on earlier roots loses some to each.
const BITS: i64 = 192;
const BITS_LOST: i64 = 32;

/// The only root of a polynomial in an interval. Its other variables are earlier such roots.
#[derive(Clone, Debug)]
pub(crate) struct Irrational {
    pub(crate) variable: usize,
    pub(crate) polynomial: Polynomial,
    pub(crate) interval: Enclosure,
    /// A far narrower interval.
    pub(crate) tight: Enclosure,
}

#[derive(Clone, Debug)]
pub(crate) struct Algebraic {
    /// For an irrational coordinate, a number close to it.
    pub(crate) values: Vec<Rational>,
    pub(crate) roots: Vec<Irrational>,
}

impl From<Vec<Rational>> for Algebraic {
    fn from(values: Vec<Rational>) -> Self {
        Self { values, roots: Vec::new() }
    }
}

impl Algebraic {
    /// The sign of a polynomial here, unless it is too near to zero to tell.
    pub(crate) fn sign(&self, polynomial: &Polynomial, work: &Work) -> Option<Ordering> {
        let mut rest = self.fix_rationals(polynomial, None, work)?;
        if let Some(sign) = strict_sign(&self.enclose(&rest, None, work)?) {
            return Some(sign);
        }
        // The leading coefficients that this multiplies by were shown not to vanish.
        for root in self.roots.iter().rev() {
            (rest, _) = rest.pseudo_remainder(&root.polynomial, root.variable, work)?;
        }
        rest.is_zero().then_some(Ordering::Equal)
    }

    /// The polynomial along one variable, with approximations for the irrational coordinates.
    pub(crate) fn along(
        &self,
        polynomial: &Polynomial,
        variable: usize,
        work: &Work,
    ) -> Option<Univariate> {
        let value = |other: usize| (other != variable).then(|| &self.values[other]);
        Univariate::of(&polynomial.fix(value, work)?, variable)
    }

    /// The point with a rational coordinate changed. No root depends on those.
    pub(crate) fn with_value(&self, variable: usize, value: Rational) -> Self {
        let mut moved = self.clone();
        moved.values[variable] = value;
        moved
    }

    /// The point with a rational coordinate changed to a root of a polynomial in it alone.
    pub(crate) fn with_root(&self, variable: usize, mut root: Root, work: &Work) -> Option<Self> {
        if let Some(value) = root.refine(work)? {
            return Some(self.with_value(variable, value));
        }
        root.defining = root.defining.square_free(work)?.into();
        let tight = root.enclose(-BITS, work)?;
        let polynomial = root.polynomial(variable);
        let interval = Enclosure::between(root.low, root.high);
        Some(self.with_irrational(Irrational { variable, polynomial, interval, tight }))
    }

    /// Points where the polynomial is zero, which differ from this in one rational coordinate.
    pub(crate) fn solutions(
        &self,
        polynomial: &Polynomial,
        variable: usize,
        work: &Work,
    ) -> Option<Vec<Self>> {
        let mut rest = self.fix_rationals(polynomial, Some(variable), work)?;
        for root in self.roots.iter().rev() {
            (rest, _) = rest.pseudo_remainder(&root.polynomial, root.variable, work)?;
        }
        let roots = isolate(&[self.along(&rest, variable, work)?], work)?.into_iter();
        if rest.variables().len() == 1 {
            return roots.map(|root| self.with_root(variable, root, work)).collect();
        }
        let rest = rest.primitive().1;
        Some(roots.filter_map(|near| self.with_root_near(&rest, variable, &near, work)).collect())
    }

    /// Whatever the earlier roots are within their enclosures, the polynomial must change its sign
    /// close to the approximate root, and be monotone around it.
    fn with_root_near(
        &self,
        polynomial: &Polynomial,
        variable: usize,
        near: &Root,
        work: &Work,
    ) -> Option<Self> {
        let bits = (BITS - BITS_LOST * self.roots.len() as i64).max(2 * BITS_LOST);
        let centre = near.enclose(-bits - 2, work)?.midpoint();
        let [tight, interval] = [bits, BITS_LOST].map(|bits| {
            let unit = Rational::power_of_two(-bits);
            let below = (&centre / &unit).floor() * &unit;
            Enclosure::between(&below - &unit, below + &unit + unit)
        });
        let sign = |polynomial: &Polynomial, range: &Enclosure| {
            strict_sign(&self.enclose(polynomial, Some((variable, range)), work)?)
        };
        let at = |end: &Rational| sign(polynomial, &Enclosure::point(end.clone()));
        sign(&polynomial.derivative(variable), &interval)?;
        sign(&polynomial.coefficient_in(variable, polynomial.degree_in(variable)), &interval)?;
        let changes = at(tight.lower())? != at(tight.upper())?;
        let root = Irrational { variable, polynomial: polynomial.clone(), interval, tight };
        changes.then(|| self.with_irrational(root))
    }

    fn with_irrational(&self, root: Irrational) -> Self {
        let mut moved = self.with_value(root.variable, root.tight.midpoint());
        moved.roots.push(root);
        moved
    }

    pub(crate) fn root(&self, variable: usize) -> Option<&Irrational> {
        self.roots.iter().find(|root| root.variable == variable)
    }

    fn fix_rationals(
        &self,
        polynomial: &Polynomial,
        except: Option<usize>,
        work: &Work,
    ) -> Option<Polynomial> {
        let is_fixed = |variable| Some(variable) != except && self.root(variable).is_none();
        polynomial.fix(|variable| is_fixed(variable).then(|| &self.values[variable]), work)
    }

    /// The range of a polynomial in the roots, and perhaps in one more variable.
    fn enclose(
        &self,
        polynomial: &Polynomial,
        extra: Option<(usize, &Enclosure)>,
        work: &Work,
    ) -> Option<Enclosure> {
        let ranges = self.roots.iter().map(|root| (root.variable, &root.tight)).chain(extra);
        let ranges = ranges.collect_vec();
        let mut sum = Enclosure::point(Rational::ZERO);
        for (monomial, value) in polynomial.terms() {
            work.spend(1 + 40 * monomial.degree() as usize)?;
            let mut term = Enclosure::point(value.clone());
            for (variable, exponent) in monomial.powers() {
                let (_, range) = ranges.iter().find(|(own, _)| *own == variable)?;
                for _ in 0..exponent {
                    term = (&term * range).round_outward(BITS as u64 + 64);
                }
            }
            sum = &sum + &term;
        }
        Some(sum)
    }
}

fn strict_sign(range: &Enclosure) -> Option<Ordering> {
    (!range.contains(&Rational::ZERO)).then(|| range.lower().sign())
}
