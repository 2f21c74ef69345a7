//! Decides formulas that compare rational functions.
//!
//! ```text
//! let mut domain = Domain::default();
//! let x = domain.declare("x", Bound::Excluded(0.into()), Bound::Unbounded)?;
//! let y = domain.declare("y", Bound::Included(0.into()), Bound::Included(1.into()))?;
//! domain.assume(Formula::compare(&y, Relation::Less, &x));
//!
//! // Scalars are `RationalFunction`s: +, −, ×, `divide`, `pow`, and every formula over `Field`.
//! let goal = Formula::compare(&y.divide(&x)?, Relation::Less, &RationalFunction::constant(1));
//! match domain.decide(&goal, Effort::Full)? {
//!     Decision::Proved(evidence) => write(evidence),
//!     Decision::Refuted(counterexample) => ..,
//!     Decision::Contradictory | Decision::Undecided => ..,
//! }
//! write(domain.smt(&goal));
//! ```
//!
//! # Method
//!
//! The negation of the formula becomes a tree of polynomial sign conditions (`problem`). In one
//! variable, Sturm sequences decide it (`line`). Otherwise it is split into cases (`tableau`), and
//! each case is either given a rational point (`search`) or closed by an identity that sums
//! non-negative terms, one of them positive, to zero (`identity`). Those come from a change of
//! `coordinates`, followed by a look at the coefficients, Pólya's multiplier or completed squares
//! (`positivity`), or by a linear program (`handelman`). Every identity is expanded again before it
//! counts, the checker reads every theorem's certificate, and every rational counterexample is
//! evaluated in the formula as it was written.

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
