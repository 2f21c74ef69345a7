//! An exact matrix from a file, with its names.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::grid::{Entry, Grid};
use super::message::{fault, quoted};
use super::options::Options;
use super::source::{self, Loaded};
use super::spelling::{self, ExactReader};
use super::{formats, npy, rounding};
use crate::error::require;
use crate::loss::Loss;
use crate::number::Parts;
use crate::{Matrix, Rational, Result};

/// Reads a matrix from CSV, TSV, whitespace text, Matrix Market, JSON or `.npy`.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::io::{Options, load};
///
/// let loss = load("examples/data/triage.csv", &Options::default())?.value.into_loss()?;
/// assert_eq!(loss.prediction_name(1), "observe");
/// assert_eq!(loss.get(1, 0), Rational::new(1, 10));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Loaded<Table>> {
    let path = path.as_ref();
    source::read(path, |bytes, warnings| Table::read(path, bytes, options, warnings))
}

/// Gives each entry's exact value, or the fraction that `snap` asks for.
pub(super) fn exact_reader(
    options: &Options,
) -> Result<impl FnMut(Entry) -> Result<Parts<Rational>>> {
    let snap = options.snap.as_ref();
    require!(!snap.is_some_and(Rational::is_negative), "the option `snap` must not be negative");
    let mut reader = ExactReader::default();
    Ok(move |entry: Entry| {
        let exact = match entry {
            Entry::Text(text) => spelling::parts(text).try_map(|part| reader.read(part))?,
            Entry::Float(value) => value.try_map(Rational::try_from)?,
            Entry::Integer(value) => Parts::real(value.into()),
        };
        Ok(exact.map(|part| snap.map(|tolerance| part.simplest_within(tolerance)).unwrap_or(part)))
    })
}

/// A matrix from a file, with the names of its rows and columns if the file has them. A vector
/// is one column.
#[derive(Clone, Debug)]
pub struct Table {
    matrix: Matrix,
    row_names: Option<Vec<String>>,
    column_names: Option<Vec<String>>,
    /// 0 for a scalar, 1 for a vector, 2 for a matrix.
    #[cfg_attr(not(feature = "lang"), expect(dead_code))]
    pub(crate) axes: usize,
    path: PathBuf,
    /// In delimited text, the line of each row.
    lines: Vec<usize>,
}

impl Table {
    pub(super) fn read(
        path: &Path,
        bytes: &[u8],
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        if npy::recognizes(bytes) {
            npy::require_real_matrix(bytes)?;
        }
        let mut exact = exact_reader(options)?;
        let mut convert = |entry: Entry| exact(entry)?.into_real("the entry");
        let grid = formats::read(bytes, options, &mut convert, warnings)?;
        grid.stored.require_known(None)?;
        let (rows, cols) = grid.sides();
        let Grid { shape, entries, row_names, column_names, lines, .. } = grid;
        let matrix = Matrix::new(rows, cols, &entries)?;
        if options.snap.is_none() {
            warnings.extend(rounding::rank_warning(&matrix, &entries, "set the option `snap` to")?);
        }
        let table =
            Self { matrix, row_names, column_names, axes: shape.len(), path: path.into(), lines };
        warnings.extend(table.name_warning());
        Ok(table)
    }

    /// A matrix that a program holds, by rows, with the warnings that a file of it would get. If it
    /// was held as floats, `remedy` says how to give the tolerance that undoes their rounding.
    #[cfg(feature = "lang")]
    #[doc(hidden)]
    pub fn in_memory(
        [rows, cols]: [usize; 2],
        entries: &[Rational],
        [row_names, column_names]: [Option<Vec<String>>; 2],
        remedy: Option<&str>,
    ) -> Result<Loaded<Loss>> {
        let matrix = Matrix::new(rows, cols, entries)?;
        let rounded = remedy.map_or(Ok(None), |it| rounding::rank_warning(&matrix, entries, it))?;
        let path = PathBuf::new();
        let table = Self { matrix, row_names, column_names, axes: 2, path, lines: Vec::new() };
        let warnings = rounded.into_iter().chain(table.name_warning()).collect();
        Ok(Loaded { value: table.into_named()?, warnings })
    }

    /// Names never merge or reorder rows, so a user who might expect that is warned.
    fn name_warning(&self) -> Option<String> {
        let (rows, columns) = (self.row_names(), self.column_names());
        let repeated = |names: Option<&[String]>| names?.iter().duplicates().next().cloned();
        if let Some(name) = repeated(rows).or_else(|| repeated(columns)) {
            return Some(format!("the name {} is used twice", quoted(&name)));
        }
        (rows != columns && rows?.iter().sorted().eq(columns?.iter().sorted())).then(|| {
            "the rows and the columns have the same names in different orders, and are kept so"
                .into()
        })
    }

    /// The numbers.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// The names in the first column.
    pub fn row_names(&self) -> Option<&[String]> {
        self.row_names.as_deref()
    }

    /// The names in the header.
    pub fn column_names(&self) -> Option<&[String]> {
        self.column_names.as_deref()
    }

    /// The table as a loss: a row for each prediction and a column for each label. A negative
    /// entry is an error that names its place.
    pub fn into_loss(self) -> Result<Loss> {
        if let Some((at, entry)) = self.matrix.entries().find_position(Rational::is_negative) {
            let (row, col) = (at / self.matrix.cols(), at % self.matrix.cols());
            let place = match self.lines.get(row) {
                Some(line) => {
                    format!(
                        "line {line}, column {}",
                        col + 1 + usize::from(self.row_names.is_some())
                    )
                }
                None => format!("row {}, column {}", row + 1, col + 1),
            };
            let cause = format!("{place}: the loss is {entry}, and must not be negative");
            return Err(fault(self.path.display(), cause));
        }
        self.into_named()
    }

    /// The matrix with its names, whatever its signs.
    pub(crate) fn into_named(self) -> Result<Loss> {
        let mut loss = Loss::from(self.matrix);
        if let Some(names) = self.row_names {
            loss = loss.with_prediction_names(names)?;
        }
        if let Some(names) = self.column_names {
            loss = loss.with_label_names(names)?;
        }
        Ok(loss)
    }
}
