//! Exact numbers: rationals, ±∞, quadratic irrationals, and reals known through enclosures.

mod convert;
mod decimal;
mod enclosure;
mod extended;
mod field;
pub(crate) mod integer;
#[cfg_attr(not(feature = "lang"), allow(dead_code))]
mod order;
mod rational;
mod real;
mod surd;

pub use enclosure::Enclosure;
pub use extended::Extended;
pub(crate) use field::Field;
pub(crate) use integer::Integer;
pub(crate) use order::{Order, Rationals, Relation};
pub use rational::Rational;
pub use real::Real;
pub use surd::Surd;

/// Derives the by-value forms of a binary operator from its form on two references.
macro_rules! forward_by_value {
    ($type:ty: $($operator:ident $method:ident),+) => {$(
        impl $operator for $type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                (&self).$method(&other)
            }
        }
        impl $operator<&$type> for $type {
            type Output = $type;
            fn $method(self, other: &$type) -> $type {
                (&self).$method(other)
            }
        }
        impl $operator<$type> for &$type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                self.$method(&other)
            }
        }
    )+};
}
pub(crate) use forward_by_value;
