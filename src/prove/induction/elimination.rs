//! Induction by elimination: the goal at n is a multiple of the goal at n − 1, and a rest.
//!
//! The multiple is chosen so that a series cancels. What is left has fewer series, and is a lemma
//! of its own. For Σ 1/i² ≤ 2 − 1/n the multiple is 1, and the rest is 1/(n − 1) − 1/n − 1/n² ≥ 0.

use std::cmp::Reverse;

use itertools::Itertools;

use super::inductor::{Inductor, Proved};
use super::plan::{Citation, Instance, Margin, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Fold, Name, Quantity, Series};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck, Setback};
use super::spelling::{cancelled, over};
use crate::number::{Field, Relation};
use crate::poly::{Monomial, Polynomial, RationalFunction};

/// The inductions that may wait for the rests of one another.
const NESTED: u32 = 4;
/// The series that are tried as the one to cancel.
const CHOICES: usize = 3;

/// What the multiple may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weights {
    /// It has no sum in it.
    Plain,
    /// It has one. The rest is then often larger than the goal.
    WithSums,
}

/// A value, less the facts times these weights.
struct Row {
    value: RationalFunction,
    weights: Vec<RationalFunction>,
}

/// What is cited in the step, each with its excess, and the series that a recurrence is solved for.
type Facts = Vec<(Citation, Quantity, Option<Series>)>;

/// The multiple of the divisor that takes the highest powers of a generator out of a value.
pub(super) fn quotient_in(
    value: &RationalFunction,
    divisor: &RationalFunction,
    index: usize,
) -> Attempted<RationalFunction> {
    let leading = |value: &RationalFunction| {
        let (above, below) = value.parts()?;
        let degree = above.degree_in(index);
        Attempted::Ok((degree, over(above.coefficient_in(index, degree), below)?))
    };
    let is_below =
        |value: &RationalFunction| value.divisors().iter().any(|it| it.degree_in(index) > 0);
    let (lowest, unit) = leading(divisor)?;
    let mut rest = value.clone();
    let mut quotient = RationalFunction::constant(0);
    while let (degree, top) = leading(&rest)?
        && degree >= lowest.max(1)
    {
        let step = top.divide(&unit)?
            * RationalFunction::from(Polynomial::from(Monomial::power(index, degree - lowest)));
        quotient = (quotient + &step).normalised();
        if is_below(&rest) || is_below(divisor) {
            break;
        }
        rest = (rest - step * divisor).normalised();
    }
    cancelled(&quotient)
}

/// The series in the numerators of both, the most involved first.
fn common_series(ring: &Ring, values: [&RationalFunction; 2]) -> Attempted<Vec<usize>> {
    let [a, b] = [values[0].parts()?.0.variables(), values[1].parts()?.0.variables()];
    let size = |index: usize| {
        let summand = &ring.generators[index].series.as_ref()?.summand;
        let depth = summand.body.descendants().into_iter().filter(|it| it.is_sequence()).count();
        Some((summand.fold == Fold::Product, Reverse(depth), index))
    };
    Ok(a.intersection(&b).copied().filter_map(size).sorted().map(|(.., index)| index).collect())
}

/// The weights of the facts, and the rest. `choice` picks the series that the first hypothesis cancels.
fn eliminate(ring: &mut Ring, excess: &Quantity, facts: &Facts, choice: usize) -> Attempted<Row> {
    let unit =
        |at| (0..facts.len()).map(|other| Field::constant(-i64::from(other == at))).collect();
    let goal = Row { value: ring.value(excess)?, weights: unit(facts.len()) };
    let mut rows = Vec::new();
    for (at, (_, excess, _)) in facts.iter().enumerate() {
        rows.push(Row { value: ring.value(excess)?, weights: unit(at) });
    }
    rows.push(goal);
    let mut choice = Some(choice);
    for (at, (_, _, solved)) in facts.iter().enumerate() {
        let (row, later) = rows[at..].split_first_mut().or_stuck()?;
        let pivot = match solved {
            Some(series) => {
                let value = ring.value(&series.clone().into())?;
                common_series(ring, [&row.value, &value])?.into_iter().find(|&it| {
                    ring.generators[it]
                        .series
                        .as_ref()
                        .is_some_and(|it| it.summand == series.summand)
                })
            }
            None => {
                let common = common_series(ring, [&row.value, &later[later.len() - 1].value])?;
                match choice.take() {
                    Some(choice) => Some(*common.get(choice).or_stuck()?),
                    None => common.first().copied(),
                }
            }
        };
        let Some(pivot) = pivot else { continue };
        for other in later {
            let multiple = quotient_in(&other.value, &row.value, pivot)?;
            let reduce = |own: &mut RationalFunction, by: &RationalFunction| {
                *own = (&*own - &(&multiple * by)).normalised()
            };
            reduce(&mut other.value, &row.value);
            other.weights.iter_mut().zip(&row.weights).for_each(|(own, by)| reduce(own, by));
        }
    }
    rows.pop().or_stuck()
}

/// The values of later variables at which the hypothesis of an induction does not apply, as k = n
/// is not in the range 0..=n − 1.
pub(super) fn margins_after(context: &Context, name: &Name, count: i64) -> Vec<Margin> {
    let shrinks =
        |later: &&Name| context.end(later, Relation::AtMost).is_some_and(|end| end.has(name));
    let margin = |later: &Name| Margin { variable: later.clone(), side: Relation::AtMost, count };
    context.wholes().filter(shrinks).map(margin).collect()
}

impl Inductor<'_> {
    pub(super) fn by_elimination(
        &mut self,
        proposition: &Proposition,
        hints: &[Instance],
        name: &Name,
        kind: Weights,
    ) -> Proved {
        (self.inductions < NESTED).or_stuck()?;
        let Proposition { context, goal } = proposition;
        let (excess, relation) =
            goal.excess().filter(|(_, it)| *it != Relation::NotEqual).or_stuck()?;
        let (facts, order) = self.facts_of_step(proposition, &excess, name)?;
        let margins = margins_after(context, name, order);
        let inside = margins.iter().fold(context.clone(), |it, margin| {
            it.trimmed(&margin.variable, margin.side, margin.count)
        });

        let mut ring = Ring::generic(&inside);
        let rest_relation = if relation == Relation::Equal { relation } else { Relation::AtLeast };
        for choice in 0..CHOICES {
            let Row { value, weights } = eliminate(&mut ring, &excess, &facts, choice)?;
            if weights.iter().all(|weight| *weight == Field::constant(0)) {
                continue;
            }
            let mut generators = weights.iter().flat_map(RationalFunction::variables);
            if generators.any(|it| ring.generators[it].fold() == Some(Fold::Sum))
                != (kind == Weights::WithSums)
            {
                continue;
            }
            let rest = ring.tidy(&value)?;
            let mut citations = Vec::new();
            let mut needed = Vec::new();
            let mut total = rest.clone();
            for ((citation, excess, solved), weight) in facts.iter().zip(&weights) {
                let weight = ring.tidy(weight)?;
                needed.push(citation.guard(proposition));
                if solved.is_none() && relation != Relation::Equal {
                    needed.push(weight.to_zero(relation));
                }
                total = total + &weight * excess;
                citations.push(Citation { weight: Some(weight), ..citation.clone() });
            }
            needed.extend([rest.to_zero(rest_relation), total.compared(Relation::Equal, &excess)]);
            let Some(count) = inside.threshold(name, &Assertion::All(needed)) else { continue };

            if rest != 0.into() {
                let lemma = inside
                    .trimmed(name, Relation::AtLeast, count)
                    .claims(rest.to_zero(rest_relation));
                self.inductions += 1;
                let lemma = self.lemma(&lemma, hints);
                self.inductions -= 1;
                let Ok(lemma) = lemma else { continue };
                citations.push(Instance::of(&lemma).cited(Some(1.into())));
            }
            let needs = self.needs(proposition);
            let earlier =
                needs.iter().map(|need| need.at(name, &Quantity::variable(name).plus(-1)));
            let mut plan = Plan::citing(&earlier.chain(needs.clone()).collect_vec());
            plan.citations.append(&mut citations);
            plan.margins = [vec![Margin::first(name, count.max(1))], margins.clone()].concat();
            plan.induction = Some(name.clone());
            if let Ok(proof) = self.follow(proposition, &plan) {
                return Ok(proof);
            }
        }
        Err(Setback::Stuck)
    }

    /// The recurrences of the sums that need one, and as many earlier cases as they reach back.
    fn facts_of_step(
        &mut self,
        proposition: &Proposition,
        excess: &Quantity,
        name: &Name,
    ) -> Attempted<(Facts, i64)> {
        let back = |steps: i64| Quantity::variable(name).plus(-steps);
        let mut recurrences = Vec::new();
        for series in excess.descendants().into_iter().filter_map(Quantity::as_series).unique() {
            if series.arguments.iter().any(|argument| argument.has(name)) {
                recurrences.push((series, self.recurrence(&proposition.context, series, name)?));
            }
        }
        let order = recurrences.iter().map(|(_, it)| it.order).max().unwrap_or(1);
        let mut facts = Facts::new();
        for (series, recurrence) in recurrences {
            for steps in 0..=order - recurrence.order {
                let lemma = recurrence.lemma.at(name, &back(steps));
                let solved = series.at(name, &back(steps));
                facts.push((lemma.cited(None), lemma.goal().excess().or_stuck()?.0, Some(solved)));
            }
        }
        facts
            .extend((1..=order).map(|steps| {
                (Citation::earlier(name, steps), excess.at(name, &back(steps)), None)
            }));
        Ok((facts, order))
    }
}
