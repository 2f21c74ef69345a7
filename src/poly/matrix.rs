//! Matrices of rational functions. Nothing here divides by an entry, so no case has to be split.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};

use super::RationalFunction;
use crate::number::Field;
use crate::{Limit, Matrix, Result, control};

const ORDER: Limit = Limit::new("the order of an inverse or a rank of a matrix of symbols", 8);
const TERMS: Limit = Limit::new("the terms of a minor of a matrix of symbols", 6000);

#[derive(Clone)]
pub(crate) struct SymbolicMatrix {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    entries: Vec<RationalFunction>,
}

impl SymbolicMatrix {
    pub(crate) fn from_fn(
        [rows, cols]: [usize; 2],
        mut entry: impl FnMut(usize, usize) -> Result<RationalFunction>,
    ) -> Result<Self> {
        let entry = |(row, col)| control::poll().and_then(|()| entry(row, col)?.within_limits());
        Ok(Self { rows, cols, entries: iproduct!(0..rows, 0..cols).map(entry).try_collect()? })
    }

    pub(crate) fn of_rationals(matrix: &Matrix) -> Result<Self> {
        Self::from_fn([matrix.rows(), matrix.cols()], |row, col| Ok(matrix.get(row, col).into()))
    }

    pub(crate) fn get(&self, row: usize, col: usize) -> &RationalFunction {
        &self.entries[row * self.cols + col]
    }

    /// Row by row.
    pub(crate) fn entries(&self) -> &[RationalFunction] {
        &self.entries
    }

    pub(crate) fn transpose(&self) -> Result<Self> {
        Self::from_fn([self.cols, self.rows], |row, col| Ok(self.get(col, row).clone()))
    }

    pub(crate) fn select_cols(&self, cols: &[usize]) -> Result<Self> {
        Self::from_fn([self.rows, cols.len()], |row, col| Ok(self.get(row, cols[col]).clone()))
    }

    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        assert_eq!(self.cols, other.rows);
        Self::from_fn([self.rows, other.cols], |row, col| {
            Ok(Field::total((0..self.cols).map(|at| self.get(row, at) * other.get(at, col))))
        })
    }
}

/// A matrix over one divisor, which is applied last so that all else is free of fractions.
pub(crate) struct Scaled {
    pub(crate) numerators: SymbolicMatrix,
    pub(crate) divisor: RationalFunction,
}

impl From<SymbolicMatrix> for Scaled {
    fn from(numerators: SymbolicMatrix) -> Self {
        Self { numerators, divisor: Field::constant(1) }
    }
}

impl Scaled {
    pub(crate) fn after(self, left: &SymbolicMatrix) -> Result<Self> {
        Ok(Self { numerators: left.times(&self.numerators)?, ..self })
    }

    pub(crate) fn times(self, right: &SymbolicMatrix) -> Result<Self> {
        Ok(Self { numerators: self.numerators.times(right)?, ..self })
    }

    /// The caller has shown that the divisor is not 0.
    pub(crate) fn divided(&self) -> Result<SymbolicMatrix> {
        let SymbolicMatrix { rows, cols, .. } = self.numerators;
        let reciprocal = RationalFunction::constant(1).divide(&self.divisor)?;
        SymbolicMatrix::from_fn([rows, cols], |row, col| {
            Ok(self.numerators.get(row, col) * &reciprocal)
        })
    }
}

/// The minors of a square matrix, each by Laplace's expansion along its last row.
pub(crate) struct Minors {
    pub(crate) matrix: SymbolicMatrix,
    known: HashMap<[Vec<usize>; 2], RationalFunction>,
}

impl Minors {
    pub(crate) const LARGEST_ORDER: usize = ORDER.most() as usize;

    pub(crate) fn new(matrix: SymbolicMatrix) -> Result<Self> {
        assert_eq!(matrix.rows, matrix.cols);
        ORDER.check(matrix.rows)?;
        Ok(Self { matrix, known: HashMap::new() })
    }

    fn minor(&mut self, key: [Vec<usize>; 2]) -> Result<RationalFunction> {
        let [rows, cols] = &key;
        let Some((&last, above)) = rows.split_last() else { return Ok(Field::constant(1)) };
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let mut sum = RationalFunction::constant(0);
        for (steps, &col) in cols.iter().rev().enumerate() {
            control::poll()?;
            let others = cols.iter().copied().filter(|&other| other != col).collect();
            let term = self.minor([above.to_vec(), others])? * self.matrix.get(last, col);
            sum = if steps % 2 == 0 { sum + term } else { sum - term };
            TERMS.check(sum.parts()?.0.len())?;
        }
        self.known.insert(key, sum.clone());
        Ok(sum)
    }

    /// The determinant of the first so many rows and columns.
    pub(crate) fn leading(&mut self, order: usize) -> Result<RationalFunction> {
        self.minor([(0..order).collect(), (0..order).collect()])
    }

    pub(crate) fn determinant(&mut self) -> Result<RationalFunction> {
        self.leading(self.matrix.rows)
    }

    /// The cofactor of an entry, within the first so many rows and columns.
    pub(crate) fn cofactor(
        &mut self,
        order: usize,
        row: usize,
        col: usize,
    ) -> Result<RationalFunction> {
        let without = |gone| (0..order).filter(|&at| at != gone).collect();
        let minor = self.minor([without(row), without(col)])?;
        Ok(if (row + col).is_multiple_of(2) { minor } else { -&minor })
    }

    /// The adjugate over the determinant.
    pub(crate) fn inverse(&mut self) -> Result<Scaled> {
        let order = self.matrix.rows;
        let numerators =
            SymbolicMatrix::from_fn([order; 2], |row, col| self.cofactor(order, col, row))?;
        Ok(Scaled { numerators, divisor: self.determinant()? })
    }
}
