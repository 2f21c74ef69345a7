//! A linear recurrence in n for a sum whose terms have n in them, such as Σ binomial(n, k)².

use itertools::Itertools;

use super::application::as_integer;
use super::closed_forms::Piece;
use super::elimination::{Weights, quotient_in};
use super::inductor::Inductor;
use super::plan::{Instance, Plan};
use super::proposition::Context;
use super::quantity::{Assertion, Fold, Name, Quantity, Series};
use super::ring::Ring;
use super::setback::{Attempted, OrStuck, Setback};
use super::spelling::cancelled;
use super::telescope::{Telescope, telescope};
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;

const ORDER: i64 = 3;
/// The terms at each end that may be left out, where the antidifference has a pole.
const FRINGE: i64 = 2;

pub(super) struct Recurrence {
    /// A combination of the sums at n, n − 1 and so on, but for a few terms, has a closed form.
    pub(super) lemma: Instance,
    pub(super) order: i64,
}

/// The highest of some ends that differ by constants, or with a negative sign the lowest.
fn extreme<'a>(
    ring: &mut Ring,
    ends: impl Iterator<Item = &'a Quantity>,
    sign: i64,
) -> Attempted<Quantity> {
    let ends = ends.collect_vec();
    let mut lead = 0;
    for &end in &ends {
        lead = lead.max(sign * as_integer(&ring.value(&(end - ends[0]))?).or_stuck()?);
    }
    Ok(ends[0].plus(sign * lead))
}

impl Inductor<'_> {
    pub(super) fn recurrence(
        &mut self,
        context: &Context,
        series: &Series,
        name: &Name,
    ) -> Attempted<Recurrence> {
        (series.summand.fold == Fold::Sum).or_stuck()?;
        let index = context.fresh(&series.summand.index);
        let earlier = |steps: i64| series.at(name, &Quantity::variable(name).plus(-steps));
        for order in 1..=ORDER {
            let sums = (0..=order).map(earlier).collect_vec();
            let mut outer = Ring::generic(context);
            let from = extreme(&mut outer, sums.iter().map(|it| &it.from), 1)?;
            let to = extreme(&mut outer, sums.iter().map(|it| &it.to), -1)?;
            let mut ring = Ring::generic(&context.with_range(&index, &from, Some(&to)));
            let terms =
                sums.iter().map(|sum| ring.value(&sum.term_at(&Quantity::variable(&index))));
            let terms: Vec<_> = terms.try_collect()?;
            let Ok(Telescope { weights, antidifference }) = telescope(&mut ring, &index, &terms)
            else {
                continue;
            };

            let term = RationalFunction::total(
                weights.iter().zip(&terms).map(|(weight, term)| weight * term),
            );
            let up_to = ring.tidy(&(&antidifference + &term).normalised())?;
            let weights: Vec<_> = weights.iter().map(|weight| ring.tidy(weight)).try_collect()?;
            let combined = |part: &dyn Fn(&Series) -> Quantity| {
                weights
                    .iter()
                    .zip(&sums)
                    .map(|(weight, sum)| weight * part(sum))
                    .reduce(|a, b| a + b)
                    .or_stuck()
            };
            for fringe in 0..=FRINGE {
                let (from, to) = (from.plus(fringe), to.plus(-fringe));
                let first = combined(&|sum| sum.term_at(&from))?;
                let left = combined(&|sum| sum.between(&from, &Quantity::variable(&index)).into())?;
                let goal =
                    left.compared(Relation::Equal, &(&up_to - up_to.at(&index, &from) + first));
                if let Some(lemma) = self.telescoping(context, name, &index, [&from, &to], goal) {
                    return Ok(Recurrence { lemma: lemma?, order });
                }
            }
            break;
        }
        Err(Setback::Stuck)
    }

    /// A product that a sum equals, if each of its values is a rational multiple of the one before.
    /// The sum has one whole variable, which is at least `start`.
    pub(super) fn as_product(
        &mut self,
        outer: &Context,
        series: &Series,
        name: &Name,
        start: &Quantity,
    ) -> Attempted<(Quantity, Instance)> {
        let total = Quantity::from(series.clone());
        let reals = outer.variables.iter().filter(|it| !it.is_whole && total.has(&it.name));
        let context = Context { variables: reals.cloned().collect(), hypotheses: Vec::new() }
            .with_range(name, start, None);
        total
            .variables()
            .iter()
            .all(|own| context.variables.iter().any(|it| it.name == *own))
            .or_stuck()?;
        let Recurrence { lemma, order: 1 } = self.recurrence(&context, series, name)? else {
            return Err(Setback::Stuck);
        };

        let mut ring = Ring::generic(&context);
        let earlier = total.at(name, &Quantity::variable(name).plus(-1));
        let [own, earlier] = [ring.value(&total)?, ring.value(&earlier)?];
        let relation = ring.value(&lemma.goal().excess().or_stuck()?.0)?;
        let index = *own.variables().first().or_stuck()?;
        let by_earlier = &own - &(quotient_in(&own, &relation, index)? * relation);
        let ratio = ring.quantity(&cancelled(&by_earlier.divide(&earlier)?.normalised())?)?;
        (!ratio.has_sequence()).or_stuck()?;

        let later = context.trimmed(name, Relation::AtLeast, 1);
        let product =
            Piece::new(&later, name, Fold::Product, &ratio)?.totals()?.pop().or_stuck()?;
        let product = ring.simplified(&total.at(name, start))? * product;
        let lemma = context.claims(total.compared(Relation::Equal, &product));
        let proof =
            self.remembered(&lemma, |this| this.by_elimination(&lemma, &[], name, Weights::Plain))?;
        Ok((product, Instance::of(&proof)))
    }

    /// Proves an identity by induction on the upper end of its sums, if it seems true from some n on.
    fn telescoping(
        &mut self,
        context: &Context,
        name: &Name,
        index: &Name,
        [from, to]: [&Quantity; 2],
        goal: Assertion,
    ) -> Option<Attempted<Instance>> {
        let has_terms = context.threshold(name, &from.compared(Relation::AtMost, to))?;
        let context =
            context.trimmed(name, Relation::AtLeast, has_terms).with_range(index, from, Some(to));
        let lemma =
            context.trimmed(name, Relation::AtLeast, context.threshold(name, &goal)?).claims(goal);
        let proof =
            self.remembered(&lemma, |this| this.follow(&lemma, &Plan::default().stepping(index)));
        Some(proof.map(|proof| Instance::of(&proof).at(index, to)))
    }
}
