//! Shows a function positive on a piece, by working inward from the ends that intervals cannot treat.

use std::cmp::Ordering;

use super::piece::Piece;
use super::survey::Survey;
use super::{angles, factors, identities, monotone, points, rewriting, substitution};
use crate::Rational;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::calculus::boxes::{LEAVES, positive_on};
use crate::prove::calculus::ranges::{End, Side};
use crate::prove::region::{Ground, Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::Primitive;

/// A box with more leaves than this is used only if no derivative helps.
const FEW_LEAVES: usize = 60;
/// The terms of a function that is still worth working on.
const TERMS: usize = 400;
/// Above this degree, a sign that depends on atoms is not worth a glance of the algebra.
const EVIDENT_DEGREE: u32 = 8;

/// What a function does at an end of a piece, from the easiest to the hardest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Behaviour {
    Positive,
    Zero,
    /// The end is infinite, or the function has no value there.
    Singular,
}

pub(super) fn behaviour(
    region: &Region,
    piece: &Piece,
    value: &RationalFunction,
    side: Side,
) -> Behaviour {
    match piece.at_end(region, value, side) {
        Some(at) if at.value.low > 0.0 => Behaviour::Positive,
        Some(at) if at.value.has_zero() => Behaviour::Zero,
        _ => Behaviour::Singular,
    }
}

/// The problem at one end: a polynomial in the variable and the atoms, to be shown positive near it.
pub(super) struct Focus<'a> {
    pub(super) piece: &'a Piece,
    pub(super) value: &'a RationalFunction,
    pub(super) side: Side,
    pub(super) behaviour: Behaviour,
    /// The nearest place to the end at which floats see the function clearly.
    pub(super) near: f64,
}

type Method<'a> = Box<dyn Fn(&mut Region, &Piece) -> Option<()> + 'a>;

/// A way to show the function positive on a zone that reaches inward from the end.
pub(super) struct Plan<'a> {
    /// What must be positive on the zone.
    pub(super) needs: Vec<RationalFunction>,
    /// Whether the zone must stop short of the other end.
    pub(super) is_local: bool,
    pub(super) method: Method<'a>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        needs: Vec<RationalFunction>,
        method: impl Fn(&mut Region, &Piece) -> Option<()> + 'a,
    ) -> Self {
        Self { needs, is_local: false, method: Box::new(method) }
    }
}

/// How far a plan works.
#[derive(Clone)]
pub(super) enum Zone {
    Whole,
    UpTo(Rational),
}

pub(super) fn positive(region: &mut Region, piece: &Piece, value: &RationalFunction) -> Option<()> {
    let value = &value.normalised();
    let goal = &condition(value, Relation::Greater)?;
    if !piece.moves(region, value) {
        return points::of_constant(region, goal);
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
        Behaviour::Positive => &[monotone::that_simplify, monotone::last_resorts],
        _ => &[
            substitution::that_remove_atoms,
            rewriting::that_remove_atoms,
            rewriting::for_waves,
            monotone::that_simplify,
            angles::complements,
            substitution::that_tame_the_end,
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

/// How far from the end a plan's needs seem to be met, if they are at all.
pub(super) fn zone(region: &Region, focus: &Focus, plan: &Plan) -> Option<Zone> {
    let Focus { piece, side, .. } = *focus;
    let far = side.opposite();
    let is_closed = |side| piece.end(side).is_some_and(|end| end.is_closed);
    let mut cuts = Vec::new();
    let mut is_local = plan.is_local;
    for need in &plan.needs {
        let fails_at =
            |side| is_closed(side) && behaviour(region, piece, need, side) != Behaviour::Positive;
        let survey = Survey::new(region, piece, need)?;
        (!fails_at(side) && survey.nearest(side).is_none_or(|(_, sign)| sign == Ordering::Greater))
            .then_some(())?;
        is_local |= fails_at(far);
        if !survey.is_positive() {
            cuts.push(survey.reach(side)?);
        }
    }
    let nearest = if side == Side::Low { cuts.into_iter().min() } else { cuts.into_iter().max() };
    match nearest {
        Some(cut) => Some(Zone::UpTo(cut)),
        None if is_local => piece.middle().map(Zone::UpTo),
        None => Some(Zone::Whole),
    }
}

/// Whether a primitive is not algebraic.
pub(super) fn is_transcendental(function: Primitive) -> bool {
    !matches!(function, Primitive::Root(_))
}
