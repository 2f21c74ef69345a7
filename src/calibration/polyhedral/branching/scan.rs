//! Where a relaxation's least excess is below the frontier.
//!
//! As a function of the least gap ε, that excess is convex. Minimising excess − slope · gap gives a
//! point on it and a line under it. Slopes are taken from the chords between known points (Eisner
//! and Severance 1976), but only over an ε that no line has yet cleared.

use std::sync::Arc;

use itertools::{Itertools, zip_eq};

use super::relaxation::Relaxation;
use crate::calibration::piecewise::{Interval, Piece, Piecewise, uncovered};
use crate::calibration::polyhedral::frontier::Excesses;
use crate::linalg::dot;
use crate::{Error, Rational, Result};

/// A feasible point of a relaxation.
#[derive(Clone)]
pub(super) struct Sample {
    pub(super) variables: Arc<[Rational]>,
    pub(super) point: Excesses,
}

/// An ε at which the least excess is below the frontier, and is attained between two samples.
pub(super) struct Dip {
    pub(super) eps: Rational,
    pub(super) ends: [Sample; 2],
}

impl Dip {
    /// The variables at ε, roughly.
    pub(super) fn variables(&self) -> Vec<f64> {
        let [low, high] = &self.ends;
        let share = (&self.eps - &low.point.gap).checked_div(&(&high.point.gap - &low.point.gap));
        let share = share.map_or(0.0, |share| share.to_f64());
        let ends = zip_eq(&*low.variables, &*high.variables);
        ends.map(|(low, high)| (1.0 - share) * low.to_f64() + share * high.to_f64()).collect()
    }
}

pub(super) struct Scan<'a> {
    gap: &'a [Rational],
    excess: Vec<Rational>,
    /// By rising gap, and convex. No feasible point has a larger gap than the last.
    samples: Vec<Sample>,
    /// Lines that no feasible point is below, as `[intercept, slope]`.
    supports: Vec<[Rational; 2]>,
    /// Outside these the least excess is known not to be below the frontier.
    pub(super) open: Vec<Interval>,
}

impl<'a> Scan<'a> {
    /// For these two functions of the variables, given a point with the largest gap.
    pub(super) fn new(
        gap: &'a [Rational],
        excess: Vec<Rational>,
        widest: Arc<[Rational]>,
        open: &[Interval],
    ) -> Result<Self> {
        let mut scan =
            Self { gap, excess, samples: Vec::new(), supports: Vec::new(), open: Vec::new() };
        let widest = scan.sample(widest)?;
        let reach = Interval::between(&Rational::ZERO.into(), &widest.point.gap.clone().into());
        scan.open = open.iter().filter_map(|open| open.intersect(reach.as_ref()?)).collect();
        scan.samples.push(widest);
        Ok(scan)
    }

    fn sample(&self, variables: Arc<[Rational]>) -> Result<Sample> {
        let [gap, excess] = [self.gap, &self.excess].map(|form| dot(form, &variables));
        Ok(Sample { point: Excesses { gap: gap?, excess: excess? }, variables })
    }

    /// Leaves open only where the frontier is above a support.
    fn clear(&mut self, frontier: &Piecewise, [intercept, slope]: &[Rational; 2]) {
        let part = |open: &Interval| {
            let coefficients = [intercept.clone(), slope.clone(), Rational::ZERO];
            Piece::new(open.start.clone(), open.end.clone(), coefficients)
        };
        self.open = frontier.intervals_above(&Piecewise::from_sorted(self.open.iter().map(part)));
    }

    /// The middle of the longest open interval that holds none of these points.
    fn next_eps(&self, avoided: &[Rational]) -> Option<Rational> {
        let split = |open: Vec<Interval>, point: &Rational| uncovered(&open, point.clone(), None);
        let open = avoided.iter().fold(self.open.clone(), split);
        let ends = open.iter().map(|open| {
            [&open.start, &open.end].map(|end| end.as_rational().expect("lines cross at rationals"))
        });
        let [start, end] = ends.max_by_key(|&[start, end]| end - start)?;
        Some((start + end) / Rational::from(2))
    }

    /// `None` if the least excess is nowhere below the frontier.
    pub(super) fn dip(
        &mut self,
        relaxation: &mut Relaxation,
        frontier: &Piecewise,
    ) -> Result<Option<Dip>> {
        // An open interval may hold single points at which the frontier only touches a support.
        let mut touching = Vec::new();
        while let Some(eps) = self.next_eps(&touching) {
            let at = self.samples.partition_point(|sample| sample.point.gap < eps);
            let ends = [at.saturating_sub(1), at].map(|at| self.samples[at].clone());
            let [low, high] = ends.each_ref().map(|end| &end.point);
            let slope = (&high.excess - &low.excess).checked_div(&(&high.gap - &low.gap));
            // Left of every sample, the first one serves.
            let slope = slope.unwrap_or_default().positive_part();
            let through = |point: &Excesses| [&point.excess - &slope * &point.gap, slope.clone()];
            let chord = through(high);
            if !self.supports.contains(&chord) {
                let cost =
                    zip_eq(&self.excess, self.gap).map(|(excess, gap)| excess - &slope * gap);
                let found = relaxation.minimize(&cost.collect_vec())?;
                let found = found.ok_or_else(|| Error::Bug("a feasible set is empty".into()))?;
                let found = self.sample(found.into())?;
                let support = through(&found.point);
                self.supports.push(support.clone());
                if support != chord {
                    self.clear(frontier, &support);
                    self.samples.retain(|sample| sample.point.gap != found.point.gap);
                    let at = self.samples.partition_point(|old| old.point.gap < found.point.gap);
                    self.samples.insert(at, found);
                    continue;
                }
            }
            self.clear(frontier, &chord);
            if frontier.at(&eps) > (&chord[0] + &slope * &eps).into() {
                return Ok(Some(Dip { eps, ends }));
            }
            touching.push(eps);
        }
        Ok(None)
    }
}
