//! Calibration functions and their bounds.

use super::Builtin;

pub(super) const TABLE: &[Builtin] = &[];
