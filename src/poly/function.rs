//! Rational functions that remember what they were divided by.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use itertools::Itertools;

use super::factor::Factors;
use super::polynomial::MAX_DEGREE;
use super::{Expression, Operator, Polynomial, Work};
use crate::number::{Field, forward_by_value};
use crate::{Error, Limit, Rational, Result};

const OPERATION_STEPS: Limit = Limit::new("the steps of one operation on symbols", 2_000_000);
const DEGREE: Limit = Limit::new("the degree of a polynomial", MAX_DEGREE as u64);
/// A longer expression is remembered by its normal form alone.
const WRITTEN_SIZE: usize = 200;

/// Why an operation gave up. Work that is stopped runs out of steps too.
fn refusal(limit: Limit) -> Error {
    crate::control::poll().err().unwrap_or(Error::Limit(limit))
}

/// A quotient of polynomials, undefined wherever anything that it was ever divided by is zero:
/// x/x has the value 1 and the divisor x.
///
/// The operators cannot fail, so a result past the limits is marked instead, as is everything
/// computed from it. [`within_limits`](Self::within_limits) reports the mark, and nothing is ever
/// proved about a marked value.
///
/// `==` compares normal forms and divisors. It may miss an equality, and never invents one.
#[derive(Clone, Debug)]
pub(crate) struct RationalFunction(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    value: Quotient,
    /// Includes the factors of the denominator.
    divisors: BTreeSet<Polynomial>,
    /// With its size.
    written: Option<(Arc<Expression>, usize)>,
    passed: Option<Limit>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Quotient {
    numerator: Polynomial,
    denominator: Factors,
}

impl Quotient {
    fn reduced(mut numerator: Polynomial, mut denominator: Factors, work: &Work) -> Self {
        for (factor, exponent) in &mut denominator {
            while *exponent > 0
                && let Some(quotient) = numerator.over(factor, work)
            {
                (numerator, *exponent) = (quotient, *exponent - 1);
            }
        }
        denominator.retain(|_, exponent| *exponent > 0);
        Self { numerator, denominator }
    }

    fn degree_below(&self) -> u32 {
        self.denominator.iter().map(|(factor, exponent)| factor.degree() * exponent).sum()
    }

    /// The numerator over a multiple of the denominator.
    fn numerator_over(&self, common: &Factors, work: &Work) -> Option<Polynomial> {
        common.iter().try_fold(self.numerator.clone(), |product, (factor, exponent)| {
            let missing = exponent - self.denominator.get(factor).unwrap_or(&0);
            (0..missing).try_fold(product, |product, _| product.times(factor, work))
        })
    }

    fn merged(&self, other: &Self, merge: fn(u32, u32) -> u32) -> Factors {
        let mut common = self.denominator.clone();
        for (factor, &exponent) in &other.denominator {
            let own = common.entry(factor.clone()).or_default();
            *own = merge(*own, exponent);
        }
        common
    }

    fn combine(&self, operator: Operator, other: &Self, work: &Work) -> Option<Self> {
        if matches!(operator, Operator::Multiply | Operator::Divide) {
            let product = self.numerator.times(&other.numerator, work)?;
            return Some(Self::reduced(product, self.merged(other, u32::add), work));
        }
        let common = self.merged(other, u32::max);
        let (a, b) = (self.numerator_over(&common, work)?, other.numerator_over(&common, work)?);
        work.spend(a.len() + b.len())?;
        Some(Self::reduced(if operator == Operator::Add { a + b } else { a - b }, common, work))
    }

    /// For a quotient that is not zero.
    fn reciprocal(&self, work: &Work) -> Option<Self> {
        let (constant, denominator) = work.share(200_000, |work| self.numerator.factors(work));
        let scale = Self::from(Polynomial::from(Rational::ONE / constant));
        Some(Self { numerator: scale.numerator_over(&self.denominator, work)?, denominator })
    }
}

impl From<Polynomial> for Quotient {
    fn from(numerator: Polynomial) -> Self {
        Self { numerator, denominator: Factors::new() }
    }
}

impl RationalFunction {
    pub(crate) fn variable(variable: usize) -> Self {
        Polynomial::variable(variable).into()
    }

    /// The value, if it is a number that is defined everywhere. x/x is not.
    pub(crate) fn as_constant(&self) -> Option<Rational> {
        let plain = self.0.passed.is_none() && self.0.divisors.is_empty();
        self.0.value.numerator.as_constant().filter(|_| plain)
    }

    /// The function itself, unless it or anything that it came from was too large.
    pub(crate) fn within_limits(self) -> Result<Self> {
        self.0.passed.map_or(Ok(self), |limit| Err(refusal(limit)))
    }

    /// The polynomials that must not be zero for the function to be defined.
    pub(crate) fn divisors(&self) -> &BTreeSet<Polynomial> {
        &self.0.divisors
    }

    /// The numerator, and the denominator's factors with their exponents.
    pub(crate) fn parts(&self) -> Result<(&Polynomial, &Factors)> {
        let Quotient { numerator, denominator } = &self.0.value;
        self.0.passed.map_or(Ok((numerator, denominator)), |limit| Err(refusal(limit)))
    }

    /// The value at a point, computed as written; `None` where it is undefined, or too large.
    pub(crate) fn at(&self, point: &[Rational]) -> Option<Rational> {
        let work = &Work::new(50 * OPERATION_STEPS.most());
        for divisor in self.divisors() {
            divisor.at(point, work).filter(|value| !value.is_zero())?;
        }
        self.expression().at(point, work).filter(|_| self.0.passed.is_none())
    }

    /// An integer power, with 0⁰ = 1.
    pub(crate) fn pow(&self, exponent: i64) -> Result<Self> {
        if let Some(constant) = self.as_constant() {
            return Ok(constant.pow(exponent)?.into());
        }
        DEGREE.check(exponent.unsigned_abs())?;
        if exponent < 0 {
            return Self::constant(1).divide(&self.pow(-exponent)?);
        }
        let (numerator, denominator) = self.parts()?;
        let degree = numerator.degree().max(self.0.value.degree_below());
        DEGREE.check(i64::from(degree) * exponent)?;
        let exponent = exponent as u32;
        let numerator = numerator.pow(exponent, &Work::new(OPERATION_STEPS.most()));
        let raised = denominator.iter().map(|(factor, own)| (factor.clone(), own * exponent));
        let value = Quotient {
            numerator: numerator.ok_or_else(|| refusal(OPERATION_STEPS))?,
            denominator: raised.filter(|&(_, exponent)| exponent > 0).collect(),
        };
        let size = self.size() + 1;
        let written = (size <= WRITTEN_SIZE)
            .then(|| (Arc::new(Expression::Power(self.expression(), exponent)), size));
        Ok(Self(Arc::new(Contents {
            value,
            divisors: self.divisors().clone(),
            written,
            passed: None,
        })))
    }

    /// The function as it was written, or its normal form if that was long.
    pub(crate) fn expression(&self) -> Arc<Expression> {
        if let Some((written, _)) = &self.0.written {
            return written.clone();
        }
        let leaf = |polynomial: &Polynomial| Arc::new(Expression::Polynomial(polynomial.clone()));
        let powers = self.0.value.denominator.iter().map(|(factor, &exponent)| match exponent {
            1 => leaf(factor),
            _ => Arc::new(Expression::Power(leaf(factor), exponent)),
        });
        let above = leaf(&self.0.value.numerator);
        match powers.tree_reduce(|a, b| Arc::new(Expression::Binary(Operator::Multiply, a, b))) {
            Some(below) => Arc::new(Expression::Binary(Operator::Divide, above, below)),
            None => above,
        }
    }

    fn size(&self) -> usize {
        let Quotient { numerator, denominator } = &self.0.value;
        let normal =
            || 1 + denominator.keys().chain([numerator]).map(Polynomial::len).sum::<usize>();
        self.0.written.as_ref().map_or_else(normal, |&(_, size)| size)
    }

    fn combine(&self, operator: Operator, other: &Self) -> Self {
        use Operator::{Add, Divide, Multiply, Subtract};
        let (left, right) = (self.as_constant(), other.as_constant());
        let is = |side: &Option<Rational>, value: Rational| *side == Some(value);
        match operator {
            Add if is(&left, Rational::ZERO) => return other.clone(),
            Multiply if is(&left, Rational::ONE) => return other.clone(),
            Add | Subtract if is(&right, Rational::ZERO) => return self.clone(),
            Multiply | Divide if is(&right, Rational::ONE) => return self.clone(),
            _ => {}
        }
        let mut parts = match self.normal_form(operator, other) {
            Ok(parts) => parts,
            Err(limit) => {
                return Self(Arc::new(Contents { passed: Some(limit), ..Contents::default() }));
            }
        };
        let size = self.size() + other.size();
        let vanishes = operator == Multiply && parts.value.numerator.is_zero();
        if size <= WRITTEN_SIZE && !vanishes && (left.is_none() || right.is_none()) {
            let written = Expression::Binary(operator, self.expression(), other.expression());
            parts.written = Some((Arc::new(written), size));
        }
        Self(Arc::new(parts))
    }

    fn normal_form(&self, operator: Operator, other: &Self) -> Result<Contents, Limit> {
        if let Some(limit) = self.0.passed.or(other.0.passed) {
            return Err(limit);
        }
        let work = &Work::new(OPERATION_STEPS.most());
        let mut divisors = self.divisors() | other.divisors();
        let value = if operator == Operator::Divide {
            let reciprocal = other.0.value.reciprocal(work).ok_or(OPERATION_STEPS)?;
            divisors.extend(reciprocal.denominator.keys().cloned());
            self.0.value.combine(operator, &reciprocal, work)
        } else {
            self.0.value.combine(operator, &other.0.value, work)
        };
        let degree = |side: &Self| side.0.value.numerator.degree() + side.0.value.degree_below();
        match value {
            Some(value) if value.degree_below() > MAX_DEGREE => Err(DEGREE),
            Some(value) => Ok(Contents { value, divisors, written: None, passed: None }),
            None if degree(self) + degree(other) > MAX_DEGREE => Err(DEGREE),
            None => Err(OPERATION_STEPS),
        }
    }
}

impl Field for RationalFunction {
    fn divide(&self, divisor: &Self) -> Result<Self> {
        if divisor.parts()?.0.is_zero() {
            return Err(Error::DivisionByZero);
        }
        self.combine(Operator::Divide, divisor).within_limits()
    }
}

impl From<Polynomial> for RationalFunction {
    fn from(polynomial: Polynomial) -> Self {
        Self(Arc::new(Contents { value: polynomial.into(), ..Contents::default() }))
    }
}

impl From<Rational> for RationalFunction {
    fn from(constant: Rational) -> Self {
        Polynomial::from(constant).into()
    }
}

impl PartialEq for RationalFunction {
    fn eq(&self, other: &Self) -> bool {
        let known = self.0.passed.is_none() && other.0.passed.is_none();
        Arc::ptr_eq(&self.0, &other.0)
            || known && self.0.value == other.0.value && self.divisors() == other.divisors()
    }
}

impl Eq for RationalFunction {}

impl Hash for RationalFunction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.value.hash(state);
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $variant:ident),+) => {$(
        impl $operator for &RationalFunction {
            type Output = RationalFunction;
            fn $method(self, other: &RationalFunction) -> RationalFunction {
                self.combine(Operator::$variant, other)
            }
        }
        forward_by_value!(RationalFunction: $operator $method);
    )+};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply);

impl Neg for &RationalFunction {
    type Output = RationalFunction;
    fn neg(self) -> RationalFunction {
        RationalFunction::constant(-1) * self
    }
}
