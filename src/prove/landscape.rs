//! The search in floating point for a place where some conditions hold. It only suggests points.

use fastrand::Rng;
use itertools::Itertools;

use crate::Rational;

const NEWTON_STEPS: usize = 40;

/// The ends between which a variable stays. They may be infinite.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Range {
    pub(super) const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// Keeps the part where `slope` · x + `offset` is not negative.
    pub(super) fn restrict(&mut self, slope: &Rational, offset: &Rational) {
        let end = (-offset / slope).to_f64();
        if slope.is_positive() {
            self.low = self.low.max(end);
        } else {
            self.high = self.high.min(end);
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

pub(super) struct Landscape<'a> {
    pub(super) ranges: Vec<Range>,
    /// Positive where the inequalities hold, and NaN where they have no value. `None` ends the
    /// search, when its work has run out.
    pub(super) height: &'a dyn Fn(&[f64]) -> Option<f64>,
    /// The equations' left sides less their right.
    pub(super) residuals: &'a dyn Fn(&[f64]) -> Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Summit {
    pub(super) point: Vec<f64>,
    pub(super) height: f64,
}

/// A place in the unconstrained coordinates, with its height.
type Vertex = (Vec<f64>, f64);

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

impl Landscape<'_> {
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
        if best.1.is_finite() {
            // A simplex may collapse on a ridge, and a fresh one gets further.
            best = self.nelder_mead(self.nelder_mead(best, 0.5)?, 0.05)?;
        }
        let place = self.onto_equations(&best.0).unwrap_or(best.0);
        Some(Summit { point: self.point(&place), height: best.1 })
    }

    /// Rational points near a point, the simplest first. Some lie on the ends of the ranges.
    pub(super) fn roundings(&self, point: &[f64]) -> impl Iterator<Item = Vec<Rational>> {
        let tolerances =
            std::iter::successors(Some(0.5), |t| Some(t * if *t > 1e-3 { 0.5 } else { 0.1 }));
        let round = move |(tolerance, may_reach_ends): (f64, bool)| {
            let round = |(&value, range): (&f64, &Range)| {
                let room = match may_reach_ends {
                    true => value.abs().max(1.0).min(range.high - range.low),
                    false => value.abs().min(value - range.low).min(range.high - value),
                };
                let tolerance = Rational::try_from(tolerance * room).ok()?;
                Some(Rational::try_from(value).ok()?.simplest_within(&tolerance))
            };
            point.iter().zip(&self.ranges).map(round).collect::<Option<Vec<_>>>()
        };
        let tolerances = tolerances.take_while(|&tolerance| tolerance > 1e-15);
        tolerances.cartesian_product([true, false]).filter_map(round).unique()
    }

    fn point(&self, place: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(place).map(|(range, &position)| range.at(position)).collect()
    }

    fn vertex(&self, place: Vec<f64>) -> Option<Vertex> {
        let projected = self.onto_equations(&place);
        let height = (self.height)(&self.point(projected.as_ref().unwrap_or(&place)))?;
        let counts = projected.is_some() && !height.is_nan();
        Some((place, if counts { height } else { f64::NEG_INFINITY }))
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
            if best - worst <= 1e-3 * best.abs() + 1e-17 && (best > -0.9 || best == worst) {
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
