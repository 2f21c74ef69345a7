//! The sign of a product, from the signs of its factors.

use super::arithmetic::product;
use super::guess::Guess;
use super::subgoals::Search;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::atoms::factored;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

pub(super) fn has_several(value: &RationalFunction) -> bool {
    factored(value).is_some_and(|(_, powers)| !matches!(powers[..], [] | [(_, 1)]))
}

fn is_negative(relation: Relation) -> bool {
    matches!(relation, Relation::Less | Relation::AtMost)
}

fn sign(is_negative: bool, is_strict: bool) -> Relation {
    match (is_negative, is_strict) {
        (false, false) => Relation::AtLeast,
        (false, true) => Relation::Greater,
        (true, false) => Relation::AtMost,
        (true, true) => Relation::Less,
    }
}

/// Each factor but the hardest has a fixed sign, or is split by its sign. That says which sign the
/// hardest must have.
pub(super) fn by_their_signs(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    let (constant, mut powers) = factored(&goal.value)?;
    powers.sort_by_key(|(factor, exponent)| {
        let size = factor.as_polynomial().map_or(0, |polynomial| polynomial.len());
        let is_open = *exponent > 0 && exponent % 2 != 0 && region.known_sign(factor).is_none();
        (is_open, !region.symbols.atoms_in(factor).is_empty(), size)
    });
    let mut signs = Vec::new();
    let mut is_turned = constant.is_negative();
    for (at, (factor, exponent)) in powers.iter().enumerate() {
        let is_strict = goal.relation == Relation::Greater || *exponent < 0;
        if exponent % 2 == 0 {
            if is_strict {
                search.prove(region, &condition(factor, Relation::NotEqual)?)?;
            }
            signs.push(is_strict.then_some(Relation::NotEqual));
            continue;
        }
        let known = region.known_sign(factor).filter(|&known| known != Relation::NotEqual);
        let relation = match known.or_else(|| guess.sign(region, factor)) {
            _ if at + 1 == powers.len() => sign(is_turned, is_strict),
            Some(relation) => sign(is_negative(relation), is_strict),
            None => return by_cases(search, region, goal, factor),
        };
        search.prove(region, &condition(factor, relation)?)?;
        is_turned ^= is_negative(relation);
        signs.push(Some(relation));
    }
    let factors = Vec::from_iter(powers.iter().map(|(factor, _)| factor.clone()));
    region.by_pattern(&factors, |letters| {
        let raised = letters.iter().zip(&powers).filter_map(|(u, (_, n))| u.pow(*n).ok());
        let whole = raised.fold(RationalFunction::from(constant.clone()), |all, u| all * u);
        let premises =
            letters.iter().zip(&signs).filter_map(|(u, sign)| Some((u.clone(), (*sign)?)));
        premises.chain([(whole, goal.relation)]).collect()
    })
}

fn by_cases(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    factor: &RationalFunction,
) -> Option<()> {
    for relation in [Relation::Greater, Relation::Less] {
        region.dispose_of(&condition(factor, relation)?, goal, |region| {
            by_their_signs(search, region, goal, &Guess::new(region))
        })?;
    }
    region.establish(goal)
}

/// Proves the goal by a method for its quotient by a divisor, whose sign must be fixed.
pub(super) fn after_dividing(
    search: Search,
    region: &mut Region,
    (goal, divisor): (&Condition, &RationalFunction),
    guess: &Guess,
    method: impl FnOnce(&mut Region, &Condition) -> Option<()>,
) -> Option<()> {
    let is_turned = match divisor.as_constant() {
        Some(constant) => constant.is_negative(),
        None => is_negative(guess.sign(region, divisor)?),
    };
    let divisor = if is_turned { (-divisor).normalised() } else { divisor.normalised() };
    let positive = condition(&divisor, Relation::Greater)?;
    search.prove(region, &positive)?;
    let quotient = condition(&region.divide(&goal.value, &divisor)?, goal.relation)?;
    region.show(&quotient, |region| method(region, &quotient))?;
    product(region, &divisor, &quotient.value).map(drop)
}

/// The coefficient of the highest power of a symbol.
pub(super) fn leading(value: &RationalFunction, symbol: usize) -> Option<RationalFunction> {
    let polynomial = value.as_polynomial()?;
    Some(polynomial.coefficient_in(symbol, polynomial.degree_in(symbol)).into())
}

pub(super) fn one() -> RationalFunction {
    RationalFunction::constant(1)
}
