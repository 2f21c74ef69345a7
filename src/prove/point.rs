//! Points at which a formula holds.

use crate::Rational;
use crate::poly::{Polynomial, Root};

#[derive(Clone, Debug)]
pub(crate) enum Point {
    /// A value for each variable, in the order of declaration.
    Rational(Vec<Rational>),
    /// The variable is the only root of the polynomial between `low` and `high`, which is
    /// irrational. The `others` have rational values, and any that are left out do not matter.
    Root {
        variable: usize,
        polynomial: Polynomial,
        low: Rational,
        high: Rational,
        others: Vec<(usize, Rational)>,
    },
}

impl Point {
    pub(super) fn root(variable: usize, root: Root, others: Vec<(usize, Rational)>) -> Self {
        Self::Root {
            variable,
            polynomial: root.polynomial(variable),
            low: root.low,
            high: root.high,
            others,
        }
    }
}
