//! Arithmetic that is paid for in advance, so that no certificate keeps the checker busy for ever.

use std::cell::Cell;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{Checked, ensure};

/// A step is about one product of machine words.
const MAX_STEPS: u64 = 30_000_000_000;
/// What any operation on big numbers costs besides.
const OVERHEAD: u64 = 40;
const MAX_BITS: u64 = 1 << 22;

#[derive(Default)]
pub(super) struct Work(Cell<u64>);

impl Work {
    pub(super) fn spend(&self, count: usize, steps_each: u64) -> Checked<()> {
        self.0.set((count as u64).saturating_mul(steps_each).saturating_add(self.0.get()));
        ensure!(self.0.get() <= MAX_STEPS, TooLarge: "the limit on arithmetic steps is {MAX_STEPS}");
        Ok(())
    }

    /// Pays for products of integers of these bit lengths.
    pub(super) fn products(&self, count: usize, left: u64, right: u64) -> Checked<()> {
        ensure!(left + right <= MAX_BITS, TooLarge: "the limit on the bits of a result is {MAX_BITS}");
        self.spend(count, OVERHEAD + (4 + left / 64) * (4 + right / 64))
    }

    /// A quotient in lowest terms, for a denominator that is not zero.
    pub(super) fn ratio(&self, numerator: BigInt, denominator: BigInt) -> Checked<BigRational> {
        if denominator == BigInt::from(1) {
            return Ok(numerator.into());
        }
        let bits = numerator.bits().max(denominator.bits());
        self.spend(bits as usize, OVERHEAD / 2 + bits / 64)?;
        Ok(BigRational::new(numerator, denominator))
    }

    pub(super) fn add(&self, a: &BigRational, b: &BigRational) -> Checked<BigRational> {
        self.products(3, bits(a), bits(b))?;
        if a.denom() == b.denom() {
            return self.ratio(a.numer() + b.numer(), a.denom().clone());
        }
        self.ratio(a.numer() * b.denom() + b.numer() * a.denom(), a.denom() * b.denom())
    }

    pub(super) fn mul(&self, a: &BigRational, b: &BigRational) -> Checked<BigRational> {
        self.products(2, bits(a), bits(b))?;
        self.ratio(a.numer() * b.numer(), a.denom() * b.denom())
    }

    /// a < b. The library's own comparison recurses as deep as the numbers are long.
    pub(super) fn less(&self, a: &BigRational, b: &BigRational) -> Checked<bool> {
        self.products(2, bits(a), bits(b))?;
        Ok(a.numer() * b.denom() < b.numer() * a.denom())
    }
}

fn bits(value: &BigRational) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

/// a = b, for numbers in lowest terms.
pub(super) fn same(a: &BigRational, b: &BigRational) -> bool {
    a.numer() == b.numer() && a.denom() == b.denom()
}
