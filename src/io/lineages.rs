//! Trees whose nodes are told apart by their place, so that a name may recur: the layouts
//! `parent_index` and `paths`.

use std::collections::HashMap;

use itertools::Itertools;

use super::fields::{Record, Sheet, skipped};
use super::limits::TREE_NODES;
use super::message::{fault, quoted};
use super::names::counts_from;
use super::options::{Delimiter, Options};
use super::spelling::{has_word, is_integer, is_key, is_name};
use crate::error::require;
use crate::loss::Tree;
use crate::{Rational, Result, control};

/// Words in the names of ranks.
const RANK_WORDS: &str = "domain kingdom phylum division class order family genus species rank \
    level lvl l tier depth category subcategory supercategory superclass subclass group subgroup \
    coarse fine label leaf name area section type subtype";

/// A node, as one line of the file names it.
struct Mention<'a> {
    name: &'a str,
    line: usize,
    /// An index among the mentions; `None` at the top.
    parent: Option<usize>,
}

/// The tree of these nodes. Leaves that share a name get their line added to it.
fn assemble(nodes: &[Mention], has_new_root: bool) -> Result<Tree> {
    let mut is_leaf = vec![true; nodes.len()];
    nodes.iter().filter_map(|node| node.parent).for_each(|parent| is_leaf[parent] = false);
    let leaves = nodes.iter().zip(&is_leaf).filter(|(_, is_leaf)| **is_leaf);
    let uses = leaves.counts_by(|(node, _)| node.name);
    let root = has_new_root.then_some(nodes.len());
    let linked = nodes.iter().zip(&is_leaf).map(|(&Mention { name, line, parent }, &is_leaf)| {
        let name =
            if is_leaf && uses[name] > 1 { format!("{name} (line {line})") } else { name.into() };
        let parent = parent.or(root);
        (name, parent, parent.map_or(Rational::ZERO, |_| Rational::ONE))
    });
    let root_name = if nodes.iter().any(|node| node.name == "root") { "" } else { "root" };
    Tree::from_parents(
        linked.chain(root.map(|_| (root_name.into(), None, Rational::ZERO))).collect(),
    )
}

/// Reads from each line a name, and the number of its parent's line.
pub(super) fn read_parent_index(
    sheet: &Sheet,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Tree> {
    let number = |record: &Record| record.get(record.width - 1).replace('−', "-").parse::<i64>();
    let above = sheet.records.iter().take_while(|record| number(record).is_err()).count();
    let above = options.header.map_or(above, |has_header| above.max(1) * usize::from(has_header));
    let (titles, body) = sheet.records.split_at(above);
    require!(!body.is_empty(), "no line has a name and the number of its parent's line");
    warnings.extend(skipped(titles.iter().filter(|_| options.header.is_none()), "as a title"));
    let mut nodes = Vec::new();
    for record in body {
        control::poll()?;
        let name = match record.width {
            2 => record.get(0),
            // The name may have spaces in it.
            3.. if sheet.delimiter == Delimiter::Space && !record.cells(1).all(is_integer) => {
                record.text.trim().rsplit_once([' ', '\t']).unwrap_or_default().0.trim_end()
            }
            _ => "",
        };
        require!(
            !name.is_empty(),
            "line {}: expected a name and the number of its parent's line",
            record.line
        );
        let last = record.width - 1;
        let Some(parent) = number(record).ok().filter(|at| (-1..body.len() as i64).contains(at))
        else {
            let cause = format!(
                "{} is not −1 or a line from 0 to {}",
                quoted(record.get(last)),
                body.len() - 1
            );
            return Err(fault(record.place(last), cause));
        };
        nodes.push(Mention { name, line: record.line, parent: parent.try_into().ok() });
    }
    let tops = nodes.iter().filter(|node| node.parent.is_none()).count();
    require!(tops > 0, "no line has the parent −1, which marks the top");
    assemble(&nodes, tops > 1)
}

fn names_ranks(line: &Record) -> bool {
    2 * line.cells(0).filter(|name| has_word(name, RANK_WORDS)).count() >= line.width
}

/// Whether the first line is a header. If it is not, but shares no name with a later line, it may
/// be one in words that we do not know.
fn has_rank_header(records: &[Record], warnings: &mut Vec<String>) -> bool {
    let [top, next, ..] = records else { return false };
    let is_numbered = counts_from(0, top.cells(0)) && next.cells(0).all(is_name);
    if top.get(0).is_empty() || is_numbered || names_ranks(top) && !names_ranks(next) {
        let is_odd = |name: &&str| is_name(name) && !has_word(name, RANK_WORDS);
        let odd = top.cells(1).filter(is_odd).map(quoted).join(", ");
        warnings.extend(
            (!odd.is_empty()).then(|| format!("these columns were read as ranks too: {odd}")),
        );
        if is_odd(&top.get(0)) {
            warnings.push(format!(
                "line {}: {} was read as a header, but may be a lineage: set the option `header` to true or false",
                top.line,
                quoted(top.text)
            ));
        }
        return true;
    }
    let is_shared = |row: &Record| row.cells(0).zip(top.cells(0)).any(|(a, b)| a == b);
    if !records[1..].iter().any(is_shared) {
        warnings.push(format!(
            "line {}: {} was read as a lineage, but may be a header: set the option `header` to true or false",
            top.line,
            quoted(top.text)
        ));
    }
    false
}

/// Whether the first column numbers the lines, instead of holding the top rank.
fn has_numbering(
    header: Option<&Record>,
    body: &[Record],
    warnings: &mut Vec<String>,
) -> Result<bool> {
    let column = |column: usize| body.iter().map(move |row| row.get(column));
    let corner = header.map(|top| top.get(0));
    if corner == Some("") || !column(0).all_unique() || body.len() == 1 {
        return Ok(corner == Some(""));
    }
    require!(
        !(column(0).all(is_integer) && (corner.is_some_and(is_key) || column(1).all(is_name))),
        "{}: the first column may number the lines or hold the top rank: set the option \
         `row_names` to true or false",
        body[0].place(0)
    );
    if !(1..body[0].width).all(|rank| column(rank).all_unique()) {
        warnings.push("no name recurs in the first column, which was read as the top rank".into());
    }
    Ok(false)
}

/// Refuses lines such as `a > b > c` and `a/b/c`, whose delimiters are never guessed.
pub(super) fn check_joins(sheet: &Sheet, options: &Options) -> Result<()> {
    for mark in [" > ", "/"] {
        let name = mark.trim();
        let is_joined = |row: &&Record| row.text.contains(mark) && (mark != "/" || row.width == 1);
        require!(
            options.delimiter.is_some()
                || 2 * sheet.records.iter().filter(is_joined).count() < sheet.records.len(),
            "the ranks seem to be joined by {name:?}: set the option `delimiter` to {name:?}, \
             and `layout` to \"paths\""
        );
    }
    Ok(())
}

/// Reads from each line the lineage of one leaf, from the top down.
pub(super) fn read_paths(
    sheet: &Sheet,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Tree> {
    check_joins(sheet, options)?;
    let titles = sheet.records.iter().tuple_windows().take_while(|(line, _)| line.width == 1);
    let titles = titles
        .positions(|(_, next)| next.after_gap || next.width > 1 && names_ranks(next))
        .last()
        .map_or(0, |last| last + 1);
    let (titles, records) = sheet.records.split_at(titles);
    warnings.extend(skipped(titles, "as a title"));
    let has_header = options.header.unwrap_or_else(|| has_rank_header(records, warnings));
    let header = has_header.then(|| &records[0]);
    let body = &records[usize::from(has_header)..];
    require!(!body.is_empty(), "line {} is a header, and no lineages follow it", records[0].line);
    let is_numbered =
        options.row_names.map_or_else(|| has_numbering(header, body, warnings), Ok)?;
    warnings.extend(is_numbered.then(|| "column 1 names the lines, and was left out".into()));

    let mut nodes = Vec::new();
    let mut index_of = HashMap::new();
    let mut ends = Vec::new();
    for record in body {
        let mut parent = None;
        for column in usize::from(is_numbered)..record.width.max(usize::from(is_numbered) + 1) {
            control::poll()?;
            let name = record.get(column);
            require!(!name.is_empty(), "{}: a rank is missing", record.place(column));
            parent = Some(*index_of.entry((parent, name)).or_insert_with(|| {
                nodes.push(Mention { name, line: record.line, parent });
                nodes.len() - 1
            }));
            TREE_NODES.check(nodes.len())?;
        }
        ends.extend(parent.map(|end| (record, end)));
    }
    let children = nodes.iter().filter_map(|node| node.parent).counts();
    let adds_no_leaf = |(record, end): &&(&Record, usize)| {
        nodes[*end].line != record.line || children.contains_key(end)
    };
    warnings.extend(skipped(
        ends.iter().filter(adds_no_leaf).map(|(record, _)| *record),
        "as part of another lineage",
    ));
    assemble(&nodes, true)
}
