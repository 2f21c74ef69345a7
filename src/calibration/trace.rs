//! All of H, by following each pair's parametric program where it may be the least.

use itertools::Itertools;
use rayon::prelude::*;

use super::dual::{floor_curve, theorem_weights};
use super::guess::{Hints, PairGuess};
use super::pair_problem::{Goal, PairProblem};
use super::piecewise::{Piecewise, Span};
use super::search::{Search, batches};
use super::{Curve, Pair, Piece, Setting};
use crate::number::Surd;
use crate::{Rational, Result};

/// At so many values of ε, floats pick the pairs that go first.
const SURVEYS: i64 = 12;
/// Dual bounds can creep up to a point of contact for ever, so a pair gets only so many. Its
/// exact pieces are finite in number.
const DUAL_BOUNDS: usize = 48;

pub(super) fn curve(setting: &Setting) -> Result<Curve> {
    let pairs = favourites(setting)?.into_iter().chain(setting.pairs()?.iter().copied());
    let pairs = pairs.unique().collect_vec();
    let (mut least, mut done) = (Piecewise::default(), 0);
    for batch in batches(&pairs, 16) {
        setting.report(done, pairs.len());
        let traced = batch.par_iter().map(|&pair| pieces_below(setting, pair, &least));
        let pieces = traced.collect::<Result<Vec<_>>>()?.concat();
        if !pieces.is_empty() {
            least = least.min(&Piecewise::least_of(pieces));
        }
        done += batch.len();
    }
    Ok(Curve::new(least))
}

/// Pairs that seem to be the least somewhere. Taking them first rules most others out.
fn favourites(setting: &Setting) -> Result<Vec<Pair>> {
    let geometry = setting.geometry();
    let reach = |&pair: &Pair| (geometry.gaps(pair).into_iter().max(), pair);
    let Some((Some(gap), widest)) = setting.pairs()?.par_iter().map(reach).max() else {
        return Ok(Vec::new());
    };
    let step = Rational::ratio(gap, geometry.loss.denominator().clone()) / Rational::from(SURVEYS);
    let excesses = (1..SURVEYS).map(|steps| Goal::Excess(&step * Rational::from(steps)));
    let mut favourites = Vec::new();
    for goal in [Goal::Level].into_iter().chain(excesses) {
        favourites.extend(Search::new(setting, goal)?.survey().favourite.map(|(pair, _)| pair));
    }
    favourites.push(widest);
    Ok(favourites)
}

/// Exact pieces of the pair's excess, which cover every span where it is below the ceiling.
///
/// Single points need no care, since all these functions are continuous from the left.
fn pieces_below(setting: &Setting, pair: Pair, ceiling: &Piecewise) -> Result<Vec<Piece>> {
    let geometry = setting.geometry();
    let by_theorem = floor_curve(geometry, pair, &theorem_weights(pair));
    let mut open = ceiling.spans_above(&by_theorem);
    let problem = PairProblem::new(geometry, pair);
    let (mut pieces, mut bounds_left, mut hints) = (Vec::new(), DUAL_BOUNDS, Hints::default());
    while let Some(span) = open.last() {
        let eps = span.start.rational_before(&span.end);
        let goal = Goal::Excess(eps.clone());
        let guess =
            PairGuess::new(geometry, setting.sketch()?, pair, &goal).solve(&hints, f64::INFINITY);
        hints.seeds.clone_from(&guess.basis);
        let floor = floor_curve(geometry, pair, &guess.direction.weights);
        if bounds_left > 0 && floor.at(&eps) > ceiling.at(&eps) {
            bounds_left -= 1;
            open = ceiling.spans_above(&floor.restricted(&open));
            continue;
        }
        let solution = problem.solve(&goal, guess.basis)?.expect("ε is within the pair's reach");
        let piece = problem.piece(&solution.basis)?;
        let point = Surd::from(eps);
        let (start, end) =
            piece.as_ref().map_or((&point, &point), |piece| (piece.start(), piece.end()));
        let outside = |span: &Span| {
            [
                Span::between(&span.start, start.min(&span.end)),
                Span::between(end.max(&span.start), &span.end),
            ]
        };
        open = open.iter().flat_map(outside).flatten().collect();
        pieces.extend(piece);
    }
    Ok(pieces)
}
