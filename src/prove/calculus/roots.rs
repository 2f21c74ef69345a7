//! Removes powers of roots, and roots of values with other atoms in them.

use super::arithmetic::{raise, up_to_zero};
use super::guess::Guess;
use super::laws::sides_of;
use super::subgoals::Search;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::symbols::{Atom, Primitive};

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
    let power = |side: &RationalFunction| raise(side, degree.into());
    let is_larger = guess.sign(region, &with)? == Relation::AtLeast;
    let sides = if is_larger { [with, without] } else { [-&without, -&with] };
    let [larger, smaller] = sides.map(|side| side.normalised());
    search.prove(region, &condition(&larger, Relation::AtLeast)?)?;
    region.dispose_of(&condition(&smaller, Relation::Less)?, goal, |it| it.establish(goal))?;
    let raised = condition(&(power(&larger) - power(&smaller)).normalised(), goal.relation)?;
    Reduction::of(region, &raised)?.prove(search, region)?;
    region.by_pattern(&[larger, smaller], |u| {
        vec![
            (u[0].clone(), Relation::AtLeast),
            (u[1].clone(), Relation::AtLeast),
            (power(&u[0]) - power(&u[1]), goal.relation),
            (&u[0] - &u[1], goal.relation),
        ]
    })
}

/// A goal with x in the place of (√x)², and so on for each root.
pub(super) struct Reduction {
    /// The goal first. Each differs from the next by a multiple of a value that is 0.
    stages: Vec<Condition>,
    zeros: Vec<RationalFunction>,
}

impl Reduction {
    /// `None` if there is nothing to reduce.
    pub(super) fn of(region: &Region, goal: &Condition) -> Option<Self> {
        let mut reduction = Self { stages: vec![goal.clone()], zeros: Vec::new() };
        for index in (0..region.symbols.len()).rev() {
            let Some(Atom { function: Primitive::Root(degree), argument }) =
                region.symbols.atom(index)
            else {
                continue;
            };
            let value = &reduction.stages.last()?.value;
            let Some(polynomial) =
                value.as_polynomial().filter(|it| it.degree_in(index) >= *degree)
            else {
                continue;
            };
            let power = |n: u32| RationalFunction::variable(index).pow(n.into()).ok();
            let term = |n: u32| {
                let coefficient = RationalFunction::from(polynomial.coefficient_in(index, n));
                Some(coefficient * power(n % degree)? * argument.pow((n / degree).into()).ok()?)
            };
            let terms = (0..=polynomial.degree_in(index)).map(term).collect::<Option<Vec<_>>>()?;
            let reduced = RationalFunction::total(terms.into_iter()).normalised();
            reduction.stages.push(condition(&reduced, goal.relation)?);
            reduction.zeros.push((power(*degree)? - argument).normalised());
        }
        (!reduction.zeros.is_empty()).then_some(reduction)
    }

    pub(super) fn is_much_shorter(&self) -> bool {
        let length = |stage: &Condition| stage.value.parts().map_or(0, |(above, _)| above.len());
        2 * length(&self.stages[self.zeros.len()]) < length(&self.stages[0])
    }

    pub(super) fn prove(&self, search: Search, region: &mut Region) -> Option<()> {
        search.prove(region, self.stages.last()?)?;
        for (at, zero) in self.zeros.iter().enumerate().rev() {
            let [whole, reduced] = [&self.stages[at], &self.stages[at + 1]];
            let multiple = (&whole.value - &reduced.value).divide(zero).ok()?.normalised();
            up_to_zero(region, whole, &multiple, zero)?;
        }
        Some(())
    }
}
