//! Where the sides of a comparison come closest.

use fastrand::Rng;
use itertools::Itertools;

use super::conditions::{NOISE, Probe, SEED};
use super::samples::seems;
use crate::poly::Work;
use crate::prove::cases::Question;
use crate::prove::floats::{Quotient, ROUNDING, Rough};
use crate::prove::landscape::Landscape;
use crate::prove::region::Region;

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

/// Of the places that are about as good as the best, the one with the shortest numbers.
pub(in crate::prove) fn closest(region: &Region, question: &Question) -> Option<Approach> {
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
