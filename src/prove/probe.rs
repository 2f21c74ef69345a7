//! Looks at a region in floating point. What it sees is a guess, until it is confirmed exactly.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::algebra::{Effort, Triangle};
use super::cases::Question;
use super::floats::{Quotient, ROUNDING, Rough};
use super::landscape::{Landscape, Range, Summit, short_near};
use super::point::Point;
use super::region::Region;
use super::signs::Condition;
use super::symbols::{Primitive, Symbols, float_value};
use crate::Rational;
use crate::number::{Enclosure, Relation};
use crate::poly::Work;

const SEED: u64 = 2018;
/// A value below this share of its terms is taken for 0.
const NOISE: f64 = 1e-10;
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
pub(super) enum Sighting {
    Point(Point),
    /// Floats found one, but it was not confirmed.
    Seeming,
    Nothing,
}

/// Where the sides of a comparison seem to come closest, beside the size of their terms.
#[derive(Clone, Debug)]
pub(crate) struct Approach {
    /// The variables' names and values.
    pub(crate) point: Vec<(String, f64)>,
    pub(crate) sides: [f64; 2],
}

impl Approach {
    /// The distance between the sides, as a share of their size.
    pub(crate) fn gap(&self) -> f64 {
        let [left, right] = self.sides;
        (left - right).abs() / (left.abs() + right.abs() + f64::MIN_POSITIVE)
    }
}

/// Whether a condition seems to hold at a point whose atoms have their values.
pub(super) fn seems(condition: &Condition, point: &[f64]) -> Option<bool> {
    let (value, size) = float_value(&condition.value, point);
    let value = if value.abs() <= NOISE * size { 0.0 } else { value };
    Some(condition.relation.holds(value.partial_cmp(&0.0).filter(|_| size.is_finite())?))
}

/// Up to so many points that seem to lie in the region, with values for their atoms.
pub(super) fn samples(region: &Region, count: usize) -> Vec<Vec<f64>> {
    let Some(probe) = Probe::new(region, None) else { return Vec::new() };
    let whole = |point: Vec<f64>| probe.whole(&point).iter().map(|it| it.value).collect_vec();
    let is_inside =
        |point: &Vec<f64>| region.assumptions().all(|fact| seems(fact, point) == Some(true));
    let mut points = Vec::new();
    probe.spread(count, &Work::new(50_000 + 2000 * count as u64), &mut points);
    points.into_iter().map(whole).filter(is_inside).collect()
}

/// Seeks a point of the region at which the comparison holds.
pub(super) fn search(region: &Region, wanted: &Question, effort: Effort) -> Sighting {
    let Some(probe) = Probe::new(region, Some(&wanted.condition)) else { return Sighting::Nothing };
    let sides = wanted.sides.iter().map(Quotient::new).collect::<Option<Vec<_>>>();
    let is_curved = probe.inequalities.last().is_some_and(|last| last.is_wanted);
    match probe.search(sides.as_deref().filter(|_| is_curved), effort) {
        Some(point) => Sighting::Point(probe.shortened(point)),
        None if probe.has_seen_inside.get() => Sighting::Seeming,
        None => Sighting::Nothing,
    }
}

/// Where in the region the sides of a comparison come closest.
pub(super) fn closest(region: &Region, question: &Question) -> Option<Approach> {
    let probe = Probe::new(region, None)?;
    let difference = Quotient::new(&question.condition.value)?;
    let work = &Work::new(1_000_000);
    let nearness = |point: &[f64]| {
        work.spend(difference.steps())?;
        let slack = probe.height(point, None, work)?;
        let Rough { value, size } = difference.at(&probe.whole(point));
        Some(if slack < -NOISE { slack - 1.0 } else { -(value / size).abs().max(ROUNDING) })
    };
    let residuals = |point: &[f64]| probe.residuals(point, work);
    let landscape = Landscape { ranges: &probe.ranges, height: &nearness, residuals: &residuals };
    let random = &mut Rng::with_seed(SEED);
    let summits = (0..12).map_while(|round| landscape.climb(round, random)).collect_vec();
    let best = summits.iter().map(|summit| summit.height).fold(-1.0, f64::max);
    let is_good = |height: f64| height >= 1.05 * best - 10.0 * ROUNDING;
    let is_inside = |point: &[f64]| {
        let whole = probe.whole(point).iter().map(|it| it.value).collect_vec();
        region.assumptions().all(|fact| seems(fact, &whole) == Some(true))
    };
    let good = summits.iter().filter(|summit| is_good(summit.height)).collect_vec();
    let work = &Work::new(1_000_000);
    let short = good.iter().filter_map(|summit| {
        let mut near = landscape.roundings(&summit.point).filter_map(|values| {
            let point = probe.floats(&probe.on_equations(values, work)?);
            let Rough { value, size } = difference.at(&probe.whole(&point));
            (is_good(-(value / size).abs()) && is_inside(&point)).then_some(point)
        });
        near.next()
    });
    let length = |point: &Vec<f64>| point.iter().map(|x| x.to_string().len()).sum::<usize>();
    let point = short.min_by_key(length).or_else(|| Some(good.first()?.point.clone()))?;
    let side = |side| {
        let rough = Quotient::new(side)?.at(&probe.whole(&point));
        Some(if rough.relative().abs() < ROUNDING { 0.0 } else { rough.value })
    };
    let sides = [side(&question.sides[0])?, side(&question.sides[1])?];
    let names = probe.variables.iter().map(|&at| region.symbols.domain.name(at).to_owned());
    Some(Approach { point: names.zip(point).collect(), sides })
}

fn apply(function: Primitive, argument: Rough) -> Rough {
    let value = function.of_float(argument.value);
    let slope = match function {
        Primitive::Exp => value,
        Primitive::Log => 1.0 / argument.value,
        Primitive::Root(_) if value == 0.0 => 0.0,
        Primitive::Root(_) => value / argument.value,
        Primitive::Sin | Primitive::Cos => 1.0,
        Primitive::Atan => 1.0 / (1.0 + argument.value.powi(2)),
    };
    Rough { value, size: value.abs() + slope * argument.size }
}

struct Inequality {
    value: Quotient,
    relation: Relation,
    /// Whether it is the condition that was added to the region's own.
    is_wanted: bool,
}

impl Inequality {
    /// By how much it holds, beside its size. Rounding error counts against a strict inequality,
    /// and for a weak one.
    fn slack(&self, value: Rough) -> f64 {
        let value = value.relative();
        match self.relation {
            Relation::Greater => value - ROUNDING,
            Relation::AtLeast => value + ROUNDING,
            Relation::Less => -value - ROUNDING,
            Relation::AtMost => ROUNDING - value,
            Relation::NotEqual => value.abs() - ROUNDING,
            Relation::Equal => ROUNDING - value.abs(),
        }
    }
}

/// Some conditions, ready to be evaluated at many points. A point has an entry for each variable.
struct Probe<'a> {
    symbols: &'a Symbols,
    conditions: Vec<&'a Condition>,
    variables: Vec<usize>,
    atoms: Vec<(usize, Primitive, Quotient)>,
    /// The conditions that bound one variable by a number are kept here alone.
    ranges: Vec<Range>,
    inequalities: Vec<Inequality>,
    equations: Vec<(Quotient, &'a Condition)>,
    has_atoms_in_equations: bool,
    /// What one evaluation costs.
    steps: usize,
    has_seen_inside: Cell<bool>,
    tried: RefCell<HashSet<Vec<Rational>>>,
    triangle: OnceCell<Option<Triangle>>,
}

impl<'a> Probe<'a> {
    fn new(region: &'a Region, wanted: Option<&'a Condition>) -> Option<Self> {
        let symbols = &region.symbols;
        let variables = symbols.variables();
        let conditions = region.assumptions().chain(wanted).collect_vec();
        let atom = |index| {
            let atom = symbols.atom(index)?;
            Some(Quotient::new(&atom.argument).map(|argument| (index, atom.function, argument)))
        };
        let atoms: Vec<_> = (0..symbols.len()).filter_map(atom).collect::<Option<_>>()?;
        let mut ranges = vec![Range::ALL; variables.len()];
        let mut inequalities = Vec::new();
        let mut equations = Vec::new();
        let mut steps = 4 + atoms.iter().map(|(.., argument)| 1 + argument.steps()).sum::<usize>();
        for (index, &condition) in conditions.iter().enumerate() {
            let Condition { value, relation, .. } = condition;
            let line = |(axis, &variable)| Some((axis, value.as_polynomial()?.as_line(variable)?));
            if let Some((axis, (slope, offset))) = variables.iter().enumerate().find_map(line)
                && *relation != Relation::NotEqual
            {
                ranges[axis].restrict(&slope, &offset, *relation);
                continue;
            }
            let value = Quotient::new(value)?;
            steps += value.steps();
            let is_wanted = wanted.is_some() && index + 1 == conditions.len();
            match *relation {
                Relation::Equal => equations.push((value, condition)),
                relation => inequalities.push(Inequality { value, relation, is_wanted }),
            }
        }
        ranges.iter().all(|range| range.low <= range.high).then(|| Self {
            symbols,
            conditions,
            variables,
            atoms,
            ranges,
            inequalities,
            has_atoms_in_equations: equations
                .iter()
                .any(|(_, it)| !symbols.atoms_in(&it.value).is_empty()),
            equations,
            steps,
            has_seen_inside: Cell::new(false),
            tried: RefCell::default(),
            triangle: OnceCell::new(),
        })
    }

    /// The values of all symbols at a point.
    fn whole(&self, point: &[f64]) -> Vec<Rough> {
        let mut whole = self.without_atoms(point);
        for (index, function, argument) in &self.atoms {
            whole[*index] = apply(*function, argument.at(&whole));
        }
        whole
    }

    fn without_atoms(&self, point: &[f64]) -> Vec<Rough> {
        let mut whole = vec![Rough::default(); self.symbols.len()];
        self.variables.iter().zip(point).for_each(|(&at, &value)| whole[at] = value.into());
        whole
    }

    fn floats(&self, point: &Point) -> Vec<f64> {
        self.variables.iter().map(|&at| point.values()[at].to_f64()).collect()
    }

    /// The least slack. With the `sides` of the wanted comparison, its slack is measured against
    /// those, which tells a constant that is too large even where both sides are tiny.
    fn height(&self, point: &[f64], sides: Option<&[Quotient]>, work: &Work) -> Option<f64> {
        work.spend(self.steps)?;
        let whole = self.whole(point);
        let slack = |inequality: &Inequality| {
            let value = inequality.value.at(&whole);
            let slack = inequality.slack(value);
            match sides.filter(|_| inequality.is_wanted) {
                Some(sides) => {
                    slack * value.size
                        / sides.iter().map(|side| side.at(&whole).value.abs()).sum::<f64>()
                }
                None => slack,
            }
        };
        let lower =
            |least: f64, slack: f64| if slack < least || slack.is_nan() { slack } else { least };
        Some(self.inequalities.iter().map(slack).fold(1.0, lower))
    }

    fn residuals(&self, point: &[f64], work: &Work) -> Vec<f64> {
        if self.equations.is_empty() {
            return Vec::new();
        }
        // The next height ends the search, if this was the last of the work.
        let _ = work.spend(if self.has_atoms_in_equations { self.steps } else { 4 });
        let whole =
            if self.has_atoms_in_equations { self.whole(point) } else { self.without_atoms(point) };
        self.equations.iter().map(|(value, _)| value.at(&whole).value).collect()
    }

    fn on_landscape<T>(
        &self,
        sides: Option<&[Quotient]>,
        work: &Work,
        method: impl FnOnce(&Landscape) -> T,
    ) -> T {
        method(&Landscape {
            ranges: &self.ranges,
            height: &|point| self.height(point, sides, work),
            residuals: &|point| self.residuals(point, work),
        })
    }

    /// Adds random points. If the region is thin, they are moved towards one that lies in it.
    fn spread(&self, count: usize, work: &Work, points: &mut Vec<Vec<f64>>) -> Option<()> {
        let random = &mut Rng::with_seed(SEED);
        self.on_landscape(None, work, |landscape| {
            for round in 0..4 * count + 20 {
                let drawn = landscape.nearest(&landscape.draw(round, random))?;
                points.extend((drawn.height > 0.0).then_some(drawn.point));
                if points.len() >= count {
                    return Some(());
                }
            }
            for round in 0..6 {
                if points.is_empty() {
                    let summit = landscape.climb(round, random)?;
                    points.extend((summit.height > NOISE).then_some(summit.point));
                }
            }
            for round in points.len()..count {
                let inside = random.choice(points.iter())?.clone();
                let mut point = landscape.draw(round, random);
                for _ in 0..30 {
                    point.iter_mut().zip(&inside).for_each(|(x, y)| *x = x.midpoint(*y));
                    let moved = landscape.nearest(&point)?;
                    if moved.height > NOISE {
                        points.push(moved.point);
                        break;
                    }
                }
            }
            Some(())
        })
    }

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
        let along_rays = || self.along_rays(&tight, &Work::new(steps));
        found.or_else(|| (effort == Effort::Full).then(along_rays)?)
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

    /// The point of the variables' values, moved onto the equations that have no atom.
    fn on_equations(&self, values: Vec<Rational>, work: &Work) -> Option<Point> {
        let triangle = self.triangle.get_or_init(|| {
            let plain = self.conditions.iter().filter(|it| {
                it.relation == Relation::Equal && self.symbols.atoms_in(&it.value).is_empty()
            });
            let numerators = plain.filter_map(|it| Some(it.value.parts().ok()?.0.clone()));
            Triangle::new(numerators.collect(), &Work::new(100_000))
        });
        let mut whole = vec![Rational::ZERO; self.symbols.len()];
        self.variables.iter().zip(values).for_each(|(&at, value)| whole[at] = value);
        Some(Point::of_algebra(triangle.as_ref()?.settle(whole, work)?, self.symbols))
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
