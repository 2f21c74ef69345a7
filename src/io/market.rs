//! The Matrix Market exchange format (Boisvert, Pozo and Remington 1996).

use itertools::Itertools;

use super::grid::{Convert, Entry, Grid};
use super::limits::FILE_ENTRIES;
use super::message::{fault, quoted, within};
use super::options::Decimal;
use super::spelling::has_word;
use crate::error::require;
use crate::{Error, Rational, Result};

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

/// A line that is not a comment.
struct Line<'a> {
    number: usize,
    words: Vec<&'a str>,
}

impl Line<'_> {
    fn place(&self, word: usize) -> String {
        format!("line {}, column {}", self.number, word + 1)
    }

    fn expect(&self, words: usize, meaning: &str) -> Result<()> {
        let (number, found) = (self.number, self.words.len());
        require!(found == words, "line {number}: expected {meaning}, but found {found} fields");
        Ok(())
    }

    fn count(&self, word: usize) -> Result<usize> {
        let text = self.words[word];
        text.parse()
            .map_err(|_| fault(self.place(word), format!("{} is not a count", quoted(text))))
    }

    /// An index from 1 to `size`, counted from 0.
    fn index(&self, word: usize, size: usize) -> Result<usize> {
        let index = self.count(word)?;
        require!(
            (1..=size).contains(&index),
            "{}: the index {index} is not in 1…{size}",
            self.place(word)
        );
        Ok(index - 1)
    }
}

/// Whether a line is meant as the banner, even with the wrong number of `%`. A file whose banner
/// went unnoticed would pass for a table of indices.
fn is_banner(line: &str) -> bool {
    line.contains(['M', 'm'])
        && line.to_ascii_lowercase().split_once("matrixmarket").is_some_and(|(before, after)| {
            before.ends_with("%%")
                || has_word(after, "matrix") && has_word(after, "coordinate array")
        })
}

pub(super) fn recognizes(text: &str) -> bool {
    text.lines().any(is_banner)
}

/// Whether entries come with their indices, whether they come without values, and the symmetry.
fn read_banner(text: &str) -> Result<(bool, bool, Symmetry)> {
    let banner = text.lines().find(|line| is_banner(line)).unwrap_or_default().to_lowercase();
    let unknown = || {
        Error::Invalid(
            "the first line must be `%%MatrixMarket matrix`, then `array` or `coordinate`, then \
             `real`, `integer` or `pattern`, then `general`, `symmetric` or `skew-symmetric`"
                .into(),
        )
    };
    let Some(("matrixmarket", "matrix", storage, field, symmetry)) =
        banner.trim_start_matches(['%', '#', ' ']).split_whitespace().collect_tuple()
    else {
        return Err(unknown());
    };
    let symmetry = match symmetry {
        "general" => Symmetry::General,
        "symmetric" | "hermitian" => Symmetry::Symmetric,
        "skew-symmetric" => Symmetry::Skew,
        _ => return Err(unknown()),
    };
    match (storage, field) {
        ("coordinate", "pattern") => Ok((true, true, symmetry)),
        ("array" | "coordinate", "real" | "double" | "integer" | "unsigned-integer") => {
            Ok((storage == "coordinate", false, symmetry))
        }
        _ => Err(unknown()),
    }
}

fn negated(text: &str) -> String {
    match text.strip_prefix('-') {
        Some(magnitude) => magnitude.into(),
        None => format!("-{}", text.trim_start_matches('+')),
    }
}

pub(super) fn read<T: Clone>(text: &str, convert: Convert<T>) -> Result<Grid<T>> {
    let (is_sparse, is_pattern, symmetry) = read_banner(text)?;
    let mut lines = (text.lines().zip(1..))
        .filter(|(line, _)| !is_banner(line))
        .map(|(line, number)| Line { number, words: line.split_whitespace().collect() })
        .filter(|line| line.words.first().is_some_and(|word| !word.starts_with('%')));
    let sizes =
        lines.next().ok_or_else(|| Error::Invalid("the line of sizes is missing".into()))?;
    match is_sparse {
        true => sizes.expect(3, "the numbers of rows, columns and entries")?,
        false => sizes.expect(2, "the numbers of rows and columns")?,
    }
    let (rows, cols) = (sizes.count(0)?, sizes.count(1)?);
    FILE_ENTRIES.check_product([rows, cols])?;
    require!(rows * cols > 0, "line {}: the matrix has no entries", sizes.number);
    require!(
        symmetry == Symmetry::General || rows == cols,
        "line {}: a {rows}×{cols} matrix cannot have a symmetry",
        sizes.number
    );

    // A dense matrix lists its columns, each from the diagonal down if there is a symmetry.
    let first_row = |col| match symmetry {
        Symmetry::General => 0,
        Symmetry::Symmetric => col,
        Symmetry::Skew => col + 1,
    };
    let mut dense = (0..cols).flat_map(|col| (first_row(col)..rows).map(move |row| (row, col)));
    let promised = if is_sparse { sizes.count(2)? } else { dense.clone().count() };
    let mut entries = vec![None; rows * cols];
    for found in 0..promised {
        let line = lines.next().ok_or_else(|| {
            Error::Invalid(format!("the file ends after {found} of its {promised} entries"))
        })?;
        match (is_sparse, is_pattern) {
            (false, _) => line.expect(1, "one value")?,
            (true, false) => line.expect(3, "a row, a column and a value")?,
            (true, true) => line.expect(2, "a row and a column")?,
        }
        let (row, col) = match is_sparse {
            true => (line.index(0, rows)?, line.index(1, cols)?),
            false => dense.next().expect("there is a position for each promised entry"),
        };
        let last = line.words.len() - 1;
        let value = match line.words[last] {
            _ if is_pattern => "1".into(),
            word if word.contains(',') => word.into(),
            word => Decimal::Point.standardize(word),
        };
        require!(
            symmetry != Symmetry::Skew || row != col || value.parse() == Ok(Rational::ZERO),
            "line {}: a skew-symmetric matrix has only zeros on its diagonal",
            line.number
        );
        let mut set = |row: usize, col: usize, text: &str| -> Result<()> {
            let value = convert(Entry::Text(text)).map_err(|e| within(line.place(last), e))?;
            require!(
                entries[row * cols + col].replace(value).is_none(),
                "line {}: the entry ({}, {}) is given twice",
                line.number,
                row + 1,
                col + 1
            );
            Ok(())
        };
        set(row, col, &value)?;
        match symmetry {
            Symmetry::Symmetric if row != col => set(col, row, &value)?,
            Symmetry::Skew if row != col => set(col, row, &negated(&value))?,
            _ => {}
        }
    }
    if let Some(extra) = lines.next() {
        return Err(fault(extra.place(0), format!("more than the {promised} entries declared")));
    }
    let zero = convert(Entry::Integer(0))?;
    let entries = entries.into_iter().map(|entry| entry.unwrap_or_else(|| zero.clone()));
    Ok(Grid::new(vec![rows, cols], entries.collect()))
}
