//! Multiples, common divisors and combinations of the rows of an integer matrix.

use std::borrow::Cow;

use super::divisor::Divisor;
use super::int_matrix::{Entries, IntMatrix};
use crate::control::poll_after;
use crate::number::{Integer, integer};
use crate::{Result, limits};

impl IntMatrix {
    /// Refuses a factor that would make the entries too long to hold.
    pub(super) fn check_factor(&self, factor: &Integer) -> Result<()> {
        let added_bits = integer::bits(factor).saturating_sub(64) as usize;
        let count = if added_bits == 0 { 0 } else { self.count_nonzero() };
        limits::MATRIX_BITS.check_product([count, added_bits])
    }

    pub(super) fn scaled(&self, factor: &Integer) -> Result<Self> {
        match (&self.entries, i64::try_from(factor)) {
            (_, Ok(0)) => Self::from_word_fn(self.rows(), self.cols(), |_, _| 0),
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
            Entries::Wide(_) | Entries::Big(_) => return self.gcd_of_long_entries(seed),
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

    fn gcd_of_long_entries(&self, seed: &Integer) -> Result<Integer> {
        if let Some(exponent) = integer::exact_log(seed) {
            let zeros = match &self.entries {
                Entries::Wide(words) => {
                    Some(words.iter().fold(0, |all, word| all | word).trailing_zeros().into())
                }
                _ => self.all_entries().filter_map(|entry| entry.trailing_zeros()).min(),
            };
            return Ok(integer::ONE << zeros.map_or(exponent, |zeros| zeros.min(exponent)));
        }
        let mut divisor = integer::gcd([seed]);
        for entry in self.all_entries() {
            if divisor == 1 {
                break;
            }
            poll_after(integer::cost(&entry))?;
            divisor = integer::gcd([&divisor, &entry]);
        }
        Ok(divisor)
    }

    fn all_entries(&self) -> impl Iterator<Item = Cow<'_, Integer>> {
        (0..self.rows() * self.cols()).map(|at| self.entry(at))
    }

    /// `self` · `factor` + `other` · `other_factor`, for matrices of one shape.
    pub(super) fn combined(
        &self,
        factor: &Integer,
        other: &Self,
        other_factor: &Integer,
    ) -> Result<Self> {
        self.check_factor(factor)?;
        other.check_factor(other_factor)?;
        Self::par_from_fn(self.rows(), self.cols(), |row, col| {
            let at = row * self.cols() + col;
            let mut total = self.entry(at).into_owned();
            total *= factor;
            integer::add_product(&mut total, &other.entry(at), other_factor);
            total
        })
    }

    /// Every entry divided by a positive common divisor.
    pub(super) fn divided(mut self, divisor: &Integer) -> Result<Self> {
        let [rows, cols] = [self.rows(), self.cols()];
        if let (Entries::Words(words), Some(small)) = (&mut self.entries, Divisor::new(divisor)) {
            poll_after(words.len() as u64)?;
            words.iter_mut().for_each(|word| *word = small.quotient(*word));
            return Ok(Self::from_words(rows, cols, std::mem::take(words)));
        }
        let shift = integer::exact_log(divisor);
        if let (Entries::Wide(words), Some(shift)) = (&mut self.entries, shift) {
            words.iter_mut().for_each(|word| *word >>= shift);
            return Ok(Self::from_wide(rows, cols, std::mem::take(words)));
        }
        let entries = self.into_entries().into_iter();
        if let Some(shift) = shift {
            return Ok(Self::new(rows, cols, entries.map(|entry| entry >> shift).collect()));
        }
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
                    _ => integer::add_product(total, weight, &self.entry(at)),
                }
            }
        }
        totals
    }
}
