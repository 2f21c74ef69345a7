//! Removes a variable in which the function is concave: it is least at an end of the range.

use itertools::Itertools;

use super::anchors;
use super::arithmetic::sum;
use super::guess::Guess;
use super::subgoals::Search;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

pub(super) fn from_the_ends(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    guess: &Guess,
) -> Option<()> {
    let search = search.after_derivative();
    (!guess.is_blind()).then_some(())?;
    region.symbols.variables_under(&goal.value).into_iter().find_map(|variable| {
        let slope = region.inner_derivative(&goal.value, variable)?;
        let bend = condition(&region.inner_derivative(&slope, variable)?, Relation::AtMost)?;
        guess.allows(region, &bend).then_some(())?;
        region.with_part_of_work(|region| {
            region.show(goal, |region| {
                let ends = [Relation::AtLeast, Relation::AtMost]
                    .map(|side| end(search, region, (goal, guess), variable, side));
                let (low, high) = ends.into_iter().flatten().collect_tuple()?;
                let rising =
                    condition(&region.derivative(&goal.value, variable)?, Relation::AtLeast)?;
                region.dispose_of(&rising, goal, |region| {
                    descend(search, region, goal, &rising, variable, &low)
                })?;
                descend(search, region, goal, &rising.with(Relation::AtMost), variable, &high)
            })
        })
    })
}

/// An end of a variable's range, and the goal there.
struct End {
    place: RationalFunction,
    goal: Condition,
}

/// An end to which the variable stands in this relation, and at which the goal is proved.
fn end(
    search: Search,
    region: &mut Region,
    (goal, guess): (&Condition, &Guess),
    variable: usize,
    side: Relation,
) -> Option<End> {
    anchors::ends(region, variable).iter().find_map(|equation| {
        let place = anchors::solve(region, equation, variable)?;
        let order = condition(&(RationalFunction::variable(variable) - &place).normalised(), side)?;
        guess.allows(region, &order).then_some(())?;
        region.by_algebra(&order, Effort::Glance)?;
        let value = region.substitute(&goal.value, [(variable, place.clone())])?;
        let goal = condition(&value, goal.relation)?;
        search.prove(region, &goal).map(|()| End { place, goal })
    })
}

/// Goes downhill to an end. The slope is known at the start, and only gets steeper on the way.
fn descend(
    search: Search,
    region: &mut Region,
    goal: &Condition,
    slope: &Condition,
    variable: usize,
    end: &End,
) -> Option<()> {
    let own = RationalFunction::variable(variable);
    let is_rising = slope.relation == Relation::AtLeast;
    let up_to_start = |place| if is_rising { [place, own.clone()] } else { [own.clone(), place] };
    let steeper = |region: &mut Region, _: &Condition, moving: usize| {
        let ends = up_to_start(RationalFunction::variable(moving));
        let prove = |region: &mut Region, bend: &Condition, _| search.prove(region, bend);
        let fall =
            region.by_slope(&slope.value, variable, ends.each_ref(), Relation::AtMost, prove)?;
        sum(region, &slope.upright().value, &fall.upright().value).map(drop)
    };
    let ends = up_to_start(end.place.clone());
    let growth =
        region.by_slope(&goal.value, variable, ends.each_ref(), slope.relation, steeper)?;
    sum(region, &end.goal.value, &growth.upright().value).map(drop)
}
