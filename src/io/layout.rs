//! A matrix in delimited text: which lines are titles, and which row and column hold names.

use std::cmp::Reverse;

use itertools::Itertools;

use super::fields::{self, Record};
use super::grid::{Convert, Entry, Grid};
use super::source::{fault, quoted, within};
use super::spelling::{is_grouped, is_integer, is_numeric};
use super::{Decimal, Delimiter, Options};
use crate::Result;
use crate::error::require;

pub(super) fn read<T: Clone>(
    text: &str,
    options: &Options,
    convert: Convert<T>,
    warnings: &mut Vec<String>,
) -> Result<Grid<T>> {
    let (records, delimiter) = fields::split(text, options)?;
    let width = usual_width(&records);
    let (titles, records) = records.split_at(count_titles(&records, width, options));
    warnings.extend(titles.iter().map(Record::skipped_as_title));

    let has_header = match options.header {
        Some(stated) => stated,
        None => detect_header(records, width, warnings)?,
    };
    let (header, body) = (has_header.then(|| &records[0]), &records[usize::from(has_header)..]);
    require!(!body.is_empty(), "line {} is a header, and no rows follow it", records[0].line);
    check_widths(header, body, width)?;
    let has_names = match options.row_names {
        Some(stated) => stated,
        None => detect_row_names(header, body, width)?,
    };
    let columns = usize::from(has_names)..width;
    require!(!columns.is_empty(), "the file has names, but no numbers; see the option `delimiter`");
    if has_names && options.row_names.is_none() {
        check_totals(header, body)?;
    }

    let cells = || body.iter().cartesian_product(columns.clone());
    if delimiter == Delimiter::Comma && options.delimiter.is_none() {
        check_commas(body, columns.start)?;
    }
    let decimal = options.decimal.map_or_else(|| Decimal::detect(cells(), delimiter), Ok)?;
    let entries = cells().map(|(record, column)| {
        let text = record.get(column);
        let hint = match (record.line == records[0].line, column) {
            _ if is_numeric(text) => "",
            (true, _) if options.header.is_none() => " (for a header, set the option `header`)",
            (_, 0) if options.row_names.is_none() => " (for names, set the option `row_names`)",
            _ => "",
        };
        if decimal == Decimal::Comma && text.contains('.') && decimal.standardize(text) == text {
            return Err(fault(
                record.place(column),
                format!("{} has no decimal comma", quoted(text)),
            ));
        }
        convert(Entry::Text(&decimal.standardize(text)))
            .map_err(|error| within(record.place(column) + hint, error))
    });
    let mut grid = Grid::new(vec![body.len(), columns.len()], entries.try_collect()?);
    grid.lines = body.iter().map(|record| record.line).collect();
    grid.row_names = has_names.then(|| body.iter().map(|row| row.get(0).to_owned()).collect());
    if let Some(header) = header {
        // R leaves out the corner above the row names.
        let Some(corner) = header.width().checked_sub(columns.len()) else {
            let cause = format!("{} names for {} columns", header.width(), columns.len());
            return Err(header.fault(cause));
        };
        grid.column_names = Some(header.fields[corner..].iter().map(|n| n.to_string()).collect());
    }
    Ok(grid)
}

fn has_numbers(record: &Record) -> bool {
    record.fields.iter().any(|field| is_numeric(field))
}

/// The width of most of the lines that hold numbers; the largest, if that is a tie.
fn usual_width(records: &[Record]) -> usize {
    let widths = records.iter().filter(|record| has_numbers(record)).map(Record::width).counts();
    let usual = widths.into_iter().min_by_key(|&(width, count)| Reverse((count, width)));
    usual.map_or(records[0].width(), |(width, _)| width)
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && !is_numeric(text)
}

/// Whether the full lines are numbered, so that a line one field short may be R's header.
fn may_be_numbered(records: &[Record], width: usize) -> bool {
    let body = &records[records.iter().take_while(|record| record.width() != width).count()..];
    let column = || body.iter().map(|record| record.get(0));
    body.len() > 1
        && (counts_from(0, column()) || counts_from(1, column()))
        && !is_hollow_square(body, 0, width)
}

/// The lines at the top that are no part of the table: a block of text with a blank line below
/// it, then lines with no numbers that are too short or too long for a header.
fn count_titles(records: &[Record], width: usize, options: &Options) -> usize {
    let names_below = options.row_names == Some(true)
        || options.header == Some(true) && width > 2
        || records.last().is_some_and(|last| is_name(last.get(0)))
        || options.row_names.is_none() && may_be_numbered(records, width);
    let fits = |record: &Record| {
        record.width() == width || names_below && record.width() + 1 == width && width > 2
    };
    let may_be_title = |record: &&Record| is_name(record.get(0)) && !fits(record);
    let candidates = records[..records.len() - 1].iter().take_while(may_be_title).count();
    let block = records[..=candidates].iter().rposition(|record| record.after_gap).unwrap_or(0);
    block + records[block..candidates].iter().take_while(|record| !has_numbers(record)).count()
}

/// Whether the texts are `first`, `first + 1` and so on.
fn counts_from<'a>(first: usize, texts: impl Iterator<Item = &'a str>) -> bool {
    texts.zip(first..).all(|(text, number)| text == number.to_string())
}

fn are_distinct_integers<'a>(mut texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    texts.clone().all(is_integer) && texts.all_unique()
}

/// Whether the columns from `start` on are a square with zeros on its diagonal, as most losses are.
fn is_hollow_square(rows: &[Record], start: usize, width: usize) -> bool {
    let is_zero = |text: &str| text.replace(',', ".").parse::<f64>() == Ok(0.0);
    rows.len() + start == width && rows.iter().zip(start..).all(|(row, at)| is_zero(row.get(at)))
}

fn detect_header(records: &[Record], width: usize, warnings: &mut Vec<String>) -> Result<bool> {
    let (top, below) = (&records[0], &records[1..]);
    let names = || (1..top.width()).map(|column| top.get(column));
    let first_column = || below.iter().map(|record| record.get(0));
    if !has_numbers(top) {
        return match below {
            [second, _, ..] if !has_numbers(second) && second.width() > 1 => Err(second.fault(
                "a second line with no numbers: delete it, or pass over the lines above it with the option `skip`",
            )),
            _ => Ok(true),
        };
    }
    if below.is_empty() || width == 1 {
        return Ok(false);
    }
    let repeats_names = names().eq(first_column());
    if top.get(0).is_empty() {
        // Otherwise the corner is an entry that is missing.
        return Ok(repeats_names
            || names().any(is_name)
            || first_column().all(is_name)
            || are_distinct_integers(names()) && are_distinct_integers(first_column()));
    }
    if is_name(top.get(0)) && repeats_names {
        return Ok(true);
    }
    let start = usize::from(is_name(top.get(0)));
    let labels = || (start..top.width()).map(|column| top.get(column));
    let is_doubtful = width - start > 1
        && (counts_from(0, labels())
            || are_distinct_integers(labels()) && is_hollow_square(below, start, width));
    if !is_doubtful {
        return Ok(false);
    }
    let shown = quoted(&labels().take(20).join(","));
    if is_hollow_square(records, start, width) {
        warnings.push(format!(
            "line {}: {shown} was read as a row, since the matrix is then square with a zero \
             diagonal; set the option `header` to say which it is",
            top.line
        ));
        return Ok(false);
    }
    Err(top.fault(format!(
        "{shown} may be a header or a row of the matrix: set the option `header` to true or false"
    )))
}

fn detect_row_names(header: Option<&Record>, body: &[Record], width: usize) -> Result<bool> {
    let column = || body.iter().map(|record| record.get(0));
    // One word among numbers is a faulty entry, not a name.
    if 2 * column().filter(|text| is_name(text)).count() > body.len() {
        return Ok(true);
    }
    let is_doubtful = match header {
        _ if width == 1 => false,
        Some(header) if header.get(0).is_empty() => return Ok(true),
        Some(header) if header.width() + 1 == width => true,
        Some(header) if header.fields[1..].iter().eq(column()) => return Ok(true),
        Some(_) => {
            body.len() > 1 && (counts_from(0, column()) || counts_from(1, column()))
                || are_distinct_integers(column()) && is_hollow_square(body, 1, width)
        }
        None => {
            body.len() > 2 && counts_from(0, column())
                || body.len() > 1 && counts_from(1, column()) && is_hollow_square(body, 1, width)
        }
    };
    if is_doubtful && !is_hollow_square(body, 0, width) {
        let shown = quoted(&column().take(20).join(","));
        return Err(fault(
            body[0].place(0),
            format!(
                "the column {shown} may name the rows or belong to the matrix: set the option `row_names` to true or false"
            ),
        ));
    }
    Ok(false)
}

fn check_widths(header: Option<&Record>, body: &[Record], width: usize) -> Result<()> {
    if let Some(ragged) = body.iter().find(|record| record.width() != width) {
        let model = body.iter().find(|record| record.width() == width).or(header).unwrap_or(ragged);
        let hint = if ragged.line == body[0].line && is_name(ragged.get(0)) {
            "; the option `skip` passes over a title"
        } else {
            ""
        };
        return Err(fault(
            ragged.place(ragged.width().min(width)),
            format!(
                "the line has {} fields, but line {} has {width}{hint}",
                ragged.width(),
                model.line
            ),
        ));
    }
    match header {
        Some(header) if header.width() > width => Err(fault(
            body[0].place(width),
            format!("the column {} has no entries", quoted(header.get(width))),
        )),
        _ => Ok(()),
    }
}

/// Refuses a last row or column of totals, which would silently become a prediction or a label.
fn check_totals(header: Option<&Record>, body: &[Record]) -> Result<()> {
    let last_row = body.last().map(|record| (record, 0));
    for (record, column) in last_row.into_iter().chain(header.map(|top| (top, top.width() - 1))) {
        let name = record.get(column);
        require!(
            !["total", "totals", "grand total", "sum"].contains(&name.to_lowercase().as_str()),
            "{}: {} looks like totals: delete them, or set the option `row_names` to true to keep them",
            record.place(column),
            quoted(name)
        );
    }
    Ok(())
}

/// Refuses `0,05` and a file of lines like `1,234`, where a comma may be inside a number.
fn check_commas(body: &[Record], start: usize) -> Result<()> {
    let pair =
        |record: &Record, column| format!("{},{}", record.get(column), record.get(column + 1));
    let is_padded = |text: &str| text.len() > 1 && text.starts_with('0') && is_integer(text);
    let padded = body.iter().find_map(|record| {
        let splits = |&at: &usize| is_integer(record.get(at)) && is_padded(record.get(at + 1));
        Some((record, (start..record.width()).find(splits)?))
    });
    let all_grouped =
        body.iter().all(|row| row.width() == start + 2 && is_grouped(&pair(row, start), ','));
    match padded.or(all_grouped.then(|| (&body[0], start))) {
        Some((record, column)) => Err(fault(
            record.place(column),
            format!(
                "{} may be one number or two: set the option `delimiter` to \"comma\" for two, or to \"space\" for one",
                quoted(&pair(record, column))
            ),
        )),
        None => Ok(()),
    }
}
