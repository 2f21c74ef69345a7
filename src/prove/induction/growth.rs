//! Guesses bounds on a long series from how its terms behave far out.
//!
//! Past a *level* N, the terms are compared with the steps of a simple shape A, such as log m for
//! the terms 1/m. If no term is above C times the step, then the sum up to m is at most the sum up
//! to N and C·(A(m) − A(N)). A product is the exponential of such a sum.

use itertools::Itertools;

use super::estimate::{Assignment, Estimator};
use super::quantity::{Fold, Name, Quantity, Series};
use super::samples::nearly;
use crate::Rational;
use crate::number::LongInterval;

/// Terms such as 1/m − log(1 + 1/m) lose twice the bits of the farthest m, which is 2²⁰⁰.
const BITS: u64 = 700;
const STEPS: u64 = 300_000;
/// Where terms with a power or a factorial are last seen.
const FAR: i64 = 400;
/// The shifts s of a shape A(m + s), in halves.
const SHIFTS: [i64; 5] = [0, 2, 1, -1, 3];

pub(super) struct Growth {
    pub(super) variable: Name,
    /// Up to the variable.
    pub(super) series: Series,
    /// Of the sum, or of the logarithm of the product.
    term: Quantity,
    shapes: Vec<Quantity>,
    is_geometric: bool,
    estimator: Estimator<LongInterval>,
}

fn log2(value: &Rational) -> Option<f64> {
    let exponent = (!value.is_zero()).then(|| value.binary_exponent())?;
    Some(exponent as f64 + (value.abs() * Rational::power_of_two(-exponent)).to_f64().log2())
}

fn log(x: &Quantity) -> Quantity {
    Quantity::call("log", [x.clone()])
}

fn raised(base: Quantity, exponent: Rational) -> Quantity {
    if exponent == Rational::ONE { base } else { Quantity::call("^", [base, exponent.into()]) }
}

/// What has about the slope x^(degree − 1)·log(x)^logs, up to a factor.
fn antiderivative(x: &Quantity, degree: &Rational, logs: i64) -> Quantity {
    let power = raised(x.clone(), degree.clone());
    match (degree.is_zero(), logs) {
        (true, -1) => log(&log(x)),
        (true, _) => raised(log(x), (logs + 1).into()),
        (false, 0) => power,
        (false, 1) => power * (log(x) - Quantity::from(Rational::ONE / degree)),
        (false, _) => power * raised(log(x), logs.into()),
    }
}

/// A short fraction beyond the value, by between one and two times a share of its size.
fn outward(value: &Rational, side: &Rational, share: &Rational) -> Rational {
    let margin = (value * share).abs() * Rational::new(1, 2);
    (value + side * &margin * Rational::from(3)).simplest_within(&margin)
}

impl Growth {
    /// For a series with no parameter, whose start is a number.
    pub(super) fn of(series: &Series) -> Option<Self> {
        series.from.as_number().filter(|_| series.arguments.is_empty())?;
        let variable = Name::from("m");
        let m = Quantity::variable(&variable);
        let term = series.term_at(&m);
        let mut growth = Self {
            variable,
            series: series.between(&series.from, &m),
            is_geometric: term.has_sequence(),
            term: if series.summand.fold == Fold::Sum { term } else { log(&term) },
            shapes: Vec::new(),
            estimator: Estimator::new(BITS, STEPS),
        };
        let term = growth.term.clone();
        let mut size = |at: Rational| log2(&growth.near(&term, at)?);
        let mut rate = |at: i64| Some(size((at + 1).into())? - size(at.into())?);
        let [early, late] = [rate(FAR / 2)?, rate(FAR)?].map(f64::abs);
        growth.is_geometric = late > 0.8 * early && late > 1e-4;
        growth.shapes = match growth.is_geometric {
            true => vec![term],
            false => growth.power_shapes().filter(|_| !term.has_sequence())?,
        };
        Some(growth)
    }

    fn near(&mut self, quantity: &Quantity, at: Rational) -> Option<Rational> {
        nearly(&mut self.estimator, quantity, &Assignment::from([(self.variable.clone(), at)]))
    }

    /// Fits c·m^a·log(m)^b to the terms.
    fn power_shapes(&mut self) -> Option<Vec<Quantity>> {
        let term = self.term.clone();
        let mut size = |bits| log2(&self.near(&term, Rational::power_of_two(bits))?);
        let [first, second, third] = [size(50)?, size(100)?, size(200)?];
        let power = ((third - second) - (second - first)) / 50.0;
        let logs = (second - first - 50.0 * power).round() as i64;
        let degree = Rational::try_from(power + 1.0).ok()?.simplest_within(&Rational::new(1, 2000));
        (degree.denom() <= 12 && logs.abs() <= 4 && degree.abs() <= 30.into()).then_some(())?;
        let m = Quantity::variable(&self.variable);
        let shifted = |halves| {
            if halves == 0 { m.clone() } else { &m + Quantity::from(Rational::new(halves, 2)) }
        };
        Some(SHIFTS.map(|halves| antiderivative(&shifted(halves), &degree, logs)).into())
    }

    /// A bound below and one above, for every m from the level on.
    pub(super) fn bounds(&mut self, level: i64) -> Option<[Quantity; 2]> {
        self.estimator = Estimator::new(BITS, STEPS);
        let far = if self.is_geometric { FAR.into() } else { Rational::power_of_two(100) };
        let mut candidates = [Vec::new(), Vec::new()];
        for shape in self.shapes.clone() {
            let Some(factors) = self.factors(&shape, level) else { continue };
            for (factor, found) in factors.into_iter().zip(&mut candidates) {
                let bound = Quantity::from(factor) * &shape;
                found.extend(
                    self.near(&(&bound - bound.at(&self.variable, &level.into())), far.clone())
                        .map(|rise| (rise, bound)),
                );
            }
        }
        let [below, above] = candidates;
        let below = below.into_iter().rev().max_by(|a, b| a.0.cmp(&b.0))?.1;
        let above = above.into_iter().min_by(|a, b| a.0.cmp(&b.0))?.1;
        Some([self.anchored(below, level, -1)?, self.anchored(above, level, 1)?])
    }

    /// The multiples of the shape whose steps lie below the terms, and above them.
    fn factors(&mut self, shape: &Quantity, level: i64) -> Option<[Rational; 2]> {
        let step = shape - shape.at(&self.variable, &Quantity::variable(&self.variable).plus(-1));
        let ratio = &self.term / &step;
        let places = (0..12).map(|bits| Rational::from(level + (1 << bits)));
        let places = match self.is_geometric {
            true => places
                .filter(|it| *it < (FAR / 2).into())
                .chain([FAR / 2, FAR].map(Rational::from))
                .collect_vec(),
            false => places.chain([20, 50, 100].map(Rational::power_of_two)).collect_vec(),
        };
        let steps: Vec<_> = places
            .iter()
            .map(|at| Some(self.near(&step, at.clone())?.sign()))
            .collect::<Option<_>>()?;
        let direction = steps.into_iter().all_equal_value().ok()?;
        let mut ratios: Vec<_> =
            places.into_iter().map(|at| self.near(&ratio, at)).collect::<Option<_>>()?;
        // The ratio may near its limit as slowly as 1/log m does.
        let [.., before, last] = &ratios[..] else { return None };
        let beyond = last + (last - before) * Rational::from(2);
        let limit = beyond.simplest_within(&(&beyond * Rational::new(1, 1 << 40)));
        let is_exact = limit.bits() < 24;
        ratios.push(beyond);

        let (least, most) = ratios.iter().minmax().into_option()?;
        let rounded = |ratio: &Rational, side: i64| match (ratio - &limit).abs()
            <= (ratio * Rational::new(1, 1 << 39)).abs()
        {
            true if is_exact => limit.clone(),
            _ => outward(ratio, &side.into(), &Rational::new(1, 1000)),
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
        let constant = match self.estimator.exactly(&constant, &at).filter(|it| it.bits() < 40) {
            Some(exact) => exact,
            None => {
                let near = self.near(&constant, level.into())?;
                let side = Rational::from(side);
                outward(&near, &side, &Rational::new(1, 1 << 30))
                    + if near.abs() < Rational::new(1, 1 << 30) && is_sum {
                        side * Rational::new(1, 1 << 30)
                    } else {
                        Rational::ZERO
                    }
            }
        };
        Some(if is_sum {
            Quantity::from(constant) + bound
        } else {
            Quantity::from(constant) * bound
        })
    }

    /// Whether the totals are rational, so that many first cases are cheap.
    pub(super) fn is_rational(&mut self) -> bool {
        let at = Assignment::from([(self.variable.clone(), 7.into())]);
        self.estimator
            .exactly(&self.series.term_at(&Quantity::variable(&self.variable)), &at)
            .is_some()
    }
}
