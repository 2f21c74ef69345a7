//! Sets of signs, with a bit for each.

use super::*;

pub(super) type Signs = u8;
pub(super) const NEGATIVE: Signs = 1;
pub(super) const ZERO: Signs = 2;
pub(super) const POSITIVE: Signs = 4;
pub(super) const ANY: Signs = 7;

/// The relations, in the order of their sets 1 to 6.
pub(super) const RELATIONS: &[&str] = &["<", "=", "<=", ">", "distinct", ">="];

/// The signs of left − right at which a relation holds.
pub(super) fn of(relation: &str) -> Signs {
    1 + RELATIONS.iter().position(|&known| known == relation).expect("a relation") as Signs
}

pub(super) fn sign(value: &Number) -> Signs {
    [NEGATIVE, ZERO, POSITIVE][(1 + value.numer().cmp(&BigInt::ZERO) as i8) as usize]
}

pub(super) fn negated(signs: Signs) -> Signs {
    signs & ZERO | (signs & NEGATIVE) << 2 | signs >> 2
}
