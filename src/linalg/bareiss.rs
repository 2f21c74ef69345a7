//! Fraction-free Gauss–Jordan elimination (Bareiss 1968): the fallback that needs no luck.

use super::{IntMatrix, Matrix};
use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

/// A matrix in reduced row echelon form, up to a common factor.
pub(super) struct Elimination {
    /// The original index of the row that holds each pivot.
    pub(super) pivot_rows: Vec<usize>,
    /// Increasing.
    pub(super) pivot_cols: Vec<usize>,
    /// The last pivot, which is the minor on the pivot rows and columns, in their order.
    pub(super) minor: Integer,
    rows: Vec<Vec<Integer>>,
    cols: usize,
}

/// One fraction-free step: `row ← (pivot · row − row[col] · pivot_row) / previous`.
fn clear_column(
    row: &mut [Integer],
    pivot_row: &[Integer],
    col: usize,
    previous: &Integer,
) -> Result<()> {
    let factor = -&row[col];
    let pivot = &pivot_row[col];
    if factor == 0 && pivot == previous {
        return poll_after(16);
    }
    for (entry, other) in itertools::zip_eq(row, pivot_row) {
        *entry *= pivot;
        integer::add_product(entry, &factor, other);
        poll_after(integer::cost(entry))?;
        if *entry != 0 {
            *entry = integer::div_exact(entry, previous);
        }
    }
    Ok(())
}

pub(super) fn is_odd_permutation(mut images: Vec<usize>) -> bool {
    let mut odd = false;
    for place in 0..images.len() {
        while images[place] != place {
            let target = images[place];
            images.swap(place, target);
            odd = !odd;
        }
    }
    odd
}

impl Elimination {
    pub(super) fn new(matrix: &IntMatrix) -> Result<Self> {
        let mut rows: Vec<Vec<Integer>> = (0..matrix.rows()).map(|row| matrix.row(row)).collect();
        let mut origins = Vec::from_iter(0..matrix.rows());
        let mut pivot_cols = Vec::new();
        let mut minor = integer::ONE;
        for col in 0..matrix.cols() {
            let rank = pivot_cols.len();
            let Some(found) = (rank..rows.len()).find(|&row| rows[row][col] != 0) else { continue };
            rows.swap(rank, found);
            origins.swap(rank, found);
            let pivot_row = std::mem::take(&mut rows[rank]);
            for row in rows.iter_mut().filter(|row| !row.is_empty()) {
                clear_column(row, &pivot_row, col, &minor)?;
            }
            minor = pivot_row[col].clone();
            rows[rank] = pivot_row;
            pivot_cols.push(col);
        }
        rows.truncate(pivot_cols.len());
        origins.truncate(pivot_cols.len());
        Ok(Self { pivot_rows: origins, pivot_cols, minor, rows, cols: matrix.cols() })
    }

    /// The non-zero rows of the reduced row echelon form.
    pub(super) fn into_reduced(self) -> Result<Matrix> {
        Matrix::try_from_integers(
            IntMatrix::new(self.rows.len(), self.cols, self.rows.concat()),
            self.minor,
        )
    }
}

pub(super) fn determinant(matrix: &IntMatrix) -> Result<Integer> {
    let Elimination { pivot_rows, minor, .. } = Elimination::new(matrix)?;
    Ok(if pivot_rows.len() < matrix.rows() {
        integer::ZERO
    } else if is_odd_permutation(pivot_rows) {
        -minor
    } else {
        minor
    })
}

/// A⁻¹B, or `None` if the square matrix A is singular.
pub(super) fn solve(a: &IntMatrix, b: &IntMatrix) -> Result<Option<Matrix>> {
    let size = a.rows();
    let entry = |row, col| if col < size { a.get(row, col) } else { b.get(row, col - size) };
    let Elimination { pivot_cols, minor, rows, .. } =
        Elimination::new(&IntMatrix::try_from_fn(size, size + b.cols(), entry)?)?;
    if !pivot_cols.into_iter().eq(0..size) {
        return Ok(None);
    }
    let numerators = rows.into_iter().flat_map(|row| row.into_iter().skip(size));
    Matrix::try_from_integers(IntMatrix::collect(size, b.cols(), numerators)?, minor).map(Some)
}
