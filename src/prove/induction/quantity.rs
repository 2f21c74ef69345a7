//! Numbers and conditions as a claim writes them, with sums and products whose length varies.
//!
//! They are the terms and formulas of a certificate, node for node.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Div, Mul, Sub};
use std::sync::Arc;

use itertools::Itertools;

use crate::Rational;
use crate::number::{Relation, forward_by_value};
use crate::poly::Operator;

/// A variable, as a certificate spells it.
pub(crate) type Name = Arc<str>;

pub(crate) type Substitution = BTreeMap<Name, Quantity>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quantity(Arc<Form>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Number(Rational),
    Variable(Name),
    Binary(Operator, Quantity, Quantity),
    /// A function by its name in certificates. `^` has a number as its exponent, `power` a whole
    /// quantity, and `pow` any.
    Call(&'static str, Vec<Quantity>),
    /// The condition, the value where it is true, and the value where it is false.
    If(Assertion, Quantity, Quantity),
    Series(Series),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    Sum,
    Product,
}

/// What is added or multiplied. The body has no variables but the index and the parameters.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Summand {
    pub(crate) fold: Fold,
    pub(crate) index: Name,
    pub(crate) parameters: Vec<Name>,
    pub(crate) body: Quantity,
}

/// A sum or a product over the integers from one end to the other, both included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Series {
    pub(crate) summand: Arc<Summand>,
    pub(crate) from: Quantity,
    pub(crate) to: Quantity,
    /// One for each parameter.
    pub(crate) arguments: Vec<Quantity>,
}

/// It is read from left to right, and no further than is needed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Assertion {
    Compare(Quantity, Relation, Quantity),
    Not(Arc<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    If(Arc<[Self; 3]>),
}

impl Fold {
    pub(in crate::prove) fn name(self) -> &'static str {
        if self == Self::Sum { "sum" } else { "product" }
    }

    pub(super) fn operator(self) -> Operator {
        if self == Self::Sum { Operator::Add } else { Operator::Multiply }
    }

    /// The value of an empty series.
    pub(crate) fn neutral(self) -> Rational {
        if self == Self::Sum { Rational::ZERO } else { Rational::ONE }
    }
}

impl Series {
    /// The parameters are the other variables of the body, and are passed on unchanged. Only such
    /// a series can be printed.
    pub(crate) fn new(fold: Fold, index: Name, [from, to]: [Quantity; 2], body: Quantity) -> Self {
        let parameters = body.variables().into_iter().filter(|name| *name != index).collect_vec();
        let arguments = parameters.iter().map(Quantity::variable).collect();
        Self { summand: Summand { fold, index, parameters, body }.into(), from, to, arguments }
    }

    /// What is added or multiplied at this index.
    pub(super) fn term_at(&self, index: &Quantity) -> Quantity {
        let Summand { parameters, body, .. } = &*self.summand;
        let passed = parameters.iter().cloned().zip(self.arguments.iter().cloned());
        body.substituted(&passed.chain([(self.summand.index.clone(), index.clone())]).collect())
    }

    /// The same as a power or a factorial, if it is the definition of one.
    pub(super) fn as_call(&self) -> Option<Quantity> {
        let Summand { fold, index, body, .. } = &*self.summand;
        (*fold == Fold::Product && self.from == 1.into()).then_some(())?;
        match (body.form(), &self.arguments[..]) {
            (Form::Variable(name), []) if name == index => {
                Some(Quantity::call("factorial", [self.to.clone()]))
            }
            (Form::Variable(_), [base]) => {
                Some(Quantity::call("power", [base.clone(), self.to.clone()]))
            }
            _ => None,
        }
    }

    /// With a value for one variable of its ends and arguments.
    pub(super) fn at(&self, name: &Name, value: &Quantity) -> Self {
        self.with_parts(&mut |part| part.at(name, value))
    }

    fn with_parts(&self, change: &mut dyn FnMut(&Quantity) -> Quantity) -> Self {
        Self {
            summand: self.summand.clone(),
            from: change(&self.from),
            to: change(&self.to),
            arguments: self.arguments.iter().map(change).collect(),
        }
    }

    pub(super) fn between(&self, from: &Quantity, to: &Quantity) -> Self {
        Self { from: from.clone(), to: to.clone(), ..self.clone() }
    }
}

impl Quantity {
    pub(crate) fn form(&self) -> &Form {
        &self.0
    }

    pub(crate) fn variable(name: &Name) -> Self {
        Form::Variable(name.clone()).into()
    }

    pub(crate) fn call(function: &'static str, arguments: impl Into<Vec<Self>>) -> Self {
        Form::Call(function, arguments.into()).into()
    }

    pub(crate) fn as_number(&self) -> Option<&Rational> {
        if let Form::Number(number) = self.form() { Some(number) } else { None }
    }

    pub(super) fn as_series(&self) -> Option<&Series> {
        if let Form::Series(series) = self.form() { Some(series) } else { None }
    }

    pub(super) fn has_series(&self) -> bool {
        self.descendants().into_iter().any(|part| part.as_series().is_some())
    }

    pub(super) fn joined(&self, operator: Operator, right: &Self) -> Self {
        Form::Binary(operator, self.clone(), right.clone()).into()
    }

    pub(super) fn to_zero(&self, relation: Relation) -> Assertion {
        self.compared(relation, &0.into())
    }

    pub(crate) fn compared(&self, relation: Relation, right: &Self) -> Assertion {
        Assertion::Compare(self.clone(), relation, right.clone())
    }

    /// Moved by a whole number, which is merged with one that is there.
    pub(super) fn plus(&self, step: i64) -> Self {
        match self.form() {
            _ if step == 0 => self.clone(),
            Form::Number(number) => (number + Rational::from(step)).into(),
            Form::Binary(Operator::Add, rest, last) if last.as_number().is_some() => {
                rest + last.plus(step)
            }
            _ => self + Self::from(step),
        }
    }

    pub(super) fn raised(self, exponent: impl Into<Rational>) -> Self {
        let exponent = exponent.into();
        if exponent == Rational::ONE { self } else { Self::call("^", [self, exponent.into()]) }
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.variables().contains(name)
    }

    /// With a value for one variable.
    pub(super) fn at(&self, name: &Name, value: &Self) -> Self {
        self.substituted(&[(name.clone(), value.clone())].into())
    }

    /// Whether it is a series, or is defined by one.
    pub(super) fn is_sequence(&self) -> bool {
        matches!(self.form(), Form::Series(_) | Form::Call("power" | "factorial" | "binomial", _))
    }

    pub(super) fn has_sequence(&self) -> bool {
        self.descendants().into_iter().any(Self::is_sequence)
    }

    /// The quantities directly under it. The body of a series is not one, as it has variables of
    /// its own.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self.form() {
            Form::Number(_) | Form::Variable(_) => Vec::new(),
            Form::Binary(_, left, right) => vec![left, right],
            Form::Call(_, arguments) => arguments.iter().collect(),
            Form::If(condition, then, otherwise) => {
                [condition.sides(), vec![then, otherwise]].concat()
            }
            Form::Series(series) => {
                [&series.from, &series.to].into_iter().chain(&series.arguments).collect()
            }
        }
    }

    /// Itself and all that is under it, parts first.
    pub(crate) fn descendants(&self) -> Vec<&Self> {
        self.parts().into_iter().flat_map(Self::descendants).chain([self]).collect()
    }

    /// The same, with each of its [`parts`](Self::parts) changed.
    pub(super) fn with_parts(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        Self::from(match self.form() {
            Form::Number(_) | Form::Variable(_) => return self.clone(),
            Form::Binary(operator, left, right) => {
                Form::Binary(*operator, change(left), change(right))
            }
            Form::Call(function, arguments) => {
                Form::Call(function, arguments.iter().map(change).collect())
            }
            Form::If(condition, then, otherwise) => {
                Form::If(condition.with_sides(change), change(then), change(otherwise))
            }
            Form::Series(series) => Form::Series(series.with_parts(change)),
        })
    }

    pub(crate) fn variables(&self) -> BTreeSet<Name> {
        let name = |part: &Self| match part.form() {
            Form::Variable(name) => Some(name.clone()),
            _ => None,
        };
        self.descendants().into_iter().filter_map(name).collect()
    }

    pub(crate) fn substituted(&self, values: &Substitution) -> Self {
        match self.form() {
            Form::Variable(name) => values.get(name).unwrap_or(self).clone(),
            _ => self.with_parts(&mut |part| part.substituted(values)),
        }
    }

    /// What the checker defines a power, a factorial or a binomial to be.
    pub(super) fn definition(&self) -> Option<Self> {
        let Form::Call(function, arguments) = self.form() else { return None };
        let [i, x] = ["i", "x"].map(Name::from);
        let product = |body: &Name, to: &Self, arguments: &[Self]| {
            let ends = [1.into(), to.clone()];
            let series = Series::new(Fold::Product, i.clone(), ends, Self::variable(body));
            Self::from(Series { arguments: arguments.into(), ..series })
        };
        let factorial = |n: &Self| Self::call("factorial", [n.clone()]);
        let [zero, one] = [0, 1].map(Self::from);
        Some(Self::from(match (*function, &arguments[..]) {
            ("factorial", [n]) => {
                Form::If(n.compared(Relation::AtLeast, &zero), product(&i, n, &[]), one / zero)
            }
            ("power", [_, exponent]) => Form::If(
                exponent.compared(Relation::AtLeast, &zero),
                product(&x, exponent, &arguments[..1]),
                one / product(&x, &(Self::from(-1) * exponent), &arguments[..1]),
            ),
            ("binomial", [n, k]) => Form::If(
                k.compared(Relation::AtMost, n),
                factorial(n) / factorial(k) / factorial(&(n - k)),
                zero * factorial(n) * factorial(k),
            ),
            _ => return None,
        }))
    }
}

impl Assertion {
    /// For a comparison, a quantity that it says is `==`, `!=`, `>=` or `>` 0.
    pub(super) fn excess(&self) -> Option<(Quantity, Relation)> {
        match self {
            Self::Compare(left, Relation::Less, right) => Some((right - left, Relation::Greater)),
            Self::Compare(left, Relation::AtMost, right) => Some((right - left, Relation::AtLeast)),
            Self::Compare(left, relation, right) => Some((left - right, *relation)),
            _ => None,
        }
    }

    pub(super) fn has_sequence(&self) -> bool {
        self.descendants().any(Quantity::is_sequence)
    }

    /// Every quantity in it, parts first.
    pub(super) fn descendants(&self) -> impl Iterator<Item = &Quantity> {
        self.sides().into_iter().flat_map(Quantity::descendants)
    }

    /// The sides of its comparisons, from left to right.
    pub(crate) fn sides(&self) -> Vec<&Quantity> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::Not(inner) => inner.sides(),
            Self::All(members) | Self::Any(members) => {
                members.iter().flat_map(Self::sides).collect()
            }
            Self::If(members) => members.iter().flat_map(Self::sides).collect(),
        }
    }

    pub(super) fn with_sides(&self, change: &mut dyn FnMut(&Quantity) -> Quantity) -> Self {
        let mut changed = |member: &Self| member.with_sides(change);
        match self {
            Self::Compare(left, relation, right) => {
                Self::Compare(change(left), *relation, change(right))
            }
            Self::Not(inner) => Self::Not(changed(inner).into()),
            Self::All(members) => Self::All(members.iter().map(changed).collect()),
            Self::Any(members) => Self::Any(members.iter().map(changed).collect()),
            Self::If(members) => Self::If(members.each_ref().map(changed).into()),
        }
    }

    pub(crate) fn substituted(&self, values: &Substitution) -> Self {
        self.with_sides(&mut |side| side.substituted(values))
    }
}

impl From<Form> for Quantity {
    fn from(form: Form) -> Self {
        Self(form.into())
    }
}

impl From<Series> for Quantity {
    fn from(series: Series) -> Self {
        Form::Series(series).into()
    }
}

impl From<Rational> for Quantity {
    fn from(number: Rational) -> Self {
        Form::Number(number).into()
    }
}

impl From<i64> for Quantity {
    fn from(number: i64) -> Self {
        Rational::from(number).into()
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $variant:ident),+) => {$(
        impl $operator for &Quantity {
            type Output = Quantity;
            fn $method(self, other: &Quantity) -> Quantity {
                self.joined(Operator::$variant, other)
            }
        }
        forward_by_value!(Quantity: $operator $method);
    )+};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
