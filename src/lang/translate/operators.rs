//! Arithmetic, comparisons and connectives.

use itertools::Itertools;

use super::partial::{Partial, Scope, conjunction, unsupported};
use super::translator::Translator;
use crate::lang::arithmetic::ROOT_DEGREE;
use crate::lang::syntax::{At, Expr, Located, Operator};
use crate::lang::value::Value;
use crate::number::Relation;
use crate::prove::induction::{Assertion, Form, Quantity};
use crate::{Error, Rational, Result};

/// A power with a larger constant exponent is not multiplied out.
const EXPONENT: i64 = 200;

fn misfit() -> Error {
    unsupported("this operation on lists that vary")
}

impl<'a> Translator<'a> {
    pub(super) fn apply(
        &mut self,
        left: &Partial<'a>,
        operator: Operator,
        right: &Partial<'a>,
    ) -> Result<Partial<'a>> {
        use Operator::{Add, Multiply, Power, Subtract};
        if let Some((left, right)) = left.known().zip(right.known()) {
            return self.evaluator.arithmetic().apply(left, operator, right).map(Partial::Known);
        }
        let ((left_shape, left), (right_shape, right)) = (left.array()?, right.array()?);
        let shape = match (&left_shape[..], operator, &right_shape[..]) {
            ([], _, []) => &left_shape,
            (_, Power, _) => return Err(misfit()),
            (_, _, []) => &left_shape,
            ([], Add | Subtract | Multiply, _) => &right_shape,
            (_, Add | Subtract, _) if left_shape == right_shape => &left_shape,
            (&[rows, cols], Multiply, &[length]) if cols == length => {
                let entries: Vec<_> =
                    left.chunks(cols).map(|row| self.dot(row, &right)).try_collect()?;
                return Ok(Partial::from_array(&[rows], &entries));
            }
            _ => return Err(misfit()),
        };
        let pairs = left.iter().cycle().zip(right.iter().cycle()).take(shape.iter().product());
        let entries: Vec<_> = pairs.map(|(a, b)| self.on_numbers(a, operator, b)).try_collect()?;
        Ok(Partial::from_array(shape, &entries))
    }

    pub(super) fn on_numbers(
        &mut self,
        a: &Quantity,
        operator: Operator,
        b: &Quantity,
    ) -> Result<Quantity> {
        match operator {
            Operator::Add => self.built(a + b, true),
            Operator::Subtract => self.built(a - b, true),
            Operator::Multiply => self.built(a * b, true),
            Operator::Divide => self.built(a / b, b.as_number().is_some_and(|b| !b.is_zero())),
            Operator::Remainder => Err(unsupported("`%`")),
            Operator::Power => self.power(a, b),
        }
    }

    fn power(&mut self, base: &Quantity, exponent: &Quantity) -> Result<Quantity> {
        let is_short = |exponent: &Rational| {
            Rational::integer(exponent.numer()).abs() <= Rational::from(EXPONENT)
                && Rational::integer(exponent.denom()) <= Rational::from(ROOT_DEGREE)
        };
        let is_whole = self.context.is_whole(exponent);
        let function = match exponent.as_number() {
            Some(exponent) if is_short(exponent) => "^",
            _ if is_whole => "power",
            _ => "pow",
        };
        let is_total = base.as_number().is_some_and(Rational::is_positive)
            || (is_whole && exponent.as_number().is_some_and(|exponent| !exponent.is_negative()));
        self.built(Quantity::call(function, [base.clone(), exponent.clone()]), is_total)
    }

    /// Of two vectors of one length, which have entries.
    pub(super) fn dot(&mut self, a: &[Quantity], b: &[Quantity]) -> Result<Quantity> {
        let mut products = a.iter().zip_eq(b).map(|(a, b)| a * b);
        let first = self.built(products.next().expect("there is an entry"), true)?;
        products.try_fold(first, |total, product| self.built(total + product, true))
    }

    pub(super) fn compare(
        &mut self,
        left: &Partial<'a>,
        relation: Relation,
        right: &Partial<'a>,
    ) -> Result<Partial<'a>> {
        if let Some((left, right)) = left.known().zip(right.known()) {
            let truth = self.evaluator.arithmetic().compare(left, relation, right)?;
            return Ok(Partial::Known(truth.into()));
        }
        if left.is_number() {
            return self.built_truth(left.quantity()?.compared(relation, &right.quantity()?), true);
        }
        let are_equal = if left.is_truth() {
            let right = right.assertion()?;
            Assertion::If([left.assertion()?, right.clone(), Assertion::Not(right.into())].into())
        } else {
            let ((left_shape, left), (right_shape, right)) = (left.array()?, right.array()?);
            if left_shape != right_shape {
                return Err(Error::Shape("cannot compare values of different shapes".into()));
            }
            let pairs = left.iter().zip(&right);
            conjunction(pairs.map(|(a, b)| a.compared(Relation::Equal, b)).collect())
        };
        match relation {
            Relation::Equal => self.built_truth(are_equal, true),
            Relation::NotEqual => self.built_truth(Assertion::Not(are_equal.into()), true),
            _ => Err(Error::Shape("only numbers are ordered".into())),
        }
    }

    /// A chain such as `a <= b < c`, which ends at its first false link.
    pub(super) fn chain(
        &mut self,
        scope: &Scope<'a>,
        left: &Partial<'a>,
        links: &'a [(Relation, Expr)],
    ) -> Located<Partial<'a>> {
        let ((relation, operand), rest) = links.split_first().expect("a chain has a link");
        let right = self.value(scope, operand)?;
        let link = self.compare(left, *relation, &right)?;
        match rest {
            [] => Ok(link),
            _ => self.joined(link, false, |this| this.chain(scope, &right, rest)),
        }
    }

    /// `or` if true is decisive, and otherwise `and`.
    pub(super) fn connected(
        &mut self,
        scope: &Scope<'a>,
        parts: &'a [Expr],
        decisive: bool,
    ) -> Located<Partial<'a>> {
        let (first, rest) = parts.split_first().expect("a connective has parts");
        let truth = self.value(scope, first)?;
        truth.assertion().at(first.span)?;
        match rest {
            [] => Ok(truth),
            _ => self.joined(truth, decisive, |this| this.connected(scope, rest, decisive)),
        }
    }

    /// `first` where it has the decisive truth value, and elsewhere `rest`.
    fn joined(
        &mut self,
        first: Partial<'a>,
        decisive: bool,
        rest: impl FnOnce(&mut Self) -> Located<Partial<'a>>,
    ) -> Located<Partial<'a>> {
        if let Partial::Known(Value::Bool(truth)) = first {
            return if truth == decisive { Ok(first) } else { self.deeper(rest) };
        }
        let (rest, is_total) = self.deeper(|this| this.apart(rest))?;
        let mut members = vec![first.assertion()?];
        match (rest.assertion()?, decisive) {
            (Assertion::Any(more), true) | (Assertion::All(more), false) => members.extend(more),
            (last, _) => members.push(last),
        }
        let connective = if decisive { Assertion::Any } else { Assertion::All };
        Ok(self.built_truth(connective(members), is_total)?)
    }

    /// `if`, on a condition that varies.
    pub(super) fn choice(
        &mut self,
        scope: &Scope<'a>,
        condition: Assertion,
        [then, otherwise]: [&'a Expr; 2],
    ) -> Located<Partial<'a>> {
        let (then, is_total_if_true) = self.apart(|this| this.value(scope, then))?;
        let (otherwise, is_total_if_false) = self.apart(|this| this.value(scope, otherwise))?;
        let is_total = is_total_if_true && is_total_if_false;
        if then.is_truth() {
            let members = [condition, then.assertion()?, otherwise.assertion()?];
            return Ok(self.built_truth(Assertion::If(members.into()), is_total)?);
        }
        let form = Form::If(condition, then.quantity()?, otherwise.quantity()?);
        Ok(Partial::Number(self.built(form.into(), is_total)?))
    }
}
