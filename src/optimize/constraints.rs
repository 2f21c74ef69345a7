//! The feasible set of a program.

use itertools::zip_eq;

use crate::control::poll_after;
use crate::error::require;
use crate::limits::TABLEAU_ENTRIES;
use crate::{Rational, Result};

/// The values that a variable may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// Any number.
    Free,
    /// Zero or more.
    NonNegative,
}

/// How the left side of a constraint compares with its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// ≤
    AtMost,
    /// =
    Equal,
    /// ≥
    AtLeast,
}

impl Relation {
    fn holds(self, left: &Rational, right: &Rational) -> bool {
        match self {
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::AtLeast => left >= right,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) coefficients: Vec<Rational>,
    pub(super) relation: Relation,
    pub(super) bound: Rational,
}

/// Variables x, and linear constraints on them: each row of Ax is compared with its entry of b.
#[derive(Clone, Debug)]
pub struct Constraints {
    pub(super) domains: Vec<Domain>,
    pub(super) rows: Vec<Row>,
}

/// An inner product that is quick where most terms vanish.
pub(super) fn sparse_dot(a: &[Rational], b: &[Rational]) -> Result<Rational> {
    poll_after(4 * a.len() as u64)?;
    Rational::try_sum(
        zip_eq(a, b).filter(|(a, b)| !a.is_zero() && !b.is_zero()).map(|(a, b)| a * b),
    )
}

impl Constraints {
    /// One variable for each domain, and no constraint yet.
    pub fn new(domains: impl IntoIterator<Item = Domain>) -> Self {
        Self { domains: domains.into_iter().collect(), rows: Vec::new() }
    }

    /// Adds a constraint, with one coefficient for each variable.
    pub fn add<T: Into<Rational>>(
        &mut self,
        coefficients: impl IntoIterator<Item = T>,
        relation: Relation,
        bound: impl Into<Rational>,
    ) -> Result<()> {
        TABLEAU_ENTRIES.check_product([self.rows.len() + 1, self.variables()])?;
        let coefficients: Vec<Rational> = coefficients.into_iter().map(Into::into).collect();
        require!(
            coefficients.len() == self.variables(),
            Shape: "constraint {} has {} coefficients for {} variables", self.rows.len(), coefficients.len(), self.variables()
        );
        self.rows.push(Row { coefficients, relation, bound: bound.into() });
        Ok(())
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.domains.len()
    }

    pub(super) fn check_cost(&self, cost: &[Rational]) -> Result<()> {
        require!(
            cost.len() == self.variables(),
            Shape: "the cost has {} coefficients for {} variables", cost.len(), self.variables()
        );
        Ok(())
    }

    fn admits<'a>(
        &'a self,
        x: &[Rational],
        bound: impl Fn(&'a Row) -> &'a Rational,
    ) -> Result<bool> {
        for row in &self.rows {
            if !row.relation.holds(&sparse_dot(&row.coefficients, x)?, bound(row)) {
                return Ok(false);
            }
        }
        Ok(zip_eq(&self.domains, x).all(|(&domain, x)| domain == Domain::Free || !x.is_negative()))
    }

    pub(super) fn contains(&self, point: &[Rational]) -> Result<bool> {
        self.admits(point, |row| &row.bound)
    }

    /// Whether a feasible point stays so all along this direction.
    pub(super) fn recedes_along(&self, ray: &[Rational]) -> Result<bool> {
        let zero = Rational::ZERO;
        self.admits(ray, |_| &zero)
    }

    /// bᵀy, if the multipliers y prove that `slope`ᵀx ≥ bᵀy at every feasible x.
    pub(super) fn proved_bound(
        &self,
        slope: &[Rational],
        multipliers: &[Rational],
    ) -> Result<Option<Rational>> {
        let mut reduced = slope.to_vec();
        let mut bound = Rational::ZERO;
        for (row, y) in zip_eq(&self.rows, multipliers).filter(|(_, y)| !y.is_zero()) {
            if row.relation != Relation::Equal && !row.relation.holds(y, &Rational::ZERO) {
                return Ok(None);
            }
            bound += (y * &row.bound).polled()?;
            for (rest, a) in zip_eq(&mut reduced, &row.coefficients).filter(|(_, a)| !a.is_zero()) {
                *rest -= (y * a).polled()?;
            }
        }
        let is_covered = |(domain, rest): (&Domain, &Rational)| match domain {
            Domain::Free => rest.is_zero(),
            Domain::NonNegative => !rest.is_negative(),
        };
        Ok(zip_eq(&self.domains, &reduced).all(is_covered).then_some(bound))
    }
}
