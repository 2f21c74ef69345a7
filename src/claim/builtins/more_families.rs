//! Losses beyond those of the paper.

use super::Builtin;

pub(super) const TABLE: &[Builtin] = &[];
