//! Exact products of integer matrices.
//!
//! Entries are cut into short signed digits, so that the inner loop is a vectorised dot product
//! of 32-bit words whatever the size of the entries. Large products go [by slices](super::sliced).

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::int_matrix::{Entries, IntMatrix};
use super::sliced::slices_pay;
use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

/// Digits and residues are below 2^`DIGIT_BITS` in magnitude.
pub(super) const DIGIT_BITS: u64 = 26;
/// This many products of two digits, and one digit more, add up within an `i64`.
pub(super) const PRODUCTS_PER_WORD: usize = 2047;
pub(super) const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;
/// The rows that one thread multiplies at a time.
pub(super) const BLOCK_ROWS: usize = 256;
/// The same, when it is the rows that are summed over.
const BAND_ROWS: usize = 512;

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

/// The lowest digit of a magnitude, with a sign.
fn signed_digit(magnitude: u64, is_negative: bool) -> i32 {
    let digit = (magnitude & DIGIT_MASK) as i32;
    if is_negative { digit.wrapping_neg() } else { digit }
}

impl Digits {
    pub(super) fn new(matrix: &IntMatrix) -> Self {
        Self::of_rows(matrix, 0..matrix.rows())
    }

    pub(super) fn places(&self) -> usize {
        self.places
    }

    /// The digits of one entry, from the lowest.
    pub(super) fn of_entry(&self, row: usize, col: usize) -> impl Iterator<Item = i32> {
        (0..self.places).map(move |place| self.place(row, place)[col])
    }

    /// The product with a vector of single digits: for each row, a sum for each place.
    pub(super) fn apply(&self, vector: &[i32]) -> Vec<i128> {
        assert_eq!(self.cols, vector.len());
        place_products(self, vector)
    }

    fn of_rows(matrix: &IntMatrix, rows: Range<usize>) -> Self {
        let (first, cols) = (rows.start, matrix.cols());
        Self::gather(matrix, rows.len(), cols, |row, col| (first + row) * cols + col)
    }

    /// The transpose of a band of rows.
    fn of_columns(matrix: &IntMatrix, rows: Range<usize>) -> Self {
        let (first, cols) = (rows.start, matrix.cols());
        Self::gather(matrix, cols, rows.len(), |row, col| (first + col) * cols + row)
    }

    /// The entries of the matrix at `position(row, col)`.
    fn gather(
        matrix: &IntMatrix,
        rows: usize,
        cols: usize,
        position: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let places = places(matrix);
        let mut digits = vec![0; rows * places * cols];
        for (row, of_row) in digits.chunks_mut((places * cols).max(1)).enumerate() {
            match &matrix.entries {
                Entries::Words(words) => {
                    for (of_place, place) in of_row.chunks_mut(cols).zip(0..) {
                        for (col, digit) in of_place.iter_mut().enumerate() {
                            let word = words[position(row, col)];
                            *digit =
                                signed_digit(word.unsigned_abs() >> (place * DIGIT_BITS), word < 0);
                        }
                    }
                }
                Entries::Wide(words) => {
                    for (of_place, place) in of_row.chunks_mut(cols).zip(0..) {
                        for (col, digit) in of_place.iter_mut().enumerate() {
                            let word = words[position(row, col)];
                            let kept = word.unsigned_abs() >> (place * DIGIT_BITS);
                            *digit = signed_digit(kept as u64, word < 0);
                        }
                    }
                }
                Entries::Big(entries) => {
                    for col in 0..cols {
                        let entry = &entries[position(row, col)];
                        for (digit, place) in of_row[col..].iter_mut().step_by(cols).zip(0..) {
                            let kept = integer::word_from(entry, place * DIGIT_BITS);
                            *digit = signed_digit(kept, *entry < 0);
                        }
                    }
                }
            }
        }
        Self { rows, cols, places, digits }
    }

    #[inline(always)]
    fn place(&self, row: usize, place: usize) -> &[i32] {
        &self.digits[(row * self.places + place) * self.cols..][..self.cols]
    }

    /// `self` times the transpose of `other`.
    pub(super) fn times_transposed(&self, other: &Self) -> Result<IntMatrix> {
        assert_eq!(self.cols, other.cols);
        if self.places == 1 && other.places == 1 && self.cols <= PRODUCTS_PER_WORD {
            return Ok(IntMatrix::from_words(self.rows, other.rows, word_products(self, other)?));
        }
        Ok(IntMatrix::new(self.rows, other.rows, carried_products(self, other)?))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn place_products(left: &Digits, vector: &[i32]) -> Vec<i128> {
    let mut sums = Vec::with_capacity(left.rows * left.places);
    for of_place in left.digits.chunks(left.cols.max(1)) {
        sums.push(dot(of_place, vector));
    }
    sums
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn word_products(left: &Digits, right: &Digits) -> Result<Vec<i64>> {
    let mut words = Vec::with_capacity(left.rows * right.rows);
    for row in 0..left.rows {
        poll_after((right.digits.len() + right.rows) as u64)?;
        for col in 0..right.rows {
            words.push(dot(left.place(row, 0), right.place(col, 0)) as i64);
        }
    }
    Ok(words)
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn carried_products(left: &Digits, right: &Digits) -> Result<Vec<Integer>> {
    let mut entries: Vec<Integer> = Vec::with_capacity(left.rows * right.rows);
    let mut sums = vec![0_i128; left.places + right.places - 1];
    for row in 0..left.rows {
        for col in 0..right.rows {
            if col < row && std::ptr::eq(left, right) {
                entries.push(entries[col * right.rows + row].clone());
                continue;
            }
            poll_after((left.places * right.places * (left.cols + 8)) as u64)?;
            sums.fill(0);
            for a in 0..left.places {
                for b in 0..right.places {
                    sums[a + b] += dot(left.place(row, a), right.place(col, b));
                }
            }
            entries.push(integer::from_places::<DIGIT_BITS>(&sums));
        }
    }
    Ok(entries)
}

/// Digits pay while each dot product is long, and quadratic multiplication is still best.
fn digits_pay(left: &IntMatrix, right: &IntMatrix, length: usize) -> bool {
    let (shorter, longer) = (places(left).min(places(right)), places(left).max(places(right)));
    longer <= 2 || (length >= 16 && shorter <= 12)
}

impl IntMatrix {
    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        self.times_transposed(&other.transpose())
    }

    /// `self` times the transpose of `other`: every row of one against every row of the other.
    pub(crate) fn times_transposed(&self, other: &Self) -> Result<Self> {
        assert_eq!(self.cols(), other.cols());
        if places(self).max(places(other)) > 1 && slices_pay(self, other) {
            self.product_by_slices(other)
        } else if digits_pay(self, other, self.cols()) {
            self.product_by_digits(other)
        } else {
            self.product_by_entries(other)
        }
    }

    /// The transpose of `self` times each of the others, a band of rows at a time, so that tall
    /// matrices are never copied whole.
    pub(crate) fn transposed_times<const N: usize>(&self, others: [&Self; N]) -> Result<[Self; N]> {
        Ok(self.transposed_products(&others)?.try_into().expect("there is one product for each"))
    }

    fn transposed_products(&self, others: &[&Self]) -> Result<Vec<Self>> {
        assert!(others.iter().all(|other| other.rows() == self.rows()));
        if self.rows() == 0 || !others.iter().all(|other| digits_pay(self, other, self.rows())) {
            let transposed = self.transpose();
            return others.iter().map(|other| transposed.times(other)).collect();
        }
        let band = |start: usize| {
            let rows = start..self.rows().min(start + BAND_ROWS);
            let left = Digits::of_columns(self, rows.clone());
            let product = |&other: &&Self| {
                let right =
                    (!std::ptr::eq(self, other)).then(|| Digits::of_columns(other, rows.clone()));
                Ok(left.times_transposed(right.as_ref().unwrap_or(&left))?.into_entries())
            };
            others.iter().map(product).collect::<Result<Vec<_>>>()
        };
        let add = |mut totals: Vec<Vec<Integer>>, parts: Vec<Vec<Integer>>| {
            let entries = totals.iter_mut().flatten().zip(parts.into_iter().flatten());
            entries.for_each(|(total, part)| *total += part);
            Ok(totals)
        };
        let bands = (0..self.rows()).into_par_iter().step_by(BAND_ROWS).map(band);
        let totals = bands.try_reduce_with(add).expect("there is a row")?;
        let shaped = |(total, other): (_, &&Self)| Self::new(self.cols(), other.cols(), total);
        Ok(totals.into_iter().zip(others).map(shaped).collect())
    }

    pub(super) fn product_by_digits(&self, other: &Self) -> Result<Self> {
        let right = Digits::new(other);
        let block = |rows: Range<usize>| Digits::of_rows(self, rows).times_transposed(&right);
        let steps_per_row = right.digits.len() * places(self);
        let block_rows = ((1 << 22) / steps_per_row.max(1)).clamp(1, BLOCK_ROWS);
        if self.rows() <= block_rows {
            return block(0..self.rows());
        }
        let starts = (0..self.rows()).into_par_iter().step_by(block_rows);
        let blocks = starts.map(|start| block(start..self.rows().min(start + block_rows)));
        Ok(Self::stack(blocks.collect::<Result<_>>()?, other.rows()))
    }

    pub(super) fn product_by_entries(&self, other: &Self) -> Result<Self> {
        let right: Vec<Vec<Integer>> = (0..other.rows()).map(|row| other.row(row)).collect();
        let cost = self.bits() + other.bits() + 64;
        let mut entries = Vec::with_capacity(self.rows() * other.rows());
        for left in (0..self.rows()).map(|row| self.row(row)) {
            for right in &right {
                let mut total = integer::ZERO;
                for (a, b) in left.iter().zip(right) {
                    poll_after(cost)?;
                    integer::add_product(&mut total, a, b);
                }
                entries.push(total);
            }
        }
        Ok(Self::new(self.rows(), other.rows(), entries))
    }
}
