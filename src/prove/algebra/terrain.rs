//! The facts of a case in floating point.

use fastrand::Rng;

use super::branch::Branch;
use super::problem::{Fact, Sign};
use crate::poly::{Polynomial, Work};
use crate::prove::floats::Terms;
use crate::prove::landscape::{Landscape, Range, Summit};

/// Facts that hold by this share of their terms do not owe that to rounding.
const MARGIN: f64 = 1e-9;
const DRAWS: usize = 16;

pub(super) struct Terrain {
    /// A point has an entry for each of these.
    pub(super) variables: Vec<usize>,
    ranges: Vec<Range>,
    inequalities: Vec<Terms>,
    equations: Vec<Terms>,
    nonzero: Vec<Terms>,
}

fn steps(all: &[Terms]) -> usize {
    1 + all.iter().map(Terms::steps).sum::<usize>() / 2
}

impl Terrain {
    pub(super) fn new(branch: &Branch) -> Self {
        let known = branch.variables();
        let variables = Vec::from_iter(known.iter().copied());
        let terms = |polynomial: &Polynomial| {
            Terms::new(polynomial, |own| variables.partition_point(|&other| other < own))
        };
        let mut ranges = vec![Range::ALL; variables.len()];
        let mut inequalities = Vec::new();
        let mut equations = Vec::new();
        for Fact { polynomial, sign, .. } in &branch.facts {
            let line = |(axis, &variable)| Some((axis, polynomial.as_line(variable)?));
            match variables.iter().enumerate().find_map(line) {
                Some((axis, (slope, offset))) => {
                    ranges[axis].restrict(&slope, &offset, sign.relation());
                }
                None if *sign == Sign::Zero => equations.push(terms(polynomial)),
                None => inequalities.push(terms(polynomial)),
            }
        }
        let nonzero = branch.nonzero.iter().map(|nonzero| &nonzero.polynomial);
        let nonzero = nonzero.filter(|it| it.variables().is_subset(&known)).map(terms).collect();
        Self { variables, ranges, inequalities, equations, nonzero }
    }

    /// The least slack of an inequality, as a share of its terms.
    pub(super) fn height(&self, point: &[f64], work: &Work) -> Option<f64> {
        work.spend(2 + steps(&self.inequalities))?;
        let slacks = self.inequalities.iter().map(|terms| terms.at(point).relative());
        Some(
            slacks.fold(
                1.0,
                |least, slack| if slack < least || slack.is_nan() { slack } else { least },
            ),
        )
    }

    pub(super) fn explore<T>(&self, work: &Work, method: impl FnOnce(&Landscape) -> T) -> T {
        let residuals = |point: &[f64]| -> Vec<f64> {
            // The next height ends the search, if this was the last of the work.
            let _ = work.spend(steps(&self.equations));
            self.equations.iter().map(|terms| terms.at(point).value).collect()
        };
        let height = |point: &[f64]| self.height(point, work);
        method(&Landscape { ranges: &self.ranges, height: &height, residuals: &residuals })
    }

    /// Whether some random points and so many climbs leave no real doubt that the facts can hold.
    pub(super) fn seems_inhabited(&self, climbs: usize, work: &Work) -> bool {
        let is_clear = |summit: Summit| {
            let is_zero = |terms: &Terms| terms.at(&summit.point).relative().abs() < MARGIN;
            summit.height > MARGIN
                && self.equations.iter().all(is_zero)
                && !self.nonzero.iter().any(is_zero)
        };
        let random = &mut Rng::with_seed(0);
        self.ranges.iter().all(|range| range.low < range.high)
            && self.explore(work, |it| {
                (0..DRAWS).map_while(|round| it.nearest(&it.draw(round, random))).any(is_clear)
                    || (0..climbs).map_while(|round| it.climb(round, random)).any(is_clear)
            })
    }
}
