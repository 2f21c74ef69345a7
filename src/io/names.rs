//! Whether a table's first row and first column hold names or entries.
//!
//! Words are names. Integers may be either, so both margins are judged by the same evidence.

use std::ops::Range;

use itertools::{Either, Itertools};

use super::fields::Record;
use super::message::quoted;
use super::options::Axis;
use super::spelling::{is_integer, is_key, is_name, is_numeric, is_percent, resembles_number};
use crate::error::require;
use crate::{Error, Result};

/// What the evidence says of a margin: of the first row, or of the first column.
enum Holds {
    Names,
    LikelyNames,
    Unclear,
    LikelyEntries,
    Entries,
}

/// A rectangle of cells, seen as parallel rows or as parallel columns. The first is the margin.
struct Block<'a> {
    records: &'a [Record<'a>],
    columns: Range<usize>,
    axis: Axis,
}

impl Block<'_> {
    fn line(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        match self.axis {
            Axis::Rows => Either::Left(self.records[index].cells(self.columns.start)),
            Axis::Columns => Either::Right(self.records.iter().map(move |row| row.get(index))),
        }
    }

    /// The lines beside the margin.
    fn others(&self) -> impl Iterator<Item = impl Iterator<Item = &str> + Clone> {
        let count = if self.axis == Axis::Rows { self.records.len() } else { self.columns.end };
        (1..count).map(|index| self.line(index))
    }

    /// Whether the margin alone has percentages, as a header of quantiles does.
    fn has_percent_labels(&self) -> bool {
        self.line(0).any(is_percent)
            && self.line(0).all(|text| is_percent(text) || !is_numeric(text))
            && self.others().next().is_some()
            && !self.others().flatten().any(is_percent)
    }

    /// Judges a margin of numbers. `word` is the name in the corner, if there is one, and
    /// `is_numbering` says that the margin counts as some program numbers its rows or columns.
    fn judge(&self, word: Option<&str>, is_numbering: bool) -> Holds {
        let Range { start, end } = self.columns;
        let count = self.line(0).count();
        if !are_distinct_integers(self.line(0)) {
            // Labels may be other numbers too, such as doses.
            let may_head = self.axis == Axis::Rows && count > 1 && self.line(0).all_unique();
            let is_suspect =
                |word| is_key(word) || is_hollow_square(&self.records[1..], start..end);
            return if may_head && word.is_some_and(is_suspect) {
                Holds::LikelyEntries
            } else {
                Holds::Entries
            };
        }
        let first = self.line(0).next().and_then(integer).unwrap_or(0);
        let stands_out = |step| rises(self.line(0), step) && !self.others().all(|l| rises(l, step));
        let is_loss_without = match self.axis {
            Axis::Rows => is_hollow_square(&self.records[1..], start..end),
            Axis::Columns => {
                (word.is_some() || counts_from(1, self.line(0)))
                    && is_hollow_square(self.records, 1..end)
            }
        };
        // Two small numbers rise too often by chance.
        let is_long = count > 2 || first >= 10;
        let is_unclear = is_numbering
            || count > 1 && is_loss_without
            || word.is_some() && (is_long || first == 1) && stands_out(1);
        let is_suspect = word.is_some() && is_long && stands_out(i64::MAX)
            || first >= 100 && stands_out(1)
            || rises(self.line(0), i64::MAX) && !self.others().flatten().any(is_integer);
        match is_hollow_square(self.records, start..end) {
            _ if word.is_some_and(is_key) => Holds::Unclear,
            true if is_unclear && self.axis == Axis::Rows => Holds::LikelyEntries,
            false if is_unclear => Holds::Unclear,
            false if is_suspect && first > 0 => Holds::LikelyEntries,
            _ => Holds::Entries,
        }
    }

    /// Whether the margin holds names, with a warning or an error if that is in doubt.
    fn settle(&self, holds: Holds, warnings: &mut Vec<String>) -> Result<bool> {
        let top = &self.records[0];
        let (place, names, option) = match self.axis {
            Axis::Rows => (format!("line {}", top.line), "a header", "header"),
            Axis::Columns => (top.place(0), "the names of the rows", "row_names"),
        };
        let cells = format!("{place}: {}", quoted(&self.line(0).take(20).join(",")));
        let advice = format!("set the option `{option}` to true or false");
        match holds {
            Holds::LikelyNames => {
                warnings.push(format!("{cells} was read as {names}, but may be entries: {advice}"))
            }
            Holds::LikelyEntries => {
                warnings.push(format!("{cells} was read as entries, but may be {names}: {advice}"))
            }
            Holds::Unclear => {
                return Err(Error::Invalid(format!("{cells} may be {names} or entries: {advice}")));
            }
            Holds::Names | Holds::Entries => {}
        }
        Ok(matches!(holds, Holds::Names | Holds::LikelyNames))
    }
}

fn integer(text: &str) -> Option<i64> {
    text.parse().ok()
}

/// Whether the texts are two or more integers that rise, each time by at most `step`.
fn rises<'a>(texts: impl Iterator<Item = &'a str> + Clone, step: i64) -> bool {
    let is_step = |(a, b): (Option<i64>, Option<i64>)| {
        a.zip(b).is_some_and(|(a, b)| (1..=step).contains(&b.saturating_sub(a)))
    };
    texts.clone().nth(1).is_some() && texts.map(integer).tuple_windows().all(is_step)
}

/// Whether the texts are `first`, `first + 1` and so on.
pub(super) fn counts_from<'a>(first: usize, texts: impl Iterator<Item = &'a str>) -> bool {
    texts.zip(first..).all(|(text, number)| text == number.to_string())
}

fn are_distinct_integers<'a>(mut texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    texts.clone().all(is_integer) && texts.all_unique()
}

/// Whether these columns are a square with zeros on its diagonal, as most losses are.
pub(super) fn is_hollow_square(rows: &[Record], columns: Range<usize>) -> bool {
    let is_zero = |text: &str| text.trim_end_matches('%').replace(',', ".").parse() == Ok(0.0);
    rows.len() == columns.len() && rows.iter().zip(columns).all(|(row, at)| is_zero(row.get(at)))
}

fn count_quoted(record: &Record) -> usize {
    record.text.matches('"').count() / 2
}

/// Whether the first field of each row, and no other, is in quotes, as R writes its row names.
pub(super) fn has_quoted_names(rows: &[Record]) -> bool {
    let is_named = |row: &Record| row.text.starts_with('"') && count_quoted(row) == 1;
    rows.iter().all(|row| row.width > 1 && is_named(row) && is_integer(row.get(0)))
}

pub(super) fn has_header(
    records: &[Record],
    width: usize,
    warnings: &mut Vec<String>,
) -> Result<bool> {
    let top = &records[0];
    let below = &records[1..];
    if let [second, _, ..] = below {
        require!(
            top.has_numbers() || second.has_numbers() || second.width == 1,
            "line {}: a second line with no numbers: delete it, or set the option `skip` to {}",
            second.line,
            second.line - 1
        );
    }
    let corner = top.get(0);
    let block =
        Block { records, columns: usize::from(!is_numeric(corner))..width, axis: Axis::Rows };
    let first_column = || below.iter().map(|record| record.get(0));
    let repeats_names = top.cells(1).eq(first_column());
    let holds = match corner {
        _ if !top.has_numbers() && top.cells(0).all(resembles_number) => Holds::LikelyNames,
        _ if !top.has_numbers() => Holds::Names,
        _ if below.is_empty() => Holds::Entries,
        _ if is_name(corner) && repeats_names => Holds::Names,
        "" if top.cells(1).chain(first_column()).any(is_name) => Holds::Names,
        "" if are_distinct_integers(top.cells(1)) && are_distinct_integers(first_column()) => {
            let is_plain = repeats_names || counts_from(0, top.cells(1));
            if is_plain { Holds::Names } else { Holds::LikelyNames }
        }
        "" if repeats_names || first_column().all(is_percent) => Holds::LikelyNames,
        _ if block.has_percent_labels() => Holds::LikelyNames,
        // The corner is then an entry that is missing.
        "" => Holds::Entries,
        _ if count_quoted(top) == top.width
            && are_distinct_integers(block.line(0))
            && (has_quoted_names(below) || below.iter().all(|row| count_quoted(row) == 0)) =>
        {
            let is_plain = has_quoted_names(below)
                || [0, 1].iter().any(|&from| counts_from(from, block.line(0)));
            if is_plain { Holds::Names } else { Holds::LikelyNames }
        }
        // pandas numbers its columns from 0, even if there is only one. R leaves out the corner.
        _ => block.judge(
            Some(corner).filter(|corner| is_name(corner)),
            counts_from(0, block.line(0)) && (block.columns.len() > 1 || width == 1)
                || top.width + 1 == width && is_numeric(corner),
        ),
    };
    block.settle(holds, warnings)
}

pub(super) fn has_row_names(
    header: Option<&Record>,
    body: &[Record],
    width: usize,
    warnings: &mut Vec<String>,
) -> Result<bool> {
    let block = Block { records: body, columns: 0..width, axis: Axis::Columns };
    let column = || block.line(0);
    let words = column().filter(|text| is_name(text)).count();
    let holds = match header {
        Some(top) if width > 1 && (top.get(0).is_empty() || top.cells(1).eq(column())) => {
            Holds::Names
        }
        _ if column().all(resembles_number) => Holds::LikelyNames,
        None if has_quoted_names(body) && !counts_from(1, column()) => Holds::LikelyNames,
        _ if words == body.len() || has_quoted_names(body) => Holds::Names,
        // One word among numbers is a faulty entry, not a name.
        _ if 2 * words > body.len() || block.has_percent_labels() => Holds::LikelyNames,
        _ if width == 1 => Holds::Entries,
        Some(top) if top.width + 1 == width => Holds::Unclear,
        Some(top) => block.judge(
            Some(top.get(0)),
            body.len() > 1 && (counts_from(0, column()) || counts_from(1, column())),
        ),
        None => block.judge(None, body.len() > 2 && counts_from(0, column())),
    };
    block.settle(holds, warnings)
}
