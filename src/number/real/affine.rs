//! Reals of the form a·t + b, with rational a and b and an irrational t.
//!
//! Arithmetic keeps a and b exact. So π/3 stays a known multiple of π, a number minus a copy of
//! itself is 0, and (1 + t) − 1 is t however small t is.

use std::cmp::Ordering;

use super::Real;
use crate::number::Rational;
use crate::number::elementary::ANGLE_BITS;
use crate::number::term::Operation;

/// A longer a or b is not merged with the next, or a long iteration would lengthen it without end.
const MERGED_BITS: u64 = 1 << 12;

/// The number `factor` · `core` + `offset`.
pub(super) struct Affine {
    pub(super) factor: Rational,
    pub(super) core: Real,
    pub(super) offset: Rational,
}

impl Affine {
    /// A multiple of π may be as long as any angle, since its sine may be exact.
    fn is_short(&self) -> bool {
        let most = if self.core.is_pi() { ANGLE_BITS.most() } else { MERGED_BITS };
        self.factor.bits().max(self.offset.bits()) <= most
    }

    fn build(self) -> Real {
        if let Some(surd) = self.core.as_surd() {
            return surd.affine(&self.factor, &self.offset).into();
        }
        if self.factor == Rational::ONE && self.offset.is_zero() {
            return self.core;
        }
        if self.factor.is_zero() && self.core.has_value() {
            return self.offset.into();
        }
        Real::term(Operation::Affine(Box::new([self.factor, self.offset])), [&self.core])
    }
}

impl Real {
    pub(super) fn as_affine(&self) -> Affine {
        match self.0.parts() {
            Some((Operation::Affine(parts), [core])) => {
                let [factor, offset] = (**parts).clone();
                Affine { factor, core: Self(core.clone()), offset }
            }
            _ => self.whole(),
        }
    }

    fn whole(&self) -> Affine {
        Affine { factor: Rational::ONE, core: self.clone(), offset: Rational::ZERO }
    }

    /// The form to compute with.
    fn mergeable(&self) -> Affine {
        let form = self.as_affine();
        if form.is_short() { form } else { self.whole() }
    }

    pub(super) fn is_pi(&self) -> bool {
        matches!(self.0.parts(), Some((Operation::Pi, _)))
    }

    /// `factor` · self + `offset`.
    pub(super) fn affine(&self, factor: &Rational, offset: &Rational) -> Self {
        if *factor == Rational::ONE && offset.is_zero() {
            return self.clone();
        }
        let form = self.mergeable();
        Affine {
            factor: form.factor * factor,
            core: form.core,
            offset: form.offset * factor + offset,
        }
        .build()
    }

    pub(super) fn sum_of_irrationals(&self, other: &Self) -> Self {
        let [left, right] = [self, other].map(Self::mergeable);
        let offset = &left.offset + &right.offset;
        if left.core.0.is_copy_of(&right.core.0) {
            return Affine { factor: left.factor + right.factor, core: left.core, offset }.build();
        }
        let without_offset = |value: &Self, form: Affine| match form.offset.is_zero() {
            true => value.clone(),
            false => Affine { offset: Rational::ZERO, ..form }.build(),
        };
        let terms = [without_offset(self, left), without_offset(other, right)];
        Self::term(Operation::Add, terms.each_ref()).affine(&Rational::ONE, &offset)
    }

    /// The product of two multiples of √π, which are what Γ is at half-integers.
    pub(super) fn product_of_roots_of_pi(&self, other: &Self) -> Option<Self> {
        let multiple = |value: &Self| {
            let form = value.as_affine();
            let (Operation::Sqrt, [radicand]) = form.core.0.parts()? else { return None };
            (Self(radicand.clone()).is_pi() && form.offset.is_zero()).then_some(form.factor)
        };
        Some(Self::pi_times(&(multiple(self)? * multiple(other)?)))
    }

    /// The quotient, if it is plainly rational and the divisor plainly not zero.
    pub(super) fn rational_ratio(&self, divisor: &Self) -> Option<Rational> {
        let [top, bottom] = [self, divisor].map(Self::as_affine);
        if !top.core.0.is_copy_of(&bottom.core.0) {
            return None;
        }
        let ratio = top.factor.checked_div(&bottom.factor).ok()?;
        let sign = divisor.0.interval_at(64).ok()??.sign()?;
        (top.offset == bottom.offset * &ratio && sign != Ordering::Equal).then_some(ratio)
    }
}
