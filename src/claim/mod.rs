//! The claim module.
