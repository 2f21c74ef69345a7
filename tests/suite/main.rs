//! The integration tests, in one binary so that they link once.

mod analysis;
mod audit;
mod calibration;
mod certificates;
mod core;
mod files;
mod hinge;
mod language;
mod optimize;
mod structure;
mod support;
mod symbolic;
