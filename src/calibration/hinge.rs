//! Calibration of polyhedral surrogates.
//!
//! Fix the chosen prediction j. The least risk of scores that pick it is concave in q, and the
//! optimal risk is linear on each cell of a [`Subdivision`]. So their difference, the excess, is
//! concave on a cell, and is least over the part with a gap of ε or more at one of that part's
//! corners: a vertex of the cell, or a point on one of its edges. H is the lower boundary of what
//! the vertices and edges trace in the plane of gap and excess.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::{Itertools, zip_eq};
use rayon::prelude::*;

use super::piecewise::Piecewise;
use super::{Attained, Baseline, Curve, Pair, Piece, Setting, WorstCase, orbits};
use crate::linalg::dot;
use crate::polyhedral::{Minimizer, Polyhedral, Subdivision};
use crate::{Error, Extended, Matrix, Rational, Result};

/// What a setting computes once for a surrogate other than the quadratic one.
#[derive(Clone)]
pub(super) struct Hinge {
    loss: Matrix,
    surrogate: Polyhedral,
    /// Spans the scores that the surrogate admits.
    basis: Matrix,
    frontier: Frontier,
}

/// A point of the plane: excess surrogate risk against excess task risk.
#[derive(Clone)]
struct Point {
    gap: Rational,
    excess: Rational,
}

/// A segment of distributions along which one f has a linear excess. Neither coordinate falls
/// from the first end to the second, and a single distribution is both ends.
#[derive(Clone)]
struct Segment {
    pair: Pair,
    f: Vec<Rational>,
    q: [Vec<Rational>; 2],
    ends: [Point; 2],
}

/// The least upper bound on H so far, and the segments that have lowered it.
#[derive(Clone, Default)]
struct Frontier {
    least: Piecewise,
    segments: Vec<Segment>,
}

/// The best scores that pick the chosen prediction, on one distribution.
struct Sample {
    q: Vec<Rational>,
    optimal_risk: Rational,
    f: Vec<Rational>,
    point: Point,
}

/// The search along the edges for one chosen prediction.
struct Tracer<'a> {
    loss: &'a Matrix,
    surrogate: &'a Polyhedral,
    minimizer: Minimizer<'a>,
}

fn between(a: &Rational, b: &Rational, share: &Rational) -> Rational {
    a + (b - a) * share
}

fn mixture(a: &[Rational], b: &[Rational], share: &Rational) -> Vec<Rational> {
    zip_eq(a, b).map(|(a, b)| between(a, b, share)).collect()
}

fn gap(task_risks: &[Rational], pair: Pair) -> Rational {
    &task_risks[pair.chosen] - &task_risks[pair.better]
}

/// The least excess on the chord between two points at a gap of ε or more, for ε > 0.
fn chord(low: &Point, high: &Point) -> Piecewise {
    let piece = |start: &Rational, end: &Point, slope: Rational| {
        let coefficients = [&end.excess - &slope * &end.gap, slope, Rational::ZERO];
        let start = start.clone().positive_part();
        (start < end.gap).then(|| Piece::new(start.into(), end.gap.clone().into(), coefficients))
    };
    let slope = (&high.excess - &low.excess).checked_div(&(&high.gap - &low.gap));
    let rising = slope.ok().and_then(|slope| piece(&low.gap, high, slope));
    Piecewise::from_sorted(piece(&Rational::ZERO, low, Rational::ZERO).into_iter().chain(rising))
}

impl Segment {
    /// The least excess on the segment at a gap of ε or more, and how far along that is.
    fn at(&self, eps: &Rational) -> Option<(Rational, Rational)> {
        let [low, high] = &self.ends;
        (*eps <= high.gap).then(|| {
            let share = if *eps <= low.gap {
                Rational::ZERO
            } else {
                (eps - &low.gap) / (&high.gap - &low.gap)
            };
            (between(&low.excess, &high.excess, &share), share)
        })
    }
}

impl Frontier {
    /// Whether no excess of at least `excess`, at a gap of at most `gap`, can lower the frontier.
    fn dominates(&self, gap: &Rational, excess: &Rational) -> bool {
        !gap.is_positive() || self.least.at(gap).finite().is_some_and(|least| least <= excess)
    }

    /// Whether the inside of an edge with these ends may matter. The excess is concave along it,
    /// and so nowhere below the chord. Unless both coordinates rise, one end is best.
    fn may_fall(&self, low: &Point, high: &Point) -> bool {
        low.gap < high.gap
            && low.excess < high.excess
            && !self.dominates(&high.gap, &low.excess)
            && !self.least.spans_above(&chord(low, high)).is_empty()
    }

    fn add(&mut self, pair: Pair, f: &[Rational], ends: [&Sample; 2]) {
        self.least = self.least.min(&chord(&ends[0].point, &ends[1].point));
        self.segments.push(Segment {
            pair,
            f: f.to_vec(),
            q: ends.map(|end| end.q.clone()),
            ends: ends.map(|end| end.point.clone()),
        });
    }
}

impl Tracer<'_> {
    fn sample(&mut self, pair: Pair, q: &[Rational], optimal_risk: &Rational) -> Result<Sample> {
        let best = self.minimizer.minimize(q)?;
        let point =
            Point { gap: gap(&self.loss.apply(q)?, pair), excess: best.risk - optimal_risk };
        Ok(Sample { q: q.to_vec(), optimal_risk: optimal_risk.clone(), f: best.f, point })
    }

    /// How far the scores of one sample are from the best on another.
    fn regret(&self, of: &Sample, on: &Sample) -> Result<Rational> {
        Ok(dot(&self.surrogate.losses(&of.f)?, &on.q)? - &on.optimal_risk - &on.point.excess)
    }

    /// Splits a part of an edge where the risks of its ends' scores cross, until one f is best on
    /// all of it (Eisner and Severance 1976).
    fn trace(&mut self, frontier: &mut Frontier, pair: Pair, ends: [&Sample; 2]) -> Result<()> {
        let [low, high] = ends;
        if !frontier.may_fall(&low.point, &high.point) {
            return Ok(());
        }
        let (at_low, at_high) = (self.regret(high, low)?, self.regret(low, high)?);
        if at_low.is_zero() || at_high.is_zero() {
            frontier.add(pair, if at_low.is_zero() { &high.f } else { &low.f }, ends);
            return Ok(());
        }
        let share = &at_low / (&at_low + at_high);
        let optimal_risk = between(&low.optimal_risk, &high.optimal_risk, &share);
        let middle = self.sample(pair, &mixture(&low.q, &high.q, &share), &optimal_risk)?;
        self.trace(frontier, pair, [&middle, high])?;
        self.trace(frontier, pair, [low, &middle])
    }
}

/// The predictions that may be chosen, one of each orbit, and those that may be better.
fn contenders(
    setting: &Setting,
    surrogate: &Polyhedral,
    basis: &Matrix,
) -> Result<[Vec<usize>; 2]> {
    // Scores that the surrogate forbids pick nothing, and may hide a lack of symmetry.
    let admitted = Setting::new(setting.loss(), basis)?
        .with_ties(setting.ties())
        .with_baseline(setting.baseline());
    let counting = admitted.counting()?;
    let mut symmetries = admitted.usable_symmetries()?;
    symmetries.retain(|symmetry| surrogate.is_preserved_by(symmetry));
    let orbit_of = orbits::leaders(counting.len(), symmetries);
    let chosen = (0..counting.len()).filter(|&row| counting[row]).unique_by(|&row| orbit_of[row]);
    let better = counting.iter().positions(|&counts| counts || setting.baseline() == Baseline::All);
    Ok([chosen.collect(), better.collect()])
}

impl Hinge {
    pub(super) fn new(setting: &Setting) -> Result<Self> {
        let loss = setting.loss().matrix().clone();
        let surrogate = setting.surrogate().polyhedral(&loss)?;
        let basis = surrogate.admissible(setting.scores())?;
        setting.surrogate().check_reach(&loss, &basis)?;
        let mut hinge = Self { loss, surrogate, basis, frontier: Frontier::default() };
        hinge.frontier = hinge.search(setting)?;
        Ok(hinge)
    }

    fn search(&self, setting: &Setting) -> Result<Frontier> {
        let Self { loss, surrogate, basis, .. } = self;
        let [chosen, better] = contenders(setting, surrogate, basis)?;
        // Each vertex takes one program to confirm, and one for each chosen prediction.
        let report = |done, vertices| setting.report(done, vertices * (1 + chosen.len()));
        let Subdivision { vertices, edges } = Subdivision::new(surrogate, basis, report)?;
        let task_risks: Vec<Vec<Rational>> =
            vertices.iter().map(|vertex| loss.apply(&vertex.q)).try_collect()?;

        let done = AtomicUsize::new(vertices.len());
        let at_vertices = |&chosen: &usize| -> Result<(Tracer, Vec<Rational>)> {
            let mut minimizer = Minimizer::new(surrogate, basis, Some(chosen))?;
            let excesses = vertices.iter().map(|vertex| {
                report(done.fetch_add(1, Ordering::Relaxed) + 1, vertices.len());
                Ok::<_, Error>(minimizer.minimize(&vertex.q)?.risk - &vertex.optimal_risk)
            });
            let excesses = excesses.try_collect()?;
            Ok((Tracer { loss, surrogate, minimizer }, excesses))
        };
        let searches: Vec<_> = chosen.par_iter().map(at_vertices).collect::<Result<_>>()?;

        let mut frontier = Frontier::default();
        for (&chosen, (mut tracer, excesses)) in zip_eq(&chosen, searches) {
            for pair in better.iter().map(|&better| Pair { better, chosen }) {
                let point = |(risks, excess): (&Vec<Rational>, &Rational)| Point {
                    gap: gap(risks, pair),
                    excess: excess.clone(),
                };
                let points = zip_eq(&task_risks, &excesses).map(point).collect_vec();
                for (vertex, point) in zip_eq(&vertices, &points) {
                    if !frontier.dominates(&point.gap, &point.excess) {
                        let sample = tracer.sample(pair, &vertex.q, &vertex.optimal_risk)?;
                        frontier.add(pair, &sample.f, [&sample; 2]);
                    }
                }
                for &[a, b] in &edges {
                    let ends = if points[a].gap < points[b].gap { [a, b] } else { [b, a] };
                    if frontier.may_fall(&points[ends[0]], &points[ends[1]]) {
                        let [low, high] = ends.map(|end| {
                            tracer.sample(pair, &vertices[end].q, &vertices[end].optimal_risk)
                        });
                        tracer.trace(&mut frontier, pair, [&low?, &high?])?;
                    }
                }
            }
        }
        Ok(frontier)
    }

    /// Checks a worst case against the definitions, with an optimal risk computed afresh.
    fn confirm(&self, case: &WorstCase, eps: &Rational, value: &Rational) -> Result<()> {
        let WorstCase { pair, q, f } = case;
        let excess = self.surrogate.risk(f, q)? - self.surrogate.optimum(&self.basis, q)?.risk;
        let holds = excess == *value
            && self.frontier.least.at(eps).finite() == Some(value)
            && f.iter().max() == Some(&f[pair.chosen])
            && gap(&self.loss.apply(q)?, *pair) >= *eps;
        if holds {
            return Ok(());
        }
        Err(Error::Undecided("a worst case failed its check, which is a bug in calibrex".into()))
    }

    /// H at a positive ε.
    pub(super) fn calibration(&self, eps: &Rational) -> Result<Attained<Extended>> {
        let reached = self.frontier.segments.iter().filter_map(|s| Some((s.at(eps)?, s)));
        let Some(((value, share), segment)) = reached.min_by(|(a, _), (b, _)| a.cmp(b)) else {
            return Ok(Attained { value: Extended::Infinity, worst_case: None });
        };
        let q = mixture(&segment.q[0], &segment.q[1], &share);
        let case = WorstCase { pair: segment.pair, q, f: segment.f.clone() };
        self.confirm(&case, eps, &value)?;
        Ok(Attained { value: value.into(), worst_case: Some(case) })
    }

    pub(super) fn level(&self) -> Result<Attained<Rational>> {
        let value = self.curve()?.level();
        let worst_case = if value.is_zero() { None } else { self.calibration(&value)?.worst_case };
        Ok(Attained { value, worst_case })
    }

    pub(super) fn curve(&self) -> Result<Curve> {
        Ok(Curve::new(self.frontier.least.clone()))
    }
}
