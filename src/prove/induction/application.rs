//! A series whose ends and arguments have been computed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::quantity::{Form, Name, Quantity, Series, Summand};
use crate::number::Field;
use crate::poly::{Operator, RationalFunction};

/// The checker multiplies out a series of constant length up to this one.
const LONGEST: i64 = 1000;
/// One series is written by another if their ends are no further apart.
const NEAR: i64 = 40;

pub(super) type Scope = BTreeMap<Name, RationalFunction>;

#[derive(Clone, Debug)]
pub(in crate::prove) struct Application {
    pub(super) summand: Arc<Summand>,
    pub(super) from: RationalFunction,
    pub(super) to: RationalFunction,
    pub(super) arguments: Vec<RationalFunction>,
}

pub(super) fn plus(value: &RationalFunction, step: i64) -> RationalFunction {
    (value + &RationalFunction::constant(step)).normalised()
}

/// The value, if it is a small integer.
pub(super) fn as_integer(value: &RationalFunction) -> Option<i64> {
    value.as_polynomial()?.as_constant()?.to_i64().filter(|it| it.unsigned_abs() < 1 << 40)
}

/// The value of a quantity that only adds and multiplies.
pub(super) fn polynomial(quantity: &Quantity, scope: &Scope) -> Option<RationalFunction> {
    match quantity.form() {
        Form::Number(number) => Some(number.clone().into()),
        Form::Variable(name) => scope.get(name).cloned(),
        Form::Binary(operator, left, right) if *operator != Operator::Divide => Some(
            polynomial(left, scope)?.combine(*operator, &polynomial(right, scope)?).normalised(),
        ),
        Form::Call("^", parts) => {
            let exponent = parts[1].as_number()?.to_i64().filter(|exponent| *exponent >= 0)?;
            Some(polynomial(&parts[0], scope)?.pow(exponent).ok()?.normalised())
        }
        _ => None,
    }
}

impl Application {
    pub(super) fn new<E>(
        series: &Series,
        mut compute: impl FnMut(&Quantity) -> Result<RationalFunction, E>,
    ) -> Result<Self, E> {
        let mut compute = |quantity| compute(quantity).map(|value| value.normalised());
        Ok(Self {
            summand: series.summand.clone(),
            from: compute(&series.from)?,
            to: compute(&series.to)?,
            arguments: series.arguments.iter().map(compute).collect::<Result<_, E>>()?,
        })
    }

    pub(super) fn between(&self, from: &RationalFunction, to: &RationalFunction) -> Self {
        Self { from: from.clone(), to: to.clone(), ..self.clone() }
    }

    /// The number of terms. It is negative if the ends have crossed by more than one.
    pub(super) fn length(&self) -> RationalFunction {
        plus(&(&self.to - &self.from), 1)
    }

    /// The indices, if they are few enough to be listed.
    pub(super) fn indices(&self) -> Option<impl Iterator<Item = RationalFunction>> {
        let length = as_integer(&self.length()).filter(|length| *length <= LONGEST)?;
        Some((0..length).map(|step| plus(&self.from, step)))
    }

    /// What the variables of the body stand for.
    pub(super) fn scope(&self, index: RationalFunction) -> Scope {
        let passed = self.summand.parameters.iter().cloned().zip(self.arguments.iter().cloned());
        passed.chain([(self.summand.index.clone(), index)]).collect()
    }

    /// How far each end lies above that of another series, if they differ in nothing else.
    pub(super) fn shift_from(&self, other: &Self) -> Option<[i64; 2]> {
        let mut pairs = self.arguments.iter().zip(&other.arguments);
        (self.summand == other.summand && pairs.all(|(a, b)| a.has_value_of(b))).then_some(())?;
        let shift = |own, other| as_integer(&(own - other)).filter(|shift| shift.abs() <= NEAR);
        Some([shift(&self.from, &other.from)?, shift(&self.to, &other.to)?])
    }
}
