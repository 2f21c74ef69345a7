//! Matrices of integers over one positive denominator. A vector is a matrix with one row.

use super::work::product_steps;
use super::*;

/// Equality and order compare the representation: the denominator, and then the numerators.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Matrix {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) denominator: BigInt,
    entries: Vec<BigInt>,
    /// The bit length of the longest entry or of the denominator.
    pub(super) bits: u64,
}

type Shape = (usize, usize);

pub(super) fn check_size(rows: usize, cols: usize, bits: u64) -> Checked<()> {
    let entries = rows.max(1).saturating_mul(cols.max(1));
    check_limit(entries, MAX_ENTRIES, "the entries of a matrix")?;
    check_limit(entries as u64 * bits, MAX_STORAGE, "the bits of a matrix")
}

impl Matrix {
    fn new(rows: usize, cols: usize, denominator: BigInt, entries: Vec<BigInt>) -> Self {
        let bits = entries.iter().map(BigInt::bits).fold(denominator.bits(), u64::max);
        Self { rows, cols, denominator, entries, bits }
    }

    /// For a size that has been checked.
    pub(super) fn from_fn<T: Into<BigInt>>(
        (rows, cols): Shape,
        denominator: impl Into<BigInt>,
        entry: impl Fn(usize, usize) -> T,
    ) -> Self {
        let entries = (0..rows * cols).map(|at| entry(at / cols, at % cols).into());
        Self::new(rows, cols, denominator.into(), entries.collect())
    }

    pub(super) fn identity(size: usize) -> Checked<Self> {
        check_size(size, size, 1)?;
        Ok(Self::from_fn((size, size), 1, |row, col| row == col))
    }

    pub(super) fn read(reader: &mut Reader, (rows, cols): Shape, work: &Work) -> Checked<Self> {
        check_size(rows, cols, 1)?;
        let denominator = reader.expect("over")?.integer(work)?;
        ensure!(denominator.is_positive(), Malformed: "a denominator must be positive");
        let entries = (0..rows * cols).map(|_| reader.integer(work)).collect::<Checked<_>>()?;
        let matrix = Self::new(rows, cols, denominator, entries);
        check_size(rows, cols, matrix.bits).map(|()| matrix)
    }

    /// The numerators of a row.
    pub(super) fn row(&self, row: usize) -> &[BigInt] {
        &self.entries[row * self.cols..][..self.cols]
    }

    /// The entries of a row, in lowest terms.
    pub(super) fn numbers(&self, row: usize, work: &Work) -> Checked<Vec<Number>> {
        self.row(row).iter().map(|x| work.ratio(x.clone(), self.denominator.clone())).collect()
    }

    pub(super) fn is_zero(&self) -> bool {
        self.entries.iter().all(BigInt::is_zero)
    }

    pub(super) fn transpose(&self) -> Self {
        let entry = |row: usize, col: usize| self.row(col)[row].clone();
        Self::from_fn((self.cols, self.rows), self.denominator.clone(), entry)
    }

    /// For indices that do not repeat.
    pub(super) fn select(&self, rows: &[usize], cols: &[usize]) -> Self {
        let entry = |row: usize, col: usize| self.row(rows[row])[cols[col]].clone();
        Self::from_fn((rows.len(), cols.len()), self.denominator.clone(), entry)
    }

    /// A row vector that is mostly zero, times the matrix. Weights of one row add up.
    pub(super) fn combine(&self, weights: &[(usize, BigInt)], work: &Work) -> Checked<Self> {
        let mut totals = BTreeMap::<usize, BigInt>::new();
        weights.iter().for_each(|(row, weight)| *totals.entry(*row).or_default() += weight);
        let (rows, totals): (Vec<_>, Vec<_>) = totals.into_iter().unzip();
        let selected = self.select(&rows, &Vec::from_iter(0..self.cols));
        Self::new(1, rows.len(), 1.into(), totals).times(&selected, work)
    }

    pub(super) fn times(&self, other: &Self, work: &Work) -> Checked<Self> {
        assert_eq!(self.cols, other.rows);
        check_size(self.rows, other.cols, self.bits + other.bits)?;
        let nonzero = self.entries.iter().enumerate().filter(|(_, entry)| !entry.is_zero());
        work.spend(self.entries.len(), 1)?;
        let passes = self.rows.max(1) + nonzero.clone().count();
        work.products(passes * (1 + other.cols), self.bits, other.bits)?;
        let mut entries = vec![BigInt::ZERO; self.rows * other.cols];
        for (at, weight) in nonzero {
            let sums = entries[at / self.cols * other.cols..].iter_mut();
            for (sum, entry) in sums.zip(other.row(at % self.cols)) {
                work.advance(product_steps(weight.bits(), other.bits))?;
                if !entry.is_zero() {
                    *sum += weight * entry;
                }
            }
        }
        Ok(Self::new(self.rows, other.cols, &self.denominator * &other.denominator, entries))
    }

    /// self + factor · other.
    pub(super) fn plus(&self, factor: &Number, other: &Self, work: &Work) -> Checked<Self> {
        assert_eq!((self.rows, self.cols), (other.rows, other.cols));
        let left = factor.denom() * &other.denominator;
        let right = factor.numer() * &self.denominator;
        let bits = (self.bits + left.bits()).max(other.bits + right.bits());
        check_size(self.rows, self.cols, bits)?;
        work.products(1 + self.entries.len(), self.bits, left.bits())?;
        work.products(1 + self.entries.len(), other.bits, right.bits())?;
        let steps = product_steps(self.bits, left.bits()) + product_steps(other.bits, right.bits());
        let entry = |(a, b)| work.advance(steps).map(|()| &left * a + &right * b);
        let entries = self.entries.iter().zip(&other.entries).map(entry).collect::<Checked<_>>()?;
        Ok(Self::new(self.rows, self.cols, &self.denominator * &left, entries))
    }

    pub(super) fn minus(&self, other: &Self, work: &Work) -> Checked<Self> {
        self.plus(&BigInt::from(-1).into(), other, work)
    }

    pub(super) fn equals(&self, other: &Self, work: &Work) -> Checked<bool> {
        Ok(self.minus(other, work)?.is_zero())
    }

    /// The inner product of two vectors.
    pub(super) fn dot(&self, other: &Self, work: &Work) -> Checked<Number> {
        self.times(&other.transpose(), work)?.largest(BigInt::clone, work)
    }

    /// The largest key of a numerator, over the denominator; 0 if there are no entries.
    pub(super) fn largest(&self, key: fn(&BigInt) -> BigInt, work: &Work) -> Checked<Number> {
        work.ratio(self.entries.iter().map(key).max().unwrap_or_default(), self.denominator.clone())
    }

    /// The sum of the magnitudes of the entries.
    pub(super) fn mass(&self, work: &Work) -> Checked<Number> {
        work.ratio(self.entries.iter().map(BigInt::abs).sum(), self.denominator.clone())
    }
}
