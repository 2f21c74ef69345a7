//! What every matrix format is read into, whether its entries end up exact or as floats.

use crate::Result;

/// One entry, as the file has it.
#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    /// Spelled as Rust spells numbers, if it is one.
    Text(&'a str),
    Float(f64),
    Integer(i128),
}

/// Turns an entry into a number. The reader adds the place to its error.
pub(super) type Convert<'a, T> = &'a mut dyn FnMut(Entry) -> Result<T>;

pub(super) struct Grid<T> {
    /// No sides for a scalar, one for a vector, two for a matrix. None of them is 0.
    pub(super) shape: Vec<usize>,
    /// By rows.
    pub(super) entries: Vec<T>,
    pub(super) row_names: Option<Vec<String>>,
    pub(super) column_names: Option<Vec<String>>,
    /// In delimited text, the line of each row.
    pub(super) lines: Vec<usize>,
    /// In a binary file of floats, the bytes of each.
    pub(super) float_bytes: Option<usize>,
}

impl<T: Clone> Grid<T> {
    pub(super) fn new(shape: Vec<usize>, entries: Vec<T>) -> Self {
        Self {
            shape,
            entries,
            row_names: None,
            column_names: None,
            lines: Vec::new(),
            float_bytes: None,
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
