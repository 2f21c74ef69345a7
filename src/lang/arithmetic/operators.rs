//! The operators on numbers, vectors and matrices.
//!
//! Matrices of rationals go to the exact core. All else is done entry by entry.

use itertools::Itertools;

use super::decide::Arithmetic;
use crate::error::require;
use crate::lang::syntax::Operator;
use crate::lang::value::{ComplexVector, Number, Value};
use crate::{Error, Matrix, Rational, Result};

pub(crate) fn negate(value: &Value) -> Result<Value> {
    match value {
        Value::Matrix(matrix) => Ok(matrix.try_scale(&-Rational::ONE)?.into()),
        _ => value.map_numbers(&|number| Ok(number.negated())),
    }
}

fn misfit(left: &Value, operator: Operator, right: &Value) -> Error {
    let (left, right) = (left.describe(), right.describe());
    Error::Shape(match operator {
        Operator::Add => format!("cannot add {left} and {right}"),
        Operator::Subtract => format!("cannot subtract {right} from {left}"),
        Operator::Multiply => format!("cannot multiply {left} by {right}"),
        Operator::Divide | Operator::Remainder => format!("cannot divide {left} by {right}"),
        Operator::Power => format!("cannot raise {left} to the power of {right}"),
    })
}

/// Whether two lists have one shape. Past two axes, their items are left to be checked in turn.
fn are_alike(left: &Value, right: &Value) -> bool {
    match left.shape_rank() {
        ..=2 => left.shape().is_some() && left.shape() == right.shape(),
        axes => axes == right.shape_rank(),
    }
}

/// The result, if the exact core can compute it.
fn in_core(left: &Value, operator: Operator, right: &Value) -> Result<Option<Value>> {
    let scaled = |matrix: Matrix, factor: Rational| {
        let bits = matrix.bits() + factor.bits();
        crate::limits::NUMBER_BITS.check(bits)?;
        crate::limits::MATRIX_BITS.check_product([matrix.rows(), matrix.cols(), bits as usize])?;
        Ok(Value::from(matrix.try_scale(&factor)?))
    };
    let vector = |value: &Value| value.to::<Vec<Rational>>().ok();
    let scalar = |value: &Value| value.to::<Rational>().ok();
    match (left.rational_matrix()?, operator, right.rational_matrix()?) {
        (Some(a), Operator::Add, Some(b)) => Some(a.plus(&b).map(Value::from)),
        (Some(a), Operator::Subtract, Some(b)) => Some(a.minus(&b).map(Value::from)),
        (Some(a), Operator::Multiply, Some(b)) => Some(a.times(&b).map(Value::from)),
        (Some(a), Operator::Multiply, None) if right.shape_rank() == 1 => {
            vector(right).map(|b| a.apply(&b).map(Value::from))
        }
        (None, Operator::Multiply, Some(b)) if left.shape_rank() == 1 => vector(left)
            .filter(|a| a.len() == b.rows())
            .map(|a| Ok(Matrix::new(1, a.len(), &a)?.times(&b)?.row(0).into())),
        (Some(a), Operator::Multiply, None) => scalar(right).map(|b| scaled(a, b)),
        (None, Operator::Multiply, Some(b)) => scalar(left).map(|a| scaled(b, a)),
        (Some(a), Operator::Divide, None) => {
            scalar(right).map(|b| scaled(a, Rational::ONE.checked_div(&b)?))
        }
        _ => None,
    }
    .transpose()
}

impl Arithmetic {
    pub(crate) fn apply(&self, left: &Value, operator: Operator, right: &Value) -> Result<Value> {
        if let (Value::Number(a), Value::Number(b)) = (left, right) {
            return self.on_numbers(a, operator, b).map(Value::Number);
        }
        self.spend(left.steps().max(right.steps()))?;
        if let Some(value) = in_core(left, operator, right)? {
            return Ok(value);
        }
        match (left.length(), operator, right.length()) {
            (Some(_), Operator::Power, None) if left.shape_rank() == 2 => {
                self.matrix_power(left, right.to()?)
            }
            (_, Operator::Power, _) => Err(misfit(left, operator, right)),
            (Some(_), Operator::Multiply, Some(_)) => self.matrix_product(left, right),
            (Some(a), Operator::Add | Operator::Subtract, Some(b))
                if a == b && are_alike(left, right) =>
            {
                let pairs = left.items()?.zip_eq(right.items()?);
                Value::try_list(pairs.map(|(a, b)| self.apply(&a, operator, &b)))
            }
            (Some(_), _, None) if let Value::Number(b) = right => {
                // The exact core refuses a zero divisor even where there is no entry to divide.
                if operator == Operator::Divide && left.shape_rank() == 2 && b.is_symbolic() {
                    self.divide(&Rational::ONE.into(), b)?;
                }
                left.map_numbers(&|a| self.on_numbers(a, operator, b))
            }
            (None, Operator::Add | Operator::Subtract | Operator::Multiply, Some(_))
                if let Value::Number(a) = left =>
            {
                right.map_numbers(&|b| self.on_numbers(a, operator, b))
            }
            _ => Err(misfit(left, operator, right)),
        }
    }

    fn on_numbers(&self, a: &Number, operator: Operator, b: &Number) -> Result<Number> {
        self.spend(0)?;
        self.exert(|| a.effort() + b.effort())?;
        if let Some([a, b]) = self.as_symbols(a, b)? {
            return self.on_numbers(&a, operator, &b);
        }
        match operator {
            Operator::Add => a.plus(b),
            Operator::Subtract => a.minus(b),
            Operator::Multiply => a.times(b),
            Operator::Divide => self.divide(a, b),
            Operator::Remainder => self.remainder(a, b),
            Operator::Power => self.power(a, b),
        }
    }

    pub(crate) fn dot(&self, a: &[Number], b: &[Number]) -> Result<Number> {
        require!(a.len() == b.len(), Shape: "vectors of lengths {} and {} have no inner product", a.len(), b.len());
        self.spend(a.len() as u64)?;
        let products = a.iter().zip(b).map(|(a, b)| self.on_numbers(a, Operator::Multiply, b));
        let total = products.tree_reduce(|a, b| self.on_numbers(&a?, Operator::Add, &b?));
        total.unwrap_or_else(|| Ok(Rational::ZERO.into()))
    }

    fn matrix_product(&self, left: &Value, right: &Value) -> Result<Value> {
        let against = |vector: &ComplexVector, rows: &[ComplexVector]| {
            Value::try_list(rows.iter().map(|row| self.dot(&vector.0, &row.0).map(Value::from)))
        };
        match (left.shape().as_deref(), right.shape().as_deref()) {
            (Some([_, inner]), Some([length])) if inner == length => {
                against(&right.to()?, &left.to::<Vec<_>>()?)
            }
            (Some([length]), Some([inner, _])) if inner == length => {
                against(&left.to()?, &right.transposed()?.to::<Vec<_>>()?)
            }
            (Some([0, cols]), Some(&[rows, width])) if *cols == rows => {
                Ok(Matrix::new(0, width, &[])?.into())
            }
            (Some([_, cols]), Some([rows, _])) if cols == rows => {
                let columns: Vec<ComplexVector> = right.transposed()?.to()?;
                Value::try_list(left.items()?.map(|row| against(&row.to()?, &columns)))
            }
            (Some([_]), Some([_])) => Err(Error::Shape(
                "cannot multiply two vectors; `dot` gives their inner product".into(),
            )),
            _ => Err(misfit(left, Operator::Multiply, right)),
        }
    }

    fn matrix_power(&self, base: &Value, exponent: i64) -> Result<Value> {
        let size = match base.shape().as_deref() {
            Some(&[rows, cols]) if rows == cols => rows,
            _ => return Err(base.mismatch("a square matrix")),
        };
        if exponent == -1 {
            return self.inverse(base);
        }
        let mut square = if exponent < 0 { self.inverse(base)? } else { base.clone() };
        let (mut power, mut left) = (Matrix::identity(size)?.into(), exponent.unsigned_abs());
        while left > 0 {
            if left % 2 == 1 {
                power = self.apply(&power, Operator::Multiply, &square)?;
            }
            left /= 2;
            if left > 0 {
                square = self.apply(&square, Operator::Multiply, &square)?;
            }
        }
        Ok(power)
    }
}

impl Value {
    pub(crate) fn transposed(&self) -> Result<Self> {
        match (self, self.shape().as_deref()) {
            (Self::Matrix(matrix), _) => Ok(matrix.transpose().into()),
            (_, Some(&[rows, 0])) => Ok(Matrix::new(0, rows, &[])?.into()),
            (_, Some(&[rows, cols])) => Self::try_list(
                (0..cols).map(|col| Self::try_list((0..rows).map(|row| Ok(self.entry(row, col))))),
            ),
            _ => Err(self.mismatch("a matrix")),
        }
    }
}
