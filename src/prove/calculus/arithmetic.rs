//! The signs of sums and products, from the signs that a region knows of their parts.

use crate::number::Field;
use crate::number::Relation::{self, AtLeast, AtMost, Equal, Greater, Less, NotEqual};
use crate::poly::RationalFunction;
use crate::prove::region::Region;
use crate::prove::signs::Condition;

/// The sum of two values that are known not to be negative. The region learns its sign.
pub(super) fn sum(
    region: &mut Region,
    a: &RationalFunction,
    b: &RationalFunction,
) -> Option<RationalFunction> {
    let [left, right] =
        [a, b].map(|part| if region.known_sign(part) == Some(Greater) { Greater } else { AtLeast });
    let total = if left == Greater { left } else { right };
    region.by_pattern(&[a.normalised(), b.normalised()], |u| {
        vec![(u[0].clone(), left), (u[1].clone(), right), (&u[0] + &u[1], total)]
    })?;
    Some((a + b).normalised())
}

fn sign_of_product(left: Option<Relation>, right: Option<Relation>) -> Option<Relation> {
    if left == Some(Equal) || right == Some(Equal) {
        return Some(Equal);
    }
    let pair = [left?, right?];
    let is_strict = pair.iter().all(|sign| matches!(sign, Greater | Less | NotEqual));
    let [left, right] = pair.map(|sign| matches!(sign, Less | AtMost));
    match (is_strict, left == right) {
        _ if pair.contains(&NotEqual) => is_strict.then_some(NotEqual),
        (true, true) => Some(Greater),
        (true, false) => Some(Less),
        (false, true) => Some(AtLeast),
        (false, false) => Some(AtMost),
    }
}

/// The product of two values whose signs are known. The region learns its sign.
pub(super) fn product(
    region: &mut Region,
    a: &RationalFunction,
    b: &RationalFunction,
) -> Option<RationalFunction> {
    let signs = [a, b].map(|part| region.known_sign(part));
    let sign = sign_of_product(signs[0], signs[1])?;
    region.by_pattern(&[a.normalised(), b.normalised()], |u| {
        let known = u.iter().zip(signs).filter_map(|(part, sign)| Some((part.clone(), sign?)));
        known.chain([(&u[0] * &u[1], sign)]).collect()
    })?;
    Some((a * b).normalised())
}

/// A whole power of a value whose sign is known, or an even power of any. The region learns its sign.
pub(super) fn power(
    region: &mut Region,
    base: &RationalFunction,
    exponent: i64,
) -> Option<RationalFunction> {
    let own = region.known_sign(base);
    let sign = match exponent % 2 {
        0 => sign_of_product(own, own).filter(|&sign| sign != NotEqual),
        _ => own,
    };
    let sign = sign.unwrap_or(if own == Some(NotEqual) { Greater } else { AtLeast });
    // The reciprocal comes first, so that the power need not be factored again.
    let turned =
        if exponent < 0 { region.divide(&Field::constant(1), base)? } else { base.clone() };
    let raised = turned.pow(exponent.abs()).ok()?.normalised();
    let positive = base.pow(exponent.abs()).ok()?;
    region.by_pattern(&[base.normalised()], |u| {
        let known = own.map(|own| (u[0].clone(), own));
        known.into_iter().chain([(raise(&u[0], exponent.unsigned_abs()), sign)]).collect()
    })?;
    if exponent < 0 {
        cancel(region, &raised, &positive)?;
    }
    Some(raised)
}

/// A positive power of a pattern's letter.
pub(super) fn raise(letter: &RationalFunction, exponent: u64) -> RationalFunction {
    (1..exponent).fold(letter.clone(), |all, _| all * letter)
}

/// Learns the sign of a value from that of its product with a multiplier that is not 0.
pub(super) fn cancel(
    region: &mut Region,
    value: &RationalFunction,
    multiplier: &RationalFunction,
) -> Option<()> {
    let (whole, part) = (region.known_sign(&(value * multiplier))?, region.known_sign(multiplier)?);
    let sign = sign_of_product(Some(whole), Some(part))?;
    region.by_pattern(&[value.normalised(), multiplier.normalised()], |u| {
        vec![(&u[0] * &u[1], whole), (u[1].clone(), part), (u[0].clone(), sign)]
    })
}

/// Learns the goal, which differs by a multiple of a known 0 from a value that is known to meet it.
pub(super) fn up_to_zero(
    region: &mut Region,
    goal: &Condition,
    multiple: &RationalFunction,
    zero: &RationalFunction,
) -> Option<()> {
    region.by_pattern(&[&goal.value, multiple, zero].map(RationalFunction::normalised), |u| {
        let other = &u[0] - &(&u[1] * &u[2]);
        vec![(u[2].clone(), Equal), (other, goal.relation), (u[0].clone(), goal.relation)]
    })
}

/// Learns any goal, where a condition and its opposite are both known.
pub(super) fn absurdly(region: &mut Region, both: &Condition, goal: &Condition) -> Option<()> {
    region.by_pattern(&[both.value.normalised(), goal.value.normalised()], |u| {
        let signs = [both.relation, both.relation.opposite()].map(|sign| (u[0].clone(), sign));
        signs.into_iter().chain([(u[1].clone(), goal.relation)]).collect()
    })
}
