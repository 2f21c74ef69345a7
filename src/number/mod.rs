//! Exact numbers: rationals, ±∞, quadratic irrationals, and reals known through enclosures.

mod approximate;
mod ball;
mod convert;
mod decimal;
pub(crate) mod doubles;
mod dyadic;
mod elementary;
mod enclosure;
mod extended;
mod field;
mod forward;
mod function;
pub(crate) mod integer;
mod interval;
#[cfg_attr(not(feature = "lang"), allow(dead_code))]
mod order;
mod parts;
mod precision;
mod quick;
mod ranges;
mod rational;
mod real;
mod search;
mod special;
mod surd;
mod term;

pub(crate) use approximate::{Approximate, LongFloat};
pub(crate) use ball::Ball;
pub use enclosure::Enclosure;
pub use extended::Extended;
pub(crate) use field::Field;
pub(crate) use forward::forward_by_value;
pub(crate) use function::Function;
pub(crate) use integer::Integer;
pub(crate) use order::{Order, Rationals, Relation, argsort};
pub(crate) use parts::Parts;
pub use precision::Precision;
pub(crate) use quick::Quick;
pub(crate) use ranges::{Exponent, FloatInterval, LongInterval, Scalar};
pub use rational::Rational;
#[cfg(feature = "lang")]
pub(crate) use real::Construction;
pub use real::Real;
pub(crate) use search::FIRST_SEARCH_BITS;
pub(crate) use special::Shape;
pub use surd::Surd;
