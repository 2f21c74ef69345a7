//! Exact matrices. Every operation accepts rank-deficient and empty input.
//!
//! A [`Matrix`] is a matrix of integers over one denominator. Residues modulo a prime guess
//! pivots and digits; an exact product confirms each guess, and fraction-free elimination is the
//! fallback when primes are unlucky. For the audits of large matrices, doubles give enclosures with
//! proved error bounds.

mod bareiss;
mod condition;
mod divisor;
mod dixon;
pub(crate) mod doubles;
mod echelon;
mod floats;
mod int_matrix;
pub(crate) mod jacobi;
mod matrix;
mod modular;
mod near_inverse;
mod norms;
mod panels;
mod product;
mod reconstruct;
mod refinement;
mod regular;
mod scaling;
mod sliced;
mod solve;
#[cfg(feature = "lang")]
mod symbolic;
mod vector;

pub(crate) use int_matrix::IntMatrix;
pub use matrix::Matrix;
pub(crate) use refinement::Regular;
pub(crate) use regular::known_regular;
#[cfg(feature = "lang")]
pub(crate) use symbolic::determinant_of_symbols;
pub(crate) use vector::mixture;
pub use vector::{delta, dot, norm_inf, norm_sq};

#[cfg(test)]
mod tests;
