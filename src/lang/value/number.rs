//! Numbers, and the arithmetic on them that needs no decision.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::formula::Traced;
use crate::number::Field;
use crate::poly::RationalFunction;
use crate::{Error, Extended, Rational, Real, Result, control, limits};

#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub(crate) exact: Scalar,
    /// What floats made of it, if it comes from a function that was cross-checked.
    pub(in crate::lang) shadow: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Scalar {
    Rational(Rational),
    /// Not known to be rational.
    Real(Real),
    /// A function of the `forall` variables.
    Symbolic(RationalFunction),
    /// A function of the variables of a gradient or an audit.
    Traced(Traced),
    Infinite {
        positive: bool,
    },
    /// The real and the imaginary part. Make it with [`Scalar::complex`].
    Complex(Arc<[Scalar; 2]>),
}

impl From<RationalFunction> for Scalar {
    fn from(value: RationalFunction) -> Self {
        Self::Symbolic(value)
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
        Self { exact: exact.into(), shadow: None }
    }
}

pub(super) fn undefined(form: &str) -> Error {
    Error::Invalid(format!("{form} is undefined"))
}

pub(super) fn no_slope() -> Error {
    Error::Invalid("this function cannot be differentiated, as `gradient` and `--op` need".into())
}

impl Scalar {
    pub(crate) fn real(&self) -> Result<Real> {
        match self {
            Self::Rational(value) => Ok(value.clone().into()),
            Self::Real(value) => Ok(value.clone()),
            Self::Traced(_) => Err(no_slope()),
            Self::Complex(_) => {
                Err(Error::Invalid(format!("expected a real number, found {self}")))
            }
            _ => Err(Error::Invalid(format!("expected a finite number, found {self}"))),
        }
    }

    pub(crate) fn symbolic(&self) -> Result<RationalFunction> {
        match self {
            Self::Rational(value) => Ok(value.clone().into()),
            Self::Symbolic(value) => Ok(value.clone()),
            _ => Err(Error::Invalid(format!("expected a rational number, found {self}"))),
        }
    }

    pub(crate) fn is_positive_infinity(&self) -> bool {
        matches!(self, Self::Infinite { positive: true })
    }

    /// NaN for a symbol or a complex number, which has none.
    pub(crate) fn nearest_float(&self) -> f64 {
        match self {
            Self::Rational(value) => value.to_f64(),
            Self::Real(value) => value.approximate(),
            Self::Symbolic(_) | Self::Traced(_) | Self::Complex(_) => f64::NAN,
            Self::Infinite { positive: true } => f64::INFINITY,
            Self::Infinite { positive: false } => f64::NEG_INFINITY,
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
            (complex @ Self::Complex(_), _) | (_, complex @ Self::Complex(_)) => {
                Err(Error::Invalid(format!(
                    "complex numbers such as {complex} are not ordered: compare `abs` or `real`"
                )))
            }
            (Self::Traced(_), _) | (_, Self::Traced(_)) => self.traced()?.compare(other.traced()?),
            (Self::Infinite { positive: a }, Self::Infinite { positive: b }) => Ok(a.cmp(b)),
            (Self::Infinite { positive }, _) => Ok(side(*positive)),
            (_, Self::Infinite { positive }) => Ok(side(!positive)),
            _ => self.real()?.compare(&other.real()?),
        }
    }

    pub(super) fn within_limits(self) -> Result<Self> {
        match self {
            Self::Rational(ref value) => limits::NUMBER_BITS.check(value.bits()).map(|()| self),
            Self::Real(value) => value.within_limits().map(Self::Real),
            Self::Symbolic(value) => value.within_limits().map(Self::Symbolic),
            Self::Traced(_) | Self::Infinite { .. } | Self::Complex(_) => Ok(self),
        }
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Rational(value) => Self::Rational(-value),
            Self::Real(value) => Self::Real(-value),
            Self::Symbolic(value) => Self::Symbolic(-value),
            Self::Traced(value) => Self::Traced(-*value),
            Self::Infinite { positive } => Self::Infinite { positive: !positive },
            Self::Complex(parts) => Self::Complex(Arc::new(parts.each_ref().map(Self::negated))),
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Rational(a), Self::Rational(b)) => Self::Rational(a + b),
            (Self::Complex(_), _) | (_, Self::Complex(_)) => self.complex_plus(other)?,
            (Self::Traced(_), _) | (_, Self::Traced(_)) => {
                (self.traced()? + other.traced()?).into()
            }
            (Self::Infinite { positive: a }, Self::Infinite { positive: b }) if a != b => {
                return Err(undefined("inf - inf"));
            }
            (infinite @ Self::Infinite { .. }, _) | (_, infinite @ Self::Infinite { .. }) => {
                infinite.clone()
            }
            (Self::Symbolic(_), _) | (_, Self::Symbolic(_)) => {
                (self.symbolic()? + other.symbolic()?).into()
            }
            _ => (self.real()? + other.real()?).into(),
        }
        .within_limits()
    }

    pub(super) fn times(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Rational(a), Self::Rational(b)) => Self::Rational(a * b),
            (Self::Complex(_), _) | (_, Self::Complex(_)) => self.complex_times(other)?,
            (Self::Traced(_), _) | (_, Self::Traced(_)) => {
                (self.traced()? * other.traced()?).into()
            }
            (Self::Infinite { positive }, factor) | (factor, Self::Infinite { positive }) => {
                match factor.compare(&Rational::ZERO.into())? {
                    Ordering::Equal => return Err(undefined("0 * inf")),
                    sign => Self::Infinite { positive: sign.is_gt() == *positive },
                }
            }
            (Self::Symbolic(_), _) | (_, Self::Symbolic(_)) => {
                (self.symbolic()? * other.symbolic()?).into()
            }
            _ => (self.real()? * other.real()?).into(),
        }
        .within_limits()
    }

    pub(super) fn over(&self, divisor: &Self) -> Result<Self> {
        match (self, divisor) {
            (Self::Rational(a), Self::Rational(b)) => Self::Rational(a.checked_div(b)?),
            (Self::Complex(_), _) | (_, Self::Complex(_)) => self.complex_over(divisor)?,
            (Self::Traced(_), _) | (_, Self::Traced(_)) => {
                (self.traced()? / divisor.traced()?).into()
            }
            (Self::Infinite { .. }, Self::Infinite { .. }) => return Err(undefined("inf / inf")),
            (_, Self::Infinite { .. }) => Rational::ZERO.into(),
            (Self::Infinite { .. }, _) => self.times(&Self::from(Rational::ONE).over(divisor)?)?,
            (Self::Symbolic(_), _) | (_, Self::Symbolic(_)) => {
                self.symbolic()?.divide(&divisor.symbolic()?)?.into()
            }
            _ => self.real()?.checked_div(&divisor.real()?)?.into(),
        }
        .within_limits()
    }

    fn power(&self, exponent: u64) -> Result<Self> {
        match (self, i64::try_from(exponent)) {
            (Self::Traced(base), _) => Ok(base.powf(Rational::from(exponent)).into()),
            (_, Ok(0)) => Ok(Rational::ONE.into()),
            (_, Ok(1)) => Ok(self.clone()),
            (Self::Symbolic(base), Ok(exponent)) => base.pow(exponent).map(Self::Symbolic),
            (Self::Real(base), Ok(exponent)) => Self::from(base.pow(exponent)?).within_limits(),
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
    /// The room that it takes, in units of so many bits.
    pub(super) fn size(&self, unit_bits: u64) -> u64 {
        let size = |value: &Rational| 1 + value.bits() / unit_bits;
        match &self.exact {
            Scalar::Rational(value) => size(value),
            Scalar::Real(value) => 1 + value.held_bits() / unit_bits,
            Scalar::Symbolic(value) => {
                let terms = value.parts().into_iter().flat_map(|(numerator, denominator)| {
                    denominator.keys().chain([numerator]).flat_map(|polynomial| polynomial.terms())
                });
                terms.map(|(_, coefficient)| size(coefficient)).sum::<u64>().max(4)
            }
            Scalar::Traced(_) | Scalar::Infinite { .. } => 1,
            Scalar::Complex(_) => self.parts().iter().map(|part| part.size(unit_bits)).sum(),
        }
    }

    /// Roughly the steps that an operation on it takes beyond those on a small rational.
    pub(crate) fn effort(&self) -> u64 {
        match &self.exact {
            Scalar::Rational(value) => {
                let words = value.bits() / 64;
                words * (2 + words.isqrt() / 2)
            }
            _ => 50 * self.size(64),
        }
    }

    pub(crate) fn is_symbolic(&self) -> bool {
        let is_symbolic = |scalar: &Scalar| matches!(scalar, Scalar::Symbolic(_));
        match &self.exact {
            Scalar::Complex(parts) => parts.iter().any(is_symbolic),
            scalar => is_symbolic(scalar),
        }
    }

    /// The symbol, unless it has cancelled to a constant.
    pub(crate) fn varying(&self) -> Option<&RationalFunction> {
        match &self.exact {
            Scalar::Symbolic(symbol) if symbol.as_constant().is_none() => Some(symbol),
            _ => None,
        }
    }

    pub(crate) fn rational(&self) -> Option<&Rational> {
        if let Scalar::Rational(value) = &self.exact { Some(value) } else { None }
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(self.exact, Scalar::Infinite { .. })
    }

    /// The operands as floats, if either has a shadow and floats can hold both.
    pub(crate) fn shadows(&self, other: &Self) -> Option<[f64; 2]> {
        self.shadow.or(other.shadow)?;
        let float = |number: &Self| {
            // A search gives too few digits to judge floats by.
            if matches!(&number.exact, Scalar::Real(real) if real.is_searched()) {
                return None;
            }
            let float = number.shadow.unwrap_or_else(|| number.exact.nearest_float());
            (float.is_finite() || number.is_infinite()).then_some(float)
        };
        Some([float(self)?, float(other)?])
    }

    /// The exact result of an operation on two numbers, with the same operation on their shadows.
    pub(crate) fn joined(
        &self,
        other: &Self,
        exact: Scalar,
        operation: impl Fn(f64, f64) -> f64,
    ) -> Self {
        Self { exact, shadow: self.shadows(other).map(|[a, b]| operation(a, b)) }
    }

    pub(crate) fn negated(&self) -> Self {
        Self { exact: self.exact.negated(), shadow: self.shadow.map(|shadow| -shadow) }
    }

    pub(crate) fn plus(&self, other: &Self) -> Result<Self> {
        Ok(self.joined(other, self.exact.plus(&other.exact)?, |a, b| a + b))
    }

    pub(crate) fn minus(&self, other: &Self) -> Result<Self> {
        if (self.is_symbolic() || other.is_symbolic())
            && let (Ok(a), Ok(b)) = (self.exact.symbolic(), other.exact.symbolic())
        {
            return Ok((a - b).within_limits()?.into());
        }
        self.plus(&other.negated())
    }

    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        Ok(self.joined(other, self.exact.times(&other.exact)?, |a, b| a * b))
    }

    /// A symbolic divisor must have been shown not to vanish.
    pub(in crate::lang) fn over(&self, divisor: &Self) -> Result<Self> {
        Ok(self.joined(divisor, self.exact.over(&divisor.exact)?, |a, b| a / b))
    }

    pub(crate) fn power(&self, exponent: u64) -> Result<Self> {
        Ok(self.joined(self, self.exact.power(exponent)?, |a, _| a.powf(exponent as f64)))
    }

    pub(crate) fn sqrt(&self) -> Result<Self> {
        if let Scalar::Traced(value) = self.exact {
            return Ok(value.sqrt().into());
        }
        if self.is_complex() {
            return self.exact.complex_sqrt().map(Self::from);
        }
        let root = self.exact.real()?.sqrt()?.within_limits()?;
        Ok(self.joined(self, root.into(), |a, _| a.sqrt()))
    }

    pub(crate) fn floor(&self) -> Result<Self> {
        if let Scalar::Traced(value) = self.exact {
            return Ok(value.floor().into());
        }
        Ok(self
            .rational()
            .map_or_else(|| self.exact.real()?.floor(), |value| Ok(value.floor()))?
            .into())
    }

    /// Folds as a balanced tree, so that the terms stay short for as long as they can.
    pub(crate) fn sum(terms: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        itertools::Itertools::tree_reduce(terms.into_iter(), |a, b| {
            control::poll().and(a)?.plus(&b?)
        })
        .unwrap_or_else(|| Ok(Rational::ZERO.into()))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rational(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Symbolic(_) => f.write_str("a symbol"),
            Self::Traced(value) => value.fmt(f),
            Self::Infinite { positive } => f.write_str(if *positive { "inf" } else { "-inf" }),
            Self::Complex(parts) => write!(f, "complex({}, {})", parts[0], parts[1]),
        }
    }
}
