//! Bounds the part of a sum between two ends that both vary, such as H(2n) − H(n).

use itertools::Itertools;

use super::elimination::quotient_in;
use super::inductor::{Inductor, Proved};
use super::plan::{Instance, Plan};
use super::proposition::{Context, Proposition};
use super::quantity::{Assertion, Fold, Name, Quantity, Series, Substitution};
use super::ring::Ring;
use super::sandwich::{SIDES, Sandwich};
use crate::number::Relation;
use crate::poly::RationalFunction;

/// That rest + weight·(later − earlier) stands in a relation to 0, where both are the same sum.
pub(super) struct Stretch {
    later: Series,
    earlier: Series,
    weight: Quantity,
    rest: Quantity,
    relation: Relation,
    /// That of the bound which is worse for it.
    side: usize,
}

pub(super) fn stretch(Proposition { context, goal }: &Proposition) -> Option<Stretch> {
    let (excess, relation) = goal.excess()?;
    let mut ring = Ring::generic(context);
    let value = ring.value(&excess).ok()?;
    let sums =
        value.variables().into_iter().filter(|&it| ring.generators[it].fold() == Some(Fold::Sum));
    let mut ends = sums.collect_array::<2>()?;
    let series = |ring: &Ring, index: usize| ring.generators[index].quantity.as_series().cloned();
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
    let is_plain = !rest.has_series() && !weight.has_series();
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

impl Inductor<'_> {
    /// Bounds a stretch of a sum as one, so that the errors at its two ends do not add up. It gives
    /// `None` if that does not seem enough.
    pub(super) fn by_stretch(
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
            let bound = Instance { lemma: this.apart(&bound, &[], m)?, values };
            let size = if *side == 0 { weight.clone() } else { Quantity::from(-1) * weight };
            Ok(Plan {
                citations: vec![bound.cited(Some(size)), left.cited(Some(1.into()))],
                ..Plan::default()
            })
        }))
    }
}
