//! Tries a guess at some points. Only a proof makes it a fact, so a wrong answer here costs time
//! and nothing else.

use itertools::Itertools;

use super::estimate::{Assignment, Estimator};
use super::proposition::Context;
use super::quantity::{Assertion, Name, Quantity};
use crate::Rational;
use crate::number::{Extended, FloatInterval, LongInterval, Relation};

const BITS: u64 = 256;
const STEPS: u64 = 150_000;
/// How far from the lower end of its range a variable is tried.
const OFFSETS: [i64; 10] = [0, 1, 2, 3, 4, 7, 12, 45, 410, 1_000_003];
const FEW_OFFSETS: [i64; 7] = [0, 1, 2, 3, 7, 45, 1_000_003];
const POINTS: usize = 2500;
/// The longest series that is worth adding up for a guess.
const NEAR: i64 = 20;
/// With one variable, every value is tried up to so many.
pub(super) const FIRST_CASES: i64 = 300;
pub(super) const LISTED_DIGITS: i64 = 300;
/// The powers of ten at which a single variable is tried as well.
const FAR_DIGITS: [i64; 13] =
    [3, 4, 5, 6, 8, 10, 15, 30, 100, 300, 10_000, 10_000_000, 10_000_000_000];
/// Fractions at which a formula often has no value come first.
const REALS: [(i64, i64); 12] = [
    (0, 1),
    (1, 1),
    (-1, 1),
    (1, 2),
    (2, 1),
    (3, 7),
    (-2, 9),
    (19, 20),
    (1, 31),
    (7, 3),
    (-11, 4),
    (37, 2),
];

pub(super) fn estimator() -> Estimator<LongInterval> {
    Estimator::new(BITS, STEPS)
}

/// The value, if it is a short rational.
pub(super) fn exactly(quantity: &Quantity, at: &Assignment) -> Option<Rational> {
    Estimator::<FloatInterval>::new(0, 2000).exactly(quantity, at)
}

/// 10 to a power, as a number if doubles reach it.
pub(super) fn power_of_ten(digits: i64) -> Quantity {
    match Rational::from(10).pow(digits.min(LISTED_DIGITS + 1)) {
        Ok(number) if digits <= LISTED_DIGITS => number.into(),
        _ => Quantity::call("power", [10.into(), digits.into()]),
    }
}

/// A rational near the value, if its sign is plain.
pub(super) fn nearly(
    estimator: &mut Estimator<LongInterval>,
    quantity: &Quantity,
    at: &Assignment,
) -> Option<Rational> {
    match estimator.value(quantity, at)?.ends() {
        [Extended::Finite(low), Extended::Finite(high)] if low.sign() == high.sign() => {
            Some((low + high) * Rational::new(1, 2))
        }
        _ => None,
    }
}

impl Context {
    fn ends_at(&self, name: &Name, point: &Assignment) -> [Option<Rational>; 2] {
        [Relation::AtLeast, Relation::AtMost].map(|side| exactly(self.end(name, side)?, point))
    }

    fn may_hold(&self, point: &Assignment) -> bool {
        let mut estimator = Estimator::<FloatInterval>::new(0, 2000);
        self.hypotheses.iter().all(|it| estimator.truth(it, point) != Some(Some(false)))
    }

    /// Values of the whole variables near the ends of their ranges, and far out.
    pub(super) fn lattice(&self) -> Vec<Assignment> {
        self.lattice_by(if self.wholes().count() > 2 { &FEW_OFFSETS } else { &OFFSETS })
    }

    fn lattice_by(&self, offsets: &[i64]) -> Vec<Assignment> {
        let mut points = vec![Assignment::new()];
        for name in self.wholes() {
            let extend = |point: Assignment| {
                let [from, to] = self.ends_at(name, &point);
                let rising =
                    offsets.iter().map(|&it| from.clone().unwrap_or_default() + Rational::from(it));
                let falling =
                    to.iter().flat_map(|to| (0..3).map(move |it| to - Rational::from(it)));
                let is_inside = |it: &Rational| {
                    from.iter().all(|from| from <= it) && to.iter().all(|to| it <= to)
                };
                let values = rising.chain(falling).filter(is_inside).unique().collect_vec();
                values
                    .into_iter()
                    .map(move |it| point.clone().into_iter().chain([(name.clone(), it)]).collect())
            };
            points = points.into_iter().flat_map(extend).collect();
            points = points.iter().step_by(1 + points.len() / POINTS).cloned().collect();
        }
        points.retain(|point| self.may_hold(point));
        points
    }

    /// A point at which no whole variable is near an end of its range, if that can be.
    pub(super) fn middle(&self) -> Assignment {
        let mut point = Assignment::new();
        for name in self.wholes() {
            let [from, to] = self.ends_at(name, &point);
            let from = from.unwrap_or_default();
            let to =
                to.unwrap_or_else(|| &from + Rational::from(100_000 / (1 + point.len() as i64)));
            point.insert(name.clone(), (&from + (to - &from) * Rational::new(3, 7)).floor());
        }
        point
    }

    /// The points, each with several values for the real variables.
    fn with_reals(&self, points: Vec<Assignment>) -> Vec<Assignment> {
        let reals =
            self.variables.iter().filter(|it| !it.is_whole).map(|it| &it.name).collect_vec();
        if reals.is_empty() {
            return points;
        }
        let mut random = fastrand::Rng::with_seed(0);
        let each = (100 / points.len().max(1)).clamp(1, REALS.len());
        let mut extend = |point: &Assignment, turn: usize| {
            let mut point = point.clone();
            for name in &reals {
                let (above, below) = REALS[if reals.len() == 1 {
                    turn % REALS.len()
                } else {
                    random.usize(..REALS.len())
                }];
                point.insert((*name).clone(), Rational::new(above, below));
            }
            Some(point).filter(|point| self.may_hold(point))
        };
        let mut found = Vec::new();
        for (at, point) in points.iter().enumerate() {
            found.extend(
                (0..3 * REALS.len()).filter_map(|turn| extend(point, at * each + turn)).take(each),
            );
        }
        found
    }

    /// Points at which series are short, the smallest first.
    pub(super) fn samples(&self) -> Vec<Assignment> {
        let size = |point: &Assignment| point.values().map(Rational::abs).max().unwrap_or_default();
        let mut points = self.lattice().into_iter().sorted_by_cached_key(size).collect_vec();
        let reach = points.first().map(size).unwrap_or_default() + Rational::from(NEAR);
        points.retain(|point| size(point) <= reach);
        self.with_reals(points.iter().step_by(1 + points.len() / 150).cloned().collect())
    }

    /// Whether the assertion has a truth value at the samples, and is nowhere plainly false.
    pub(super) fn seems(&self, assertion: &Assertion) -> bool {
        let mut estimator = estimator();
        self.samples().iter().all(|point| !fails(&mut estimator, assertion, point))
    }

    /// Whether the assertion is plainly false at some sample, or far out.
    pub(super) fn refutes(&self, assertion: &Assertion) -> bool {
        let mut estimator = estimator();
        let is_cheap = !assertion.has_sequence();
        let points = if is_cheap { self.with_reals(self.lattice()) } else { self.samples() };
        points.iter().any(|point| estimator.truth(assertion, point) == Some(Some(false)))
            || self.far_out(assertion).contains(&Some(Some(false)))
    }

    /// The only variable, if it is whole and has no upper end.
    pub(super) fn endless(&self) -> Option<&Name> {
        let name = self.wholes().next().filter(|_| self.variables.len() == 1)?;
        self.end(name, Relation::AtMost).is_none().then_some(name)
    }

    /// The truth of an assertion where the endless variable is a power of ten, if that is in range.
    pub(super) fn at_digits(
        &self,
        assertion: &Assertion,
        digits: i64,
    ) -> Option<Option<Option<bool>>> {
        let values = [(self.endless()?.clone(), power_of_ten(digits))].into();
        let truth = |assertion: &Assertion| {
            estimator().truth(&assertion.substituted(&values), &Assignment::new())
        };
        self.hypotheses.iter().all(|it| truth(it) == Some(Some(true))).then(|| truth(assertion))
    }

    /// The same at several, from the nearest on.
    pub(super) fn far_out(
        &self,
        assertion: &Assertion,
    ) -> impl Iterator<Item = Option<Option<bool>>> {
        // A series of such a length would use up all the steps.
        let skipped = if assertion.sides().into_iter().any(Quantity::has_series) { 3 } else { 0 };
        FAR_DIGITS.into_iter().skip(skipped).filter_map(|digits| self.at_digits(assertion, digits))
    }

    /// How many values at the start of a variable's range must be left out for the assertion to
    /// seem true.
    pub(super) fn threshold(&self, name: &Name, assertion: &Assertion) -> Option<i64> {
        let from = self.end(name, Relation::AtLeast)?;
        let (points, most) = match (self.wholes().count(), self.variables.len()) {
            (1, 1) => (self.lattice_by(&(0..=FIRST_CASES + 20).collect_vec()), FIRST_CASES),
            (1, _) => (self.with_reals(self.lattice_by(&(0..=NEAR).collect_vec())), 8),
            _ => (self.samples(), 4),
        };
        let mut estimator = estimator();
        let mut count = 0;
        let mut tried = 0;
        for point in points {
            let offset = (&point[name] - exactly(from, &point)?).to_i64()?;
            if fails(&mut estimator, assertion, &point) {
                count = count.max(offset + 1);
            }
            if estimator.has_given_up || estimator.work.left() == 0 {
                break;
            }
            tried = tried.max(offset);
        }
        let is_bounded = self.end(name, Relation::AtMost).is_some();
        (count <= most && (is_bounded || count == 0 || count + 2 <= tried)).then_some(count)
    }
}

/// Whether it is false or has no value. What is out of reach does not count.
fn fails(
    estimator: &mut Estimator<LongInterval>,
    assertion: &Assertion,
    point: &Assignment,
) -> bool {
    estimator.has_given_up = false;
    let truth = estimator.truth(assertion, point);
    truth.map_or(!estimator.has_given_up && estimator.work.left() > 0, |it| it == Some(false))
}
