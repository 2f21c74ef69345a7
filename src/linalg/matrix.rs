//! The rational matrix: construction, access and arithmetic.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::IntMatrix;
use crate::control::{poll_after, uninterrupted};
use crate::error::require;
use crate::number::{Integer, integer};
use crate::{Rational, Result, limits};

const ONLY_STOPS: &str = "only a stop makes this fail";

/// An immutable matrix of rationals. Cloning it is cheap.
///
/// ```
/// use calibrex::{Matrix, Rational};
///
/// let hilbert = Matrix::from_fn(3, 3, |i, j| Rational::new(1, (i + j + 1) as i64))?;
/// assert_eq!(hilbert.det()?, Rational::new(1, 2160));
/// assert_eq!(hilbert.times(&hilbert.pinv()?)?, Matrix::identity(3)?);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix {
    numerators: Arc<IntMatrix>,
    /// Positive, and the least that serves, so that equal matrices compare equal.
    denominator: Integer,
}

impl Matrix {
    pub(crate) fn check_size(rows: usize, cols: usize) -> Result<()> {
        limits::MATRIX_ENTRIES.check_product([rows, cols])?;
        limits::MATRIX_SIDE.check(rows.max(cols))
    }

    /// Integers over a denominator that is not zero.
    pub(crate) fn try_from_integers(numerators: IntMatrix, denominator: Integer) -> Result<Self> {
        assert!(denominator != 0);
        if denominator < 0 {
            return Self::try_from_integers(numerators.scaled(&-integer::ONE)?, -denominator);
        }
        let common = numerators.gcd_with(&denominator)?;
        let numerators = if common == 1 { numerators } else { numerators.divided(&common)? };
        Ok(Self {
            numerators: Arc::new(numerators),
            denominator: integer::div_exact(&denominator, &common),
        })
    }

    /// The same, where the work is too little to need stopping.
    pub(crate) fn from_integers(numerators: IntMatrix, denominator: Integer) -> Self {
        uninterrupted(|| Self::try_from_integers(numerators, denominator)).expect(ONLY_STOPS)
    }

    /// The matrix with these entries, listed by rows.
    pub fn new(rows: usize, cols: usize, entries: &[Rational]) -> Result<Self> {
        Self::check_size(rows, cols)?;
        require!(entries.len() == rows * cols, Shape: "{} entries do not fill a {rows}×{cols} matrix", entries.len());
        let (numerators, denominator) = integer::clear_denominators(entries)?;
        Ok(Self { numerators: Arc::new(IntMatrix::new(rows, cols, numerators)), denominator })
    }

    /// The matrix whose entry in row `i` and column `j` is `entry(i, j)`.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut entry: impl FnMut(usize, usize) -> Rational,
    ) -> Result<Self> {
        Self::check_size(rows, cols)?;
        let mut entries = Vec::with_capacity(rows * cols);
        for at in 0..rows * cols {
            entries.push(entry(at / cols, at % cols).polled()?);
        }
        Self::new(rows, cols, &entries)
    }

    /// The matrix with these rows, which must have one length.
    pub fn from_rows<T: Into<Rational>>(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    ) -> Result<Self> {
        let rows = rows.into_iter();
        let promised_rows = rows.size_hint().0;
        let mut entries = Vec::new();
        let mut count = 0;
        let mut width = None;
        for row in rows {
            let row = row.into_iter();
            // The sizes are checked before the entries take any room.
            let promised_width = width.unwrap_or(row.size_hint().0);
            Self::check_size(promised_rows.max(count + 1), promised_width)?;
            poll_after(64)?;
            let before = entries.len();
            for entry in row.take(limits::MATRIX_SIDE.most() as usize + 1) {
                entries.push(entry.into().polled()?);
            }
            let length = entries.len() - before;
            let width = *width.get_or_insert(length);
            require!(length == width, Shape: "row {count} has {length} entries, but row 0 has {width}");
            count += 1;
        }
        Self::new(count, width.unwrap_or(0), &entries)
    }

    /// The matrix with this one column.
    pub fn from_column(entries: &[Rational]) -> Result<Self> {
        Self::new(entries.len(), 1, entries)
    }

    /// The identity matrix; as scores, it leaves every score free.
    pub fn identity(size: usize) -> Result<Self> {
        Self::check_size(size, size)?;
        Ok(IntMatrix::identity(size).into())
    }

    pub(crate) fn numerators(&self) -> &IntMatrix {
        &self.numerators
    }

    pub(crate) fn denominator(&self) -> &Integer {
        &self.denominator
    }

    /// The length of the longest numerator, or of the denominator.
    pub(crate) fn bits(&self) -> u64 {
        self.numerators.bits().max(integer::bits(&self.denominator))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.numerators.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.numerators.cols()
    }

    /// The shape as messages give it: `2×3`.
    pub(crate) fn shape(&self) -> String {
        format!("{}×{}", self.rows(), self.cols())
    }

    /// One entry.
    ///
    /// # Panics
    ///
    /// If an index is out of range, as a slice does. So do [`row`](Self::row) and
    /// [`column`](Self::column).
    pub fn get(&self, row: usize, col: usize) -> Rational {
        Rational::ratio(self.numerators.get(row, col), self.denominator.clone())
    }

    /// One row.
    pub fn row(&self, row: usize) -> Vec<Rational> {
        (0..self.cols()).map(|col| self.get(row, col)).collect()
    }

    /// One column.
    pub fn column(&self, col: usize) -> Vec<Rational> {
        let entry = |row| self.get(row, col);
        if self.has_long_entries() {
            return (0..self.rows()).into_par_iter().map(entry).collect();
        }
        (0..self.rows()).map(entry).collect()
    }

    /// As [`column`](Self::column), but it can be stopped.
    pub(crate) fn try_column(&self, col: usize) -> Result<Vec<Rational>> {
        let entry = |row| poll_after(64 + self.bits()).map(|()| self.get(row, col));
        if self.has_long_entries() {
            return (0..self.rows()).into_par_iter().map(entry).collect();
        }
        (0..self.rows()).map(entry).collect()
    }

    /// Whether reducing a fraction takes far longer than handing it to a thread.
    fn has_long_entries(&self) -> bool {
        self.bits() > 2048
    }

    /// Every entry, by rows.
    pub fn entries(&self) -> impl Iterator<Item = Rational> + '_ {
        (0..self.rows()).flat_map(|row| self.row(row))
    }

    /// Every entry, by rows, to within a few ULPs.
    pub(crate) fn approximate(&self) -> Vec<f64> {
        self.numerators.approximate(&self.denominator)
    }

    pub(crate) fn select_cols(&self, cols: &[usize]) -> Self {
        Self::from_integers(self.numerators.select_cols(cols), self.denominator.clone())
    }

    /// The transpose.
    pub fn transpose(&self) -> Self {
        Self {
            numerators: Arc::new(self.numerators.transpose()),
            denominator: self.denominator.clone(),
        }
    }

    /// The matrix of the magnitudes.
    pub(crate) fn abs(&self) -> Self {
        Self { numerators: Arc::new(self.numerators.abs()), denominator: self.denominator.clone() }
    }

    /// Every entry times `factor`.
    pub fn scale(&self, factor: &Rational) -> Self {
        uninterrupted(|| self.scaled(factor)).expect(ONLY_STOPS)
    }

    /// As [`scale`](Self::scale), but it can be stopped, and refuses a result that is too large.
    pub(crate) fn try_scale(&self, factor: &Rational) -> Result<Self> {
        self.numerators.check_factor(&factor.numer())?;
        self.scaled(factor)
    }

    /// The diagonal matrix with these entries, times `self` with rows of zeros added or its last
    /// rows left out to fit.
    pub(crate) fn scale_rows(&self, factors: &[Rational]) -> Result<Self> {
        let (factors, denominator) = integer::clear_denominators(factors)?;
        let bits = self.bits() + factors.iter().map(integer::bits).max().unwrap_or(0);
        limits::MATRIX_BITS.check_product([factors.len(), self.cols(), bits as usize])?;
        let numerators = IntMatrix::par_from_fn(factors.len(), self.cols(), |row, col| {
            if row < self.rows() {
                self.numerators.get(row, col) * &factors[row]
            } else {
                integer::ZERO
            }
        })?;
        Self::try_from_integers(numerators, &self.denominator * denominator)
    }

    fn scaled(&self, factor: &Rational) -> Result<Self> {
        Self::try_from_integers(
            self.numerators.scaled(&factor.numer())?,
            &self.denominator * factor.denom(),
        )
    }

    /// The numerators of both matrices over their least common denominator, and that denominator.
    fn align(&self, other: &Self) -> Result<([IntMatrix; 2], Integer)> {
        let common = integer::lcm(&self.denominator, &other.denominator);
        let over_common = |matrix: &Self| {
            let factor = integer::div_exact(&common, &matrix.denominator);
            matrix.numerators.check_factor(&factor)?;
            matrix.numerators.scaled(&factor)
        };
        Ok(([over_common(self)?, over_common(other)?], common))
    }

    /// The sum of two matrices of one shape.
    pub fn plus(&self, other: &Self) -> Result<Self> {
        self.plus_multiple(other, integer::ONE)
    }

    /// The difference of two matrices of one shape.
    pub fn minus(&self, other: &Self) -> Result<Self> {
        if self == other {
            return self.try_scale(&Rational::ZERO);
        }
        self.plus_multiple(other, -integer::ONE)
    }

    fn plus_multiple(&self, other: &Self, sign: Integer) -> Result<Self> {
        require!(
            (self.rows(), self.cols()) == (other.rows(), other.cols()),
            Shape: "the shapes {} and {} differ", self.shape(), other.shape()
        );
        let common = integer::lcm(&self.denominator, &other.denominator);
        let [own, others] = [self, other].map(|of| integer::div_exact(&common, &of.denominator));
        let sum = self.numerators.combined(&own, &other.numerators, &(others * sign))?;
        Self::try_from_integers(sum, common)
    }

    /// The matrix product.
    pub fn times(&self, other: &Self) -> Result<Self> {
        require!(
            self.cols() == other.rows(),
            Shape: "cannot multiply a {} matrix by a {} matrix", self.shape(), other.shape()
        );
        self.check_product(other, [self.rows(), self.cols()])?;
        let numerators = self.numerators.times(&other.numerators)?;
        Self::try_from_integers(numerators, &self.denominator * &other.denominator)
    }

    /// The transpose times each of some matrices with as many rows.
    pub(crate) fn transposed_times<const N: usize>(&self, others: [&Self; N]) -> Result<[Self; N]> {
        others
            .iter()
            .try_for_each(|other| self.check_product(other, [self.cols(), self.rows()]))?;
        let products = self.numerators.transposed_times(others.map(Self::numerators))?;
        let reduce = |(product, other): (IntMatrix, &Self)| {
            Self::try_from_integers(product, &self.denominator * &other.denominator)
        };
        let products = products.into_iter().zip(others).map(reduce).collect::<Result<Vec<_>>>()?;
        Ok(products.try_into().expect("there is one product for each"))
    }

    /// Refuses a product with too many entries or terms.
    pub(crate) fn check_product_size(rows: usize, inner: usize, cols: usize) -> Result<()> {
        Self::check_size(rows, cols)?;
        limits::PRODUCT_STEPS.check_product([rows, inner, cols])
    }

    /// Refuses a product that is too large, given the shape in which `self` enters it.
    fn check_product(&self, other: &Self, [rows, inner]: [usize; 2]) -> Result<()> {
        Self::check_product_size(rows, inner, other.cols())?;
        let bits = self.bits() + other.bits();
        limits::NUMBER_BITS.check(bits)?;
        limits::MATRIX_BITS.check_product([rows, other.cols(), bits as usize])
    }

    /// The product with a column vector.
    pub fn apply(&self, vector: &[Rational]) -> Result<Vec<Rational>> {
        require!(
            self.cols() == vector.len(),
            Shape: "cannot multiply a {} matrix by a vector of length {}", self.shape(), vector.len()
        );
        self.times(&Self::from_column(vector)?)?.try_column(0)
    }

    /// The columns of `self`, followed by those of `other`.
    pub fn hcat(&self, other: &Self) -> Result<Self> {
        require!(
            self.rows() == other.rows(),
            Shape: "cannot put a {} matrix beside a {} matrix", self.shape(), other.shape()
        );
        Self::check_size(self.rows(), self.cols() + other.cols())?;
        let ([left, right], common) = self.align(other)?;
        let entry = |row, col: usize| match col.checked_sub(self.cols()) {
            None => left.get(row, col),
            Some(col) => right.get(row, col),
        };
        let joined = IntMatrix::try_from_fn(self.rows(), self.cols() + other.cols(), entry)?;
        Self::try_from_integers(joined, common)
    }
}

impl From<IntMatrix> for Matrix {
    fn from(numerators: IntMatrix) -> Self {
        Self { numerators: Arc::new(numerators), denominator: integer::ONE }
    }
}

impl fmt::Display for Matrix {
    /// Writes the rows as the claim language reads them: `[[1, 1/2], [0, 3]]`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = (0..self.rows()).map(|row| format!("[{}]", self.row(row).iter().format(", ")));
        write!(f, "[{}]", rows.format(", "))
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.shape())
    }
}
