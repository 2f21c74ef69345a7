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
const NESTING: Limit = Limit::new("the nesting of operations around a function of symbols", 400);
/// Arithmetic that is nested deeper is remembered by its normal form alone.
const PLAIN_DEPTH: u64 = 200;
/// A longer expression is of no use as a tree, in which shared parts repeat.
const SHORT_SIZE: usize = 200;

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
/// It also remembers how it was written. A function such as `max(x, 0)` has its value only in one
/// case of a proof, so what is written with one is never taken for a constant, nor for equal to
/// another. Otherwise `==` compares normal forms and divisors. It may miss an equality, and never
/// invents one.
#[derive(Clone, Debug)]
pub(crate) struct RationalFunction(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    value: Quotient,
    /// Includes the factors of the denominator.
    divisors: BTreeSet<Polynomial>,
    /// `None` if it is the normal form.
    written: Option<Written>,
    passed: Option<Limit>,
}

#[derive(Debug)]
struct Written {
    expression: Arc<Expression>,
    /// As a tree.
    size: usize,
    depth: u64,
    calls_function: bool,
}

impl Written {
    fn new(expression: Expression, operands: &[&RationalFunction]) -> Result<Option<Self>, Limit> {
        let parts = operands.iter().filter_map(|operand| operand.0.written.as_ref());
        let depth = 1 + parts.clone().map(|part| part.depth).max().unwrap_or(0);
        let calls_function = matches!(expression, Expression::Call(..))
            || parts.clone().any(|part| part.calls_function);
        if depth > NESTING.most() {
            return Err(NESTING);
        }
        let size = operands.iter().map(|operand| operand.size()).fold(0, usize::saturating_add);
        let written = Self { expression: expression.into(), size, depth, calls_function };
        Ok((calls_function || depth <= PLAIN_DEPTH).then_some(written))
    }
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
        self.0.value.numerator.as_constant().filter(|_| plain && !self.calls_function())
    }

    /// The value, if it is a number that was not computed from variables. x − x is not, and that
    /// it is 0 is for a proof to show.
    pub(crate) fn as_literal(&self) -> Option<Rational> {
        self.as_constant().filter(|_| self.0.written.is_none())
    }

    /// The normal form, if it has no denominator.
    pub(crate) fn as_polynomial(&self) -> Option<&Polynomial> {
        let (numerator, denominator) = self.parts().ok()?;
        denominator.is_empty().then_some(numerator)
    }

    /// Whether it was written with a function, such as `exp` or `max`.
    pub(crate) fn calls_function(&self) -> bool {
        self.0.written.as_ref().is_some_and(|written| written.calls_function)
    }

    /// The variables of the normal form.
    pub(crate) fn variables(&self) -> BTreeSet<usize> {
        let Quotient { numerator, denominator } = &self.0.value;
        denominator.keys().chain([numerator]).flat_map(Polynomial::variables).collect()
    }

    /// Whether the two are equal wherever both are defined.
    pub(crate) fn has_value_of(&self, other: &Self) -> bool {
        match (self.as_polynomial(), other.as_polynomial()) {
            (Some(own), Some(other)) => own == other,
            _ => (self - other).as_polynomial().is_some_and(Polynomial::is_zero),
        }
    }

    /// The normal form alone: neither how it was written, nor the divisors that have cancelled.
    pub(crate) fn normalised(&self) -> Self {
        let value = self.0.value.clone();
        let divisors = value.denominator.keys().cloned().collect();
        Self(Arc::new(Contents { value, divisors, written: None, passed: self.0.passed }))
    }

    /// The same value, written as a call of a function.
    pub(crate) fn written_as(&self, name: &'static str, arguments: &[Self]) -> Result<Self> {
        let call = Expression::Call(name, arguments.iter().map(Self::as_written).collect());
        let written = Written::new(call, &arguments.iter().collect_vec()).map_err(Error::Limit)?;
        let parts = arguments.iter().chain([self]);
        let divisors = parts.flat_map(Self::divisors).cloned().collect();
        let value = self.0.value.clone();
        Self(Arc::new(Contents { value, divisors, written, passed: self.0.passed })).within_limits()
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
        if let Some(constant) = self.as_literal() {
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
        let written = Written::new(Expression::Power(self.as_written(), exponent), &[self])
            .map_err(Error::Limit)?;
        Ok(Self(Arc::new(Contents {
            value,
            divisors: self.divisors().clone(),
            written,
            passed: None,
        })))
    }

    /// The function as it was written. Its parts may be shared many times over.
    pub(crate) fn as_written(&self) -> Arc<Expression> {
        let written = self.0.written.as_ref();
        written.map_or_else(|| self.normal_expression(), |written| written.expression.clone())
    }

    /// The function as it was written if that is short arithmetic, or else its normal form.
    pub(crate) fn expression(&self) -> Arc<Expression> {
        let is_short = self.size() <= SHORT_SIZE && !self.calls_function();
        if is_short { self.as_written() } else { self.normal_expression() }
    }

    pub(crate) fn normal_expression(&self) -> Arc<Expression> {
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
        self.0.written.as_ref().map_or_else(normal, |written| written.size)
    }

    /// A quotient is only asked of a divisor that is not 0.
    pub(crate) fn combine(&self, operator: Operator, other: &Self) -> Self {
        use Operator::{Add, Divide, Multiply, Subtract};
        let (left, right) = (self.as_literal(), other.as_literal());
        let is = |side: &Option<Rational>, value: Rational| *side == Some(value);
        match operator {
            Add if is(&left, Rational::ZERO) => return other.clone(),
            Multiply if is(&left, Rational::ONE) => return other.clone(),
            Add | Subtract if is(&right, Rational::ZERO) => return self.clone(),
            Multiply | Divide if is(&right, Rational::ONE) => return self.clone(),
            _ => {}
        }
        let is_plain_zero =
            |side: &Self| side.0.written.is_none() && side.0.value.numerator.is_zero();
        let vanishes = operator == Multiply && (is_plain_zero(self) || is_plain_zero(other));
        let contents = self.normal_form(operator, other).and_then(|contents| {
            if vanishes || left.is_some() && right.is_some() {
                return Ok(contents);
            }
            let expression = match operator {
                Multiply if Arc::ptr_eq(&self.0, &other.0) => {
                    Expression::Power(self.as_written(), 2)
                }
                _ => Expression::Binary(operator, self.as_written(), other.as_written()),
            };
            Ok(Contents { written: Written::new(expression, &[self, other])?, ..contents })
        });
        let marked = |limit| Contents { passed: Some(limit), ..Contents::default() };
        Self(Arc::new(contents.unwrap_or_else(marked)))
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
        let known =
            [self, other].iter().all(|side| side.0.passed.is_none() && !side.calls_function());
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
