//! Metrics on real scores.

use super::Builtin;

pub(super) const TABLE: &[Builtin] = &[];
