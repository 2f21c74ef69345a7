//! What the entries of an array may be: inputs and exact values, real or complex.

#[cfg(feature = "complex")]
use num_complex::Complex;

use crate::metric::Scalar;
use crate::number::Parts;
use crate::{Extended, Real, Result};

/// A [`Scalar`]; with the feature `complex`, also a `num_complex::Complex` of one. The trait is
/// sealed.
pub trait Numeric: Clone + Sealed {
    /// The type of the real and of the imaginary part.
    type Part: Scalar;

    #[doc(hidden)]
    fn parts(&self) -> Parts<Self::Part>;
}

pub trait Sealed {}

impl<T: Scalar> Sealed for T {}
impl<T: Scalar> Numeric for T {
    type Part = T;

    fn parts(&self) -> Parts<T> {
        Parts::real(self.clone())
    }
}

impl<T: Scalar> Sealed for Parts<T> {}
impl<T: Scalar> Numeric for Parts<T> {
    type Part = T;

    fn parts(&self) -> Self {
        self.clone()
    }
}

#[cfg(feature = "complex")]
impl<T: Scalar> Sealed for Complex<T> {}
#[cfg(feature = "complex")]
impl<T: Scalar> Numeric for Complex<T> {
    type Part = T;

    fn parts(&self) -> Parts<T> {
        Parts::complex(self.re.clone(), self.im.clone())
    }
}

/// An exact value: any [`Scalar`], a [`Real`], or either kind of [`Extended`]; with the feature
/// `complex`, also a `num_complex::Complex` of one of these. The trait is sealed.
pub trait Exact: Truth {}

impl<T: Truth> Exact for T {}

pub trait Truth {
    fn truth(&self) -> Result<Parts<Extended<Real>>>;
}

impl<T: Scalar> Truth for T {
    fn truth(&self) -> Result<Parts<Extended<Real>>> {
        Ok(Parts::real(Real::from(self.exact()?).into()))
    }
}

impl Truth for Real {
    fn truth(&self) -> Result<Parts<Extended<Real>>> {
        Extended::Finite(self.clone()).truth()
    }
}

impl<T: Clone + Into<Real>> Truth for Extended<T> {
    fn truth(&self) -> Result<Parts<Extended<Real>>> {
        let value = self.clone().map(Into::into);
        value.finite().map_or(Ok(()), Real::require_value)?;
        Ok(Parts::real(value))
    }
}

impl<T: Truth> Truth for Parts<T> {
    fn truth(&self) -> Result<Parts<Extended<Real>>> {
        truth_of_parts(self.as_ref())
    }
}

#[cfg(feature = "complex")]
impl<T: Truth> Truth for Complex<T> {
    fn truth(&self) -> Result<Parts<Extended<Real>>> {
        truth_of_parts(Parts::complex(&self.re, &self.im))
    }
}

fn truth_of_parts(parts: Parts<&impl Truth>) -> Result<Parts<Extended<Real>>> {
    parts.try_map(|part| part.truth()?.into_real("a part of a complex number"))
}
