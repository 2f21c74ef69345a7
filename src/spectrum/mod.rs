//! Certified eigenvalues and singular values.
