//! The float module.
