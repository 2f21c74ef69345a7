//! Real numbers that can be enclosed as tightly as one likes.

mod affine;
mod angles;
mod arithmetic;
#[cfg(feature = "lang")]
mod construction;
mod estimates;
mod exponential;
mod functions;
mod incomplete;
mod operators;
mod refinement;
mod rounding;
mod searched;
mod special;

use std::sync::Arc;

use super::function::{Function, Parity};
use super::term::{Algorithm, Operand, Operation};
use super::{Enclosure, Rational, Surd};
use crate::Result;

#[cfg(feature = "lang")]
pub(crate) use construction::Construction;

/// A real number that may be irrational. It is never a bare float: it yields certified
/// [`Enclosure`]s, and a question that they cannot settle is [`Undecided`](crate::Error::Undecided).
///
/// Rationals and quadratic irrationals stay exact as long as they can. Any other number is the
/// record of the operations that made it, to any depth, and is computed when it is asked about.
/// So the operators never fail: it is a question that reports a division by zero, a magnitude
/// whose exponent has over 4096 bits, or that a [`Control`](crate::Control) stopped it.
///
/// A value of a smooth surrogate rests on a search, which is taken further as questions need it, and
/// may give only so many digits. A question that needs more is undecided, with the bounds that were
/// proved. [`bounds`](Self::bounds) gives those in any case.
///
/// ```
/// use calibrex::{Rational, Real};
///
/// let root = |n: i64| Real::from(Rational::from(n)).sqrt();
/// assert_eq!(root(2)?.to_decimal(10)?, "1.414213562");
/// assert_eq!((root(2)? * root(8)?).as_rational(), Some(&Rational::from(4)));
///
/// let sum = (1..=100).map(root).sum::<Result<Real, _>>()?;
/// assert_eq!((&sum / root(100)?).to_decimal(6)?, "67.1463");
/// assert!(sum.try_enclose(100)?.width() < "1e-30".parse()?);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone)]
pub struct Real(Operand);

impl Real {
    /// The number held by every `enclosure_at(bits)`; their width must go to 0 as `bits` grows.
    /// The function must hold no other `Real`, or depth would cost stack again.
    pub(crate) fn refinable(
        enclosure_at: impl Fn(u64) -> Result<Enclosure> + Send + Sync + 'static,
    ) -> Self {
        Self::term(Operation::Constant(Algorithm(Box::new(enclosure_at))), [])
    }

    fn term<const N: usize>(operation: Operation, operands: [&Self; N]) -> Self {
        Self(Operand::term(operation, operands.map(|operand| operand.0.clone()).into()))
    }

    /// The term for a function of a number that is known to be in its domain.
    fn term_of(&self, function: Function) -> Self {
        // One form for f(x) and f(−x) lets the two be compared.
        let is_negative = self.as_surd().is_some_and(|surd| surd.sign().is_lt());
        match function.parity().filter(|_| is_negative) {
            Some(Parity::Even) => self.negated().term_of(function),
            Some(Parity::Odd) => self.negated().term_of(function).negated(),
            None => Self::term(Operation::Function(function), [self]),
        }
    }

    /// The x, if the number is the term for `function`(x).
    fn argument_of(&self, function: Function) -> Option<Self> {
        match self.0.parts()? {
            (operation, [x]) if *operation == Operation::Function(function) => {
                Some(Self(x.clone()))
            }
            _ => None,
        }
    }

    /// Whether the two were built in the same way. For large graphs the answer may be a false no.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        self.0.is_copy_of(&other.0)
    }

    /// A hash that copies share. An exact number has none.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        self.0.fingerprint()
    }

    /// The value, if it is known to be rational or a quadratic irrational.
    pub fn as_surd(&self) -> Option<&Surd> {
        match &self.0 {
            Operand::Exact(surd) => Some(surd),
            Operand::Term(_) => None,
        }
    }

    /// The value, if it is known to be rational.
    pub fn as_rational(&self) -> Option<&Rational> {
        self.as_surd()?.as_rational()
    }

    /// About how much memory the number holds, leaving out terms that it shares with others.
    #[cfg(feature = "lang")]
    pub(crate) fn held_bits(&self) -> u64 {
        self.0.held_bits()
    }

    /// Refuses an exact form that is too long, and a term that is too large for the language.
    #[cfg(feature = "lang")]
    pub(crate) fn within_limits(self) -> Result<Self> {
        const EXPONENT: crate::Limit =
            crate::Limit::new("the binary exponent of a number in the claim language", 1 << 60);
        if let Some(surd) = self.as_surd() {
            return crate::limits::NUMBER_BITS.check(surd.bits()).map(|()| self);
        }
        let most = EXPONENT.most() as i64;
        self.refine(32, |interval, _| match interval.is_at_least(most) {
            true => Err(crate::Error::Limit(EXPONENT)),
            false => Ok(interval.is_smaller_than(most).then_some(())),
        })?;
        Ok(self)
    }
}

impl From<Surd> for Real {
    fn from(value: Surd) -> Self {
        Self(Operand::Exact(Arc::new(value)))
    }
}

impl From<Rational> for Real {
    fn from(value: Rational) -> Self {
        Surd::from(value).into()
    }
}
