//! Calibration of piecewise linear surrogates.
//!
//! Fix the chosen prediction j. The least risk of scores that pick it is concave in q, whether the
//! surrogate is convex or not, and the optimal risk is linear on each cell of a
//! [`Subdivision`](crate::polyhedral::Subdivision). So their difference, the excess, is concave on a
//! cell, and is least over the part with a gap of ε or more at one of that part's corners: a vertex
//! of the cell, or a point on one of its edges. H is the lower boundary of what the vertices and
//! edges trace in the plane of gap and excess. A noise condition only cuts the cells.
//!
//! Where a named hinge has too many cells to list, `branching` finds the same boundary.

mod best_link;
mod branching;
mod embedding;
mod evidence;
mod frontier;
mod hinge;
mod solver;

pub use best_link::{BestLink, LinkedPoint};
pub use embedding::{
    Linkage, Obstruction, consistent_link, embedded_loss, embedded_loss_for, has_consistent_link,
};
pub(crate) use evidence::{Floor, HingeEvidence};
pub(super) use solver::PolyhedralSolver;
