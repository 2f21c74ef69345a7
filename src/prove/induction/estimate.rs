//! The value of a quantity at a point: exact while that is short, and otherwise an interval.
//!
//! The totals of each series are kept, so a walk through n = 1, 2, 3… costs one term for each n.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::quantity::{Assertion, Form, Name, Quantity, Series, Summand};
use crate::Rational;
use crate::number::{Exponent, Function, Relation, Scalar};
use crate::poly::{Operator, Work};

/// The bits of a rational that is kept exact.
const EXACT_BITS: u64 = 400;

/// A higher power goes through exp and log, which keep its exponent within a word.
const LARGEST_EXPONENT: i64 = 1 << 40;

/// A function for guesses alone, whose value is anywhere between its two arguments.
pub(super) const BETWEEN: &str = "between";

pub(crate) type Assignment = BTreeMap<Name, Rational>;

#[derive(Clone, Debug)]
pub(crate) enum Estimate<T> {
    Exact(Rational),
    Within(T),
}

/// A summand, the lower end, and the arguments.
type Start = (Arc<Summand>, Rational, Vec<Rational>);

/// `None` means that there is no value, that the intervals cannot show one, or that the work has
/// run out.
pub(crate) struct Estimator<T> {
    bits: u64,
    pub(crate) work: Work,
    /// Whether a series has been too long for the work that was left.
    pub(super) has_given_up: bool,
    /// The totals of no term, of one term, and so on.
    totals: HashMap<Start, Vec<Estimate<T>>>,
}

type Scope<T> = [(Name, Estimate<T>)];

impl<T: Scalar> Estimator<T> {
    /// A step is one operation.
    pub(crate) fn new(bits: u64, steps: u64) -> Self {
        Self { bits, work: Work::new(steps), has_given_up: false, totals: HashMap::new() }
    }

    pub(crate) fn value(&mut self, quantity: &Quantity, at: &Assignment) -> Option<T> {
        let estimate = self.estimate(quantity, &scope(at))?;
        Some(self.interval(&estimate))
    }

    /// The value, if it is a short rational.
    pub(crate) fn exactly(&mut self, quantity: &Quantity, at: &Assignment) -> Option<Rational> {
        exact(&self.estimate(quantity, &scope(at))?).cloned()
    }

    /// `Some(None)` if two sides are too close to tell apart. Any other answer is certain.
    pub(crate) fn truth(&mut self, assertion: &Assertion, at: &Assignment) -> Option<Option<bool>> {
        self.judge(assertion, &scope(at))
    }

    fn judge(&mut self, assertion: &Assertion, scope: &Scope<T>) -> Option<Option<bool>> {
        let mut until = |members: &[Assertion], decisive: bool| {
            let mut otherwise = Some(!decisive);
            for member in members {
                match self.judge(member, scope)? {
                    Some(truth) if truth == decisive => return Some(Some(decisive)),
                    truth => otherwise = otherwise.and(truth),
                }
            }
            Some(otherwise)
        };
        match assertion {
            Assertion::All(members) => until(members, false),
            Assertion::Any(members) => until(members, true),
            Assertion::Not(inner) => Some(self.judge(inner, scope)?.map(|truth| !truth)),
            Assertion::If(members) => match self.judge(&members[0], scope)? {
                Some(truth) => self.judge(&members[if truth { 1 } else { 2 }], scope),
                None => Some(None),
            },
            Assertion::Compare(left, relation, right) => {
                let (left, right) = (self.estimate(left, scope)?, self.estimate(right, scope)?);
                Some(self.compare(&left, *relation, &right))
            }
        }
    }

    fn compare(&self, left: &Estimate<T>, relation: Relation, right: &Estimate<T>) -> Option<bool> {
        if let Some((left, right)) = exact(left).zip(exact(right)) {
            return Some(relation.holds(left.cmp(right)));
        }
        let gap = self.interval(left) - self.interval(right);
        let signs = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
        let possible = signs.filter(|sign| (gap.lower_sign()..=gap.upper_sign()).contains(sign));
        possible.map(|sign| relation.holds(sign)).all_equal_value().ok()
    }

    fn interval(&self, estimate: &Estimate<T>) -> T {
        match estimate {
            Estimate::Exact(number) => T::of_rational(number, self.bits),
            Estimate::Within(interval) => interval.clone(),
        }
    }

    fn shortened(&self, number: Rational) -> Estimate<T> {
        match number.bits() <= EXACT_BITS {
            true => Estimate::Exact(number),
            false => Estimate::Within(T::of_rational(&number, self.bits)),
        }
    }

    fn estimate(&mut self, quantity: &Quantity, scope: &Scope<T>) -> Option<Estimate<T>> {
        self.work.spend(1)?;
        match quantity.form() {
            Form::Number(number) => Some(Estimate::Exact(number.clone())),
            Form::Variable(name) => Some(scope.iter().find(|(own, _)| own == name)?.1.clone()),
            Form::Binary(operator, left, right) => {
                let (left, right) = (self.estimate(left, scope)?, self.estimate(right, scope)?);
                self.combine(&left, *operator, &right)
            }
            Form::If(condition, then, otherwise) => {
                let branch = if self.judge(condition, scope)?? { then } else { otherwise };
                self.estimate(branch, scope)
            }
            Form::Series(series) => self.total(series, scope),
            Form::Call("factorial" | "binomial", _) => {
                self.estimate(&quantity.definition()?, scope)
            }
            Form::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.estimate(argument, scope));
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                self.apply(function, &arguments)
            }
        }
    }

    fn combine(&self, a: &Estimate<T>, operator: Operator, b: &Estimate<T>) -> Option<Estimate<T>> {
        if let Some((a, b)) = exact(a).zip(exact(b)) {
            return Some(self.shortened(match operator {
                Operator::Add => a + b,
                Operator::Subtract => a - b,
                Operator::Multiply => a * b,
                Operator::Divide => a.checked_div(b).ok()?,
            }));
        }
        let (a, b) = (self.interval(a), self.interval(b));
        Some(Estimate::Within(match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a * Exponent::new(&(-1).into(), self.bits).raise(&b)?,
        }))
    }

    fn apply(&self, function: &str, arguments: &[Estimate<T>]) -> Option<Estimate<T>> {
        let exactly: Option<Vec<_>> = arguments.iter().map(exact).collect();
        match (function, exactly.as_deref()) {
            ("max", Some(numbers)) => {
                return Some(Estimate::Exact((*numbers.iter().max()?).clone()));
            }
            ("min", Some(numbers)) => {
                return Some(Estimate::Exact((*numbers.iter().min()?).clone()));
            }
            ("abs", Some([number])) => return Some(Estimate::Exact(number.abs())),
            ("^" | "power", Some([base, exponent]))
                if let Some(exponent) = exponent.to_i64()
                    && (exponent.unsigned_abs() <= EXACT_BITS || base.abs() == Rational::ONE) =>
            {
                return Some(self.shortened(base.pow(exponent).ok()?));
            }
            _ => {}
        }
        let intervals = arguments.iter().map(|argument| self.interval(argument)).collect_vec();
        let largest = |members: &mut dyn Iterator<Item = T>| members.reduce(|a, b| a.max(&b));
        Some(Estimate::Within(match (function, &intervals[..]) {
            ("^" | "power", [base, _])
                if let Some(exponent) = exact(&arguments[1])
                    && exponent.abs() <= LARGEST_EXPONENT.into() =>
            {
                Exponent::new(exponent, self.bits).raise(base)?
            }
            ("^" | "power" | "pow", [base, exponent]) => (base.log()? * exponent.clone()).exp(),
            ("sqrt", [x]) => Exponent::new(&Rational::new(1, 2), self.bits).raise(x)?,
            (BETWEEN, [low, high]) => low.hull(high),
            ("abs", [x]) => x.max(&-x.clone()),
            ("max", members) => largest(&mut members.iter().cloned())?,
            ("min", members) => -largest(&mut members.iter().cloned().map(T::neg))?,
            ("pi", []) => {
                T::of_rational(&Rational::ONE, self.bits).apply(Function::Atan)? * T::point(4.0)
            }
            ("logsumexp", members) => members.iter().map(T::exp).reduce(T::add)?.log()?,
            (_, [x]) => x.apply(Function::in_certificates(function)?)?,
            _ => return None,
        }))
    }

    fn total(&mut self, series: &Series, scope: &Scope<T>) -> Option<Estimate<T>> {
        let mut end =
            |end| exact(&self.estimate(end, scope)?).filter(|it| it.is_integer()).cloned();
        let (from, to) = (end(&series.from)?, end(&series.to)?);
        let length =
            (to - &from + Rational::ONE).positive_part().to_i64().unwrap_or(i64::MAX) as usize;
        let summand = &series.summand;
        let arguments = series.arguments.iter().map(|argument| self.estimate(argument, scope));
        let arguments = arguments.collect::<Option<Vec<_>>>()?;

        let exactly =
            arguments.iter().map(|argument| exact(argument).cloned()).collect::<Option<_>>();
        let start = exactly.map(|arguments| (summand.clone(), from.clone(), arguments));
        let known = start.as_ref().and_then(|start| self.totals.remove(start));
        let mut totals = known.unwrap_or_else(|| vec![Estimate::Exact(summand.fold.neutral())]);
        let mut inner = summand.parameters.iter().cloned().zip(arguments).collect_vec();
        let is_within_reach = length.saturating_sub(totals.len()) as u64 <= self.work.left();
        self.has_given_up |= !is_within_reach;
        while is_within_reach && totals.len() <= length {
            let index = &from + Rational::from(totals.len() - 1);
            inner.push((summand.index.clone(), Estimate::Exact(index)));
            let Some(term) = self.estimate(&summand.body, &inner) else { break };
            inner.pop();
            totals.push(self.combine(&totals[totals.len() - 1], summand.fold.operator(), &term)?);
        }
        let total = totals.get(length).cloned();
        self.totals.extend(start.map(|start| (start, totals)));
        total
    }
}

fn exact<T>(estimate: &Estimate<T>) -> Option<&Rational> {
    if let Estimate::Exact(number) = estimate { Some(number) } else { None }
}

fn scope<T>(at: &Assignment) -> Vec<(Name, Estimate<T>)> {
    at.iter().map(|(name, value)| (name.clone(), Estimate::Exact(value.clone()))).collect()
}
