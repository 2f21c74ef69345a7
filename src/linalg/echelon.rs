//! Rank and reduced row echelon form: guessed modulo a prime, then confirmed on every row.

use itertools::Itertools;
use rayon::prelude::*;

use super::bareiss::Elimination;
use super::modular::{self, Factorization, PRIMES_TO_TRY, Prime};
use super::product::BLOCK_ROWS;
use super::{IntMatrix, Matrix, regular};
use crate::Result;
use crate::control::poll;

/// A rank factorisation: `A[:, free] = A[:, pivot_cols] · dependence`.
#[derive(Debug)]
pub(crate) struct Echelon {
    /// Rows that are a basis of the row space.
    pub(crate) pivot_rows: Vec<usize>,
    /// The first columns that are a basis of the column space, in increasing order.
    pub(crate) pivot_cols: Vec<usize>,
    pub(super) free_cols: Vec<usize>,
    /// The reduced row echelon form, without its pivot columns.
    pub(super) dependence: Matrix,
}

fn other_columns(matrix: &IntMatrix, sorted: &[usize]) -> Vec<usize> {
    (0..matrix.cols()).filter(|col| sorted.binary_search(col).is_err()).collect()
}

impl Echelon {
    pub(crate) fn new(matrix: &IntMatrix) -> Result<Self> {
        if matrix.rows().max(matrix.cols()) <= 6 {
            return Self::by_elimination(matrix);
        }
        // A few scattered rows of a tall matrix nearly always have its whole rank.
        let sample_size = 2 * matrix.cols() + 16;
        let sample = (matrix.rows() > 2 * sample_size).then(|| {
            let mut random = fastrand::Rng::with_seed(0);
            (0..sample_size).map(|_| random.usize(..matrix.rows())).collect_vec()
        });
        let all_rows = std::iter::repeat_n(Vec::from_iter(0..matrix.rows()), PRIMES_TO_TRY);
        for (rows, prime) in sample.into_iter().chain(all_rows).zip(modular::primes()) {
            if let Some(echelon) = Self::by_residues(matrix, rows, prime)? {
                return Ok(echelon);
            }
        }
        Self::by_elimination(matrix)
    }

    fn by_elimination(matrix: &IntMatrix) -> Result<Self> {
        let elimination = Elimination::new(matrix)?;
        let pivot_rows = elimination.pivot_rows.clone();
        let pivot_cols = elimination.pivot_cols.clone();
        let free_cols = other_columns(matrix, &pivot_cols);
        let dependence = elimination.into_reduced()?.select_cols(&free_cols);
        Ok(Self { pivot_rows, pivot_cols, free_cols, dependence })
    }

    /// `None` if these rows or this prime hid part of the matrix.
    pub(super) fn by_residues(
        matrix: &IntMatrix,
        rows: Vec<usize>,
        prime: Prime,
    ) -> Result<Option<Self>> {
        let factors = Factorization::new(matrix, rows, prime)?;
        let pivot_rows = factors.pivot_rows();
        let pivot_cols = factors.pivot_cols().into_iter().sorted().collect_vec();
        let free_cols = other_columns(matrix, &pivot_cols);
        let free = matrix.select(&pivot_rows, &free_cols);
        let dependence = if free_cols.is_empty() {
            free.into()
        } else {
            let pivots = matrix.select(&pivot_rows, &pivot_cols);
            regular::known_regular(regular::solve(&pivots, &free, &|_| Ok(false))?)?
        };
        let guess = Self { pivot_rows, pivot_cols, free_cols, dependence };
        Ok((guess.pivots_come_first() && guess.holds_on_every_row(matrix)?).then_some(guess))
    }

    /// Whether each free column depends on earlier columns only, which makes the form unique.
    fn pivots_come_first(&self) -> bool {
        self.pivot_cols.iter().enumerate().all(|(row, pivot)| {
            let earlier = self.free_cols.partition_point(|free| free < pivot);
            (0..earlier).all(|col| self.dependence.numerators().get(row, col) == 0)
        })
    }

    fn holds_on_every_row(&self, matrix: &IntMatrix) -> Result<bool> {
        if self.free_cols.is_empty() {
            return Ok(true);
        }
        let dependence = self.dependence.numerators().transpose();
        let holds_on = |rows: &[usize]| {
            poll()?;
            let rebuilt = matrix.select(rows, &self.pivot_cols).times_transposed(&dependence)?;
            Ok(rebuilt
                == matrix.select(rows, &self.free_cols).scaled(self.dependence.denominator())?)
        };
        let rows = Vec::from_iter(0..matrix.rows());
        let failure =
            rows.par_chunks(BLOCK_ROWS).map(holds_on).find_any(|holds| *holds != Ok(true));
        failure.unwrap_or(Ok(true))
    }
}

impl IntMatrix {
    /// Rows and columns that are bases of the row and column spaces.
    pub(crate) fn bases(&self) -> Result<(Vec<usize>, Vec<usize>)> {
        // On the tall side there are fewer dependent columns to confirm.
        if self.rows() >= self.cols() {
            let echelon = Echelon::new(self)?;
            Ok((echelon.pivot_rows, echelon.pivot_cols))
        } else {
            let echelon = Echelon::new(&self.transpose())?;
            Ok((echelon.pivot_cols, echelon.pivot_rows))
        }
    }
}
