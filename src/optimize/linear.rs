//! Linear programs.

use super::{Constraints, Outcome, Simplex};
use crate::{Rational, Result};

/// Minimise cᵀx subject to linear constraints. To maximise, negate c.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::optimize::{Constraints, Domain, LinearProgram, Relation};
///
/// let mut constraints = Constraints::new([Domain::NonNegative; 2]);
/// constraints.add([2, 1], Relation::AtLeast, 1)?;
/// constraints.add([1, 3], Relation::AtLeast, 1)?;
/// let outcome = LinearProgram::new([1, 1], constraints)?.solve()?;
/// assert_eq!(outcome.value(), Rational::new(3, 5).into());
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LinearProgram {
    cost: Vec<Rational>,
    constraints: Constraints,
}

impl LinearProgram {
    /// The program with this c, which has one coefficient for each variable.
    pub fn new<T: Into<Rational>>(
        cost: impl IntoIterator<Item = T>,
        constraints: Constraints,
    ) -> Result<Self> {
        let cost: Vec<Rational> = cost.into_iter().map(Into::into).collect();
        constraints.check_cost(&cost)?;
        Ok(Self { cost, constraints })
    }

    /// Solves the program by the simplex method, and checks the witness.
    pub fn solve(&self) -> Result<Outcome> {
        Simplex::new(self.constraints.clone())?.minimize(&self.cost)
    }
}
