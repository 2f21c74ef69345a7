//! Dual bounds: short proofs that a pair is no worse than a given value.
//!
//! Take weights λ_c ≥ 0 on the rivals of the chosen prediction j, and u = Σ λ_c (e_j − e_c).
//! Scores that pick j have u·f ≥ 0, so ‖Pu‖ ‖f + PLq‖ ≥ b·q with b = LᵀPu. With a the pair's
//! gaps, it follows that
//!
//! - δφ ≥ t₊² / (2k‖Pu‖²) wherever a·q ≥ ε, with t = vε + min (b − va) for any v ≥ 0;
//! - a·q ≤ max (a − sb) wherever δφ = 0, for any s ≥ 0.
//!
//! Theorem 3 is the first of these, with all the weight on the better prediction.

use super::hull::Cloud;
use super::pair_problem::{Goal, Weights};
use crate::calibration::geometry::Geometry;
use crate::calibration::outcome::Pair;
use crate::calibration::piecewise::Piecewise;
use crate::{Extended, Rational};

/// The weights of Theorem 3.
pub(super) fn theorem_weights(pair: Pair) -> Weights {
    Weights::from([(pair.better, 1.into())])
}

/// t₊² / `divisor`, where 0/0 = 0 and x/0 = +∞.
pub(super) fn square_over(t: &Rational, divisor: &Rational) -> Extended {
    if !t.is_positive() {
        return Extended::ZERO;
    }
    t.square().checked_div(divisor).map_or(Extended::Infinity, Extended::Finite)
}

/// Weights, with the v or the s that makes them a bound.
#[derive(Clone)]
pub(super) struct Dual {
    pub(super) pair: Pair,
    pub(super) weights: Weights,
    pub(super) slope: Rational,
}

impl Dual {
    /// The bound with these weights, if it shows that the pair's value is at least `floor`.
    ///
    /// `hint` is a slope to try before the best one is computed.
    pub(super) fn reaching(
        floor: &Extended,
        geometry: &Geometry,
        (pair, goal): (Pair, &Goal),
        weights: &Weights,
        hint: Option<Rational>,
    ) -> Option<Self> {
        assert!(weights.iter().all(|(_, weight)| *weight >= 0));
        let moments = geometry.combine_rivals(pair.chosen, weights);
        let cloud = Cloud::new(geometry, pair, &moments);
        let (cloud, target, divisor) = match goal {
            Goal::Excess(eps) => {
                (cloud, eps, Some(geometry.normaliser() * geometry.norm_sq(&moments)))
            }
            Goal::Level => (cloud.reflected(), &Rational::ZERO, None),
        };
        let reaches = |slope: &Rational| {
            let height = cloud.intercept(slope) + slope * target;
            let value = match &divisor {
                Some(divisor) => square_over(&height, divisor),
                None => height.into(),
            };
            !slope.is_negative() && value >= *floor
        };
        let best_slope = || cloud.hull().best_slope(target);
        let slope = hint.filter(reaches).or_else(|| Some(best_slope()).filter(reaches))?;
        Some(Self { pair, weights: weights.clone(), slope })
    }
}

/// The lower bound that these weights give on a pair's excess, for every ε that it can reach.
pub(super) fn floor_curve(geometry: &Geometry, pair: Pair, weights: &Weights) -> Piecewise {
    let moments = geometry.combine_rivals(pair.chosen, weights);
    let divisor = geometry.normaliser() * geometry.norm_sq(&moments);
    Cloud::new(geometry, pair, &moments).hull().squared_over(&divisor)
}
