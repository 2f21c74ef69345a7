//! Removes a root of a value with other atoms in it, by a power of both sides.

use super::guess::Guess;
use super::laws::sides_of;
use super::search::Search;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::Primitive;

/// |p − q| ≤ √(KL/2) becomes (p − q)² ≤ KL/2.
pub(super) fn by_power_of_both_sides(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    let (root, atom) = region.symbols.atoms_in(&goal.value).pop()?;
    let Primitive::Root(degree) = atom.function else { return None };
    let [with, without] = sides_of(&goal.value, root)?;
    let power = |side: &RationalFunction| (1..degree).fold(side.clone(), |all, _| all * side);
    let exponent = i64::from(with.as_polynomial()?.degree_in(root));
    let is_larger = guess.sign(region, &with)? == Relation::AtLeast;
    let [with, without] = [with, without].map(|side| if is_larger { side } else { -&side });
    let rooted = RationalFunction::variable(root).pow(exponent).ok()?;
    let factor = with.divide(&rooted).ok()?.normalised();
    let unrooted = power(&factor) * atom.argument.pow(exponent).ok()?;
    let [mut sides, mut powers] = [[with, without.clone()], [unrooted, power(&without)]];
    if !is_larger {
        sides.reverse();
        powers.reverse();
    }

    let [larger, smaller] = sides.map(|side| side.normalised());
    search.prove(region, &condition(&larger, Relation::AtLeast)?)?;
    region.dispose_of(&condition(&smaller, Relation::Less)?, goal, |it| it.establish(goal))?;
    let raised = condition(&(&powers[0] - &powers[1]).normalised(), goal.relation)?;
    search.prove(region, &raised)?;
    // The same difference, with the root in it.
    let direct = condition(&(power(&larger) - power(&smaller)).normalised(), goal.relation)?;
    let definition = power(&RationalFunction::variable(root)) - &atom.argument;
    let definition = condition(&definition.normalised(), Relation::Equal)?;
    let multiple = (&direct.value - &raised.value).divide(&definition.value).ok()?;
    region.by_pattern(&[raised.value, definition.value, multiple.normalised()], |u| {
        let sum = &u[0] + &u[1] * &u[2];
        vec![(u[0].clone(), goal.relation), (u[1].clone(), Relation::Equal), (sum, goal.relation)]
    })?;
    region.by_pattern(&[larger, smaller], |u| {
        vec![
            (u[0].clone(), Relation::AtLeast),
            (u[1].clone(), Relation::AtLeast),
            (power(&u[0]) - power(&u[1]), goal.relation),
            (&u[0] - &u[1], goal.relation),
        ]
    })
}
