//! Points at which a formula holds.

use crate::Rational;
use crate::poly::Algebraic;

#[derive(Clone, Debug)]
pub(crate) enum Point {
    /// A value for each variable, in the order of declaration.
    Rational(Vec<Rational>),
    /// Some values are roots of polynomials.
    Root(Algebraic),
}

impl From<Algebraic> for Point {
    fn from(point: Algebraic) -> Self {
        if point.roots.is_empty() { Self::Rational(point.values) } else { Self::Root(point) }
    }
}
