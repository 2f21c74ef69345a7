//! Inputs for a search: all the small ones, seeded hard ones, and simpler forms of a given one.

mod generator;
mod matrices;
mod rankings;

pub use generator::Generator;
pub use matrices::{Matrices, Systems};
pub use rankings::Rankings;
