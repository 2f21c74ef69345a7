//! The search in floating point for a place where some conditions hold. It only suggests points.

use fastrand::Rng;
use itertools::Itertools;

use crate::Rational;
use crate::number::Relation;

const NEWTON_STEPS: usize = 40;
/// A climb stops at this height. To go on would lead to extreme numbers, which are hard to read.
const HIGH_ENOUGH: f64 = 1e-2;

/// The ends between which a variable stays. They may be infinite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Range {
    pub(crate) const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// Keeps the part where `slope` · x + `offset` stands in the relation to 0, and its ends.
    pub(super) fn restrict(&mut self, slope: &Rational, offset: &Rational, relation: Relation) {
        let end = (-offset / slope).to_f64();
        if !relation.holds(slope.sign().reverse()) {
            self.low = self.low.max(end);
        }
        if !relation.holds(slope.sign()) {
            self.high = self.high.min(end);
        }
    }

    fn draw(self, scale: f64, random: &mut Rng) -> f64 {
        let share = f64::from(random.u32(1..1024)) / 1024.0;
        let distance = share * scale;
        let anywhere = self.low + share * (self.high - self.low);
        let choices = [anywhere, self.low + distance, self.high - distance, distance, -distance];
        let inside = choices.into_iter().filter(|&value| self.low < value && value < self.high);
        random.choice(inside.collect_vec()).unwrap_or(self.low)
    }

    /// The inverse of [`at`](Self::at). A value outside the range counts as its end.
    fn position(self, value: f64) -> f64 {
        let above = (value - self.low).max(0.0);
        let below = (self.high - value).max(0.0);
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) if above == 0.0 => 0.0,
            (true, true) => (above / below).min(1e20).sqrt(),
            (true, false) => above.sqrt(),
            (false, true) => below.sqrt(),
            (false, false) => value,
        }
    }

    /// Maps the whole line onto the range, so that the search needs no walls.
    fn at(self, position: f64) -> f64 {
        let square = position * position;
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => self.low + (self.high - self.low) * (square / (1.0 + square)),
            (true, false) => self.low + square,
            (false, true) => self.high - square,
            (false, false) => position,
        }
    }
}

pub(crate) struct Landscape<'a> {
    pub(crate) ranges: &'a [Range],
    /// Positive where the inequalities hold, and NaN where they have no value. `None` ends the
    /// search, when its work has run out.
    pub(crate) height: &'a dyn Fn(&[f64]) -> Option<f64>,
    /// The equations' left sides less their right.
    pub(crate) residuals: &'a dyn Fn(&[f64]) -> Vec<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Summit {
    pub(crate) point: Vec<f64>,
    pub(crate) height: f64,
}

/// A place in the unconstrained coordinates, with its height.
type Vertex = (Vec<f64>, f64);

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

/// A number that is quick to read, within a distance of the value or of its rounding error.
pub(super) fn short_near(value: f64, distance: f64) -> Option<Rational> {
    let is_extreme = value != 0.0 && !(1e-4..1e4).contains(&value.abs());
    let exponent = if is_extreme { value.abs().log10().floor() as i64 } else { 0 };
    let unit = Rational::from(10).pow(exponent.clamp(-400, 400)).ok()?;
    let distance = Rational::try_from(distance.max(value.abs() * f64::EPSILON)).ok()?;
    let value = Rational::try_from(value).ok()?;
    Some((value / &unit).simplest_within(&(distance / &unit)) * unit)
}

impl Landscape<'_> {
    /// A random point of modest size, off the equations.
    pub(super) fn draw(&self, round: usize, random: &mut Rng) -> Vec<f64> {
        let scale = [1.0, 4.0, 1.0, 0.25, 32.0][round % 5];
        self.ranges.iter().map(|range| range.draw(scale, random)).collect()
    }

    /// A point nearby that is in the ranges and on the equations. If there is none, its height is −∞.
    pub(super) fn nearest(&self, point: &[f64]) -> Option<Summit> {
        self.summit(self.place(point))
    }

    /// Climbs from the best of a few random places. Later rounds start at more extreme scales.
    pub(super) fn climb(&self, round: usize, random: &mut Rng) -> Option<Summit> {
        let reach = (round / 3).min(12) as u32;
        let scale = |random: &mut Rng| {
            let power = f64::from(1 << random.u32(..=reach));
            if random.bool() { power } else { 1.0 / power }
        };
        let mut best: Vertex = (Vec::new(), f64::NEG_INFINITY);
        for _ in 0..=round % 3 * 8 {
            let common = random.bool().then(|| scale(random));
            let mut coordinate =
                |_| (4.0 * random.f64() - 2.0) * common.unwrap_or_else(|| scale(random));
            let vertex = self.vertex(self.ranges.iter().map(&mut coordinate).collect())?;
            if vertex.1 >= best.1 {
                best = vertex;
            }
        }
        self.climb_on(best)
    }

    pub(crate) fn climb_from(&self, point: &[f64]) -> Option<Summit> {
        self.climb_on(self.vertex(self.place(point))?)
    }

    fn climb_on(&self, mut best: Vertex) -> Option<Summit> {
        // A simplex may collapse on a ridge, and a fresh one gets further.
        for size in [0.5, 0.05] {
            if best.1.is_finite() && best.1 <= HIGH_ENOUGH {
                best = self.nelder_mead(best, size)?;
            }
        }
        self.summit(best.0)
    }

    /// Follows a ridge to where its sides fall off least, or rise. Where a bound is tight along a
    /// curve, the height is 0 all the way, so this climbs on the mean height of points around.
    pub(super) fn flattest(&self, start: &[f64]) -> Option<Summit> {
        let mut centre = self.nearest(start)?;
        for step in [3e-2, 3e-3, 3e-4] {
            let around = |centre: &[f64]| {
                let moves = self.ranges.iter().enumerate().cartesian_product([step, -step]);
                let neighbours = moves.map(|((axis, range), step)| {
                    let mut moved = centre.to_vec();
                    moved[axis] += step * (range.high - range.low).min(1.0);
                    self.nearest(&moved)
                });
                neighbours.collect::<Option<Vec<_>>>()
            };
            let height = |centre: &[f64]| Some(around(centre)?.iter().map(|it| it.height).sum());
            // A start at the end of a range may have neighbours without a value.
            let inward = centre.point.iter().zip(self.ranges).map(|(value, range)| {
                let margin = 2.0 * step * (range.high - range.low).min(1.0);
                value.max(range.low + margin).min(range.high - margin)
            });
            centre = Landscape { height: &height, ..*self }.climb_from(&inward.collect_vec())?;
            let best =
                around(&centre.point)?.into_iter().max_by(|a, b| a.height.total_cmp(&b.height));
            if let Some(best) = best.filter(|best| best.height > 0.0) {
                return Some(best);
            }
        }
        self.nearest(&centre.point)
    }

    /// Rational points near a point, the simplest first. Some lie on the ends of the ranges.
    pub(crate) fn roundings(&self, point: &[f64]) -> impl Iterator<Item = Vec<Rational>> {
        let tolerances =
            std::iter::successors(Some(0.5), |t| Some(t * if *t > 1e-3 { 0.5 } else { 0.1 }));
        let round = move |(tolerance, may_reach_ends): (f64, bool)| {
            let round = |(&value, range): (&f64, &Range)| {
                let room = match may_reach_ends {
                    true => value.abs().max(1.0).min(range.high - range.low),
                    false => value.abs().min(value - range.low).min(range.high - value),
                };
                short_near(value, tolerance * room)
            };
            point.iter().zip(self.ranges).map(round).collect::<Option<Vec<_>>>()
        };
        let tolerances = tolerances.take_while(|&tolerance| tolerance > 1e-15);
        tolerances.cartesian_product([true, false]).filter_map(round).unique()
    }

    fn point(&self, place: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(place).map(|(range, &position)| range.at(position)).collect()
    }

    fn place(&self, point: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(point).map(|(range, &value)| range.position(value)).collect()
    }

    fn summit(&self, place: Vec<f64>) -> Option<Summit> {
        let projected = self.onto_equations(&place);
        let point = self.point(projected.as_ref().unwrap_or(&place));
        let height = (self.height)(&point)?;
        let counts = projected.is_some() && !height.is_nan();
        Some(Summit { point, height: if counts { height } else { f64::NEG_INFINITY } })
    }

    fn vertex(&self, place: Vec<f64>) -> Option<Vertex> {
        let height = self.summit(place.clone())?.height;
        Some((place, height))
    }

    /// Newton's method with the shortest steps, which come from orthogonalising the gradients.
    fn onto_equations(&self, place: &[f64]) -> Option<Vec<f64>> {
        let residuals = |place: &[f64]| (self.residuals)(&self.point(place));
        let mut place = place.to_vec();
        for _ in 0..NEWTON_STEPS {
            let values = residuals(&place);
            if values.iter().all(|&value| value == 0.0) {
                return Some(place);
            }
            let mut gradients = vec![Vec::new(); values.len()];
            for axis in 0..place.len() {
                let step = 1e-7 * (place[axis].abs() + 1e-5);
                let mut moved = place.clone();
                moved[axis] += step;
                for (row, changed) in residuals(&moved).into_iter().enumerate() {
                    gradients[row].push((changed - values[row]) / step);
                }
            }
            let mut step = vec![0.0; place.len()];
            let mut normals: Vec<Vec<f64>> = Vec::new();
            for (gradient, value) in gradients.iter().zip(values) {
                let mut normal = gradient.clone();
                for earlier in &normals {
                    let overlap = dot(&normal, earlier) / dot(earlier, earlier);
                    add_multiple(&mut normal, -overlap, earlier);
                }
                // An equation that follows from the others adds no direction.
                if normals.is_empty() || dot(&normal, &normal) > 1e-12 * dot(gradient, gradient) {
                    let length = (value + dot(gradient, &step)) / dot(&normal, &normal);
                    add_multiple(&mut step, -length, &normal);
                    normals.push(normal);
                }
            }
            add_multiple(&mut place, 1.0, &step);
            match dot(&step, &step) / dot(&place, &place) {
                change if change < 1e-20 => return Some(place),
                change if !change.is_finite() => return None,
                _ => {}
            }
        }
        None
    }

    /// The simplex method of Nelder and Mead (1965), from a simplex of this relative size.
    fn nelder_mead(&self, start: Vertex, size: f64) -> Option<Vertex> {
        let dimension = start.0.len();
        let mut simplex = vec![start.clone()];
        for axis in 0..dimension {
            let mut place = start.0.clone();
            place[axis] += size * (place[axis].abs() + 1e-3);
            simplex.push(self.vertex(place)?);
        }
        for _ in 0..60 * dimension {
            simplex.sort_by(|a, b| b.1.total_cmp(&a.1));
            let (best, worst) = (simplex[0].1, simplex[dimension].1);
            let is_level = best - worst <= 1e-3 * best.abs() + 1e-17;
            if best > HIGH_ENOUGH || is_level && (best > -0.9 || best == worst) {
                break;
            }
            let toward = |share: f64| {
                let mut place = simplex[dimension].0.iter().map(|x| share * x).collect_vec();
                for (other, _) in &simplex[..dimension] {
                    add_multiple(&mut place, (1.0 - share) / dimension as f64, other);
                }
                self.vertex(place)
            };
            let mut next = toward(-1.0)?;
            if next.1 > best {
                next = Some(toward(-2.0)?).filter(|further| further.1 > next.1).unwrap_or(next);
            } else if next.1 <= simplex[dimension - 1].1 {
                next = toward(if next.1 > worst { -0.5 } else { 0.5 })?;
            }
            if next.1 > worst {
                simplex[dimension] = next;
                continue;
            }
            for index in 1..=dimension {
                let halfway =
                    simplex[0].0.iter().zip(&simplex[index].0).map(|(a, b)| (a + b) / 2.0);
                simplex[index] = self.vertex(halfway.collect())?;
            }
        }
        simplex.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
