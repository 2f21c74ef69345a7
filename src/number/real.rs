//! Real numbers that can be enclosed as tightly as one likes.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Enclosure, Rational, Surd, forward_by_value};
use crate::error::require;
use crate::{Error, Result, limits};

/// Refinement gives up this many bits past the precision that was asked for.
const SPARE_BITS: u64 = 8192;

/// A real number that may be irrational. It is never a bare float: it yields certified
/// [`Enclosure`]s, and a question that they cannot settle is [`Error::Undecided`].
///
/// Rationals and quadratic irrationals stay exact as long as they can.
///
/// ```
/// use calibrex::{Rational, Real};
///
/// let root = Real::from(Rational::from(2)).sqrt()?;
/// assert_eq!(root.to_decimal(10)?, "1.414213562");
/// assert_eq!((&root * &root).as_rational(), Some(&Rational::from(2)));
/// assert!(root.enclose(100).width() < "1e-29".parse()?);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone)]
pub struct Real(Form);

#[derive(Clone)]
enum Form {
    Exact(Arc<Surd>),
    Refinable(Arc<Refinable>),
}

struct Refinable {
    enclosure_at: Box<dyn Fn(u64) -> Enclosure + Send + Sync>,
    /// The most precise answer so far; without it a shared operand is refined once for each use.
    tightest: Mutex<Option<(u64, Enclosure)>>,
    depth: usize,
}

impl Real {
    /// The number held by every `enclosure_at(bits)`; their width must go to 0 as `bits` grows.
    pub(crate) fn refinable(
        enclosure_at: impl Fn(u64) -> Enclosure + Send + Sync + 'static,
    ) -> Self {
        Self::at_depth(1, enclosure_at)
    }

    fn at_depth(
        depth: usize,
        enclosure_at: impl Fn(u64) -> Enclosure + Send + Sync + 'static,
    ) -> Self {
        let enclosure_at = Box::new(enclosure_at);
        Self(Form::Refinable(Arc::new(Refinable {
            enclosure_at,
            tightest: Mutex::new(None),
            depth,
        })))
    }

    /// A function of other reals, given by its action on their enclosures.
    pub(crate) fn derived<const N: usize>(
        operands: [&Self; N],
        function: impl Fn([Enclosure; N], u64) -> Enclosure + Send + Sync + 'static,
    ) -> Self {
        let depth = operands.iter().map(|operand| operand.depth()).max().unwrap_or(0) + 1;
        let operands = operands.map(Self::clone);
        Self::at_depth(depth, move |bits| {
            function(operands.each_ref().map(|operand| operand.enclosure_at(bits)), bits)
                .round_outward(bits)
        })
    }

    fn depth(&self) -> usize {
        match &self.0 {
            Form::Exact(_) => 0,
            Form::Refinable(refinable) => refinable.depth,
        }
    }

    /// Refuses a number that is too long, or nested too deep to refine within the stack.
    #[cfg(feature = "lang")]
    pub(crate) fn within_limits(self) -> Result<Self> {
        limits::REAL_DEPTH.check(self.depth())?;
        if let Some((a, b, c)) = self.as_surd().map(Surd::parts) {
            limits::NUMBER_BITS.check(a.bits().max(b.bits()).max(c.bits()))?;
        }
        Ok(self)
    }

    /// The value, if it is known to be rational or a quadratic irrational.
    pub fn as_surd(&self) -> Option<&Surd> {
        match &self.0 {
            Form::Exact(surd) => Some(surd),
            Form::Refinable(_) => None,
        }
    }

    /// The value, if it is known to be rational.
    pub fn as_rational(&self) -> Option<&Rational> {
        self.as_surd()?.as_rational()
    }

    /// An enclosure computed with a working precision of `bits`.
    pub(crate) fn enclosure_at(&self, bits: u64) -> Enclosure {
        let refinable = match &self.0 {
            Form::Exact(surd) => return surd.enclosure_at(bits),
            Form::Refinable(refinable) => refinable,
        };
        let mut tightest = refinable.tightest.lock().unwrap_or_else(PoisonError::into_inner);
        match &*tightest {
            Some((known, enclosure)) if *known >= bits => enclosure.clone(),
            _ => tightest.insert((bits, (refinable.enclosure_at)(bits))).1.clone(),
        }
    }

    /// An enclosure no wider than 2^−`bits`.
    pub fn enclose(&self, bits: u32) -> Enclosure {
        let width = Rational::power_of_two(-i64::from(bits));
        let mut precision = u64::from(bits) + 8;
        loop {
            let enclosure = self.enclosure_at(precision);
            if enclosure.width() <= width {
                return enclosure;
            }
            precision *= 2;
        }
    }

    /// Refines, starting from `bits`, until `decide` has an answer.
    pub(crate) fn refine_until<T>(
        &self,
        bits: u64,
        decide: impl Fn(&Enclosure) -> Option<T>,
    ) -> Option<T> {
        let mut spare = 32;
        loop {
            let answer = decide(&self.enclosure_at(bits + spare));
            // A quadratic irrational is never on a rational boundary, so its refinement ends.
            if answer.is_some() || (spare >= SPARE_BITS && self.as_surd().is_none()) {
                return answer;
            }
            spare *= 2;
        }
    }

    /// How the number compares with `other`. Equal irrationals are mostly undecided.
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (&self.0, &other.0) {
            (Form::Exact(left), Form::Exact(right)) => Ok(left.cmp(right)),
            (Form::Refinable(left), Form::Refinable(right)) if Arc::ptr_eq(left, right) => {
                Ok(Ordering::Equal)
            }
            _ => (self - other).refine_until(32, Enclosure::sign).ok_or_else(|| {
                Error::Undecided(format!(
                    "two numbers agree to about {SPARE_BITS} bits, and may be equal"
                ))
            }),
        }
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Result<Ordering> {
        self.compare(&Rational::ZERO.into())
    }

    /// The common image of a whole enclosure under a monotone rounding.
    fn round<T: PartialEq>(&self, bits: u64, rounding: impl Fn(&Rational) -> T) -> Result<T> {
        self.refine_until(bits, |enclosure| {
            Some(rounding(enclosure.lower())).filter(|low| *low == rounding(enclosure.upper()))
        })
        .ok_or_else(|| Error::Undecided("a number is too close to a rounding boundary".into()))
    }

    /// The nearest decimal with `digits` significant digits.
    pub fn to_decimal(&self, digits: usize) -> Result<String> {
        limits::DECIMAL_DIGITS.check(digits)?;
        self.round(digits as u64 * 10 / 3, |value| value.to_decimal(digits))
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> Result<f64> {
        self.round(53, Rational::to_f64)
    }

    /// The nearest `f32`.
    pub fn to_f32(&self) -> Result<f32> {
        self.round(24, Rational::to_f32)
    }

    /// The largest integer that is not above the number.
    pub fn floor(&self) -> Result<Rational> {
        self.round(64, Rational::floor)
    }

    /// A float near the number, for pictures and messages. It carries no guarantee.
    #[cfg(any(feature = "lang", feature = "plots"))]
    pub(crate) fn approximate(&self) -> f64 {
        self.to_f64().unwrap_or_else(|_| self.enclosure_at(SPARE_BITS).midpoint().to_f64())
    }

    /// The square root of a number that is not negative.
    pub fn sqrt(&self) -> Result<Self> {
        require!(self.sign()?.is_ge(), "the square root of a negative number is not real");
        Ok(match self.as_rational() {
            Some(value) => Surd::new(Rational::ZERO, Rational::ONE, value.clone()).into(),
            None => Self::derived([self], |[value], bits| value.sqrt(bits)),
        })
    }

    /// The quotient, or [`Error::DivisionByZero`].
    pub fn checked_div(&self, divisor: &Self) -> Result<Self> {
        if let Some(surd) = divisor.as_surd() {
            return Ok(self * Self::from(surd.reciprocal().ok_or(Error::DivisionByZero)?));
        }
        let one_signed = divisor
            .refine_until(32, |enclosure| enclosure.sign().map(|_| enclosure.clone()))
            .ok_or_else(|| Error::Undecided("a divisor may be zero".into()))?;
        if one_signed.lower().is_zero() {
            return Err(Error::DivisionByZero);
        }
        Ok(Self::derived([self, divisor], move |[dividend, divisor], _| {
            &dividend
                * &divisor.intersect(one_signed.clone()).map_monotone(|end| Rational::ONE / end)
        }))
    }

    /// The larger of two numbers. This needs no decision: they may be equal.
    pub fn max(&self, other: &Self) -> Self {
        match self.compare(other) {
            Ok(Ordering::Less) => other.clone(),
            Ok(_) => self.clone(),
            Err(_) => Self::derived([self, other], |[a, b], _| {
                Enclosure::between(
                    a.lower().max(b.lower()).clone(),
                    a.upper().max(b.upper()).clone(),
                )
            }),
        }
    }

    /// The smaller of two numbers.
    pub fn min(&self, other: &Self) -> Self {
        -&(-self).max(&-other)
    }

    /// The magnitude.
    pub fn abs(&self) -> Self {
        self.max(&-self)
    }
}

impl From<Surd> for Real {
    fn from(value: Surd) -> Self {
        Self(Form::Exact(Arc::new(value)))
    }
}

impl From<Rational> for Real {
    fn from(value: Rational) -> Self {
        Surd::from(value).into()
    }
}

impl Add for &Real {
    type Output = Real;
    fn add(self, other: Self) -> Real {
        let exact = self.as_surd().zip(other.as_surd()).and_then(|(a, b)| a.checked_add(b));
        exact.map_or_else(|| Real::derived([self, other], |[a, b], _| &a + &b), Real::from)
    }
}

impl Mul for &Real {
    type Output = Real;
    fn mul(self, other: Self) -> Real {
        let exact = self.as_surd().zip(other.as_surd()).and_then(|(a, b)| a.checked_mul(b));
        exact.map_or_else(|| Real::derived([self, other], |[a, b], _| &a * &b), Real::from)
    }
}

impl Neg for &Real {
    type Output = Real;
    fn neg(self) -> Real {
        self.as_surd().map_or_else(|| Real::derived([self], |[a], _| -&a), |surd| (-surd).into())
    }
}

impl Sub for &Real {
    type Output = Real;
    fn sub(self, other: Self) -> Real {
        self.add(&other.neg())
    }
}

forward_by_value!(Real: Add add, Sub sub, Mul mul);

impl fmt::Display for Real {
    /// Writes the exact form if there is one, and otherwise an enclosure in decimals.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(surd) = self.as_surd() {
            return surd.fmt(f);
        }
        let narrow = |enclosure: &Enclosure| {
            (enclosure.width() <= enclosure.lower().abs() * Rational::power_of_two(-80))
                .then(|| enclosure.clone())
        };
        let enclosure =
            self.refine_until(80, narrow).unwrap_or_else(|| self.enclosure_at(SPARE_BITS));
        // Rounding to 20 digits moves a number by less than 2⁻⁶³ of itself.
        let margin = |end: &Rational| end.abs() * Rational::power_of_two(-63);
        let (lower, upper) = (enclosure.lower(), enclosure.upper());
        let (lower, upper) = (lower - margin(lower), upper + margin(upper));
        write!(f, "between {} and {}", lower.to_decimal(20), upper.to_decimal(20))
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
