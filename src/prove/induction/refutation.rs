//! Proves that a proposition fails at a point that is too far out to evaluate.

use std::sync::Arc;

use super::inductor::Inductor;
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Name, Quantity};
use super::samples::{LISTED_DIGITS, power_of_ten};
use super::sandwich::Growths;
use super::setback::{Attempted, OrStuck, Setback};
use crate::number::Relation;
use crate::prove::derivation::Established;
use crate::{Limit, Rational, Result};

const DIGITS: Limit =
    Limit::new("the digits of a counterexample that is shown by a proof", 100_000_000_000);
/// Conditions on n have mostly settled by then.
const SETTLED: i64 = 100;
/// Bounds from a low level have short proofs, and those from a high one are tight.
const LEVELS: [i64; 3] = [2, 32, 256];

/// One in so many powers of ten is tried at first.
const COARSE: usize = 6;

/// Where a variable is a power of ten.
pub(crate) struct FarPoint {
    pub(crate) variable: Name,
    pub(crate) digits: i64,
}

impl FarPoint {
    /// Unless it is too long to write out.
    pub(crate) fn value(&self) -> Option<Rational> {
        power_of_ten(self.digits).as_number().cloned()
    }
}

/// The conditions that must all hold, from left to right.
fn conjuncts(goal: &Assertion) -> Vec<&Assertion> {
    match goal {
        Assertion::All(members) => members.iter().flat_map(conjuncts).collect(),
        _ => vec![goal],
    }
}

fn denial(assertion: &Assertion) -> Assertion {
    match assertion {
        Assertion::Compare(left, relation, right) => left.compared(relation.opposite(), right),
        _ => Assertion::Not(assertion.clone().into()),
    }
}

impl Inductor<'_> {
    /// A point, with a proof that the hypotheses hold there and that the goal fails.
    pub(crate) fn refute(
        &mut self,
        proposition: &Proposition,
    ) -> Result<Option<(FarPoint, Arc<Established>)>> {
        let mut point = None;
        let proof = self.certified(|this| {
            let (FarPoint { variable, digits }, failure) =
                this.far_failure(proposition, LEVELS.len())?;
            let goal = Assertion::All([proposition.context.hypotheses.clone(), failure].concat());
            let value = power_of_ten(digits);
            // A series can be printed only with a name as its argument.
            let needs_name = goal
                .descendants()
                .filter_map(Quantity::as_series)
                .any(|it| !it.arguments.is_empty());
            let counterexample = match needs_name {
                true => Context::default().with_range(&variable, &value, Some(&value)).claims(goal),
                false => {
                    Context::default().claims(goal.substituted(&[(variable.clone(), value)].into()))
                }
            };
            point = Some(FarPoint { variable, digits });
            this.lemma(&counterexample, &[])
        })?;
        Ok(point.zip(proof))
    }

    /// A point at which the bounds on the goal's series seem to make it false, and how. It tries
    /// so many levels.
    pub(super) fn far_failure(
        &mut self,
        Proposition { context, goal }: &Proposition,
        levels: usize,
    ) -> Attempted<(FarPoint, Vec<Assertion>)> {
        let variable = context.endless().or_stuck()?;
        let settled = context.trimmed(variable, Relation::AtLeast, SETTLED);
        let conjuncts = conjuncts(goal);
        for (at, failure) in conjuncts.iter().copied().map(denial).enumerate() {
            let Ok(normal) = self.rewritten_sides(&settled, &failure, &mut Vec::new()) else {
                continue;
            };
            if let Some(digits) = far_digits(&settled, &normal, &LEVELS[..levels]) {
                // What is read before the part that fails must have a value.
                let earlier = conjuncts[..at]
                    .iter()
                    .flat_map(|it| it.sides())
                    .filter(|it| !it.parts().is_empty());
                let defined = earlier.map(|side| side.compared(Relation::Equal, side));
                return Ok((
                    FarPoint { variable: variable.clone(), digits },
                    defined.chain([failure]).collect(),
                ));
            }
        }
        Err(Setback::Stuck)
    }
}

fn far_digits(context: &Context, assertion: &Assertion, levels: &[i64]) -> Option<i64> {
    let mut growths = Growths::of(assertion);
    let all = std::iter::successors(Some(3), |digits| Some(digits + 1 + digits / 16));
    let (listed, beyond): (Vec<_>, Vec<_>) =
        all.take_while(|&it| it <= DIGITS.most() as i64).partition(|&it| it <= LISTED_DIGITS);
    let levels = if growths.is_empty() { &levels[..1] } else { levels };
    itertools::iproduct!([(listed, false), (beyond, true)], levels).find_map(
        |((points, is_plain), &level)| {
            let assured = growths.at(level, is_plain)?.assures(assertion);
            let is_true =
                |digits: &&i64| context.at_digits(&assured, **digits) == Some(Some(Some(true)));
            // Most claims are true, and a few points show that there is nothing to find.
            let coarse = points.iter().rev().step_by(COARSE).rev().find(is_true)?;
            points.iter().skip_while(|&it| 3 * it < *coarse).find(is_true).copied()
        },
    )
}
