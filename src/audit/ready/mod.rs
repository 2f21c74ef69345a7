//! Audits that need no tolerance, because each knows what a stable algorithm may lose.

mod bounds;
mod decomposition;
mod determinant;
mod metrics;
mod pseudo_inverse;
mod spectral;
mod systems;

pub use bounds::{
    lower_bound, lower_bound_at, tree_bound, tree_max_distance, tree_mean_distance, xi,
};
pub use decomposition::{qr, svd, symmetric_eigen};
pub use determinant::det;
pub use metrics::{metric, tree_distance};
pub use pseudo_inverse::{pinv, projector};
pub use spectral::{cond, eigenvalues, rank, singular_values};
pub use systems::{lstsq, solve};
