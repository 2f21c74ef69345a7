//! Proves a strict sign on a bounded box, by cutting it until intervals show the sign on each leaf.

use std::sync::Arc;

use itertools::Itertools;

use super::arithmetic::sum;
use super::ranges::{End, Side, ends};
use super::spans::{Estimator, Span, estimate, simplest};
use crate::Rational;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::derivation::{BoxLemma, Lemma, Step};
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;
use crate::prove::writer;

/// The leaves of one box. The checker takes about a millisecond for each.
pub(super) const LEAVES: usize = 1500;
const LEAVES_PER_UNIT_OF_WORK: usize = 8;
/// Deeper than this, floats cannot tell the two halves apart. The checker allows more.
const DEPTH: usize = 150;
/// The fractional bits that the checker is asked to compute with, in the order of trial.
const PRECISIONS: [usize; 3] = [64, 320, 2048];
/// A box reaches past an irrational end by this share of its size.
const OVERHANG: f64 = 1e-9;

/// Proves a goal that holds with room to spare, if its variables are bounded or there are none.
pub(super) fn on_box(region: &mut Region, goal: &Condition) -> Option<()> {
    region.admit(&goal.value)?;
    if region.knows(goal) {
        return Some(());
    }
    let variables = region.symbols.variables_under(&goal.value);
    region.show(goal, |region| {
        let bounded = |variable| match ends(region, variable) {
            [Some(low), Some(high)] => Some((variable, [low, high])),
            _ => None,
        };
        let sides: Vec<_> = variables.into_iter().map(bounded).collect::<Option<_>>()?;
        let value = goal.upright().value.normalised();
        match goal.relation {
            Relation::Equal => None,
            Relation::NotEqual => positive_on(region, &sides, &value, LEAVES)
                .or_else(|| positive_on(region, &sides, &Side::High.orient(&value), LEAVES)),
            _ => positive_on(region, &sides, &value, LEAVES),
        }
    })
}

/// Proves a value positive, where its variables are known to lie within these ends.
pub(super) fn positive_on(
    region: &mut Region,
    sides: &[(usize, [End; 2])],
    value: &RationalFunction,
    leaves: usize,
) -> Option<()> {
    let goal = condition(value, Relation::Greater)?;
    region.admit(value)?;
    if region.knows(&goal) {
        return Some(());
    }
    let outward = |(variable, [low, high]): &(usize, [End; 2])| {
        Some((*variable, [rational_end(low, Side::Low)?, rational_end(high, Side::High)?]))
    };
    let rational: Vec<_> = sides.iter().map(outward).collect::<Option<_>>()?;
    let cuts = if sides.is_empty() {
        // The checker may see a sign that floats cannot.
        let range = estimate(&region.symbols, value);
        (!range.is_defined() || range.high > 0.0).then(|| vec![None])?
    } else {
        cuts(region, value, &rational, leaves)?
    };
    let mut lemma = BoxLemma {
        symbols: region.symbols.clone(),
        sides: rational.clone(),
        value: value.normalised(),
        cuts,
        bits: 0,
    };
    let trials = if sides.is_empty() { PRECISIONS.len() } else { PRECISIONS.len() - 1 };
    PRECISIONS[..trials].iter().find(|&&bits| {
        // Fixed point must hold the smallest coefficient too.
        lemma.bits = bits + value.parts().map_or(0, |(above, _)| 2 * above.bits() as usize);
        let cost = 1 + lemma.cuts.len() * lemma.bits / PRECISIONS[0] / LEAVES_PER_UNIT_OF_WORK / 2;
        region.work.spend(cost).is_some() && writer::accepts(&lemma)
    })?;

    for ((variable, ends), (_, outer)) in sides.iter().zip(&rational) {
        for ((end, outer), side) in ends.iter().zip(outer).zip(Side::BOTH) {
            if end.value.as_constant().is_none() {
                let overhang = side.orient(&(&end.value - &outer.clone().into()));
                positive_on(region, &[], &overhang, 1)?;
                let distance = end.bounding(&RationalFunction::variable(*variable), side)?;
                sum(region, &distance.value, &overhang)?;
            }
        }
    }
    let variables = sides.iter().map(|(variable, _)| RationalFunction::variable(*variable));
    region.record(Step::Use(Lemma::Box(Arc::new(lemma)), variables.collect()));
    region.signs.learn(&goal);
    Some(())
}

/// The end itself, or a fraction just outside it.
fn rational_end(end: &End, side: Side) -> Option<Rational> {
    let place = end.estimate.middle();
    let step = -side.inward() * (place.abs() * OVERHANG + 2.0 * end.estimate.radius());
    end.value.as_constant().or_else(|| simplest(place + step, place + 2.0 * step))
}

/// The tree in prefix order, if floats find one with no more than so many leaves.
fn cuts(
    region: &Region,
    value: &RationalFunction,
    sides: &[(usize, [Rational; 2])],
    leaves: usize,
) -> Option<Vec<Option<(usize, Rational)>>> {
    sides.iter().all(|(_, [low, high])| low <= high).then_some(())?;
    let estimator = Estimator::new(&region.symbols, value)?;
    let whole = sides.iter().map(|(variable, ends)| {
        let [low, high] = ends.each_ref().map(Rational::to_f64);
        (*variable, Span { low, high })
    });
    let (mut pending, mut cuts) = (vec![(whole.collect_vec(), 0)], Vec::new());
    while let Some((leaf, depth)) = pending.pop() {
        if cuts.len() % (20 * LEAVES_PER_UNIT_OF_WORK) == 0 {
            region.work.spend(1)?;
        }
        let Some(at) = side_to_cut(&estimator, &leaf)? else {
            cuts.push(None);
            continue;
        };
        (depth < DEPTH && cuts.len() < 2 * leaves).then_some(())?;
        let (variable, side) = leaf[at];
        let cut =
            simplest(side.middle() - side.radius() / 8.0, side.middle() + side.radius() / 8.0)?;
        let place = Some(cut.to_f64()).filter(|&place| side.low < place && place < side.high)?;
        cuts.push(Some((variable, cut)));
        for half in [Span { low: place, ..side }, Span { high: place, ..side }] {
            let mut part = leaf.clone();
            part[at].1 = half;
            pending.push((part, depth + 1));
        }
    }
    Some(cuts)
}

/// The side that adds most to the uncertainty on a leaf, unless the value is seen to be positive
/// there. It fails if the value is not positive at the centre.
fn side_to_cut(estimator: &Estimator, leaf: &[(usize, Span)]) -> Option<Option<usize>> {
    if estimator.on(leaf, None).value.low > 0.0 {
        return Some(None);
    }
    let centre = leaf.iter().map(|&(at, side)| (at, Span::point(side.middle()))).collect_vec();
    let at_centre = Some(estimator.on(&centre, None).value).filter(|value| value.low > 0.0)?;
    let stray = |&(variable, side): &(usize, Span)| {
        let slope = estimator.on(leaf, Some(variable)).slope;
        (slope.middle().abs() + slope.radius()) * side.radius()
    };
    let mut strays = leaf.iter().map(stray).collect_vec();
    let total: f64 = strays.iter().sum();
    if at_centre.low > total * (1.0 + OVERHANG) {
        return Some(None);
    } else if total.is_nan() {
        strays = leaf.iter().map(|(_, side)| side.radius()).collect();
    }
    strays.into_iter().position_max_by(f64::total_cmp).map(Some)
}
