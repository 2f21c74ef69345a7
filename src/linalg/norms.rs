//! The magnitudes of the entries of an integer matrix, and their sums of squares.

use itertools::Itertools;

use super::int_matrix::{Entries, IntMatrix};
use crate::number::{Integer, integer};

/// A sum of squares of two-word numbers: for each place in base 2⁶⁴, what has fallen on it.
#[derive(Clone, Copy, Default)]
struct SquareSum([i128; 4]);

impl SquareSum {
    #[inline]
    fn add(&mut self, magnitude: u128) {
        let halves = |value: u128| [value as u64, (value >> 64) as u64];
        let [low, high] = halves(magnitude).map(u128::from);
        // The magnitude is below 2¹²⁷, so twice the mixed product fits.
        for (place, product) in [low * low, 2 * high * low, high * high].into_iter().enumerate() {
            let [low, high] = halves(product);
            self.0[place] += i128::from(low);
            self.0[place + 1] += i128::from(high);
        }
    }

    fn total(self) -> Integer {
        self.0.iter().rfold(integer::ZERO, |total, &sum| (total << 64_u32) + Integer::from(sum))
    }
}

impl IntMatrix {
    /// The matrix of the magnitudes.
    pub(crate) fn abs(&self) -> Self {
        let [rows, cols] = [self.rows(), self.cols()];
        match &self.entries {
            Entries::Words(words) if self.bits() < 64 => {
                Self::from_words(rows, cols, words.iter().map(|word| word.abs()).collect())
            }
            Entries::Wide(words) => {
                Self::from_wide(rows, cols, words.iter().map(|word| word.abs()).collect())
            }
            _ => Self::from_fn(rows, cols, |row, col| self.get(row, col).unsigned_abs_ref().into()),
        }
    }

    /// The first place, by rows, of an entry of the largest magnitude.
    pub(crate) fn largest_magnitude_at(&self) -> Option<(usize, usize)> {
        fn first_largest<T: Ord>(magnitudes: impl Iterator<Item = T>) -> Option<usize> {
            magnitudes.position_min_by(|a, b| b.cmp(a))
        }
        let at = match &self.entries {
            Entries::Words(words) => first_largest(words.iter().map(|word| word.unsigned_abs())),
            Entries::Wide(words) => first_largest(words.iter().map(|word| word.unsigned_abs())),
            Entries::Big(entries) => first_largest(entries.iter().map(Integer::unsigned_abs_ref)),
        }?;
        Some((at / self.cols(), at % self.cols()))
    }

    /// For each column, the sum of its squares.
    pub(crate) fn column_squares(&self) -> Vec<Integer> {
        fn of_words<T: Copy + Into<i128>>(words: &[T], cols: usize) -> Vec<Integer> {
            let mut sums = vec![SquareSum::default(); cols];
            for row in words.chunks(cols.max(1)) {
                for (sum, &word) in sums.iter_mut().zip(row) {
                    sum.add(word.into().unsigned_abs());
                }
            }
            sums.into_iter().map(SquareSum::total).collect()
        }
        match &self.entries {
            Entries::Words(words) => of_words(words, self.cols()),
            Entries::Wide(words) => of_words(words, self.cols()),
            Entries::Big(entries) => {
                let mut sums = vec![integer::ZERO; self.cols()];
                for (at, entry) in entries.iter().enumerate() {
                    integer::add_product(&mut sums[at % self.cols()], entry, entry);
                }
                sums
            }
        }
    }
}
