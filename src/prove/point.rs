//! Points at which conditions hold, and the exact signs of values there.

use std::cmp::Ordering;

use super::signs::{Condition, Signs};
use super::symbols::Symbols;
use super::words;
use crate::number::{Enclosure, Relation};
use crate::poly::{Algebraic, RationalFunction, Work};
use crate::{Rational, Real};

/// A value that looks like 0 to so many bits has no known sign.
const BITS: u64 = 1024;
const ALGEBRAIC_STEPS: u64 = 2_000_000;

/// A value for each symbol, in their order. Those of atoms mean nothing.
#[derive(Clone, Debug)]
pub(crate) enum Point {
    Rational(Vec<Rational>),
    /// Some values are roots of polynomials.
    Root(Algebraic),
    Crossing(Box<Crossing>),
}

/// A point with one coordinate in an interval, at a solution of an equation with atoms.
#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    values: Vec<Rational>,
    variable: usize,
    interval: Enclosure,
    equation: Condition,
}

impl Point {
    /// The point of the polynomial prover, to which a root such as √x is a variable too.
    pub(super) fn of_algebra(point: Algebraic, symbols: &Symbols) -> Self {
        match point.roots.iter().all(|root| symbols.atom(root.variable).is_some()) {
            true => Self::Rational(point.values),
            false => Self::Root(point),
        }
    }

    /// By the intermediate value theorem: the equation's value must exist on the whole interval,
    /// and have opposite signs at its ends.
    pub(super) fn crossing(
        values: Vec<Rational>,
        variable: usize,
        interval: Enclosure,
        equation: &Condition,
        symbols: &Symbols,
    ) -> Option<Self> {
        let sign_at = |end: &Rational| {
            let mut values = values.clone();
            values[variable] = end.clone();
            Self::Rational(values).sign(&equation.value, symbols).filter(|sign| sign.is_ne())
        };
        (sign_at(interval.lower())? != sign_at(interval.upper())?).then_some(())?;
        let crossing = Crossing { values, variable, interval, equation: equation.clone() };
        let point = Self::Crossing(crossing.into());
        symbols.real_among(&equation.value, point.reals()).ok()?.require_value().ok()?;
        Some(point)
    }

    /// For an irrational coordinate, a number close to it.
    pub(super) fn values(&self) -> &[Rational] {
        match self {
            Self::Rational(values) | Self::Root(Algebraic { values, .. }) => values,
            Self::Crossing(crossing) => &crossing.values,
        }
    }

    /// Makes it a point of so many symbols. A new one gets the value 0.
    pub(super) fn resize(&mut self, length: usize) {
        match self {
            Self::Rational(values) | Self::Root(Algebraic { values, .. }) => values,
            Self::Crossing(crossing) => &mut crossing.values,
        }
        .resize(length, Rational::ZERO);
    }

    /// An irrational coordinate is known only to lie in an interval.
    fn reals(&self) -> Vec<Real> {
        let mut reals = Vec::from_iter(self.values().iter().cloned().map(Real::from));
        match self {
            Self::Rational(_) => {}
            Self::Root(point) => {
                for root in &point.roots {
                    reals[root.variable] = Real::within(root.tight.clone());
                }
            }
            Self::Crossing(at) => reals[at.variable] = Real::within(at.interval.clone()),
        }
        reals
    }

    fn sign(&self, value: &RationalFunction, symbols: &Symbols) -> Option<Ordering> {
        let is_plain = symbols.atoms_in(value).is_empty();
        match self {
            Self::Rational(values) if is_plain => Some(value.at(values)?.sign()),
            Self::Root(point) if is_plain => {
                let work = &Work::new(ALGEBRAIC_STEPS);
                let (above, below) = value.parts().ok()?;
                below.iter().try_fold(point.sign(above, work)?, |sign, (factor, exponent)| {
                    let divisor = point.sign(factor, work).filter(|sign| sign.is_ne())?;
                    Some(if divisor.is_lt() && exponent % 2 == 1 { sign.reverse() } else { sign })
                })
            }
            _ => symbols.real_among(value, self.reals()).ok()?.sign_within(BITS).ok()?,
        }
    }

    /// `None` if it cannot be told.
    pub(super) fn truth(&self, condition: &Condition, symbols: &Symbols) -> Option<bool> {
        if let Self::Crossing(crossing) = self {
            let mut signs = Signs::default();
            signs.learn(&crossing.equation);
            if signs.imply(&condition.with(Relation::Equal)) {
                return Some(condition.relation.holds(Ordering::Equal));
            }
        }
        Some(condition.relation.holds(self.sign(&condition.value, symbols)?))
    }

    /// In words, such as `x = 1/3, y = 0`.
    pub(super) fn describe(&self, symbols: &Symbols) -> String {
        let name = |index| words::symbol(index, symbols);
        let mut variables = symbols.variables();
        let mut parts = Vec::new();
        match self {
            Self::Rational(_) => {}
            Self::Root(point) => {
                // A root such as √x is shown only if a variable's value is given in terms of it.
                let last = point.roots.iter().rposition(|root| variables.contains(&root.variable));
                let roots = &point.roots[..last.map_or(0, |last| last + 1)];
                parts.extend(roots.iter().map(|root| words::root(root, &name)));
                variables.retain(|&variable| point.root(variable).is_none());
            }
            Self::Crossing(crossing) => {
                let Crossing { variable, interval, equation, .. } = &**crossing;
                parts.push(format!(
                    "{} = a solution of {} == 0 between {} and {}",
                    name(*variable),
                    words::value(&equation.value, symbols),
                    interval.lower(),
                    interval.upper()
                ));
                variables.retain(|other| other != variable);
            }
        }
        parts.extend(
            variables.into_iter().map(|at| format!("{} = {}", name(at), self.values()[at])),
        );
        parts.join(", ")
    }
}
