//! Evidence about column spans: a basis, and inverses that the checker only has to multiply.

use super::names::{ENTRIES, literal, name};
use super::{Certificate, entries, list};
use crate::linalg::IntMatrix;
use crate::number::Integer;
use crate::{Matrix, Rational, Result};

/// Independent columns, and the lines which show that they span the rest.
fn spanning(matrix: &Matrix, chosen: &[usize]) -> Result<(Matrix, String)> {
    let others = Vec::from_iter((0..matrix.cols()).filter(|col| !chosen.contains(col)));
    let basis = matrix.select_cols(chosen);
    let coordinates = basis.solve_matrix(&matrix.select_cols(&others))?;
    Ok((basis, format!("basis {}\ncoordinates {}", list(chosen), entries(&coordinates))))
}

/// The bases of rows and of columns, each in increasing order.
fn sorted_bases(matrix: &Matrix) -> Result<(Vec<usize>, Vec<usize>)> {
    let (mut rows, mut cols) = matrix.bases()?;
    rows.sort_unstable();
    cols.sort_unstable();
    Ok((rows, cols))
}

/// A certificate of the rank.
pub fn rank(matrix: &Matrix) -> Result<Certificate> {
    let name = name(matrix, None)?;
    let (rows, cols) = sorted_bases(matrix)?;
    let (basis, spans) = spanning(matrix, &cols)?;
    // The minor is not zero, so only finitely many primes fail.
    let mut primes = (1_i64 << 15..).filter(|&n| (2..=n.isqrt()).all(|factor| n % factor != 0));
    let attempt =
        |prime| Some((prime, inverse_modulo(&basis, &rows, matrix.denominator(), prime)?));
    let (prime, inverse) = primes.find_map(attempt).expect("there are infinitely many primes");
    let (rank, rows, inverse) = (cols.len(), list(rows), entries(&inverse));
    Certificate::new(&format!(
        "rank {name}= {rank}\n{spans}rows {rows}\nmodulo {prime}\ninverse {inverse}"
    ))
}

/// The inverse of some rows modulo a prime that does not divide `avoided`, by Gauss–Jordan.
fn inverse_modulo(basis: &Matrix, rows: &[usize], avoided: &Integer, prime: i64) -> Option<Matrix> {
    let residue = |value: &Integer| {
        Rational::integer(value % Integer::from(prime)).to_i64().map(|rest| rest.rem_euclid(prime))
    };
    residue(avoided).filter(|&rest| rest != 0)?;
    let (size, scale) = (rows.len(), residue(basis.denominator())?);
    let augmented = |(index, &row): (usize, &usize)| {
        let left = (0..size).map(|col| residue(&basis.numerators().get(row, col)));
        left.chain((0..size).map(|col| Some(if col == index { scale } else { 0 }))).collect()
    };
    let mut table: Vec<Vec<i64>> = rows.iter().enumerate().map(augmented).collect::<Option<_>>()?;
    for col in 0..size {
        let pivot = (col..size).find(|&row| table[row][col] != 0)?;
        table.swap(col, pivot);
        let reciprocal = (1..prime).find(|factor| factor * table[col][col] % prime == 1)?;
        let unit = Vec::from_iter(table[col].iter().map(|entry| entry * reciprocal % prime));
        for row in table.iter_mut().filter(|row| row[col] != 0) {
            let factor = prime - row[col];
            row.iter_mut()
                .zip(&unit)
                .for_each(|(entry, own)| *entry = (*entry + factor * own) % prime);
        }
        table[col] = unit;
    }
    let words = table.iter().flat_map(|row| &row[size..]).copied().collect();
    Some(IntMatrix::from_words(size, size, words).into())
}

/// The span of some scores, as the checker will see it.
pub(super) struct Span {
    pub(super) basis: Matrix,
    pub(super) inverse_gram: Matrix,
    pub(super) text: String,
}

impl Span {
    pub(super) fn new(scores: &Matrix) -> Result<Self> {
        let (basis, spans) = spanning(scores, &sorted_bases(scores)?.1)?;
        let gram = basis.transpose().times(&basis)?;
        let inverse_gram = gram.solve_matrix(&Matrix::identity(basis.cols())?)?;
        let text = format!("{spans}inverse_gram {}", entries(&inverse_gram));
        Ok(Self { basis, inverse_gram, text })
    }

    /// The coordinates of the projections of the columns.
    pub(super) fn coordinates(&self, points: &Matrix) -> Result<Matrix> {
        self.inverse_gram.times(&self.basis.transpose().times(points)?)
    }
}

/// A certificate of the orthogonal projection of each column of `points` on the span of `scores`.
pub fn project(scores: &Matrix, points: &Matrix) -> Result<Certificate> {
    let (f, x) = (name(scores, None)?, name(points, None)?);
    let value = literal(&scores.project_matrix(points)?);
    Certificate::new(&format!("project {f}{x}= {value}{}", Span::new(scores)?.text))
}

/// A certificate of the orthogonal projector on the span of `scores`.
pub fn projector(scores: &Matrix) -> Result<Certificate> {
    ENTRIES.check_product([scores.rows(); 2])?;
    let (f, value) = (name(scores, None)?, name(&scores.projector()?, None)?);
    Certificate::new(&format!("projector {f}= {value}{}", Span::new(scores)?.text))
}
