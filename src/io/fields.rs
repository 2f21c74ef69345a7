//! Delimited text, split into records. Unlike a CSV parser, this also splits on runs of spaces,
//! allows spaces around quotes, and refuses a quote that is never closed.

use std::borrow::Cow;

use super::source::{fault, quoted};
use super::{Delimiter, FILE_ENTRIES, Options, spelling};
use crate::error::require;
use crate::{Error, Result};

/// A line of fields, not all of them empty.
pub(super) struct Record<'a> {
    pub(super) line: usize,
    pub(super) fields: Vec<Cow<'a, str>>,
    /// Whether a blank line comes between this record and the one before.
    pub(super) after_gap: bool,
}

impl Record<'_> {
    /// A field; empty beyond the end of the line.
    pub(super) fn get(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field)
    }

    /// The number of fields, without the empty ones at the end.
    pub(super) fn width(&self) -> usize {
        self.fields.len()
    }

    pub(super) fn place(&self, column: usize) -> String {
        format!("line {}, column {}", self.line, column + 1)
    }

    pub(super) fn fault(&self, cause: impl std::fmt::Display) -> Error {
        fault(format_args!("line {}", self.line), cause)
    }

    pub(super) fn skipped_as_title(&self) -> String {
        format!("line {} was skipped as a title: {}", self.line, quoted(&self.fields.join(" ")))
    }
}

impl Delimiter {
    fn matches(self, letter: char) -> bool {
        match self {
            Self::Comma => letter == ',',
            Self::Semicolon => letter == ';',
            Self::Tab => letter == '\t',
            Self::Bar => letter == '|',
            Self::Space => letter == ' ' || letter == '\t',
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

    /// The one that most lines have, or else the one that the last line has. A comma comes last,
    /// since it may be a decimal mark.
    fn detect(text: &str) -> Self {
        let is_content = |line: &&str| !line.trim().is_empty() && !is_comment(line);
        let lines: Vec<&str> = text.lines().rev().filter(is_content).take(100).collect();
        let usual = |lines: &[&str]| {
            [Self::Tab, Self::Semicolon, Self::Bar, Self::Comma].into_iter().find(|delimiter| {
                2 * lines.iter().filter(|line| delimiter.occurs_in(line)).count() > lines.len()
            })
        };
        usual(&lines).or_else(|| usual(lines.get(..1)?)).unwrap_or(Self::Space)
    }
}

/// Whether a line starts with `#` or `%`, other than as a spreadsheet's `#N/A` or `#DIV/0!`.
fn is_comment(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#DIV/0", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    let line = line.trim_start();
    line.starts_with(['#', '%']) && !ERRORS.iter().any(|error| line.starts_with(error))
}

/// The delimiter that a line such as `sep=;` declares to Excel.
fn declared(line: &str) -> Option<Delimiter> {
    line.trim_matches([' ', '"']).strip_prefix("sep=")?.parse().ok()
}

struct Splitter<'a> {
    rest: &'a str,
    line: usize,
    delimiter: Delimiter,
}

impl<'a> Splitter<'a> {
    fn skip_padding(&mut self) {
        let is_padding = |letter: char| {
            letter.is_whitespace()
                && letter != '\n'
                && !(letter == '\t' && self.delimiter == Delimiter::Tab)
        };
        self.rest = self.rest.trim_start_matches(is_padding);
    }

    fn at_line_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('\n')
    }

    fn next_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line += 1;
    }

    fn field(&mut self, column: usize) -> Result<Cow<'a, str>> {
        let (line, delimiter) = (self.line, self.delimiter);
        let ends_field = |letter| letter == '\n' || delimiter.matches(letter);
        let Some(inside) = self.rest.strip_prefix('"') else {
            let (field, rest) =
                self.rest.split_at(self.rest.find(ends_field).unwrap_or(self.rest.len()));
            self.rest = rest;
            return Ok(field.trim().into());
        };
        let fail = |cause| fault(format_args!("line {line}, column {}", column + 1), cause);
        let mut end = 0;
        loop {
            end += inside[end..].find('"').ok_or_else(|| fail("the quote is never closed"))?;
            if !inside[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        self.line += inside[..end].matches('\n').count();
        self.rest = &inside[end + 1..];
        if delimiter != Delimiter::Space {
            self.skip_padding();
        }
        if !self.rest.is_empty() && !self.rest.starts_with(ends_field) {
            return Err(fail("text follows the closing quote"));
        }
        Ok(inside[..end].trim().replace("\"\"", "\"").into())
    }

    /// The fields up to the end of the line.
    fn fields(&mut self) -> Result<Vec<Cow<'a, str>>> {
        let mut fields = Vec::new();
        loop {
            self.skip_padding();
            if self.at_line_end()
                || self.delimiter == Delimiter::Space && self.rest.starts_with("# ")
            {
                break;
            }
            fields.push(self.field(fields.len())?);
            FILE_ENTRIES.check(fields.len())?;
            self.rest = self.rest.strip_prefix(|c| self.delimiter.matches(c)).unwrap_or(self.rest);
        }
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(fields)
    }
}

/// Refuses `#1,0,1`, which may be a row that is commented out, or a row named `#1`.
fn check_comment(comment: &str, line: usize, delimiter: Delimiter) -> Result<()> {
    let attached = comment.trim_start()[1..].starts_with(char::is_alphanumeric);
    let mut rest = comment.trim().split(|letter| delimiter.matches(letter)).skip(1).peekable();
    require!(
        !(attached
            && rest.peek().is_some()
            && rest.all(|field| spelling::is_numeric(field.trim()))),
        "line {line}: {} may be a comment or a row: put a space after the first character to \
         make it a comment, or put the name in quotes",
        quoted(comment)
    );
    Ok(())
}

/// The records of a text, without its comments and blank lines. There is at least one.
pub(super) fn split<'a>(text: &'a str, options: &Options) -> Result<(Vec<Record<'a>>, Delimiter)> {
    let delimiter = (options.delimiter)
        .or_else(|| declared(text.trim_start().lines().next()?))
        .unwrap_or_else(|| Delimiter::detect(text));
    let mut splitter = Splitter { rest: text, line: 1, delimiter };
    let (mut records, mut count, mut after_gap) = (Vec::new(), 0, false);
    while let Some(content) = splitter.rest.lines().next() {
        let line = splitter.line;
        if is_comment(content) {
            check_comment(content, line, delimiter)?;
        } else if !records.is_empty() || declared(content).is_none() {
            let fields = splitter.fields()?;
            count += fields.len();
            FILE_ENTRIES.check(count)?;
            let is_blank = fields.is_empty();
            if !is_blank {
                records.push(Record { line, fields, after_gap });
            }
            after_gap = is_blank;
        }
        splitter.next_line();
    }
    require!(!records.is_empty(), "the file has only comments and empty fields");
    Ok((records, delimiter))
}
