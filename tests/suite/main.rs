//! The integration tests, in one binary so that they link once.

mod analysis;
mod audit;
mod certificates;
mod files;
mod support;
mod symbolic;
