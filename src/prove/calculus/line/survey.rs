//! The signs that floats see a function take along a piece.

use std::cmp::Ordering;

use itertools::Itertools;

use super::piece::Piece;
use crate::Rational;
use crate::poly::{Polynomial, RationalFunction};
use crate::prove::calculus::ranges::Side;
use crate::prove::calculus::spans::{Estimator, Span, simplest};
use crate::prove::region::Region;
use crate::prove::symbols::Primitive;

/// The samples that are spread evenly over a bounded piece.
const EVEN: u32 = 48;
/// The others crowd towards 0 and the ends, and thin out towards infinity, so many to a doubling.
const PER_DOUBLING: i32 = 3;
const DOUBLINGS: i32 = 36;
/// A sign is clear if the value is so many times its error.
const CLEAR: f64 = 16.0;
/// How many dips between samples are followed to the bottom.
const DIPS: usize = 12;
const NARROWINGS: usize = 70;

/// A stretch in which the function seems to be 0 somewhere, and the sign after it.
#[derive(Clone, Copy)]
pub(super) struct Zero {
    pub(super) within: Span,
    pub(super) then: Ordering,
}

pub(super) struct Survey {
    estimator: Estimator,
    variable: usize,
    /// In order. The sign is `Equal` where rounding hides it, and that is not so at either end.
    samples: Vec<(f64, Ordering)>,
}

/// Points strictly inside a piece, in order.
fn places(piece: &Piece) -> Vec<f64> {
    let [low, high] = Side::BOTH.map(|side| piece.place(side));
    let steps = (-DOUBLINGS * PER_DOUBLING..=DOUBLINGS * PER_DOUBLING)
        .map(|step| (f64::from(step) / f64::from(PER_DOUBLING)).exp2());
    let reach = (high - low) / 4.0;
    let near_ends =
        steps.clone().filter(|&step| step < reach).flat_map(|step| [low + step, high - step]);
    let is_apart = |place: &f64| (place - low).min(high - place) > place.abs();
    let near_zero = steps.flat_map(|step| [step, -step]).filter(is_apart);
    let even = (1..EVEN).map(|at| low + (high - low) * f64::from(at) / f64::from(EVEN));
    let inside = itertools::chain!(near_ends, near_zero, [0.0], even);
    let inside = inside.filter(|&at| low < at && at < high);
    inside.sorted_by(f64::total_cmp).dedup().collect()
}

/// A value with the same sign that is less likely to overflow.
fn without_common_exponentials(
    region: &Region,
    value: &RationalFunction,
) -> Option<RationalFunction> {
    let (above, below) = value.parts().ok()?;
    let mut rest = value.clone();
    for (index, atom) in region.symbols.atoms_in(value) {
        let common = above.terms().map(|(term, _)| term.exponent(index)).min()?;
        let under = below.get(&Polynomial::variable(index)).copied().unwrap_or(0);
        if atom.function == Primitive::Exp && common != under {
            rest = rest
                * RationalFunction::variable(index)
                    .pow(i64::from(under) - i64::from(common))
                    .ok()?;
        }
    }
    Some(rest)
}

/// `Equal` if rounding hides the sign, and nothing if it nearly does or there is no value.
fn sign(value: Span) -> Option<Ordering> {
    match value.has_zero() {
        true => Some(Ordering::Equal),
        false => value.middle().partial_cmp(&0.0).filter(|_| clarity(value) > CLEAR),
    }
}

fn clarity(value: Span) -> f64 {
    value.middle().abs() / value.radius().max(f64::MIN_POSITIVE)
}

impl Survey {
    pub(super) fn new(region: &Region, piece: &Piece, value: &RationalFunction) -> Option<Self> {
        region.work.spend(1 + value.parts().ok()?.0.len() / 16)?;
        let estimator =
            Estimator::new(&region.symbols, &without_common_exponentials(region, value)?)?;
        let mut survey = Self { estimator, variable: piece.variable, samples: Vec::new() };
        let values = places(piece).into_iter().map(|place| (place, survey.at(place)));
        let mut values = values.filter(|(_, value)| value.is_defined()).collect_vec();

        // A zero at which the sign does not change lies between two samples, as a rule.
        let dips = values.iter().tuple_windows().filter(|(before, own, after)| {
            let [before, own, after] = [before, own, after].map(|(_, value)| clarity(*value));
            CLEAR < own && own <= before.min(after) && own < 0.7 * before.max(after)
        });
        let dips = dips.sorted_by(|a, b| a.1.0.abs().total_cmp(&b.1.0.abs())).take(DIPS);
        let bottoms = dips.filter_map(|(from, own, to)| survey.bottom(from.0, to.0, sign(own.1)?));
        values.extend(bottoms.collect_vec());

        let signs = values.into_iter().filter_map(|(place, value)| Some((place, sign(value)?)));
        let sorted = signs.sorted_by(|a, b| a.0.total_cmp(&b.0));
        survey.samples = sorted.skip_while(|(_, sign)| sign.is_eq()).collect();
        while survey.samples.pop_if(|(_, sign)| sign.is_eq()).is_some() {}
        Some(survey)
    }

    fn at(&self, place: f64) -> Span {
        self.estimator.at(self.variable, Span::point(place))
    }

    /// A point between two others at which the function loses its sign, by a search for its least size.
    fn bottom(&self, mut low: f64, mut high: f64, own: Ordering) -> Option<(f64, Span)> {
        for _ in 0..NARROWINGS {
            let inner = [0.4, 0.6].map(|share| low + (high - low) * share).map(|x| (x, self.at(x)));
            let lost = inner.iter().find(|(_, value)| sign(*value).is_some_and(|s| s != own));
            if lost.is_some() {
                return lost.copied();
            } else if inner[0].1.middle().abs() < inner[1].1.middle().abs() {
                high = inner[1].0;
            } else {
                low = inner[0].0;
            }
        }
        None
    }

    /// The clear sample that is nearest to an end.
    pub(super) fn nearest(&self, side: Side) -> Option<(f64, Ordering)> {
        if side == Side::Low { self.samples.first() } else { self.samples.last() }.copied()
    }

    /// The side that orients the function so that it is positive near an end.
    pub(super) fn turn(&self, side: Side) -> Side {
        if matches!(self.nearest(side), Some((_, Ordering::Less))) { Side::High } else { Side::Low }
    }

    pub(super) fn is_positive(&self) -> bool {
        self.samples.iter().all(|(_, sign)| sign.is_gt())
    }

    pub(super) fn is_ever_negative(&self) -> bool {
        self.samples.iter().any(|(_, sign)| sign.is_lt())
    }

    /// A simple number, well short of the first sample from an end that is not positive.
    pub(super) fn reach(&self, side: Side) -> Option<Rational> {
        let mut inward = self.samples.clone();
        if side == Side::High {
            inward.reverse();
        }
        let (first, _) = inward.first()?;
        let (last, _) = inward.iter().take_while(|(_, sign)| sign.is_gt()).last()?;
        let room = (last - first).abs().min(2.0 + last.abs()) * side.inward();
        simplest(last - room / 10.0, last - room / 3.0)
    }

    pub(super) fn zeros(&self) -> Vec<Zero> {
        let clear = self.samples.iter().positions(|(_, sign)| sign.is_ne());
        let zero = |(from, to): (usize, usize)| {
            let [before, after] = [self.samples[from], self.samples[to]];
            let inner = [self.samples[from + 1].0, self.samples[to - 1].0];
            (to > from + 1 || before.1 != after.1).then(|| Zero {
                within: Span { low: self.edge(before, inner[0]), high: self.edge(after, inner[1]) },
                then: after.1,
            })
        };
        clear.tuple_windows().filter_map(zero).collect()
    }

    /// The last point with a sample's sign on the way to one without it.
    fn edge(&self, (mut clear, own): (f64, Ordering), mut other: f64) -> f64 {
        for _ in 0..NARROWINGS {
            let middle = clear.midpoint(other);
            *if sign(self.at(middle)) == Some(own) { &mut clear } else { &mut other } = middle;
        }
        clear
    }
}
