//! Eigenvalues, singular values and condition numbers.

use super::Builtin;

pub(super) const TABLE: &[Builtin] = &[];
