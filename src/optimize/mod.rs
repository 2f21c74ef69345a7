//! Exact linear and convex quadratic programs.
//!
//! Every [`Outcome`] carries a witness, which is checked against the program before it is
//! returned. The solvers pivot on integers, and terminate on degenerate input.

mod complementarity;
mod constraints;
mod dictionary;
mod guided;
mod linear;
mod outcome;
mod polyhedron;
mod quadratic;
mod simplex;

pub(crate) use complementarity::{Complementarity, lemke};
pub use constraints::{Constraints, Domain, Relation};
pub(crate) use guided::GuidedSimplex;
pub use linear::LinearProgram;
pub use outcome::Outcome;
pub(crate) use polyhedron::{HalfSpace, LinearForm, Polyhedron};
pub use quadratic::QuadraticProgram;
pub(crate) use quadratic::is_positive_semidefinite;
pub(crate) use simplex::Simplex;
