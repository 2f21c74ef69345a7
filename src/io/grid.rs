//! What every matrix format is read into, whether its entries end up exact or as floats.

use itertools::Itertools;

use crate::Result;
use crate::error::require;
use crate::number::{Parts, Precision};

/// One entry, as the file has it.
#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    /// Spelled as Rust spells numbers, if it is one.
    Text(&'a str),
    Float(Parts<f64>),
    Integer(i128),
}

/// Turns an entry into a number. The reader adds the place to its error.
pub(super) type Convert<'a, T> = &'a mut dyn FnMut(Entry) -> Result<T>;

/// How a file holds its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    Text,
    /// Or booleans.
    Integers,
    Floats(Precision),
    /// Two bytes of no stated type, which is how ml_dtypes saves `bf16`. They are decoded as that.
    BytePairs,
}

impl Stored {
    /// Refuses entries of no stated type, unless `dtype` says that they are `bf16`.
    pub(super) fn require_known(self, dtype: Option<Precision>) -> Result<()> {
        require!(
            self != Self::BytePairs || dtype == Some(Precision::BFloat),
            "the entries are pairs of bytes of no stated type: if they are bfloat16, as ml_dtypes \
             saves it, say so with `--dtype bf16`, or with `dtype=\"bf16\"` in `load`"
        );
        Ok(())
    }
}

/// The indices of an entry, from its position in the order with the last index running fastest.
pub(super) fn indices(shape: &[usize], mut at: usize) -> impl Iterator<Item = usize> {
    let mut stride: usize = shape.iter().product();
    shape.iter().map(move |length| {
        stride /= length;
        let index = at / stride;
        at %= stride;
        index
    })
}

/// Where that entry is, for a message.
pub(super) fn place(shape: &[usize], at: usize) -> String {
    let index = indices(shape, at).collect_vec();
    let count = |axis: usize| index.get(axis).map_or(1, |index| index + 1);
    match shape.len() {
        ..=2 => format!("row {}, column {}", count(0), count(1)),
        _ => format!("entry {index:?}"),
    }
}

pub(super) struct Grid<T> {
    /// The length of each axis, never 0. Only a `.npy` file may have more than two.
    pub(super) shape: Vec<usize>,
    /// By rows.
    pub(super) entries: Vec<T>,
    pub(super) row_names: Option<Vec<String>>,
    pub(super) column_names: Option<Vec<String>>,
    /// In delimited text, the line of each row.
    pub(super) lines: Vec<usize>,
    pub(super) stored: Stored,
}

impl<T: Clone> Grid<T> {
    pub(super) fn new(shape: Vec<usize>, entries: Vec<T>) -> Self {
        Self {
            shape,
            entries,
            row_names: None,
            column_names: None,
            lines: Vec::new(),
            stored: Stored::Text,
        }
    }

    /// The rows and the columns, with a vector as one column.
    pub(super) fn sides(&self) -> (usize, usize) {
        let side = |axis: usize| self.shape.get(axis).copied().unwrap_or(1);
        (side(0), side(1))
    }

    pub(super) fn transposed(self) -> Self {
        let (rows, cols) = self.sides();
        let entries = (0..rows * cols).map(|at| self.entries[at % rows * cols + at / rows].clone());
        Self {
            shape: vec![cols, rows],
            entries: entries.collect(),
            row_names: self.column_names,
            column_names: self.row_names,
            ..self
        }
    }
}
