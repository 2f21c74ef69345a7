//! The simplex method, which keeps its basis from one objective to the next.

use super::constraints::sparse_dot;
use super::dictionary::{Dictionary, Place, compare_ratios};
use super::{Constraints, Domain, Outcome, Relation};
use crate::control::poll_after;
use crate::limits::TABLEAU_ENTRIES;
use crate::number::{Integer, integer};
use crate::{Rational, Result};

/// After so many pivots without progress, Bland's rule takes over until there is some. It is
/// slower than the greedy rule, but cannot cycle.
const PATIENCE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Free,
    NonNegative,
    /// The slack of an equation.
    Zero,
}

/// A feasible set, ready to minimise one linear objective after another.
///
/// The dictionary holds the program's variables times `unit`, and then a slack for each row.
#[derive(Clone, Debug)]
pub(crate) struct Simplex {
    pub(super) constraints: Constraints,
    pub(super) dictionary: Dictionary,
    pub(super) kinds: Vec<Kind>,
    /// What each constraint was multiplied by, to make it an integer `≥` or `=` row.
    pub(super) row_factors: Vec<Rational>,
    pub(super) unit: Rational,
    /// A row of the dictionary that no values of the variables satisfy.
    contradiction: Option<usize>,
}

impl Simplex {
    /// Finds a feasible basis, if there is one.
    pub(crate) fn new(constraints: Constraints) -> Result<Self> {
        TABLEAU_ENTRIES.check_product([constraints.rows.len(), constraints.variables()])?;
        let (mut rows, mut row_factors, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for row in &constraints.rows {
            let (numerators, denominator) = integer::clear_denominators(&row.coefficients)?;
            let content = integer::try_gcd(&numerators)?.max(integer::ONE);
            let divisor = if row.relation == Relation::AtMost { -content } else { content };
            rows.push(Vec::from_iter(numerators.iter().map(|a| integer::div_exact(a, &divisor))));
            let factor = Rational::ratio(denominator, divisor);
            constants.push(-(&factor * &row.bound));
            row_factors.push(factor);
        }
        let (constants, unit) = integer::clear_denominators(&constants)?;
        rows.iter_mut().zip(constants).for_each(|(row, constant)| row.push(constant));
        let variables = constraints.domains.iter().map(|domain| match domain {
            Domain::Free => Kind::Free,
            Domain::NonNegative => Kind::NonNegative,
        });
        let slacks = constraints.rows.iter().map(|row| match row.relation {
            Relation::Equal => Kind::Zero,
            Relation::AtMost | Relation::AtLeast => Kind::NonNegative,
        });
        let mut simplex = Self {
            dictionary: Dictionary::new(constraints.variables(), rows),
            kinds: variables.chain(slacks).collect(),
            constraints,
            row_factors,
            unit: Rational::integer(unit),
            contradiction: None,
        };
        simplex.eliminate()?;
        simplex.contradiction = simplex.find_feasible_basis()?;
        Ok(simplex)
    }

    /// Minimises `cost`ᵀx, starting from the last basis.
    pub(crate) fn minimize(&mut self, cost: &[Rational]) -> Result<Outcome> {
        self.constraints.check_cost(cost)?;
        if self.dictionary.is_torn {
            *self = Self::new(self.constraints.clone())?;
        }
        let outcome = match self.contradiction {
            Some(row) => Outcome::Infeasible { multipliers: self.farkas_multipliers(row)? },
            None => self.minimize_feasible(cost)?,
        };
        outcome.checked(None, cost, &self.constraints)
    }

    /// Makes these variables basic, unless that is not feasible.
    pub(super) fn move_to(&mut self, basic: &[usize]) -> Result<()> {
        if self.contradiction.is_some() || self.dictionary.is_torn {
            return Ok(());
        }
        let mut table = self.dictionary.clone();
        let is_restricted = |variable: usize| self.kinds[variable] == Kind::NonNegative;
        for &entering in basic.iter().filter(|&&variable| is_restricted(variable)) {
            let Place::Column(col) = table.places[entering] else { continue };
            let may_leave = |&row: &usize| {
                let leaving = table.basic[row];
                table.rows[row][col] != 0 && is_restricted(leaving) && !basic.contains(&leaving)
            };
            if let Some(row) = (0..table.basic.len()).find(may_leave) {
                table.pivot(row, col)?;
            }
        }
        let holds = |row: usize| !is_restricted(table.basic[row]) || *table.constant(row) >= 0;
        if (0..table.basic.len()).all(holds) {
            self.dictionary = table;
        }
        Ok(())
    }

    fn rows_of(&self, kind: Kind) -> impl Iterator<Item = usize> + '_ {
        let basic = &self.dictionary.basic;
        (0..basic.len()).filter(move |&row| self.kinds[basic[row]] == kind)
    }

    fn columns_of(&self, kind: Kind) -> impl Iterator<Item = usize> + '_ {
        let nonbasic = &self.dictionary.nonbasic;
        (0..nonbasic.len()).filter(move |&col| self.kinds[nonbasic[col]] == kind)
    }

    /// Solves the equations, and then for the free variables. From here on, a free column is
    /// zero in every restricted row, and an equation's row is zero in every column that can move.
    fn eliminate(&mut self) -> Result<()> {
        for (leaving, entering) in [
            (Kind::Zero, Kind::Free),
            (Kind::Zero, Kind::NonNegative),
            (Kind::NonNegative, Kind::Free),
        ] {
            for row in Vec::from_iter(self.rows_of(leaving)) {
                let entries = &self.dictionary.rows[row];
                let found = self.columns_of(entering).find(|&col| entries[col] != 0);
                if let Some(col) = found {
                    self.dictionary.pivot(row, col)?;
                }
            }
        }
        Ok(())
    }

    /// The dual simplex method, on an objective for which the present basis is optimal. Returns
    /// the row that cannot be satisfied, if there is one.
    fn find_feasible_basis(&mut self) -> Result<Option<usize>> {
        if let Some(row) = self.rows_of(Kind::Zero).find(|&row| *self.dictionary.constant(row) != 0)
        {
            return Ok(Some(row));
        }
        self.dictionary.cost.fill(self.dictionary.scale.clone());
        let mut stalled = 0;
        let mut has_equal_costs = true;
        loop {
            // Equal costs stall where the variables have a fixed sum. Any positive ones will do.
            if stalled == PATIENCE && std::mem::take(&mut has_equal_costs) {
                let Dictionary { cost, scale, .. } = &mut self.dictionary;
                let mut random = fastrand::Rng::with_seed(0);
                cost.fill_with(|| &*scale * Integer::from(random.u16(1..)));
                stalled = 0;
            }
            let table = &self.dictionary;
            let violated = self.rows_of(Kind::NonNegative).filter(|&row| *table.constant(row) < 0);
            let row = if stalled < PATIENCE {
                violated.min_by_key(|&row| table.constant(row))
            } else {
                violated.min_by_key(|&row| table.basic[row])
            };
            let Some(row) = row else { return Ok(None) };
            let ratio = |col: usize| [&table.cost[col], &table.rows[row][col]];
            let helpful =
                self.columns_of(Kind::NonNegative).filter(|&col| table.rows[row][col] > 0);
            let Some(col) = helpful.min_by(|&a, &b| {
                compare_ratios(ratio(a), ratio(b)).then(table.nonbasic[a].cmp(&table.nonbasic[b]))
            }) else {
                return Ok(Some(row));
            };
            stalled = if table.cost[col] == 0 { stalled + 1 } else { 0 };
            self.dictionary.pivot(row, col)?;
        }
    }

    /// The primal simplex method. Returns a column along which the objective falls for ever, in
    /// one direction or the other, if there is one.
    fn descend(&mut self) -> Result<Option<usize>> {
        if let Some(col) = self.columns_of(Kind::Free).find(|&col| self.dictionary.cost[col] != 0) {
            return Ok(Some(col));
        }
        let mut stalled = 0;
        loop {
            let table = &self.dictionary;
            let falling = self.columns_of(Kind::NonNegative).filter(|&col| table.cost[col] < 0);
            let col = if stalled < PATIENCE {
                falling.min_by_key(|&col| &table.cost[col])
            } else {
                falling.min_by_key(|&col| table.nonbasic[col])
            };
            let Some(col) = col else { return Ok(None) };
            let ratio = |row: usize| [table.constant(row), &table.rows[row][col]];
            let blocking = self.rows_of(Kind::NonNegative).filter(|&row| table.rows[row][col] < 0);
            let Some(row) = blocking.min_by(|&a, &b| {
                compare_ratios(ratio(a), ratio(b)).then(table.basic[a].cmp(&table.basic[b]))
            }) else {
                return Ok(Some(col));
            };
            stalled = if *table.constant(row) == 0 { stalled + 1 } else { 0 };
            self.dictionary.pivot(row, col)?;
        }
    }

    fn set_cost(&mut self, weights: &[Integer]) -> Result<()> {
        let Dictionary { rows, cost, scale, places, .. } = &mut self.dictionary;
        cost.fill(integer::ZERO);
        for (weight, &place) in weights.iter().zip(&*places).filter(|(weight, _)| **weight != 0) {
            match place {
                Place::Column(col) => integer::add_product(&mut cost[col], weight, scale),
                Place::Row(row) => {
                    poll_after(cost.len() as u64 * integer::cost(scale))?;
                    for (total, entry) in cost.iter_mut().zip(&rows[row]) {
                        integer::add_product(total, weight, entry);
                    }
                }
            }
        }
        Ok(())
    }

    fn minimize_feasible(&mut self, cost: &[Rational]) -> Result<Outcome> {
        let (weights, denominator) = integer::clear_denominators(cost)?;
        self.set_cost(&weights)?;
        let endless = self.descend()?;
        let table = &self.dictionary;
        let point = (0..cost.len()).map(|x| Ok(table.value(x)? / &self.unit));
        let point = point.collect::<Result<Vec<_>>>()?;
        if let Some(col) = endless {
            let sign = Rational::from(if table.cost[col] < 0 { 1 } else { -1 });
            let ray =
                (0..cost.len()).map(|x| Ok(table.rate(x, col)? * &sign)).collect::<Result<_>>()?;
            return Ok(Outcome::Unbounded { point, ray });
        }
        let denominator = denominator * &table.scale;
        let multipliers = self.multipliers(|place| match place {
            Place::Column(col) => Rational::ratio(table.cost[col].clone(), denominator.clone()),
            Place::Row(_) => Rational::ZERO,
        })?;
        Ok(Outcome::Optimal { value: sparse_dot(cost, &point)?, point, multipliers })
    }

    /// The row, read as a combination of the slacks that equals a negative constant.
    fn farkas_multipliers(&self, row: usize) -> Result<Vec<Rational>> {
        let table = &self.dictionary;
        let weight = |entry: Integer| Rational::ratio(entry, table.constant(row).clone());
        self.multipliers(|place| match place {
            Place::Column(col) => weight(table.rows[row][col].clone()),
            Place::Row(own) if own == row => weight(-&table.scale),
            Place::Row(_) => Rational::ZERO,
        })
    }

    /// The multiplier of each constraint, from the weight of its slack.
    fn multipliers(&self, weight: impl Fn(Place) -> Rational) -> Result<Vec<Rational>> {
        let slacks = &self.dictionary.places[self.constraints.variables()..];
        slacks
            .iter()
            .zip(&self.row_factors)
            .map(|(&place, factor)| (weight(place) * factor).polled())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Error};

    #[test]
    fn a_basis_that_was_stopped_within_a_pivot_is_not_used_again() {
        let mut random = fastrand::Rng::with_seed(1947);
        let mut constraints = Constraints::new([Domain::NonNegative; 40]);
        for _ in 0..40 {
            constraints.add((0..40).map(|_| random.i64(1..1000)), Relation::AtMost, 1).unwrap();
        }
        let cost = vec![-Rational::ONE; 40];
        let mut simplex = Simplex::new(constraints).unwrap();
        let expected = simplex.clone().minimize(&cost).unwrap().value();

        let control = Control::new();
        let stopped = control.run(|| {
            control.cancel();
            simplex.minimize(&cost)
        });
        assert!(matches!(stopped, Err(Error::Stopped(_))) && simplex.dictionary.is_torn);
        assert_eq!(simplex.minimize(&cost).unwrap().value(), expected);
    }
}
