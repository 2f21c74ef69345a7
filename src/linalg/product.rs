//! Exact products of integer matrices.
//!
//! Entries are cut into short signed digits, so that the inner loop is a vectorised dot product
//! of 32-bit words whatever the size of the entries.

use std::ops::Range;

use malachite_base::num::logic::traits::BitBlockAccess;
use multiversion::multiversion;
use rayon::prelude::*;

use super::int_matrix::{Entries, IntMatrix};
use crate::number::{Integer, integer};

/// Digits and residues are below 2^`DIGIT_BITS` in magnitude.
pub(super) const DIGIT_BITS: u64 = 26;
/// This many products of two digits, and one digit more, add up within an `i64`.
pub(super) const PRODUCTS_PER_WORD: usize = 2047;
const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;
/// The rows that one thread multiplies at a time.
pub(super) const BLOCK_ROWS: usize = 256;

/// The dot product of two vectors of digits.
#[inline(always)]
pub(super) fn dot(a: &[i32], b: &[i32]) -> i128 {
    let mut total = 0_i128;
    for (a, b) in a.chunks(PRODUCTS_PER_WORD).zip(b.chunks(PRODUCTS_PER_WORD)) {
        // These cannot wrap; saying so lifts the overflow checks that would block vectorisation.
        let products = a.iter().zip(b).map(|(&a, &b)| i64::from(a).wrapping_mul(b.into()));
        total += i128::from(products.fold(0, i64::wrapping_add));
    }
    total
}

/// Rows of a matrix in base 2^`DIGIT_BITS`: for each row, one vector for each place.
pub(super) struct Digits {
    rows: usize,
    cols: usize,
    places: usize,
    digits: Vec<i32>,
}

fn places(matrix: &IntMatrix) -> usize {
    matrix.bits().div_ceil(DIGIT_BITS).max(1) as usize
}

impl Digits {
    pub(super) fn new(matrix: &IntMatrix) -> Self {
        Self::of_rows(matrix, 0..matrix.rows())
    }

    /// One row whose entries are single digits already.
    pub(super) fn of_vector(digits: Vec<i32>) -> Self {
        Self { rows: 1, cols: digits.len(), places: 1, digits }
    }

    fn of_rows(matrix: &IntMatrix, rows: Range<usize>) -> Self {
        let (cols, places) = (matrix.cols(), places(matrix));
        let signed =
            |digit: u64, negative: bool| if negative { -(digit as i32) } else { digit as i32 };
        let mut digits = Vec::with_capacity(rows.len() * places * cols);
        for (row, place) in itertools::iproduct!(rows.clone(), 0..places as u64) {
            let (span, shift) = (row * cols..(row + 1) * cols, place * DIGIT_BITS);
            match &matrix.entries {
                Entries::Words(words) => digits.extend(
                    words[span]
                        .iter()
                        .map(|&word| signed(word.unsigned_abs() >> shift & DIGIT_MASK, word < 0)),
                ),
                Entries::Big(entries) => digits.extend(entries[span].iter().map(|entry| {
                    let digit = entry.unsigned_abs_ref().get_bits(shift, shift + DIGIT_BITS);
                    signed(u64::try_from(&digit).expect("a digit fits in a word"), *entry < 0)
                })),
            }
        }
        Self { rows: rows.len(), cols, places, digits }
    }

    #[inline(always)]
    fn place(&self, row: usize, place: usize) -> &[i32] {
        &self.digits[(row * self.places + place) * self.cols..][..self.cols]
    }

    /// `self` times the transpose of `other`.
    pub(super) fn times_transposed(&self, other: &Self) -> IntMatrix {
        assert_eq!(self.cols, other.cols);
        if self.places == 1 && other.places == 1 && self.cols <= PRODUCTS_PER_WORD {
            return IntMatrix::from_words(self.rows, other.rows, word_products(self, other));
        }
        IntMatrix::new(self.rows, other.rows, carried_products(self, other))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn word_products(left: &Digits, right: &Digits) -> Vec<i64> {
    let mut words = Vec::with_capacity(left.rows * right.rows);
    for row in 0..left.rows {
        for col in 0..right.rows {
            words.push(dot(left.place(row, 0), right.place(col, 0)) as i64);
        }
    }
    words
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn carried_products(left: &Digits, right: &Digits) -> Vec<Integer> {
    let mut entries = Vec::with_capacity(left.rows * right.rows);
    let mut sums = vec![0_i128; left.places + right.places - 1];
    for row in 0..left.rows {
        for col in 0..right.rows {
            sums.fill(0);
            for a in 0..left.places {
                for b in 0..right.places {
                    sums[a + b] += dot(left.place(row, a), right.place(col, b));
                }
            }
            entries.push(carry(&sums));
        }
    }
    entries
}

/// Σ `sums[place]` · 2^(`DIGIT_BITS` · place).
fn carry(sums: &[i128]) -> Integer {
    let narrow = sums
        .iter()
        .rev()
        .try_fold(0_i128, |total, &sum| total.checked_mul(1 << DIGIT_BITS)?.checked_add(sum));
    narrow.map_or_else(
        || {
            let (low, high) = sums.split_at(sums.len() / 2);
            (carry(high) << (DIGIT_BITS * low.len() as u64)) + carry(low)
        },
        Integer::from,
    )
}

impl IntMatrix {
    pub(crate) fn times(&self, other: &Self) -> Self {
        self.times_transposed(&other.transpose())
    }

    /// `self` times the transpose of `other`: every row of one against every row of the other.
    pub(crate) fn times_transposed(&self, other: &Self) -> Self {
        assert_eq!(self.cols(), other.cols());
        let (shorter, longer) = (places(self).min(places(other)), places(self).max(places(other)));
        // Digits pay while each dot product is long, and quadratic multiplication is still best.
        if longer <= 2 || (self.cols() >= 16 && shorter <= 12) {
            self.product_by_digits(other)
        } else {
            self.product_by_entries(other)
        }
    }

    /// The transpose of `self` times `other`, a band of rows at a time, so that two tall matrices
    /// are never copied whole.
    pub(crate) fn transposed_times(&self, other: &Self) -> Self {
        let band = |rows: &[usize]| {
            let [left, right] = [self, other].map(|matrix| matrix.select_rows(rows).transpose());
            left.times_transposed(&right).into_entries()
        };
        let add = |mut total: Vec<Integer>, part: Vec<Integer>| {
            total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
            total
        };
        assert_eq!(self.rows(), other.rows());
        let total =
            Vec::from_iter(0..self.rows()).par_chunks(PRODUCTS_PER_WORD).map(band).reduce_with(add);
        let zeros = || vec![integer::ZERO; self.cols() * other.cols()];
        Self::new(self.cols(), other.cols(), total.unwrap_or_else(zeros))
    }

    pub(super) fn product_by_digits(&self, other: &Self) -> Self {
        let right = Digits::new(other);
        let block = |rows: Range<usize>| Digits::of_rows(self, rows).times_transposed(&right);
        let steps_per_row = right.digits.len() * places(self);
        let block_rows = ((1 << 22) / steps_per_row.max(1)).clamp(1, BLOCK_ROWS);
        if self.rows() <= block_rows {
            return block(0..self.rows());
        }
        let starts = (0..self.rows()).into_par_iter().step_by(block_rows);
        let blocks = starts.map(|start| block(start..self.rows().min(start + block_rows)));
        Self::stack(blocks.collect(), other.rows())
    }

    pub(super) fn product_by_entries(&self, other: &Self) -> Self {
        let right: Vec<Vec<Integer>> = (0..other.rows()).map(|row| other.row(row)).collect();
        let entries = (0..self.rows()).flat_map(|row| {
            let left = self.row(row);
            right.iter().map(move |right| integer::dot(&left, right))
        });
        Self::new(self.rows(), other.rows(), entries.collect())
    }
}
