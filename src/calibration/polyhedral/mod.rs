//! Calibration of polyhedral surrogates.
//!
//! Fix the chosen prediction j. The least risk of scores that pick it is concave in q, and the
//! optimal risk is linear on each cell of a [`Subdivision`](crate::polyhedral::Subdivision). So their difference, the excess, is
//! concave on a cell, and is least over the part with a gap of ε or more at one of that part's
//! corners: a vertex of the cell, or a point on one of its edges. H is the lower boundary of what
//! the vertices and edges trace in the plane of gap and excess.

mod frontier;
mod solver;

pub(super) use solver::PolyhedralSolver;
