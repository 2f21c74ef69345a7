//! π and the circular functions: their exact values, and the terms for the others.

use num_traits::{One, Zero};

use super::Real;
use crate::Result;
use crate::number::function::Function;
use crate::number::term::Operation;
use crate::number::{Rational, Surd};

/// The angle π · p/q as [p, q], and a function's value (a + b√c)/d there as [a, b, c, d].
type Table = [([i64; 2], [i64; 4])];

/// Every rational multiple of π in the first quadrant whose sine is rational or quadratic.
const SINES: &Table = &[
    ([0, 1], [0, 0, 0, 1]),
    ([1, 10], [-1, 1, 5, 4]),
    ([1, 6], [1, 0, 0, 2]),
    ([1, 4], [0, 1, 2, 2]),
    ([3, 10], [1, 1, 5, 4]),
    ([1, 3], [0, 1, 3, 2]),
    ([1, 2], [1, 0, 0, 1]),
];

/// The same for the tangent.
const TANGENTS: &Table = &[
    ([0, 1], [0, 0, 0, 1]),
    ([1, 12], [2, -1, 3, 1]),
    ([1, 8], [-1, 1, 2, 1]),
    ([1, 6], [0, 1, 3, 3]),
    ([1, 4], [1, 0, 0, 1]),
    ([1, 3], [0, 1, 3, 1]),
    ([3, 8], [1, 1, 2, 1]),
    ([5, 12], [2, 1, 3, 1]),
];

/// Each angle in units of π, with its value.
fn rows(table: &Table) -> impl Iterator<Item = (Rational, Surd)> {
    table.iter().map(|&([p, q], [a, b, c, d])| {
        (Rational::new(p, q), Surd::new(Rational::new(a, d), Rational::new(b, d), c.into()))
    })
}

fn half() -> Rational {
    Rational::new(1, 2)
}

/// sin(π · `multiple`), from an angle in the first quadrant.
fn sine_of_multiple(multiple: &Rational) -> Real {
    let whole = multiple.floor();
    let fraction = multiple - &whole;
    let reduced = (Rational::ONE - &fraction).min(fraction);
    let sine = match rows(SINES).find(|(angle, _)| *angle == reduced) {
        Some((_, value)) => value.into(),
        None => Real::pi_times(&reduced).term_of(Function::Sin),
    };
    if (whole * half()).is_integer() { sine } else { sine.negated() }
}

impl Real {
    /// The number π. Its rational multiples are recognised, so that their sines can be exact.
    pub fn pi() -> Self {
        Self::term(Operation::Pi, [])
    }

    pub(super) fn pi_times(multiple: &Rational) -> Self {
        Self::pi().affine(multiple, &Rational::ZERO)
    }

    /// The rationals m and r, if the number is known to be mπ + r with m ≠ 0, or to be 0.
    fn as_angle(&self) -> Option<(Rational, Rational)> {
        if self.is_zero() {
            return Some((Rational::ZERO, Rational::ZERO));
        }
        let form = self.as_affine();
        form.core.is_pi().then_some((form.factor, form.offset))
    }

    /// sin(self + π · `phase`), if the multiple of π in it can be taken out.
    fn reduced_sine(&self, phase: &Rational) -> Result<Option<Self>> {
        let Some((multiple, rest)) = self.as_angle() else { return Ok(None) };
        let multiple = multiple + phase;
        if rest.is_zero() {
            return Ok(Some(sine_of_multiple(&multiple)));
        }
        let rest = Self::from(rest);
        let sine = sine_of_multiple(&multiple);
        let cosine = sine_of_multiple(&(multiple + half()));
        if sine.is_zero() {
            return Ok(Some(cosine * rest.sin()?));
        }
        Ok(if cosine.is_zero() { Some(sine * rest.cos()?) } else { None })
    }

    pub(super) fn sine(&self) -> Result<Self> {
        Ok(self.reduced_sine(&Rational::ZERO)?.unwrap_or_else(|| self.term_of(Function::Sin)))
    }

    pub(super) fn cosine(&self) -> Result<Self> {
        if self.is_smaller_than(-32)? {
            // 1 − 2 sin²(x/2) keeps the distance from 1.
            let sine = self.affine(&half(), &Rational::ZERO).sine()?;
            return Ok(Self::one() - sine.pow(2)?.affine(&2.into(), &Rational::ZERO));
        }
        Ok(self.reduced_sine(&half())?.unwrap_or_else(|| self.term_of(Function::Cos)))
    }

    /// The tangent, given a cosine that is not zero.
    pub(super) fn tangent(&self, cosine: &Self) -> Result<Self> {
        let Some((multiple, rest)) = self.as_angle() else {
            return Ok(self.term_of(Function::Tan));
        };
        let reduced = &multiple - (&multiple + half()).floor();
        Ok(match rows(TANGENTS).find(|(angle, _)| rest.is_zero() && *angle == reduced.abs()) {
            Some((_, value)) => if reduced.is_negative() { -&value } else { value }.into(),
            None => self.sine()? / cosine,
        })
    }

    /// The angle in units of π, if an odd function with this table takes the number as a value.
    fn angle_in(&self, table: &Table) -> Option<Rational> {
        let surd = self.as_surd()?;
        if surd.sign().is_lt() {
            return self.negated().angle_in(table).map(|angle| -angle);
        }
        // Equal surds have equal rational parts, which are much quicker to compare.
        let is_equal = |value: &Surd| value.parts().0 == surd.parts().0 && value == surd;
        rows(table).find(|(_, value)| is_equal(value)).map(|(angle, _)| angle)
    }

    /// asin, acos or atan, of a number in its domain.
    pub(super) fn inverse_circular(&self, function: Function) -> Result<Self> {
        let gap = Self::one() - self;
        if function == Function::Acos && gap.is_smaller_than(-32)? {
            // acos x = 2 asin √((1 − x)/2) keeps its digits however close x is to 1.
            let sine = gap.affine(&half(), &Rational::ZERO).sqrt()?;
            return Ok(sine.asin()?.affine(&2.into(), &Rational::ZERO));
        }
        let multiple = match function {
            Function::Atan => self.angle_in(TANGENTS),
            Function::Acos => self.angle_in(SINES).map(|angle| half() - angle),
            _ => self.angle_in(SINES),
        };
        Ok(multiple.map_or_else(|| self.term_of(function), |multiple| Self::pi_times(&multiple)))
    }
}
