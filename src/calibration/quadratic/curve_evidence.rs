//! The reasons behind all of H, from which a certificate is written.

use itertools::Itertools;
use rayon::prelude::*;

use super::dual::{floor_curve, theorem_weights};
use super::guess::{Hints, PairGuess, Sketch};
use super::hull::Cloud;
use super::pair_problem::{Basis, DualBound, Goal, PairProblem, Weights};
use super::search::Search;
use super::trace::DUAL_BOUNDS;
use crate::calibration::cover::{Cover, WorstArc, cover};
use crate::calibration::curve::Curve;
use crate::calibration::geometry::Geometry;
use crate::calibration::outcome::Pair;
use crate::calibration::piecewise::{Interval, Piece, Piecewise, uncovered, without};
use crate::calibration::problem::Problem;
use crate::loss::Symmetry;
use crate::number::Surd;
use crate::{Error, Rational, Result, control};

/// An interval of ε that starts where the one before it ends, with multipliers for its two ends.
/// They move in a straight line, and are scaled so that 2k·δφ ≥ 2t − ‖Pu‖² is the bound.
pub(crate) struct Stretch {
    pub(crate) to: Rational,
    pub(crate) ends: [DualBound; 2],
}

pub(crate) struct CurveEvidence {
    pub(crate) cover: Cover,
    pub(crate) symmetries: Vec<Symmetry>,
    /// For one pair of each orbit, stretches from 0 to its largest gap.
    pub(crate) bounds: Vec<(Pair, Vec<Stretch>)>,
}

impl CurveEvidence {
    pub(super) fn new(problem: &Problem, sketch: &Sketch, curve: &Curve) -> Result<Self> {
        let (geometry, function) = (problem.geometry(), curve.function());
        let bound = |&pair| Ok((pair, stretches(geometry, sketch, pair, function)?));
        Ok(Self {
            cover: cover(function, &arcs(problem, sketch, function)?)?,
            symmetries: problem
                .contest()?
                .usable(problem.symmetries()?)
                .into_iter()
                .cloned()
                .collect(),
            bounds: problem.pairs()?.par_iter().map(bound).collect::<Result<_>>()?,
        })
    }
}

/// The basis that is optimal for a pair at ε, and its piece, unless there is none of any length.
fn exact_piece(
    exact: &PairProblem,
    eps: &Rational,
    guess: Basis,
) -> Result<Option<(Piece, Basis)>> {
    let Some(solution) = exact.solve(&Goal::Excess(eps.clone()), guess)? else { return Ok(None) };
    Ok(exact.piece(&solution.basis)?.map(|piece| (piece, solution.basis)))
}

/// Exact pieces of the least pairs, which between them attain all of the function.
fn arcs(problem: &Problem, sketch: &Sketch, function: &Piecewise) -> Result<Vec<WorstArc>> {
    let geometry = problem.geometry();
    let mut arcs: Vec<WorstArc> = Vec::new();
    for piece in function.pieces() {
        let mut open = vec![piece.interval.clone()];
        while let Some(interval) = open.last() {
            let eps = interval.start.rational_before(&interval.end);
            let goal = Goal::Excess(eps.clone());
            let arc_of = |pair: Pair| -> Result<Option<WorstArc>> {
                let exact = PairProblem::new(geometry, pair);
                let guess = PairGuess::new(geometry, sketch, pair, &goal);
                if guess.is_out_of_reach() {
                    return Ok(None);
                }
                let guess = guess.solve(&Hints::default(), f64::INFINITY)?.basis;
                let found = exact_piece(&exact, &eps, guess)?;
                let Some((own, basis)) =
                    found.filter(|(own, _)| own.coefficients() == piece.coefficients())
                else {
                    return Ok(None);
                };
                let [first, last] = own.rational_ends().map(|end| exact.on_piece(&basis, &end));
                Ok(Some(WorstArc { piece: own, cases: [first?.0, last?.0] }))
            };
            // The least pair seldom changes, and a search for it is costly.
            let mut arc = arcs.last().map_or(Ok(None), |last| arc_of(last.cases[0].pair))?;
            if arc.is_none() {
                let least = Search::new(problem, sketch, goal.clone())?.run()?.0.worst_case;
                arc = arc_of(least.ok_or_else(|| Error::Bug("a curve outreaches H".into()))?.pair)?;
            }
            open = uncovered(&open, eps, arc.as_ref().map(|arc| &arc.piece));
            arcs.extend(arc);
        }
    }
    Ok(arcs)
}

/// Bounds that keep a pair from falling below the function. Fixed weights serve where they can,
/// since they are short, and the pair's exact multipliers elsewhere.
fn stretches(
    geometry: &Geometry,
    sketch: &Sketch,
    pair: Pair,
    function: &Piecewise,
) -> Result<Vec<Stretch>> {
    let reach = floor_curve(geometry, pair, &Weights::default());
    let mut open = reach.pieces().iter().map(|piece| piece.interval.clone()).collect_vec();
    let mut found = by_weights(geometry, pair, &theorem_weights(pair), function, &mut open);
    let exact = PairProblem::new(geometry, pair);
    let (mut bounds_left, mut hints) = (DUAL_BOUNDS, Hints::default());
    while let Some(interval) = open.last() {
        control::poll()?;
        let eps = interval.start.rational_before(&interval.end);
        let goal = Goal::Excess(eps.clone());
        let guess = PairGuess::new(geometry, sketch, pair, &goal).solve(&hints, f64::INFINITY)?;
        hints.seeds.clone_from(&guess.basis);
        let weights = &guess.direction.weights;
        if bounds_left > 0 && floor_curve(geometry, pair, weights).at(&eps) > function.at(&eps) {
            bounds_left -= 1;
            found.extend(by_weights(geometry, pair, weights, function, &mut open));
            continue;
        }
        let solved = exact_piece(&exact, &eps, guess.basis)?;
        if let Some((piece, basis)) = &solved {
            for part in Piecewise::from_sorted([piece.clone()]).restricted(&open).pieces() {
                let [from, to] = part.rational_ends();
                let ends = [exact.on_piece(basis, &from)?.1, exact.on_piece(basis, &to)?.1];
                found.push(Stretch { to, ends });
            }
        }
        open = uncovered(&open, eps, solved.as_ref().map(|(piece, _)| piece));
    }
    found.sort_by(|a, b| a.to.cmp(&b.to));
    Ok(found)
}

/// The stretches on which these weights bound the pair well enough. It takes them out of the open
/// intervals, whose ends stay rational.
fn by_weights(
    geometry: &Geometry,
    pair: Pair,
    weights: &Weights,
    function: &Piecewise,
    open: &mut Vec<Interval>,
) -> Vec<Stretch> {
    let moments = geometry.combine_rivals(pair.chosen, weights);
    let (cloud, norm_sq) = (Cloud::new(geometry, pair, &moments), geometry.norm_sq(&moments));
    let hull = cloud.hull();
    let floor = floor_curve(geometry, pair, weights).restricted(open);
    let too_low = function.intervals_above(&floor);
    let mut stretches = Vec::new();
    for piece in floor.pieces() {
        let good =
            too_low.iter().fold(vec![piece.interval.clone()], |left, low| without(&left, low));
        for [from, to] in good.iter().map(rational_inside) {
            let slope = hull.best_slope(&((&from + &to) / Rational::from(2)));
            let intercept = cloud.intercept(&slope);
            let ends = [&from, &to].map(|eps| {
                let height = (&intercept + &slope * eps).positive_part();
                let factor = height.checked_div(&norm_sq).unwrap_or_default();
                DualBound::new(pair, weights, &factor, &slope * &factor)
            });
            *open = without(open, &Interval { start: from.into(), end: to.clone().into() });
            stretches.push(Stretch { to, ends });
        }
    }
    stretches
}

/// Most of an interval, with its own ends where those are rational.
fn rational_inside(Interval { start, end }: &Interval) -> [Rational; 2] {
    /// Each step leaves at most two thirds of the way to an irrational end.
    const STEPS: usize = 6;
    let middle = start.rational_before(end);
    let approach = |end: &Surd| {
        let step = |near: Rational, _| {
            let near = Surd::from(near);
            end.min(&near).rational_before(end.max(&near))
        };
        end.as_rational().cloned().unwrap_or_else(|| (0..STEPS).fold(middle.clone(), step))
    };
    [approach(start), approach(end)]
}
