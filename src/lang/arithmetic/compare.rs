//! Comparisons of whole values.

use super::decide::Arithmetic;
use crate::lang::value::Value;
use crate::number::Relation;
use crate::{Error, Result};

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

impl Arithmetic {
    pub(crate) fn compare(&self, left: &Value, relation: Relation, right: &Value) -> Result<bool> {
        let refuse = |remark: &str| {
            let (left, right) = (left.describe(), right.describe());
            Err(Error::Shape(format!("cannot compare {left} with {right}{remark}")))
        };
        match (left, relation, right) {
            (Value::Number(a), _, Value::Number(b)) => self.holds_as_stated(a, relation, b),
            (_, Relation::Equal | Relation::NotEqual, _) if are_comparable(left, right) => {
                self.spend(left.steps())?;
                Ok(self.first_difference(left, right)?.is_none() == (relation == Relation::Equal))
            }
            (_, Relation::Equal | Relation::NotEqual, _) => refuse(""),
            _ => refuse(": only numbers are ordered"),
        }
    }

    /// The indices of the first entry at which comparable values differ.
    pub(crate) fn first_difference(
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
