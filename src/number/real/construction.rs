//! How a number was made, so that a proof can write it down.

use super::Real;
use crate::number::Rational;
use crate::number::function::Function;
use crate::number::term::Operation;

/// The last operation that made a number.
pub(crate) enum Construction {
    Rational(Rational),
    Pi,
    Function(Function, Real),
    Sqrt(Real),
    Sum(Real, Real),
    Product(Real, Real),
    Quotient(Real, Real),
    Max(Real, Real),
}

impl Real {
    /// `None` for a number that has no formula, such as an eigenvalue.
    pub(crate) fn construction(&self) -> Option<Construction> {
        let affine = |x: Self, factor: &Rational, offset: &Rational| match offset.is_zero() {
            true => Construction::Product(factor.clone().into(), x),
            false => Construction::Sum(x * Self::from(factor.clone()), offset.clone().into()),
        };
        if let Some(rational) = self.as_rational() {
            return Some(Construction::Rational(rational.clone()));
        }
        if let Some(surd) = self.as_surd() {
            let (offset, factor, radicand) = surd.parts();
            let radicand = Self::from(radicand.clone());
            if offset.is_zero() && *factor == Rational::ONE {
                return Some(Construction::Sqrt(radicand));
            }
            return Some(affine(radicand.sqrt().ok()?, factor, offset));
        }
        let (operation, operands) = self.0.parts()?;
        let operand = |index: usize| Self(operands[index].clone());
        Some(match operation {
            Operation::Pi => Construction::Pi,
            Operation::Function(function) => Construction::Function(*function, operand(0)),
            Operation::Affine(parts) => affine(operand(0), &parts[0], &parts[1]),
            Operation::Abs => Construction::Max(operand(0), -&operand(0)),
            Operation::Sqrt => Construction::Sqrt(operand(0)),
            Operation::Square => Construction::Product(operand(0), operand(0)),
            Operation::Add => Construction::Sum(operand(0), operand(1)),
            Operation::Multiply => Construction::Product(operand(0), operand(1)),
            Operation::Divide => Construction::Quotient(operand(0), operand(1)),
            Operation::Max => Construction::Max(operand(0), operand(1)),
            Operation::Constant(_) | Operation::Searched(_) | Operation::Incomplete(_) => {
                return None;
            }
        })
    }
}
