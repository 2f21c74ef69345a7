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
    /// comma, semicolon, tab, bar, space, slash or arrow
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
    /// Whether lines that start with # or % are comments
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    comments: Option<bool>,
    /// Leave out rows whose fields are all empty
    #[arg(long, alias = "skip_empty", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    skip_empty: Option<bool>,
}

impl From<Reading> for io::Options {
    fn from(flags: Reading) -> Self {
        Self {
            header: flags.header,
            row_names: flags.row_names,
            delimiter: flags.delimiter,
            decimal: flags.decimal,
            skip: flags.skip.unwrap_or(0),
            keys: flags.keys,
            comments: flags.comments,
            skip_empty: flags.skip_empty.unwrap_or(false),
            ..Self::default()
        }
    }
}
