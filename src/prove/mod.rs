//! The prove module.
