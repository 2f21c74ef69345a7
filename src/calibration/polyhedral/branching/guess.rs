//! Good potentials for given weights, by a local search in floats. A poor guess only costs time.

use itertools::{Itertools, zip_eq};

use super::model::{Model, Slack};
use super::region::Region;
use super::relaxation::Relaxation;
use crate::{Result, control};

/// The search moves whole orbits of potentials, so that the group preserves what it finds.
struct Landscape {
    /// The bounds on the differences between orbits.
    most: Vec<Vec<i64>>,
    /// Slacks on the orbits, with their weights.
    terms: Vec<(Slack, f64)>,
    sizes: Vec<usize>,
    ground: Option<usize>,
}

impl Landscape {
    /// Up to a constant factor.
    fn excess(&self, x: &[i64]) -> f64 {
        let term = |(slack, weight): &(Slack, f64)| {
            weight * slack.at(x[slack.plus] - x[slack.minus]) as f64
        };
        let sum = |ground: usize| -> i64 {
            zip_eq(&self.sizes, x).map(|(&size, own)| size as i64 * (own - x[ground])).sum()
        };
        self.terms.iter().map(term).sum::<f64>() / self.ground.map_or(1, sum) as f64
    }

    /// Moves one orbit by a step, and then one more after another, until the excess is lower.
    fn improved(&self, x: &[i64], first: usize, step: i64) -> Option<Vec<i64>> {
        let bar = self.excess(x) * (1.0 - 1e-9) - 1e-12;
        let mut moved = x.to_vec();
        let mut next = first;
        loop {
            // The others follow as far as the bounds force them.
            let target = x[next] + step;
            for (other, own) in moved.iter_mut().enumerate() {
                *own = match step > 0 {
                    true => (*own).max(target - self.most[next][other]),
                    false => (*own).min(target + self.most[other][next]),
                };
            }
            if self.excess(&moved) < bar {
                return Some(moved);
            }
            let mut trial = moved.clone();
            let trials = (0..x.len()).filter(|&other| moved[other] == x[other]).map(|other| {
                trial[other] += step;
                let excess = self.excess(&trial);
                trial[other] -= step;
                (excess, other)
            });
            next = trials.min_by(|a, b| a.0.total_cmp(&b.0))?.1;
        }
    }
}

/// Potentials in the region, with the chosen one at 0, that are equal where the leaders are.
/// `totals` has the weight of each of the relaxation's orbits.
pub(super) fn potentials(
    (model, relaxation): (&Model, &Relaxation),
    (region, leader_of): (&Region, &[usize]),
    chosen: usize,
    totals: &[f64],
) -> Result<Vec<i64>> {
    let leaders = leader_of.iter().copied().unique().collect_vec();
    let orbit_of = leader_of.iter().map(|own| leaders.partition_point(|other| other < own));
    let orbit_of = orbit_of.collect_vec();
    let mut most = vec![vec![i64::MAX; leaders.len()]; leaders.len()];
    let mut sizes = vec![0; leaders.len()];
    for (minus, &orbit) in orbit_of.iter().enumerate() {
        sizes[orbit] += 1;
        for (bounds, &plus) in zip_eq(&mut most, &leaders) {
            bounds[orbit] = bounds[orbit].min(region.most(plus, minus));
        }
    }
    let terms = zip_eq(&relaxation.orbits, totals).filter(|(_, total)| **total > 1e-12);
    let terms = terms.map(|(orbit, &total)| {
        let Slack { plus, minus, offset } = orbit.slack;
        (Slack { plus: orbit_of[plus], minus: orbit_of[minus], offset }, total)
    });
    let mut x = most[orbit_of[chosen]].iter().map(|depth| -depth).collect_vec();
    let ground = model.ground().map(|ground| orbit_of[ground]);
    let landscape = Landscape { most, terms: terms.collect(), sizes, ground };

    let mut step = x.iter().map(|own| own.abs()).max().unwrap_or(0).max(1);
    while step > 0 {
        let before = x.clone();
        for (step, first) in [step, -step].into_iter().cartesian_product(0..x.len()) {
            control::poll()?;
            x = landscape.improved(&x, first, step).unwrap_or(x);
        }
        if x == before {
            step /= 2;
        }
    }
    Ok(orbit_of.iter().map(|&orbit| x[orbit] - x[orbit_of[chosen]]).collect())
}
