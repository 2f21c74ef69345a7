//! Polynomials with rational coefficients.
//!
//! [`Univariate`] and its root isolator serve the spectrum and the prover. The prover also has
//! polynomials in numbered variables, and their quotients as its symbolic scalar. Whatever could be
//! slow draws on a [`Work`] allowance.

// The spectrum needs only a part of the isolator.
#![cfg_attr(not(feature = "lang"), allow(dead_code, unused_imports))]

#[cfg(feature = "lang")]
mod algebraic;
mod bracket;
#[cfg(feature = "lang")]
mod expression;
#[cfg(feature = "lang")]
mod factor;
#[cfg(feature = "lang")]
mod function;
#[cfg(feature = "lang")]
mod matrix;
mod polynomial;
mod residues;
mod roots;
#[cfg(test)]
mod tests;
mod univariate;
mod work;

#[cfg(feature = "lang")]
pub(crate) use algebraic::{Algebraic, Irrational};
pub(crate) use bracket::Bracket;
#[cfg(feature = "lang")]
pub(crate) use expression::{Expression, Operator};
#[cfg(feature = "lang")]
pub(crate) use factor::Factors;
#[cfg(feature = "lang")]
pub(crate) use function::RationalFunction;
#[cfg(feature = "lang")]
pub(crate) use matrix::{Minors, Scaled, SymbolicMatrix};
pub(crate) use polynomial::{Monomial, Polynomial};
pub(crate) use residues::{Modulus, Remainders, moduli};
pub(crate) use roots::{Root, isolate, isolate_all_real};
pub(crate) use univariate::Univariate;
pub(crate) use work::Work;
