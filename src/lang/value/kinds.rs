//! The kinds of value, their shapes, and how much room they take.

use std::sync::{Arc, OnceLock};

use super::number::Number;
use super::smooth_curve::SmoothCurve;
use crate::calibration::Curve;
use crate::lang::limits;
use crate::loss::{Loss, Tree};
use crate::{Error, Matrix, Result, control};

/// [`Value::size`] counts in units of this many bits, about what a small number takes.
const UNIT_BITS: u64 = 512;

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
    SmoothCurve(Arc<SmoothCurve>),
    Record(Arc<[(&'static str, Value)]>),
    /// A function of the file, or a built-in one, by its name.
    Function(Arc<str>),
}

#[derive(Debug)]
pub(crate) struct List {
    pub(crate) items: Box<[Value]>,
    size: u64,
    depth: usize,
    is_symbolic: bool,
    /// The same rows as a matrix, once something has needed that.
    pub(super) matrix: OnceLock<Box<Matrix>>,
}

/// A list in the making, which is refused as soon as it grows too large.
#[derive(Default)]
pub(crate) struct ListBuilder {
    items: Vec<Value>,
    size: u64,
}

impl ListBuilder {
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn push(&mut self, item: Value) -> Result<()> {
        self.size += item.size();
        limits::VALUE_SIZE.check(self.size)?;
        self.items.push(item);
        control::poll()
    }

    /// Takes out the items from this index on, as a list.
    pub(crate) fn split_off(&mut self, start: usize) -> Value {
        self.size -= self.items[start..].iter().map(Value::size).sum::<u64>();
        self.items.drain(start..).collect()
    }

    pub(crate) fn finish(self) -> Value {
        Value::from_iter(self.items)
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        let items: Box<[Self]> = items.into_iter().collect();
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
    pub(crate) fn try_list<E: From<Error>>(
        items: impl IntoIterator<Item = Result<Self, E>>,
    ) -> Result<Self, E> {
        let mut list = ListBuilder::default();
        for item in items {
            list.push(item?)?;
        }
        Ok(list.finish())
    }

    /// The room that it takes in a list, where a small number takes 1.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Bool(_) | Self::Text(_) | Self::Function(_) | Self::SmoothCurve(_) => 1,
            Self::Number(number) => number.size(UNIT_BITS),
            Self::List(list) => list.size,
            Self::Matrix(matrix) => {
                // Entries that fit in a word are packed, and each longer one has a header.
                let bits = matrix.numerators().bits();
                let each = if bits < 64 { 64 } else { bits + 256 };
                let entries = (matrix.rows() * matrix.cols()) as u64;
                6 + entries.saturating_mul(each).saturating_add(matrix.bits()) / UNIT_BITS
            }
            Self::Tree(tree) => 1 + tree.bytes() * 8 / UNIT_BITS,
            Self::Curve(curve) => {
                1 + curve.pieces().iter().map(|piece| Self::from(piece).size()).sum::<u64>()
            }
            Self::Record(fields) => 1 + fields.iter().map(|(_, value)| value.size()).sum::<u64>(),
        }
    }

    /// What making it counts towards the limit on steps.
    pub(crate) fn steps(&self) -> u64 {
        match self {
            Self::Number(_) | Self::List(_) => self.size(),
            Self::Matrix(matrix) => 1 + (matrix.rows() * matrix.cols() / 8) as u64,
            _ => 1,
        }
    }

    /// Roughly the steps that a function of it takes, for a search that must know when to stop.
    pub(crate) fn effort(&self) -> u64 {
        match self {
            Self::Number(number) => number.effort(),
            Self::List(list) if self.shape_rank() == 1 => {
                list.items.iter().map(Self::effort).fold(list.size, u64::saturating_add)
            }
            Self::List(list) => 4 * list.size * list.size.isqrt(),
            Self::Matrix(matrix) => {
                let entries = (matrix.rows() * matrix.cols()) as u64;
                4 * entries * entries.isqrt()
            }
            _ => self.size(),
        }
    }

    pub(crate) fn holds_function(&self) -> bool {
        match self {
            Self::List(list) => list.items.iter().any(Self::holds_function),
            _ => matches!(self, Self::Function(_)),
        }
    }

    /// Whether any part depends on a `forall` variable.
    pub(crate) fn is_symbolic(&self) -> bool {
        match self {
            Self::Number(number) => number.is_symbolic(),
            Self::List(list) => list.is_symbolic,
            _ => false,
        }
    }

    /// Whether two lists or matrices are clones of one another.
    pub(crate) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            (Self::Matrix(a), Self::Matrix(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn depth(&self) -> usize {
        if let Self::List(list) = self { list.depth } else { 0 }
    }

    pub(crate) fn within_limits(self) -> Result<Self> {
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
    pub(crate) fn item(&self, index: usize) -> Self {
        match self {
            Self::List(list) => list.items[index].clone(),
            Self::Matrix(matrix) => matrix.row(index).into(),
            _ => unreachable!("only what has a length has items"),
        }
    }

    /// An entry of a matrix, at indices within its [`shape`](Self::shape).
    pub(crate) fn entry(&self, row: usize, col: usize) -> Self {
        match self {
            Self::Matrix(matrix) => matrix.get(row, col).into(),
            _ => self.item(row).item(col),
        }
    }

    pub(crate) fn items(&self) -> Result<impl ExactSizeIterator<Item = Self>> {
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

    /// The rows and the columns of a matrix.
    pub(crate) fn sides(&self) -> Result<[usize; 2]> {
        self.shape()
            .and_then(|shape| shape.try_into().ok())
            .ok_or_else(|| self.mismatch("a matrix"))
    }

    /// The matrix, if this is one and its entries are all rational.
    pub(crate) fn rational_matrix(&self) -> Result<Option<Matrix>> {
        if self.shape_rank() != 2 || self.is_symbolic() {
            return Ok(None);
        }
        match self.to() {
            Err(Error::Invalid(_) | Error::Shape(_)) => Ok(None),
            converted => converted.map(Some),
        }
    }

    /// 0 for a number, 1 for a vector and 2 for a matrix, judging by the first entry alone.
    pub(crate) fn shape_rank(&self) -> usize {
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
            // As a list, it would forget its columns.
            Self::Matrix(matrix) if matrix.rows() == 0 => Ok(self.clone()),
            Self::List(_) | Self::Matrix(_) => Self::try_list(
                self.within_list_limit()?.items()?.map(|item| item.map_numbers(change)),
            ),
            _ => Err(self.mismatch("a number")),
        }
    }

    /// Applies `combine` to corresponding entries of `values`, which a message calls `what`. A
    /// number stands for itself in every entry.
    pub(crate) fn zip_numbers(
        values: &[Self],
        what: &str,
        combine: &impl Fn(Vec<Number>) -> Result<Number>,
    ) -> Result<Self> {
        let mut lists = values.iter().filter_map(|value| Some((value, value.length()?)));
        let Some((first, length)) = lists.next() else {
            let number = |value: &Self| match value {
                Self::Number(number) => Ok(number.clone()),
                _ => Err(value.mismatch("a number")),
            };
            return combine(values.iter().map(number).collect::<Result<_>>()?).map(Self::Number);
        };
        let shape = (length, first.within_list_limit()?.shape_rank());
        if let Some((other, _)) = lists.find(|&(list, length)| (length, list.shape_rank()) != shape)
        {
            let [first, other] = [first, other].map(Self::describe);
            let message = format!("the {what} are {first} and {other}, and must have one shape");
            return Err(Error::Shape(message));
        }
        Self::try_list((0..length).map(|at| {
            let item =
                |value: &Self| value.length().map_or_else(|| value.clone(), |_| value.item(at));
            Self::zip_numbers(&values.iter().map(item).collect::<Vec<_>>(), what, combine)
        }))
    }

    pub(crate) fn mismatch(&self, wanted: &str) -> Error {
        Error::Invalid(format!("expected {wanted}, found {}", self.describe()))
    }
}
