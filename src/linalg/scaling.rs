//! Multiples, common divisors and combinations of the rows of an integer matrix.

use super::divisor::Divisor;
use super::int_matrix::{Entries, IntMatrix};
use crate::control::poll_after;
use crate::number::{Integer, integer};
use crate::{Result, limits};

impl IntMatrix {
    /// Refuses a factor that would make the entries too long to hold.
    pub(super) fn check_factor(&self, factor: &Integer) -> Result<()> {
        let added_bits = integer::bits(factor).saturating_sub(64) as usize;
        let count = match &self.entries {
            _ if added_bits == 0 => 0,
            Entries::Words(words) => words.iter().filter(|&&word| word != 0).count(),
            Entries::Big(entries) => entries.iter().filter(|entry| **entry != 0).count(),
        };
        limits::MATRIX_BITS.check_product([count, added_bits])
    }

    pub(super) fn scaled(&self, factor: &Integer) -> Result<Self> {
        match (&self.entries, i64::try_from(factor)) {
            (Entries::Words(words), Ok(small)) if self.bits() + integer::bits(factor) < 64 => {
                let cols = self.cols();
                Self::from_word_fn(self.rows(), cols, |row, col| words[row * cols + col] * small)
            }
            _ => {
                Self::try_from_fn(self.rows(), self.cols(), |row, col| self.get(row, col) * factor)
            }
        }
    }

    /// The greatest common divisor of `seed` and every entry.
    pub(super) fn gcd_with(&self, seed: &Integer) -> Result<Integer> {
        let words = match &self.entries {
            Entries::Big(entries) => return integer::try_gcd([seed].into_iter().chain(entries)),
            Entries::Words(words) => words,
        };
        let mut divisor = integer::gcd([seed]);
        let mut words = words.iter().filter(|&&word| word != 0);
        while divisor != 1 {
            let small = Divisor::new(&divisor);
            let is_multiple = |word: i64| small.is_some_and(|small| small.divides(word));
            let Some(&word) = words.find(|&&word| !is_multiple(word)) else { break };
            divisor = integer::gcd([&divisor, &word.into()]);
        }
        Ok(divisor)
    }

    /// Every entry divided by a positive common divisor.
    pub(super) fn divided(mut self, divisor: &Integer) -> Result<Self> {
        let [rows, cols] = [self.rows(), self.cols()];
        if let (Entries::Words(words), Some(small)) = (&mut self.entries, Divisor::new(divisor)) {
            poll_after(words.len() as u64)?;
            words.iter_mut().for_each(|word| *word = small.quotient(*word));
            return Ok(Self::from_words(rows, cols, std::mem::take(words)));
        }
        let entries = self.into_entries().into_iter();
        Self::collect(rows, cols, entries.map(|entry| integer::div_exact(&entry, divisor)))
    }

    /// Each row divided by its greatest common divisor, and those divisors (1 for a zero row).
    pub(super) fn primitive_rows(&self) -> Result<(Self, Vec<Integer>)> {
        let divisor = |row| {
            poll_after(8 * self.cols() as u64)?;
            Ok(integer::try_gcd(&self.row(row))?.max(integer::ONE))
        };
        let divisors = (0..self.rows()).map(divisor).collect::<Result<Vec<Integer>>>()?;
        if divisors.iter().all(|divisor| *divisor == 1) {
            return Ok((self.clone(), divisors));
        }
        let entry = |row, col| integer::div_exact(&self.get(row, col), &divisors[row]);
        Ok((Self::try_from_fn(self.rows(), self.cols(), entry)?, divisors))
    }

    /// Σ weight · row, over the `(row, weight)` terms.
    pub(crate) fn combine_rows(&self, terms: &[(usize, Integer)]) -> Vec<Integer> {
        let weight_bits = terms.iter().map(|(_, weight)| integer::bits(weight)).max().unwrap_or(0);
        let terms_bits = u64::from(usize::BITS - terms.len().leading_zeros());
        let terms = terms.iter().filter(|(_, weight)| *weight != 0);
        if let Entries::Words(words) = &self.entries
            && self.bits() + weight_bits + terms_bits < 128
        {
            let mut totals = vec![0_i128; self.cols()];
            for (row, weight) in terms {
                let weight = i128::try_from(weight).expect("the weight has fewer than 128 bits");
                for (total, &word) in totals.iter_mut().zip(&words[self.row_span(*row)]) {
                    *total = total.wrapping_add(weight.wrapping_mul(word.into()));
                }
            }
            return totals.into_iter().map(Integer::from).collect();
        }
        let mut totals = vec![integer::ZERO; self.cols()];
        for (row, weight) in terms {
            for (total, at) in totals.iter_mut().zip(self.row_span(*row)) {
                match &self.entries {
                    Entries::Words(words) if words[at] == 0 => {}
                    Entries::Words(words) => integer::add_product(total, weight, &words[at].into()),
                    Entries::Big(entries) => integer::add_product(total, weight, &entries[at]),
                }
            }
        }
        totals
    }
}
