//! Trees as lists of edges: a parent, a child and perhaps a length on each line.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::fields::{self, Record};
use super::source::{fault, quoted, within};
use super::spelling::{ExactReader, is_numeric};
use super::{Decimal, Options, ParentColumn, TREE_NODES};
use crate::error::require;
use crate::loss::{Edge, Tree};
use crate::{Error, Rational, Result};

const PARENT_WORDS: [&str; 5] = ["parent", "superclass", "hypernym", "source", "from"];
const CHILD_WORDS: [&str; 6] = ["child", "subclass", "hyponym", "target", "to", "node"];
const LENGTH_WORDS: [&str; 3] = ["length", "weight", "distance"];

/// Which field of a line holds what.
#[derive(Clone, Copy)]
struct Columns {
    parent: usize,
    child: usize,
    length: usize,
}

/// The one column whose name has one of these words in it, as `parent_id` has.
fn named_column(header: &Record, words: &[&str]) -> Option<usize> {
    let has_word = |name: &str| {
        name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
    };
    header.fields.iter().positions(|name| has_word(name)).exactly_one().ok()
}

/// Whether most lines start with two names, which no matrix does.
#[cfg(feature = "cli")]
pub(super) fn recognizes(text: &str, options: &Options) -> bool {
    fields::split(text, options).is_ok_and(|(records, _)| {
        let is_edge = |record: &&Record| {
            (2..=3).contains(&record.width())
                && !is_numeric(record.get(0))
                && !is_numeric(record.get(1))
        };
        let names_parents = named_column(&records[0], &PARENT_WORDS[..1]).is_some()
            && named_column(&records[0], &CHILD_WORDS[..1]).is_some();
        !super::market::recognizes(text)
            && (names_parents || 2 * records.iter().filter(is_edge).count() > records.len().max(2))
    })
}

/// A header names no node of the tree, and says what its columns are.
fn is_header(top: &Record, below: &[Record]) -> bool {
    let is_node =
        |name: &str| below.iter().any(|record| record.get(0) == name || record.get(1) == name);
    let is_descriptive = named_column(top, &PARENT_WORDS).is_some()
        || named_column(top, &CHILD_WORDS).is_some()
        || top.width() > 2 && !is_numeric(top.get(2));
    let names_node = (0..2).any(|column| !top.get(column).is_empty() && is_node(top.get(column)));
    is_descriptive && !names_node && !below.is_empty()
}

/// The columns, as far as the header and the options give them.
fn stated_columns(header: Option<&Record>, options: &Options) -> Option<Columns> {
    let named = |words| named_column(header?, words);
    let (parent, child) = match (options.parent, named(&PARENT_WORDS), named(&CHILD_WORDS)) {
        (Some(ParentColumn::First), ..) => (0, 1),
        (Some(ParentColumn::Second), ..) => (1, 0),
        (None, Some(parent), Some(child)) if parent != child => (parent, child),
        (None, Some(parent @ 0..2), _) => (parent, 1 - parent),
        (None, None, Some(child @ 0..2)) => (1 - child, child),
        _ => return None,
    };
    let free = |column: &usize| ![parent, child].contains(column);
    let length = named(&LENGTH_WORDS).filter(free).unwrap_or(parent.max(child) + 1);
    Some(Columns { parent, child, length })
}

/// Which way the edges point: in a tree, no child is listed under two parents.
fn detect_columns(body: &[Record], warnings: &mut Vec<String>) -> Result<Columns> {
    let edges = body.iter().map(|record| [record.get(0), record.get(1)]).unique().collect_vec();
    let distinct = |column: usize| edges.iter().map(|edge| edge[column]).unique().count();
    let (first, second) = (distinct(0), distinct(1));
    require!(
        first < edges.len() || second < edges.len(),
        "either column may hold the parents: set the option `parent` to \"first\" or \"second\""
    );
    if first <= second {
        return Ok(Columns { parent: 0, child: 1, length: 2 });
    }
    warnings.push(
        "the second column was read as the parent, since its names repeat; set the option `parent` to say which it is"
            .into(),
    );
    Ok(Columns { parent: 1, child: 0, length: 2 })
}

pub(super) fn read(text: &str, options: &Options, warnings: &mut Vec<String>) -> Result<Tree> {
    let (records, delimiter) = fields::split(text, options)?;
    TREE_NODES.check(records.len())?;
    // A lone name is a title, unless it is the root with no parent beside it.
    let names: HashSet<&str> =
        records.iter().filter(|r| r.width() > 1).flat_map(|r| [r.get(0), r.get(1)]).collect();
    let is_title = |record: &&Record| record.width() == 1 && !names.contains(record.get(0));
    let (titles, records) = records.split_at(records.iter().take_while(is_title).count());
    require!(!records.is_empty(), "this is neither Newick nor a list of parents and children");
    warnings.extend(titles.iter().map(Record::skipped_as_title));

    let has_header = options.header.unwrap_or_else(|| is_header(&records[0], &records[1..]));
    let (header, body) = (has_header.then(|| &records[0]), &records[usize::from(has_header)..]);
    require!(!body.is_empty(), "line {} is a header, and no edges follow it", records[0].line);
    let columns =
        stated_columns(header, options).map_or_else(|| detect_columns(body, warnings), Ok)?;
    let width = header.map_or(3, |header| header.width().max(3));
    if let Some(wide) = body.iter().find(|record| record.width() > width) {
        let cause =
            "expected only a parent, a child and a length; see the options `delimiter` and `skip`";
        return Err(fault(wide.place(width), cause));
    }
    let lengths = body.iter().map(|record| (record, columns.length));
    let decimal = options.decimal.map_or_else(|| Decimal::detect(lengths, delimiter), Ok)?;
    let edges = collect_edges(body, columns, decimal)?;
    let unmeasured =
        edges.iter().filter(|(record, _)| record.get(columns.length).is_empty()).count();
    if (1..edges.len()).contains(&unmeasured) {
        let count = edges.len();
        warnings.push(format!("{unmeasured} of the {count} edges have no length, and count as 1"));
    }
    check_shape(&edges)?;
    Tree::from_edges(edges.into_iter().map(|(_, edge)| edge))
}

/// The edges with their lines, each once.
fn collect_edges<'a>(
    body: &'a [Record<'a>],
    columns: Columns,
    decimal: Decimal,
) -> Result<Vec<(&'a Record<'a>, Edge)>> {
    let parents: HashSet<&str> = body.iter().map(|record| record.get(columns.parent)).collect();
    let (mut edges, mut above) = (Vec::<(&Record, Edge)>::new(), HashMap::<&str, usize>::new());
    let mut numbers = ExactReader::default();
    for record in body {
        let (parent, child) = (record.get(columns.parent), record.get(columns.child));
        if parent.is_empty() && parents.contains(child) && !child.is_empty() {
            continue; // The root, in a table with a line for each node.
        }
        for (column, role) in [(columns.parent, "parent"), (columns.child, "child")] {
            require!(
                !record.get(column).is_empty(),
                "{}: the {role} is missing",
                record.place(column)
            );
        }
        let place = || record.place(columns.length);
        let length = match record.get(columns.length) {
            "" => Rational::ONE,
            text => numbers.read(&decimal.standardize(text)).map_err(|e| within(place(), e))?,
        };
        require!(!length.is_negative(), "{}: the length {length} is negative", place());
        let edge = Edge { parent: parent.into(), child: child.into(), length };
        match edges.get(*above.entry(child).or_insert(edges.len())) {
            None => edges.push((record, edge)),
            Some((_, earlier)) if *earlier == edge => {}
            Some((first, earlier)) => {
                let (child, parent) = (quoted(child), quoted(&earlier.parent));
                let cause = format!("{child} is already below {parent}, on line {}", first.line);
                return Err(fault(record.place(columns.child), cause));
            }
        }
    }
    Ok(edges)
}

/// Finds a cycle or a second root, which [`Tree`] would report without its line.
fn check_shape(edges: &[(&Record, Edge)]) -> Result<()> {
    let above: HashMap<&str, usize> =
        edges.iter().enumerate().map(|(index, (_, edge))| (edge.child.as_str(), index)).collect();
    let step = |&index: &usize| above.get(edges[index].1.parent.as_str()).copied();
    let mut visitor = vec![None; edges.len()];
    for start in 0..edges.len() {
        for index in std::iter::successors(Some(start), step) {
            match visitor[index] {
                None => visitor[index] = Some(start),
                Some(earlier) if earlier < start => break,
                Some(_) => {
                    let (record, edge) = &edges[index];
                    let child = quoted(&edge.child);
                    return Err(record
                        .fault(format!("{child} is its own ancestor: the edges form a cycle")));
                }
            }
        }
    }
    let tops = edges.iter().filter(|(_, edge)| !above.contains_key(edge.parent.as_str()));
    match tops.unique_by(|(_, edge)| &edge.parent).next_tuple() {
        None => Ok(()),
        Some(((first, one), (second, other))) => Err(Error::Invalid(format!(
            "{} (line {}) and {} (line {}) both have no parent: add a root above them, or set the \
             option `header` if the first line is one",
            quoted(&one.parent),
            first.line,
            quoted(&other.parent),
            second.line
        ))),
    }
}
