//! Exact products of large integer matrices, as sums of products of doubles that need no rounding
//! (Ozaki, Ogita, Oishi and Rump 2012).
//!
//! Each entry is cut into slices below 2²². A sum of up to 2⁹ products of two slices is an integer
//! below 2⁵³ at every step, so doubles hold it exactly, in any order and fused or not.

use std::ops::Range;

use itertools::iproduct;
use rayon::prelude::*;

use super::int_matrix::{Entries, IntMatrix};
use super::panels::{BLOCK_ROWS, Panel, TILE_COLS, TILE_ROWS};
use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

const SLICE_BITS: u64 = 22;
pub(super) const EXACT_STEPS: usize = 1 << (f64::MANTISSA_DIGITS as u64 - 2 * SLICE_BITS);
/// Longer entries would take too much room as slices.
const MOST_BITS: u64 = 24 * SLICE_BITS;

/// Whether a product fills its tiles, and its entries are short enough.
pub(super) fn slices_pay(left: &IntMatrix, right: &IntMatrix) -> bool {
    left.rows().min(left.cols()).min(right.rows()) >= TILE_COLS
        && left.bits().max(right.bits()) <= MOST_BITS
}

/// The zeros that are appended to each entry, so that the highest slice is full. In a matrix of
/// floats the lowest is then mostly zeros, which the panels skip.
fn padding(matrix: &IntMatrix) -> u64 {
    matrix.bits().next_multiple_of(SLICE_BITS) - matrix.bits()
}

/// For each place from the lowest, the panels of that slice of some rows.
fn cut<const WIDTH: usize>(matrix: &IntMatrix, rows: Range<usize>) -> Vec<Vec<Panel<WIDTH>>> {
    let cols = matrix.cols();
    let of_place = |place: u64| {
        let dropped = (place * SLICE_BITS).saturating_sub(padding(matrix));
        let appended = if place == 0 { padding(matrix) } else { 0 };
        let slice = |kept: u64, is_negative: bool| {
            let magnitude = ((kept << appended) & ((1 << SLICE_BITS) - 1)) as i32;
            f64::from(if is_negative { magnitude.wrapping_neg() } else { magnitude })
        };
        match &matrix.entries {
            Entries::Words(words) => Panel::pack(rows.clone(), cols, |row, col| {
                let word = words[row * cols + col];
                slice(word.unsigned_abs() >> dropped, word < 0)
            }),
            Entries::Wide(words) => Panel::pack(rows.clone(), cols, |row, col| {
                let word = words[row * cols + col];
                slice((word.unsigned_abs() >> dropped) as u64, word < 0)
            }),
            Entries::Big(entries) => Panel::pack(rows.clone(), cols, |row, col| {
                let entry = &entries[row * cols + col];
                slice(integer::word_from(entry, dropped), *entry < 0)
            }),
        }
    };
    (0..matrix.bits().div_ceil(SLICE_BITS).max(1)).map(of_place).collect()
}

impl IntMatrix {
    /// `self` times the transpose of `other`.
    pub(super) fn product_by_slices(&self, other: &Self) -> Result<Self> {
        let [length, cols] = [self.cols(), other.rows()];
        let is_symmetric = self == other;
        let padding = padding(self) + padding(other);
        let right = cut::<TILE_COLS>(other, 0..cols);
        let fill = |(block, entries): (usize, &mut [Integer])| {
            let first = block * BLOCK_ROWS;
            let left = cut::<TILE_ROWS>(self, first..first + entries.len() / cols);
            let places = left.len() + right.len() - 1;
            // For each entry of a tile, a sum for each place.
            let mut sums = vec![0_i128; TILE_ROWS * TILE_COLS * places];
            for (across, down) in iproduct!(0..right[0].len(), 0..left[0].len()) {
                if is_symmetric && across * TILE_COLS >= first + (down + 1) * TILE_ROWS {
                    continue;
                }
                sums.fill(0);
                let starts = (0..length).step_by(EXACT_STEPS);
                for (start, a, b) in iproduct!(starts, 0..left.len(), 0..right.len()) {
                    poll_after(16 * EXACT_STEPS as u64)?;
                    let steps = start..start + EXACT_STEPS;
                    let Some(tile) = left[a][down].times(&right[b][across], steps) else {
                        continue;
                    };
                    for (sums, &sum) in sums.chunks_exact_mut(places).zip(tile.as_flattened()) {
                        sums[a + b] += i128::from(sum as i64);
                    }
                }
                let rows = entries.chunks_mut(cols).skip(down * TILE_ROWS);
                for (row, sums) in rows.zip(sums.chunks(TILE_COLS * places)) {
                    let row = row[across * TILE_COLS..].iter_mut();
                    for (entry, sums) in row.zip(sums.chunks(places)) {
                        *entry = integer::from_places::<SLICE_BITS>(sums) >> padding;
                    }
                }
            }
            Ok(())
        };
        let mut entries = vec![integer::ZERO; self.rows() * cols];
        let blocks = entries.par_chunks_mut(BLOCK_ROWS * cols).enumerate();
        blocks.map(fill).collect::<Result<()>>()?;
        if is_symmetric {
            for (row, col) in (0..cols).flat_map(|row| (row + 1..cols).map(move |col| (row, col))) {
                entries[row * cols + col] = entries[col * cols + row].clone();
            }
        }
        Ok(Self::new(self.rows(), cols, entries))
    }
}
