//! Proves an inequality by bounds on its series, where an induction on it alone would fail.
//!
//! That Σ 1/i² ≤ 2 at n − 1 says nothing about n. But Σ 1/i² ≤ 2 − 1/n has a proof by induction.

use itertools::Itertools;

use super::elimination::quotient_in;
use super::estimate::{Assignment, BETWEEN};
use super::growth::Growth;
use super::inductor::{Inductor, Proved};
use super::plan::{Instance, Margin, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Form, Quantity, Series};
use super::ring::Ring;
use super::samples::estimator;
use super::setback::{Attempted, OrStuck, Setback};
use crate::Rational;
use crate::number::Relation;

pub(super) const LEVELS: [i64; 9] = [1, 2, 4, 8, 16, 32, 64, 128, 256];
/// Past this level, a sum of irrational terms has too many atoms.
const IRRATIONAL_LEVEL: i64 = 32;
/// The levels that are tried, of those that seem to be enough.
const TRIES: usize = 2;
const SIDES: [Relation; 2] = [Relation::AtLeast, Relation::AtMost];

/// The series of an assertion whose growth has been guessed.
pub(super) struct Growths(Vec<Growth>);

/// Bounds on some series, from a level on.
pub(super) struct Sandwich<'a> {
    level: i64,
    bounds: Vec<(&'a Growth, [Quantity; 2])>,
}

fn as_series(quantity: &Quantity) -> Option<&Series> {
    if let Form::Series(series) = quantity.form() { Some(series) } else { None }
}

/// It has no value where intervals cannot tell.
fn certainly(assertion: Assertion) -> Assertion {
    Quantity::from(Form::If(assertion, 1.into(), 0.into())).compared(Relation::Equal, &1.into())
}

impl Growths {
    pub(super) fn of(assertion: &Assertion) -> Self {
        let series =
            assertion.descendants().filter_map(as_series).unique_by(|it| (&it.summand, &it.from));
        Self(series.filter_map(Growth::of).collect())
    }

    pub(super) fn at(&mut self, level: i64) -> Option<Sandwich<'_>> {
        let bound = |growth: &mut Growth| {
            let has_started = *growth.series.from.as_number()? <= level.into();
            (has_started && (level <= IRRATIONAL_LEVEL || growth.is_rational()))
                .then(|| growth.bounds(level))?
        };
        let bounds: Vec<_> = self.0.iter_mut().map(bound).collect::<Option<_>>()?;
        Some(Sandwich { level, bounds: self.0.iter().zip(bounds).collect() })
    }
}

impl Sandwich<'_> {
    fn find(&self, series: &Series) -> Option<&(&Growth, [Quantity; 2])> {
        self.bounds
            .iter()
            .find(|(growth, _)| series.between(&series.from, &growth.series.to) == growth.series)
    }

    fn hull(&self, quantity: &Quantity) -> Quantity {
        match as_series(quantity).and_then(|series| Some((series, self.find(series)?))) {
            Some((series, (growth, bounds))) => {
                Quantity::call(BETWEEN, bounds.clone()).at(&growth.variable, &series.to)
            }
            None => quantity.with_parts(&mut |part| self.hull(part)),
        }
    }

    /// That the bounds apply, and that the assertion is true all the way between them.
    pub(super) fn assures(&self, assertion: &Assertion) -> Assertion {
        let bounded =
            assertion.descendants().filter_map(as_series).filter(|it| self.find(it).is_some());
        let apply = bounded.map(|series| series.to.compared(Relation::AtLeast, &self.level.into()));
        certainly(Assertion::All(
            apply.chain([assertion.with_sides(&mut |side| self.hull(side))]).collect(),
        ))
    }

    /// The first cases that must be left out for the bounds to seem enough.
    fn threshold(&self, context: &Context, assertion: &Assertion) -> Option<i64> {
        let assured = self.assures(assertion);
        let Some(name) = context.wholes().next() else {
            return context.seems(&assured).then_some(0);
        };
        if context.variables.len() == 1 && context.end(name, Relation::AtMost).is_none() {
            let far = (3..12).map(|digits| {
                Assignment::from([(name.clone(), Rational::from(10_i64.pow(digits)))])
            });
            let has_others = assured.descendants().any(Quantity::is_sequence);
            let applies = Assertion::Not(Assertion::All(context.hypotheses.clone()).into());
            let assured = Assertion::Any(vec![applies, assured.clone()]);
            far.into_iter()
                .all(|at| {
                    estimator().truth(&assured, &at).map_or(has_others, |it| it == Some(true))
                })
                .then_some(())?;
        }
        context.threshold(name, &assured).filter(|count| *count <= 2 * self.level + 8)
    }
}

impl Inductor<'_> {
    pub(super) fn by_bounds(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        let mut growths = Growths::of(goal);
        (!growths.0.is_empty()).or_stuck()?;
        let mut tries = 0;
        for level in LEVELS {
            self.may_go_on()?;
            let Some(sandwich) = growths.at(level) else { continue };
            let Some(count) = sandwich.threshold(context, goal) else { continue };
            let margin = context.wholes().next().map(|name| Margin::first(name, count));
            let inside = margin.iter().fold(context.clone(), |it, margin| {
                it.trimmed(&margin.variable, margin.side, count)
            });
            let plan = self
                .substituting(&inside.claims(goal.clone()), hints, &sandwich)
                .or_else(|_| self.assuming(goal, &sandwich))?;
            if let Ok(proof) =
                self.follow(proposition, &Plan { margins: Vec::from_iter(margin), ..plan })
            {
                return Ok(proof);
            }
            tries += 1;
            (tries < TRIES).or_stuck()?;
        }
        Err(Setback::Stuck)
    }

    /// The lemma that bounds a series on one side, at its upper end.
    fn bound(&mut self, sandwich: &Sandwich, series: &Series, side: usize) -> Attempted<Instance> {
        let (growth, bounds) = sandwich.find(series).or_stuck()?;
        let goal = Quantity::from(growth.series.clone()).compared(SIDES[side], &bounds[side]);
        let lemma = Context::default()
            .with_range(&growth.variable, &sandwich.level.into(), None)
            .claims(goal);
        let inductions = std::mem::take(&mut self.inductions);
        let proof =
            self.remembered(&lemma, |this| this.by_elimination(&lemma, &[], &growth.variable));
        self.inductions = inductions;
        Ok(Instance::of(&proof?).at(&growth.variable, &series.to))
    }

    /// Leaves it to the prover for real numbers, which is given both bounds on each series.
    fn assuming(&mut self, goal: &Assertion, sandwich: &Sandwich) -> Attempted<Plan> {
        let series = goal.descendants().filter_map(as_series).unique().cartesian_product(0..2);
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
                as_series(&total).and_then(|it| Some((it, sandwich.find(it)?)))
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
            .filter_map(as_series)
            .all(|it| sandwich.find(it).is_none())
            .or_stuck()?;
        let lemma = self.lemma(&context.claims(rest.to_zero(relation)), hints)?;
        plan.citations.push(Instance::of(&lemma).cited(Some(1.into())));
        Ok(plan)
    }
}
