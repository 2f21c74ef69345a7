//! The mean value theorem: a function that rises from a point where it is not negative is positive.

use itertools::Itertools;

use super::constants::of_constant;
use super::eliminations::{Elimination, difficulty, eliminations};
use super::piece::Piece;
use super::plan::{Behaviour, Focus, Plan, Zone, behaviour, zone};
use super::survey::Survey;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::calculus::arithmetic::{product, sum};
use crate::prove::calculus::ranges::Side;
use crate::prove::region::{Region, condition};

/// How many divisors are tried at a singular end. At any other, the best one will do.
const TRIALS: usize = 2;
/// To choose among divisors, one more product of atoms and one more cut count as so many derivatives.
const PRODUCT_COST: usize = 4;
const CUT_COST: usize = 16;

/// By a derivative that is simpler, or at a zero by any.
pub(super) fn that_simplify<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    plans(region, focus, true)
}

/// By a derivative that is no simpler.
pub(super) fn last_resorts<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    plans(region, focus, false)
}

fn plans<'a>(region: &mut Region, focus: &'a Focus<'a>, is_progress: bool) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let is_singular = focus.behaviour == Behaviour::Singular;
    // The function must rise towards a singular end, and away from any other.
    let anchor = if is_singular { side.opposite() } else { side };
    let found = eliminations(region, piece, value);
    let own = difficulty(region, piece, value);
    let rated = |Elimination { divisor, slope, difficulty: rating }| {
        (is_progress == (rating < own || focus.behaviour == Behaviour::Zero)).then_some(())?;
        let turn = Survey::new(region, piece, &divisor)?.turn(side);
        let (divisor, slope) = (turn.orient(&divisor), anchor.orient(&turn.orient(&slope)));
        let quotient = value.divide(&divisor).ok()?.normalised();
        let has_anchor = behaviour(region, piece, &quotient, anchor) != Behaviour::Singular;
        (has_anchor || is_singular).then_some(())?;
        let is_other_end_hard =
            behaviour(region, piece, &slope, side.opposite()) != Behaviour::Positive;
        let mut plan = Plan::new(vec![divisor.clone(), slope], move |region, zone| {
            let zone = if is_progress { zone.clone() } else { zone.on_trust()? };
            by_rising(region, &zone, value, &divisor, anchor)
        });
        // With a zero at each end, two derivatives could each rest on the other, as sin and cos do.
        plan.is_local = !has_anchor || rating >= own && !is_singular && is_other_end_hard;
        let is_partial = matches!(zone(region, focus, &plan)?, Zone::UpTo(_));
        let (integrals, products, degree) = rating;
        let derivatives = degree as usize + PRODUCT_COST * products;
        Some(((integrals, derivatives + CUT_COST * usize::from(is_partial)), plan))
    };
    let plans = found.into_iter().filter_map(rated).sorted_by_key(|(key, _)| *key);
    plans.map(|(_, plan)| plan).take(if is_singular { TRIALS } else { 1 }).collect()
}

/// Shows a value positive, because over the divisor it rises from an end of the piece.
fn by_rising(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    divisor: &RationalFunction,
    anchor: Side,
) -> Option<()> {
    piece.positive(region, divisor)?;
    let function = region.divide(value, divisor)?;
    let end = piece.end(anchor)?;
    let start = region.substitute(&function, [(piece.variable, end.value.clone())])?;
    let relation = if end.is_closed { Relation::Greater } else { Relation::AtLeast };
    of_constant(region, &condition(&start, relation)?)?;
    rises(region, piece, &function, anchor)?;
    sum(region, &(&function - &start), &start)?;
    product(region, &function, divisor).map(drop)
}

/// Shows that a function is above its value at an end of the piece, except at that end itself.
pub(super) fn rises(
    region: &mut Region,
    piece: &Piece,
    function: &RationalFunction,
    anchor: Side,
) -> Option<()> {
    let relation = if anchor == Side::Low { Relation::Greater } else { Relation::Less };
    piece.compare_with_end(region, function, anchor, relation, |inner, piece, slope| {
        piece.positive(inner, &slope.value)
    })
}
