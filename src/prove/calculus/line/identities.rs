//! Identities that the normal form of the atoms does not show.

use super::eliminations::eliminations;
use super::piece::Piece;
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::calculus::arithmetic::{product, up_to_zero};
use crate::prove::calculus::ranges::{End, Side};
use crate::prove::region::{Ground, Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::Primitive;

/// A multiple of an atom's defining equation that lowers the atom's degree in a value, as with
/// r² − x for r = √x: the multiplier, and the side of the equation that is 0.
pub(super) fn reduction(
    region: &Region,
    value: &RationalFunction,
) -> Option<[RationalFunction; 2]> {
    let polynomial = value.as_polynomial()?;
    region.facts.iter().rev().find_map(|(fact, ground)| {
        let (&Ground::Defines(atom), Relation::Equal) = (ground, fact.relation) else {
            return None;
        };
        let (zero, _) = fact.value.parts().ok()?;
        let degree = zero.degree_in(atom);
        // Of sin² + cos² = 1, it is the cosine that goes.
        let is_sine = region.symbols.atom(atom)?.function == Primitive::Sin;
        (!is_sine || degree == 1 || zero.degree_in(atom + 1) == 0).then_some(())?;
        let lower = |term: &Monomial| {
            Some(term.with_exponent(atom, term.exponent(atom).checked_sub(degree)?))
        };
        let terms = polynomial.terms().filter_map(|(term, c)| Some((lower(term)?, c.clone())));
        let multiple = Polynomial::from_iter(terms);
        (!multiple.is_zero()).then(|| [multiple.into(), fact.value.normalised()])
    })
}

/// Lets a method prove the goal with its denominator cleared, or else with one degree lowered.
pub(super) fn by_definitions(
    region: &mut Region,
    goal: &Condition,
    method: impl FnOnce(&mut Region, &Condition) -> Option<()>,
) -> Option<()> {
    region.work.spend(1)?;
    let numerator = RationalFunction::from(goal.value.parts().ok()?.0.clone());
    if goal.value.as_polynomial().is_none() && goal.relation == Relation::Equal {
        let cleared = condition(&numerator, Relation::Equal)?;
        region.show(&cleared, |region| method(region, &cleared))?;
        let reciprocal = goal.value.divide(&numerator).ok()?;
        return product(region, &numerator, &reciprocal.normalised()).map(drop);
    }
    let [multiple, zero] = reduction(region, &goal.value)?;
    let reduced = condition(&(&goal.value - &(&multiple * &zero)).normalised(), goal.relation)?;
    region.show(&reduced, |region| method(region, &reduced))?;
    up_to_zero(region, goal, &multiple, &zero)
}

/// Shows that a function is 0 throughout a piece: it is so at one point, and has no slope.
pub(super) fn vanishes(region: &mut Region, piece: &Piece, value: &RationalFunction) -> Option<()> {
    let goal = &condition(value, Relation::Equal)?;
    if !piece.moves(region, value) {
        return region.establish(goal);
    } else if value.as_polynomial().is_none() || reduction(region, value).is_some() {
        return by_definitions(region, goal, |region, goal| vanishes(region, piece, &goal.value));
    }
    let piece = &piece.on_trust()?;
    let divisor = eliminations(region, piece, value).into_iter().next()?.divisor;
    let function = region.divide(value, &divisor)?;
    without_slope(region, piece, &function)?;
    product(region, &function, &divisor).map(drop)
}

/// The same, for a function that is differentiated as it stands.
pub(super) fn without_slope(
    region: &mut Region,
    piece: &Piece,
    function: &RationalFunction,
) -> Option<()> {
    let goal = &condition(function, Relation::Equal)?;
    let anchor = End::new(region, &piece.middle()?.into(), true);
    let on_side = |region: &mut Region, side| {
        let at_anchor = region.substitute(function, [(piece.variable, anchor.value.clone())])?;
        region.establish(&condition(&at_anchor, Relation::Equal)?)?;
        let part = piece.with_end(side, anchor.clone());
        part.compare_with_end(region, function, side, Relation::Equal, |inner, piece, slope| {
            vanishes(inner, piece, &slope.value)
        })?;
        up_to_zero(region, goal, &Field::constant(1), &at_anchor)
    };
    region.show(goal, |region| {
        let above = anchor.bounding(&piece.x(), Side::Low)?;
        region.dispose_of(&above, goal, |region| on_side(region, Side::Low))?;
        on_side(region, Side::High)
    })
}
