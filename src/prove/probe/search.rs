//! The search for a point at which some conditions are sure to hold.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::conditions::{Inequality, NOISE, Probe, SEED};
use crate::Rational;
use crate::number::Enclosure;
use crate::poly::Work;
use crate::prove::algebra::Effort;
use crate::prove::cases::Question;
use crate::prove::floats::{Quotient, ROUNDING};
use crate::prove::landscape::{Landscape, Range, Summit, short_near};
use crate::prove::point::Point;
use crate::prove::region::Region;
use crate::prove::signs::Condition;

/// A summit that is no lower than this may be a place where a bound is tight.
const NEAR_MISS: f64 = -1e-6;
/// What it costs to evaluate one atom exactly.
const EXACT_STEPS: usize = 1000;
/// A number of so many bits is quick to read.
const SHORT_BITS: u64 = 5;
/// The powers of ten at which points are tried exactly, beside a tight point and far from it.
const DISTANCES: [i64; 20] =
    [-1, 1, -2, 2, -3, 3, -4, 4, -6, 6, -9, 9, -12, 12, -18, 18, -30, 30, -60, 100];

/// What a search for a point came to.
pub(in crate::prove) enum Sighting {
    Point(Point),
    /// Floats found one, but it was not confirmed.
    Seeming,
    Nothing,
}

/// Seeks a point of the region at which the comparison holds.
pub(in crate::prove) fn search(region: &Region, wanted: &Question, effort: Effort) -> Sighting {
    let Some(probe) = Probe::new(region, Some(&wanted.condition)) else { return Sighting::Nothing };
    let sides = wanted.sides.iter().map(Quotient::new).collect::<Option<Vec<_>>>();
    let is_curved = probe.inequalities.last().is_some_and(|last| last.is_wanted);
    match probe.search(sides.as_deref().filter(|_| is_curved), effort) {
        Some(point) => Sighting::Point(probe.shortened(point)),
        None if probe.has_seen_inside.get() => Sighting::Seeming,
        None => Sighting::Nothing,
    }
}

impl Probe<'_> {
    fn search(&self, sides: Option<&[Quotient]>, effort: Effort) -> Option<Point> {
        let (steps, rounds) = match effort {
            Effort::Glance => (20_000, (0..3).step_by(1)),
            Effort::Brief => (200_000, (0..32).step_by(2)),
            Effort::Full => (6_000_000, (0..150).step_by(1)),
        };
        let mut misses = Vec::new();
        let found = self
            .by_drawing(&Work::new(steps))
            .or_else(|| self.by_climbing(rounds, sides, &mut misses, &Work::new(steps)));
        if found.is_some() || effort == Effort::Glance {
            return found;
        }
        misses.sort_by(|a, b| b.height.total_cmp(&a.height));
        let mut tight = misses.into_iter().filter(|miss| miss.height > NEAR_MISS).collect_vec();
        // The first climbs start at modest places, and the best tend to end at extreme ones.
        tight.sort_by_key(|miss| miss.point.iter().any(|value| value.abs() > 100.0));
        tight.truncate(if effort == Effort::Full { 6 } else { 2 });
        let found = tight.iter_mut().find_map(|miss| {
            let work = &Work::new(steps / 4);
            *miss = self.on_landscape(None, work, |landscape| landscape.flattest(&miss.point))?;
            self.confirm_near(miss, work)
        });
        found.or_else(|| match effort {
            Effort::Full => self.along_rays(&tight, &Work::new(steps)),
            // A proof with atoms can take seconds to fail, so a few exact points come before it.
            _ if !self.atoms.is_empty() => self.along_rays(&tight, &Work::new(steps / 4)),
            _ => None,
        })
    }

    fn by_drawing(&self, work: &Work) -> Option<Point> {
        let random = &mut Rng::with_seed(SEED);
        self.on_landscape(None, work, |landscape| {
            let drawn =
                (0..40).map_while(|round| landscape.nearest(&landscape.draw(round, random)));
            let inside = drawn.filter(|drawn| drawn.height > 0.0);
            inside.take(3).find_map(|drawn| self.confirm_near(&drawn, &Work::new(100_000)))
        })
    }

    fn by_climbing(
        &self,
        rounds: impl Iterator<Item = usize>,
        sides: Option<&[Quotient]>,
        misses: &mut Vec<Summit>,
        work: &Work,
    ) -> Option<Point> {
        let random = &mut Rng::with_seed(SEED + work.left());
        let is_weak = |own: &Inequality| own.relation.holds(std::cmp::Ordering::Equal);
        // A weak inequality may hold at single points, which no climb quite reaches.
        let mut near_misses = if self.inequalities.iter().any(is_weak) { 0..3 } else { 0..0 };
        for (index, round) in rounds.enumerate() {
            let sides = sides.filter(|_| index % 2 == 1);
            let summit = self.on_landscape(sides, work, |it| it.climb(round, random))?;
            if (summit.height > 0.0 || summit.height > NEAR_MISS && near_misses.next().is_some())
                && let Some(point) = self.confirm_near(&summit, work)
            {
                return Some(point);
            }
            misses.push(summit);
        }
        None
    }

    /// Tries points that are too close to a tight one, or too far out, for floats to judge.
    fn along_rays(&self, tight: &[Summit], work: &Work) -> Option<Point> {
        let corner = |end: fn(&Range) -> f64| {
            let nearest_to_one = |range: &Range| 1.0_f64.clamp(range.low, range.high);
            let ends = self.ranges.iter().map(|range| match end(range) {
                end if end.is_finite() => end,
                _ => nearest_to_one(range),
            });
            ends.map(|end| short_near(end, 0.0)).collect::<Option<Vec<_>>>()
        };
        let may_hold = |point: &[f64]| {
            let is_in =
                point.iter().zip(&self.ranges).all(|(x, it)| (it.low..=it.high).contains(x));
            is_in
                && self
                    .height(point, None, work)
                    .is_some_and(|it| it > -10.0 * ROUNDING || it.is_nan())
        };
        let simplest = |summit: &Summit| {
            let near =
                self.on_landscape(None, work, |it| it.roundings(&summit.point).collect_vec());
            let is_tight = |values: &Vec<Rational>| {
                may_hold(&values.iter().map(Rational::to_f64).collect_vec())
            };
            // The very simplest may be a corner, at which nothing has a value.
            near.into_iter().filter(is_tight).take(2)
        };
        let corners = [corner(|range| range.low), corner(|range| range.high)];
        let anchors = tight
            .iter()
            .flat_map(simplest)
            .chain(corners.into_iter().flatten())
            .unique()
            .collect_vec();
        let dimension = self.variables.len();
        // The last direction is the diagonal.
        let rays = iproduct!(DISTANCES, &anchors, 0..=dimension, [1, -1]);
        rays.into_iter().find_map(|(exponent, anchor, direction, sign)| {
            work.spend(20 * dimension)?;
            let step = Rational::from(10).pow(exponent).ok()? * Rational::from(sign);
            let moved = anchor.iter().enumerate().map(|(axis, value)| {
                if direction == axis || direction == dimension {
                    value + &step
                } else {
                    value.clone()
                }
            });
            let point = self.on_equations(moved.collect(), work)?;
            may_hold(&self.floats(&point)).then(|| self.confirmed(point, work))?
        })
    }

    /// The shortest point near a summit at which the conditions are sure to hold.
    fn confirm_near(&self, summit: &Summit, work: &Work) -> Option<Point> {
        self.has_seen_inside.set(self.has_seen_inside.get() || summit.height > NOISE);
        work.spend(300 * self.variables.len())?;
        let near = self.on_landscape(None, work, |it| it.roundings(&summit.point).collect_vec());
        let is_promising =
            |point: &Point| self.height(&self.floats(point), None, work).is_some_and(|it| it > 0.0);
        let points = near.into_iter().filter_map(|values| self.on_equations(values, work));
        let points = points.collect_vec();
        let (rational, irrational): (Vec<_>, Vec<_>) =
            points.iter().partition(|point| matches!(point, Point::Rational(_)));
        // A rational point is easier to read, and plain evaluation can confirm it.
        let crossings = rational.iter().filter_map(|point| self.crossing(point, work));
        let direct = rational.iter().chain(&irrational).map(|&point| point.clone());
        let direct = direct.filter(|point| self.meets_equations(point));
        let promising = direct.chain(crossings).filter(is_promising);
        promising.take(8).find_map(|point| self.confirmed(point, work))
    }

    /// Makes one coordinate after another shorter, as far as the conditions still hold.
    fn shortened(&self, point: Point) -> Point {
        let work = &Work::new(200_000);
        let shorten = |point: Point, axis: usize| {
            let values =
                Vec::from_iter(self.variables.iter().map(|&at| point.values()[at].clone()));
            let length = |point: &Point| point.values().iter().map(Rational::bits).sum::<u64>();
            let denominators = (1..=20).chain([25, 50, 100, 1000, 10_000]).map(Rational::from);
            let near = iproduct!(denominators, [0, 1, -1, 2]).map(|(below, shift)| {
                ((&values[axis] * &below).floor() + Rational::from(shift)) / below
            });
            let shorter = near.filter(|value| value.bits() < values[axis].bits()).unique();
            let found = shorter.sorted_by_key(Rational::bits).find_map(|value| {
                let mut moved = values.clone();
                moved[axis] = value;
                let moved =
                    self.on_equations(moved, work).filter(|it| length(it) < length(&point))?;
                let is_promising = self.height(&self.floats(&moved), None, work)? > 0.0;
                (is_promising && self.meets_equations(&moved))
                    .then(|| self.confirmed(moved, work))?
            });
            found.unwrap_or(point)
        };
        let is_long = point.values().iter().any(|value| value.bits() > SHORT_BITS);
        match point {
            Point::Rational(_) if is_long => (0..self.variables.len())
                .cycle()
                .take(2 * self.variables.len())
                .fold(point, shorten),
            _ => point,
        }
    }

    fn meets_equations(&self, point: &Point) -> bool {
        let whole = self.whole(&self.floats(point));
        self.equations.iter().all(|(value, _)| value.at(&whole).relative().abs() < NOISE)
    }

    /// The point, moved along one variable onto the only equation that has an atom.
    fn crossing(&self, start: &Point, work: &Work) -> Option<Point> {
        let has_atom = |(_, it): &&(_, &Condition)| !self.symbols.atoms_in(&it.value).is_empty();
        let (_, equation) = self.equations.iter().filter(has_atom).exactly_one().ok()?;
        let floats = self.floats(start);
        let fixed = floats.iter().map(|&value| Range { low: value, high: value }).collect_vec();
        (0..floats.len()).rev().find_map(|axis| {
            let mut ranges = fixed.clone();
            ranges[axis] = self.ranges[axis];
            let along = |it: &Landscape| Landscape { ranges: &ranges, ..*it }.nearest(&floats);
            let solved = self.on_landscape(None, work, along).filter(|it| it.height > NOISE)?;
            let value = solved.point[axis];
            let unit = Rational::from(10).pow(value.abs().max(1e-9).log10() as i64 - 8).ok()?;
            let below = (Rational::try_from(value).ok()? / &unit).floor() * &unit;
            let interval = Enclosure::between(&below - &unit, &below + &unit + &unit);
            let mut values = start.values().to_vec();
            values[self.variables[axis]] = below;
            work.spend(EXACT_STEPS * self.atoms.len())?;
            Point::crossing(values, self.variables[axis], interval, equation, self.symbols)
        })
    }

    fn confirmed(&self, point: Point, work: &Work) -> Option<Point> {
        self.tried.borrow_mut().insert(point.values().to_vec()).then_some(())?;
        let holds = |condition: &&Condition| {
            let atoms = self.symbols.atoms_in(&condition.value).len();
            work.spend(10 + EXACT_STEPS * atoms).is_some()
                && point.truth(condition, self.symbols) == Some(true)
        };
        self.conditions.iter().all(holds).then_some(point)
    }
}
