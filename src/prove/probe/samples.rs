//! Random points of a region, on which a goal can be tried before a proof is sought.

use fastrand::Rng;
use itertools::Itertools;

use super::conditions::{NOISE, Probe, SEED};
use crate::poly::Work;
use crate::prove::region::Region;
use crate::prove::signs::Condition;
use crate::prove::symbols::float_value;

/// Whether a condition seems to hold at a point whose atoms have their values.
pub(in crate::prove) fn seems(condition: &Condition, point: &[f64]) -> Option<bool> {
    let (value, size) = float_value(&condition.value, point);
    let value = if value.abs() <= NOISE * size { 0.0 } else { value };
    Some(condition.relation.holds(value.partial_cmp(&0.0).filter(|_| size.is_finite())?))
}

/// Up to so many points that seem to lie in the region, with values for their atoms.
pub(in crate::prove) fn samples(region: &Region, count: usize) -> Vec<Vec<f64>> {
    let Some(probe) = Probe::new(region, None) else { return Vec::new() };
    let whole = |point: Vec<f64>| probe.whole(&point).iter().map(|it| it.value).collect_vec();
    let is_inside =
        |point: &Vec<f64>| region.assumptions().all(|fact| seems(fact, point) == Some(true));
    let mut points = Vec::new();
    probe.spread(count, &Work::new(50_000 + 2000 * count as u64), &mut points);
    points.into_iter().map(whole).filter(is_inside).collect()
}

impl Probe<'_> {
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
}
