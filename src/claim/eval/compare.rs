//! Comparisons.

use super::Evaluator;
use crate::claim::context::Context;
use crate::claim::diagnostic::{At, Located};
use crate::claim::source::Span;
use crate::claim::syntax::Expr;
use crate::claim::value::{Relation, Value};
use crate::{Error, Result};

/// A comparison that is false.
pub(super) struct BrokenLink {
    pub(super) span: Span,
    pub(super) left: Value,
    pub(super) relation: Relation,
    pub(super) right: Value,
}

/// Whether two values have one kind and one shape throughout.
fn are_comparable(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Bool(_), Value::Bool(_))
        | (Value::Number(_), Value::Number(_))
        | (Value::Text(_), Value::Text(_))
        | (Value::Curve(_), Value::Curve(_)) => true,
        (Value::Record(a), Value::Record(b)) => {
            a.len() == b.len()
                && a.iter().zip(&**b).all(|(a, b)| a.0 == b.0 && are_comparable(&a.1, &b.1))
        }
        (Value::List(a), Value::List(b)) => {
            a.items.len() == b.items.len()
                && a.items.iter().zip(&b.items).all(|(a, b)| are_comparable(a, b))
        }
        (Value::Matrix(_), _) | (_, Value::Matrix(_)) => left.shape() == right.shape(),
        _ => false,
    }
}

impl Context {
    pub(crate) fn compare(&self, left: &Value, relation: Relation, right: &Value) -> Result<bool> {
        let refuse = |remark: &str| {
            let (left, right) = (left.describe(), right.describe());
            Err(Error::Shape(format!("cannot compare {left} with {right}{remark}")))
        };
        match (left, relation, right) {
            (Value::Number(a), _, Value::Number(b)) => self.holds_as_stated(a, relation, b),
            (_, Relation::Equal | Relation::NotEqual, _) if are_comparable(left, right) => {
                self.spend(left.size())?;
                Ok(self.first_difference(left, right)?.is_none() == (relation == Relation::Equal))
            }
            (_, Relation::Equal | Relation::NotEqual, _) => refuse(""),
            _ => refuse(": only numbers are ordered"),
        }
    }

    /// The indices of the first entry at which comparable values differ.
    pub(super) fn first_difference(
        &self,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Vec<usize>>> {
        let same = match (left, right) {
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => self.holds_as_stated(a, Relation::Equal, b)?,
            (Value::Curve(a), Value::Curve(b)) => a == b,
            (Value::Record(a), Value::Record(b)) => {
                let differences =
                    itertools::zip_eq(&**a, &**b).map(|(a, b)| self.first_difference(&a.1, &b.1));
                itertools::process_results(differences, |mut found| found.all(|at| at.is_none()))?
            }
            (Value::Matrix(a), Value::Matrix(b)) if a.matrix() == b.matrix() => true,
            _ => {
                for (index, (a, b)) in itertools::zip_eq(left.items()?, right.items()?).enumerate()
                {
                    if let Some(inner) = self.first_difference(&a, &b)? {
                        return Ok(Some([vec![index], inner].concat()));
                    }
                }
                true
            }
        };
        Ok((!same).then(Vec::new))
    }
}

impl<'a> Evaluator<'a> {
    /// The first false comparison of a chain such as `a <= b < c`.
    pub(super) fn broken_link(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Relation, Expr)],
    ) -> Located<Option<BrokenLink>> {
        let (mut left, mut start) = (self.evaluate(first)?, first.span);
        for &(relation, ref operand) in rest {
            let (right, span) = (self.evaluate(operand)?, start.to(operand.span));
            if !self.context.compare(&left, relation, &right).at(span)? {
                return Ok(Some(BrokenLink { span, left, relation, right }));
            }
            (left, start) = (right, operand.span);
        }
        Ok(None)
    }
}
