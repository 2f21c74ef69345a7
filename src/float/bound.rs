//! ξ and Theorem 3, over every pair.

use itertools::Itertools;

use super::matrix::FloatMatrix;
use super::span::ColumnSpace;

/// Below this, a quantity of order one counts as zero.
pub(super) const NEGLIGIBLE: f64 = 1e-12;

pub(crate) struct Setting {
    pub(super) loss: FloatMatrix,
    pub(super) span: ColumnSpace,
    /// The loss, with each column projected on the span.
    pub(super) projected: FloatMatrix,
}

impl Setting {
    pub(crate) fn new(loss: FloatMatrix, scores: &FloatMatrix) -> Option<Self> {
        let span = ColumnSpace::new(scores)?;
        Some(Self { projected: span.project(&loss), loss, span })
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.loss.rows()).array_combinations()
    }

    /// The (a, b) for which ξ_ij(v) is the largest |av − b|.
    fn lines(&self, i: usize, j: usize) -> impl Iterator<Item = (f64, f64)> {
        self.loss.difference(i, j).zip(self.projected.difference(i, j))
    }

    pub(crate) fn xi(&self, i: usize, j: usize, v: f64) -> f64 {
        self.lines(i, j).map(|(a, b)| (a * v - b).abs()).fold(0.0, f64::max)
    }

    pub(crate) fn max_xi(&self, v: f64) -> f64 {
        self.pairs().map(|[i, j]| self.xi(i, j, v)).fold(0.0, f64::max)
    }

    /// The largest εv − ξ_ij(v), by bisection on the sign of its slope.
    fn best_margin(&self, i: usize, j: usize, eps: f64) -> f64 {
        let lines = self.lines(i, j).collect_vec();
        if lines.iter().all(|(a, _)| eps > a.abs() + NEGLIGIBLE) {
            return f64::INFINITY;
        }
        let rises_at = |v: f64| {
            let height = |(a, b): &(f64, f64)| (a * v - b).abs();
            let top = lines.iter().max_by(|x, y| height(x).total_cmp(&height(y)));
            top.is_some_and(|(a, b)| eps > a * (a * v - b).signum() + NEGLIGIBLE)
        };
        let (mut low, mut high) = (0.0, 1.0);
        while rises_at(high) && high < 1e12 {
            (low, high) = (high, 2.0 * high);
        }
        for _ in 0..52 {
            let middle = low.midpoint(high);
            *(if rises_at(middle) { &mut low } else { &mut high }) = middle;
        }
        eps * high - self.xi(i, j, high)
    }

    /// Eq. 12, or its form with one v.
    pub(crate) fn lower_bound(&self, eps: f64, v: Option<f64>) -> f64 {
        let term = |[i, j]: [usize; 2]| {
            let margin =
                v.map_or_else(|| self.best_margin(i, j, eps), |v| eps * v - self.xi(i, j, v));
            let distance: f64 = self.span.basis.difference(i, j).map(|part| part * part).sum();
            match (margin > NEGLIGIBLE, distance > NEGLIGIBLE.powi(2)) {
                (false, _) => 0.0,
                (true, false) => f64::INFINITY,
                (true, true) => margin * margin / (2.0 * self.loss.rows() as f64 * distance),
            }
        };
        self.pairs().map(term).fold(if eps > 0.0 { f64::INFINITY } else { 0.0 }, f64::min)
    }
}
