//! Cuts a range into points, and pieces on which every sign is strict.

use std::cmp::Ordering;

use itertools::Itertools;

use super::piece::Piece;
use super::replacement::at_point;
use super::survey::{Survey, Zero};
use super::{angles, factors, identities, points};
use crate::Rational;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::calculus::arithmetic::{absurdly, sum};
use crate::prove::calculus::ranges::{End, Side, is_bound};
use crate::prove::calculus::spans::{Span, simplest};
use crate::prove::region::{Region, condition};
use crate::prove::signs::Condition;

/// A function with more zeros than this is likely to have no end of them.
const ZEROS: usize = 8;
/// Where an assumption begins to hold at a point without a formula, the goal is proved from a
/// fraction that lies outside by this share.
const MARGIN: f64 = 1e-7;
/// An end between this number and its reciprocal is within sight of floats.
const MODERATE: i64 = 50;

/// What a range is cut into.
enum Part<'a> {
    Point(&'a RationalFunction),
    /// With the sign that the surveyed function seems to have on it.
    Piece(&'a Piece, Ordering),
}

/// Proves the goal on the part of a piece that the region's other assumptions leave.
pub(super) fn on_range(region: &mut Region, piece: &Piece, goal: &Condition) -> Option<()> {
    if let [Some(low), Some(high)] = &piece.ends
        && low.value.has_value_of(&high.value)
    {
        let is_there = |u: &[RationalFunction]| {
            [Relation::AtLeast, Relation::AtMost, Relation::Equal].map(|r| (u[0].clone(), r)).into()
        };
        region.by_pattern(&[(piece.x() - &low.value).normalised()], is_there)?;
        return at_point(region, piece, &low.value, goal);
    }
    let restricts = |fact: &&Condition| {
        region.symbols.variables_under(&fact.value).into_iter().eq([piece.variable])
            && !is_bound(region, fact)
    };
    let restrictions = region.assumptions().filter(restricts).cloned().collect_vec();
    restricted(region, piece, &restrictions, goal)
}

fn restricted(
    region: &mut Region,
    piece: &Piece,
    restrictions: &[Condition],
    goal: &Condition,
) -> Option<()> {
    let Some((first, later)) = restrictions.split_first() else {
        return on_wider(region, piece, goal).or_else(|| piece.in_lemma(region, goal, throughout));
    };
    let survey = Survey::new(region, piece, &first.value)?;
    let (zeros, holds) = (survey.zeros(), |sign| first.relation.holds(sign));
    let Some((_, start)) = survey.nearest(Side::Low).filter(|_| zeros.len() <= ZEROS) else {
        return restricted(region, piece, later, goal);
    };
    let mut cuts = Vec::new();
    let befores = [start].into_iter().chain(zeros.iter().map(|zero| zero.then));
    for (before, &Zero { within, then }) in befores.zip(&zeros) {
        let outside = |place: f64, side: Side| {
            let step = -side.inward() * (place.abs() * MARGIN).max(MARGIN * MARGIN);
            simplest(place + step, place + 2.0 * step).map(RationalFunction::from)
        };
        match points::zero_within(region, piece, &first.value, within) {
            Some(point) => cuts.push((point, then)),
            None if holds(before) == holds(then) => {}
            None if holds(then) => cuts.push((outside(within.low, Side::Low)?, then)),
            None => cuts.push((outside(within.high, Side::High)?, then)),
        }
    }
    let refute = |region: &mut Region, part: Part| {
        let opposite = &first.being(false).upright();
        match part {
            Part::Point(point) => at_point(region, piece, point, opposite),
            Part::Piece(piece, _) => piece.in_lemma(region, opposite, throughout),
        }?;
        absurdly(region, first, goal)
    };
    // An end may be the one point at which the assumption fails, or holds.
    let opened = |region: &Region, side| {
        piece.at_end(region, &first.value, side).is_none_or(|at| at.value.has_zero())
    };
    let opened = Side::BOTH.map(|side| opened(region, side));
    in_parts(region, piece, (start, &cuts), opened, goal, &|region, part| match part {
        Part::Piece(piece, sign) if holds(sign) => restricted(region, piece, later, goal),
        Part::Piece(..) => refute(region, part),
        Part::Point(point) => at_point(region, piece, point, goal)
            .or_else(|| refute(region, part))
            .or_else(|| later.iter().find_map(|fact| refute_at(region, piece, point, fact, goal))),
    })
}

fn refute_at(
    region: &mut Region,
    piece: &Piece,
    point: &RationalFunction,
    fact: &Condition,
    goal: &Condition,
) -> Option<()> {
    at_point(region, piece, point, &fact.being(false).upright())?;
    absurdly(region, fact, goal)
}

/// Floats may see nothing of a function from x = 10⁹ on, or up to x = 10⁻⁹. But what is claimed there
/// often holds from a moderate end too.
fn on_wider(region: &mut Region, piece: &Piece, goal: &Condition) -> Option<()> {
    let moderate = |side: Side| {
        let depth = piece.end(side)?.value.as_constant()?.to_f64() * side.inward();
        let wider = match depth {
            _ if depth > MODERATE as f64 => Rational::from(MODERATE),
            _ if depth < 0.0 && depth * MODERATE as f64 > -1.0 => Rational::new(-1, MODERATE),
            _ => return None,
        };
        Some((side, End::new(region, &side.orient(&wider.into()), false)))
    };
    let (side, end) = Side::BOTH.into_iter().find_map(moderate)?;
    let own = piece.end(side)?;
    region.show(goal, |region| {
        sum(
            region,
            &own.bounding(&piece.x(), side)?.value,
            &side.orient(&(&own.value - &end.value)),
        )?;
        piece.with_end(side, end).in_lemma(region, goal, throughout)
    })
}

/// Proves a goal at every point of a piece.
fn throughout(region: &mut Region, piece: &Piece, goal: &Condition) -> Option<()> {
    let value = &goal.value;
    let survey = Survey::new(region, piece, value)?;
    let Some((_, start)) = survey.nearest(Side::Low) else {
        let is_strict = !goal.relation.holds(Ordering::Equal);
        let identity = |region: &mut Region| {
            angles::relate(region, value);
            identities::vanishes(region, piece, value)
        };
        let is_zero = !is_strict && region.show(&goal.with(Relation::Equal), identity).is_some();
        let may_be_positive = goal.relation != Relation::Equal;
        return is_zero
            .then_some(())
            .or_else(|| may_be_positive.then(|| piece.positive(region, value))?);
    };
    let zeros = survey.zeros();
    let mut signs = zeros.iter().flat_map(|zero| [Ordering::Equal, zero.then]).chain([start]);
    signs.all(|sign| goal.relation.holds(sign)).then_some(())?;
    if !zeros.is_empty() && factors::with_squares(region, piece, value, throughout).is_some() {
        return Some(());
    }
    (zeros.len() <= ZEROS).then_some(())?;
    let exact =
        |zero: &Zero| Some((points::zero_within(region, piece, value, zero.within)?, zero.then));
    let cuts: Vec<_> = zeros.iter().map(exact).collect::<Option<_>>()?;
    let is_plain = |at: Span, slope: Span| !at.has_zero() && slope.is_defined();
    let opened = Side::BOTH.map(|side| {
        piece.at_end(region, value, side).is_none_or(|at| !is_plain(at.value, at.slope))
    });
    in_parts(region, piece, (start, &cuts), opened, goal, &|region, part| match part {
        Part::Point(point) => at_point(region, piece, point, goal),
        Part::Piece(piece, Ordering::Less) => piece.positive(region, &Side::High.orient(value)),
        Part::Piece(piece, _) if cuts.is_empty() => piece.positive(region, value),
        Part::Piece(piece, _) => {
            piece.in_lemma(region, &goal.with(Relation::Greater), |region, piece, goal| {
                piece.positive(region, &goal.value)
            })
        }
    })
}

/// Proves the goal at the cuts, at those closed ends that are to be opened, and between them. The
/// cuts come with the sign before the first, and after each.
fn in_parts(
    region: &mut Region,
    piece: &Piece,
    (mut sign, cuts): (Ordering, &[(RationalFunction, Ordering)]),
    opened: [bool; 2],
    goal: &Condition,
    method: &dyn Fn(&mut Region, Part) -> Option<()>,
) -> Option<()> {
    let point = |region: &mut Region, point: &RationalFunction| {
        let there = condition(&(piece.x() - point).normalised(), Relation::Equal)?;
        region.dispose_of(&there, goal, |region| method(region, Part::Point(point)))
    };
    let mut rest = piece.clone();
    for (side, opened) in Side::BOTH.into_iter().zip(opened) {
        if let Some(end) = piece.end(side).filter(|end| end.is_closed && opened) {
            point(region, &end.value)?;
            rest = rest.with_end(side, End { is_closed: false, ..end.clone() });
        }
    }
    for (cut, then) in cuts {
        let end = End::new(region, cut, false);
        let before = rest.with_end(Side::High, end.clone());
        let case = end.bounding(&piece.x(), Side::High)?;
        region.dispose_of(&case, goal, |region| method(region, Part::Piece(&before, sign)))?;
        point(region, cut)?;
        (rest, sign) = (rest.with_end(Side::Low, end), *then);
    }
    method(region, Part::Piece(&rest, sign))
}
