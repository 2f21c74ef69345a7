//! The reasons behind a value of H or a level, from which a certificate is written.

use super::dual::Dual;
use super::pair_problem::Goal;
use super::search::Search;
use super::setting::check_eps;
use super::{Attained, Pair, Setting, Standing, winners};
use crate::loss::Symmetry;
use crate::{Extended, Rational, Result};

/// Multipliers that bound one pair; `dual` derives the bounds.
///
/// With u = Σ λ_c (e_chosen − e_c), a = L(chosen, :) − L(better, :) and b = LᵀPu:
///
/// - for H, the excess is at least t₊² / (2k‖Pu‖²), where t = vε + min (b − va). A pair that
///   cannot reach ε has no λ and a positive t, so that this is +∞;
/// - for the level, v is 1 and the gap is at most max (a − b).
#[derive(Clone, Debug)]
pub(crate) struct DualBound {
    pub(crate) pair: Pair,
    /// The positive `(c, λ_c)`.
    pub(crate) weights: Vec<(usize, Rational)>,
    pub(crate) v: Rational,
}

#[derive(Clone, Debug)]
pub(crate) struct Evidence<T> {
    pub(crate) attained: Attained<T>,
    /// Each preserves L and the span of F, and maps the baseline to itself. It need not preserve
    /// which predictions count, since a pair's problem does not depend on that.
    pub(crate) symmetries: Vec<Symmetry>,
    /// In order of their pairs. Every pair that the conventions allow is mapped to one of these by
    /// some product of the symmetries. H(0) needs none.
    pub(crate) bounds: Vec<DualBound>,
}

impl Setting {
    pub(crate) fn evidence_for_calibration(&self, eps: &Rational) -> Result<Evidence<Extended>> {
        self.require_quadratic("a certificate")?;
        check_eps(eps)?;
        if eps.is_zero() {
            return self.evidence(self.calibration(eps)?, Vec::new(), |v| (Rational::ONE, v));
        }
        let (attained, duals) = Search::new(self, Goal::Excess(eps.clone()))?.run()?;
        self.evidence(attained, duals, |v| (Rational::ONE, v))
    }

    pub(crate) fn evidence_for_level(&self) -> Result<Evidence<Rational>> {
        self.require_quadratic("a certificate")?;
        let (attained, duals) = Search::new(self, Goal::Level)?.run()?;
        self.evidence(attained.into_level(), duals, |scale| (scale, Rational::ONE))
    }

    /// `split` turns a dual's slope into a factor for its weights, and v.
    fn evidence<T>(
        &self,
        attained: Attained<T>,
        mut duals: Vec<Dual>,
        split: impl Fn(Rational) -> (Rational, Rational),
    ) -> Result<Evidence<T>> {
        duals.sort_by_key(|dual| dual.pair);
        let bound = |Dual { pair, weights, slope }| {
            let (factor, v) = split(slope);
            let scaled = weights
                .iter()
                .map(|(rival, weight)| (*rival, Rational::integer(weight.clone()) * &factor));
            DualBound {
                pair,
                weights: scaled.filter(|(_, weight)| weight.is_positive()).collect(),
                v,
            }
        };
        let symmetries = self.usable_symmetries()?.into_iter().cloned().collect();
        Ok(Evidence { attained, symmetries, bounds: duals.into_iter().map(bound).collect() })
    }

    /// Why a prediction counts under [`Ties::First`](super::Ties::First), or why it does not.
    pub(crate) fn standing(&self, prediction: usize) -> Result<Standing> {
        winners::standing(self.geometry(), prediction)
    }
}
