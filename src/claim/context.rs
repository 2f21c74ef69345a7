//! What lasts through one evaluation or one claim, and the operations on numbers that decide.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use super::certified::Certified;
use super::floats::CrossCheck;
use super::limits;
use super::symbolic::{Explorer, Tables};
use super::value::{Number, Relation, Scalar};
use crate::number::Surd;
use crate::{Error, Rational, Result};

/// Told how many of how many parts of a long computation are done.
pub(crate) type Progress = fn(usize, usize);

pub(crate) struct Context {
    pub(super) folder: PathBuf,
    pub(super) progress: Progress,
    pub(super) warnings: RefCell<Vec<String>>,
    pub(super) floats: RefCell<Option<CrossCheck>>,
    pub(super) certified: RefCell<Option<Certified>>,
    pub(super) explorer: RefCell<Explorer>,
    pub(super) last_tables: Cell<Option<Rc<Tables>>>,
    steps: Cell<u64>,
}

/// A comparison of symbols takes about as long as this many steps on numbers.
const SYMBOLIC_STEPS: u64 = 100;

impl Context {
    pub(super) fn new(folder: PathBuf, progress: Progress) -> Self {
        let (warnings, floats, certified, explorer, last_tables, steps) = Default::default();
        Self { folder, progress, warnings, floats, certified, explorer, last_tables, steps }
    }

    pub(super) fn spend(&self, steps: u64) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        limits::STEPS.check(self.steps.get())
    }

    /// A comparison that a built-in function makes on its way.
    pub(super) fn holds(&self, left: &Number, relation: Relation, right: &Number) -> Result<bool> {
        self.decide(&left.exact, relation, &right.exact, false)
    }

    /// A comparison that the claim itself makes.
    pub(super) fn holds_as_stated(
        &self,
        left: &Number,
        relation: Relation,
        right: &Number,
    ) -> Result<bool> {
        let truth = self.decide(&left.exact, relation, &right.exact, true)?;
        if let Some(floats) = &mut *self.floats.borrow_mut() {
            floats.compare(left, relation, right, truth);
        }
        Ok(truth)
    }

    fn decide(
        &self,
        left: &Scalar,
        relation: Relation,
        right: &Scalar,
        is_stated: bool,
    ) -> Result<bool> {
        match (left, right) {
            (Scalar::Symbolic(_), Scalar::Real(real)) if let Some(surd) = real.as_surd() => {
                self.against_surd(left, relation, surd)
            }
            (Scalar::Real(real), Scalar::Symbolic(_)) if let Some(surd) = real.as_surd() => {
                self.against_surd(&right.negated(), relation, &-surd)
            }
            (Scalar::Symbolic(_), Scalar::Symbolic(_) | Scalar::Rational(_))
            | (Scalar::Rational(_), Scalar::Symbolic(_)) => {
                self.spend(SYMBOLIC_STEPS)?;
                self.explorer.borrow_mut().decide(
                    &left.symbolic()?,
                    relation,
                    &right.symbolic()?,
                    is_stated,
                )
            }
            _ => Ok(relation.holds(left.compare(right)?)),
        }
    }

    /// Compares x with a + b√c through the squares of (x − a)/|b| and √c.
    fn against_surd(&self, symbol: &Scalar, relation: Relation, surd: &Surd) -> Result<bool> {
        let (a, b, c) = surd.parts();
        let scaled =
            Number::from(symbol.clone()).minus(&a.clone().into())?.over(&b.clone().into())?;
        if self.holds(&scaled, Relation::AtMost, &Rational::ZERO.into())? {
            return Ok(relation.holds(b.sign().reverse()));
        }
        let (square, radicand) = (scaled.power(2)?, c.clone().into());
        match b.is_positive() {
            true => self.holds(&square, relation, &radicand),
            false => self.holds(&radicand, relation, &square),
        }
    }

    pub(super) fn divide(&self, dividend: &Number, divisor: &Number) -> Result<Number> {
        let is_symbolic = matches!(divisor.exact, Scalar::Symbolic(_));
        if is_symbolic && self.holds(divisor, Relation::Equal, &Rational::ZERO.into())? {
            return Err(Error::DivisionByZero);
        }
        dividend.over(divisor)
    }

    pub(super) fn power(&self, base: &Number, exponent: i64) -> Result<Number> {
        let base = if exponent < 0 { &self.divide(&Rational::ONE.into(), base)? } else { base };
        base.power(exponent.unsigned_abs())
    }

    /// The remainder with the sign of the divisor.
    pub(super) fn remainder(&self, dividend: &Number, divisor: &Number) -> Result<Number> {
        dividend.minus(&self.divide(dividend, divisor)?.floor()?.times(divisor)?)
    }

    fn max(&self, a: &Number, b: &Number) -> Result<Number> {
        let exact = match (&a.exact, &b.exact) {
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

    /// −∞ if there are no numbers.
    pub(super) fn largest(&self, numbers: &[Number]) -> Result<Number> {
        // Starting from the likely winner spares splits between numbers that both lose.

        if numbers.iter().any(|number| matches!(number.exact, Scalar::Symbolic(_))) {
            let likely = self.explorer.borrow().region.likely_largest(numbers);
            return numbers.iter().try_fold(numbers[likely].clone(), |a, b| self.max(&a, b));
        }
        // A balanced tree keeps maxima of irrationals shallow.
        let largest = itertools::Itertools::tree_reduce(numbers.iter().cloned().map(Ok), |a, b| {
            self.max(&a?, &b?)
        });
        largest.unwrap_or_else(|| Ok(Scalar::Infinite { positive: false }.into()))
    }

    /// +∞ if there are no numbers.
    pub(super) fn least(&self, numbers: &[Number]) -> Result<Number> {
        Ok(self.largest(&Vec::from_iter(numbers.iter().map(Number::negated)))?.negated())
    }

    pub(super) fn abs(&self, number: &Number) -> Result<Number> {
        self.max(number, &number.negated())
    }

    pub(super) fn norm_inf(&self, entries: &[Number]) -> Result<Number> {
        let signed = entries.iter().flat_map(|entry| [entry.clone(), entry.negated()]);
        self.largest(&Vec::from_iter(signed.chain([Rational::ZERO.into()])))
    }
}
