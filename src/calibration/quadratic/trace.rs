//! All of H, by following each pair's parametric program where it may be the least.

use itertools::Itertools;
use rayon::prelude::*;

use super::dual::{floor_curve, theorem_weights};
use super::guess::{Hints, PairGuess, Sketch};
use super::pair_problem::{Goal, PairProblem};
use super::search::{Search, batches};
use crate::calibration::curve::Curve;
use crate::calibration::outcome::Pair;
use crate::calibration::piecewise::{Piece, Piecewise, uncovered};
use crate::calibration::problem::Problem;
use crate::{Error, Rational, Result, control};

/// At so many values of ε, floats pick the pairs that go first.
const SURVEYS: i64 = 12;
/// Where a pair's function touches the least so far, dual bounds can rule out ever shorter
/// intervals without end. So after this many, the pair is solved exactly, in finitely many pieces.
pub(super) const DUAL_BOUNDS: usize = 48;

pub(super) fn curve(problem: &Problem, sketch: &Sketch) -> Result<Curve> {
    let pairs = favourites(problem, sketch)?.into_iter().chain(problem.pairs()?.iter().copied());
    let pairs = pairs.unique().collect_vec();
    let mut least = Piecewise::default();
    let mut done = 0;
    for batch in batches(&pairs, 16) {
        problem.report(done, pairs.len())?;
        let traced = batch.par_iter().map(|&pair| pieces_below(problem, sketch, pair, &least));
        let pieces = traced.collect::<Result<Vec<_>>>()?.concat();
        if !pieces.is_empty() {
            least = least.min(&Piecewise::least_of(pieces));
        }
        done += batch.len();
    }
    Ok(Curve::new(least))
}

/// Pairs that seem to be the least somewhere. Taking them first rules most others out.
fn favourites(problem: &Problem, sketch: &Sketch) -> Result<Vec<Pair>> {
    let geometry = problem.geometry();
    let reach =
        |&pair: &Pair| control::poll().map(|()| (geometry.gaps(pair).into_iter().max(), pair));
    let reaches = problem.pairs()?.par_iter().map(reach);
    let Some((Some(gap), widest)) = reaches.try_reduce_with(|a, b| Ok(a.max(b))).transpose()?
    else {
        return Ok(Vec::new());
    };
    let step = Rational::ratio(gap, geometry.loss.denominator().clone()) / Rational::from(SURVEYS);
    let excesses = (1..SURVEYS).map(|steps| Goal::Excess(&step * Rational::from(steps)));
    let mut favourites = Vec::new();
    for goal in [Goal::Level].into_iter().chain(excesses) {
        favourites
            .extend(Search::new(problem, sketch, goal)?.survey()?.favourite.map(|(pair, _)| pair));
    }
    favourites.push(widest);
    Ok(favourites)
}

/// Exact pieces of the pair's excess, which cover every interval where it is below the ceiling.
///
/// Single points need no care, since all these functions are continuous from the left.
fn pieces_below(
    problem: &Problem,
    sketch: &Sketch,
    pair: Pair,
    ceiling: &Piecewise,
) -> Result<Vec<Piece>> {
    control::poll()?;
    let geometry = problem.geometry();
    let by_theorem = floor_curve(geometry, pair, &theorem_weights(pair));
    let mut open = ceiling.intervals_above(&by_theorem);
    let exact = PairProblem::new(geometry, pair);
    let mut pieces = Vec::new();
    let mut bounds_left = DUAL_BOUNDS;
    let mut hints = Hints::default();
    while let Some(interval) = open.last() {
        let eps = interval.start.rational_before(&interval.end);
        let goal = Goal::Excess(eps.clone());
        let guess = PairGuess::new(geometry, sketch, pair, &goal).solve(&hints, f64::INFINITY)?;
        hints.seeds.clone_from(&guess.basis);
        let floor = floor_curve(geometry, pair, &guess.direction.weights);
        if bounds_left > 0 && floor.at(&eps) > ceiling.at(&eps) {
            bounds_left -= 1;
            open = ceiling.intervals_above(&floor.restricted(&open));
            continue;
        }
        let solution = exact.solve(&goal, guess.basis)?;
        let solution = solution.ok_or_else(|| Error::Bug("a bound outreaches its pair".into()))?;
        let piece = exact.piece(&solution.basis)?;
        open = uncovered(&open, eps, piece.as_ref());
        pieces.extend(piece);
    }
    Ok(pieces)
}
