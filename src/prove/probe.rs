//! Looks at a region in floating point. What it sees is a guess, until it is confirmed exactly.

use super::point::Point;
use super::region::Region;
use super::signs::Condition;
use super::symbols::float_value;
use crate::Rational;

const SEED: u64 = 2018;
const DRAWS: usize = 2000;
/// A value below this share of its terms is taken for 0.
const NOISE: f64 = 1e-10;

/// Whether a condition seems to hold at a point whose atoms have their values.
pub(super) fn seems(condition: &Condition, point: &[f64]) -> Option<bool> {
    let (value, size) = float_value(&condition.value, point);
    let value = if value.abs() <= NOISE * size { 0.0 } else { value };
    Some(condition.relation.holds(value.partial_cmp(&0.0).filter(|_| size.is_finite())?))
}

/// Up to so many points that seem to lie in the region, with values for their atoms.
pub(super) fn samples(region: &Region, count: usize) -> Vec<Vec<f64>> {
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut draw = |round: usize| {
        let scale = [1.0, 1.0, 4.0, 0.5, 32.0][round % 5];
        let is_signed = round % 2 == 0;
        let coordinate = |_| {
            let size = f64::from(random.u32(1..1024)) / 1024.0 * scale;
            if is_signed && random.bool() { -size } else { size }
        };
        let mut point = Vec::from_iter((0..region.symbols.len()).map(coordinate));
        region.symbols.fill_floats(&mut point);
        point
    };
    let is_inside =
        |point: &Vec<f64>| region.assumptions().all(|fact| seems(fact, point) == Some(true));
    (0..DRAWS).map(&mut draw).filter(is_inside).take(count).collect()
}

/// A point of the region at which the goal is sure to be false.
pub(super) fn counterexample(region: &Region, goal: &Condition) -> Option<Point> {
    let suspects =
        samples(region, 100).into_iter().filter(|point| seems(goal, point) == Some(false));
    suspects.take(3).find_map(|point| {
        let point =
            Vec::from_iter(point.into_iter().map(|x| Rational::try_from(x).unwrap_or_default()));
        let fails = region.contains(&point) && region.truth_at(goal, &point) == Some(false);
        fails.then_some(Point::Rational(point))
    })
}
