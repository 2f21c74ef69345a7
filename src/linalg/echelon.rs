//! Rank and reduced row echelon form: guessed modulo a prime, then confirmed on every row.

use itertools::Itertools;
use rayon::prelude::*;

use super::bareiss::Elimination;
use super::modular::{self, Factorization, Prime};
use super::product::BLOCK_ROWS;
use super::{IntMatrix, Matrix};

/// After this many unlucky primes, elimination over the integers takes over.
pub(super) const PRIMES_TO_TRY: usize = 3;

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
    pub(crate) fn new(matrix: &IntMatrix) -> Self {
        let guesses = || {
            // A few scattered rows of a tall matrix nearly always have its whole rank.
            let sample_size = 2 * matrix.cols() + 16;
            let sample = (matrix.rows() > 2 * sample_size).then(|| {
                let mut random = fastrand::Rng::with_seed(0);
                (0..sample_size).map(|_| random.usize(..matrix.rows())).collect_vec()
            });
            let all_rows = std::iter::repeat_n(Vec::from_iter(0..matrix.rows()), PRIMES_TO_TRY);
            let mut attempts = sample.into_iter().chain(all_rows).zip(modular::primes());
            attempts.find_map(|(rows, prime)| Self::by_residues(matrix, rows, prime))
        };
        let is_tiny = matrix.rows().max(matrix.cols()) <= 6;
        if is_tiny { None } else { guesses() }.unwrap_or_else(|| Self::by_elimination(matrix))
    }

    pub(super) fn by_elimination(matrix: &IntMatrix) -> Self {
        let elimination = Elimination::new(matrix);
        let (pivot_rows, pivot_cols) =
            (elimination.pivot_rows.clone(), elimination.pivot_cols.clone());
        let free_cols = other_columns(matrix, &pivot_cols);
        let dependence = elimination.into_reduced().select_cols(&free_cols);
        Self { pivot_rows, pivot_cols, free_cols, dependence }
    }

    /// `None` if these rows or this prime hid part of the matrix.
    pub(super) fn by_residues(matrix: &IntMatrix, rows: Vec<usize>, prime: Prime) -> Option<Self> {
        let factors = Factorization::new(matrix, rows, prime);
        let pivot_rows = factors.pivot_rows();
        let pivot_cols = factors.pivot_cols().into_iter().sorted().collect_vec();
        let free_cols = other_columns(matrix, &pivot_cols);
        let dependence = if free_cols.is_empty() {
            Matrix::from_integers(matrix.select(&pivot_rows, &[]), 1.into())
        } else {
            matrix
                .select(&pivot_rows, &pivot_cols)
                .solve_square(&matrix.select(&pivot_rows, &free_cols))?
        };
        let guess = Self { pivot_rows, pivot_cols, free_cols, dependence };
        (guess.pivots_come_first() && guess.holds_on_every_row(matrix)).then_some(guess)
    }

    /// Whether each free column depends on earlier columns only, which makes the form unique.
    fn pivots_come_first(&self) -> bool {
        self.pivot_cols.iter().enumerate().all(|(row, pivot)| {
            let earlier = self.free_cols.partition_point(|free| free < pivot);
            (0..earlier).all(|col| self.dependence.numerators().get(row, col) == 0)
        })
    }

    fn holds_on_every_row(&self, matrix: &IntMatrix) -> bool {
        let dependence = self.dependence.numerators().transpose();
        let rows = Vec::from_iter(0..matrix.rows());
        self.free_cols.is_empty()
            || rows.par_chunks(BLOCK_ROWS).all(|rows| {
                let rebuilt = matrix.select(rows, &self.pivot_cols).times_transposed(&dependence);
                rebuilt
                    == matrix.select(rows, &self.free_cols).scaled(self.dependence.denominator())
            })
    }
}

impl IntMatrix {
    /// Rows and columns that are bases of the row and column spaces.
    pub(crate) fn bases(&self) -> (Vec<usize>, Vec<usize>) {
        // On the tall side there are fewer dependent columns to confirm.
        if self.rows() >= self.cols() {
            let echelon = Echelon::new(self);
            (echelon.pivot_rows, echelon.pivot_cols)
        } else {
            let echelon = Echelon::new(&self.transpose());
            (echelon.pivot_cols, echelon.pivot_rows)
        }
    }
}
