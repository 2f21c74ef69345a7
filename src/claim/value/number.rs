//! Numbers, and the arithmetic on them that needs no decision.

use std::cmp::Ordering;
use std::fmt;

use crate::{Error, Extended, Rational, Real, Result, limits};

#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub(crate) exact: Scalar,
}

#[derive(Clone, Debug)]
pub(crate) enum Scalar {
    Rational(Rational),
    /// Not known to be rational.
    Real(Real),
    Infinite {
        positive: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub(crate) fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }
}

impl From<Rational> for Scalar {
    fn from(value: Rational) -> Self {
        Self::Rational(value)
    }
}

impl From<Real> for Scalar {
    fn from(value: Real) -> Self {
        value.as_rational().cloned().map_or(Self::Real(value), Self::Rational)
    }
}

impl<T: Into<Self>> From<Extended<T>> for Scalar {
    fn from(value: Extended<T>) -> Self {
        match value {
            Extended::NegativeInfinity => Self::Infinite { positive: false },
            Extended::Finite(value) => value.into(),
            Extended::Infinity => Self::Infinite { positive: true },
        }
    }
}

impl<T: Into<Scalar>> From<T> for Number {
    fn from(exact: T) -> Self {
        Self { exact: exact.into() }
    }
}

fn undefined(form: &str) -> Error {
    Error::Invalid(format!("{form} is undefined"))
}

impl Scalar {
    pub(crate) fn real(&self) -> Result<Real> {
        match self {
            Self::Rational(value) => Ok(value.clone().into()),
            Self::Real(value) => Ok(value.clone()),
            Self::Infinite { .. } => {
                Err(Error::Invalid(format!("expected a finite number, found {self}")))
            }
        }
    }

    pub(crate) fn extended(&self) -> Result<Extended<Real>> {
        match self {
            Self::Infinite { positive: true } => Ok(Extended::Infinity),
            Self::Infinite { positive: false } => Ok(Extended::NegativeInfinity),
            _ => self.real().map(Extended::Finite),
        }
    }

    pub(crate) fn compare(&self, other: &Self) -> Result<Ordering> {
        let side = |positive: bool| if positive { Ordering::Greater } else { Ordering::Less };
        match (self, other) {
            (Self::Rational(a), Self::Rational(b)) => Ok(a.cmp(b)),
            (Self::Infinite { positive: a }, Self::Infinite { positive: b }) => Ok(a.cmp(b)),
            (Self::Infinite { positive }, _) => Ok(side(*positive)),
            (_, Self::Infinite { positive }) => Ok(side(!positive)),
            _ => self.real()?.compare(&other.real()?),
        }
    }

    fn within_limits(self) -> Result<Self> {
        match self {
            Self::Rational(ref value) => limits::NUMBER_BITS.check(value.bits()).map(|()| self),
            Self::Real(value) => value.within_limits().map(Self::Real),
            Self::Infinite { .. } => Ok(self),
        }
    }

    fn negated(&self) -> Self {
        match self {
            Self::Rational(value) => Self::Rational(-value),
            Self::Real(value) => Self::Real(-value),
            Self::Infinite { positive } => Self::Infinite { positive: !positive },
        }
    }

    fn plus(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Rational(a), Self::Rational(b)) => Self::Rational(a + b),
            (Self::Infinite { positive: a }, Self::Infinite { positive: b }) if a != b => {
                return Err(undefined("inf - inf"));
            }
            (infinite @ Self::Infinite { .. }, _) | (_, infinite @ Self::Infinite { .. }) => {
                infinite.clone()
            }
            _ => (self.real()? + other.real()?).into(),
        }
        .within_limits()
    }

    fn times(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Rational(a), Self::Rational(b)) => Self::Rational(a * b),
            (Self::Infinite { positive }, factor) | (factor, Self::Infinite { positive }) => {
                match factor.compare(&Rational::ZERO.into())? {
                    Ordering::Equal => return Err(undefined("0 * inf")),
                    sign => Self::Infinite { positive: sign.is_gt() == *positive },
                }
            }
            _ => (self.real()? * other.real()?).into(),
        }
        .within_limits()
    }

    fn over(&self, divisor: &Self) -> Result<Self> {
        match (self, divisor) {
            (Self::Rational(a), Self::Rational(b)) => Self::Rational(a.checked_div(b)?),
            (Self::Infinite { .. }, Self::Infinite { .. }) => return Err(undefined("inf / inf")),
            (_, Self::Infinite { .. }) => Rational::ZERO.into(),
            (Self::Infinite { .. }, _) => self.times(&Self::from(Rational::ONE).over(divisor)?)?,
            _ => self.real()?.checked_div(&divisor.real()?)?.into(),
        }
        .within_limits()
    }

    fn power(&self, exponent: u64) -> Result<Self> {
        match (self, i64::try_from(exponent)) {
            (_, Ok(0)) => Ok(Rational::ONE.into()),
            (_, Ok(1)) => Ok(self.clone()),
            (Self::Rational(base), Ok(exponent)) => {
                Self::Rational(base.pow(exponent)?).within_limits()
            }
            _ => {
                let root = self.power(exponent / 2)?;
                root.times(&root)?.times(&self.power(exponent % 2)?)
            }
        }
    }
}

impl Number {
    pub(super) fn size(&self) -> u64 {
        match &self.exact {
            Scalar::Rational(value) => 1 + value.bits() / 512,
            Scalar::Real(_) => 4,
            Scalar::Infinite { .. } => 1,
        }
    }

    pub(crate) fn rational(&self) -> Option<&Rational> {
        if let Scalar::Rational(value) = &self.exact { Some(value) } else { None }
    }

    pub(crate) fn negated(&self) -> Self {
        self.exact.negated().into()
    }

    pub(crate) fn plus(&self, other: &Self) -> Result<Self> {
        Ok(self.exact.plus(&other.exact)?.into())
    }

    pub(crate) fn minus(&self, other: &Self) -> Result<Self> {
        self.plus(&other.negated())
    }

    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        Ok(self.exact.times(&other.exact)?.into())
    }

    pub(crate) fn over(&self, divisor: &Self) -> Result<Self> {
        Ok(self.exact.over(&divisor.exact)?.into())
    }

    pub(crate) fn power(&self, exponent: u64) -> Result<Self> {
        Ok(self.exact.power(exponent)?.into())
    }

    pub(crate) fn floor(&self) -> Result<Self> {
        Ok(self
            .rational()
            .map_or_else(|| self.exact.real()?.floor(), |value| Ok(value.floor()))?
            .into())
    }

    /// Folds as a balanced tree, so that the terms stay short for as long as they can.
    fn fold(
        terms: impl IntoIterator<Item = Result<Self>>,
        empty: Rational,
        combine: fn(&Self, &Self) -> Result<Self>,
    ) -> Result<Self> {
        itertools::Itertools::tree_reduce(terms.into_iter(), |a, b| combine(&a?, &b?))
            .unwrap_or_else(|| Ok(empty.into()))
    }

    pub(crate) fn sum(terms: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        Self::fold(terms, Rational::ZERO, Self::plus)
    }

    pub(crate) fn product(factors: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        Self::fold(factors, Rational::ONE, Self::times)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rational(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Infinite { positive } => f.write_str(if *positive { "inf" } else { "-inf" }),
        }
    }
}
