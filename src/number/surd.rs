//! Quadratic irrationals, held exactly.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Neg;

use super::interval::Interval;
use super::{Enclosure, Rational};

/// The number a + b√c with rational a, b and c: a root of a rational quadratic.
///
/// Two quadratic pieces of a calibration function can meet at such a point. Any two of these
/// numbers compare exactly.
#[derive(Clone, Debug)]
pub struct Surd {
    rational: Rational,
    coefficient: Rational,
    /// Positive and not a square, unless the coefficient is zero: then it is zero too.
    radicand: Rational,
}

/// The sign of x + y, given the sign of each and, if need be, of x² − y².
fn sign_of_sum(x: Ordering, y: Ordering, squares: impl FnOnce() -> Ordering) -> Ordering {
    if x.is_eq() || y != x.reverse() {
        return x.then(y);
    }
    if x.is_gt() { squares() } else { squares().reverse() }
}

impl Surd {
    /// a + b√c, for c ≥ 0.
    pub(crate) fn new(a: Rational, b: Rational, c: Rational) -> Self {
        assert!(!c.is_negative(), "a surd is real");
        match c.exact_sqrt() {
            Some(root) => (a + b * root).into(),
            None => Self::with_radicand(a, b, &c),
        }
    }

    /// As [`new`](Self::new), for a radicand taken from another surd.
    fn with_radicand(rational: Rational, coefficient: Rational, radicand: &Rational) -> Self {
        let radicand = if coefficient.is_zero() { Rational::ZERO } else { radicand.clone() };
        Self { rational, coefficient, radicand }
    }

    /// The a, b and c of a + b√c. A rational number has b = c = 0.
    pub fn parts(&self) -> (&Rational, &Rational, &Rational) {
        (&self.rational, &self.coefficient, &self.radicand)
    }

    /// The value, if it is rational.
    pub fn as_rational(&self) -> Option<&Rational> {
        self.coefficient.is_zero().then_some(&self.rational)
    }

    /// The length of the longest part.
    pub(crate) fn bits(&self) -> u64 {
        self.rational.bits().max(self.coefficient.bits()).max(self.radicand.bits())
    }

    /// Feeds a hasher with what all forms of the number share.
    pub(super) fn hash_value(&self, hasher: &mut impl Hasher) {
        (&self.rational, self.coefficient.sign(), self.root_squared()).hash(hasher);
    }

    /// (b√c)².
    pub(super) fn root_squared(&self) -> Rational {
        self.coefficient.square() * &self.radicand
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        sign_of_sum(self.rational.sign(), self.coefficient.sign(), || {
            self.rational.square().cmp(&self.root_squared())
        })
    }

    /// Both irrational parts as multiples of one square root, and its radicand.
    fn over_one_root<'a>(&'a self, other: &'a Self) -> Option<(Rational, &'a Rational)> {
        if self.coefficient.is_zero() || self.radicand == other.radicand {
            return Some((other.coefficient.clone(), &other.radicand));
        }
        let ratio = (&other.radicand / &self.radicand).exact_sqrt()?;
        Some((&other.coefficient * ratio, &self.radicand))
    }

    /// The sum, if it is again a quadratic irrational over one root.
    pub(crate) fn checked_add(&self, other: &Self) -> Option<Self> {
        if let Some((a, b)) = self.as_rational().zip(other.as_rational()) {
            return Some((a + b).into());
        }
        let (coefficient, radicand) = self.over_one_root(other)?;
        Some(Self::with_radicand(
            &self.rational + &other.rational,
            &self.coefficient + coefficient,
            radicand,
        ))
    }

    /// The product, if it is again a quadratic irrational over one root.
    pub(crate) fn checked_mul(&self, other: &Self) -> Option<Self> {
        if let Some((a, b)) = self.as_rational().zip(other.as_rational()) {
            return Some((a * b).into());
        }
        let Some((coefficient, radicand)) = self.over_one_root(other) else {
            let pure_roots = self.rational.is_zero() && other.rational.is_zero();
            let coefficient = &self.coefficient * &other.coefficient;
            return pure_roots
                .then(|| Self::new(Rational::ZERO, coefficient, &self.radicand * &other.radicand));
        };
        Some(Self::with_radicand(
            &self.rational * &other.rational + &self.coefficient * &coefficient * radicand,
            &self.rational * coefficient + &self.coefficient * &other.rational,
            radicand,
        ))
    }

    /// `factor * self + offset`.
    pub(crate) fn affine(&self, factor: &Rational, offset: &Rational) -> Self {
        Self::with_radicand(
            &self.rational * factor + offset,
            &self.coefficient * factor,
            &self.radicand,
        )
    }

    /// 1/self, unless the number is zero.
    pub(crate) fn reciprocal(&self) -> Option<Self> {
        if let Some(rational) = self.as_rational() {
            return Rational::ONE.checked_div(rational).ok().map(Self::from);
        }
        let scale =
            Rational::ONE.checked_div(&(self.rational.square() - self.root_squared())).ok()?;
        Some(Self::with_radicand(
            &self.rational * &scale,
            -&self.coefficient * scale,
            &self.radicand,
        ))
    }

    /// An enclosure whose irrational part is good to about `bits` bits.
    pub(crate) fn enclosure_at(&self, bits: u64) -> Enclosure {
        let root = Enclosure::point(self.radicand.clone()).sqrt(bits);
        root.map_monotone(|root| &self.rational + &self.coefficient * root)
    }

    /// An interval computed with a working precision of `bits`.
    pub(super) fn interval_at(&self, bits: u64) -> Interval {
        let of = |part: &Rational| Interval::of_rational(part, bits);
        let rational = of(&self.rational);
        if self.coefficient.is_zero() {
            return rational;
        }
        let root = of(&self.coefficient).multiply(&of(&self.radicand).sqrt(bits), bits);
        let sum = rational.add(&root, bits);
        if sum.sign().is_some() {
            return sum;
        }
        // The parts cancel, so they do not in a − b√c, and a + b√c = (a² − b²c)/(a − b√c).
        let norm = of(&(self.rational.square() - self.root_squared()));
        norm.divide(&rational.add(&root.negate(), bits), bits).unwrap_or(sum)
    }

    /// A short rational in the middle third between this number and a larger one.
    pub(crate) fn rational_before(&self, larger: &Self) -> Rational {
        assert!(self < larger, "the interval must not be empty");
        let mut bits = 32;
        loop {
            let (low, high) = (self.enclosure_at(bits), larger.enclosure_at(bits));
            let third = (high.lower() - low.upper()) / Rational::from(3);
            if third.is_positive() {
                return Rational::simplest_between(
                    &(low.upper() + &third),
                    &(high.lower() - &third),
                );
            }
            bits *= 2;
        }
    }
}

impl From<Rational> for Surd {
    fn from(rational: Rational) -> Self {
        Self { rational, coefficient: Rational::ZERO, radicand: Rational::ZERO }
    }
}

impl Neg for &Surd {
    type Output = Surd;
    fn neg(self) -> Surd {
        Surd::with_radicand(-&self.rational, -&self.coefficient, &self.radicand)
    }
}

impl Ord for Surd {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Some(left), Some(right)) = (self.as_rational(), other.as_rational()) {
            return left.cmp(right);
        }
        // The difference is x + y, with x = (a − a′) + b√c and y = −b′√c′.
        let x = self.affine(&Rational::ONE, &-&other.rational);
        sign_of_sum(x.sign(), other.coefficient.sign().reverse(), || {
            let rational = x.rational.square() + x.root_squared() - other.root_squared();
            Self::with_radicand(
                rational,
                Rational::from(2) * &x.rational * &x.coefficient,
                &x.radicand,
            )
            .sign()
        })
    }
}

impl PartialOrd for Surd {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Surd {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Surd {}

impl fmt::Display for Surd {
    /// Writes `a + sqrt(c)` or `a - sqrt(c)`: one spelling for each number, which the claim
    /// language reads back.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rational, square) = (&self.rational, self.root_squared());
        match (rational.is_zero(), self.coefficient.sign()) {
            (_, Ordering::Equal) => rational.fmt(f),
            (true, Ordering::Greater) => write!(f, "sqrt({square})"),
            (true, Ordering::Less) => write!(f, "-sqrt({square})"),
            (false, Ordering::Greater) => write!(f, "{rational} + sqrt({square})"),
            (false, Ordering::Less) => write!(f, "{rational} - sqrt({square})"),
        }
    }
}
