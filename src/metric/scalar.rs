//! The number types that are accepted as input.

use std::fmt::Debug;

use crate::{Rational, Result};

/// A number that is given as input: a float, an integer, a `bool` or a [`Rational`]. A float
/// means its exact bits; with the feature `half`, it may be an `f16` or a `bf16`. The trait is
/// sealed.
pub trait Scalar: Sealed {}

impl<T: Sealed> Scalar for T {}

pub trait Sealed: Clone + PartialOrd + Debug + Send + Sync + 'static {
    /// The name of the type, if Rust has literals for it.
    const PRIMITIVE: Option<&str>;

    fn exact(&self) -> Result<Rational>;

    /// The value, if it is a finite float or a short integer.
    #[inline]
    fn double(&self) -> Option<f64> {
        None
    }

    /// Text that reads back as the same bits.
    fn literal(&self) -> String {
        format!("{self:?}")
    }
}

macro_rules! integers {
    ($($integer:ident),+) => {$(
        impl Sealed for $integer {
            const PRIMITIVE: Option<&str> = Some(stringify!($integer));

            fn exact(&self) -> Result<Rational> {
                Ok((*self).into())
            }

            #[inline]
            fn double(&self) -> Option<f64> {
                Some(*self as f64).filter(|value| value.abs() < (1_u64 << 53) as f64)
            }
        }
    )+};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ident),+) => {$(
        impl Sealed for $float {
            const PRIMITIVE: Option<&str> = Some(stringify!($float));

            fn exact(&self) -> Result<Rational> {
                Rational::try_from(*self)
            }

            #[inline]
            fn double(&self) -> Option<f64> {
                self.is_finite().then(|| (*self).into())
            }

            fn literal(&self) -> String {
                match *self {
                    $float::INFINITY => concat!(stringify!($float), "::INFINITY").into(),
                    $float::NEG_INFINITY => concat!(stringify!($float), "::NEG_INFINITY").into(),
                    value if value.is_nan() => concat!(stringify!($float), "::NAN").into(),
                    value => format!("{value:?}"),
                }
            }
        }
    )+};
}
floats!(f32, f64);

#[cfg(feature = "half")]
macro_rules! short_floats {
    ($($float:ident),+) => {$(
        impl Sealed for half::$float {
            const PRIMITIVE: Option<&str> = Some(stringify!($float));

            fn exact(&self) -> Result<Rational> {
                self.to_f32().exact()
            }

            #[inline]
            fn double(&self) -> Option<f64> {
                self.to_f32().double()
            }

            fn literal(&self) -> String {
                format!("{}::from_f32({})", stringify!($float), self.to_f32().literal())
            }
        }
    )+};
}
#[cfg(feature = "half")]
short_floats!(f16, bf16);

impl Sealed for bool {
    const PRIMITIVE: Option<&str> = Some("bool");

    fn exact(&self) -> Result<Rational> {
        Ok(u8::from(*self).into())
    }
}

impl Sealed for Rational {
    const PRIMITIVE: Option<&str> = None;

    fn exact(&self) -> Result<Rational> {
        Ok(self.clone())
    }
}
