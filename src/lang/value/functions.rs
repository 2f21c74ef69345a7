//! Real functions and real powers of the language's numbers.

use std::cmp::Ordering;

use super::number::{Number, Scalar, undefined};
use crate::error::require;
use crate::number::Function;
use crate::{Error, Rational, Result};

fn not_for_symbols(what: &str) -> Error {
    Error::Undecided(format!("proofs do not yet support {what} a `forall` variable"))
}

impl Scalar {
    /// A symbol that has cancelled to a constant is that constant. `None` for any other symbol.
    fn without_symbols(&self) -> Option<Self> {
        match self {
            Self::Symbolic(symbol) => symbol.as_constant().map(Self::from),
            _ => Some(self.clone()),
        }
    }

    fn apply(&self, function: Function) -> Result<Self> {
        let name = function.name();
        match self.without_symbols().ok_or_else(|| not_for_symbols(&format!("`{name}` of")))? {
            Self::Infinite { .. } => {
                let limit = function.limit(&self.extended()?);
                limit.map(Self::from).ok_or_else(|| undefined(&format!("{name}({self})")))
            }
            Self::Complex(_) => self.complex_apply(function),
            Self::Traced(value) => Ok(value.apply(function).into()),
            finite => Self::from(finite.real()?.apply(function)?).within_limits(),
        }
    }

    fn powf(&self, exponent: &Self) -> Result<Self> {
        let base = self.without_symbols().ok_or_else(|| not_for_symbols("such a power of"))?;
        let exponent =
            exponent.without_symbols().ok_or_else(|| not_for_symbols("an exponent that holds"))?;
        if base.is_traced() || exponent.is_traced() {
            return Ok(base.traced()?.powf(exponent.traced()?).into());
        }
        if ![&base, &exponent].iter().any(|x| matches!(x, Self::Infinite { .. })) {
            return Self::from(base.real()?.powf(&exponent.real()?)?).within_limits();
        }
        // The limit of exp(y log x), where y log x has one.
        let zero = Self::from(Rational::ZERO);
        let signs = [base.compare(&Rational::ONE.into())?, exponent.compare(&zero)?];
        require!(base.compare(&zero)?.is_ge(), "a power with a negative base has no limit at inf");
        if signs.contains(&Ordering::Equal) {
            return Err(undefined(&format!("({base})^({exponent})")));
        }
        Ok(if signs[0] == signs[1] { Self::Infinite { positive: true } } else { zero })
    }
}

impl Number {
    /// Every real function of one number goes through here. At ±∞ it gives the limit.
    pub(crate) fn apply(&self, function: Function) -> Result<Self> {
        let exact = self.exact.apply(function)?;
        let on_float = |x: f64| {
            let x = Scalar::from(crate::Extended::<Rational>::try_from(x)?);
            x.apply(function).map(|value| value.nearest_float())
        };
        Ok(self.joined(self, exact, |x, _| on_float(x).unwrap_or(f64::NAN)))
    }

    /// A power with any real exponent. [`power`](Self::power) takes small integers, and symbols.
    pub(crate) fn powf(&self, exponent: &Self) -> Result<Self> {
        Ok(self.joined(exponent, self.exact.powf(&exponent.exact)?, f64::powf))
    }
}
