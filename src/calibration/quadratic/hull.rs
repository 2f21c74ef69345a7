//! The linear program min {y·q : x·q ≥ target} over the simplex, which is a convex hull in the
//! plane. Theorem 3 and every dual bound come down to it.

use itertools::Itertools;

use crate::calibration::geometry::Geometry;
use crate::calibration::outcome::Pair;
use crate::calibration::piecewise::{Piece, Piecewise};
use crate::number::{Integer, integer};
use crate::{Rational, Result};

/// Numerators, and their one positive denominator.
type Coordinates = (Vec<Integer>, Integer);

/// One point for each label. There is at least one.
pub(super) struct Cloud {
    xs: Coordinates,
    ys: Coordinates,
}

impl Cloud {
    /// The points (a_y, b_y), with a the pair's gaps and b = LᵀPu, given Bᵀu.
    pub(super) fn new(geometry: &Geometry, pair: Pair, moments: &[(usize, Integer)]) -> Self {
        let Geometry { loss, projected_loss, .. } = geometry;
        let margins = projected_loss.numerators().combine_rows(moments);
        Self {
            xs: (geometry.gaps(pair), loss.denominator().clone()),
            ys: (margins, projected_loss.denominator().clone()),
        }
    }

    pub(super) fn of(xs: &[Rational], ys: &[Rational]) -> Result<Self> {
        Ok(Self { xs: integer::clear_denominators(xs)?, ys: integer::clear_denominators(ys)? })
    }

    /// These points and their negatives.
    pub(super) fn symmetrised(mut self) -> Self {
        for numerators in [&mut self.xs.0, &mut self.ys.0] {
            let negatives = numerators.iter().map(|entry| -entry).collect_vec();
            numerators.extend(negatives);
        }
        self
    }

    /// The points (−y, −x).
    pub(super) fn reflected(self) -> Self {
        let negated = |(numerators, denominator): Coordinates| {
            (numerators.into_iter().map(|entry| -entry).collect(), denominator)
        };
        Self { xs: negated(self.ys), ys: negated(self.xs) }
    }

    /// min (y − slope · x): where the supporting line of this slope crosses x = 0.
    pub(super) fn intercept(&self, slope: &Rational) -> Rational {
        let (y_factor, x_factor) = (&self.xs.1 * slope.denom(), -(&self.ys.1 * slope.numer()));
        let height = |(x, y): (&Integer, &Integer)| {
            let mut height = y * &y_factor;
            integer::add_product(&mut height, x, &x_factor);
            height
        };
        let least = self.xs.0.iter().zip(&self.ys.0).map(height).min();
        Rational::ratio(least.expect("a cloud has a point"), y_factor * &self.ys.1)
    }

    pub(super) fn points(&self) -> Vec<(Rational, Rational)> {
        self.xs.0.iter().zip(&self.ys.0).map(|point| self.reduced(point)).collect()
    }

    fn reduced(&self, (x, y): (&Integer, &Integer)) -> (Rational, Rational) {
        (
            Rational::ratio(x.clone(), self.xs.1.clone()),
            Rational::ratio(y.clone(), self.ys.1.clone()),
        )
    }

    /// The rising part of the lower convex hull.
    pub(super) fn hull(&self) -> Hull {
        // From right to left, only a point below all those before it can be a vertex.
        let points = self.xs.0.iter().zip(&self.ys.0);
        let mut chain: Vec<(&Integer, &Integer)> = Vec::new();
        for (x, y) in points.sorted_unstable_by(|a, b| b.0.cmp(a.0).then(a.1.cmp(b.1))) {
            if chain.last().is_some_and(|last| last.1 <= y) {
                continue;
            }
            while let [.., right, middle] = chain[..]
                && (middle.1 - y) * (right.0 - x) >= (right.1 - y) * (middle.0 - x)
            {
                chain.pop();
            }
            chain.push((x, y));
        }
        Hull { vertices: chain.into_iter().rev().map(|point| self.reduced(point)).collect() }
    }
}

/// A convex, non-decreasing, piecewise linear function: constant up to its first vertex, and
/// infinite past its last.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Hull {
    vertices: Vec<(Rational, Rational)>,
}

impl Hull {
    pub(super) fn into_vertices(self) -> Vec<(Rational, Rational)> {
        self.vertices
    }

    /// Each linear part as `(the x where it ends, intercept, slope)`.
    fn lines(&self) -> impl Iterator<Item = (&Rational, Rational, Rational)> {
        let (first_x, first_y) = &self.vertices[0];
        let rising = self.vertices.iter().tuple_windows().map(|((x0, y0), (x1, y1))| {
            let slope = (y1 - y0) / (x1 - x0);
            (x1, y0 - &slope * x0, slope)
        });
        [(first_x, first_y.clone(), Rational::ZERO)].into_iter().chain(rising)
    }

    /// The value at `x` and the least slope that supports it there, unless it is infinite.
    pub(super) fn at(&self, x: &Rational) -> Option<(Rational, Rational)> {
        let (_, intercept, slope) = self.lines().find(|(end, ..)| x <= *end)?;
        Some((intercept + &slope * x, slope))
    }

    /// The slope of the supporting line that is highest at `x`. Past the last vertex there is no
    /// highest, and this is the slope of one that is positive there.
    pub(super) fn best_slope(&self, x: &Rational) -> Rational {
        let (lowest, last) = (&self.vertices[0].1, &self.vertices[self.vertices.len() - 1].0);
        self.at(x).map_or_else(|| (lowest.abs() + Rational::ONE) / (x - last), |(_, slope)| slope)
    }

    /// (h(x))₊² / `divisor`, for positive x. The divisor may be 0 only if h is never positive.
    pub(super) fn squared_over(&self, divisor: &Rational) -> Piecewise {
        let (mut pieces, mut start) = (Vec::new(), Rational::ZERO);
        let mut extend = |end: &Rational, coefficients: [Rational; 3]| {
            if *end > start {
                let start = std::mem::replace(&mut start, end.clone());
                pieces.push(Piece::new(start.into(), end.clone().into(), coefficients));
            }
        };
        for (end, intercept, slope) in self.lines() {
            if !(&intercept + &slope * end).is_positive() {
                extend(end, Default::default());
                continue;
            }
            if slope.is_positive() {
                extend(&(-&intercept / &slope), Default::default());
            }
            let cross = Rational::from(2) * &intercept * &slope;
            extend(end, [intercept.square(), cross, slope.square()].map(|term| term / divisor));
        }
        Piecewise::from_sorted(pieces)
    }
}
