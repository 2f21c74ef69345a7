//! The Rust types of the floating-point formats.

use crate::metric::Scalar;
pub(super) use crate::number::Precision;

/// `f32` or `f64`; with the feature `half`, also `half::f16` or `half::bf16`. The trait is sealed.
pub trait Float: Scalar + Copy + Into<f64> + Sealed {}

pub trait Sealed {
    const PRECISION: Precision;

    fn nearest(value: f64) -> Self;

    /// The float that is stored as the lowest bits.
    fn of_bits(bits: u64) -> Self;
}

macro_rules! floats {
    ($($float:ty: $precision:ident, $nearest:expr;)+) => {$(
        impl Float for $float {}
        impl Sealed for $float {
            const PRECISION: Precision = Precision::$precision;

            fn nearest(value: f64) -> Self {
                $nearest(value)
            }

            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }
        }
    )+};
}

floats! {
    f32: Single, |value| value as Self;
    f64: Double, |value| value;
}

// On its own, `from_f64` may round twice.
#[cfg(feature = "half")]
floats! {
    half::f16: Half, |value| Self::from_f64(Precision::Half.nearest(value));
    half::bf16: BFloat, |value| Self::from_f64(Precision::BFloat.nearest(value));
}
