//! Uses of the fact that exp and log increase: on both sides of a goal, and between atoms.

use itertools::Itertools;

use super::factors::{after_dividing, leading, one};
use super::guess::Guess;
use super::subgoals::Search;
use crate::number::{Field, Relation};
use crate::poly::{Monomial, RationalFunction};
use crate::prove::algebra::Effort;
use crate::prove::atoms::Law;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::{Atom, Primitive};

/// With more atoms than this, they are not compared in pairs.
const PAIRED_ATOMS: usize = 8;

/// Learns how the atoms compare, where their arguments plainly do, and the other way round.
pub(super) fn learn_orders(region: &mut Region, goal: &Condition, guess: &Guess) {
    let assumptions = Vec::from_iter(region.assumptions().cloned());
    let under = assumptions.iter().chain([goal]).flat_map(|fact| region.symbols.under(&fact.value));
    let atoms = under.sorted().dedup().filter_map(|index| region.symbols.atom(index).cloned());
    let atoms =
        atoms.filter(|atom| matches!(atom.function, Primitive::Exp | Primitive::Log)).collect_vec();
    if atoms.is_empty() {
        return;
    }
    for assumption in &assumptions {
        if let Some(law) = exponentiated(region, &assumption.value) {
            region.transfer(&law);
        }
    }
    let mut laws = Vec::new();
    for (at, atom) in atoms.iter().enumerate() {
        let earlier = if atoms.len() <= PAIRED_ATOMS { &atoms[..at] } else { &[] };
        let alike = earlier.iter().filter(|other| other.function == atom.function);
        for other in [Vec::new()].into_iter().chain(alike.map(|other| vec![(1, other.clone())])) {
            laws.extend(
                region.law([vec![(1, atom.clone())], other]).map(|law| (law, atom.function)),
            );
        }
    }
    // An order passes from arguments out to atoms. It can pass inwards only from an assumption.
    let is_assumed =
        assumptions.iter().any(|fact| !region.symbols.atoms_in(&fact.value).is_empty());
    let inwards =
        laws.iter().rev().filter(|_| is_assumed).map(|(law, f)| (law, *f == Primitive::Exp));
    let outwards = laws.iter().map(|(law, function)| (law, *function == Primitive::Log));
    for (law, is_from_products) in inwards.chain(outwards) {
        let from = if is_from_products { &law.products } else { &law.logarithms };
        if glance_at_sign(region, from, guess).is_some() {
            region.transfer(law);
        }
    }
}

fn glance_at_sign(region: &mut Region, value: &RationalFunction, guess: &Guess) -> Option<()> {
    let sign = condition(value, Relation::Greater)?;
    if region.known_sign(value) == Some(Relation::Equal) {
        return Some(());
    }
    let pairs = [[Relation::Greater, Relation::AtLeast], [Relation::Less, Relation::AtMost]];
    pairs.into_iter().find_map(|[strict, weak]| {
        guess.allows(region, &sign.with(weak)).then_some(())?;
        let mut glance = |relation| region.by_algebra(&sign.with(relation), Effort::Glance);
        glance(strict).or_else(|| glance(weak))
    })
}

/// The law whose logarithms add up to a positive multiple of the value, if it needs no new atom
/// but a constant.
pub(super) fn exponentiated(region: &mut Region, value: &RationalFunction) -> Option<Law> {
    let constant = value.as_polynomial().map(|own| own.coefficient(&Monomial::default()));
    let constant = RationalFunction::from(constant.unwrap_or_default());
    if let Some((_, side)) = region.exponent_in_atoms(value) {
        return region.law([side, Vec::new()]);
    }
    let (weight, mut side) = region.exponent_in_atoms(&(value - &constant))?;
    side.push((weight, Atom::new(Primitive::Exp, &constant)));
    region.law([side, Vec::new()])
}

/// 2·log(x + y) ≥ log(4·x·y) becomes (x + y)² ≥ 4·x·y.
pub(super) fn by_exp_of_both_sides(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    let search = search.after_law()?;
    let atoms = region.symbols.atoms_in(&goal.value);
    let (logarithm, _) = atoms.iter().rfind(|(_, atom)| atom.function == Primitive::Log)?;
    let coefficient = leading(&goal.value, *logarithm)?;
    let divisor = if coefficient.as_constant().is_some() { one() } else { coefficient };
    exponentiated(&mut region.scope(), &goal.value.divide(&divisor).ok()?)?;
    after_dividing(search, region, (goal, &divisor), guess, |region, goal| {
        let law = exponentiated(region, &goal.value)?;
        search.prove(region, &condition(&law.products, goal.relation)?)?;
        region.transfer(&law)
    })
}

/// A polynomial as the terms with a symbol less the others, if the symbol has one power only.
pub(super) fn sides_of(value: &RationalFunction, symbol: usize) -> Option<[RationalFunction; 2]> {
    let polynomial = value.as_polynomial()?;
    let powers = [0, polynomial.degree_in(symbol)];
    let without = polynomial.coefficient_in(symbol, 0);
    let is_pure = polynomial.terms().all(|(term, _)| powers.contains(&term.exponent(symbol)));
    is_pure.then(|| [(polynomial - &without).into(), (-&without).into()])
}

/// The [sides](sides_of) for each exponential, those with the longest exponents first.
pub(super) fn two_sides(region: &Region, value: &RationalFunction) -> Vec<[RationalFunction; 2]> {
    let length = |atom: &Atom| {
        let numerator = atom.argument.parts().map(|(numerator, _)| numerator);
        numerator.map_or(0, |own| own.terms().map(|(term, _)| term.degree().pow(2)).sum())
    };
    let atoms = region.symbols.atoms_in(value).into_iter();
    let powers = atoms.filter(|(_, atom)| atom.function == Primitive::Exp);
    let in_order = powers.sorted_by_key(|(_, atom)| length(atom)).rev();
    in_order.filter_map(|(symbol, _)| sides_of(value, symbol)).collect()
}

/// The law that compares two positive values by their logarithms.
pub(super) fn between(region: &mut Region, sides: &[RationalFunction; 2]) -> Option<Law> {
    region.law(sides.each_ref().map(|side| vec![(1, Atom::new(Primitive::Log, side))]))
}

/// [`by_log_of_both_sides`], if an exponent is not linear. A derivative would only lengthen such
/// an exponential.
pub(super) fn of_curved_exponent(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    has_curved_exponent(region, goal).then(|| by_log_of_both_sides(search, region, goal, guess))?
}

pub(super) fn of_straight_exponent(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    (!has_curved_exponent(region, goal))
        .then(|| by_log_of_both_sides(search, region, goal, guess))?
}

fn has_curved_exponent(region: &Region, goal: &Condition) -> bool {
    region.symbols.atoms_in(&goal.value).iter().any(|(_, atom)| {
        atom.function == Primitive::Exp
            && atom.argument.as_polynomial().is_none_or(|own| own.degree() > 1)
    })
}

/// exp(−2·n·ε²) ≤ δ becomes −2·n·ε² ≤ log(δ).
fn by_log_of_both_sides(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    let search = search.after_law()?;
    two_sides(region, &goal.value).into_iter().take(3).find_map(|[with, without]| {
        let [larger, smaller] = match guess.sign(region, &with)? {
            Relation::AtLeast => [with, without],
            _ => [(-&without).normalised(), (-&with).normalised()],
        };
        let by_logarithms = |region: &mut Region| {
            search.prove(region, &condition(&larger, Relation::Greater)?)?;
            let trivial = condition(&smaller, Relation::AtMost)?;
            region.dispose_of(&trivial, goal, |region| region.establish(goal))?;
            let law = between(region, &[larger.clone(), smaller.clone()])?;
            search.prove(region, &condition(&law.logarithms, goal.relation)?)?;
            region.transfer(&law)
        };
        region.with_part_of_work(|region| region.show(goal, by_logarithms))
    })
}
