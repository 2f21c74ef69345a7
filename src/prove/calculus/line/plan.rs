//! What a function does at an end of a piece, and how far from there a way to treat it works.

use std::cmp::Ordering;

use super::piece::Piece;
use super::survey::Survey;
use crate::Rational;
use crate::poly::RationalFunction;
use crate::prove::calculus::ranges::Side;
use crate::prove::region::Region;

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

impl Focus<'_> {
    /// Whether all that varies is one atom, so that the inverse of its function leaves less.
    pub(super) fn compares_one_atom(&self, region: &Region) -> bool {
        let symbols = self.value.variables().into_iter().map(RationalFunction::variable);
        symbols.filter(|symbol| self.piece.moves(region, symbol)).count() == 1
    }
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
