//! Formulas as rational functions of generators: the variables, and the series and calls that
//! cannot be written with others. It is for guesses, so nothing is checked to be defined.

use std::collections::BTreeSet;

use itertools::{AllEqualValueError, Itertools};

use super::application::{Application, as_integer, plus};
use super::estimate::Assignment;
use super::proposition::Context;
use super::quantity::{Assertion, Fold, Form, Name, Quantity, Series};
use super::samples::exactly;
use super::setback::{Attempted, OrStuck, Setback};
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::{Operator, Polynomial, RationalFunction};

const GENERATORS: usize = 200;
/// exp(c·x) is a power of exp(x) up to this c.
const EXP_POWER: i64 = 8;

pub(super) struct Generator {
    pub(super) quantity: Quantity,
    pub(super) series: Option<Application>,
    pub(super) variables: BTreeSet<Name>,
}

pub(super) struct Ring {
    pub(super) context: Context,
    pub(super) generators: Vec<Generator>,
    /// A condition on whole variables counts as true if it holds at all of these.
    points: Vec<Assignment>,
}

impl Generator {
    pub(super) fn fold(&self) -> Option<Fold> {
        self.series.as_ref().map(|series| series.summand.fold)
    }
}

impl Ring {
    /// A condition that varies within the context is a [`Setback::Depends`].
    pub(super) fn new(context: &Context) -> Self {
        Self::on(context, context.lattice())
    }

    /// Conditions are as they are away from the ends of the ranges.
    pub(super) fn generic(context: &Context) -> Self {
        Self::on(context, vec![context.middle()])
    }

    fn on(context: &Context, points: Vec<Assignment>) -> Self {
        let variable = |name: &Name| Generator {
            quantity: Quantity::variable(name),
            series: None,
            variables: [name.clone()].into(),
        };
        let generators = context.variables.iter().map(|it| variable(&it.name)).collect();
        Self { context: context.clone(), generators, points }
    }

    pub(super) fn into_generic(self) -> Self {
        Self { points: vec![self.context.middle()], ..self }
    }

    pub(super) fn index_of(&self, name: &Name) -> usize {
        self.context.variables.iter().position(|it| it.name == *name).expect("it is a variable")
    }

    fn generator(
        &mut self,
        quantity: Quantity,
        series: Option<Application>,
    ) -> Attempted<RationalFunction> {
        let known = self.generators.iter().position(|it| it.quantity == quantity);
        let index = known.unwrap_or_else(|| {
            self.generators.push(Generator { variables: quantity.variables(), quantity, series });
            self.generators.len() - 1
        });
        (index < GENERATORS).then(|| RationalFunction::variable(index)).or_stuck()
    }

    /// Whether it is linear in the whole variables, and has no others.
    pub(super) fn is_linear(&self, value: &RationalFunction) -> bool {
        let is_whole =
            |&index: &usize| self.context.variables.get(index).is_some_and(|it| it.is_whole);
        value
            .as_polynomial()
            .is_some_and(|it| it.degree() <= 1 && it.variables().iter().all(is_whole))
    }

    /// Whether a value is not negative, if the whole variables alone tell.
    pub(super) fn is_natural(&self, value: &RationalFunction) -> Attempted<Option<bool>> {
        let quantity = self.quantity(value)?;
        let signs = self.points.iter().filter_map(|point| exactly(&quantity, point));
        match signs.map(|value| !value.is_negative()).all_equal_value() {
            Ok(truth) => Ok(Some(truth)),
            Err(AllEqualValueError(Some(_))) if self.is_linear(value) => {
                Err(Setback::Depends(quantity))
            }
            Err(_) => Ok(None),
        }
    }

    /// The truth of a condition, if the whole variables alone tell.
    pub(super) fn truth(&mut self, condition: &Assertion) -> Attempted<Option<bool>> {
        let mut until = |members: &[Assertion], decisive: bool| {
            for member in members {
                match self.truth(member)? {
                    Some(truth) if truth != decisive => {}
                    other => return Ok(other),
                }
            }
            Attempted::Ok(Some(!decisive))
        };
        match condition {
            Assertion::All(members) => until(members, false),
            Assertion::Any(members) => until(members, true),
            Assertion::Not(inner) => Ok(self.truth(inner)?.map(|truth| !truth)),
            Assertion::If(members) => match self.truth(&members[0])? {
                Some(truth) => self.truth(&members[if truth { 1 } else { 2 }]),
                None => Ok(None),
            },
            Assertion::Compare(left, relation, right) => {
                let difference = self.value(&(left - right))?;
                let holds = |negated| {
                    self.is_natural(&if negated {
                        (-&difference).normalised()
                    } else {
                        difference.clone()
                    })
                };
                Ok(match relation {
                    Relation::AtLeast | Relation::Less => holds(false)?,
                    Relation::AtMost | Relation::Greater => holds(true)?,
                    _ => holds(false)?.zip(holds(true)?).map(|(above, below)| above && below),
                }
                .map(|truth| truth == relation.holds(std::cmp::Ordering::Equal)))
            }
        }
    }

    pub(super) fn value(&mut self, quantity: &Quantity) -> Attempted<RationalFunction> {
        crate::control::poll()?;
        let value = match quantity.form() {
            Form::Number(number) => number.clone().into(),
            Form::Variable(_) => self.generator(quantity.clone(), None)?,
            Form::Binary(Operator::Divide, left, right) => {
                self.value(left)? * self.reciprocal(right)?
            }
            Form::Binary(operator, left, right) => {
                self.value(left)?.combine(*operator, &self.value(right)?)
            }
            Form::If(condition, then, otherwise) => match self.truth(condition)? {
                Some(truth) => self.value(if truth { then } else { otherwise })?,
                None => self.generator(quantity.clone(), None)?,
            },
            Form::Series(series) => self.total(series)?,
            Form::Call(function, parts) => match quantity.definition() {
                Some(definition) => self.value(&definition)?,
                None => self.call(function, parts)?,
            },
        };
        Ok(value.normalised().within_limits()?)
    }

    /// Takes a product apart, since its factors would not be found again.
    fn reciprocal(&mut self, divisor: &Quantity) -> Attempted<RationalFunction> {
        match divisor.form() {
            Form::Binary(Operator::Multiply, left, right) => {
                Ok(self.reciprocal(left)? * self.reciprocal(right)?)
            }
            Form::Call("^", parts)
                if let Some(exponent) = parts[1].as_number().and_then(Rational::to_i64) =>
            {
                Ok(self.reciprocal(&parts[0])?.pow(exponent)?)
            }
            _ => Ok(RationalFunction::constant(1).divide(&self.value(divisor)?)?),
        }
    }

    fn call(&mut self, function: &'static str, parts: &[Quantity]) -> Attempted<RationalFunction> {
        let values: Vec<_> = parts.iter().map(|part| self.value(part)).try_collect()?;
        let chosen = match (function, &values[..]) {
            ("^", [base, exponent]) if let Some(exponent) = as_integer(exponent) => {
                Some(base.pow(exponent)?)
            }
            ("exp", [x]) if x.as_polynomial().is_some() => Some(self.exponential(x)?),
            ("abs", [x]) => self.extreme(&[x.clone(), -x], 1)?,
            ("max", _) => self.extreme(&values, 1)?,
            ("min", _) => self.extreme(&values, -1)?,
            _ => None,
        };
        if let Some(value) = chosen {
            return Ok(value);
        }
        let parts: Vec<_> = values.iter().map(|value| self.tidy(value)).try_collect()?;
        self.generator(Quantity::call(function, parts), None)
    }

    /// A product with a factor for each term of the exponent, so that exp(t·k) has a constant ratio.
    fn exponential(&mut self, exponent: &RationalFunction) -> Attempted<RationalFunction> {
        let mut product = RationalFunction::constant(1);
        for (monomial, coefficient) in exponent.parts()?.0.terms() {
            let times = coefficient.to_i64().filter(|it| it.abs() <= EXP_POWER);
            let unit = Polynomial::from(monomial.clone());
            let unit = if times.is_some() { unit } else { unit.scale(&coefficient.abs()) };
            let factor =
                self.generator(Quantity::call("exp", [self.quantity(&unit.into())?]), None)?;
            product = product * factor.pow(times.unwrap_or(coefficient.sign() as i64))?;
        }
        Ok(product)
    }

    /// The member that is largest once it is multiplied by a sign.
    fn extreme(
        &self,
        members: &[RationalFunction],
        sign: i64,
    ) -> Attempted<Option<RationalFunction>> {
        let mut best = &members[0];
        for member in &members[1..] {
            let lead = ((best - member) * RationalFunction::constant(sign)).normalised();
            // Where they may tie, either will do.
            match self.is_natural(&lead) {
                Ok(Some(true)) => {}
                _ if matches!(self.is_natural(&(-&lead).normalised()), Ok(Some(true))) => {
                    best = member
                }
                other => return other.map(|_| None),
            }
        }
        Ok(Some(best.clone()))
    }

    fn total(&mut self, series: &Series) -> Attempted<RationalFunction> {
        let own = Application::new(series, |part| self.value(part))?;
        if own.indices().is_some() {
            return self.stretch(series, &own.from, as_integer(&own.length()).or_stuck()?.max(0));
        }
        let near =
            |(index, it): (usize, &Generator)| Some((index, own.shift_from(it.series.as_ref()?)?));
        if let Some((index, [from, to])) = self.generators.iter().enumerate().find_map(near) {
            let operator = series.summand.fold.operator();
            let before = self.stretch(series, &own.from, -from)?;
            let after = self.stretch(series, &plus(&own.to, 1 - to), to)?;
            return Ok(RationalFunction::variable(index)
                .combine(operator, &before)
                .combine(operator, &after));
        }
        if matches!(self.is_natural(&plus(&own.length(), -1)), Ok(Some(false))) {
            return Ok(series.summand.fold.neutral().into());
        }
        let quantity = Series {
            summand: series.summand.clone(),
            from: self.quantity(&own.from)?,
            to: self.quantity(&own.to)?,
            arguments: own
                .arguments
                .iter()
                .map(|argument| self.quantity(argument))
                .try_collect()?,
        };
        self.generator(quantity.into(), Some(own))
    }

    /// So many terms from an index on. A negative count takes away those before it.
    fn stretch(
        &mut self,
        series: &Series,
        from: &RationalFunction,
        count: i64,
    ) -> Attempted<RationalFunction> {
        let fold = series.summand.fold;
        let mut total = RationalFunction::from(fold.neutral());
        for step in count.min(0)..count.max(0) {
            let term = series.term_at(&self.quantity(&plus(from, step))?);
            total = match (fold, count < 0) {
                (Fold::Sum, true) => total - self.value(&term)?,
                (Fold::Product, true) => total * self.reciprocal(&term)?,
                _ => total.combine(fold.operator(), &self.value(&term)?),
            }
            .normalised();
        }
        Ok(total)
    }

    /// With another value for a variable.
    pub(super) fn at(
        &mut self,
        value: &RationalFunction,
        name: &Name,
        image: &Quantity,
    ) -> Attempted<RationalFunction> {
        self.value(&self.quantity(value)?.at(name, image))
    }

    pub(super) fn simplified(&mut self, quantity: &Quantity) -> Attempted<Quantity> {
        let value = self.value(quantity)?;
        self.tidy(&value)
    }

    /// Whether a generator varies with a variable.
    pub(super) fn moves(&self, index: usize, name: &Name) -> bool {
        self.generators[index].variables.contains(name)
    }
}
