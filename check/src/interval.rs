//! Intervals in fixed point, rounded outward.

use super::*;

/// The lower and the upper end, in units of the last place.
#[derive(Clone)]
pub(super) struct Interval(pub(super) BigInt, pub(super) BigInt);

impl Interval {
    pub(super) fn point(units: BigInt) -> Self {
        Self(units.clone(), units)
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0, &self.1 + &other.1)
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub(super) fn negated(&self) -> Self {
        Self(-&self.1, -&self.0)
    }

    pub(super) fn bits(&self) -> u64 {
        self.0.bits().max(self.1.bits())
    }

    /// Times 2^up, and then over 2^down. A shift rounds down.
    pub(super) fn shifted(&self, up: u64, down: u64) -> Self {
        Self(&self.0 << up >> down, -(-&self.1 << up >> down))
    }

    /// Times a fraction of positive integers.
    pub(super) fn scaled(&self, above: &BigInt, below: &BigInt) -> Self {
        Self((&self.0 * above).div_floor(below), (&self.1 * above).div_ceil(below))
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

/// Arithmetic with this many fractional bits. It rejects what may be undefined.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a>(pub(super) u64, pub(super) &'a Work<'a>);

impl Grid<'_> {
    pub(super) fn one(self) -> Interval {
        Interval::point(BigInt::from(1) << self.0)
    }

    pub(super) fn number(self, value: &Number) -> Checked<Interval> {
        self.1.products(8, value.numer().bits() + self.0, value.denom().bits())?;
        Ok(Interval::point(value.numer() << self.0).scaled(&1.into(), value.denom()))
    }

    pub(super) fn times(self, a: &Interval, b: &Interval) -> Checked<Interval> {
        self.1.products(16, a.bits(), b.bits())?;
        let by = |end: &BigInt| match end.is_negative() {
            true => Interval(&a.1 * end, &a.0 * end),
            false => Interval(&a.0 * end, &a.1 * end),
        };
        Ok(by(&b.0).hull(by(&b.1)).shifted(0, self.0))
    }

    pub(super) fn over(self, a: &Interval, b: &Interval) -> Checked<Interval> {
        if b.1.is_negative() {
            return self.over(&a.negated(), &b.negated());
        }
        ensure!(b.0.is_positive(), "the interval of a divisor holds 0");
        self.1.products(24, a.bits() + self.0, b.bits())?;
        let by = |end| a.shifted(self.0, 0).scaled(&1.into(), end);
        Ok(by(&b.0).hull(by(&b.1)))
    }

    pub(super) fn power(self, base: &Interval, exponent: usize) -> Checked<Interval> {
        let size = exponent as u64 * base.bits().max(self.0);
        self.1.products(12, size / 2, size / 2)?;
        let at = |end: &BigInt| Interval::point(end.pow(exponent as u32));
        let least = BigInt::ZERO.clamp(base.0.clone(), base.1.clone());
        Ok(at(&base.0).hull(at(&base.1)).hull(at(&least)).shifted(self.0, exponent as u64 * self.0))
    }

    pub(super) fn root(self, a: &Interval, degree: usize) -> Checked<Interval> {
        ensure!(!a.0.is_negative(), "the interval under a root reaches below 0");
        let shift = (degree as u64 - 1) * self.0;
        self.1.products(40 + 2 * degree, a.bits() + shift, a.bits() + shift)?;
        let Interval(low, high) = a.shifted(shift, 0);
        let top = high.nth_root(degree as u32);
        let is_short = top.pow(degree as u32) < high;
        Ok(Interval(low.nth_root(degree as u32), top + u8::from(is_short)))
    }
}
