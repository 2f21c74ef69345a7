//! Matrices of doubles, for guesses and for estimates whose errors are bounded.

use rayon::prelude::*;

use super::jacobi::dot;
use super::panels::{BLOCK_ROWS, Panel, TILE_COLS, TILE_ROWS};
use crate::Result;
use crate::control::poll_after;

/// Bounds the error of a computed sum of so many products, relative to the sum of their magnitudes,
/// unless one underflows. The usual bound is about nε/2, for any order (Higham 2002, section 3.1).
/// The rest covers factors that are a few ULPs off, and the rounding of a bound that is built on this.
pub(crate) fn sum_error(terms: usize) -> f64 {
    (terms + 16) as f64 * f64::EPSILON
}

/// The least e with every magnitude below 2^e, for normal doubles; 0 if they are all zero.
pub(crate) fn exponent_above<'a>(values: impl IntoIterator<Item = &'a f64>) -> i64 {
    // Floats that are not negative have the order of their bits.
    let largest = values.into_iter().map(|value| value.abs().to_bits()).max().unwrap_or(0);
    if largest == 0 { 0 } else { (largest >> 52) as i64 - 1022 }
}

/// A matrix of doubles with at least one column.
#[derive(Clone)]
pub(crate) struct Doubles {
    cols: usize,
    /// By rows.
    pub(crate) entries: Vec<f64>,
}

impl Doubles {
    pub(crate) fn new(cols: usize, entries: Vec<f64>) -> Self {
        assert!(cols > 0 && entries.len().is_multiple_of(cols));
        Self { cols, entries }
    }

    pub(crate) fn rows(&self) -> usize {
        self.entries.len() / self.cols
    }

    pub(crate) fn cols(&self) -> usize {
        self.cols
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.entries.chunks_mut(self.cols)
    }

    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.cols..][..self.cols]
    }

    pub(super) fn map(mut self, convert: impl Fn(f64) -> f64) -> Self {
        self.entries.iter_mut().for_each(|entry| *entry = convert(*entry));
        self
    }

    pub(crate) fn abs(self) -> Self {
        self.map(f64::abs)
    }

    pub(crate) fn transpose(&self) -> Self {
        let mut entries = Vec::with_capacity(self.entries.len());
        for col in 0..self.cols {
            entries.extend(self.entries.chunks(self.cols).map(|row| row[col]));
        }
        Self::new(self.rows(), entries)
    }

    /// The Frobenius norm, as a sum of as many products as there are entries.
    pub(super) fn frobenius(&self) -> f64 {
        dot(&self.entries, &self.entries).sqrt()
    }

    pub(super) fn apply(&self, vector: &[f64]) -> Vec<f64> {
        self.entries.chunks(self.cols).map(|row| dot(row, vector)).collect()
    }

    /// `self` times the transpose of `other`.
    pub(crate) fn times_transposed(&self, other: &Self) -> Result<Self> {
        let mut product = Self::new(other.rows(), vec![0.0; self.rows() * other.rows()]);
        product.add_times_transposed(self, other).map(|()| product)
    }

    /// Adds `left` times the transpose of `right`.
    pub(crate) fn add_times_transposed(&mut self, left: &Self, right: &Self) -> Result<()> {
        let [length, cols] = [left.cols, self.cols];
        assert!(left.rows() == self.rows() && right.rows() == cols && right.cols == length);
        let right =
            Panel::<TILE_COLS>::pack(0..cols, length, |row, col| right.entries[row * length + col]);
        let add_to_block = |(block, entries): (usize, &mut [f64])| {
            let first = block * BLOCK_ROWS;
            let rows = first..first + entries.len() / cols;
            let left =
                Panel::<TILE_ROWS>::pack(rows, length, |row, col| left.entries[row * length + col]);
            for (across, right) in right.iter().enumerate() {
                poll_after(128 * length as u64)?;
                for (rows, left) in entries.chunks_mut(TILE_ROWS * cols).zip(&left) {
                    let Some(tile) = left.times(right, 0..length) else { continue };
                    for (row, sums) in rows.chunks_mut(cols).zip(&tile) {
                        let row = row[across * TILE_COLS..].iter_mut();
                        row.zip(sums).for_each(|(entry, sum)| *entry += sum);
                    }
                }
            }
            Ok(())
        };
        self.entries.par_chunks_mut(BLOCK_ROWS * cols).enumerate().try_for_each(add_to_block)
    }
}
