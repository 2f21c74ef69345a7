//! Complex numbers. Each is a pair of the other scalars, so a part may be whatever they may be.

use std::cmp::Ordering;
use std::sync::Arc;

use super::number::{Number, Scalar};
use crate::number::{Function, Parts};
use crate::{Error, Rational, Real, Result};

impl Scalar {
    /// re + i·im, for parts that are not complex. It is real if `im` is plainly 0.
    pub(crate) fn complex(re: Self, im: Self) -> Self {
        let is_zero = match &im {
            Self::Rational(value) => value.is_zero(),
            Self::Symbolic(symbol) => symbol.as_constant().is_some_and(|value| value.is_zero()),
            _ => false,
        };
        if is_zero { re } else { Self::Complex(Arc::new([re, im])) }
    }

    /// The real and the imaginary part.
    pub(crate) fn parts(&self) -> [Self; 2] {
        match self {
            Self::Complex(parts) => (**parts).clone(),
            _ => [self.clone(), Rational::ZERO.into()],
        }
    }

    pub(crate) fn is_complex(&self) -> bool {
        matches!(self, Self::Complex(_))
    }

    fn conjugate(&self) -> Self {
        let [re, im] = self.parts();
        Self::complex(re, im.negated())
    }

    fn squared_modulus(&self) -> Result<Self> {
        let [re, im] = self.parts();
        re.times(&re)?.plus(&im.times(&im)?)
    }

    fn map_parts(&self, change: impl Fn(&Self) -> Result<Self>) -> Result<Self> {
        let [re, im] = self.parts();
        Ok(Self::complex(change(&re)?, change(&im)?))
    }

    pub(super) fn complex_plus(&self, other: &Self) -> Result<Self> {
        let [a, b] = self.parts();
        let [c, d] = other.parts();
        Ok(Self::complex(a.plus(&c)?, b.plus(&d)?))
    }

    pub(super) fn complex_times(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Complex(left), Self::Complex(right)) => {
                let [a, b] = &**left;
                let [c, d] = &**right;
                let re = a.times(c)?.plus(&b.times(d)?.negated())?;
                let im = a.times(d)?.plus(&b.times(c)?)?;
                Ok(Self::complex(re, im))
            }
            (Self::Complex(_), factor) => self.map_parts(|part| part.times(factor)),
            (factor, _) => other.map_parts(|part| part.times(factor)),
        }
    }

    pub(super) fn complex_over(&self, divisor: &Self) -> Result<Self> {
        if divisor.is_complex() {
            return self.times(&divisor.conjugate())?.over(&divisor.squared_modulus()?);
        }
        self.map_parts(|part| part.over(divisor))
    }

    fn real_parts(&self) -> Result<[Real; 2]> {
        let [re, im] = self.parts();
        Ok([re.real()?, im.real()?])
    }

    fn of_real_parts(re: Real, im: Real) -> Result<Self> {
        Ok(Self::complex(Self::from(re).within_limits()?, Self::from(im).within_limits()?))
    }

    /// The root whose real part is not negative. Its larger part is found first, so nothing cancels.
    pub(super) fn complex_sqrt(&self) -> Result<Self> {
        if self.is_traced() {
            return self.as_complex(|z| z.sqrt());
        }
        let [re, im] = self.real_parts()?;
        let two = Real::from(Rational::from(2));
        let is_left = sign_if_known(&re)? == Some(Ordering::Less);
        let modulus = re.modulus(&im);
        let larger = (if is_left { modulus - re } else { modulus + re } / &two).sqrt()?;
        let smaller = im.checked_div(&(&larger * two))?;
        if !is_left {
            Self::of_real_parts(larger, smaller)
        } else if im.sign()?.is_lt() {
            Self::of_real_parts(-smaller, -larger)
        } else {
            Self::of_real_parts(smaller, larger)
        }
    }

    /// The exponential, or the logarithm whose imaginary part is between −π and π.
    pub(super) fn complex_apply(&self, function: Function) -> Result<Self> {
        let half = Real::from(Rational::new(1, 2));
        match function {
            Function::Exp if self.is_traced() => self.as_complex(|z| z.exp()),
            Function::Log if self.is_traced() => self.as_complex(|z| z.ln()),
            Function::Exp => {
                let [re, im] = self.real_parts()?;
                let size = re.exp()?;
                Self::of_real_parts(&size * im.cos()?, size * im.sin()?)
            }
            Function::Log => {
                let [re, im] = self.real_parts()?;
                let angle = if sign_if_known(&re)? == Some(Ordering::Greater) {
                    im.checked_div(&re)?.atan()?
                } else {
                    let quarter_turn = Real::pi() * &half;
                    let axis = if im.sign()?.is_lt() { -quarter_turn } else { quarter_turn };
                    axis - re.checked_div(&im)?.atan()?
                };
                Self::of_real_parts(self.squared_modulus()?.real()?.log()? * half, angle)
            }
            _ => Err(Error::Invalid(format!(
                "`{}` takes no complex number; `sqrt`, `exp` and `log` do",
                function.name()
            ))),
        }
    }
}

fn sign_if_known(value: &Real) -> Result<Option<Ordering>> {
    match value.sign() {
        Err(Error::Undecided(_)) => Ok(None),
        sign => sign.map(Some),
    }
}

impl Number {
    pub(crate) fn is_complex(&self) -> bool {
        self.exact.is_complex()
    }

    pub(crate) fn parts(&self) -> Parts<Self> {
        match &self.exact {
            Scalar::Complex(parts) => {
                Parts::complex(&parts[0], &parts[1]).map(|part| part.clone().into())
            }
            _ => Parts::real(self.clone()),
        }
    }

    /// The parts must not be complex.
    pub(crate) fn of_parts(parts: Parts<Self>) -> Self {
        match parts.im {
            Some(im) => Scalar::complex(parts.re.exact, im.exact).into(),
            None => parts.re,
        }
    }

    pub(crate) fn conjugate(&self) -> Self {
        Self { exact: self.exact.conjugate(), shadow: self.shadow }
    }

    pub(crate) fn squared_modulus(&self) -> Result<Self> {
        self.exact.squared_modulus().map(Self::from)
    }

    pub(crate) fn modulus(&self) -> Result<Self> {
        match self.exact.parts() {
            [Scalar::Infinite { .. }, _] | [_, Scalar::Infinite { .. }] => {
                Ok(Scalar::Infinite { positive: true }.into())
            }
            _ => self.squared_modulus()?.sqrt(),
        }
    }
}
