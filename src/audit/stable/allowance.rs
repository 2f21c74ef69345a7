//! How many roundings "a few" are.

use crate::number::Precision;
use crate::{Rational, Real, Result};

/// Relative changes, as multiples of the unit roundoff u.
pub(super) struct Allowance {
    pub(super) precision: Precision,
    /// What a sound algorithm may do to each input and to the result.
    pub(super) sound: Real,
    /// What none does.
    pub(super) unsound: Real,
}

impl Allowance {
    /// The errors of a sum of n terms grow as √n as a rule, and as n at worst. Neither may cost more
    /// than a third of the digits, since a wider accumulator or a pairwise sum avoids it.
    pub(super) fn new(precision: Precision, inputs: usize) -> Self {
        let few: usize = if precision.bits() == 16 { 4 } else { 8 };
        let most = 1 << ((precision.fraction_bits() + 1) / 3);
        let growth = |count: usize| count.saturating_sub(1).min(most);
        let roundings = |count: usize| (precision.unit_roundoff() * Rational::from(count)).into();
        Self {
            precision,
            sound: roundings(few + growth(inputs.isqrt())),
            unsound: roundings(2 * few + growth(inputs)),
        }
    }

    /// The size that errors are relative to, for exact values that a float may not hold.
    pub(super) fn size_of<'a>(&self, exact: impl IntoIterator<Item = &'a Real>) -> Result<Real> {
        let size = Real::largest_magnitude(exact);
        let largest = self.precision.largest().into();
        if !is_at_most(&size, &(&largest + &largest))? {
            return Ok(largest);
        }
        Ok(Real::largest_magnitude([&size, &self.precision.smallest_normal().into()]))
    }
}

pub(super) fn magnitude(value: &Real) -> Real {
    Real::largest_magnitude([value])
}

pub(super) fn is_at_most(value: &Real, limit: &Real) -> Result<bool> {
    Ok(value.compare(limit)?.is_le())
}

pub(super) fn times(value: &Real, numerator: i64, denominator: i64) -> Real {
    value * Real::from(Rational::new(numerator, denominator))
}
