//! The sizes past which a certificate is refused as [too large](crate::Fault::TooLarge).

/// The bytes of a certificate.
pub const MAX_BYTES: usize = 1 << 27;
/// The entries of a matrix.
pub const MAX_ENTRIES: usize = 4_000_000;
/// The bits of a matrix, were each entry as long as the longest.
pub const MAX_STORAGE: u64 = 1 << 32;
/// The items of a list.
pub const MAX_LIST: usize = 4_000_000;
/// The characters of an integer, as written.
pub const MAX_DIGITS: usize = 50_000;
/// The bits of a product.
pub const MAX_BITS: u64 = 1 << 22;
/// The levels of a tree.
pub const MAX_LEVELS: usize = 100;
/// The variables of a formula.
pub const MAX_VARIABLES: usize = 256;
/// The different subterms and subformulas of a certificate.
pub const MAX_NODES: usize = 4_000_000;
/// The fractional bits of an interval.
pub const MAX_PRECISION: usize = 10_000;
/// The divisors listed for one comparison, or in one case.
pub const MAX_DIVISORS: usize = 1000;
/// The nesting of a formula, and of a proof.
pub const MAX_NESTING: usize = 500;
/// An exponent, as written.
pub const MAX_EXPONENT: usize = 1000;
/// The degree of a polynomial.
pub const MAX_DEGREE: usize = 2000;
/// The terms of a polynomial.
pub const MAX_TERMS: usize = 250_000;
/// The steps of arithmetic, each about one product of machine words.
pub const MAX_STEPS: u64 = 30_000_000_000;
