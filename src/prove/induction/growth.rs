//! Guesses bounds on a long series from how its terms behave far out.
//!
//! Past a *level* N, the terms are compared with the steps of a simple shape A, such as log m for
//! the terms 1/m. If no term is above C times the step, then the sum up to m is at most the sum up
//! to N and C·(A(m) − A(N)). A product is the exponential of such a sum.

use itertools::Itertools;

use super::estimate::{Assignment, Estimator};
use super::quantity::{Fold, Form, Name, Quantity, Series};
use super::samples::nearly;
use crate::Rational;
use crate::number::{LongInterval, Relation};

/// What is left of a term beside a step has lost three times the bits of the farthest m, 2¹⁶⁰.
const BITS: u64 = 640;
const STEPS: u64 = 300_000;
/// Where terms with a power or a factorial are last seen.
const FAR: i64 = 400;
/// The shifts s of a shape A(m + s), in halves. The first have the simplest proofs.
const SHIFTS: [i64; 5] = [0, 2, 1, -1, 3];
/// From these levels on, all the shifts are used, and a second shape too.
const FINE_LEVEL: i64 = 4;
const FINEST_LEVEL: i64 = 16;

pub(super) struct Growth {
    pub(super) variable: Name,
    /// Up to the variable.
    pub(super) series: Series,
    /// Of the sum, or of the logarithm of the product.
    term: Quantity,
    pace: Pace,
    estimator: Estimator<LongInterval>,
}

enum Pace {
    /// The terms are about c·m^(degree − 1)·log(m)^logs.
    Power { degree: Rational, logs: i64 },
    /// Each is about a multiple of the one before, so the term itself is a shape.
    Geometric,
    /// They change their sign, and this is their size.
    Alternating(Quantity),
}

/// With a close bound in the place of each long sum, so that it has a value far out.
fn within_reach(term: &Quantity) -> Quantity {
    let estimate = term.as_series().and_then(|series| {
        let mut inner = Growth::of(series)?;
        let [_, bound] = inner.bounds(FINEST_LEVEL, false)?;
        let is_long = series.to.compared(Relation::Greater, &(FAR + 1).into());
        Some(Form::If(is_long, bound.at(&inner.variable, &series.to), term.clone()).into())
    });
    estimate.unwrap_or_else(|| term.with_parts(&mut within_reach))
}

/// With 1 for each power of −1.
fn unsigned(term: &Quantity) -> Quantity {
    match term.form() {
        Form::Call("power", parts) if parts[0] == (-1).into() => 1.into(),
        _ => term.with_parts(&mut unsigned),
    }
}

fn log2(value: &Rational) -> Option<f64> {
    let exponent = (!value.is_zero()).then(|| value.binary_exponent())?;
    Some(exponent as f64 + (value.abs() * Rational::power_of_two(-exponent)).to_f64().log2())
}

fn log(x: &Quantity) -> Quantity {
    Quantity::call("log", [x.clone()])
}

/// What has about the slope x^(degree − 1)·log(x)^logs, up to a factor.
fn antiderivative(x: &Quantity, degree: &Rational, logs: i64) -> Quantity {
    let power = x.clone().raised(degree.clone());
    match (degree.is_zero(), logs) {
        (true, -1) => log(&log(x)),
        (true, _) => log(x).raised(logs + 1),
        (false, 0) => power,
        (false, 1) => power * (log(x) - Quantity::from(Rational::ONE / degree)),
        (false, _) => power * log(x).raised(logs),
    }
}

/// A short fraction on one side of the value, between one and two margins away.
fn outward(value: &Rational, side: i64, margin: &Rational) -> Rational {
    let half = margin.abs() * Rational::new(1, 2);
    (value + &half * Rational::from(3 * side)).simplest_within(&half)
}

/// The short fraction that a value is, to many digits.
fn short(value: &Rational) -> Option<Rational> {
    Some(value.simplest_within(&(value * Rational::new(1, 1 << 44)))).filter(|it| it.bits() < 16)
}

impl Growth {
    /// For a series with no parameter, whose start is a number.
    pub(super) fn of(series: &Series) -> Option<Self> {
        series.from.as_number().filter(|_| series.arguments.is_empty())?;
        let variable = Name::from("m");
        let m = Quantity::variable(&variable);
        let term = within_reach(&series.term_at(&m));
        let mut growth = Self {
            variable,
            series: series.between(&series.from, &m),
            term: if series.summand.fold == Fold::Sum { term } else { log(&term) },
            pace: Pace::Geometric,
            estimator: Estimator::new(BITS, STEPS),
        };
        growth.pace = growth.find_pace()?;
        Some(growth)
    }

    fn near(&mut self, quantity: &Quantity, at: Rational) -> Option<Rational> {
        nearly(&mut self.estimator, quantity, &Assignment::from([(self.variable.clone(), at)]))
    }

    fn find_pace(&mut self) -> Option<Pace> {
        let term = self.term.clone();
        let mut ratio = |at: i64| {
            self.near(&term, (at + 1).into())?.checked_div(&self.near(&term, at.into())?).ok()
        };
        let [early, late] = [ratio(FAR / 2)?, ratio(FAR)?];
        if late.is_negative() {
            let size = unsigned(&term);
            (!term.has_series()).then_some(())?;
            let sign = if self.near(&size, FAR.into())?.is_negative() { -1 } else { 1 };
            return Some(Pace::Alternating(Quantity::from(sign) * size));
        }
        let [early, late] = [log2(&early)?, log2(&late)?].map(f64::abs);
        match late > 0.8 * early && late > 1e-4 {
            true => Some(Pace::Geometric),
            false => self.fit(&term).map(|(degree, logs)| Pace::Power { degree, logs }),
        }
    }

    /// The degree and the power of the logarithm that a term seems to have.
    fn fit(&mut self, term: &Quantity) -> Option<(Rational, i64)> {
        let mut size = |bits| log2(&self.near(term, Rational::power_of_two(bits))?);
        let [first, second, third] = [size(40)?, size(80)?, size(160)?];
        let power = ((third - second) - (second - first)) / 40.0;
        let logs = (second - first - 40.0 * power).round() as i64;
        let degree = Rational::try_from(power + 1.0).ok()?.simplest_within(&Rational::new(1, 2000));
        (degree.denom() <= 12 && logs.abs() <= 4 && degree.abs() <= 30.into())
            .then_some((degree, logs))
    }

    fn shape(&self, degree: &Rational, logs: i64, halves: i64) -> Quantity {
        let m = Quantity::variable(&self.variable);
        antiderivative(
            &if halves == 0 { m } else { m + Quantity::from(Rational::new(halves, 2)) },
            degree,
            logs,
        )
    }

    fn step(&self, shape: &Quantity) -> Quantity {
        shape - shape.at(&self.variable, &Quantity::variable(&self.variable).plus(-1))
    }

    /// A bound below and one above, for every m from the level on. A plain one has no shift, so
    /// that it stays simple where m is a power of ten.
    pub(super) fn bounds(&mut self, level: i64, is_plain: bool) -> Option<[Quantity; 2]> {
        self.estimator = Estimator::new(BITS, STEPS);
        let term = self.term.clone();
        let [below, above] = match &self.pace {
            // The partial sums close in on their limit from both sides.
            Pace::Alternating(size) => {
                [&term + size, &term - size].map(|it| it / Quantity::from(2))
            }
            Pace::Geometric => {
                let own = self.series.term_at(&Quantity::variable(&self.variable));
                self.best(
                    &term,
                    &[if self.series.summand.fold == Fold::Sum { own } else { log(&own) }],
                    level,
                )?
            }
            &Pace::Power { ref degree, logs } => {
                let count = if is_plain {
                    1
                } else if level < FINE_LEVEL {
                    2
                } else {
                    SHIFTS.len()
                };
                let shapes =
                    SHIFTS[..count].iter().map(|&it| self.shape(degree, logs, it)).collect_vec();
                let centred = shapes.get(2).filter(|_| level >= FINEST_LEVEL);
                centred
                    .and_then(|it| self.corrected(it, level))
                    .or_else(|| self.best(&term, &shapes, level))?
            }
        };
        Some([self.anchored(below, level, -1)?, self.anchored(above, level, 1)?])
    }

    /// The multiple of a shape that fits the terms far out, and bounds for what that leaves.
    fn corrected(&mut self, shape: &Quantity, level: i64) -> Option<[Quantity; 2]> {
        let ratio = self.near(&(&self.term / self.step(shape)), Rational::power_of_two(100))?;
        let main = Quantity::from(short(&ratio)?) * shape;
        let rest = &self.term - self.step(&main);
        let (degree, logs) = self.fit(&rest)?;
        let shapes = SHIFTS.map(|it| self.shape(&degree, logs, it));
        Some(self.best(&rest, &shapes, level)?.map(|bound| &main + bound))
    }

    /// The multiples of shapes whose steps lie closest below the terms, and closest above.
    fn best(&mut self, term: &Quantity, shapes: &[Quantity], level: i64) -> Option<[Quantity; 2]> {
        let far = if matches!(self.pace, Pace::Geometric) {
            FAR.into()
        } else {
            Rational::power_of_two(100)
        };
        let mut candidates = [Vec::new(), Vec::new()];
        for shape in shapes {
            let Some(factors) = self.factors(term, shape, level) else { continue };
            let limit = self.near(&(term / self.step(shape)), far.clone()).as_ref().and_then(short);
            for (factor, found) in factors.into_iter().zip(&mut candidates) {
                let is_sharp = limit.as_ref() == Some(&factor);
                let bound = Quantity::from(factor) * shape;
                let rise = &bound - bound.at(&self.variable, &level.into());
                found.extend(self.near(&rise, far.clone()).map(|rise| (is_sharp, rise, bound)));
            }
        }
        // A bound that is sharp far out comes first, as it serves for the tail of the series too.
        let [below, above] = candidates;
        let below =
            below.into_iter().rev().max_by_key(|(is_sharp, rise, _)| (*is_sharp, rise.clone()))?;
        let above =
            above.into_iter().min_by_key(|(is_sharp, rise, _)| (!is_sharp, rise.clone()))?;
        Some([below.2, above.2])
    }

    /// The multiples of the shape whose steps lie below the terms, and above them.
    fn factors(&mut self, term: &Quantity, shape: &Quantity, level: i64) -> Option<[Rational; 2]> {
        let step = self.step(shape);
        let places = (0..12).map(|bits| Rational::from(level + (1 << bits)));
        let places = match self.pace {
            Pace::Geometric => places
                .filter(|it| *it < (FAR / 2).into())
                .chain([FAR / 2, FAR].map(Rational::from))
                .collect_vec(),
            _ => places.chain([20, 50, 100].map(Rational::power_of_two)).collect_vec(),
        };
        let steps: Vec<_> =
            places.iter().map(|at| self.near(&step, at.clone())).collect::<Option<_>>()?;
        let direction = steps.iter().map(Rational::sign).all_equal_value().ok()?;
        let ratio = |(at, step)| self.near(term, at)?.checked_div(&step).ok();
        let mut ratios: Vec<_> = places.into_iter().zip(steps).map(ratio).collect::<Option<_>>()?;
        // The ratio may near its limit as slowly as 1/log m does.
        let [.., before, last] = &ratios[..] else { return None };
        ratios.push(last + (last - before) * Rational::from(2));

        let (least, most) = ratios.iter().minmax().into_option()?;
        let rounded = |ratio, side| {
            short(ratio).unwrap_or_else(|| outward(ratio, side, &(ratio * Rational::new(1, 1000))))
        };
        let [least, most] = [rounded(least, -1), rounded(most, 1)];
        Some(if direction.is_gt() { [least, most] } else { [most, least] })
    }

    /// Moves a bound so that it starts at the series' value, or just on the given side of it.
    fn anchored(&mut self, bound: Quantity, level: i64, side: i64) -> Option<Quantity> {
        let total = Quantity::from(self.series.clone());
        let is_sum = self.series.summand.fold == Fold::Sum;
        let bound = if is_sum { bound } else { Quantity::call("exp", [bound]) };
        let constant = if is_sum { total - &bound } else { total / &bound };
        let at = Assignment::from([(self.variable.clone(), level.into())]);
        let exact = self.estimator.exactly(&constant, &at).filter(|it| it.bits() < 40);
        let constant = Quantity::from(exact.unwrap_or_else(|| {
            let near = self.near(&constant, level.into()).unwrap_or_default();
            let size = if is_sum { near.abs() + Rational::ONE } else { near.clone() };
            outward(&near, side, &(size * Rational::new(1, 1 << 36)))
        }));
        Some(if is_sum { constant + bound } else { constant * bound })
    }

    /// Whether the totals are rational, so that many first cases are cheap.
    pub(super) fn is_rational(&mut self) -> bool {
        let at = Assignment::from([(self.variable.clone(), 7.into())]);
        self.estimator
            .exactly(&self.series.term_at(&Quantity::variable(&self.variable)), &at)
            .is_some()
    }
}
