//! Between exact matrices and doubles, without a fraction for each entry.

use super::doubles::Doubles;
use super::int_matrix::{Entries, IntMatrix};
use super::matrix::Matrix;
use crate::number::{Integer, integer};
use crate::{Result, control, limits};

/// Integers of up to this length stay normal doubles when the largest is scaled to 1.
const MOST_BITS: u64 = 900;

/// A finite double as an odd integer, or zero, and the exponent of the power of two that it is times.
#[inline]
fn odd_part(value: f64) -> (i64, i32) {
    let biased = (value.to_bits() >> 52 & 0x7ff) as i32;
    let magnitude = (value.to_bits() & ((1 << 52) - 1)) as i64 | i64::from(biased > 0) << 52;
    if magnitude == 0 {
        return (0, 0);
    }
    let zeros = magnitude.trailing_zeros();
    let odd = magnitude >> zeros;
    (if value < 0.0 { -odd } else { odd }, biased.max(1) - 1075 + zeros as i32)
}

impl Matrix {
    /// The matrix with the exact values of these finite doubles, listed by rows.
    pub(crate) fn of_doubles(rows: usize, cols: usize, values: &[f64]) -> Result<Self> {
        Self::check_size(rows, cols)?;
        control::poll()?;
        let mut places = 0;
        let mut largest = 0.0_f64;
        for &value in values {
            assert!(value.is_finite());
            places = places.max(-odd_part(value).1);
            largest = largest.max(value.abs());
        }
        limits::MATRIX_BITS.check_product([values.len(), places as usize + 1])?;
        let (odd, exponent) = odd_part(largest);
        let bits = (i64::BITS - odd.leading_zeros()) as i32 + exponent + places;
        let parts = values.iter().map(|&value| odd_part(value));
        let parts =
            parts.map(|(odd, exponent)| (odd, if odd == 0 { 0 } else { exponent + places }));
        let numerators = if bits < 64 {
            IntMatrix::from_words(rows, cols, parts.map(|(odd, shift)| odd << shift).collect())
        } else if bits < 128 {
            let words = parts.map(|(odd, shift)| i128::from(odd) << shift);
            IntMatrix::from_wide(rows, cols, words.collect())
        } else {
            IntMatrix::collect(rows, cols, parts.map(|(odd, shift)| Integer::from(odd) << shift))?
        };
        Self::try_from_integers(numerators, integer::ONE << places)
    }
}

impl IntMatrix {
    /// The entries to within two ULPs, unless there are none or they are too long.
    pub(crate) fn to_doubles(&self) -> Option<Doubles> {
        if self.rows() * self.cols() == 0 || self.bits() > MOST_BITS {
            return None;
        }
        let entries = match &self.entries {
            Entries::Wide(words) => words.iter().map(|&word| word as f64).collect(),
            _ => self.approximate(&integer::ONE),
        };
        Some(Doubles::new(self.cols(), entries))
    }
}
