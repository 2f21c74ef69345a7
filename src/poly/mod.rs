//! Polynomials and rational functions with rational coefficients, in numbered variables.
//!
//! [`RationalFunction`] is the symbolic scalar. The rest serves the prover, and whatever could be
//! slow there draws on a [`Work`] allowance.

mod expression;
mod factor;
mod function;
mod polynomial;
mod roots;

use std::cell::Cell;

pub(crate) use expression::{Expression, Operator};
pub(crate) use function::RationalFunction;
pub(crate) use polynomial::{Monomial, Polynomial};
pub(crate) use roots::{Root, Univariate, isolate};

/// An allowance of arithmetic steps. It counts steps and not time, so that a verdict is the same
/// on every machine. A function that takes one returns `None` when it runs out.
pub(crate) struct Work(Cell<u64>);

impl Work {
    pub(crate) fn new(steps: u64) -> Self {
        Self(Cell::new(steps))
    }

    pub(crate) fn left(&self) -> u64 {
        self.0.get()
    }

    #[must_use]
    pub(crate) fn spend(&self, steps: usize) -> Option<()> {
        let left = self.0.get().checked_sub(steps as u64);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }

    /// Runs an attempt on a part of the allowance, so that its failure leaves the rest to others.
    pub(crate) fn share<T>(&self, most: u64, attempt: impl FnOnce(&Self) -> T) -> T {
        let granted = self.0.get().min(most);
        let part = Self::new(granted);
        let outcome = attempt(&part);
        self.0.set(self.0.get() - (granted - part.0.get()));
        outcome
    }
}

/// The steps in one product of numbers of these bit lengths, reduction included.
fn product_steps(left_bits: u64, right_bits: u64) -> usize {
    let words = ((left_bits + right_bits) / 64) as usize;
    1 + words * words.isqrt() / 4
}
