//! Arithmetic that is paid for in advance, so that no certificate keeps the checker busy for ever.

use std::cell::Cell;

use super::*;

/// What any operation on big numbers costs, in steps, beyond its products of words.
const OVERHEAD: u64 = 40;
/// The caller is asked whether to stop after about this many steps.
const STEPS_PER_POLL: u64 = 1 << 20;

pub(super) struct Work<'a> {
    spent: Cell<u64>,
    since_poll: Cell<u64>,
    should_stop: &'a dyn Fn() -> bool,
}

/// The steps of one product of integers of these bit lengths.
pub(super) fn product_steps(left: u64, right: u64) -> u64 {
    OVERHEAD + (4 + left / 64) * (4 + right / 64)
}

impl<'a> Work<'a> {
    pub(super) fn new(should_stop: &'a dyn Fn() -> bool) -> Self {
        Self { spent: Cell::new(0), since_poll: Cell::new(STEPS_PER_POLL), should_stop }
    }

    pub(super) fn spend(&self, count: usize, steps_each: u64) -> Checked<()> {
        let steps = (count as u64).saturating_mul(steps_each);
        self.spent.set(self.spent.get().saturating_add(steps));
        check_limit(self.spent.get(), MAX_STEPS, "arithmetic steps")?;
        self.advance(steps)
    }

    /// Lets the caller stop the check. A long loop that was paid for as a whole calls this on
    /// each turn.
    pub(super) fn advance(&self, steps: u64) -> Checked<()> {
        let is_due = self.since_poll.get() + steps >= STEPS_PER_POLL;
        self.since_poll.set(if is_due { 0 } else { self.since_poll.get() + steps });
        verify!(!is_due || !(self.should_stop)(), Stopped: "the check was stopped")
    }

    /// Pays for products of integers of these bit lengths.
    pub(super) fn products(&self, count: usize, left: u64, right: u64) -> Checked<()> {
        check_limit(left + right, MAX_BITS, "the bits of a result")?;
        self.spend(count, product_steps(left, right))
    }

    /// A quotient in lowest terms, for a positive denominator.
    pub(super) fn ratio(&self, numerator: BigInt, denominator: BigInt) -> Checked<Number> {
        if denominator.is_one() {
            return Ok(numerator.into());
        }
        let bits = numerator.bits().max(denominator.bits());
        self.spend(bits as usize, OVERHEAD / 2 + bits / 64)?;
        // The library's gcd cannot be stopped.
        let (mut common, mut rest) = (numerator.abs(), denominator.clone());
        while !rest.is_zero() {
            self.advance(OVERHEAD + rest.bits() / 64)?;
            common %= &rest;
            std::mem::swap(&mut common, &mut rest);
        }
        Ok(Number::new_raw(numerator / &common, denominator / &common))
    }

    pub(super) fn add(&self, a: &Number, b: &Number) -> Checked<Number> {
        self.products(3, bits(a), bits(b))?;
        if a.denom() == b.denom() {
            return self.ratio(a.numer() + b.numer(), a.denom().clone());
        }
        self.ratio(a.numer() * b.denom() + b.numer() * a.denom(), a.denom() * b.denom())
    }

    pub(super) fn mul(&self, a: &Number, b: &Number) -> Checked<Number> {
        self.products(2, bits(a), bits(b))?;
        if a.is_one() || b.is_one() {
            return Ok(if a.is_one() { b } else { a }.clone());
        }
        self.ratio(a.numer() * b.numer(), a.denom() * b.denom())
    }

    /// c₀ + c₁x + c₂x² + ….
    pub(super) fn horner(&self, c: &[&Number], x: &Number) -> Checked<Number> {
        c.iter().rev().try_fold(Zero::zero(), |sum, c| self.add(&self.mul(&sum, x)?, c))
    }

    /// a < b. The library's own comparison recurses as deep as the numbers are long.
    pub(super) fn less(&self, a: &Number, b: &Number) -> Checked<bool> {
        self.products(2, bits(a), bits(b))?;
        Ok(a.numer() * b.denom() < b.numer() * a.denom())
    }
}

pub(super) fn bits(value: &Number) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

/// a = b, for numbers in lowest terms.
pub(super) fn same(a: &Number, b: &Number) -> bool {
    a.numer() == b.numer() && a.denom() == b.denom()
}
