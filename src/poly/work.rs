//! An allowance of arithmetic, which also polls the control.

use std::cell::Cell;

use crate::control::{poll, poll_after};
use crate::{Error, Result};

/// An allowance of arithmetic steps. It counts steps and not time, so that a verdict is the same
/// on every machine.
///
/// A function that takes one returns `None` when it runs out. Stopped work runs out too, so
/// [`poll`] before taking a `None` for "too hard".
pub(crate) struct Work(Cell<u64>);

impl Work {
    pub(crate) fn new(steps: u64) -> Self {
        Self(Cell::new(steps))
    }

    /// Runs a computation that can fail only by running out, with no limit but the control.
    pub(crate) fn unlimited<T>(computation: impl FnOnce(&Self) -> Option<T>) -> Result<T> {
        if let Some(result) = computation(&Self::new(u64::MAX)) {
            return Ok(result);
        }
        poll()?;
        Err(Error::Bug("a computation on polynomials gave up, though nothing limited it".into()))
    }

    pub(crate) fn left(&self) -> u64 {
        self.0.get()
    }

    #[must_use]
    pub(crate) fn spend(&self, steps: usize) -> Option<()> {
        let left = self.0.replace(0).checked_sub(steps as u64)?;
        self.0.set(left);
        self.poll(steps)
    }

    /// Polls after so many steps, which have been spent already.
    #[must_use]
    pub(super) fn poll(&self, steps: usize) -> Option<()> {
        poll_after((steps as u64).saturating_mul(64)).inspect_err(|_| self.0.set(0)).ok()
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
pub(super) fn product_steps(left_bits: u64, right_bits: u64) -> usize {
    let words = ((left_bits + right_bits) / 64) as usize;
    1 + words * words.isqrt() / 4
}
