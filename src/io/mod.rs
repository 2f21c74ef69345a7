//! Readers for matrices and trees, as people save them.
//!
//! Text is read as the exact decimal or fraction that it spells, and a `.npy` file as its exact
//! floats. The format is told from the contents. Where a file can be read in two ways, the error
//! names the field of [`Options`] that settles it. `docs/files.md` has the rules.

mod edges;
mod fields;
#[cfg(feature = "cli")]
mod floats;
mod grid;
mod json;
mod layout;
mod market;
mod newick;
mod npy;
mod options;
mod rounding;
mod source;
mod spelling;
mod table;

use std::path::Path;

#[cfg(feature = "cli")]
use itertools::Either;

#[cfg(feature = "cli")]
pub(crate) use floats::{Floats, load_floats};
pub use options::{Axis, Decimal, Delimiter, Options, ParentColumn};
pub use table::Table;

use crate::loss::Tree;
use crate::{Limit, Result};

const FILE_BYTES: Limit = Limit::new("the bytes of a file", 1 << 28);
const FILE_ENTRIES: Limit = Limit::new("the entries in a file", 10_000_000);
const FILE_BITS: Limit = Limit::new("the bits of all the numbers in a file", 1 << 30);
const TREE_NODES: Limit = Limit::new("the nodes in a tree file", 1_000_000);

/// What a file held, and what its reader should be told about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The contents.
    pub value: T,
    /// Lines that were skipped, and doubts that are too slight for an error. Show them.
    pub warnings: Vec<String>,
}

/// Reads a matrix from CSV, TSV, whitespace text, Matrix Market, JSON or `.npy`.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::io::{Options, load};
///
/// let loss = load("examples/data/triage.csv", &Options::default())?.value.into_loss()?;
/// assert_eq!(loss.prediction_name(1), "observe");
/// assert_eq!(loss.get(1, 0), Rational::new(1, 10));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Loaded<Table>> {
    let path = path.as_ref();
    source::read(path, |bytes, warnings| Table::read(path, bytes, options, warnings))
}

/// Reads a tree from Newick, or from a list of edges with one parent and child to a line.
///
/// An edge with no length has length 1. Leaves come in the order in which they first appear.
///
/// ```
/// let tree = calibrex::io::load_tree("examples/data/animals.nwk", &Default::default())?.value;
/// assert_eq!(tree.lowest_common_ancestor("cat", "wolf")?, "carnivores");
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn load_tree(path: impl AsRef<Path>, options: &Options) -> Result<Loaded<Tree>> {
    source::read(path.as_ref(), |bytes, warnings| read_tree(bytes, options, warnings))
}

fn read_tree(bytes: &[u8], options: &Options, warnings: &mut Vec<String>) -> Result<Tree> {
    let text = source::decode(bytes, options, warnings)?;
    if newick::recognizes(&text) {
        newick::read(&text, warnings)
    } else {
        edges::read(&text, options, warnings)
    }
}

/// Reads a tree if the file is Newick or lists edges between named nodes, and else a matrix.
#[cfg(feature = "cli")]
pub(crate) fn load_either(path: &Path, options: &Options) -> Result<Loaded<Either<Table, Tree>>> {
    source::read(path, |bytes, warnings| {
        let is_tree = source::decode(bytes, options, &mut Vec::new()).is_ok_and(|text| {
            newick::recognizes(&text)
                || !json::recognizes(&text) && edges::recognizes(&text, options)
        });
        if is_tree || options.parent.is_some() {
            return read_tree(bytes, options, warnings).map(Either::Right);
        }
        let table = Table::read(path, bytes, options, warnings)?;
        let as_tree = || read_tree(bytes, options, &mut Vec::new());
        let is_bare = table.row_names().is_none() && table.matrix().rows() > 3;
        if is_bare && table.matrix().cols() <= 3 && as_tree().is_ok() {
            warnings.push(
                "this was read as a matrix; if it lists the edges of a tree, use --tree".into(),
            );
        }
        Ok(Either::Left(table))
    })
}
