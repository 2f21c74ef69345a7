//! The sign of a product, from the signs of its factors.

use super::piece::Piece;
use super::survey::Survey;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::atoms::factored;
use crate::prove::calculus::arithmetic::{power, product};
use crate::prove::calculus::ranges::Side;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

/// Whether a value has several factors, counting those of its denominator.
pub(super) fn is_product(value: &RationalFunction) -> bool {
    factored(value).is_some_and(|(_, factors)| !matches!(factors[..], [(_, 1)]))
}

/// Finds and proves the sign of each factor, none of which is 0 on the piece.
pub(super) fn by_factors(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
) -> Option<()> {
    let (constant, factors) = factored(value)?;
    let multiply = |all: RationalFunction, (factor, exponent): &(RationalFunction, i64)| {
        if !matches!(region.known_sign(factor), Some(Relation::Greater | Relation::Less)) {
            let turn = Survey::new(region, piece, factor)?.turn(Side::Low);
            piece.positive(region, &turn.orient(factor))?;
        }
        let power = power(region, factor, *exponent)?;
        product(region, &all, &power)
    };
    factors.iter().try_fold(constant.into(), multiply).map(drop)
}

/// Shows that a value is not negative by setting a square aside, whose zeros then need no formula.
pub(super) fn with_squares(
    region: &mut Region,
    piece: &Piece,
    value: &RationalFunction,
    method: fn(&mut Region, &Piece, &Condition) -> Option<()>,
) -> Option<()> {
    let (_, factors) = factored(value)?;
    let (factor, exponent) = factors.into_iter().find(|(_, exponent)| *exponent > 1)?;
    let even = exponent - exponent % 2;
    let square = power(region, &factor, even)?;
    let rest = condition(
        &(value * &factor.pow(-1).ok()?.pow(even).ok()?).normalised(),
        Relation::AtLeast,
    )?;
    region.show(&rest, |region| method(region, piece, &rest))?;
    product(region, &rest.value, &square).map(drop)
}
