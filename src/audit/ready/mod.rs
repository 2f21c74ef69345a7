//! Audits that need no tolerance, because each knows what a stable algorithm may lose.

mod blank;
mod bounds;
mod characteristic;
mod complex;
mod cyclotomic;
mod decomposition;
mod determinant;
mod disc;
mod eigen;
mod eigenproblem;
mod factors;
mod fourier;
mod guess;
mod inverse;
mod metrics;
mod operand;
mod product;
mod pseudo_inverse;
mod roots;
mod spectral;
mod suspects;
mod systems;
mod triangular;
mod wide;
mod zeros;

pub use bounds::{
    lower_bound, lower_bound_at, tree_bound, tree_max_distance, tree_mean_distance, xi,
};
pub use decomposition::{qr, svd, symmetric_eigen};
#[cfg(feature = "lang")]
pub(crate) use decomposition::{qr_of, svd_of, symmetric_eigen_of};
pub use determinant::det;
#[cfg(feature = "lang")]
pub(crate) use determinant::det_of;
pub use eigen::{eigen, general_eigenvalues};
pub use fourier::dft;
pub use inverse::inverse;
pub use metrics::{metric, tree_distance};
pub use product::matmul;
pub use pseudo_inverse::{pinv, projector};
pub use roots::{real_roots, roots};
pub use spectral::{cond, eigenvalues, rank, singular_values};
#[cfg(feature = "lang")]
pub(crate) use spectral::{cond_of, rank_of};
pub use systems::{lstsq, solve};
pub use triangular::{cholesky, lu};
