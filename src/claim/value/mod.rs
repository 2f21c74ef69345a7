//! The values of the language.
//!
//! Build one with `.into()`, and take one apart with [`Value::to`]: `convert.rs` lists the types.

mod convert;
mod display;
mod number;

use std::sync::{Arc, OnceLock};

pub(crate) use convert::{Array, FromValue};
pub(crate) use number::{Number, Scalar};

pub(crate) use crate::prove::Relation;

use super::limits;
use crate::calibration::Curve;
use crate::loss::{Loss, Tree};
use crate::{Error, Matrix, Result};

/// Cloning a value is cheap.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Number(Number),
    Text(Arc<str>),
    List(Arc<List>),
    /// A matrix of rationals. To users it is the list of its rows.
    Matrix(Arc<Loss>),
    Tree(Arc<Tree>),
    Curve(Curve),
    Record(Arc<[(&'static str, Value)]>),
}

#[derive(Debug)]
pub(crate) struct List {
    pub(crate) items: Vec<Value>,
    size: u64,
    depth: usize,
    is_symbolic: bool,
    /// The same rows as a matrix, once something has needed that.
    matrix: OnceLock<Matrix>,
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        let items: Vec<Self> = items.into_iter().collect();
        let size = items.iter().map(Self::size).fold(1, u64::saturating_add);
        let depth = items.iter().map(Self::depth).max().unwrap_or(0) + 1;
        let is_symbolic = items.iter().any(Self::is_symbolic);
        Self::List(Arc::new(List { items, size, depth, is_symbolic, matrix: OnceLock::new() }))
    }
}

impl Value {
    pub(crate) fn record(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Record(fields.into_iter().collect())
    }

    /// A list that is refused as soon as it grows too large.
    pub(crate) fn try_list(items: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        let mut size = 0;
        let counted = items.into_iter().map(|item| {
            size += item.as_ref().map_or(0, Self::size);
            limits::VALUE_SIZE.check(size).and(item)
        });
        counted.collect()
    }

    /// The number of entries, in which a long number counts as several.
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Number(number) => number.size(),
            Self::List(list) => list.size,
            // The entries of a matrix are packed.
            Self::Matrix(matrix) => 1 + (matrix.rows() * matrix.cols() / 8) as u64,
            _ => 1,
        }
    }

    /// Whether any part depends on a `forall` variable.
    pub(super) fn is_symbolic(&self) -> bool {
        match self {
            Self::Number(number) => matches!(number.exact, Scalar::Symbolic(_)),
            Self::List(list) => list.is_symbolic,
            _ => false,
        }
    }

    /// Whether two lists or matrices are clones of one another.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            (Self::Matrix(a), Self::Matrix(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn depth(&self) -> usize {
        if let Self::List(list) = self { list.depth } else { 0 }
    }

    pub(super) fn within_limits(self) -> Result<Self> {
        if let Self::List(list) = &self {
            limits::VALUE_SIZE.check(list.size)?;
            limits::NESTING.check(list.depth)?;
        }
        Ok(self)
    }

    /// The number of items of a list, or of rows of a matrix.
    pub(crate) fn length(&self) -> Option<usize> {
        match self {
            Self::List(list) => Some(list.items.len()),
            Self::Matrix(matrix) => Some(matrix.rows()),
            _ => None,
        }
    }

    /// An item of a list or a row of a matrix, at an index below [`length`](Self::length).
    pub(super) fn item(&self, index: usize) -> Self {
        match self {
            Self::List(list) => list.items[index].clone(),
            Self::Matrix(matrix) => matrix.row(index).into(),
            _ => unreachable!("only what has a length has items"),
        }
    }

    /// An entry of a matrix, at indices within its [`shape`](Self::shape).
    pub(super) fn entry(&self, row: usize, col: usize) -> Self {
        match self {
            Self::Matrix(matrix) => matrix.get(row, col).into(),
            _ => self.item(row).item(col),
        }
    }

    pub(super) fn items(&self) -> Result<impl ExactSizeIterator<Item = Self>> {
        let length = self.length().ok_or_else(|| self.mismatch("a list"))?;
        Ok((0..length).map(|index| self.item(index)))
    }

    /// `[]` for a number, `[n]` for a vector and `[rows, cols]` for a matrix; else `None`.
    pub(crate) fn shape(&self) -> Option<Vec<usize>> {
        let is_vector = |list: &List| list.items.iter().all(|item| matches!(item, Self::Number(_)));
        match self {
            Self::Number(_) => Some(Vec::new()),
            Self::Matrix(matrix) => Some(vec![matrix.rows(), matrix.cols()]),
            Self::List(list) if is_vector(list) => Some(vec![list.items.len()]),
            Self::List(list) => {
                let cols = list.items[0].length()?;
                let fits = |row: &Self| matches!(row, Self::List(row) if row.items.len() == cols && is_vector(row));
                list.items.iter().all(fits).then(|| vec![list.items.len(), cols])
            }
            _ => None,
        }
    }

    /// The matrix, if this is one and its entries are all rational.
    pub(super) fn rational_matrix(&self) -> Result<Option<Matrix>> {
        if self.shape_rank() != 2 || self.is_symbolic() {
            return Ok(None);
        }
        match self.to() {
            Err(error @ Error::Limit(_)) => Err(error),
            converted => Ok(converted.ok()),
        }
    }

    /// 0 for a number, 1 for a vector and 2 for a matrix, judging by the first entry alone.
    pub(super) fn shape_rank(&self) -> usize {
        match self {
            Self::Matrix(_) => 2,
            Self::List(list) => 1 + list.items.first().map_or(0, Self::shape_rank),
            _ => 0,
        }
    }

    /// Applies `change` to a number, or to each entry of a list or a matrix.
    pub(crate) fn map_numbers(&self, change: &impl Fn(&Number) -> Result<Number>) -> Result<Self> {
        match self {
            Self::Number(number) => change(number).map(Self::Number),
            Self::List(_) | Self::Matrix(_) => Self::try_list(
                self.within_list_limit()?.items()?.map(|item| item.map_numbers(change)),
            ),
            _ => Err(self.mismatch("a number")),
        }
    }

    pub(crate) fn to<T: FromValue>(&self) -> Result<T> {
        T::from_value(self)
    }

    pub(crate) fn mismatch(&self, wanted: &str) -> Error {
        Error::Invalid(format!("expected {wanted}, found {}", self.describe()))
    }
}
