//! What lasts through one evaluation or one claim, and the operations on numbers that decide.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use super::limits;
use super::value::{Number, Relation, Scalar};
use crate::{Rational, Result};

/// Told how many of how many parts of a long computation are done.
pub(crate) type Progress = fn(usize, usize);

pub(crate) struct Context {
    pub(super) folder: PathBuf,
    pub(super) progress: Progress,
    pub(super) warnings: RefCell<Vec<String>>,
    steps: Cell<u64>,
}

impl Context {
    pub(super) fn new(folder: PathBuf, progress: Progress) -> Self {
        Self { folder, progress, warnings: RefCell::default(), steps: Cell::new(0) }
    }

    pub(super) fn spend(&self, steps: u64) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        limits::STEPS.check(self.steps.get())
    }

    pub(super) fn holds(&self, left: &Number, relation: Relation, right: &Number) -> Result<bool> {
        Ok(relation.accepts(left.exact.compare(&right.exact)?))
    }

    pub(super) fn divide(&self, dividend: &Number, divisor: &Number) -> Result<Number> {
        dividend.over(divisor)
    }

    pub(super) fn power(&self, base: &Number, exponent: i64) -> Result<Number> {
        let power = base.power(exponent.unsigned_abs())?;
        if exponent < 0 { self.divide(&Rational::ONE.into(), &power) } else { Ok(power) }
    }

    /// The remainder with the sign of the divisor.
    pub(super) fn remainder(&self, dividend: &Number, divisor: &Number) -> Result<Number> {
        dividend.minus(&self.divide(dividend, divisor)?.floor()?.times(divisor)?)
    }

    pub(super) fn max(&self, a: &Number, b: &Number) -> Result<Number> {
        Ok(match (&a.exact, &b.exact) {
            // Irrationals may be equal, which no refinement shows.
            (Scalar::Real(_), Scalar::Real(_) | Scalar::Rational(_))
            | (Scalar::Rational(_), Scalar::Real(_)) => {
                a.exact.real()?.max(&b.exact.real()?).within_limits()?.into()
            }
            _ if self.holds(a, Relation::AtLeast, b)? => a.clone(),
            _ => b.clone(),
        })
    }

    pub(super) fn min(&self, a: &Number, b: &Number) -> Result<Number> {
        Ok(self.max(&a.negated(), &b.negated())?.negated())
    }

    pub(super) fn norm_inf(&self, entries: &[Number]) -> Result<Number> {
        entries
            .iter()
            .try_fold(Rational::ZERO.into(), |norm, entry| self.max(&norm, &self.abs(entry)?))
    }

    pub(super) fn abs(&self, number: &Number) -> Result<Number> {
        self.max(number, &number.negated())
    }
}
