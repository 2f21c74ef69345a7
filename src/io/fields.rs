//! Delimited text, split into records. A CSV parser would not do: this also splits on runs of
//! spaces, allows spaces around quotes, and refuses a quote that is never closed.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;

use itertools::Itertools;

use super::limits::FILE_ENTRIES;
use super::message::{attempt, fault, quoted};
use super::options::{Decimal, Delimiter, Options};
use super::spelling::{FAILED_CELLS, is_name, is_numeric};
use crate::error::require;
use crate::{Error, Result, control};

/// A line of fields.
pub(super) struct Record<'a> {
    pub(super) line: usize,
    /// The line as it is written.
    pub(super) text: &'a str,
    pub(super) fields: Vec<Cow<'a, str>>,
    /// The number of fields, without the empty ones at the end.
    pub(super) width: usize,
    /// Whether a line with nothing in it comes between this record and the one before.
    pub(super) after_gap: bool,
}

impl Record<'_> {
    /// A field; empty beyond the end of the line.
    pub(super) fn get(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field)
    }

    /// The fields from this column on, without the empty ones at the end.
    pub(super) fn cells(&self, start: usize) -> impl Iterator<Item = &str> + Clone {
        (start..self.width).map(|column| self.get(column))
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.cells(0).any(is_numeric)
    }

    pub(super) fn place(&self, column: usize) -> String {
        format!("line {}, column {}", self.line, column + 1)
    }

    pub(super) fn fault(&self, cause: impl Display) -> Error {
        fault(format_args!("line {}", self.line), cause)
    }
}

/// One warning for all these lines, if there are any.
pub(super) fn skipped<'a>(
    records: impl IntoIterator<Item = &'a Record<'a>>,
    reason: &str,
) -> Option<String> {
    let mut records = records.into_iter();
    let describe = |r: &Record| format!("line {} was skipped {reason}: {}", r.line, quoted(r.text));
    let listed = records.by_ref().take(5).map(describe).join("; ");
    match records.count() {
        0 => Some(listed).filter(|listed| !listed.is_empty()),
        more => Some(format!("{listed}; and so were {more} more")),
    }
}

impl Delimiter {
    pub(super) fn matches(self, letter: char) -> bool {
        match self {
            Self::Comma => letter == ',',
            Self::Semicolon => letter == ';',
            Self::Tab => letter == '\t',
            Self::Bar => letter == '|',
            Self::Space => letter == ' ' || letter == '\t',
            Self::Slash => letter == '/',
            Self::Arrow => letter == '>',
        }
    }

    /// Whether it occurs outside quotes. A tab after a comma or a semicolon is only padding.
    fn occurs_in(self, line: &str) -> bool {
        line.trim().split('"').step_by(2).any(|unquoted| {
            unquoted
                .match_indices(|letter| self.matches(letter))
                .any(|(at, _)| self != Self::Tab || !unquoted[..at].ends_with([',', ';', '\t']))
        })
    }

    /// The one that most lines have, or else the one that the last line has. A comma is tried
    /// last, since it may be a decimal mark.
    fn detect(text: &str, options: &Options) -> Self {
        let is_content = |line: &&str| !line.trim().is_empty() && !is_comment(line, options);
        let lines = text.lines().rev().filter(is_content).take(100).collect_vec();
        let usual = |lines: &[&str]| {
            [Self::Tab, Self::Semicolon, Self::Bar, Self::Comma].into_iter().find(|delimiter| {
                2 * lines.iter().filter(|line| delimiter.occurs_in(line)).count() > lines.len()
            })
        };
        let has = |mark| lines.iter().any(|line| line.contains(mark));
        let blank = if has('\t') && !has(' ') { Self::Tab } else { Self::Space };
        usual(&lines).or_else(|| usual(lines.get(..1)?)).unwrap_or(blank)
    }
}

fn is_comment(line: &str, options: &Options) -> bool {
    let line = line.trim_start();
    options.comments != Some(false)
        && line.starts_with(['#', '%'])
        && !FAILED_CELLS.iter().any(|failed| line.starts_with(failed))
}

/// The delimiter that a line such as `sep=;` declares to Excel.
fn declared(line: &str) -> Option<Delimiter> {
    line.trim_matches([' ', '"']).strip_prefix("sep=")?.parse().ok()
}

struct Splitter<'a> {
    rest: &'a str,
    line: usize,
    delimiter: Delimiter,
    /// Whether `# ` ends the fields of a line.
    has_end_comments: bool,
}

impl<'a> Splitter<'a> {
    fn unpadded(&self, text: &'a str) -> &'a str {
        let is_kept = |letter| letter == '\n' || letter == '\t' && self.delimiter == Delimiter::Tab;
        text.trim_start_matches(|letter: char| letter.is_whitespace() && !is_kept(letter))
    }

    fn ends_field(&self, letter: char) -> bool {
        letter == '\n' || self.delimiter.matches(letter)
    }

    /// The quoted field at the start of `rest`, and the text after it, if `escape` stands for a
    /// quote within it.
    fn unquote(&self, escape: &str) -> Result<(String, &'a str), &'static str> {
        let inside = &self.rest[1..];
        let mut end = 0;
        loop {
            end += inside[end..].find(['"', '\\']).ok_or("the quote is never closed")?;
            match &inside[end..] {
                rest if rest.starts_with(escape) => end += 2,
                rest if rest.starts_with('\\') => end += 1,
                _ => break,
            }
        }
        let after = &inside[end + 1..];
        let after = if self.delimiter == Delimiter::Space { after } else { self.unpadded(after) };
        match after.chars().next() {
            Some(letter) if !self.ends_field(letter) => Err("text follows the closing quote"),
            _ => Ok((inside[..end].trim().replace(escape, "\""), after)),
        }
    }

    fn field(&mut self, column: usize) -> Result<Cow<'a, str>> {
        if !self.rest.starts_with('"') {
            let end = self.rest.find(|letter| self.ends_field(letter)).unwrap_or(self.rest.len());
            let field = self.rest[..end].trim();
            self.rest = &self.rest[end..];
            return Ok(field.into());
        }
        // CSV doubles a quote. R's `write.table`, which separates by spaces, writes `\"`.
        let [usual, other] =
            if self.delimiter == Delimiter::Space { ["\\\"", "\"\""] } else { ["\"\"", "\\\""] };
        let (field, after) = (self.unquote(usual))
            .or_else(|cause| self.unquote(other).or(Err(cause)))
            .map_err(|cause| fault(format!("line {}, column {}", self.line, column + 1), cause))?;
        self.line += self.rest[..self.rest.len() - after.len()].matches('\n').count();
        self.rest = after;
        Ok(field.into())
    }

    /// The fields up to the end of the line. A blank line has none.
    fn record(&mut self, after_gap: bool) -> Result<Record<'a>> {
        let line = self.line;
        let text = self.rest.lines().next().unwrap_or_default();
        let mut fields = Vec::new();
        loop {
            control::poll()?;
            self.rest = self.unpadded(self.rest);
            let is_at_end = self.rest.is_empty()
                || self.rest.starts_with('\n')
                || self.has_end_comments && self.rest.starts_with("# ");
            if is_at_end && (fields.is_empty() || self.delimiter == Delimiter::Space) {
                break;
            }
            fields.push(self.field(fields.len())?);
            FILE_ENTRIES.check(fields.len())?;
            let Some(rest) = self.rest.strip_prefix(|c| self.delimiter.matches(c)) else { break };
            self.rest = rest;
        }
        let width = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        Ok(Record { line, text, fields, width, after_gap })
    }
}

/// All the lines of a delimited text, but for its comments and empty lines.
pub(super) struct Sheet<'a> {
    /// The lines with something in them. There is at least one.
    pub(super) records: Vec<Record<'a>>,
    /// The lines with only delimiters or spaces, such as `,,`.
    pub(super) empty: Vec<Record<'a>>,
    pub(super) delimiter: Delimiter,
}

impl<'a> Sheet<'a> {
    pub(super) fn split(
        text: &'a str,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let line_ends =
            text.as_bytes().windows(2).filter(|pair| pair[0] != b'\n' && pair[1] == b'\n');
        FILE_ENTRIES.check(line_ends.count())?;
        let delimiter = (options.delimiter)
            .or_else(|| declared(text.trim_start().lines().next()?))
            .unwrap_or_else(|| Delimiter::detect(text, options));
        let has_end_comments = delimiter == Delimiter::Space && options.comments != Some(false);
        let mut splitter = Splitter { rest: text, line: 1, delimiter, has_end_comments };
        let mut sheet = Self { records: Vec::new(), empty: Vec::new(), delimiter };
        let mut comments = Vec::new();
        let mut entries = 0;
        let mut others = 0;
        let mut after_gap = false;
        while let Some(line) = splitter.rest.lines().next() {
            if is_comment(line, options) {
                let mut alone = Splitter { rest: line, has_end_comments: false, ..splitter };
                let comment = attempt(alone.record(false))?;
                others += comment.as_ref().map_or(0, |comment| comment.fields.len());
                comments.extend(comment.filter(|_| options.comments.is_none()));
            } else if !sheet.records.is_empty() || declared(line).is_none() {
                let record = splitter.record(after_gap)?;
                entries += record.width;
                others += record.fields.len() - record.width;
                after_gap = record.width == 0;
                if !line.is_empty() {
                    if after_gap { &mut sheet.empty } else { &mut sheet.records }.push(record);
                }
            }
            // Empty fields and comments are no entries, but take as much room.
            FILE_ENTRIES.check(entries.max(others))?;
            splitter.rest = splitter.rest.split_once('\n').map_or("", |(_, rest)| rest);
            splitter.line += 1;
        }
        sheet.check_comments(&comments, warnings)?;
        require!(
            !sheet.records.is_empty(),
            "the file has only comments and empty fields; see the option `comments`"
        );
        Ok(sheet)
    }

    /// A name may start with `#` or `%` too. Refuses a comment that would pass for a named row,
    /// and warns of one that has the shape of the other lines.
    fn check_comments(&self, comments: &[Record], warnings: &mut Vec<String>) -> Result<()> {
        if comments.is_empty() {
            return Ok(());
        }
        let widths: HashSet<usize> = self.records.iter().map(|r| r.fields.len()).collect();
        let cells = self.records.iter().flat_map(|record| record.cells(0));
        let names: HashSet<&str> = cells.filter(|cell| cell.starts_with(['#', '%'])).collect();
        let mut shaped = Vec::new();
        for comment in comments {
            control::poll()?;
            let length = comment.fields.len();
            let label = comment.get(0).get(1..).unwrap_or_default();
            // Between spaces, any remark of the right length would fit.
            let is_remark = length == 1 || self.delimiter == Delimiter::Space && label.is_empty();
            let fits = !is_remark && (widths.is_empty() || widths.contains(&length));
            let holds_numbers = length > 1 && !comment.cells(1).any(is_name);
            let may_be_row = holds_numbers && label.starts_with(char::is_alphanumeric)
                || fits && holds_numbers && !is_numeric(label.trim())
                || fits && label.is_empty() && !comment.text.starts_with("#\t")
                || !is_remark && names.contains(comment.get(0));
            require!(
                !may_be_row,
                "line {}: {} may be a comment or a row: set the option `comments` to true or false",
                comment.line,
                quoted(comment.text)
            );
            let may_be_header = fits || !is_remark && widths.contains(&(length + 1));
            let last = comment.text.trim()[1..].rsplit([',', ';', '\t', '|']).next().unwrap_or("");
            shaped.extend(
                (may_be_header || holds_numbers || is_numeric(last.trim())).then_some(comment),
            );
        }
        warnings.extend(skipped(shaped, "as a comment (see the option `comments`)"));
        Ok(())
    }

    /// The decimal mark that these cells use, each given by its record and column.
    pub(super) fn decimal(
        &self,
        cells: impl Iterator<Item = (&'a Record<'a>, usize)>,
    ) -> Result<Decimal> {
        // The first cell that needs a point, that needs a comma, and that reads either way with
        // a point or with a comma in it.
        let [mut point, mut comma, mut either_point, mut either_comma] = [None; 4];
        for (record, column) in cells.filter(|(row, at)| row.get(*at).contains(['.', ','])) {
            control::poll()?;
            let text = record.get(column);
            let first = match (Decimal::Point.spells(text), Decimal::Comma.spells(text)) {
                (true, false) => &mut point,
                (false, true) => &mut comma,
                (true, true) if text.contains('.') => &mut either_point,
                (true, true) => &mut either_comma,
                _ => continue,
            };
            first.get_or_insert((record, column));
        }
        let (mark, doubtful) = match (point, comma) {
            (Some((first, at)), Some((second, column))) => {
                let cause = format!(
                    "{} has a decimal comma, but {} ({}) has a decimal point",
                    quoted(second.get(column)),
                    quoted(first.get(at)),
                    first.place(at)
                );
                return Err(fault(second.place(column), cause));
            }
            (_, Some(_)) => (Decimal::Comma, either_point),
            (None, _) if self.delimiter == Delimiter::Semicolon => {
                (Decimal::Point, either_comma.or(either_point))
            }
            _ => (Decimal::Point, either_comma),
        };
        let Some((record, column)) = doubtful else { return Ok(mark) };
        let text = record.get(column);
        Err(Error::Invalid(format!(
            "{}: {} may be {} or {}: set the option `decimal` to \"point\" or \"comma\"",
            record.place(column),
            quoted(text),
            Decimal::Point.standardize(text),
            Decimal::Comma.standardize(text)
        )))
    }
}
