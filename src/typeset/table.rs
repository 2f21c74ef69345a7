//! Tables with a row of headings.

use std::fmt;

use itertools::Itertools;

use super::phrase::Phrase;

/// It displays as indented columns, with a line break before each row.
pub(crate) struct Table {
    pub(crate) heading: Vec<Phrase>,
    pub(crate) rows: Vec<Vec<Phrase>>,
}

/// Pads the cells of each column to one width.
pub(super) fn write_columns(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |col: usize| rows.iter().map(|row| row[col].chars().count()).max().unwrap_or(0);
    for row in rows {
        let padded = |(col, cell): (usize, &String)| {
            cell.clone() + &" ".repeat(width(col) - cell.chars().count())
        };
        write!(f, "\n  {}", row.iter().enumerate().map(padded).join("   ").trim_end())?;
    }
    Ok(())
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = [&self.heading].into_iter().chain(&self.rows);
        write_columns(f, &rows.map(|row| row.iter().map(Phrase::to_string).collect()).collect_vec())
    }
}
