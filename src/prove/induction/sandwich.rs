//! Proves an inequality by bounds on its series, where an induction on it alone would fail.
//!
//! That Σ 1/i² ≤ 2 at n − 1 says nothing about n. But Σ 1/i² ≤ 2 − 1/n has a proof by induction.

use itertools::Itertools;

use super::elimination::{Weights, quotient_in};
use super::estimate::BETWEEN;
use super::growth::Growth;
use super::inductor::{Inductor, Proved};
use super::plan::{Instance, Margin, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Fold, Form, Name, Quantity, Series, Substitution};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck, Setback};
use crate::number::Relation;
use crate::poly::{Operator, RationalFunction};

const LEVELS: [i64; 9] = [1, 2, 4, 8, 16, 32, 64, 128, 256];
/// Past this level, a sum of irrational terms has too many atoms.
const IRRATIONAL_LEVEL: i64 = 32;
/// The levels that are tried, of those that seem to be enough.
const TRIES: usize = 2;
/// The far points at which the bounds must be seen to be enough.
const NEAR_AND_FAR: usize = 7;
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

/// That rest + weight·(later − earlier) stands in a relation to 0, where both are the same sum.
struct Stretch {
    later: Series,
    earlier: Series,
    weight: Quantity,
    rest: Quantity,
    relation: Relation,
    /// That of the bound which is worse for it.
    side: usize,
}

fn stretch(Proposition { context, goal }: &Proposition) -> Option<Stretch> {
    let (excess, relation) = goal.excess()?;
    let mut ring = Ring::generic(context);
    let value = ring.value(&excess).ok()?;
    let sums =
        value.variables().into_iter().filter(|&it| ring.generators[it].fold() == Some(Fold::Sum));
    let mut ends = sums.collect_array::<2>()?;
    let series = |ring: &Ring, index: usize| as_series(&ring.generators[index].quantity).cloned();
    if context.refutes(
        &series(&ring, ends[0])?.to.compared(Relation::AtLeast, &series(&ring, ends[1])?.to),
    ) {
        ends.reverse();
    }
    let [later, earlier] = [series(&ring, ends[0])?, series(&ring, ends[1])?];
    let difference = RationalFunction::variable(ends[0]) - RationalFunction::variable(ends[1]);
    let weight = quotient_in(&value, &difference, ends[0]).ok()?;
    let rest = ring.tidy(&(value - &weight * &difference).normalised()).ok()?;
    let weight = ring.tidy(&weight).ok()?;
    let is_plain = [&rest, &weight]
        .iter()
        .all(|it| it.descendants().into_iter().all(|it| as_series(it).is_none()));
    let side = usize::from(context.refutes(&weight.to_zero(Relation::AtLeast)));
    (is_plain && later.between(&later.from, &earlier.to) == earlier).then_some(Stretch {
        later,
        earlier,
        weight,
        rest,
        relation,
        side,
    })
}

/// Whether no series stands in a function or a divisor.
fn is_polynomial_in_series(quantity: &Quantity) -> bool {
    let has_none =
        |part: &Quantity| part.descendants().into_iter().all(|it| as_series(it).is_none());
    match quantity.form() {
        Form::Binary(Operator::Divide, above, below) => {
            is_polynomial_in_series(above) && has_none(below)
        }
        Form::Binary(..) => quantity.parts().into_iter().all(is_polynomial_in_series),
        Form::Call("^", parts)
            if parts[1].as_number().is_some_and(|it| it.is_integer() && it.is_positive()) =>
        {
            is_polynomial_in_series(&parts[0])
        }
        Form::Series(_) => true,
        _ => has_none(quantity),
    }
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

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn at(&mut self, level: i64, is_plain: bool) -> Option<Sandwich<'_>> {
        let bound = |growth: &mut Growth| {
            let has_started = *growth.series.from.as_number()? <= level.into();
            (has_started && (level <= IRRATIONAL_LEVEL || growth.is_rational()))
                .then(|| growth.bounds(level, is_plain))?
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
        // Farther out, intervals may be too wide for a bound that is tight in the limit.
        let has_others = assured.descendants().any(Quantity::is_sequence);
        let mut far = context.far_out(&assured).take(NEAR_AND_FAR);
        far.all(|truth| truth.map_or(has_others, |it| it == Some(true))).then_some(())?;
        context.threshold(name, &assured).filter(|count| *count <= 2 * self.level + 8)
    }
}

impl Inductor<'_> {
    pub(super) fn by_bounds(&mut self, proposition: &Proposition, hints: &[Instance]) -> Proved {
        let Proposition { context, goal } = proposition;
        let mut growths = Growths::of(goal);
        (!growths.is_empty()).or_stuck()?;
        let is_far = context.variables.is_empty()
            && goal.descendants().filter_map(as_series).any(|it| it.to.has_sequence());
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
    fn beyond(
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

    /// Bounds a stretch of a sum as one, so that the errors at its two ends do not add up. It gives
    /// `None` if that does not seem enough.
    fn by_stretch(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
        stretch: &Stretch,
        sandwich: &Sandwich,
    ) -> Option<Proved> {
        let Stretch { later, earlier, weight, rest, relation, side } = stretch;
        let (growth, bounds) = sandwich.find(later)?;
        let (m, start) = (&growth.variable, Name::from("a"));
        let change = |of: &Quantity| of - of.at(m, &Quantity::variable(&start));
        let values = Substitution::from([
            (m.clone(), later.to.clone()),
            (start.clone(), earlier.to.clone()),
        ]);
        let range = Context::default().with_range(&start, &sandwich.level.into(), None).with_range(
            m,
            &Quantity::variable(&start),
            None,
        );
        let bound = range.claims(
            change(&growth.series.clone().into()).compared(SIDES[*side], &change(&bounds[*side])),
        );
        let left = (rest + weight * change(&bounds[*side]).substituted(&values)).to_zero(*relation);
        let applies = Assertion::All(range.hypotheses).substituted(&values);
        let count = sandwich
            .threshold(&proposition.context, &Assertion::All(vec![applies, left.clone()]))?;
        Some(self.beyond(proposition, count, |this, inside| {
            let left = Instance::of(&this.lemma(&inside.context.claims(left), hints)?);
            let bound = Instance { lemma: this.apart(&bound, m)?, values };
            let size = if *side == 0 { weight.clone() } else { Quantity::from(-1) * weight };
            Ok(Plan {
                citations: vec![bound.cited(Some(size)), left.cited(Some(1.into()))],
                ..Plan::default()
            })
        }))
    }

    /// An induction that does not count among those that wait for it.
    fn apart(&mut self, lemma: &Proposition, name: &Name) -> Proved {
        let inductions = std::mem::take(&mut self.inductions);
        let proof =
            self.remembered(lemma, |this| this.by_elimination(lemma, &[], name, Weights::Plain));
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
        Ok(Instance::of(&self.apart(&lemma, &growth.variable)?).at(&growth.variable, &series.to))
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
