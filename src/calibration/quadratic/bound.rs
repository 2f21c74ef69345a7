//! Theorem 3 on a problem whose entries are numbers.
//!
//! There may be millions of pairs, so integer arithmetic first rules out the pairs and the labels
//! that cannot decide. The values themselves come from [`theorem`].

use itertools::Itertools;
use rayon::prelude::*;

use super::dual::square_over;
use super::hull::Cloud;
use super::theorem::{self, Line};
use crate::calibration::curve::Curve;
use crate::calibration::outcome::Pair;
use crate::calibration::piecewise::Piecewise;
use crate::calibration::problem::Problem;
use crate::number::{Integer, Rationals};
use crate::{Extended, Rational, Result, control};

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
    /// The lines of ξ that can be on top. Where v ≥ 0, those are the ones on the hull.
    fn lines(&self, is_v_negative: bool) -> Vec<Line<Rational>> {
        let points =
            if is_v_negative { self.cloud.points() } else { self.cloud.hull().into_vertices() };
        points.into_iter().map(|(slope, offset)| Line { slope, offset }).collect()
    }

    fn xi(&self, v: &Rational) -> Result<Rational> {
        theorem::xi(&Rationals, &self.lines(v.is_negative()), v)
    }

    /// Whether the term is at least `floor` already at this v.
    fn reaches(&self, floor: &Extended, eps: &Rational, v: &Rational) -> bool {
        square_over(&(eps * v + self.cloud.intercept(v)), &self.divisor) >= *floor
    }

    fn bound(&self, eps: &Rational, v: Option<&Rational>) -> Result<Bound> {
        let Some(margin) = theorem::margin(&Rationals, &self.lines(false), eps, v)? else {
            return Ok(Bound { pair: Some(self.pair), ..Bound::without_pairs(eps)? });
        };
        Ok(Bound {
            value: theorem::least_term(&Rationals, &[(margin.value, self.divisor.clone())], eps)?,
            pair: Some(self.pair),
            weight: square_over(&margin.v, &self.divisor),
            v: margin.v.into(),
        })
    }
}

impl Bound {
    fn without_pairs(eps: &Rational) -> Result<Self> {
        let value = theorem::least_term(&Rationals, &[], eps)?;
        Ok(Self { value, pair: None, v: Extended::Infinity, weight: Extended::Infinity })
    }
}

/// The terms of all pairs of a problem.
pub(in crate::calibration) struct TheoremTerms<'a>(pub(in crate::calibration) &'a Problem);

impl TheoremTerms<'_> {
    fn term(&self, pair: Pair) -> Term {
        let geometry = self.0.geometry();
        let difference = geometry.difference(pair);
        let cloud = Cloud::new(geometry, pair, &difference).symmetrised();
        Term { pair, cloud, divisor: geometry.normaliser() * geometry.norm_sq(&difference) }
    }

    pub(in crate::calibration) fn xi(&self, i: usize, j: usize, v: &Rational) -> Result<Rational> {
        theorem::check_pair(i, j, self.0.loss().rows())?;
        self.term(Pair { better: i, chosen: j }).xi(v)
    }

    pub(in crate::calibration) fn max_xi(&self, v: &Rational) -> Result<Rational> {
        let mut widest = Vec::new();
        for batch in self.0.all_pairs()?.chunks(BATCH) {
            control::poll()?;
            let intercepts =
                batch.par_iter().map(|&pair| (self.term(pair).cloud.intercept(v), pair));
            widest.extend(intercepts.min());
        }
        widest.into_iter().min().map_or(Ok(Rational::ZERO), |(_, pair)| self.term(pair).xi(v))
    }

    /// With free scores, each term is ε²/4k as far as its two rows differ on some label. This is then
    /// the first pair that reaches ε, or with no ε the first that reaches furthest.
    fn decisive_pair(&self, eps: Option<&Rational>) -> Result<Option<Pair>> {
        let loss = self.0.loss();
        if !self.0.has_free_scores() || loss.rows() < 2 {
            return Ok(None);
        }
        let row = |row: usize| control::poll().map(|()| loss.numerators().row(row));
        let mut ends = [row(0)?, row(0)?];
        for other in 1..loss.rows() {
            for (label, entry) in row(other)?.into_iter().enumerate() {
                ends[0][label] = (&entry).min(&ends[0][label]).clone();
                ends[1][label] = entry.max(std::mem::take(&mut ends[1][label]));
            }
        }
        let apart = |a: &[Integer], b: &[Integer]| {
            let largest = a.iter().zip(b).map(|(a, b)| a.max(b) - a.min(b)).max();
            Rational::ratio(largest.unwrap_or_default(), loss.denominator().clone())
        };
        let eps = eps.cloned().unwrap_or_else(|| apart(&ends[0], &ends[1]));
        for chosen in 0..loss.rows() {
            let own = row(chosen)?;
            if ends.iter().all(|end| apart(&own, end) < eps) {
                continue;
            }
            for better in (0..loss.rows()).filter(|&better| better != chosen) {
                if apart(&own, &row(better)?) >= eps {
                    return Ok(Some(Pair { better, chosen }));
                }
            }
        }
        Ok(Some(Pair { better: 1, chosen: 0 }))
    }

    /// The first pair whose term is least.
    pub(in crate::calibration) fn least(
        &self,
        eps: &Rational,
        v: Option<&Rational>,
    ) -> Result<Bound> {
        theorem::check_arguments(&Rationals, eps, v)?;
        if v.is_none()
            && let Some(pair) = self.decisive_pair(Some(eps))?
        {
            return self.term(pair).bound(eps, None);
        }
        let pairs = self.0.all_pairs()?;
        let mut least = Bound::without_pairs(eps)?;
        // The first pair goes alone, so that there is a term to rule others out by.
        let (first, rest) = pairs.split_at(pairs.len().min(1));
        for (done, batch) in (0..).step_by(BATCH).zip(first.chunks(1).chain(rest.chunks(BATCH))) {
            self.0.report(pairs.len().min(done), pairs.len())?;
            // One evaluation, at the v that has done best so far, rules most pairs out.
            let may_be_less =
                |term: &Term| !least.v.finite().is_some_and(|v| term.reaches(&least.value, eps, v));
            let terms = batch.par_iter().map(|&pair| self.term(pair)).filter(may_be_less);
            let bounds: Vec<Bound> = terms.map(|term| term.bound(eps, v)).collect::<Result<_>>()?;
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

    pub(in crate::calibration) fn curve(&self) -> Result<Curve> {
        let decisive = self.decisive_pair(None)?.map(|pair| [pair]);
        let pairs = decisive.as_ref().map_or_else(|| self.0.all_pairs(), |pair| Ok(pair))?;
        let mut least = Piecewise::default();
        for (done, batch) in (0..).step_by(BATCH).zip(pairs.chunks(BATCH)) {
            self.0.report(done, pairs.len())?;
            let terms = batch.par_iter().map(|&pair| self.term(pair));
            let shapes: Vec<_> = terms.map(|term| (term.cloud.hull(), term.divisor)).collect();
            let shapes = shapes.iter().unique().collect_vec();
            let curves = shapes.into_par_iter().map(|(hull, divisor)| hull.squared_over(divisor));
            least = least.min(&curves.reduce(Piecewise::default, |a, b| a.min(&b)));
        }
        Ok(Curve::new(least))
    }
}
