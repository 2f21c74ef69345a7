//! Proves conditions on one variable.
//!
//! The range is cut at each point where an assumption or the goal is tight (`cutting`, `points`).
//! What is left is to show a function positive on a piece (`positive`). Intervals do that wherever
//! it stays away from 0. They fail near an end where it is 0, or has no value, or at infinity, and
//! there a `plan` is needed: a derivative (`monotone`), an equivalent inequality (`rewriting`),
//! another variable (`substitution`), or bounds on an atom (`bounding`). Floats (`survey`) show how
//! far from the end a plan will work.

mod angles;
mod bounding;
mod constants;
mod cutting;
mod eliminations;
mod factors;
mod identities;
mod monotone;
mod piece;
mod plan;
mod points;
mod positive;
mod replacement;
mod rewriting;
mod substitution;
mod survey;

use itertools::Itertools;

use self::piece::{Piece, Progress};
use crate::prove::algebra::Effort;
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

/// Proves a goal that depends on one variable, or on none.
pub(in crate::prove) fn on_line(region: &mut Region, goal: &Condition) -> Option<()> {
    let variables = region.symbols.variables_under(&goal.value);
    let variable = variables.into_iter().at_most_one().ok()?;
    let goal = &condition(&goal.value.normalised(), goal.relation)?.upright();
    region.show(goal, |region| {
        region.fallback = side_condition;
        let Some(variable) = variable else { return constants::of_constant(region, goal) };
        let piece = Piece::of(region, variable, Progress::start(positive::positive));
        cutting::on_range(region, &piece, goal)
    })
}

/// Within a proof on the line, each side condition is on the line too.
fn side_condition(region: &mut Region, goal: &Condition) -> Option<()> {
    on_line(region, goal).or_else(|| region.by_algebra(goal, Effort::Brief))
}
