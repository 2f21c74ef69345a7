//! Trees whose lines name a parent and its children: the layouts `edges` and `children`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::fields::{Record, Sheet, skipped};
use super::limits::TREE_NODES;
use super::message::{fault, missing_lengths, quoted, within};
use super::options::{Options, ParentColumn};
use super::spelling::{ExactReader, has_word, is_name};
use crate::error::require;
use crate::loss::{Edge, Tree};
use crate::{Error, Rational, Result, control};

const PARENT_WORDS: &str = "parent superclass hypernym source from";
const CHILD_WORDS: &str = "child subclass hyponym target to node";
const LENGTH_WORDS: &str = "length weight distance";
/// Likely names for the lengths, when they follow the parent and the child.
const SHORT_LENGTH_WORDS: &str = "len dist cost branch lengths weights distances w";

/// The one column whose name has one of these words in it.
fn named_column(header: &Record, words: &str) -> Option<usize> {
    header.cells(0).positions(|name| has_word(name, words)).exactly_one().ok()
}

/// Whether a line says outright that it heads a list of edges.
pub(super) fn names_parent_and_child(header: &Record) -> bool {
    named_column(header, PARENT_WORDS).is_some() && named_column(header, CHILD_WORDS).is_some()
}

/// The header, if there is one, and the lines below it. Each of those has up to `names` names.
fn split_header<'a>(
    sheet: &'a Sheet<'a>,
    names: usize,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<(Option<&'a Record<'a>>, &'a [Record<'a>])> {
    let nodes = |lines: &'a [Record]| -> HashSet<&str> {
        let lines = lines.iter().filter(|line| line.width > 1);
        lines.flat_map(|line| line.cells(0).take(names)).filter(|name| !name.is_empty()).collect()
    };
    // A lone name is a title, unless it is the root with no parent beside it.
    let lone = sheet.records.iter().take_while(|record| record.width == 1).count();
    let is_root = lone > 0 && nodes(&sheet.records).contains(sheet.records[lone - 1].get(0));
    let (titles, records) = sheet.records.split_at(lone - usize::from(is_root));
    warnings.extend(skipped(titles, "as a title"));
    let [top, below @ ..] = records else {
        return Err(Error::Invalid(
            "this is neither Newick nor a list of parents and children".into(),
        ));
    };
    // A header names no node of the tree, and says what its columns are.
    let has_header = options.header.unwrap_or_else(|| {
        let is_descriptive = named_column(top, PARENT_WORDS).is_some()
            || named_column(top, CHILD_WORDS).is_some()
            || names == 2 && is_name(top.get(2)) && below.iter().all(|row| !is_name(row.get(2)));
        is_descriptive && !below.is_empty() && nodes(&records[..1]).is_disjoint(&nodes(below))
    });
    require!(
        !has_header || !below.is_empty(),
        "line {} is a header, and no edges follow it",
        top.line
    );
    Ok(if has_header { (Some(top), below) } else { (None, records) })
}

/// The columns of the parents and of the children.
fn find_columns(
    header: Option<&Record>,
    body: &[Record],
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<(usize, usize)> {
    let named = |words| named_column(header?, words);
    match (options.parent, named(PARENT_WORDS), named(CHILD_WORDS)) {
        (Some(ParentColumn::First), ..) => return Ok((0, 1)),
        (Some(ParentColumn::Second), ..) => return Ok((1, 0)),
        (None, Some(parent), Some(child)) if parent != child => return Ok((parent, child)),
        (None, Some(parent @ 0..2), _) => return Ok((parent, 1 - parent)),
        (None, None, Some(child @ 0..2)) => return Ok((1 - child, child)),
        (None, Some(parent), None) if header.is_some_and(|top| top.get(0) == "id") => {
            return Ok((parent, 0));
        }
        _ => {}
    }
    // A parent is listed once for each of its children, and a child only once.
    let edges = body.iter().map(|record| [record.get(0), record.get(1)]).unique().collect_vec();
    let distinct = |column: usize| edges.iter().map(|edge| edge[column]).unique().count();
    require!(
        distinct(0).min(distinct(1)) < edges.len(),
        "either column may hold the parents: set the option `parent` to \"first\" or \"second\""
    );
    if distinct(0) <= distinct(1) {
        return Ok((0, 1));
    }
    warnings.push(
        "the second column was read as the parent, since its names repeat; set the option `parent` to say which it is"
            .into(),
    );
    Ok((1, 0))
}

/// The column of the lengths: the one so named, or else the one after the parent and the child.
fn find_lengths(
    header: Option<&Record>,
    body: &[Record],
    taken: [usize; 2],
    options: &Options,
) -> Result<Option<usize>> {
    let next = taken[0].max(taken[1]) + 1;
    let named = header.and_then(|top| named_column(top, LENGTH_WORDS));
    let named = named.filter(|column| !taken.contains(column));
    let Some(top) = header.filter(|_| named.is_none() && options.lengths.is_none()) else {
        return Ok(named.or(Some(next)).filter(|_| options.lengths != Some(false)));
    };
    let name = top.get(next);
    if name.is_empty() || has_word(name, LENGTH_WORDS) || has_word(name, SHORT_LENGTH_WORDS) {
        return Ok(Some(next));
    }
    require!(
        body.iter().all(|row| row.get(next).is_empty() || is_name(row.get(next))),
        "{}: the column {} may or may not hold the lengths of the edges: set the option `lengths` \
         to true or false",
        top.place(next),
        quoted(name)
    );
    Ok(None)
}

/// Reads a parent, a child and perhaps a length from each line.
pub(super) fn read(sheet: &Sheet, options: &Options, warnings: &mut Vec<String>) -> Result<Tree> {
    let (header, body) = split_header(sheet, 2, options, warnings)?;
    let width = header.map_or(3, |header| header.width.max(3));
    if let Some(wide) = body.iter().find(|record| record.width > width) {
        return Err(fault(wide.place(width), "expected only a parent, a child and a length"));
    }
    let (parent, child) = find_columns(header, body, options, warnings)?;
    let lengths = find_lengths(header, body, [parent, child], options)?;
    let used = [Some(parent), Some(child), lengths];
    let filled: HashSet<usize> =
        body.iter().flat_map(|row| row.cells(0).positions(|cell| !cell.is_empty())).collect();
    for column in filled.into_iter().sorted().filter(|&column| !used.contains(&Some(column))) {
        let name = quoted(header.map_or("", |top| top.get(column)));
        warnings.push(format!("column {} ({name}) was left out", column + 1));
    }

    // A column past the end of every line is empty.
    let lengths = lengths.unwrap_or(width);
    let cells = body.iter().map(|record| (record, lengths));
    let decimal = options.decimal.map_or_else(|| sheet.decimal(cells), Ok)?;
    let parents: HashSet<&str> = body.iter().map(|record| record.get(parent)).collect();
    let mut numbers = ExactReader::default();
    let mut edges = Edges::default();
    for record in body {
        // A table with a line for each node has one for the root, with no parent.
        if record.get(parent).is_empty()
            && !record.get(child).is_empty()
            && parents.contains(record.get(child))
        {
            continue;
        }
        let place = || record.place(lengths);
        let length = match record.get(lengths) {
            "" => Rational::ONE,
            text => numbers.read(&decimal.standardize(text)).map_err(|e| within(place(), e))?,
        };
        require!(!length.is_negative(), "{}: the length {length} is negative", place());
        edges.add(record, parent, child, length)?;
    }
    let missing = edges.list.iter().filter(|(record, _)| record.get(lengths).is_empty()).count();
    warnings.extend(missing_lengths(missing, edges.list.len()));
    edges.into_tree()
}

/// Reads a parent and all its children from each line.
pub(super) fn read_children(
    sheet: &Sheet,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Tree> {
    TREE_NODES.check(sheet.records.iter().map(|record| record.width - 1).sum::<usize>())?;
    let (_, body) = split_header(sheet, usize::MAX, options, warnings)?;
    let mut edges = Edges::default();
    for record in body {
        (1..record.width).try_for_each(|child| edges.add(record, 0, child, Rational::ONE))?;
    }
    let parents: HashSet<&str> = edges.list.iter().map(|(record, _)| record.get(0)).collect();
    let is_node = |name| parents.contains(name) || edges.above.contains_key(name);
    match body.iter().find(|record| !is_node(record.get(0))) {
        Some(stray) => {
            Err(stray.fault(format!("{} has no parent and no child", quoted(stray.get(0)))))
        }
        None => edges.into_tree(),
    }
}

/// Edges with their lines, for the errors that [`Tree`] would report without one.
#[derive(Default)]
struct Edges<'a> {
    list: Vec<(&'a Record<'a>, Edge)>,
    /// For each child, the index of the edge above it.
    above: HashMap<&'a str, usize>,
}

impl<'a> Edges<'a> {
    /// Adds the edge between the names in two columns, unless it is there already.
    fn add(
        &mut self,
        record: &'a Record<'a>,
        parent: usize,
        child: usize,
        length: Rational,
    ) -> Result<()> {
        control::poll()?;
        for (column, role) in [(parent, "parent"), (child, "child")] {
            require!(
                !record.get(column).is_empty(),
                "{}: the {role} is missing",
                record.place(column)
            );
        }
        let edge =
            Edge { parent: record.get(parent).into(), child: record.get(child).into(), length };
        match self.list.get(*self.above.entry(record.get(child)).or_insert(self.list.len())) {
            None => self.list.push((record, edge)),
            Some((first, earlier)) => require!(
                *earlier == edge,
                "{}: {} is already below {}, on line {}",
                record.place(child),
                quoted(&edge.child),
                quoted(&earlier.parent),
                first.line
            ),
        }
        Ok(())
    }

    fn into_tree(self) -> Result<Tree> {
        let step = |&index: &usize| self.above.get(self.list[index].1.parent.as_str()).copied();
        // Climb from each edge in turn. A climb that meets its own trail is on a cycle.
        let mut climber = vec![None; self.list.len()];
        for start in 0..self.list.len() {
            control::poll()?;
            for index in std::iter::successors(Some(start), step) {
                let (record, edge) = &self.list[index];
                require!(
                    climber[index] != Some(start),
                    "line {}: {} is its own ancestor: the edges form a cycle",
                    record.line,
                    quoted(&edge.child)
                );
                if climber[index].replace(start).is_some() {
                    break;
                }
            }
        }
        let tops = (0..self.list.len()).filter(|index| step(index).is_none());
        let tops = tops.map(|index| &self.list[index]).unique_by(|(_, edge)| &edge.parent);
        let tops =
            tops.map(|(record, edge)| format!("{} (line {})", quoted(&edge.parent), record.line));
        if let Some((one, other)) = tops.take(2).collect_tuple() {
            return Err(Error::Invalid(format!(
                "{one} and {other} both have no parent: add a root above them, or set the option \
                 `header` if the first line is one"
            )));
        }
        Tree::from_edges(self.list.into_iter().map(|(_, edge)| edge))
    }
}
