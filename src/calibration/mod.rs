//! The calibration module.
