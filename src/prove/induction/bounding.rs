//! Proves an inequality by bounds on its series, where an induction on it alone would fail.
//!
//! That Σ 1/i² ≤ 2 at n − 1 says nothing about n. But Σ 1/i² ≤ 2 − 1/n has a proof by induction.

use itertools::Itertools;

use super::elimination::{Weights, quotient_in};
use super::inductor::{Inductor, Proved};
use super::plan::{Instance, Margin, Plan};
use super::proposition::{Context, Proposition, Variable};
use super::quantity::{Assertion, Fold, Form, Name, Quantity, Series};
use super::ring::Ring;
use super::sandwich::{Growths, SIDES, Sandwich};
use super::setback::{Attempted, OrStuck, Setback};
use super::stretch::stretch;
use crate::number::Relation;
use crate::poly::Operator;

/// Bounds start at one of these. A later start makes them tighter, and the proof longer.
const LEVELS: [i64; 9] = [1, 2, 4, 8, 16, 32, 64, 128, 256];
/// The levels that are tried, of those that seem to be enough.
const TRIES: usize = 2;

/// Whether no series stands in a function or a divisor.
fn is_polynomial_in_series(quantity: &Quantity) -> bool {
    match quantity.form() {
        Form::Binary(Operator::Divide, above, below) => {
            is_polynomial_in_series(above) && !below.has_series()
        }
        Form::Binary(..) => quantity.parts().into_iter().all(is_polynomial_in_series),
        Form::Call("^", parts)
            if parts[1].as_number().is_some_and(|it| it.is_integer() && it.is_positive()) =>
        {
            is_polynomial_in_series(&parts[0])
        }
        Form::Series(_) => true,
        _ => !quantity.has_series(),
    }
}

impl Inductor<'_> {
    pub(super) fn by_bounds(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        let mut growths = Growths::of(goal);
        (!growths.is_empty()).or_stuck()?;
        let is_far = context.variables.is_empty()
            && goal.descendants().filter_map(Quantity::as_series).any(|it| it.to.has_sequence());
        let stretch = stretch(proposition);
        let mut tries = 0;
        for level in LEVELS {
            self.may_go_on()?;
            let Some(sandwich) = growths.at(level, is_far) else { continue };
            let outcome = match (sandwich.threshold(context, goal), &stretch) {
                (Some(count), _) => self.beyond(proposition, count, |this, inside| {
                    match goal.excess().is_some_and(|(excess, _)| is_polynomial_in_series(&excess))
                    {
                        true => this.substituting(inside, hints, &sandwich),
                        false => this.assuming(goal, &sandwich),
                    }
                }),
                (None, Some(stretch)) => {
                    match self.by_stretch(proposition, hints, stretch, &sandwich) {
                        Some(outcome) => outcome,
                        None => continue,
                    }
                }
                (None, None) => continue,
            };
            tries += 1;
            if outcome.is_ok() || tries == TRIES {
                return outcome;
            }
        }
        Err(Setback::Stuck)
    }

    /// Sets some first cases apart, and follows a plan for the rest.
    pub(super) fn beyond(
        &mut self,
        proposition: &Proposition,
        count: i64,
        plan: impl FnOnce(&mut Self, &Proposition) -> Attempted<Plan>,
    ) -> Proved {
        let Proposition { context, goal } = proposition;
        let first = context.wholes().next();
        let inside =
            first.map_or(context.clone(), |name| context.trimmed(name, Relation::AtLeast, count));
        let plan = plan(self, &inside.claims(goal.clone()))?;
        self.follow(
            proposition,
            &Plan { margins: Vec::from_iter(first.map(|name| Margin::first(name, count))), ..plan },
        )
    }

    /// An induction that does not count among those that wait for it.
    pub(super) fn apart(&mut self, lemma: &Proposition, hints: &[Instance], name: &Name) -> Proved {
        let inductions = std::mem::take(&mut self.inductions);
        let proof =
            self.remembered(lemma, |this| this.by_elimination(lemma, hints, name, Weights::Plain));
        self.inductions = inductions;
        proof
    }

    /// The lemma that bounds a series on one side, at its upper end.
    fn bound(&mut self, sandwich: &Sandwich, series: &Series, side: usize) -> Attempted<Instance> {
        let (growth, bounds) = sandwich.find(series).or_stuck()?;
        let goal = Quantity::from(growth.series.clone()).compared(SIDES[side], &bounds[side]);
        let lemma = Context::default()
            .with_range(&growth.variable, &sandwich.level.into(), None)
            .claims(goal);
        let hint = self.integral_test(&lemma, &growth.series, &growth.variable).ok();
        let proof = self.apart(&lemma, hint.as_slice(), &growth.variable)?;
        Ok(Instance::of(&proof).at(&growth.variable, &series.to))
    }

    /// That a bound on a sum changes between x and a y just before it as x − y times the term at x
    /// does. With a logarithm in a logarithm, this is easier to prove than its case y = x − 1.
    fn integral_test(
        &mut self,
        lemma: &Proposition,
        series: &Series,
        name: &Name,
    ) -> Attempted<Instance> {
        let Assertion::Compare(_, relation, bound) = &lemma.goal else {
            return Err(Setback::Stuck);
        };
        let is_log = |part: &Quantity| matches!(part.form(), Form::Call("log", _));
        let is_nested = |part: &Quantity| is_log(part) && part.parts().into_iter().any(is_log);
        (series.summand.fold == Fold::Sum && bound.descendants().into_iter().any(is_nested))
            .or_stuck()?;
        let names = ["x", "y"].map(Name::from);
        let [x, y] = names.each_ref().map(Quantity::variable);
        let context = Context {
            variables: names.clone().map(|name| Variable { name, is_whole: false }).into(),
            hypotheses: vec![
                x.compared(
                    Relation::AtLeast,
                    &lemma.context.end(name, Relation::AtLeast).or_stuck()?.plus(1),
                ),
                y.compared(Relation::AtLeast, &x.plus(-1)),
                y.compared(Relation::AtMost, &x),
            ],
        };
        let change = bound.at(name, &x) - bound.at(name, &y);
        let goal = ((&x - &y) * series.term_at(&x)).compared(*relation, &change);
        let values = names.into_iter().zip([0, -1].map(|step| Quantity::variable(name).plus(step)));
        Ok(Instance { lemma: self.lemma(&context.claims(goal), &[])?, values: values.collect() })
    }

    /// Leaves it to the prover for real numbers, which is given both bounds on each series.
    fn assuming(&mut self, goal: &Assertion, sandwich: &Sandwich) -> Attempted<Plan> {
        let series =
            goal.descendants().filter_map(Quantity::as_series).unique().cartesian_product(0..2);
        Ok(Plan::citing(
            &series
                .filter_map(|(series, side)| self.bound(sandwich, series, side).ok())
                .collect_vec(),
        ))
    }

    /// Puts for each series the bound that is worse for the goal.
    fn substituting(
        &mut self,
        Proposition { context, goal }: &Proposition,
        hints: &[Instance],
        sandwich: &Sandwich,
    ) -> Attempted<Plan> {
        let (excess, relation) = goal.excess().or_stuck()?;
        let mut ring = Ring::generic(context);
        let mut rest = ring.value(&excess)?;
        let mut plan = Plan::default();
        for index in rest.variables() {
            let total = ring.generators[index].quantity.clone();
            let Some((series, (growth, bounds))) =
                total.as_series().and_then(|it| Some((it, sandwich.find(it)?)))
            else {
                continue;
            };
            let mut sides = (0..2).filter_map(|side| {
                let bound =
                    total.compared(SIDES[side], &bounds[side].at(&growth.variable, &series.to));
                let slack = ring.value(&bound.excess()?.0).ok()?;
                let weight = quotient_in(&rest, &slack, index).ok()?;
                let spelt = ring.tidy(&weight).ok()?;
                let sign = spelt.to_zero(Relation::AtLeast);
                let is_worse = context.seems(&sandwich.assures(&sign));
                is_worse.then(|| (side, (&rest - &(weight * slack)).normalised(), spelt, sign))
            });
            let (side, left, weight, sign) = sides.next().or_stuck()?;
            rest = left;
            if weight.has_sequence() {
                plan.citations
                    .push(Instance::of(&self.lemma(&context.claims(sign), hints)?).cited(None));
            }
            plan.citations.push(self.bound(sandwich, series, side)?.cited(Some(weight)));
        }
        let rest = ring.tidy(&rest)?;
        rest.descendants()
            .into_iter()
            .filter_map(Quantity::as_series)
            .all(|it| sandwich.find(it).is_none())
            .or_stuck()?;
        let lemma = self.lemma(&context.claims(rest.to_zero(relation)), hints)?;
        plan.citations.push(Instance::of(&lemma).cited(Some(1.into())));
        Ok(plan)
    }
}
