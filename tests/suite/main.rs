//! The integration tests, in one binary so that they link once.

mod analysis;
mod audit;
mod calibration;
mod certificates;
mod core;
mod files;
mod hinge;
mod induction;
mod language;
mod manual;
mod optimize;
mod released;
mod structure;
mod support;
mod symbolic;
mod typesetting;
