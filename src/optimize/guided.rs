//! The simplex method in floats, for many objectives on one degenerate feasible set.
//!
//! The floats' optimum and multipliers are rounded to short fractions, and count only if they pass
//! the exact check. If they do not, the exact method goes on from the floats' basis.

use itertools::{Itertools, zip_eq};
use multiversion::multiversion;

use super::constraints::sparse_dot;
use super::simplex::Kind;
use super::{Constraints, Outcome, Simplex};
use crate::number::integer;
use crate::{Error, Rational, Result, control};

/// Each basic variable is raised by about this much, which takes the degeneracy out.
const RELAXATION: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-7;
/// What rounding is taken to have done to a number of size 1.
const NOISE: f64 = 1e-11;

/// About how many times as long exact pivoting takes.
const EXACT_COST: u64 = 50;

/// A [`Simplex`] that gives the same values, but may give other optimal points.
pub(crate) struct GuidedSimplex {
    exact: Simplex,
    sketch: Sketch,
    /// The entries of the tableau, once for each solution in floats, and more for each exact one.
    pub(crate) work: u64,
}

/// A dictionary in floats. A row ends with its constant, and then with what relaxes it.
struct Sketch {
    rows: Vec<Vec<f64>>,
    cost: Vec<f64>,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
}

#[multiversion(targets("x86_64+avx2"))]
fn add_multiple(total: &mut [f64], factor: f64, other: &[f64]) {
    for (total, other) in total.iter_mut().zip(other) {
        *total += factor * other;
    }
}

/// The least denominator of a fraction that is close to a number, by continued fractions.
fn denominator(value: f64, tolerance: f64) -> Option<f64> {
    let (mut rest, mut previous, mut current) = (value.abs().fract(), 0.0, 1.0);
    // With longer denominators, some fraction is close to any number.
    while current * current * tolerance < 0.1 {
        if (value * current - (value * current).round()).abs() <= tolerance * current {
            return Some(current);
        }
        (previous, current) = (current, rest.recip().floor() * current + previous);
        rest = rest.recip().fract();
    }
    None
}

/// Fractions with one short denominator that these seem to be.
fn fractions(values: &[f64]) -> Option<Vec<Rational>> {
    let tolerance = NOISE * values.iter().fold(1.0, |largest, value| value.abs().max(largest));
    let mut common = 1.0;
    for value in values {
        common *= denominator(value * common, tolerance * common)?;
    }
    let fraction = |value: &f64| Rational::new((value * common).round() as i64, common as i64);
    Some(values.iter().map(fraction).collect())
}

impl Sketch {
    fn new(exact: &Simplex) -> Self {
        let table = &exact.dictionary;
        let mut random = fastrand::Rng::with_seed(0);
        let unit = exact.unit.to_f64();
        let rows = table.rows.iter().map(|row| {
            let entries = row.iter().map(|entry| integer::approximate_ratio(entry, &table.scale));
            let mut row = entries.chain([RELAXATION * (1.0 + random.f64())]).collect_vec();
            row[table.width()] /= unit;
            row
        });
        Self {
            rows: rows.collect(),
            cost: vec![0.0; table.width() + 2],
            basic: table.basic.clone(),
            nonbasic: table.nonbasic.clone(),
        }
    }

    fn entries(&self) -> u64 {
        (self.basic.len() * self.nonbasic.len()) as u64
    }

    /// Pivots until the basis seems optimal, or rounding seems to have led it astray.
    fn descend(&mut self, kinds: &[Kind], cost: &[f64]) -> Result<()> {
        let width = self.nonbasic.len();
        let of = |variable: &usize| cost.get(*variable).copied().unwrap_or(0.0);
        self.cost = self.nonbasic.iter().map(of).chain([0.0; 2]).collect();
        for (row, variable) in zip_eq(&self.rows, &self.basic).filter(|(_, own)| of(own) != 0.0) {
            add_multiple(&mut self.cost, of(variable), row);
        }
        let noise = NOISE * cost.iter().fold(1.0, |largest, entry| entry.abs().max(largest));
        let is_bounded = |variable: usize| kinds[variable] == Kind::NonNegative;
        for _ in 0..20 * kinds.len() {
            control::poll()?;
            let falling =
                (0..width).filter(|&col| self.cost[col] < -noise && is_bounded(self.nonbasic[col]));
            let Some(col) = falling.min_by(|&a, &b| self.cost[a].total_cmp(&self.cost[b])) else {
                break;
            };
            let rows = self.rows.iter().enumerate();
            let blocking =
                rows.filter(|(at, row)| row[col] < -SMALLEST_PIVOT && is_bounded(self.basic[*at]));
            let steps =
                blocking.map(|(at, row)| ((row[width] + row[width + 1]).max(0.0) / -row[col], at));
            let Some((_, row)) = steps.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            self.pivot(row, col);
        }
        Ok(())
    }

    fn pivot(&mut self, row: usize, col: usize) {
        let mut solved = std::mem::take(&mut self.rows[row]);
        let scale = -1.0 / std::mem::replace(&mut solved[col], -1.0);
        let width = self.nonbasic.len();
        for entry in &mut solved[..=width] {
            *entry = if entry.abs() < NOISE { 0.0 } else { *entry * scale };
        }
        solved[width + 1] *= scale;
        for other in self.rows.iter_mut().chain([&mut self.cost]).filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut other[col]);
            if factor.abs() >= NOISE {
                add_multiple(other, factor, &solved);
            }
        }
        self.rows[row] = solved;
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[col]);
    }

    /// The basic solution and its multipliers, unchecked.
    fn rounded(&self, exact: &Simplex, cost: &[Rational]) -> Result<Option<Outcome>> {
        let mut values = vec![0.0; exact.kinds.len()];
        let mut prices = values.clone();
        for (&variable, row) in zip_eq(&self.basic, &self.rows) {
            values[variable] = row[self.nonbasic.len()];
        }
        for (&variable, &price) in self.nonbasic.iter().zip(&self.cost) {
            prices[variable] = price;
        }
        let (Some(point), Some(prices)) =
            (fractions(&values[..cost.len()]), fractions(&prices[cost.len()..]))
        else {
            return Ok(None);
        };
        let multipliers = zip_eq(prices, &exact.row_factors).map(|(price, factor)| price * factor);
        let value = sparse_dot(cost, &point)?;
        Ok(Some(Outcome::Optimal { value, point, multipliers: multipliers.collect() }))
    }
}

impl GuidedSimplex {
    pub(crate) fn new(constraints: Constraints) -> Result<Self> {
        let exact = Simplex::new(constraints)?;
        let sketch = Sketch::new(&exact);
        Ok(Self { work: EXACT_COST * sketch.entries(), sketch, exact })
    }

    /// Minimises `cost`ᵀx, starting from the last basis. Short integers round best.
    pub(crate) fn minimize(&mut self, cost: &[Rational]) -> Result<Outcome> {
        let Self { exact, sketch, work } = self;
        *work += sketch.entries();
        exact.constraints.check_cost(cost)?;
        sketch.descend(&exact.kinds, &cost.iter().map(Rational::to_f64).collect_vec())?;
        let guess = sketch.rounded(exact, cost)?;
        match guess.map(|guess| guess.checked(None, cost, &exact.constraints)) {
            None | Some(Err(Error::Bug(_))) => {}
            Some(confirmed) => return confirmed,
        }
        *work += EXACT_COST * sketch.entries();
        exact.move_to(&sketch.basic)?;
        let outcome = exact.minimize(cost)?;
        *sketch = Sketch::new(exact);
        Ok(outcome)
    }
}
