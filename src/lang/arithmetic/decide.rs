//! The operations on numbers that need a comparison.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use itertools::Itertools;

use super::summary::FloatSummary;
use crate::lang::limits;
use crate::lang::value::{Number, Scalar};
use crate::limits::NUMBER_BITS;
use crate::number::{Order, Relation};
use crate::poly::RationalFunction;
use crate::prove::{Explorer, Role};
use crate::{Error, Rational, Result, control};

/// A comparison of symbols takes about as long as this many steps on numbers.
const SYMBOLIC_STEPS: u64 = 100;

/// Decides the comparisons of one claim or expression, and counts its steps.
#[derive(Default)]
pub(crate) struct Arithmetic {
    pub(crate) explorer: RefCell<Explorer>,
    /// How floats fare beside the exact values.
    pub(crate) floats: RefCell<FloatSummary>,
    steps: Cell<u64>,
    /// The steps that a search has left, if this evaluation is a part of one.
    allowance: Cell<Option<u64>>,
}

impl Arithmetic {
    /// Counts steps against the limit, and polls.
    pub(crate) fn spend(&self, steps: u64) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        limits::STEPS.check(self.steps.get())?;
        self.exert(|| steps)?;
        control::poll()
    }

    /// Starts to count anew, with a lower limit that also weighs the size of the operands.
    pub(crate) fn allow(&self, steps: u64) {
        self.steps.set(0);
        self.allowance.set(Some(steps));
    }

    /// What is left of that.
    pub(crate) fn allowance(&self) -> u64 {
        self.allowance.get().unwrap_or(u64::MAX)
    }

    /// Counts steps against the allowance alone, if there is one.
    pub(crate) fn exert(&self, steps: impl FnOnce() -> u64) -> Result<()> {
        let Some(allowance) = self.allowance.get() else { return Ok(()) };
        let left = allowance.saturating_sub(steps());
        self.allowance.set(Some(left));
        if left == 0 { Err(Error::Limit(limits::STEPS)) } else { Ok(()) }
    }

    /// A comparison that a built-in function makes on its way.
    pub(crate) fn holds(&self, left: &Number, relation: Relation, right: &Number) -> Result<bool> {
        self.decide_scalars(&left.exact, relation, &right.exact)
    }

    /// A comparison that the claim itself makes.
    pub(super) fn holds_as_stated(
        &self,
        left: &Number,
        relation: Relation,
        right: &Number,
    ) -> Result<bool> {
        self.exert(|| left.effort() + right.effort())?;
        let truth = self.decide_scalars(&left.exact, relation, &right.exact)?;
        self.floats.borrow_mut().compare(left, relation, right, truth);
        Ok(truth)
    }

    fn decide_scalars(&self, left: &Scalar, relation: Relation, right: &Scalar) -> Result<bool> {
        control::poll()?;
        match (left, right) {
            (Scalar::Complex(_), _) | (_, Scalar::Complex(_))
                if matches!(relation, Relation::Equal | Relation::NotEqual) =>
            {
                self.decide_parts(left, relation, right)
            }
            (Scalar::Symbolic(symbol), Scalar::Real(real))
                if let Some(surd) = real.as_surd()
                    && !symbol.calls_function() =>
            {
                self.decide_against_surd(symbol, relation, surd)
            }
            (Scalar::Real(real), Scalar::Symbolic(symbol))
                if let Some(surd) = real.as_surd()
                    && !symbol.calls_function() =>
            {
                self.decide_against_surd(&-symbol, relation, &-surd)
            }
            (Scalar::Symbolic(_), Scalar::Symbolic(_) | Scalar::Rational(_) | Scalar::Real(_))
            | (Scalar::Rational(_) | Scalar::Real(_), Scalar::Symbolic(_)) => {
                let [left, right] = [left, right].map(|side| self.symbol(&side.clone().into()));
                self.decide(&left?, relation, &right?)
            }
            (Scalar::Traced(_), other) | (other, Scalar::Traced(_))
                if !matches!(other, Scalar::Complex(_)) =>
            {
                left.traced()?.holds(relation, right.traced()?)
            }
            (Scalar::Real(_), Scalar::Real(_) | Scalar::Rational(_))
            | (Scalar::Rational(_), Scalar::Real(_)) => {
                match left.real()?.holds(relation, &right.real()?) {
                    Err(Error::Undecided(_)) if Self::are_identical([left, right])? => {
                        Ok(relation.holds(Ordering::Equal))
                    }
                    outcome => outcome,
                }
            }
            _ => Ok(relation.holds(left.compare(right)?)),
        }
    }

    /// `==` or `!=` on complex numbers. One part that differs settles it, even if the other is
    /// undecided.
    fn decide_parts(&self, left: &Scalar, relation: Relation, right: &Scalar) -> Result<bool> {
        let if_different = relation == Relation::NotEqual;
        let mut otherwise = Ok(!if_different);
        for (left, right) in left.parts().iter().zip(&right.parts()) {
            match self.decide_scalars(left, relation, right) {
                Ok(truth) if truth != if_different => {}
                doubt @ Err(Error::Undecided(_)) => otherwise = doubt,
                settled => return settled,
            }
        }
        otherwise
    }

    pub(super) fn decide_symbols(
        &self,
        left: &RationalFunction,
        relation: Relation,
        right: &RationalFunction,
        role: Role,
    ) -> Result<bool> {
        // What the statement holds, the checker must see for itself.
        let number = match role {
            Role::Branch => RationalFunction::as_literal,
            Role::Exception | Role::Hidden => RationalFunction::as_constant,
        };
        if let Some((left, right)) = number(left).zip(number(right)) {
            return Ok(relation.holds(left.cmp(&right)));
        }
        self.spend(SYMBOLIC_STEPS)?;
        self.explorer.borrow_mut().decide(left, relation, right, role)
    }

    pub(super) fn index_of_largest(&self, numbers: &[RationalFunction]) -> Result<usize> {
        self.spend(SYMBOLIC_STEPS * numbers.len() as u64)?;
        self.explorer.borrow_mut().largest(numbers)
    }

    pub(super) fn divide(&self, dividend: &Number, divisor: &Number) -> Result<Number> {
        if divisor.is_complex() && divisor.is_symbolic() {
            return self
                .divide(&dividend.times(&divisor.conjugate())?, &divisor.squared_modulus()?);
        }
        if let Scalar::Symbolic(divisor) = &divisor.exact
            && self.is_fault(divisor, Relation::Equal)?
        {
            return Err(Error::DivisionByZero);
        }
        dividend.over(divisor)
    }

    pub(super) fn power(&self, base: &Number, exponent: &Number) -> Result<Number> {
        let whole = match &exponent.exact {
            Scalar::Symbolic(symbol) => symbol.as_constant().and_then(|value| value.to_i64()),
            _ => exponent.rational().and_then(Rational::to_i64),
        };
        let Some(whole) = whole else {
            if base.varying().or(exponent.varying()).is_none() {
                return base.powf(exponent);
            }
            return Ok(self.power_of_symbols(&self.symbol(base)?, &self.symbol(exponent)?)?.into());
        };
        match self.integer_power(base, whole) {
            // A power such as (1 + 10⁻⁹)^(10⁹) is too long to write but not too large.
            Err(Error::Limit(NUMBER_BITS)) if !base.is_symbolic() && !base.is_complex() => {
                let power = base.powf(exponent)?;
                if power.exact.real()?.is_plainly_beyond(NUMBER_BITS.most() as i64 - 1)? {
                    return Err(Error::Limit(NUMBER_BITS));
                }
                Ok(power)
            }
            exact => exact,
        }
    }

    fn integer_power(&self, base: &Number, exponent: i64) -> Result<Number> {
        let base = if exponent < 0 { &self.divide(&Rational::ONE.into(), base)? } else { base };
        base.power(exponent.unsigned_abs())
    }

    /// The remainder with the sign of the divisor.
    pub(crate) fn remainder(&self, dividend: &Number, divisor: &Number) -> Result<Number> {
        dividend.minus(&self.divide(dividend, divisor)?.floor()?.times(divisor)?)
    }

    fn max(&self, a: &Number, b: &Number) -> Result<Number> {
        let exact = match (&a.exact, &b.exact) {
            (Scalar::Traced(_), _) | (_, Scalar::Traced(_)) => {
                a.exact.traced()?.max(b.exact.traced()?).into()
            }
            // Irrationals may be equal, which no refinement shows.
            (Scalar::Real(_), Scalar::Real(_) | Scalar::Rational(_))
            | (Scalar::Rational(_), Scalar::Real(_)) => {
                a.exact.real()?.max(&b.exact.real()?).within_limits()?.into()
            }
            _ if self.holds(a, Relation::AtLeast, b)? => a.exact.clone(),
            _ => b.exact.clone(),
        };
        Ok(a.joined(b, exact, f64::max))
    }

    /// The numbers but for −∞ as symbols, if one is a symbol and none is +∞.
    fn finite_symbols(&self, numbers: &[Number]) -> Result<Option<Vec<RationalFunction>>> {
        let has_symbol = numbers.iter().any(|number| matches!(number.exact, Scalar::Symbolic(_)));
        if !has_symbol || numbers.iter().any(|number| number.exact.is_positive_infinity()) {
            return Ok(None);
        }
        let finite = numbers.iter().filter(|number| !number.is_infinite());
        finite.map(|number| self.symbol(number)).try_collect().map(Some)
    }

    /// −∞ if there are no numbers.
    pub(crate) fn largest(&self, numbers: &[Number]) -> Result<Number> {
        if let Some(symbols) = self.finite_symbols(numbers)? {
            return Ok(self.maximum(&symbols)?.expect("there is a symbol").into());
        }
        if numbers.iter().any(Number::is_symbolic)
            && let Some(infinite) =
                numbers.iter().find(|number| number.exact.is_positive_infinity())
        {
            return Ok(infinite.clone());
        }
        // A balanced tree keeps maxima of irrationals shallow.
        let largest = numbers.iter().cloned().map(Ok).tree_reduce(|a, b| self.max(&a?, &b?));
        largest.unwrap_or_else(|| Ok(Scalar::Infinite { positive: false }.into()))
    }

    /// +∞ if there are no numbers.
    pub(crate) fn least(&self, numbers: &[Number]) -> Result<Number> {
        if !numbers.iter().any(Number::is_infinite)
            && let Some(symbols) = self.finite_symbols(numbers)?
        {
            return Ok(self.minimum(&symbols)?.expect("there is a symbol").into());
        }
        Ok(self.largest(&Vec::from_iter(numbers.iter().map(Number::negated)))?.negated())
    }

    pub(crate) fn abs(&self, number: &Number) -> Result<Number> {
        match number.varying() {
            Some(symbol) => Ok(self.magnitude(symbol)?.into()),
            None if number.is_complex() && number.is_symbolic() => {
                self.sqrt(&number.squared_modulus()?)
            }
            None if number.is_complex() => number.modulus(),
            None => self.max(number, &number.negated()),
        }
    }

    pub(crate) fn norm_inf(&self, entries: &[Number]) -> Result<Number> {
        let signed = entries.iter().flat_map(|entry| [entry.clone(), entry.negated()]);
        self.largest(&Vec::from_iter(signed.chain([Rational::ZERO.into()])))
    }
}
