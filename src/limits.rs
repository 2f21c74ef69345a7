//! The sizes past which a request is refused. `docs/limits.md` lists them for users.

use std::fmt;

/// A stated limit on the size of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limit {
    what: &'static str,
    most: u64,
}

impl Limit {
    pub(crate) const fn new(what: &'static str, most: u64) -> Self {
        Self { what, most }
    }

    /// The largest size that is accepted.
    pub const fn most(self) -> u64 {
        self.most
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the limit on {} is {}", self.what, self.most)
    }
}

pub(crate) const DECIMAL_EXPONENT: Limit = Limit::new("a decimal exponent", 100_000);
pub(crate) const DECIMAL_DIGITS: Limit = Limit::new("the digits of a decimal", 1_000_000);
pub(crate) const NUMBER_BITS: Limit = Limit::new("the bits of a number", 1 << 23);
pub(crate) const REAL_EXPONENT_BITS: Limit =
    Limit::new("the bits of the binary exponent of an irrational number", 4096);
pub(crate) const MATRIX_SIDE: Limit = Limit::new("the rows or columns of a matrix", 10_000_000);
pub(crate) const MATRIX_ENTRIES: Limit = Limit::new("the entries of a matrix", 200_000_000);
pub(crate) const MATRIX_BITS: Limit =
    Limit::new("the bits of a matrix over one denominator", 1 << 34);
pub(crate) const ELIMINATION_SIDE: Limit =
    Limit::new("the shorter side of a matrix to eliminate", 4096);
pub(crate) const PRODUCT_STEPS: Limit =
    Limit::new("the multiplications in a matrix product", 200_000_000_000);
pub(crate) const TABLEAU_ENTRIES: Limit =
    Limit::new("the entries of a pivoting tableau", 16_000_000);
pub(crate) const TREE_NODES: Limit = Limit::new("the nodes of a tree", 10_000_000);
pub(crate) const TREE_BITS: Limit = Limit::new("the bits of all the lengths in a tree", 1 << 32);
pub(crate) const TREE_LEAVES: Limit = Limit::new("the leaves of a tree loss", 10_000);
pub(crate) const TREE_LEVELS: Limit = Limit::new("the levels of a regular tree", 100);
pub(crate) const RANKED_ITEMS: Limit =
    Limit::new("the items of a ranking that is listed in full", 9);
pub(crate) const CLOSED_FORM_ITEMS: Limit =
    Limit::new("the items of a ranking in closed form", 10_000);
pub(crate) const CLOSED_FORM_ENTRIES: Limit =
    Limit::new("the labels times the items of a distribution in closed form", 1_000_000);
pub(crate) const PAIRS: Limit =
    Limit::new("the pairs of predictions left after symmetry", 5_000_000);
