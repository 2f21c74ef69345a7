//! The flags that settle an ambiguous file.

use crate::io::{self, Axis, Decimal, Delimiter};

pub(super) const READING: &str = "Reading files";

#[derive(Clone, clap::Args)]
#[command(next_help_heading = READING, about = None, long_about = None)]
pub(super) struct Reading {
    /// Whether the first row names the columns
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    header: Option<bool>,
    /// Whether the first column names the rows
    #[arg(long, alias = "row_names", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    row_names: Option<bool>,
    /// comma, semicolon, tab, bar or space
    #[arg(long, value_name = "NAME")]
    delimiter: Option<Delimiter>,
    /// The decimal mark
    #[arg(long, value_name = "point|comma")]
    decimal: Option<Decimal>,
    /// Pass over this many lines at the top
    #[arg(long, value_name = "LINES")]
    skip: Option<usize>,
    /// What the outer keys of a JSON object name
    #[arg(long, value_name = "rows|columns")]
    keys: Option<Axis>,
}

impl From<Reading> for io::Options {
    fn from(Reading { header, row_names, delimiter, decimal, skip, keys }: Reading) -> Self {
        Self {
            header,
            row_names,
            delimiter,
            decimal,
            skip: skip.unwrap_or(0),
            keys,
            ..Self::default()
        }
    }
}
