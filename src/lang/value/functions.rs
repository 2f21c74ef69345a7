//! Real functions and real powers of the language's numbers.

use std::cmp::Ordering;

use super::number::{Number, Scalar, undefined};
use crate::error::require;
use crate::formula::Traced;
use crate::number::Function;
use crate::{Error, Rational, Real, Result};

fn not_for_symbols(what: &str) -> Error {
    Error::Undecided(format!("proofs do not support {what} a `forall` variable"))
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

    fn incomplete<'a>(arguments: impl Iterator<Item = &'a Self>) -> Result<Self> {
        let arguments: Option<Vec<Self>> = arguments.map(Self::without_symbols).collect();
        let arguments = arguments.ok_or_else(|| not_for_symbols("`gamma_inc` or `beta_inc` of"))?;
        if arguments.iter().any(Self::is_traced) {
            let arguments = arguments.iter().map(Self::traced).collect::<Result<Vec<_>>>()?;
            return Ok(Traced::incomplete(&arguments).into());
        }
        let arguments = arguments.iter().map(Self::extended).collect::<Result<Vec<_>>>()?;
        Real::incomplete(&arguments).map(Self::from)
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

    /// `gamma_inc` of two numbers, or `beta_inc` of three.
    pub(crate) fn incomplete(arguments: &[Self]) -> Result<Self> {
        let exact = Scalar::incomplete(arguments.iter().map(|number| &number.exact))?;
        let on_floats = || {
            let float =
                |number: &Self| number.shadow.unwrap_or_else(|| number.exact.nearest_float());
            let read =
                |number| crate::Extended::<Rational>::try_from(float(number)).map(Scalar::from);
            Scalar::incomplete(arguments.iter().map(read).collect::<Result<Vec<_>>>()?.iter())
        };
        let has_shadow = arguments.iter().any(|number| number.shadow.is_some());
        let shadow =
            has_shadow.then(|| on_floats().map_or(f64::NAN, |value| value.nearest_float()));
        Ok(Self { exact, shadow })
    }

    /// A power with any real exponent. [`power`](Self::power) takes small integers, and symbols.
    pub(crate) fn powf(&self, exponent: &Self) -> Result<Self> {
        Ok(self.joined(exponent, self.exact.powf(&exponent.exact)?, f64::powf))
    }
}
