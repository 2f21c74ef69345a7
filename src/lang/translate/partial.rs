//! Values that may depend on the claim's variables.

use std::rc::Rc;

use itertools::Itertools;

use crate::lang::syntax::{Expr, Module, Step};
use crate::lang::value::{Scalar, Value};
use crate::number::{Construction, Function, Relation};
use crate::prove::induction::{Assertion, Assignment, Form, Quantity};
use crate::{Error, Real, Result};

/// A longer range is not written out in a sum, even if its ends are known.
pub(super) const LISTED_TERMS: usize = 100;
/// The operations that an irrational constant may be made of.
const CONSTANT_SIZE: usize = 200;

/// Cloning one is cheap.
#[derive(Clone)]
pub(super) enum Partial<'a> {
    Known(Value),
    Number(Quantity),
    Truth(Assertion),
    /// Some item is not known.
    List(Rc<[Self]>),
    Run(Rc<Run<'a>>),
}

/// A list whose length varies. Its items are translated anew in each loop over it, under an index of
/// that loop's own.
pub(super) enum Run<'a> {
    /// Both ends are included.
    Range([Quantity; 2]),
    Comprehension(Scope<'a>, &'a Expr, &'a [Step]),
}

/// What the names of an expression mean.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// The file that the expression is in.
    pub(super) module: &'a Module,
    /// Innermost last.
    pub(super) variables: Vec<(&'a str, Partial<'a>)>,
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::Undecided(format!("proofs about all integers do not support {what}"))
}

pub(super) fn constant_truth(truth: bool) -> Assertion {
    let zero = Quantity::from(0);
    zero.compared(if truth { Relation::Equal } else { Relation::NotEqual }, &zero)
}

pub(super) fn conjunction(members: Vec<Assertion>) -> Assertion {
    match <[_; 1]>::try_from(members) {
        Ok([only]) => only,
        Err(members) if members.is_empty() => constant_truth(true),
        Err(members) => Assertion::All(members),
    }
}

pub(super) fn indicator(condition: Assertion) -> Quantity {
    Form::If(condition, 1.into(), 0.into()).into()
}

impl Partial<'_> {
    pub(super) fn list(items: Vec<Self>) -> Result<Self> {
        match items.iter().map(|item| item.known().cloned()).collect::<Option<Value>>() {
            Some(list) => list.within_limits().map(Self::Known),
            None => Ok(Self::List(items.into())),
        }
    }

    pub(super) fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Known(Value::Number(_)))
    }

    pub(super) fn is_truth(&self) -> bool {
        matches!(self, Self::Truth(_) | Self::Known(Value::Bool(_)))
    }

    pub(super) fn quantity(&self) -> Result<Quantity> {
        match self {
            Self::Number(quantity) => Ok(quantity.clone()),
            Self::Known(Value::Number(number)) => match &number.exact {
                Scalar::Rational(rational) => Ok(rational.clone().into()),
                Scalar::Real(real) => formula(real, &mut { CONSTANT_SIZE }),
                other => Err(unsupported(&format!("the number {other}"))),
            },
            _ => Err(self.mismatch("a number")),
        }
    }

    pub(super) fn assertion(&self) -> Result<Assertion> {
        match self {
            Self::Truth(assertion) => Ok(assertion.clone()),
            Self::Known(Value::Bool(truth)) => Ok(constant_truth(*truth)),
            _ => Err(self.mismatch("true or false")),
        }
    }

    /// The length of a list, unless it varies.
    pub(super) fn length(&self) -> Option<usize> {
        match self {
            Self::Known(value) => value.length(),
            Self::List(items) => Some(items.len()),
            _ => None,
        }
    }

    pub(super) fn items(&self) -> Result<Vec<Self>> {
        match self {
            Self::Known(value) => Ok(value.items()?.map(Self::Known).collect()),
            Self::List(items) => Ok(items.to_vec()),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The entries of a vector that has some.
    pub(super) fn vector(&self) -> Result<Vec<Quantity>> {
        match self.items()? {
            items if items.is_empty() => Err(unsupported("an empty list here")),
            items => items.iter().map(Self::quantity).collect(),
        }
    }

    /// The sides and the entries of a number, or of a vector or a matrix that has entries.
    pub(super) fn array(&self) -> Result<(Vec<usize>, Vec<Quantity>)> {
        if self.is_number() {
            return Ok((Vec::new(), vec![self.quantity()?]));
        }
        let items = self.items()?;
        if items.iter().all(Self::is_number) {
            return Ok((vec![items.len()], self.vector()?));
        }
        let rows: Vec<_> = items.iter().map(Self::vector).try_collect()?;
        match rows.iter().map(Vec::len).all_equal_value() {
            Ok(cols) => Ok((vec![rows.len(), cols], rows.concat())),
            Err(_) => Err(unsupported("rows of several lengths")),
        }
    }

    /// The inverse of [`array`](Self::array).
    pub(super) fn from_array(shape: &[usize], entries: &[Quantity]) -> Self {
        let Some((length, inner)) = shape.split_first() else {
            return Self::Number(entries[0].clone());
        };
        let items = entries.chunks(entries.len() / length);
        Self::List(items.map(|item| Self::from_array(inner, item)).collect())
    }

    /// Its value at a point, if it is made of constants and bare variables.
    pub(super) fn at(&self, point: &Assignment) -> Option<Value> {
        match self {
            Self::Known(value) => Some(value.clone()),
            Self::Number(quantity) if let Form::Variable(name) = quantity.form() => {
                Some(point.get(name)?.clone().into())
            }
            Self::List(items) if items.iter().all(|item| !matches!(item, Self::List(_))) => {
                items.iter().map(|item| item.at(point)).collect()
            }
            Self::List(_) => {
                let (shape, entries) = self.array().ok()?;
                let rows = entries.chunks(*shape.last()?);
                rows.map(|row| Self::from_array(&[row.len()], row).at(point)).collect()
            }
            _ => None,
        }
    }

    pub(super) fn mismatch(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Known(value) => return value.mismatch(wanted),
            Self::Run(_) => return unsupported("this use of a list whose length varies"),
            Self::Number(_) => "a number",
            Self::Truth(_) => "a truth value",
            Self::List(_) => "a list",
        };
        Error::Invalid(format!("expected {wanted}, found {found}"))
    }
}

fn formula(real: &Real, room: &mut usize) -> Result<Quantity> {
    let construction = real.construction().filter(|_| *room > 0);
    let construction = construction
        .ok_or_else(|| unsupported(&format!("the number {real}, which has no short formula")))?;
    *room -= 1;
    let mut part = |real: Real| formula(&real, room);
    Ok(match construction {
        Construction::Rational(value) => value.into(),
        Construction::Pi => Quantity::call("pi", []),
        Construction::Function(function, x) => match Function::in_certificates(function.name()) {
            Some(_) => Quantity::call(function.name(), [part(x)?]),
            None => return Err(unsupported(&format!("`{}`", function.name()))),
        },
        Construction::Sqrt(x) => Quantity::call("sqrt", [part(x)?]),
        Construction::Sum(a, b) => part(a)? + part(b)?,
        Construction::Product(a, b) => part(a)? * part(b)?,
        Construction::Quotient(a, b) => part(a)? / part(b)?,
        Construction::Max(a, b) => Quantity::call("max", [part(a)?, part(b)?]),
    })
}
