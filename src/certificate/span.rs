//! Evidence about column spans: a basis, and inverses that the checker only has to multiply.

use super::names::{ENTRIES, literal, name};
use super::text::{Certificate, entries, list};
use crate::linalg::IntMatrix;
use crate::number::Integer;
use crate::{Error, Matrix, Rational, Result, control};

/// Independent columns, and the lines which show that they span the rest.
fn spanning(matrix: &Matrix, chosen: &[usize]) -> Result<(Matrix, String)> {
    let others = Vec::from_iter((0..matrix.cols()).filter(|col| !chosen.contains(col)));
    let basis = matrix.select_cols(chosen);
    let coordinates =
        basis.solve_matrix(&matrix.select_cols(&others)).map_err(|error| match error {
            Error::NoSolution => Error::Bug("a basis does not span its matrix".into()),
            error => error,
        })?;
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
    let (prime, inverse) = loop {
        let prime = primes.next().expect("there are infinitely many primes");
        if residue(matrix.denominator(), prime) != 0
            && let Some(inverse) = inverse_modulo(&basis, &rows, prime)?
        {
            break (prime, inverse);
        }
    };
    Certificate::new(&format!(
        "rank {name}= {}\n{spans}rows {}\nmodulo {prime}\ninverse {}",
        cols.len(),
        list(rows),
        entries(&inverse)
    ))
}

fn residue(value: &Integer, prime: i64) -> i64 {
    let rest = Rational::integer(value % Integer::from(prime)).to_i64();
    rest.expect("a remainder is less than its divisor").rem_euclid(prime)
}

/// The inverse of some rows modulo a prime, by Gauss–Jordan; `None` if they are singular there.
fn inverse_modulo(basis: &Matrix, rows: &[usize], prime: i64) -> Result<Option<Matrix>> {
    let size = rows.len();
    let scale = residue(basis.denominator(), prime);
    let augmented = |(index, &row): (usize, &usize)| {
        control::poll()?;
        let left = (0..size).map(|col| residue(&basis.numerators().get(row, col), prime));
        Ok(left.chain((0..size).map(|col| if col == index { scale } else { 0 })).collect())
    };
    let mut table: Vec<Vec<i64>> = rows.iter().enumerate().map(augmented).collect::<Result<_>>()?;
    for col in 0..size {
        control::poll()?;
        let Some(pivot) = (col..size).find(|&row| table[row][col] != 0) else { return Ok(None) };
        table.swap(col, pivot);
        let reciprocal = (1..prime).find(|factor| factor * table[col][col] % prime == 1);
        let reciprocal = reciprocal.expect("modulo a prime, all but 0 have a reciprocal");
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
    Ok(Some(IntMatrix::from_words(size, size, words).into()))
}

/// The span of some scores, as the checker will see it.
pub(super) struct SpanEvidence {
    pub(super) basis: Matrix,
    pub(super) inverse_gram: Matrix,
    pub(super) text: String,
}

impl SpanEvidence {
    pub(super) fn new(scores: &Matrix) -> Result<Self> {
        let (basis, spans) = spanning(scores, &sorted_bases(scores)?.1)?;
        let gram = basis.transpose().times(&basis)?;
        let inverse_gram = gram.solve_matrix(&Matrix::identity(basis.cols())?)?;
        let text = format!("{spans}inverse_gram {}", entries(&inverse_gram));
        Ok(Self { basis, inverse_gram, text })
    }

    /// The coordinates θ of scores in the span, written out.
    pub(super) fn theta(&self, f: &[Rational]) -> Result<String> {
        Ok(entries(&self.coordinates(&Matrix::from_column(f)?)?.transpose()))
    }

    /// The coordinates of the projections of the columns.
    pub(super) fn coordinates(&self, points: &Matrix) -> Result<Matrix> {
        self.inverse_gram.times(&self.basis.transpose().times(points)?)
    }
}

/// A certificate of the orthogonal projection of each column of `points` on the span of `scores`.
pub fn project(scores: &Matrix, points: &Matrix) -> Result<Certificate> {
    let f = name(scores, None)?;
    let x = name(points, None)?;
    let value = literal(&scores.project_matrix(points)?);
    Certificate::new(&format!("project {f}{x}= {value}{}", SpanEvidence::new(scores)?.text))
}

/// A certificate of the orthogonal projector on the span of `scores`.
pub fn projector(scores: &Matrix) -> Result<Certificate> {
    ENTRIES.check_product([scores.rows(); 2])?;
    let f = name(scores, None)?;
    let value = name(&scores.projector()?, None)?;
    Certificate::new(&format!("projector {f}= {value}{}", SpanEvidence::new(scores)?.text))
}
