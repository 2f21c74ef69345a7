//! Complex numbers: exact ones, and floats for guesses.

use std::ops::{Add, Mul, Sub};

use crate::Rational;
use crate::audit::magnitude::root;
use crate::number::{Integer, Parts};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Complex<T = Rational> {
    pub(super) re: T,
    pub(super) im: T,
}

impl<T> Complex<T> {
    pub(super) fn map<U>(&self, convert: impl Fn(&T) -> U) -> Complex<U> {
        Complex { re: convert(&self.re), im: convert(&self.im) }
    }
}

impl<T: Default> Complex<T> {
    pub(super) fn real(re: T) -> Self {
        Self { re, im: T::default() }
    }
}

impl<T: Default> From<Parts<T>> for Complex<T> {
    fn from(Parts { re, im }: Parts<T>) -> Self {
        Self { re, im: im.unwrap_or_default() }
    }
}

macro_rules! arithmetic {
    ($($operand:ty => $part:ty),+) => {$(
        impl Add for $operand {
            type Output = Complex<$part>;

            fn add(self, other: Self) -> Self::Output {
                Complex { re: (&self.re).add(&other.re), im: (&self.im).add(&other.im) }
            }
        }

        impl Sub for $operand {
            type Output = Complex<$part>;

            fn sub(self, other: Self) -> Self::Output {
                Complex { re: (&self.re).sub(&other.re), im: (&self.im).sub(&other.im) }
            }
        }

        impl Mul for $operand {
            type Output = Complex<$part>;

            fn mul(self, other: Self) -> Self::Output {
                let times = |a: &$part, b: &$part| a * b;
                Complex {
                    re: times(&self.re, &other.re) - times(&self.im, &other.im),
                    im: times(&self.re, &other.im) + times(&self.im, &other.re),
                }
            }
        }
    )+};
}
arithmetic!(&Complex<Rational> => Rational, &Complex<Integer> => Integer, Complex<f64> => f64);

impl Complex {
    pub(super) fn is_zero(&self) -> bool {
        self.re.is_zero() && self.im.is_zero()
    }

    pub(super) fn conjugate(&self) -> Self {
        Self { re: self.re.clone(), im: -&self.im }
    }

    pub(super) fn squared_modulus(&self) -> Rational {
        self.re.square() + self.im.square()
    }

    /// Rounded up, unless the number is real.
    pub(super) fn modulus(&self) -> Rational {
        if self.im.is_zero() { self.re.abs() } else { root(self.squared_modulus()) }
    }

    /// The larger magnitude of the two parts, which is within √2 of the modulus.
    pub(super) fn larger_part(&self) -> Rational {
        self.re.abs().max(self.im.abs())
    }

    pub(super) fn scale(&self, factor: &Rational) -> Self {
        self.map(|part| part * factor)
    }

    /// For a number that is not zero.
    pub(super) fn reciprocal(&self) -> Self {
        self.conjugate().scale(&(Rational::ONE / self.squared_modulus()))
    }
}

impl Complex<f64> {
    pub(super) fn conjugate(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    pub(super) fn modulus(self) -> f64 {
        self.re.hypot(self.im)
    }

    pub(super) fn scale(self, factor: f64) -> Self {
        self.map(|part| part * factor)
    }

    pub(super) fn reciprocal(self) -> Self {
        let modulus = self.modulus();
        self.conjugate().map(|part| part / modulus / modulus)
    }
}
