//! The matrices of an audit, which may be real or complex.
//!
//! An audit that needs more than products works on the *embedding* of a complex matrix: the real
//! matrix with the block [[x, −y], [y, x]] for each entry x + iy. Embedding keeps sums, products,
//! inverses and pseudo-inverses, turns the conjugate transpose into the transpose, and gives each
//! singular value twice.

use itertools::Itertools;

use super::complex::Complex;
use crate::audit::array::{Array, Table, describe};
use crate::audit::computed::Widened;
use crate::audit::entry::Numeric;
use crate::audit::magnitude::{column_lengths, frobenius, largest_entry, root};
use crate::audit::report::Report;
use crate::audit::verdict::Finding;
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::number::{Integer, Parts, integer};
use crate::{Matrix, Rational, Result};

pub(super) type Operand = Parts<Matrix>;

/// The entries of a table by rows.
pub(super) fn entries_of(table: &Parts<Table<Rational>>) -> Vec<Complex> {
    let entry = |at: usize| table.as_ref().map(|part| part.entries[at].clone()).into();
    (0..table.re.entries.len()).map(entry).collect()
}

fn rearranged(
    rows: usize,
    cols: usize,
    denominator: &Integer,
    numerator: impl Fn(usize, usize) -> Integer + Sync,
) -> Matrix {
    Matrix::from_integers(IntMatrix::from_fn(rows, cols, numerator), denominator.clone())
}

impl Operand {
    /// Records an input that must be a matrix.
    pub(super) fn input(
        report: &mut Report,
        name: &str,
        input: impl Array<Entry: Numeric>,
    ) -> Result<Self> {
        let values = report.input_values(name, input)?;
        let shape = values.shape();
        require!(shape.len() == 2, Shape: "{name} is {}, and must be a matrix", describe(shape));
        values.to_matrices()
    }

    /// Records the input `a`, whose condition number the report will give.
    pub(super) fn conditioned(report: &mut Report, a: impl Array<Entry: Numeric>) -> Result<Self> {
        let a = Self::input(report, "a", a)?;
        report.matrix = Some(a.embedded()?);
        Ok(a)
    }

    /// A result that must have one of the `shapes`.
    pub(super) fn result(
        name: &str,
        got: &Widened,
        shapes: &[[usize; 2]],
    ) -> Result<Self, Finding> {
        let own = &got.values.re.shape[..];
        if !shapes.iter().any(|shape| own == shape) {
            let [got, due] = [own, &shapes[0]].map(describe);
            return Err(Finding::fault(format!("{name} is {got}, where {due} is due")));
        }
        Ok(got.values.as_ref().try_map(|part| part.to_matrix())?)
    }

    /// A vector becomes a column.
    pub(super) fn of_table(table: &Parts<Table<Rational>>) -> Result<Self> {
        table.as_ref().try_map(|part| part.to_matrix())
    }

    /// The matrix is real if every entry is.
    pub(super) fn from_fn(
        rows: usize,
        cols: usize,
        entry: impl Fn(usize, usize) -> Complex,
    ) -> Result<Self> {
        let entries = (0..rows).cartesian_product(0..cols).map(|(row, col)| entry(row, col));
        let (re, im): (Vec<_>, Vec<_>) = entries.map(|entry| (entry.re, entry.im)).unzip();
        let im = Some(im).filter(|im| !im.iter().all(Rational::is_zero));
        Parts { re, im }.try_map(|entries| Matrix::new(rows, cols, &entries))
    }

    pub(super) fn identity(side: usize) -> Result<Self> {
        Matrix::identity(side).map(Self::real)
    }

    /// The entries by rows, under another shape.
    pub(super) fn to_table(&self, shape: &[usize]) -> Parts<Table<Rational>> {
        self.as_ref().map(|part| Table { shape: shape.to_vec(), entries: part.entries().collect() })
    }

    pub(super) fn rows(&self) -> usize {
        self.re.rows()
    }

    pub(super) fn cols(&self) -> usize {
        self.re.cols()
    }

    pub(super) fn longer_side(&self) -> usize {
        self.rows().max(self.cols())
    }

    pub(super) fn shorter_side(&self) -> usize {
        self.rows().min(self.cols())
    }

    /// The side of a matrix that must be square.
    pub(super) fn side(&self) -> Result<usize> {
        require!(self.rows() == self.cols(), Shape: "a is {}, and must be square", self.re.shape());
        Ok(self.rows())
    }

    pub(super) fn get(&self, row: usize, col: usize) -> Complex {
        self.as_ref().map(|part| part.get(row, col)).into()
    }

    pub(super) fn is_zero_at(&self, row: usize, col: usize) -> bool {
        self.iter().all(|part| part.numerators().is_zero_at(row, col))
    }

    /// The matrix with zeros below its diagonal.
    pub(super) fn upper_triangle(&self) -> Self {
        let mut below =
            (0..self.rows()).flat_map(|row| (0..row.min(self.cols())).map(move |col| (row, col)));
        if below.all(|(row, col)| self.is_zero_at(row, col)) {
            return self.clone();
        }
        self.as_ref().map(|part| {
            rearranged(part.rows(), part.cols(), part.denominator(), |row, col| {
                if row <= col { part.numerators().get(row, col) } else { integer::ZERO }
            })
        })
    }

    pub(super) fn trace(&self) -> Complex {
        (0..self.shorter_side()).fold(Complex::default(), |sum, at| &sum + &self.get(at, at))
    }

    /// The conjugate transpose.
    pub(super) fn adjoint(&self) -> Self {
        let im = self.im.as_ref().map(|im| im.transpose().scale(&-Rational::ONE));
        Self { re: self.re.transpose(), im }
    }

    pub(super) fn is_hermitian(&self) -> bool {
        *self == self.adjoint()
    }

    pub(super) fn scale(&self, factor: &Rational) -> Self {
        self.as_ref().map(|part| part.scale(factor))
    }

    pub(super) fn minus(&self, other: &Self) -> Result<Self> {
        let negated = other.im.as_ref().map(|im| im.scale(&-Rational::ONE));
        Ok(Self { re: self.re.minus(&other.re)?, im: sum(self.im.clone(), negated)? })
    }

    pub(super) fn times(&self, other: &Self) -> Result<Self> {
        let mut re = self.re.times(&other.re)?;
        if let Some((left, right)) = self.im.as_ref().zip(other.im.as_ref()) {
            re = re.minus(&left.times(right)?)?;
        }
        let left = self.im.as_ref().map(|im| im.times(&other.re)).transpose()?;
        let right = other.im.as_ref().map(|im| self.re.times(im)).transpose()?;
        Ok(Self { re, im: sum(left, right)? })
    }

    /// Each column times its own factor.
    pub(super) fn scale_columns(&self, factors: &[Complex]) -> Result<Self> {
        Self::from_fn(self.rows(), self.cols(), |row, col| &self.get(row, col) * &factors[col])
    }

    /// |re| + |im| for each entry, which is at most √2 times its modulus.
    pub(super) fn magnitudes(&self) -> Result<Matrix> {
        let re = self.re.abs();
        self.im.as_ref().map_or(Ok(re.clone()), |im| re.plus(&im.abs()))
    }

    /// The largest magnitude of a real or an imaginary part.
    pub(super) fn largest_part(&self) -> Rational {
        self.iter().map(largest_entry).max().unwrap_or_default()
    }

    pub(super) fn frobenius(&self) -> Rational {
        hypotenuse(self.as_ref().map(frobenius))
    }

    pub(super) fn column_lengths(&self) -> Vec<Rational> {
        let lengths = self.as_ref().map(column_lengths);
        let length = |col: usize| hypotenuse(lengths.as_ref().map(|part| part[col].clone()));
        (0..self.cols()).map(length).collect()
    }

    /// The same matrix, with an imaginary part if `is_complex` asks for one.
    pub(super) fn widened(self, is_complex: bool) -> Self {
        if self.is_complex() || !is_complex {
            return self;
        }
        let zeros = self.re.scale(&Rational::ZERO);
        Self::complex(self.re, zeros)
    }

    /// How many rows of the embedding stand for one.
    pub(super) fn copies(&self) -> usize {
        self.iter().count()
    }

    /// The numerators of the parts over one denominator.
    pub(super) fn numerators(&self) -> (Parts<IntMatrix>, Integer) {
        let denominators = self.iter().map(Matrix::denominator);
        let common = denominators.fold(integer::ONE, |common, own| integer::lcm(&common, own));
        let integers = self.scale(&Rational::integer(common.clone()));
        (integers.map(|part| part.numerators().clone()), common)
    }

    /// A real matrix is its own embedding.
    pub(super) fn embedded(&self) -> Result<Matrix> {
        self.blocks(2)
    }

    /// The first column of each block of the embedding: the form in which an embedded matrix
    /// multiplies complex columns.
    pub(super) fn stacked(&self) -> Result<Matrix> {
        self.blocks(1)
    }

    fn blocks(&self, width: usize) -> Result<Matrix> {
        if !self.is_complex() {
            return Ok(self.re.clone());
        }
        let [rows, cols] = [2 * self.rows(), width * self.cols()];
        Matrix::check_size(rows, cols)?;
        let (numerators, denominator) = self.numerators();
        let parts = numerators.iter().collect_vec();
        Ok(rearranged(rows, cols, &denominator, |row, col| {
            let entry = parts[(row + col % width) % 2].get(row / 2, col / width);
            if row % 2 < col % width { -entry } else { entry }
        }))
    }

    /// The inverse of [`embedded`](Self::embedded), where that made this many `copies`.
    pub(super) fn from_embedded(matrix: &Matrix, copies: usize) -> Self {
        let firsts = (0..matrix.cols()).step_by(copies).collect_vec();
        Self::from_stacked(&matrix.select_cols(&firsts), copies)
    }

    pub(super) fn from_stacked(matrix: &Matrix, copies: usize) -> Self {
        if copies == 1 {
            return Self::real(matrix.clone());
        }
        Parts::complex(0, 1).map(|part| {
            rearranged(matrix.rows() / 2, matrix.cols(), matrix.denominator(), |row, col| {
                matrix.numerators().get(2 * row + part, col)
            })
        })
    }
}

fn sum(left: Option<Matrix>, right: Option<Matrix>) -> Result<Option<Matrix>> {
    match (left, right) {
        (Some(left), Some(right)) => left.plus(&right).map(Some),
        (left, right) => Ok(left.or(right)),
    }
}

fn hypotenuse(Parts { re, im }: Parts<Rational>) -> Rational {
    match im {
        Some(im) => root(re.square() + im.square()),
        None => re,
    }
}
