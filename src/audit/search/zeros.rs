//! Closing in on the zeros and poles of the code under test, where relative errors grow.
//!
//! The results seen so far hint at them: two of opposite signs, or one that is smaller or larger
//! than both its neighbours.

use itertools::Itertools;

/// An input by its floats, and the first number of its result.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub(super) floats: Vec<f64>,
    pub(super) value: f64,
}

/// Inputs between which there may be a zero or a pole.
#[derive(Debug)]
pub(super) enum Bracket {
    /// The results have opposite signs.
    Crossing([Point; 2]),
    /// The middle result is the least in size, or the greatest.
    Turn { points: [Point; 3], steps: usize },
}

impl Bracket {
    /// The brackets among some points, those at moderate inputs first.
    pub(super) fn among(mut points: Vec<Point>) -> Vec<Self> {
        let is_usable = |float: &f64| float.is_finite() && *float != 0.0;
        points.retain(|point| is_usable(&point.value) && point.floats.iter().all(is_usable));
        points.sort_by(|a, b| {
            let floats = a.floats.iter().zip(&b.floats).map(|(a, b)| a.total_cmp(b));
            floats.fold(a.floats.len().cmp(&b.floats.len()), |order, next| order.then(next))
        });
        // Between close points, rounding alone makes turns.
        points.dedup_by(|a, b| a.floats.len() == b.floats.len() && gap(a, b) < 1e-3);
        let crossings = points.iter().cloned().array_windows().filter(|[a, b]| {
            a.floats.len() == b.floats.len() && (a.value < 0.0) != (b.value < 0.0)
        });
        let turns = points.iter().cloned().array_windows().filter(|points @ [a, b, c]| {
            let [left, middle, right] = [a, b, c].map(|point| point.value.abs());
            points.iter().all(|point| point.floats.len() == 1)
                && points.iter().map(|point| point.value < 0.0).all_equal()
                && (middle < left.min(right) || middle > left.max(right))
        });
        let turns = turns.map(|points| Self::Turn { points, steps: 0 });
        let brackets = crossings.map(Self::Crossing).chain(turns);
        brackets.sorted_by(|a, b| a.remoteness().total_cmp(&b.remoteness())).collect()
    }

    fn points(&self) -> &[Point] {
        match self {
            Self::Crossing(points) => points,
            Self::Turn { points, .. } => points,
        }
    }

    /// How far from 1 in size the inputs are.
    fn remoteness(&self) -> f64 {
        let floats = self.points().iter().flat_map(|point| &point.floats);
        floats.map(|float| float.abs().ln().abs()).fold(0.0, f64::max)
    }

    /// The input to try next, half-way across the widest gap, and the ends of that gap.
    pub(super) fn probe(&self) -> (Vec<f64>, [&Point; 2]) {
        let [a, b] = match self {
            Self::Crossing([a, b]) => [a, b],
            Self::Turn { points: [a, b, c], .. } if gap(a, b) > gap(b, c) => [a, b],
            Self::Turn { points: [_, b, c], .. } => [b, c],
        };
        (a.floats.iter().zip(&b.floats).map(|(&a, &b)| midpoint(a, b)).collect(), [a, b])
    }

    /// The narrower bracket that the result at the [`probe`](Self::probe) leaves. There is none
    /// once a turn has become flat, as at a smooth extremum.
    pub(super) fn narrowed(self, probe: Point) -> Option<Self> {
        let ([a, b, c], steps) = match self {
            Self::Crossing([a, b]) => {
                let is_like_a = (probe.value < 0.0) == (a.value < 0.0);
                return Some(Self::Crossing(if is_like_a { [probe, b] } else { [a, probe] }));
            }
            Self::Turn { points, steps } => (points, steps + 1),
        };
        let is_dip = b.value.abs() < a.value.abs();
        let is_beyond = (probe.value.abs() < b.value.abs()) == is_dip;
        let points = match (probe.floats < b.floats, is_beyond) {
            (true, true) => [a, probe, b],
            (true, false) => [probe, b, c],
            (false, true) => [b, probe, c],
            (false, false) => [a, b, probe],
        };
        let is_level = |end: usize| (points[end].value / points[1].value - 1.0).abs() < 0.05;
        let is_flat = steps > 3 && is_level(0) && is_level(2);
        (!is_flat).then_some(Self::Turn { points, steps })
    }
}

/// The largest difference between matching floats, relative to their size.
fn gap(a: &Point, b: &Point) -> f64 {
    let relative = |(a, b): (&f64, &f64)| (a - b).abs() / a.abs().max(b.abs());
    a.floats.iter().zip(&b.floats).map(relative).fold(0.0, f64::max)
}

/// Halves the number of doubles in between, so that 64 steps reach any of them. Between opposite
/// signs it is 0.
fn midpoint(a: f64, b: f64) -> f64 {
    if a.is_sign_negative() == b.is_sign_negative() {
        f64::from_bits(a.to_bits().midpoint(b.to_bits()))
    } else {
        0.0
    }
}
