//! Arithmetic as it was written. Certificates and SMT solvers get this and not the normal form, so
//! that they confirm the normalisation too.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Polynomial, Work};
use crate::Rational;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Debug)]
pub(crate) enum Expression {
    Polynomial(Polynomial),
    Binary(Operator, Arc<Self>, Arc<Self>),
    Power(Arc<Self>, u32),
}

impl Expression {
    /// Adds the polynomials that are written as squares, and returns the whole if it is one too.
    pub(crate) fn find_squares(
        &self,
        roots: &mut BTreeSet<Polynomial>,
        work: &Work,
    ) -> Option<Polynomial> {
        match self {
            Self::Polynomial(polynomial) => Some(polynomial.clone()),
            Self::Power(base, exponent) => {
                let base = base.find_squares(roots, work)?;
                roots.insert(base.primitive().1);
                base.pow(*exponent, work)
            }
            Self::Binary(operator, left, right) => {
                let (left, right) =
                    (left.find_squares(roots, work), right.find_squares(roots, work));
                let (left, right) = (left?, right?);
                if *operator == Operator::Multiply && left == right {
                    roots.insert(left.primitive().1);
                }
                match operator {
                    Operator::Add => Some(left + right),
                    Operator::Subtract => Some(left - right),
                    Operator::Multiply => left.times(&right, work),
                    Operator::Divide => left.over(&right, work),
                }
            }
        }
    }

    /// The value at a point; `None` after a division by zero, or when the work runs out.
    pub(crate) fn at(&self, point: &[Rational], work: &Work) -> Option<Rational> {
        match self {
            Self::Polynomial(polynomial) => polynomial.at(point, work),
            Self::Power(base, exponent) => base.at(point, work)?.pow((*exponent).into()).ok(),
            Self::Binary(operator, left, right) => {
                let (left, right) = (left.at(point, work)?, right.at(point, work)?);
                match operator {
                    Operator::Add => Some(left + right),
                    Operator::Subtract => Some(left - right),
                    Operator::Multiply => Some(left * right),
                    Operator::Divide => left.checked_div(&right).ok(),
                }
            }
        }
    }
}
