//! Readers for matrices and trees, as people save them.
//!
//! Text is read as the exact decimal or fraction that it spells, and a `.npy` file as its exact
//! floats. The format is told from the contents. Each cell of a file becomes data or a name, or a
//! warning says that it was left out. Where a file can be read in two ways, the error names the
//! field of [`Options`] that settles it. `docs/files.md` has the rules.

mod delimited;
mod edges;
#[cfg(feature = "cli")]
mod either;
mod fields;
mod floats;
mod formats;
mod grid;
mod json;
mod limits;
mod lineages;
mod market;
mod message;
mod names;
mod newick;
mod npy;
mod options;
mod rounding;
mod source;
mod spelling;
mod table;
#[cfg(feature = "lang")]
mod tensor;
mod trees;

#[cfg(feature = "cli")]
pub(crate) use either::load_either;
pub(crate) use floats::{Floats, load_floats};
pub(crate) use grid::Stored;
pub use options::{Axis, Decimal, Delimiter, Layout, Options, ParentColumn};
pub use source::Loaded;
#[cfg(feature = "lang")]
pub(crate) use source::decode;
pub use table::{Table, load};
#[cfg(feature = "lang")]
pub(crate) use tensor::{Tensor, load_array, load_held};
pub use trees::load_tree;
