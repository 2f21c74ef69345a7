//! Elimination modulo a prime of one digit.

use malachite_base::num::arithmetic::traits::{Mod, ModInverse};
use malachite_base::num::factorization::traits::IsPrime;
use multiversion::multiversion;

use super::int_matrix::{Entries, IntMatrix};
use super::product::{DIGIT_BITS, PRODUCTS_PER_WORD, dot};
use crate::Result;
use crate::control::poll_after;
use crate::number::Integer;

/// After this many unlucky primes, elimination over the integers takes over.
pub(super) const PRIMES_TO_TRY: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Prime(pub(super) i32);

/// The primes of one digit, largest first.
pub(super) fn primes() -> impl Iterator<Item = Prime> {
    (1_u32 << (DIGIT_BITS - 1)..1 << DIGIT_BITS)
        .rev()
        .filter(IsPrime::is_prime)
        .map(|prime| Prime(prime as i32))
}

impl Prime {
    #[inline(always)]
    pub(super) fn reduce(self, value: i64) -> i32 {
        value.rem_euclid(self.0.into()) as i32
    }

    #[inline(always)]
    pub(super) fn reduce_wide(self, value: i128) -> i32 {
        match i64::try_from(value) {
            Ok(word) => self.reduce(word),
            Err(_) => value.rem_euclid(self.0.into()) as i32,
        }
    }

    pub(super) fn reduce_big(self, value: &Integer) -> i32 {
        match i64::try_from(value) {
            Ok(word) => self.reduce(word),
            Err(_) => {
                i32::try_from(&value.mod_op(Integer::from(self.0))).expect("a residue is one digit")
            }
        }
    }

    #[inline(always)]
    pub(super) fn multiply(self, a: i32, b: i32) -> i32 {
        self.reduce(i64::from(a) * i64::from(b))
    }

    pub(super) fn inverse(self, residue: i32) -> i32 {
        (residue as u32).mod_inverse(self.0 as u32).expect("a non-zero residue has an inverse")
            as i32
    }

    fn reduce_row(self, matrix: &IntMatrix, row: usize) -> Vec<i64> {
        let span = row * matrix.cols()..(row + 1) * matrix.cols();
        match &matrix.entries {
            Entries::Words(words) => {
                words[span].iter().map(|&word| self.reduce(word).into()).collect()
            }
            Entries::Wide(words) => {
                words[span].iter().map(|&word| self.reduce_wide(word).into()).collect()
            }
            Entries::Big(entries) => {
                entries[span].iter().map(|entry| self.reduce_big(entry).into()).collect()
            }
        }
    }
}

/// A row of the matrix that was independent of the rows before it.
struct Step {
    row: usize,
    pivot: usize,
    /// The multiple of each earlier step that was taken off: a row of L.
    multipliers: Vec<i32>,
    /// What was left, scaled to 1 at the pivot: a row of U.
    reduced: Vec<i32>,
    diagonal: i32,
    diagonal_inverse: i32,
}

/// An LU factorisation modulo a prime, of any shape and rank.
///
/// Its pivots mark a submatrix that is non-singular modulo the prime, hence over the rationals:
/// its rank is a proven lower bound, and nothing more.
pub(super) struct Factorization {
    prime: Prime,
    steps: Vec<Step>,
}

/// Takes from `row` the multiple of each step that clears its pivot, and returns the multiples.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn eliminate(prime: Prime, steps: &[Step], row: &mut [i64]) -> Vec<i32> {
    let mut multipliers = Vec::with_capacity(steps.len());
    for batch in steps.chunks(PRODUCTS_PER_WORD) {
        for step in batch {
            let multiplier = prime.reduce(row[step.pivot]);
            multipliers.push(multiplier);
            if multiplier != 0 {
                for (entry, &digit) in row[step.pivot..].iter_mut().zip(&step.reduced[step.pivot..])
                {
                    *entry = entry.wrapping_sub(i64::from(multiplier).wrapping_mul(digit.into()));
                }
            }
        }
        for entry in row.iter_mut() {
            *entry = prime.reduce(*entry).into();
        }
    }
    multipliers
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn substitute(prime: Prime, steps: &[Step], rhs: &[i32]) -> Vec<i32> {
    let mut forward: Vec<i32> = Vec::with_capacity(steps.len());
    for step in steps {
        let rest = prime.reduce_wide(i128::from(rhs[step.row]) - dot(&step.multipliers, &forward));
        forward.push(prime.multiply(rest, step.diagonal_inverse));
    }
    let mut solution = vec![0; steps.len()];
    for (step, &value) in steps.iter().zip(&forward).rev() {
        let known = dot(&step.reduced[step.pivot..], &solution[step.pivot..]);
        solution[step.pivot] = prime.reduce_wide(i128::from(value) - known);
    }
    solution
}

impl Factorization {
    /// Factors the listed rows, stopping once the columns are all pivots.
    pub(super) fn new(
        matrix: &IntMatrix,
        rows: impl IntoIterator<Item = usize>,
        prime: Prime,
    ) -> Result<Self> {
        let mut steps: Vec<Step> = Vec::new();
        for row in rows {
            if steps.len() == matrix.cols() {
                break;
            }
            poll_after(matrix.cols() as u64 * (steps.len() as u64 + 16 + matrix.bits() / 64))?;
            let mut rest = prime.reduce_row(matrix, row);
            let multipliers = eliminate(prime, &steps, &mut rest);
            if let Some(pivot) = rest.iter().position(|&entry| entry != 0) {
                let diagonal = rest[pivot] as i32;
                let diagonal_inverse = prime.inverse(diagonal);
                let reduced = rest
                    .iter()
                    .map(|&entry| prime.multiply(entry as i32, diagonal_inverse))
                    .collect();
                steps.push(Step { row, pivot, multipliers, reduced, diagonal, diagonal_inverse });
            }
        }
        Ok(Self { prime, steps })
    }

    pub(super) fn prime(&self) -> Prime {
        self.prime
    }

    pub(super) fn rank(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn pivot_rows(&self) -> Vec<usize> {
        self.steps.iter().map(|step| step.row).collect()
    }

    pub(super) fn pivot_cols(&self) -> Vec<usize> {
        self.steps.iter().map(|step| step.pivot).collect()
    }

    /// Solves the system, which must be square and of full rank.
    pub(super) fn solve(&self, rhs: &[i32]) -> Vec<i32> {
        assert_eq!(rhs.len(), self.rank());
        substitute(self.prime, &self.steps, rhs)
    }

    /// The determinant of a square matrix of this size.
    pub(super) fn determinant(&self, size: usize) -> i32 {
        if self.rank() < size {
            return 0;
        }
        let sign = if super::bareiss::is_odd_permutation(self.pivot_cols()) { -1 } else { 1 };
        self.steps.iter().fold(sign, |product, step| self.prime.multiply(product, step.diagonal))
    }
}
