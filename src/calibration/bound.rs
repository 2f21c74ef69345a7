//! The terms ξ_ij(v), and Theorem 3 of Struminsky et al. 2018.

use itertools::Itertools;
use rayon::prelude::*;

use super::curve::check_eps;
use super::hull::Cloud;
use super::piecewise::Piecewise;
use super::quadratic::square_over;
use super::{Curve, Pair, Setting};
use crate::error::require;
use crate::{Extended, Rational, Result};

/// Pairs are taken in batches of this size, whatever the number of threads.
const BATCH: usize = 256;

/// Theorem 3's lower bound on H(ε), with what decides it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bound {
    /// min over i ≠ j of (εv − ξ_ij(v))₊² / (2k‖PΔ_ij‖²).
    pub value: Extended,
    /// A pair that attains the minimum; `None` if there is only one prediction.
    pub pair: Option<Pair>,
    /// That pair's v: the one given, or the least that is best. It is infinite where the term
    /// grows without end, which is when ε > ‖LᵀΔ_ij‖∞.
    pub v: Extended,
    /// The weight of ε² in that pair's term: v² / (2k‖PΔ_ij‖²).
    pub weight: Extended,
}

/// One pair's part in Theorem 3.
struct Term {
    pair: Pair,
    /// The points ±(LᵀΔ, LᵀPΔ), whose supporting line of slope v has the intercept −ξ(v).
    cloud: Cloud,
    /// 2k‖PΔ‖².
    divisor: Rational,
}

impl Term {
    fn xi(&self, v: &Rational) -> Rational {
        -self.cloud.intercept(v)
    }

    fn bound(&self, excess: &Rational, v: Rational) -> Bound {
        Bound {
            value: square_over(excess, &self.divisor),
            pair: Some(self.pair),
            weight: square_over(&v, &self.divisor),
            v: v.into(),
        }
    }

    fn at(&self, eps: &Rational, v: &Rational) -> Bound {
        self.bound(&(eps * v - self.xi(v)), v.clone())
    }

    fn at_best_v(&self, eps: &Rational) -> Bound {
        match self.cloud.hull().at(eps) {
            Some((excess, v)) => self.bound(&excess, v),
            None => Bound { pair: Some(self.pair), ..Bound::without_pairs(eps) },
        }
    }
}

impl Bound {
    fn without_pairs(eps: &Rational) -> Self {
        let value = if eps.is_zero() { Extended::ZERO } else { Extended::Infinity };
        Self { value, pair: None, v: Extended::Infinity, weight: Extended::Infinity }
    }
}

fn check_v(v: &Rational) -> Result<()> {
    require!(!v.is_negative(), "v is {v}, and must not be negative");
    Ok(())
}

impl Setting {
    fn term(&self, pair: Pair) -> Term {
        let geometry = self.problem().geometry();
        let difference = geometry.difference(pair);
        let cloud = geometry.cloud(pair, &difference).symmetrised();
        Term { pair, cloud, divisor: geometry.normaliser() * geometry.norm_sq(&difference) }
    }

    /// ξ_ij(v) = ‖Lᵀ(vI − P)Δ_ij‖∞.
    pub fn xi(&self, i: usize, j: usize, v: &Rational) -> Result<Rational> {
        let k = self.loss().rows();
        require!(i < k && j < k, "there is no prediction {}: the loss has {k} rows", i.max(j));
        Ok(self.term(Pair { better: i, chosen: j }).xi(v))
    }

    /// The largest ξ_ij(v) over all pairs. Divided by a positive v, it bounds the level from
    /// above (Remark 4).
    pub fn max_xi(&self, v: &Rational) -> Result<Rational> {
        let terms = self.all_pairs()?.par_iter().map(|&pair| self.term(pair).xi(v));
        Ok(terms.max().unwrap_or_default())
    }

    /// Theorem 3 with the best v for each pair (Eq. 12), where 0/0 = 0 and x/0 = +∞.
    ///
    /// The theorem ranges over all pairs, so it holds under every convention and depends on none.
    ///
    /// ```
    /// use calibrex::calibration::Setting;
    /// use calibrex::loss::{map_loss, sort_scores};
    /// use calibrex::Rational;
    ///
    /// let setting = Setting::new(map_loss(4)?, &sort_scores(4)?)?;
    /// let bound = setting.lower_bound(&Rational::new(1, 2))?;
    /// assert_eq!(bound.value, Rational::new(2645, 269568).into());
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn lower_bound(&self, eps: &Rational) -> Result<Bound> {
        self.least_term(eps, |term, least| {
            // One evaluation, at the v that has done best so far, rules most pairs out.
            let is_no_less = |v| term.at(eps, v).value >= least.value;
            (!least.v.finite().is_some_and(is_no_less)).then(|| term.at_best_v(eps))
        })
    }

    /// Theorem 3 with one v for all pairs. At v = 1 it is Eq. 13.
    pub fn lower_bound_at(&self, eps: &Rational, v: &Rational) -> Result<Bound> {
        check_v(v)?;
        self.least_term(eps, |term, _| Some(term.at(eps, v)))
    }

    /// The first least `evaluate(term, least so far)`, which may skip a term that is no less.
    fn least_term(
        &self,
        eps: &Rational,
        evaluate: impl Fn(Term, &Bound) -> Option<Bound> + Sync,
    ) -> Result<Bound> {
        self.quadratic("Theorem 3")?;
        check_eps(eps)?;
        let pairs = self.all_pairs()?;
        let mut least = Bound::without_pairs(eps);
        for (done, batch) in (0..).step_by(BATCH).zip(pairs.chunks(BATCH)) {
            self.problem().report(done, pairs.len())?;
            let bounds: Vec<Bound> =
                batch.par_iter().filter_map(|&pair| evaluate(self.term(pair), &least)).collect();
            for bound in bounds {
                if least.pair.is_none() || bound.value < least.value {
                    least = bound;
                }
            }
            if least.value == Extended::ZERO {
                break;
            }
        }
        Ok(least)
    }

    /// Eq. 12 for every ε, as exact quadratic pieces.
    pub fn bound_curve(&self) -> Result<Curve> {
        self.quadratic("Theorem 3")?;
        let pairs = self.all_pairs()?;
        let mut least = Piecewise::default();
        for (done, batch) in (0..).step_by(BATCH).zip(pairs.chunks(BATCH)) {
            self.problem().report(done, pairs.len())?;
            let terms = batch.par_iter().map(|&pair| self.term(pair));
            let shapes: Vec<_> = terms.map(|term| (term.cloud.hull(), term.divisor)).collect();
            let shapes = shapes.iter().unique().collect_vec();
            let curves = shapes.into_par_iter().map(|(hull, divisor)| hull.squared_over(divisor));
            least = least.min(&curves.reduce(Piecewise::default, |a, b| a.min(&b)));
        }
        Ok(Curve::new(least))
    }
}
