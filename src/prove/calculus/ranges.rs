//! The constant bounds that a region's linear assumptions put on a variable.

use itertools::Itertools;

use super::arithmetic::sum;
use super::spans::{Span, estimate};
use crate::Rational;
use crate::number::Relation;
use crate::poly::{Polynomial, RationalFunction};
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

/// How many assumptions in a row may lead to a bound, as in t < x, x < y, y < 1.
const LINKS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Low,
    High,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Low, Self::High];

    pub(super) fn opposite(self) -> Self {
        if self == Self::Low { Self::High } else { Self::Low }
    }

    /// The direction from an end on this side into its range: 1 or −1.
    pub(super) fn inward(self) -> f64 {
        if self == Self::Low { 1.0 } else { -1.0 }
    }

    /// The value times that direction.
    pub(super) fn orient(self, value: &RationalFunction) -> RationalFunction {
        if self == Self::Low { value.normalised() } else { (-value).normalised() }
    }
}

/// A finite end of a range.
#[derive(Clone, Debug)]
pub(super) struct End {
    /// It has no variables.
    pub(super) value: RationalFunction,
    pub(super) estimate: Span,
    pub(super) is_closed: bool,
}

impl End {
    pub(super) fn new(region: &Region, value: &RationalFunction, is_closed: bool) -> Self {
        Self { value: value.normalised(), estimate: estimate(&region.symbols, value), is_closed }
    }

    /// That a value lies within this end.
    pub(super) fn bounding(&self, value: &RationalFunction, side: Side) -> Option<Condition> {
        let relation = if self.is_closed { Relation::AtLeast } else { Relation::Greater };
        condition(&side.orient(&(value - &self.value)), relation)
    }
}

/// An end, and values that are known not to be negative and add up to the distance from it.
type Bound = (End, Vec<RationalFunction>);

/// A sum of rational multiples of variables, and a constant, that is known not to be negative.
struct Linear {
    slopes: Vec<(usize, Rational)>,
    constant: RationalFunction,
    fact: Condition,
}

impl Linear {
    fn new(region: &Region, fact: Condition) -> Option<Self> {
        let (numerator, below) = fact.value.parts().ok()?;
        let mut constant = fact.value.clone();
        let mut slopes = Vec::new();
        for variable in region.symbols.variables_under(&fact.value) {
            let above = RationalFunction::from(numerator.derivative(variable));
            let over = |rest: RationalFunction, (factor, &exponent): (&Polynomial, &u32)| {
                Some(rest * RationalFunction::from(factor.clone()).pow(-i64::from(exponent)).ok()?)
            };
            let slope = below.iter().try_fold(above, over)?.normalised();
            constant = (constant - &slope * &RationalFunction::variable(variable)).normalised();
            slopes.push((variable, slope.as_constant().filter(|slope| !slope.is_zero())?));
        }
        let is_linear = region.symbols.variables_under(&constant).is_empty();
        is_linear.then_some(Self { slopes, constant, fact })
    }
}

fn linear_assumptions(region: &Region) -> Vec<Linear> {
    let halves = region.assumptions().flat_map(|fact| match fact.relation {
        Relation::Equal => vec![fact.with(Relation::AtLeast), fact.with(Relation::AtMost)],
        Relation::NotEqual => Vec::new(),
        _ => vec![fact.clone()],
    });
    halves.filter_map(|fact| Linear::new(region, fact.upright())).collect()
}

/// The tightest bound that follows from so many facts in a row.
fn tightest(
    region: &Region,
    facts: &[&Linear],
    (variable, side): (usize, Side),
    links: usize,
) -> Option<Bound> {
    let from_fact = |at: usize| {
        let Linear { slopes, constant, fact } = facts[at];
        let own = &slopes.iter().find(|(other, _)| *other == variable)?.1;
        (own.is_positive() == (side == Side::Low) && links > 0).then_some(())?;
        let scale = RationalFunction::from(Rational::ONE / own.abs());
        let rest = [&facts[..at], &facts[at + 1..]].concat();
        let (mut most, mut parts) = (constant.clone(), vec![&fact.value * &scale]);
        let mut is_closed = fact.relation == Relation::AtLeast;
        for (other, slope) in slopes.iter().filter(|(other, _)| *other != variable) {
            let far = if slope.is_positive() { Side::High } else { Side::Low };
            let (end, distances) = tightest(region, &rest, (*other, far), links - 1)?;
            most = most + RationalFunction::from(slope.clone()) * end.value;
            let weight = RationalFunction::from(slope.abs()) * &scale;
            parts.extend(distances.iter().map(|distance| distance * &weight));
            is_closed &= end.is_closed;
        }
        let end = End::new(region, &side.opposite().orient(&(most * scale)), is_closed);
        end.estimate.is_defined().then_some((end, parts))
    };
    (0..facts.len()).filter_map(from_fact).reduce(|best, next| {
        let is_tighter = match next.0.value.has_value_of(&best.0.value) {
            true => best.0.is_closed && !next.0.is_closed,
            false => (next.0.estimate - best.0.estimate).middle() * side.inward() > 0.0,
        };
        if is_tighter { next } else { best }
    })
}

/// The lower and the upper end of a variable's range. The region learns that they bound it.
pub(super) fn ends(region: &mut Region, variable: usize) -> [Option<End>; 2] {
    let facts = linear_assumptions(region);
    Side::BOTH.map(|side| {
        let (end, parts) = tightest(region, &facts.iter().collect_vec(), (variable, side), LINKS)?;
        if !region.knows(&end.bounding(&RationalFunction::variable(variable), side)?) {
            let (first, rest) = parts.split_first()?;
            rest.iter().try_fold(first.clone(), |total, part| sum(region, &total, part))?;
        }
        Some(end)
    })
}

/// Whether [`ends`] takes account of an assumption.
pub(super) fn is_bound(region: &Region, fact: &Condition) -> bool {
    fact.relation != Relation::NotEqual && Linear::new(region, fact.clone()).is_some()
}
