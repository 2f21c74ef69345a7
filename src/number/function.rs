//! The real functions of one argument.
//!
//! To add one, give it a variant here, with a name and an enclosure. `Real::apply` checks its domain
//! and returns its exact values, and `Function::limit` gives its values at ±∞.

use super::interval::Interval;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Exp,
    Expm1,
    Log,
    Log1p,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Sigmoid,
    Softplus,
}

impl Function {
    /// What the language and messages call it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exp => "exp",
            Self::Expm1 => "expm1",
            Self::Log => "log",
            Self::Log1p => "log1p",
            Self::Log2 => "log2",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Tan => "tan",
            Self::Asin => "asin",
            Self::Acos => "acos",
            Self::Atan => "atan",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            Self::Tanh => "tanh",
            Self::Sigmoid => "sigmoid",
            Self::Softplus => "softplus",
        }
    }

    /// Refuses an interval whose every number is too large for the function.
    pub(super) fn require_in_range(self, x: &Interval) -> Result<()> {
        match self {
            Self::Exp | Self::Expm1 => x.require_exp_in_range(),
            Self::Sinh | Self::Cosh => x.abs().require_exp_in_range(),
            Self::Sin | Self::Cos | Self::Tan => x.require_angle_in_range(),
            _ => Ok(()),
        }
    }

    /// An interval around the value at a number in `x`, which is known to be in the domain. An error
    /// means that no precision will give one; `None`, that a higher one may.
    pub(super) fn enclose(self, x: &Interval, bits: u64) -> Result<Option<Interval>> {
        self.require_in_range(x)?;
        Ok(match self {
            Self::Exp => x.exp(bits),
            Self::Expm1 => x.expm1(bits),
            Self::Log => x.log(bits),
            Self::Log1p => x.log1p(bits),
            Self::Log2 => x.log2(bits),
            Self::Sin => Some(x.sin(bits)),
            Self::Cos => Some(x.cos(bits)),
            Self::Tan => x.tan(bits),
            Self::Asin => x.asin(bits),
            Self::Acos => x.acos(bits),
            Self::Atan => Some(x.atan(bits)),
            Self::Sinh => x.sinh(bits),
            Self::Cosh => x.cosh(bits),
            Self::Tanh => x.tanh(bits),
            Self::Sigmoid => x.sigmoid(bits),
            Self::Softplus => x.softplus(bits),
        })
    }
}
