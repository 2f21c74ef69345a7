//! Matrices and trees from files.

use super::Builtin;

pub(super) const TABLE: &[Builtin] = &[];
