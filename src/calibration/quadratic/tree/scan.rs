//! Pairs of leaves from different blocks. There may be 10⁸, so floats rule most of them out, with an
//! allowance for all their rounding.
//!
//! A pair has a point (a, b) for each label. Here a is how much worse the chosen leaf is than the
//! better one, and b is the same for the means of their blocks. Only the better leaf and the chosen
//! one's allies matter: any other label's point is above and to the left of a mixture of theirs.

use std::ops::{Add, Neg, Sub};

use super::blocks::{Blocks, Profile};
use super::kinds::Kind;
use crate::Rational;
use crate::calibration::quadratic::guess::highest_intercept;

/// A coordinate is a sum of a few rough numbers, so its error is far below this.
pub(super) const ROUNDING: f64 = 1e-12;

pub(super) trait Length:
    Clone + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self>
{
}

impl<N: Clone + PartialOrd + Add<Output = N> + Sub<Output = N> + Neg<Output = N>> Length for N {}

/// The points of a pair at this distance, with the better leaf's first.
pub(super) fn points<'a, N: Length>(
    [chosen, better]: [&'a Profile<N>; 2],
    distance: &'a N,
) -> impl Iterator<Item = (N, N)> + Clone + 'a {
    let own = (distance.clone(), distance.clone() - chosen.surplus.clone() - better.spread.clone());
    let allies = chosen.allies.iter().cloned().map(|[apart, mean]| {
        (apart - distance.clone(), mean + better.surplus.clone() - distance.clone())
    });
    std::iter::once(own).chain(allies)
}

/// The largest a − b among them, which does not depend on the distance.
#[inline]
pub(super) fn largest_defect<N: Length>([chosen, better]: [&Profile<N>; 2]) -> N {
    let of_allies = chosen.lead.clone() - better.surplus.clone();
    let own = chosen.surplus.clone() + better.spread.clone();
    if of_allies > own { of_allies } else { own }
}

/// A lower bound on y, for the mixtures of the exact points that have x ≥ 0.
pub(super) fn floor(points: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let lowest = points.clone().min_by(|a, b| a.1.total_cmp(&b.1));
    let rightmost = points.clone().max_by(|a, b| a.0.total_cmp(&b.0));
    let ends = lowest.zip(rightmost).expect("a pair has points").into();
    let (_, slope) = highest_intercept(points.clone(), ends, f64::NEG_INFINITY);
    // Any slope that is not negative gives a bound.
    let slope = if slope > 0.0 { slope.min(1e9) } else { 0.0 };
    points.map(|(x, y)| y - slope * x).fold(f64::INFINITY, f64::min) - (1.0 + slope) * ROUNDING
}

/// An upper bound on a, for the mixtures that have b ≤ 0.
pub(super) fn ceiling(points: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    -floor(points.map(|(a, b)| (-b, -a)))
}

impl Blocks<'_> {
    /// The rough ones, and the exact ones.
    #[inline]
    pub(super) fn profiles_of(
        &self,
        [a, b]: [&Kind; 2],
    ) -> ([&Profile<f64>; 2], [&Profile<Rational>; 2]) {
        let Self { rough_profiles: rough, profiles: exact, .. } = self;
        ([&rough[a.profile], &rough[b.profile]], [&exact[a.profile], &exact[b.profile]])
    }

    #[inline]
    pub(super) fn rough_distance(&self, a: usize, b: usize) -> f64 {
        let heights = &self.rough_heights;
        heights[a] + heights[b] - 2.0 * heights[self.paths.meet(a, b)]
    }
}
