//! Arithmetic as it was written. A certificate states this and not the normal form, so that it
//! reads as the claim does, and the checker confirms the normalisation too.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{Polynomial, Work};
use crate::Rational;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        })
    }
}

#[derive(Debug)]
pub(crate) enum Expression {
    Polynomial(Polynomial),
    Binary(Operator, Arc<Self>, Arc<Self>),
    Power(Arc<Self>, u32),
    /// A function by its name in certificates, such as `exp` or `max`.
    Call(&'static str, Vec<Arc<Self>>),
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
            Self::Call(..) => None,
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
            Self::Call(..) => None,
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
