//! Piecewise quadratic functions with exact breakpoints, and their pointwise minimum.

use std::cmp::Ordering;
use std::fmt;

use itertools::Itertools;

use crate::number::Surd;
use crate::{Extended, Rational};

/// The interval (start, end].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) start: Surd,
    pub(super) end: Surd,
}

impl Interval {
    /// The part between these ends, unless it is empty.
    pub(super) fn between(start: &Surd, end: &Surd) -> Option<Self> {
        (start < end).then(|| Self { start: start.clone(), end: end.clone() })
    }

    pub(super) fn intersect(&self, other: &Self) -> Option<Self> {
        Self::between((&self.start).max(&other.start), (&self.end).min(&other.end))
    }
}

/// What is left of the intervals without a piece that was found at `point`, or without just that
/// point if there is no piece.
pub(super) fn uncovered(
    intervals: &[Interval],
    point: Rational,
    piece: Option<&Piece>,
) -> Vec<Interval> {
    let point = Interval { start: point.clone().into(), end: point.into() };
    without(intervals, piece.map_or(&point, |piece| &piece.interval))
}

/// What is left of the intervals without another.
pub(super) fn without(intervals: &[Interval], Interval { start, end }: &Interval) -> Vec<Interval> {
    let outside = |interval: &Interval| {
        [
            Interval::between(&interval.start, start.min(&interval.end)),
            Interval::between(end.max(&interval.start), &interval.end),
        ]
    };
    intervals.iter().flat_map(outside).flatten().collect()
}

/// A quadratic in ε on the interval (start, end].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) interval: Interval,
    coefficients: [Rational; 3],
}

impl Piece {
    pub(super) fn new(start: Surd, end: Surd, coefficients: [Rational; 3]) -> Self {
        assert!(start < end, "a piece is not empty");
        Self { interval: Interval { start, end }, coefficients }
    }

    /// Where the piece starts. That point belongs to the piece before.
    pub fn start(&self) -> &Surd {
        &self.interval.start
    }

    /// The last point of the piece.
    pub fn end(&self) -> &Surd {
        &self.interval.end
    }

    /// `[c₀, c₁, c₂]` of c₀ + c₁ε + c₂ε².
    pub fn coefficients(&self) -> &[Rational; 3] {
        &self.coefficients
    }

    /// The value of the quadratic, inside the piece or not.
    pub fn at(&self, eps: &Rational) -> Rational {
        let [constant, linear, quadratic] = &self.coefficients;
        constant + (linear + quadratic * eps) * eps
    }

    /// The ends of a piece of one pair's function, or of a bound on it. Only where two such
    /// functions cross is an end irrational.
    pub(super) fn rational_ends(&self) -> [Rational; 2] {
        [self.start(), self.end()].map(|end| end.as_rational().expect("no crossing").clone())
    }

    /// [`at`](Self::at), for a point that may be irrational.
    pub(crate) fn at_surd(&self, point: &Surd) -> Surd {
        let [constant, linear, quadratic] = &self.coefficients;
        let product = point.affine(quadratic, linear).checked_mul(point);
        product.expect("both factors have one root").affine(&Rational::ONE, constant)
    }

    /// The sign of `self − other` far to the left, and the points at which it changes.
    fn crossings(&self, other: &Self) -> (Ordering, Vec<Surd>) {
        sign_changes([0, 1, 2].map(|n| &self.coefficients[n] - &other.coefficients[n]))
    }
}

/// The sign of c + bx + ax² far to the left, and the points at which it changes, in order.
pub(super) fn sign_changes([c, b, a]: [Rational; 3]) -> (Ordering, Vec<Surd>) {
    if a.is_zero() {
        return match c.checked_div(&b) {
            Ok(ratio) => (b.sign().reverse(), vec![(-ratio).into()]),
            Err(_) => (c.sign(), Vec::new()),
        };
    }
    let centre = -b / (Rational::from(2) * &a);
    let radicand = centre.square() - c / &a;
    if !radicand.is_positive() {
        return (a.sign(), Vec::new());
    }
    let right = Surd::new(centre.clone(), Rational::ONE, radicand);
    (a.sign(), vec![right.affine(&-Rational::ONE, &(&centre + &centre)), right])
}

impl fmt::Display for Piece {
    /// Writes `1/8*eps^2 - 1/4*eps + 1/8 on (1, 2]`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.coefficients.iter().zip(["", "*eps", "*eps^2"]).rev();
        let mut terms = terms.filter(|(coefficient, _)| !coefficient.is_zero());
        match terms.next() {
            Some((coefficient, power)) => write!(f, "{coefficient}{power}")?,
            None => f.write_str("0")?,
        }
        for (coefficient, power) in terms {
            let sign = if coefficient.is_negative() { '-' } else { '+' };
            write!(f, " {sign} {}{power}", coefficient.abs())?;
        }
        write!(f, " on ({}, {}]", self.start(), self.end())
    }
}

/// Disjoint pieces in increasing order. The function is +∞ where there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Piecewise(Vec<Piece>);

impl Piecewise {
    /// Joins neighbours that have one formula, so that equal functions compare equal.
    pub(super) fn from_sorted(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut joined: Vec<Piece> = Vec::new();
        for piece in pieces {
            match joined.last_mut() {
                Some(last)
                    if last.coefficients == piece.coefficients && last.end() == piece.start() =>
                {
                    last.interval.end = piece.interval.end;
                }
                _ => joined.push(piece),
            }
        }
        Self(joined)
    }

    /// The pointwise least of pieces in any order.
    pub(super) fn least_of(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let singles = pieces.into_iter().map(|piece| Self(vec![piece]));
        singles.tree_reduce(|a, b| a.min(&b)).unwrap_or_default()
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub(super) fn at(&self, point: &Rational) -> Extended {
        let exact = Surd::from(point.clone());
        let piece = self.0.get(self.0.partition_point(|piece| *piece.end() < exact));
        let piece = piece.filter(|piece| *piece.start() < exact);
        piece.map_or(Extended::Infinity, |piece| piece.at(point).into())
    }

    /// The function on these sorted intervals alone.
    pub(super) fn restricted(&self, intervals: &[Interval]) -> Self {
        let overlaps =
            intervals.iter().cartesian_product(&self.0).filter_map(|(interval, piece)| {
                Some(Piece {
                    interval: interval.intersect(&piece.interval)?,
                    coefficients: piece.coefficients.clone(),
                })
            });
        Self(overlaps.collect())
    }

    pub(super) fn min(&self, other: &Self) -> Self {
        let mut pieces = Vec::new();
        self.sweep(other, |interval, piece, _| {
            pieces.push(Piece { interval, coefficients: piece.coefficients.clone() });
        });
        Self::from_sorted(pieces)
    }

    /// Where `other` is strictly less, up to single points.
    pub(super) fn intervals_above(&self, other: &Self) -> Vec<Interval> {
        let mut intervals: Vec<Interval> = Vec::new();
        self.sweep(other, |interval, _, is_others| match intervals.last_mut() {
            _ if !is_others => {}
            Some(last) if last.end == interval.start => last.end = interval.end,
            _ => intervals.push(interval),
        });
        intervals
    }

    /// Visits, in order, each interval on which one piece is the least, and says if it is `other`'s.
    fn sweep(&self, other: &Self, mut visit: impl FnMut(Interval, &Piece, bool)) {
        let functions = [&self.0, &other.0];
        let [own_ends, other_ends] =
            functions.map(|pieces| pieces.iter().flat_map(|piece| [piece.start(), piece.end()]));
        let mut ahead = functions.map(|pieces| pieces.iter().peekable());
        for (start, end) in own_ends.merge(other_ends).dedup().tuple_windows() {
            let covering = ahead.each_mut().map(|pieces| {
                while pieces.next_if(|piece| piece.end() <= start).is_some() {}
                pieces.peek().copied().filter(|piece| piece.start() <= start)
            });
            let interval =
                |start: &Surd, end: &Surd| Interval { start: start.clone(), end: end.clone() };
            match covering {
                [None, None] => {}
                [Some(own), None] => visit(interval(start, end), own, false),
                [None, Some(others)] => visit(interval(start, end), others, true),
                [Some(own), Some(others)] => {
                    let (mut sign, crossings) = own.crossings(others);
                    let mut from = start;
                    for to in crossings.iter().map(|point| point.min(end)).chain([end]) {
                        if from < to {
                            visit(
                                interval(from, to),
                                if sign.is_gt() { others } else { own },
                                sign.is_gt(),
                            );
                            from = to;
                        }
                        sign = sign.reverse();
                    }
                }
            }
        }
    }
}
