//! The lower boundary of what the vertices and edges of the cells trace in the plane.

use itertools::{Itertools, zip_eq};

use crate::calibration::cover::WorstArc;
use crate::calibration::outcome::{Pair, WorstCase};
use crate::calibration::piecewise::{Piece, Piecewise};
use crate::linalg::{dot, mixture};
use crate::polyhedral::{Minimizer, Subdivision};
use crate::{Matrix, Rational, Result, control};

/// A point of the plane: the excess task risk, or gap, and the excess surrogate risk.
#[derive(Clone)]
pub(super) struct Excesses {
    pub(super) gap: Rational,
    pub(super) excess: Rational,
}

/// A segment of distributions along which one f has a linear excess. Neither coordinate falls
/// from the first end to the second, and a single distribution is both ends.
struct Segment {
    pair: Pair,
    f: Vec<Rational>,
    q: [Vec<Rational>; 2],
    ends: [Excesses; 2],
}

/// The least upper bound on H so far, and the segments that have lowered it.
#[derive(Default)]
pub(super) struct Frontier {
    pub(super) least: Piecewise,
    segments: Vec<Segment>,
}

/// The best scores that pick the chosen prediction, on one distribution.
struct Sample {
    q: Vec<Rational>,
    optimal_risk: Rational,
    f: Vec<Rational>,
    losses: Vec<Rational>,
    point: Excesses,
}

/// The search along the edges for one chosen prediction.
pub(super) struct Tracer<'a, 'b> {
    pub(super) loss: &'a Matrix,
    pub(super) subdivision: &'a Subdivision,
    /// Over the scores that pick the chosen prediction.
    pub(super) minimizer: &'a mut Minimizer<'b>,
    /// At each vertex, the least excess of those scores.
    pub(super) excesses: Vec<Rational>,
}

fn between(a: &Rational, b: &Rational, share: &Rational) -> Rational {
    a + (b - a) * share
}

pub(super) fn gap(task_risks: &[Rational], pair: Pair) -> Rational {
    &task_risks[pair.chosen] - &task_risks[pair.better]
}

/// The least excess on the chord between two points at a gap of ε or more, for ε > 0.
fn chord(low: &Excesses, high: &Excesses) -> Piecewise {
    let piece = |start: &Rational, end: &Excesses, slope: Rational| {
        let coefficients = [&end.excess - &slope * &end.gap, slope, Rational::ZERO];
        let start = start.clone().positive_part();
        (start < end.gap).then(|| Piece::new(start.into(), end.gap.clone().into(), coefficients))
    };
    let slope = (&high.excess - &low.excess).checked_div(&(&high.gap - &low.gap));
    let rising = slope.ok().and_then(|slope| piece(&low.gap, high, slope));
    Piecewise::from_sorted(piece(&Rational::ZERO, low, Rational::ZERO).into_iter().chain(rising))
}

impl Sample {
    /// How far its scores are from the best on another sample.
    fn regret_on(&self, other: &Self) -> Result<Rational> {
        Ok(dot(&self.losses, &other.q)? - &other.optimal_risk - &other.point.excess)
    }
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
    /// The least excess at a gap of ε or more, and what attains it, unless no gap is that large.
    pub(super) fn worst_case(&self, eps: &Rational) -> Option<(Rational, WorstCase)> {
        let reached = self.segments.iter().filter_map(|segment| Some((segment.at(eps)?, segment)));
        let ((value, share), segment) = reached.min_by(|(a, _), (b, _)| a.cmp(b))?;
        let q = mixture(&segment.q[0], &segment.q[1], &share);
        Some((value, WorstCase { pair: segment.pair, q, f: segment.f.clone() }))
    }

    /// The linear parts of each segment's function. H is the least of them.
    pub(super) fn arcs(&self) -> Vec<WorstArc> {
        let mut arcs = Vec::new();
        for segment in &self.segments {
            for piece in chord(&segment.ends[0], &segment.ends[1]).pieces() {
                let case = |eps: Rational| {
                    let (_, share) = segment.at(&eps).expect("a chord ends with its segment");
                    let q = mixture(&segment.q[0], &segment.q[1], &share);
                    WorstCase { pair: segment.pair, q, f: segment.f.clone() }
                };
                arcs.push(WorstArc {
                    piece: piece.clone(),
                    cases: piece.rational_ends().map(case),
                });
            }
        }
        arcs
    }

    /// Whether no excess of at least `excess`, at a gap of at most `gap`, can lower the frontier.
    fn dominates(&self, gap: &Rational, excess: &Rational) -> bool {
        !gap.is_positive() || self.least.at(gap).finite().is_some_and(|least| least <= excess)
    }

    /// Whether the inside of an edge with these ends may matter. The excess is concave along it,
    /// and so nowhere below the chord. Unless both coordinates rise, one end is best.
    pub(super) fn may_fall(&self, low: &Excesses, high: &Excesses) -> bool {
        low.gap < high.gap
            && low.excess < high.excess
            && !self.dominates(&high.gap, &low.excess)
            && !self.least.intervals_above(&chord(low, high)).is_empty()
    }

    fn add(&mut self, pair: Pair, f: &[Rational], ends: [&Sample; 2]) {
        self.add_segment(pair, f, ends.map(|end| end.q.clone()), ends.map(|end| end.point.clone()));
    }

    /// Lowers it to the chord between two distributions, on which f has no higher excess.
    pub(super) fn add_segment(
        &mut self,
        pair: Pair,
        f: &[Rational],
        q: [Vec<Rational>; 2],
        ends: [Excesses; 2],
    ) {
        self.least = self.least.min(&chord(&ends[0], &ends[1]));
        self.segments.push(Segment { pair, f: f.to_vec(), q, ends });
    }

    /// A copy to lower apart, and then to [`absorb`](Self::absorb).
    pub(super) fn without_segments(&self) -> Self {
        Self { least: self.least.clone(), segments: Vec::new() }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        if !other.segments.is_empty() {
            self.least = self.least.min(&other.least);
            self.segments.extend(other.segments);
        }
    }
}

impl Tracer<'_, '_> {
    /// Lowers the frontier to this pair's function, given the task risks at each vertex.
    pub(super) fn lower(
        &mut self,
        frontier: &mut Frontier,
        pair: Pair,
        task_risks: &[Vec<Rational>],
    ) -> Result<()> {
        let Subdivision { vertices, edges, .. } = self.subdivision;
        let point = |(risks, excess): (&Vec<Rational>, &Rational)| Excesses {
            gap: gap(risks, pair),
            excess: excess.clone(),
        };
        let points = zip_eq(task_risks, &self.excesses).map(point).collect_vec();
        for (vertex, point) in zip_eq(vertices, &points) {
            control::poll()?;
            if !frontier.dominates(&point.gap, &point.excess) {
                let sample = self.sample(pair, &vertex.q, &vertex.optimal_risk)?;
                frontier.add(pair, &sample.f, [&sample; 2]);
            }
        }
        for &[a, b] in edges {
            control::poll()?;
            let ends = if points[a].gap < points[b].gap { [a, b] } else { [b, a] };
            if frontier.may_fall(&points[ends[0]], &points[ends[1]]) {
                let [low, high] = ends
                    .map(|end| self.sample(pair, &vertices[end].q, &vertices[end].optimal_risk));
                self.trace(frontier, pair, [&low?, &high?])?;
            }
        }
        Ok(())
    }

    fn sample(&mut self, pair: Pair, q: &[Rational], optimal_risk: &Rational) -> Result<Sample> {
        let best = self.minimizer.minimize(q)?;
        let point =
            Excesses { gap: gap(&self.loss.apply(q)?, pair), excess: &best.risk - optimal_risk };
        Ok(Sample {
            q: q.to_vec(),
            optimal_risk: optimal_risk.clone(),
            f: self.minimizer.scores(&best)?,
            losses: self.minimizer.losses(&best)?,
            point,
        })
    }

    /// Splits a part of an edge where the risks of its ends' scores cross, until one f is best on
    /// all of it (Eisner and Severance 1976).
    fn trace(&mut self, frontier: &mut Frontier, pair: Pair, ends: [&Sample; 2]) -> Result<()> {
        let [low, high] = ends;
        if !frontier.may_fall(&low.point, &high.point) {
            return Ok(());
        }
        let at_low = high.regret_on(low)?;
        let at_high = low.regret_on(high)?;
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
