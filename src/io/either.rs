//! A file that may hold a loss matrix or a tree.

use std::path::Path;

use itertools::Either;

use super::fields::{Record, Sheet};
use super::message::attempt;
use super::options::Options;
use super::source::{self, Loaded};
use super::spelling::{has_word, is_numeric};
use super::table::Table;
use super::{json, lineages, market, newick, trees};
use crate::Result;
use crate::error::require;
use crate::loss::Tree;

/// Reads a tree if the options or the contents say that it is one, and else a matrix.
pub(crate) fn load_either(path: &Path, options: &Options) -> Result<Loaded<Either<Table, Tree>>> {
    source::read(path, |bytes, warnings| {
        let is_stated =
            options.parent.is_some() || options.layout.is_some() || options.lengths.is_some();
        if is_stated || is_tree(bytes, options)? {
            return trees::read(bytes, options, warnings).map(Either::Right);
        }
        let table = Table::read(path, bytes, options, warnings)?;
        let is_bare = table.row_names().is_none() && table.matrix().rows() > 3;
        if is_bare
            && table.matrix().cols() <= 3
            && attempt(trees::read(bytes, options, &mut Vec::new()))?.is_some()
        {
            warnings.push(
                "this was read as a matrix; if it lists the edges of a tree, use --tree".into(),
            );
        }
        Ok(Either::Left(table))
    })
}

/// Whether the file is Newick, or most of its lines start with two names, which no matrix does.
fn is_tree(bytes: &[u8], options: &Options) -> Result<bool> {
    let unheard = &mut Vec::new();
    let Some(text) = attempt(source::text(bytes, options, unheard))? else { return Ok(false) };
    if newick::recognizes(&text)? {
        return Ok(true);
    }
    if json::recognizes(&text) || market::recognizes(&text) {
        return Ok(false);
    }
    let Some(sheet) = attempt(Sheet::split(&text, options, unheard))? else { return Ok(false) };
    let records = &sheet.records;
    // Longer lines of names may also be titles above a matrix.
    let most = if records[records.len() - 1].cells(1).all(is_numeric) { 3 } else { usize::MAX };
    let has_two_names =
        |row: &&Record| (2..=most).contains(&row.width) && !row.cells(0).take(2).any(is_numeric);
    let heads_edges = ["parent", "child"].iter().all(|word| has_word(records[0].text, word));
    if heads_edges && records[0].width > 1
        || 2 * records.iter().filter(has_two_names).count() > records.len().max(2)
    {
        return Ok(true);
    }
    require!(
        attempt(lineages::read_parent_index(&sheet, options, unheard))?.is_none(),
        "a loss must not be negative; if each line holds a name and the number of its parent's \
         line, set the option `layout` to \"parent_index\""
    );
    Ok(false)
}
