//! What a closed form needs of its scalars.

use std::ops::{Add, Mul, Sub};

use super::Rational;
use crate::Result;

/// Exact scalars. A formula written over this trait is the same code on numbers and on symbols,
/// so that a proof about the one is a proof about the other.
pub(crate) trait Field:
    Clone + From<Rational> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn divide(&self, divisor: &Self) -> Result<Self>;

    fn constant(value: i64) -> Self {
        Rational::from(value).into()
    }

    fn squared(self) -> Self {
        self.clone() * self
    }

    fn negated(&self) -> Self {
        Self::constant(-1) * self.clone()
    }

    /// Adds as a balanced tree, so that the terms stay short for as long as they can.
    fn total(terms: impl Iterator<Item = Self>) -> Self {
        itertools::Itertools::tree_reduce(terms, Self::add).unwrap_or_else(|| Self::constant(0))
    }
}

impl Field for Rational {
    fn divide(&self, divisor: &Self) -> Result<Self> {
        self.checked_div(divisor)
    }

    fn negated(&self) -> Self {
        -self
    }
}
