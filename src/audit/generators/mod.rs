//! Inputs for a search: all the small ones, seeded hard ones, and nearby and simpler forms of a
//! given one.

#[cfg(feature = "complex")]
mod complex;
mod domain;
mod generator;
mod matrices;
mod matrix_entries;
mod moves;
mod numbers;
mod pairs;
mod rankings;
mod scalars;
mod shortening;
mod tuples;
mod vector_entries;
mod vectors;

#[cfg(feature = "complex")]
pub use complex::{ComplexMatrices, Complexes};
pub use generator::Generator;
pub use matrices::{Matrices, Systems};
pub use pairs::{LabelledVectors, VectorPairs};
pub use rankings::Rankings;
pub use scalars::Scalars;
pub use vectors::Vectors;
