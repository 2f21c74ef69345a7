//! A matrix in delimited text. Each cell becomes an entry or a name, or a warning says that it was
//! left out.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::fields::{Record, Sheet, skipped};
use super::grid::{Convert, Entry, Grid};
use super::message::{fault, quoted, within};
use super::names::{self, counts_from, has_quoted_names, is_hollow_square};
use super::options::{Decimal, Delimiter, Options};
use super::spelling::{is_complex, is_grouped, is_integer, is_name, is_numeric, is_percent};
use crate::error::require;
use crate::{Error, Result, control};

pub(super) fn read<T: Clone>(
    text: &str,
    options: &Options,
    convert: Convert<T>,
    warnings: &mut Vec<String>,
) -> Result<Grid<T>> {
    let mut sheet = Sheet::split(text, options, warnings)?;
    let complex_cells = take_complex_cells(&mut sheet.records);
    let width = usual_width(&sheet.records);
    let has_loose_commas = sheet.delimiter == Delimiter::Comma && options.delimiter.is_none();
    if has_loose_commas {
        check_one_column(&sheet.records)?;
    }
    let (titles, records) = sheet.records.split_at(count_titles(&sheet, width, options));
    warnings.extend(skipped(titles, "as a title"));

    let has_header =
        options.header.map_or_else(|| names::has_header(records, width, warnings), Ok)?;
    let header = has_header.then(|| &records[0]);
    let body = &records[usize::from(has_header)..];
    require!(
        !body.is_empty(),
        "line {} is a header, and no rows follow it; see the options `header` and `comments`",
        records[0].line
    );
    check_widths(body, width)?;
    control::poll()?;
    let has_names = (options.row_names)
        .map_or_else(|| names::has_row_names(header, body, width, warnings), Ok)?;
    let columns = usize::from(has_names)..width;
    require!(!columns.is_empty(), "the file has names, but no numbers; see the option `delimiter`");
    let column_names = header.map(|top| column_names(top, &body[0], &columns)).transpose()?;
    if options.row_names.is_none() {
        check_margins(header, body, has_names, warnings)?;
    }
    if !has_names && !options.skip_empty {
        check_gaps(&sheet, records, width, warnings)?;
    }
    let is_padded = |record: &Record| record.fields.len() > width;
    if body.iter().all(is_padded) && !header.is_some_and(is_padded) {
        warnings.push(format!("column {} is empty, and was left out", width + 1));
    }
    if has_loose_commas {
        check_commas(body, columns.start)?;
    }

    let cells = || body.iter().cartesian_product(columns.clone());
    let decimal = options.decimal.map_or_else(|| sheet.decimal(cells()), Ok)?;
    let entries = cells().map(|(record, column)| {
        let complex = complex_cells.get(&(record.line, column));
        let text = complex.map_or(record.get(column), |text| text);
        let place = || match (record.line == records[0].line, column) {
            _ if is_numeric(record.get(column))
                || text.is_empty() && (column > 0 || record.line > records[0].line) =>
            {
                record.place(column)
            }
            (true, _) if options.header.is_none() => {
                record.place(column) + " (for a header, set the option `header`)"
            }
            (_, 0) if options.row_names.is_none() && width > 1 => {
                record.place(column) + " (for names, set the option `row_names`)"
            }
            _ => record.place(column),
        };
        if decimal == Decimal::Comma && text.contains('.') && !decimal.spells(text) {
            return Err(fault(place(), format!("{} has no decimal comma", quoted(text))));
        }
        convert(Entry::Text(&decimal.standardize(text))).map_err(|error| within(place(), error))
    });
    Ok(Grid {
        row_names: has_names.then(|| body.iter().map(|row| row.get(0).to_owned()).collect()),
        column_names,
        lines: body.iter().map(|record| record.line).collect(),
        ..Grid::new(vec![body.len(), columns.len()], entries.try_collect()?)
    })
}

/// Takes out the complex numbers, by line and column, and leaves a decimal in the place of each, so
/// that headers and names are told as in a real table. Text such as `2i` may also be a name, so this
/// is done only if the last line has one where no name can be, or if a table of several columns has
/// one with both its parts.
fn take_complex_cells<'a>(records: &mut [Record<'a>]) -> HashMap<(usize, usize), Cow<'a, str>> {
    let mut taken = HashMap::new();
    let last = &records[records.len() - 1];
    let has_columns = last.width > 1;
    let has_both_parts = |text: &str| is_complex(text) && !is_numeric(&text[..text.len() - 1]);
    let is_complex_table = last.cells(usize::from(has_columns)).any(is_complex)
        || has_columns && records.iter().any(|record| record.cells(0).any(has_both_parts));
    if !is_complex_table {
        return taken;
    }
    for record in records {
        for (column, field) in record.fields.iter_mut().enumerate() {
            if is_complex(field) {
                taken.insert((record.line, column), std::mem::replace(field, "0.5".into()));
            }
        }
    }
    taken
}

/// The number of fields on most of the lines that hold numbers; the largest, if that is a tie.
/// An empty field counts if some other line fills it.
fn usual_width(records: &[Record]) -> usize {
    let rows = records.iter().filter(|record| record.has_numbers()).collect_vec();
    let last_length = rows.last().map_or(0, |last| last.fields.len());
    let aligned = rows.iter().filter(|row| row.fields.len() == last_length);
    let filled = aligned.map(|row| row.width).max().unwrap_or(0);
    let widths = rows.iter().map(|row| row.fields.len().min(filled).max(row.width)).counts();
    let usual = widths.into_iter().min_by_key(|&(width, count)| Reverse((count, width)));
    usual.map_or(records[0].width, |(width, _)| width)
}

/// The number of lines at the top that are no part of the table. They start with a word and have
/// the wrong width for a header. Those that hold numbers need a blank line below them.
fn count_titles(sheet: &Sheet, width: usize, options: &Options) -> usize {
    let records = &sheet.records;
    let may_lack_corner = may_lack_corner(records, width, options);
    let fits = |line: &Record| line.width == width || may_lack_corner && line.width + 1 == width;
    let may_be_title = |line: &&Record| is_name(line.get(0)) && !fits(line);
    let candidates = records[..records.len() - 1].iter().take_while(may_be_title).count();
    let block = records[..=candidates].iter().rposition(|line| line.after_gap).unwrap_or(0);
    let is_prose = |line: &&Record| line.cells(0).all(|cell| !is_numeric(cell) || is_percent(cell));
    let count = block + records[block..candidates].iter().take_while(is_prose).count();
    match &records[..=count] {
        [.., last, next] if is_header_of(last, next, sheet.delimiter, options) => count - 1,
        _ => count,
    }
}

/// Whether the rows may have names with no corner above them. R's header is then one field short.
fn may_lack_corner(records: &[Record], width: usize, options: &Options) -> bool {
    let rows = &records[records.iter().take_while(|record| record.width != width).count()..];
    let Some(first) = rows.first() else { return false };
    let has_names = options.row_names == Some(true) || !is_numeric(rows[rows.len() - 1].get(0));
    let is_stated = options.header == Some(true);
    let is_numbered = |from| rows.len() > 1 && counts_from(from, rows.iter().map(|row| row.get(0)));
    let is_open = options.row_names.is_none() && !is_hollow_square(rows, 0..width);
    // One word above two columns is more often a title.
    if width == 2 {
        return is_open && has_quoted_names(rows)
            || is_stated && has_names && first.has_numbers() && !first.get(0).is_empty();
    }
    has_names
        || is_stated
        || is_open && (has_quoted_names(rows) || is_numbered(0) || is_numbered(1))
}

/// Whether a line of the wrong width is still meant as the header of the row below it, so that to
/// skip it would hide columns that are empty or missing.
fn is_header_of(line: &Record, row: &Record, delimiter: Delimiter, options: &Options) -> bool {
    let marks = |record: &Record| record.text.matches(|letter| delimiter.matches(letter)).count();
    let has_empty_columns = line.width > row.width
        && marks(line) == marks(row)
        && row.text.ends_with(|letter| delimiter.matches(letter));
    // Prose has a space after each comma.
    let is_list = line.width > 1 && delimiter != Delimiter::Space && !line.text.contains(", ");
    // The stated header may also be pandas' `0,1,2`, below a title.
    let is_stated = options.header == Some(true)
        && is_numeric(row.get(0))
        && (row.get(0) != "0" || row.width == 1);
    let is_meant = is_stated || is_list && options.row_names != Some(false);
    row.has_numbers() && !row.get(0).is_empty() && (has_empty_columns || is_meant && !row.after_gap)
}

/// Whether each line is one number, if its comma is a decimal mark.
fn may_be_one_column(rows: &[Record]) -> bool {
    rows.iter().all(|row| Decimal::Comma.spells(row.text.trim()))
        && rows.iter().any(|row| row.width == 2)
}

fn check_widths(body: &[Record], width: usize) -> Result<()> {
    let is_full = |record: &&Record| (record.width..=record.fields.len()).contains(&width);
    let Some(ragged) = body.iter().find(|record| !is_full(record)) else { return Ok(()) };
    let advice = if may_be_one_column(body) {
        "; if the commas are decimal marks, set the option `delimiter` to \"semicolon\"".into()
    } else if ragged.line == body[0].line {
        format!("; if it is a title, set the option `skip` to {}", ragged.line)
    } else {
        String::new()
    };
    let found = ragged.fields.len();
    let cause = format!("the line has {found} fields, but the table has {width} columns{advice}");
    Err(fault(ragged.place(found.min(width)), cause))
}

/// The header's name for each of these columns. `row` is the line below it.
fn column_names(header: &Record, row: &Record, columns: &Range<usize>) -> Result<Vec<String>> {
    // Above a single column, spaces are part of the name.
    if row.text.trim() == row.text && row.fields.len() == 1 {
        return Ok(vec![header.cells(0).join(" ")]);
    }
    let has_corner = header.width == columns.end || header.fields.len() == row.fields.len();
    let start = if has_corner { columns.start } else { 0 };
    let end = start + columns.len();
    let cause = match header.cells(end).next() {
        Some(name) => format!("the column {} has no entries", quoted(name)),
        None if header.fields.len() < end => "a column has no name".into(),
        None => return Ok((start..end).map(|column| header.get(column).to_owned()).collect()),
    };
    let advice = format!("to pass over this line, set the option `skip` to {}", header.line);
    Err(fault(header.place(end.min(header.width)), format!("{cause}; {advice}")))
}

/// Where rows have no names, a line of empty fields is what pandas writes for a row of NaN, and
/// what a spreadsheet writes for a spacer. Around the table, it is most likely the second.
fn check_gaps(
    sheet: &Sheet,
    table: &[Record],
    width: usize,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let lines = table[0].line..table[table.len() - 1].line;
    let is_row = |line: &&Record| !line.fields.is_empty() || line.text.len() + 1 == width;
    let empty = || sheet.empty.iter().filter(is_row);
    if let Some(empty) =
        empty().find(|empty| lines.contains(&empty.line) || empty.fields.len() == 1)
    {
        return Err(empty.fault(
            "the row is empty, as a row of NaN is saved: to leave it out, set the option \
             `skip_empty` to true",
        ));
    }
    warnings.extend(skipped(empty(), "as empty"));
    let after_gap = table[1..].iter().find(|record| record.after_gap);
    warnings.extend(
        after_gap.map(|row| format!("blank lines were skipped, first above line {}", row.line)),
    );
    Ok(())
}

/// Looks for totals and for a second column of names, which would silently become entries.
fn check_margins(
    header: Option<&Record>,
    body: &[Record],
    has_names: bool,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let last_row = body.last().filter(|_| has_names).map(|record| (record, 0));
    let ends = last_row.into_iter().chain(header.map(|top| (top, top.width - 1))).collect_vec();
    // pandas calls both its totals `All`.
    let are_all =
        ends.len() == 2 && ends.iter().all(|(record, column)| record.get(*column) == "All");
    for (record, column) in ends {
        let name = record.get(column);
        let is_total =
            ["total", "totals", "grand total", "sum"].contains(&name.to_lowercase().as_str());
        let doubt = format!("{}: {} looks like totals", record.place(column), quoted(name));
        require!(
            !(is_total && has_names),
            "{doubt}: delete them, or set the option `row_names` to true to keep them"
        );
        warnings.extend((is_total || are_all).then(|| format!("{doubt}, and was read as entries")));
    }
    if let Some(top) =
        header.filter(|top| has_names && top.get(0).is_empty() && top.get(1).is_empty())
    {
        let advice = "join the two, or set the option `row_names` to true to read it as entries";
        return Err(fault(
            top.place(1),
            format!("a column with no name may hold more names of rows: {advice}"),
        ));
    }
    Ok(())
}

fn one_or_two(rows: &[Record], row: &Record, column: usize) -> Error {
    let pair = quoted(&row.cells(column).take(2).join(","));
    let one = if may_be_one_column(rows) { "to \"semicolon\"" } else { "put it in quotes" };
    let advice = format!("set the option `delimiter` to \"comma\" for two, or {one} for one");
    fault(row.place(column), format!("{pair} may be one number or two: {advice}"))
}

/// Refuses lines like `486,4` below a single name, which suggests a single column. A phrase above
/// one such line, or anything above a square loss, is taken for a title.
fn check_one_column(records: &[Record]) -> Result<()> {
    let (above, rows) = records.split_at(records.iter().take_while(|r| !r.has_numbers()).count());
    let is_headed = above.last().is_some_and(|name| {
        name.fields.len() == 1 && (rows.len() > 1 || !name.get(0).contains(' '))
    });
    match rows.iter().find(|row| row.width == 2) {
        Some(row)
            if is_headed
                && may_be_one_column(rows)
                && !rows[0].after_gap
                && !is_hollow_square(rows, 0..2) =>
        {
            Err(one_or_two(rows, row, 0))
        }
        _ => Ok(()),
    }
}

/// Refuses `0,05`, and a file of lines like `1,234`, where a comma may be inside a number.
fn check_commas(body: &[Record], start: usize) -> Result<()> {
    let is_padded = |text: &str| text.len() > 1 && text.starts_with('0') && is_integer(text);
    let padded = body.iter().find_map(|row| {
        let splits = |&at: &usize| is_integer(row.get(at)) && is_padded(row.get(at + 1));
        Some((row, (start..row.width).find(splits)?))
    });
    let is_pair =
        |row: &Record| row.width == start + 2 && is_grouped(&row.cells(start).join(","), ',');
    match padded.or(body.iter().all(is_pair).then(|| (&body[0], start))) {
        Some((row, column)) => Err(one_or_two(body, row, column)),
        None => Ok(()),
    }
}
