//! Decides formulas that compare rational functions.
//!
//! The negation of a formula becomes a tree of polynomial sign conditions (`problem`), which is split
//! into cases (`tableau`). A case is given a point (`search`, `witness`), or closed in one of two
//! ways that the checker knows: in one variable by Sturm sequences (`line`), or by an identity that
//! sums non-negative terms, one of them positive, to zero (`identity`).
//!
//! `methods` has the order in which all else is tried. Some methods replace facts by simpler ones
//! (`rewrite`, `tidy`, `eliminate`). The others find identities: after a change of `coordinates`,
//! from coefficients, Pólya's multiplier or completed squares (`positivity`), from a linear program
//! (`handelman`), or on ever smaller boxes (`bernstein`).

mod bernstein;
mod branch;
mod consequence;
mod contradiction;
mod coordinates;
mod domain;
mod effort;
mod eliminate;
mod handelman;
mod identity;
mod line;
mod methods;
mod positivity;
mod problem;
mod rewrite;
mod search;
mod squares;
mod tableau;
mod terrain;
#[cfg(test)]
mod tests;
mod text;
mod tidy;
mod witness;

pub(super) use domain::{Decision, Domain};
pub(super) use effort::Effort;
pub(super) use text::{prefix, smt_polynomial};
pub(super) use witness::Triangle;
