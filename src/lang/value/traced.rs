//! Numbers whose slopes are being traced, for `gradient` and for audits of stability.
//!
//! Arithmetic on one gives another. What cannot pass a slope on, such as a matrix of the exact
//! core, refuses it.

use num_complex::Complex;

use super::convert::FromValue;
use super::kinds::Value;
use super::number::{Number, Scalar};
use crate::formula::Traced;
use crate::{Error, Result};

impl From<Traced> for Scalar {
    fn from(value: Traced) -> Self {
        Self::Traced(value)
    }
}

impl From<Traced> for Value {
    fn from(value: Traced) -> Self {
        Number::from(value).into()
    }
}

impl Scalar {
    pub(crate) fn is_traced(&self) -> bool {
        match self {
            Self::Complex(parts) => parts.iter().any(Self::is_traced),
            _ => matches!(self, Self::Traced(_)),
        }
    }

    /// Any real number as a traced one. A formula must be running.
    pub(crate) fn traced(&self) -> Result<Traced> {
        match self {
            Self::Traced(value) => Ok(*value),
            Self::Symbolic(_) => Err(Error::Undecided(
                "proofs do not support this function of a `forall` variable".into(),
            )),
            _ => self.extended().map(Traced::from),
        }
    }

    /// The result of a function of complex traced numbers.
    pub(super) fn as_complex(
        &self,
        function: impl FnOnce(Complex<Traced>) -> Complex<Traced>,
    ) -> Result<Self> {
        let [re, im] = self.parts();
        let Complex { re, im } = function(Complex::new(re.traced()?, im.traced()?));
        Ok(Self::complex(re.into(), im.into()))
    }
}

impl FromValue for Traced {
    fn from_value(value: &Value) -> Result<Self> {
        value.to::<Number>()?.exact.traced()
    }
}

impl Value {
    pub(crate) fn is_traced(&self) -> bool {
        match self {
            Self::Number(number) => number.exact.is_traced(),
            Self::List(list) => list.items.iter().any(Self::is_traced),
            _ => false,
        }
    }

    /// The plain value of traced numbers, which outlasts their formula.
    pub(crate) fn untraced(&self) -> Result<Self> {
        self.map_numbers(&|number| {
            let value = number.exact.traced()?.known().into_value()?;
            Ok(Scalar::from(value).within_limits()?.into())
        })
    }
}
