//! Shows a function positive on a piece, by working inward from the ends that intervals cannot treat.

use super::constants::of_constant;
use super::piece::Piece;
use super::plan::{Behaviour, Focus, Plan, Zone, behaviour, zone};
use super::survey::Survey;
use super::{angles, bounding, factors, identities, monotone, rewriting, substitution};
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::calculus::boxes::{LEAVES, positive_on};
use crate::prove::calculus::ranges::{End, Side};
use crate::prove::region::{Ground, Region, condition};
use crate::prove::signs::Condition;

/// A box with more leaves than this is used only if no derivative helps.
const FEW_LEAVES: usize = 60;
/// The terms of a function that is still worth working on.
const TERMS: usize = 400;
/// Above this degree, a sign that depends on atoms is not worth a glance of the algebra.
const EVIDENT_DEGREE: u32 = 8;

pub(super) fn positive(region: &mut Region, piece: &Piece, value: &RationalFunction) -> Option<()> {
    let value = &value.normalised();
    let goal = &condition(value, Relation::Greater)?;
    if !piece.moves(region, value) {
        return of_constant(region, goal);
    }
    let terms = Some(value.parts().ok()?.0.len()).filter(|&terms| terms <= TERMS)?;
    region.work.spend(terms)?;
    if by_algebra(region, piece, goal).is_some() {
        return Some(());
    }
    region.show(goal, |region| {
        if factors::is_product(value) {
            factors::by_factors(region, piece, value)
        } else if identities::reduction(region, value).is_some() {
            identities::by_definitions(region, goal, |region, goal| {
                positive(region, piece, &goal.value)
            })
        } else {
            rewriting::of_root(region, piece, value).or_else(|| from_ends(region, piece, goal))
        }
    })
}

/// From the ends of the piece and the definitions of the atoms. That decides a rational function.
fn by_algebra(region: &mut Region, piece: &Piece, goal: &Condition) -> Option<()> {
    let symbols = goal.value.variables();
    let mut premises = piece.bounding(&piece.x())?;
    premises.retain(|bound| bound.value.variables().len() == 1);
    let defines = |(fact, ground): &(Condition, Ground)| {
        let is_used = matches!(ground, Ground::Defines(atom) if symbols.contains(atom));
        (is_used && fact.relation != Relation::Equal).then(|| fact.clone())
    };
    premises.extend(region.facts.iter().filter_map(defines));
    let is_decidable = symbols.into_iter().eq([piece.variable])
        && piece.ends.iter().flatten().all(|end| end.value.as_constant().is_some());
    (is_decidable || goal.value.parts().ok()?.0.degree() <= EVIDENT_DEGREE).then_some(())?;
    region
        .by_algebra_from(&premises, goal, Effort::Glance)
        .or_else(|| is_decidable.then(|| region.by_algebra_from(&premises, goal, Effort::Brief))?)
}

fn from_ends(region: &mut Region, piece: &Piece, goal: &Condition) -> Option<()> {
    let value = &goal.value;
    let survey = Survey::new(region, piece, value)?;
    (!survey.is_ever_negative()).then_some(())?;
    let ends = Side::BOTH.map(|side| (behaviour(region, piece, value, side), side));
    let focus = |piece, (behaviour, side)| {
        let near = survey.nearest(side).map(|(place, _)| place);
        Some(Focus {
            piece,
            value,
            side,
            behaviour,
            near: near.or(piece.middle().map(|m| m.to_f64()))?,
        })
    };
    let hard = ends.into_iter().filter(|(behaviour, _)| *behaviour != Behaviour::Positive);
    if let Some(first) = hard.min_by_key(|(behaviour, _)| *behaviour) {
        let rest = near_end(region, &focus(piece, first)?, goal)?;
        return rest.map_or(Some(()), |rest| positive(region, &rest, value));
    }

    let sides = [(piece.variable, [piece.end(Side::Low)?.clone(), piece.end(Side::High)?.clone()])];
    let by_slopes = |region: &mut Region| {
        let piece = piece.on_trust()?;
        let size = |side| piece.at_end(region, value, side).map_or(0.0, |at| at.value.low);
        let side = if size(Side::Low) < size(Side::High) { Side::Low } else { Side::High };
        let near = survey.nearest(side)?.0;
        let focus = Focus { piece: &piece, value, side, behaviour: Behaviour::Positive, near };
        let rest = near_end(region, &focus, goal)?;
        rest.map_or(Some(()), |rest| positive(region, &rest, value))
    };
    positive_on(region, &sides, value, FEW_LEAVES)
        .or_else(|| region.show(goal, by_slopes))
        .or_else(|| positive_on(region, &sides, value, LEAVES))
}

/// Disposes of a zone at one end, and returns what is left of the piece.
fn near_end(region: &mut Region, focus: &Focus, goal: &Condition) -> Option<Option<Piece>> {
    type Planner = for<'a> fn(&mut Region, &'a Focus<'a>) -> Vec<Plan<'a>>;
    let planners: &[Planner] = match focus.behaviour {
        Behaviour::Positive => {
            &[substitution::that_remove_atoms, monotone::that_simplify, monotone::last_resorts]
        }
        _ => &[
            substitution::that_remove_atoms,
            rewriting::that_remove_atoms,
            bounding::for_waves,
            bounding::for_nests,
            monotone::that_simplify,
            angles::complements,
            substitution::that_tame_the_end,
            bounding::last_resorts,
            rewriting::last_resorts,
            monotone::last_resorts,
        ],
    };
    let Focus { piece, side, .. } = *focus;
    let is_other_end_hard =
        behaviour(region, piece, focus.value, side.opposite()) != Behaviour::Positive;
    let mut has_tried_half = false;
    for planner in planners {
        for plan in planner(region, focus) {
            let cut = match zone(region, focus, &plan) {
                None => continue,
                Some(Zone::UpTo(cut)) => cut,
                Some(Zone::Whole) => {
                    if region.show(goal, |region| (plan.method)(region, piece)).is_some() {
                        return Some(None);
                    }
                    // The other end may be to blame. Deeper down, a second try would multiply.
                    if !is_other_end_hard || piece.progress.depth > 2 || has_tried_half {
                        continue;
                    }
                    has_tried_half = true;
                    piece.middle()?
                }
            };
            let end = End::new(region, &cut.into(), false);
            let part = piece.with_end(side.opposite(), end.clone());
            let case = end.bounding(&piece.x(), side.opposite())?;
            if region.dispose_of(&case, goal, |region| (plan.method)(region, &part)).is_some() {
                return Some(Some(piece.with_end(side, End { is_closed: true, ..end })));
            }
        }
    }
    None
}
