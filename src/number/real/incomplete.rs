//! The incomplete gamma and beta functions on reals: their domains, exact values and limits.
//!
//! A value near 1 is built as 1 minus a small tail, so that its distance from 1 keeps all its digits.

use std::cmp::Ordering;

use itertools::Itertools;
use num_traits::{One, Zero};

use super::Real;
use crate::number::special::{Incomplete, Shape, Side};
use crate::number::term::{Operand, Operation};
use crate::number::{Extended, Rational, integer};
use crate::{Error, Result};

/// A polynomial in rational arguments is held exactly if it has about this many bits or fewer.
const EXACT_BITS: i64 = 1 << 14;

impl Real {
    /// Whether the number is known to be above `other`. It picks among forms that are all right.
    fn is_known_above(&self, other: &Self) -> Result<bool> {
        Ok((self - other).refined_sign()? == Some(Ordering::Greater))
    }

    /// The regularised lower incomplete gamma function P(a, x), for a > 0 and x ≥ 0. It is the
    /// probability that a gamma variable of shape a and scale 1 is below x.
    ///
    /// ```
    /// use calibrex::{Rational, Real};
    ///
    /// let real = |n: i64| Real::from(Rational::from(n));
    /// assert_eq!(Real::gamma_inc(&real(100), &real(1))?.to_decimal(5)?, "3.9813e-159");
    /// // The upper tail keeps its digits too.
    /// let upper = real(1) - Real::gamma_inc(&real(3), &real(1_000_000))?;
    /// assert_eq!(upper.to_decimal(5)?, "1.6484e-434283");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn gamma_inc(a: &Self, x: &Self) -> Result<Self> {
        let call = Call::checked(a, None, x)?;
        if x.is_zero() {
            return Ok(Self::zero());
        }
        if a.is_exactly(&Rational::ONE) {
            return Ok(-(-x).expm1()?);
        }
        Ok(call.probability(x.is_known_above(a)?))
    }

    /// The regularised incomplete beta function Iₓ(a, b), for a > 0, b > 0 and 0 ≤ x ≤ 1. It is the
    /// probability that a beta variable of shapes a and b is below x.
    ///
    /// ```
    /// use calibrex::{Rational, Real};
    ///
    /// let real = |text: &str| text.parse::<Rational>().map(Real::from);
    /// let polynomial = Real::beta_inc(&real("2")?, &real("3")?, &real("1/2")?)?;
    /// assert_eq!(polynomial.as_rational(), Some(&Rational::new(11, 16)));
    /// let narrow = Real::beta_inc(&real("1e12")?, &real("1e12")?, &real("0.5000001")?)?;
    /// assert_eq!(narrow.to_decimal(6)?, "0.611351");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn beta_inc(a: &Self, b: &Self, x: &Self) -> Result<Self> {
        let call = Call::checked(a, Some(b), x)?;
        let y = Self::one() - x;
        if x.is_zero() || y.is_zero() || ((x - &y).is_zero() && (a - b).is_zero()) {
            return Ok(x.clone());
        }
        if let Some(value) = finite_beta(a, b, x)? {
            return Ok(value);
        }
        if let Some(value) = finite_beta(b, a, &y)? {
            return Ok(Self::one() - value);
        }
        // Iₓ(a, b) = 1 − I₁₋ₓ(b, a), and the two get one form.
        if x.is_known_above(&y)? || ((x - &y).is_zero() && a.is_known_above(b)?) {
            let mirrored = Call { a: b, b: Some(a), x: &y };
            return Ok(Self::one() - mirrored.probability((&y * a).is_known_above(&(x * b))?));
        }
        Ok(call.probability((x * b).is_known_above(&(y * a))?))
    }

    /// [`gamma_inc`](Self::gamma_inc) of two arguments, or [`beta_inc`](Self::beta_inc) of three.
    /// Where one of them is +∞, it is the limit.
    pub(crate) fn incomplete(arguments: &[Extended<Self>]) -> Result<Self> {
        use Extended::{Finite, Infinity};
        let is_positive = |value: &Self| value.sign().map(Ordering::is_gt);
        let is_in_unit_interval = |x: &Self| -> Result<bool> {
            Ok(x.sign()?.is_ge() && x.compare(&Self::one())?.is_le())
        };
        let is_certain = match arguments {
            [Finite(a), Finite(x)] => return Self::gamma_inc(a, x),
            [Finite(a), Finite(b), Finite(x)] => return Self::beta_inc(a, b, x),
            [Finite(a), Infinity] if is_positive(a)? => true,
            [Infinity, Finite(x)] if x.sign()?.is_ge() => false,
            [Finite(a), Infinity, Finite(x)] if is_positive(a)? && is_in_unit_interval(x)? => {
                is_positive(x)?
            }
            [Infinity, Finite(b), Finite(x)] if is_positive(b)? && is_in_unit_interval(x)? => {
                x.compare(&Self::one())?.is_eq()
            }
            _ => {
                let brief =
                    |x: &Extended<Self>| x.finite().map_or_else(|| x.to_string(), Self::brief);
                let name = name(arguments.len());
                let arguments = arguments.iter().map(brief).join(", ");
                return Err(Error::Invalid(format!("{name}({arguments}) is undefined")));
            }
        };
        Ok(if is_certain { Self::one() } else { Self::zero() })
    }

    /// The derivative of [`incomplete`](Self::incomplete) in a or in b.
    pub(crate) fn incomplete_derivative(
        shape: Shape,
        arguments: &[Extended<Self>],
    ) -> Result<Self> {
        use Extended::Finite;
        let call = match arguments {
            [Finite(a), Finite(x)] => Call::checked(a, None, x)?,
            [Finite(a), Finite(b), Finite(x)] => Call::checked(a, Some(b), x)?,
            // A limit is the same for all shapes.
            _ => return Self::incomplete(arguments).map(|_| Self::zero()),
        };
        let y = Self::one() - call.x;
        Ok(match call.b {
            _ if call.x.is_zero() => Self::zero(),
            Some(_) if y.is_zero() => Self::zero(),
            Some(b) if call.x.is_known_above(&y)? => {
                let other = if shape == Shape::A { Shape::B } else { Shape::A };
                -Call { a: b, b: Some(call.a), x: &y }.term(Incomplete::Derivative(other))
            }
            _ => call.term(Incomplete::Derivative(shape)),
        })
    }
}

fn name(arguments: usize) -> &'static str {
    if arguments == 2 { "gamma_inc" } else { "beta_inc" }
}

/// For an integer b, Iₓ(a, b) = xᵃ Σ (a (a + 1) ⋯ (a + j − 1)/j!) (1 − x)ʲ over j < b. This gives
/// that value if it is short, and rational or a quadratic irrational.
fn finite_beta(a: &Real, b: &Real, x: &Real) -> Result<Option<Real>> {
    let (Some(shape), Some(count), Some(point)) =
        (a.as_rational(), b.as_integer_up_to(EXACT_BITS), x.as_rational())
    else {
        return Ok(None);
    };
    let length = (shape + Rational::from(count - 1)) * Rational::from(point.bits())
        + Rational::from(count) * Rational::from(integer::bits(&shape.denom()));
    if length > Rational::from(EXACT_BITS) {
        return Ok(None);
    }
    let Some(power) = x.algebraic_power(shape)? else { return Ok(None) };
    let y = Rational::ONE - point;
    let mut sum = Rational::ONE;
    for j in (1..count).rev() {
        let ratio = (shape + Rational::from(j - 1)) * &y / Rational::from(j);
        sum = (sum * ratio + Rational::ONE).polled()?;
    }
    Ok(Some(power.affine(&sum, &Rational::ZERO)))
}

/// The arguments of `gamma_inc`, or with a `b` those of `beta_inc`.
struct Call<'a> {
    a: &'a Real,
    b: Option<&'a Real>,
    x: &'a Real,
}

impl<'a> Call<'a> {
    fn checked(a: &'a Real, b: Option<&'a Real>, x: &'a Real) -> Result<Self> {
        let call = Self { a, b, x };
        let is_positive = |shape: &Real| Ok(shape.refined_sign()?.map(Ordering::is_gt));
        call.require(is_positive(a), "a must be above 0")?;
        match b {
            None => call.require(x.is_not_negative(), "x must be at least 0")?,
            Some(b) => {
                call.require(is_positive(b), "b must be above 0")?;
                for gap in [x, &(Real::one() - x)] {
                    call.require(gap.is_not_negative(), "x must be between 0 and 1")?;
                }
            }
        }
        Ok(call)
    }

    fn arguments(&self) -> impl Iterator<Item = &Real> {
        [Some(self.a), self.b, Some(self.x)].into_iter().flatten()
    }

    fn require(&self, holds: Result<Option<bool>>, rule: &str) -> Result<()> {
        let name = name(self.arguments().count());
        match holds? {
            Some(true) => Ok(()),
            Some(false) => Err(Error::Invalid(format!(
                "{name}({}) is undefined: {rule}",
                self.arguments().map(Real::brief).join(", ")
            ))),
            None => Err(Error::Undecided(format!(
                "in {name}, {rule}, and is too close to the edge to tell"
            ))),
        }
    }

    fn term(&self, operation: Incomplete) -> Real {
        let operands = self.arguments().map(|argument| argument.0.clone()).collect();
        Real(Operand::term(Operation::Incomplete(operation), operands))
    }

    /// The probability below x, in terms of the tail that points away from the mean.
    fn probability(&self, is_above_mean: bool) -> Real {
        match is_above_mean {
            true => Real::one() - self.term(Incomplete::Tail(Side::Above)),
            false => self.term(Incomplete::Tail(Side::Below)),
        }
    }
}
