//! Exact metrics on real scores.
