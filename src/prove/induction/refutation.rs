//! Proves that a proposition fails at a point that is too far out to evaluate.

use std::sync::Arc;

use super::estimate::Assignment;
use super::inductor::Inductor;
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Name};
use super::samples::estimator;
use super::sandwich::Growths;
use super::setback::{Attempted, OrStuck, Setback};
use crate::number::Relation;
use crate::prove::derivation::Established;
use crate::{Limit, Rational, Result};

const DIGITS: Limit = Limit::new("the digits of a counterexample that is shown by a proof", 5000);
/// Conditions on n have mostly settled by then.
const SETTLED: i64 = 1000;
/// Bounds from a low level have short proofs, and those from a high one are tight.
const LEVELS: [i64; 3] = [4, 32, 256];

/// The comparisons that fail the goal if one of them is false.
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

/// Powers of ten, ever further apart.
fn far_points() -> impl Iterator<Item = Rational> {
    let digits = std::iter::successors(Some(3), |digits| Some(digits + 1 + digits / 200));
    digits
        .take_while(|&it| it <= DIGITS.most() as i64)
        .filter_map(|it| Rational::from(10).pow(it).ok())
}

impl Inductor<'_> {
    /// A point, with a proof that the hypotheses hold there and that the goal fails.
    pub(crate) fn refute(
        &mut self,
        proposition: &Proposition,
    ) -> Result<Option<(Assignment, Arc<Established>)>> {
        let [variable] = &proposition.context.variables[..] else { return Ok(None) };
        let mut point = None;
        let proof = self.certified(|this| {
            variable.is_whole.or_stuck()?;
            for failure in conjuncts(&proposition.goal).into_iter().map(denial) {
                let Ok(far) = this.far_point(&proposition.context, &variable.name, &failure) else {
                    continue;
                };
                let only = Context::default().with_range(
                    &variable.name,
                    &far.clone().into(),
                    Some(&far.clone().into()),
                );
                let goal = Assertion::All(
                    [proposition.context.hypotheses.clone(), vec![failure]].concat(),
                );
                point = Some(Assignment::from([(variable.name.clone(), far)]));
                return this.lemma(&only.claims(goal), &[]);
            }
            Err(Setback::Stuck)
        })?;
        Ok(point.zip(proof))
    }

    /// A point of the context at which the bounds on its series seem to make an assertion true.
    fn far_point(
        &mut self,
        context: &Context,
        name: &Name,
        assertion: &Assertion,
    ) -> Attempted<Rational> {
        let settled = context.trimmed(name, Relation::AtLeast, SETTLED);
        let assertion = self.rewritten_sides(&settled, assertion, &mut Vec::new())?;
        let mut growths = Growths::of(&assertion);
        for level in LEVELS {
            let Some(sandwich) = growths.at(level) else { continue };
            let assured = Assertion::All(
                [settled.hypotheses.clone(), vec![sandwich.assures(&assertion)]].concat(),
            );
            for far in far_points() {
                self.may_go_on()?;
                if estimator().truth(&assured, &[(name.clone(), far.clone())].into())
                    == Some(Some(true))
                {
                    return Ok(far);
                }
            }
        }
        Err(Setback::Stuck)
    }
}
