//! Small dense matrices of floats.

/// A matrix of floats, stored by rows.
#[derive(Clone, Debug)]
pub(crate) struct FloatMatrix {
    rows: usize,
    cols: usize,
    entries: Vec<f64>,
}

/// `target += factor * source`.
pub(super) fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(entry, other)| *entry += factor * other);
}

impl FloatMatrix {
    pub(crate) fn new(rows: usize, cols: usize, entries: Vec<f64>) -> Self {
        assert_eq!(entries.len(), rows * cols);
        Self { rows, cols, entries }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn cols(&self) -> usize {
        self.cols
    }

    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.cols..][..self.cols]
    }

    /// Every entry, by rows.
    pub(crate) fn into_entries(self) -> Vec<f64> {
        self.entries
    }

    /// Row `i` less row `j`.
    pub(super) fn difference(&self, i: usize, j: usize) -> impl Iterator<Item = f64> {
        self.row(i).iter().zip(self.row(j)).map(|(a, b)| a - b)
    }

    pub(super) fn transpose(&self) -> Self {
        let column = |col| (0..self.rows).map(move |row| self.row(row)[col]);
        Self::new(self.cols, self.rows, (0..self.cols).flat_map(column).collect())
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        assert_eq!(self.cols, other.rows);
        let mut entries = vec![0.0; self.rows * other.cols];
        for (row, total) in entries.chunks_mut(other.cols.max(1)).enumerate() {
            for (inner, &factor) in self.row(row).iter().enumerate() {
                add_multiple(total, factor, other.row(inner));
            }
        }
        Self::new(self.rows, other.cols, entries)
    }
}
