//! Tests: symbolic.
