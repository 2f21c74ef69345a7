//! Telling how a file lays out its tree.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;

use super::fields::{Record, Sheet};
use super::limits::TREE_NODES;
use super::message::attempt;
use super::options::{Layout, Options};
use super::source::{self, Loaded};
use super::spelling::{has_word, is_name, is_numeric};
use super::{edges, lineages, newick};
use crate::loss::Tree;
use crate::{Error, Result};

/// Reads a tree from Newick, or from delimited text in one of the [`Layout`]s.
///
/// An edge with no length has length 1. Leaves come in the order in which they first appear.
///
/// ```
/// let tree = calibrex::io::load_tree("examples/data/animals.nwk", &Default::default())?.value;
/// assert_eq!(tree.lowest_common_ancestor("cat", "wolf")?, "carnivores");
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn load_tree(path: impl AsRef<Path>, options: &Options) -> Result<Loaded<Tree>> {
    source::read(path.as_ref(), |bytes, warnings| read(bytes, options, warnings))
}

pub(super) fn read(bytes: &[u8], options: &Options, warnings: &mut Vec<String>) -> Result<Tree> {
    let text = source::text(bytes, options, warnings)?;
    if newick::recognizes(&text)? {
        return newick::read(&text, warnings);
    }
    let sheet = Sheet::split(&text, options, warnings)?;
    TREE_NODES.check(sheet.records.len())?;
    let implied = (options.parent.is_some() || options.lengths.is_some()).then_some(Layout::Edges);
    match options.layout.or(implied) {
        Some(layout) => layout.read(&sheet, options, warnings),
        None => read_any(&sheet, options, warnings),
    }
}

impl Layout {
    fn read(self, sheet: &Sheet, options: &Options, warnings: &mut Vec<String>) -> Result<Tree> {
        match self {
            Self::Edges => edges::read(sheet, options, warnings),
            Self::Children => edges::read_children(sheet, options, warnings),
            Self::ParentIndex => lineages::read_parent_index(sheet, options, warnings),
            Self::Paths => lineages::read_paths(sheet, options, warnings),
        }
    }

    /// Whether lines that can be read in this layout also look as if they were meant so. Nearly
    /// any table can be read as paths, and any list of edges as lists of children.
    fn suits(self, records: &[Record]) -> bool {
        let tops = || records.iter().map(|row| row.get(0));
        let mut ends = records.iter().map(|row| row.get(row.width - 1));
        let widths = || records.iter().map(|row| row.width);
        let has_third_name = records.iter().any(|row| row.cells(2).any(is_name));
        match self {
            Self::Edges => true,
            Self::Children => {
                tops().all_unique() && (has_third_name || widths().any(|width| width > 3))
            }
            Self::ParentIndex => widths().any(|width| width == 2) && ends.skip(1).all(is_numeric),
            Self::Paths => {
                let lower: HashSet<&str> = records.iter().flat_map(|row| row.cells(1)).collect();
                let is_ranked = !tops().any(|top| lower.contains(top));
                // Lines that all end alike are edges with a note, such as `is_a`.
                has_third_name
                    && (records.len() < 2 || !ends.clone().all_equal())
                    && ends.all(is_name)
                    && (is_ranked || widths().all_equal() && tops().all_unique())
            }
        }
    }
}

/// Reads the one layout that the lines suit.
fn read_any(sheet: &Sheet, options: &Options, warnings: &mut Vec<String>) -> Result<Tree> {
    let mut edge_warnings = Vec::new();
    let as_edges = edges::read(sheet, options, &mut edge_warnings);
    let is_edges = attempt(as_edges.as_ref().map_err(Error::clone))?.is_some();
    let top = sheet.records.iter().find(|line| line.width > 1).unwrap_or(&sheet.records[0]);
    if is_edges && has_word(top.text, "parent") || edges::names_parent_and_child(top) {
        warnings.append(&mut edge_warnings);
        return as_edges;
    }
    if !is_edges {
        lineages::check_joins(sheet, options)?;
    }
    let mut readable = Vec::new();
    let mut suited = Vec::from_iter(is_edges.then_some(Layout::Edges));
    for layout in [Layout::Children, Layout::ParentIndex, Layout::Paths] {
        let suits = layout.suits(&sheet.records);
        if (suits || !is_edges) && attempt(layout.read(sheet, options, &mut Vec::new()))?.is_some()
        {
            readable.push(layout);
            suited.extend(suits.then_some(layout));
        }
    }
    let advice = |layouts: &[Layout]| {
        let words = layouts.iter().map(|layout| format!("\"{layout}\"")).join(" or ");
        format!("set the option `layout` to {words}")
    };
    match (&suited[..], as_edges) {
        ([_, _, ..], _) => {
            Err(Error::Invalid(format!("the file fits several layouts: {}", advice(&suited))))
        }
        (_, Ok(tree)) => {
            warnings.append(&mut edge_warnings);
            Ok(tree)
        }
        ([layout], _) => {
            warnings
                .push(format!("the lines are not edges, and were read with layout=\"{layout}\""));
            layout.read(sheet, options, warnings)
        }
        (_, Err(error)) if readable.is_empty() => Err(error),
        (_, Err(error)) => Err(Error::Invalid(format!(
            "{error}; if the lines are not edges, {}",
            advice(&readable)
        ))),
    }
}
