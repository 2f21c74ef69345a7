//! The signs of constants: by intervals, or by algebra if they are 0.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{angles, identities};
use crate::Rational;
use crate::number::Relation;
use crate::poly::{Monomial, Polynomial, RationalFunction};
use crate::prove::algebra::Effort;
use crate::prove::atoms::POWER;
use crate::prove::calculus::boxes::positive_on;
use crate::prove::calculus::ranges::Side;
use crate::prove::calculus::spans::estimate;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::{Atom, Primitive};

/// Proves an upright goal without variables.
pub(super) fn of_constant(region: &mut Region, goal: &Condition) -> Option<()> {
    region.admit(&goal.value)?;
    if region.knows(goal) {
        return Some(());
    }
    let with_angles = |region: &mut Region, goal: &Condition| {
        angles::relate(region, &goal.value);
        constant_is_zero(region, goal)
    };
    if goal.relation.holds(Ordering::Equal)
        && estimate(&region.symbols, &goal.value).has_zero()
        && region.by_lemma(&[], &goal.with(Relation::Equal), with_angles).is_some()
    {
        return Some(());
    }
    let mut sides = Side::BOTH.into_iter().zip([Ordering::Greater, Ordering::Less]);
    sides.find_map(|(side, sign)| {
        goal.relation.holds(sign).then(|| positive_on(region, &[], &side.orient(&goal.value), 1))?
    })
}

fn constant_is_zero(region: &mut Region, goal: &Condition) -> Option<()> {
    identities::by_definitions(region, goal, constant_is_zero)
        .or_else(|| region.show(goal, |region| two_terms_cancel(region, &goal.value)))
        .or_else(|| region.show(goal, |region| logarithms_cancel(region, &goal.value)))
        .or_else(|| region.by_algebra(goal, Effort::Brief))
}

/// The logarithm of a product of roots and exponentials has a normal form, as the product has not.
fn two_terms_cancel(region: &mut Region, value: &RationalFunction) -> Option<()> {
    let terms = value.as_polynomial()?.terms().collect_array()?;
    let sides = terms.map(|(monomial, coefficient)| {
        let size = Polynomial::from(monomial.clone()).scale(&coefficient.abs());
        vec![(1, Atom::new(Primitive::Log, &size.into()))]
    });
    let law = region.law(sides)?;
    region.transfer(&law)
}

/// Such as log(√2 + 1) + log(√2 − 1), whose exponential the definition of the root reduces to 1.
fn logarithms_cancel(region: &mut Region, value: &RationalFunction) -> Option<()> {
    let (_, whole) = value.as_polynomial()?.primitive();
    let weighted = |(term, weight): (&Monomial, &Rational)| {
        let (index, 1) = term.powers().exactly_one().ok()? else { return None };
        let atom = region.symbols.atom(index).filter(|atom| atom.function == Primitive::Log)?;
        Some((weight.to_i64().filter(|weight| weight.abs() <= POWER)?, atom.clone()))
    };
    let terms = whole.terms().map(weighted).collect::<Option<_>>()?;
    let law = region.law([terms, Vec::new()])?;
    identities::by_definitions(
        region,
        &condition(&law.products, Relation::Equal)?,
        constant_is_zero,
    )?;
    region.transfer(&law)
}
