//! What a program's solution can be, and the check of each witness.

use super::Constraints;
use super::constraints::sparse_dot;
use crate::{Error, Extended, Matrix, Rational, Result};

/// The result of minimising cᵀx, or ½xᵀQx + cᵀx, with its witness.
///
/// Multipliers y come one for each constraint, in order. They are ≥ 0 on `≥` rows, ≤ 0 on `≤`
/// rows, and of any sign on `=` rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The minimum is attained.
    Optimal {
        /// The minimum.
        value: Rational,
        /// A feasible x that attains it.
        point: Vec<Rational>,
        /// With g the gradient at x: g − Aᵀy is 0 on free variables and ≥ 0 on the others, and
        /// gᵀx = bᵀy.
        multipliers: Vec<Rational>,
    },
    /// No point is feasible.
    Infeasible {
        /// Farkas' witness: Aᵀy is 0 on free variables and ≤ 0 on the others, yet bᵀy > 0.
        multipliers: Vec<Rational>,
    },
    /// The objective has no lower bound.
    Unbounded {
        /// A feasible x.
        point: Vec<Rational>,
        /// A direction d that keeps x feasible, with Qd = 0 and cᵀd < 0.
        ray: Vec<Rational>,
    },
}

impl Outcome {
    /// The infimum: +∞ if nothing is feasible.
    pub fn value(&self) -> Extended {
        match self {
            Self::Optimal { value, .. } => value.clone().into(),
            Self::Infeasible { .. } => Extended::Infinity,
            Self::Unbounded { .. } => Extended::NegativeInfinity,
        }
    }

    /// The outcome itself, if its witness holds for the program. `form` is positive semidefinite.
    pub(super) fn checked(
        self,
        form: Option<&Matrix>,
        cost: &[Rational],
        constraints: &Constraints,
    ) -> Result<Self> {
        let zeros = || vec![Rational::ZERO; cost.len()];
        let curvature = |x: &[Rational]| form.map_or_else(|| Ok(zeros()), |form| form.apply(x));
        let holds = match &self {
            Self::Optimal { value, point, multipliers } => {
                let gradient: Vec<Rational> =
                    itertools::zip_eq(curvature(point)?, cost).map(|(qx, c)| qx + c).collect();
                let along_gradient = sparse_dot(&gradient, point)?;
                constraints.contains(point)?
                    && value + value == &along_gradient + sparse_dot(cost, point)?
                    && constraints.proved_bound(&gradient, multipliers)? == Some(along_gradient)
            }
            Self::Infeasible { multipliers } => {
                constraints.proved_bound(&zeros(), multipliers)?.is_some_and(|b| b.is_positive())
            }
            Self::Unbounded { point, ray } => {
                constraints.contains(point)?
                    && constraints.recedes_along(ray)?
                    && sparse_dot(cost, ray)?.is_negative()
                    && curvature(ray)? == zeros()
            }
        };
        if holds { Ok(self) } else { Err(failed_check()) }
    }
}

pub(super) fn failed_check() -> Error {
    Error::Bug("a solver's witness failed its check".into())
}

#[cfg(test)]
mod tests {
    use super::super::{Domain, Relation};
    use super::*;

    fn vector(entries: &[i64]) -> Vec<Rational> {
        entries.iter().copied().map(Rational::from).collect()
    }

    #[test]
    fn forged_witnesses_are_rejected() {
        // Minimise x + y over x ≥ 0, y ≥ 1 and x ≤ 5.
        let mut constraints = Constraints::new([Domain::NonNegative, Domain::Free]);
        constraints.add([0, 1], Relation::AtLeast, 1).unwrap();
        constraints.add([1, 0], Relation::AtMost, 5).unwrap();
        let optimal = |value: i64, point, multipliers| Outcome::Optimal {
            value: value.into(),
            point: vector(point),
            multipliers: vector(multipliers),
        };
        let unbounded = |ray| Outcome::Unbounded { point: vector(&[0, 1]), ray: vector(ray) };
        let check = |outcome: Outcome| outcome.checked(None, &vector(&[1, 1]), &constraints);
        assert!(check(optimal(1, &[0, 1], &[1, 0])).is_ok());
        for (fault, outcome) in [
            ("wrong value", optimal(0, &[0, 1], &[1, 0])),
            ("outside a row", optimal(1, &[1, 0], &[1, 0])),
            ("outside a domain", optimal(1, &[-1, 2], &[1, 0])),
            ("duality gap", optimal(2, &[0, 2], &[1, 0])),
            ("free variable left over", optimal(2, &[0, 2], &[2, 0])),
            ("multiplier of the wrong sign", optimal(6, &[5, 1], &[1, 1])),
            ("no contradiction", Outcome::Infeasible { multipliers: vector(&[0, 0]) }),
            ("no cancellation", Outcome::Infeasible { multipliers: vector(&[1, 0]) }),
            ("ray leaves the set", unbounded(&[0, -1])),
            ("ray climbs", unbounded(&[0, 1])),
        ] {
            assert!(matches!(check(outcome), Err(Error::Bug(_))), "{fault}");
        }
    }
}
