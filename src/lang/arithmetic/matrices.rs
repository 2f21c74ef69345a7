//! Inverses and ranks of matrices of symbols.
//!
//! Each is a formula with one determinant as its divisor. Where that may be 0 the region is split,
//! and each part gets what the same function gives on numbers there.

use std::cmp::Ordering;

use super::decide::Arithmetic;
use crate::error::require;
use crate::lang::value::Value;
use crate::number::{Order, Relation};
use crate::poly::{Minors, RationalFunction, Scaled, SymbolicMatrix};
use crate::{Error, Limit, Matrix, Result};

const SIDE: Limit = Limit::new("the longer side of a matrix of symbols whose rank matters", 32);

/// The square matrix that is regular just if this has full rank: A itself, AᵀA or AAᵀ.
fn squared(matrix: &SymbolicMatrix) -> Result<Minors> {
    SIDE.check(matrix.rows.max(matrix.cols))?;
    Minors::new(match matrix.rows.cmp(&matrix.cols) {
        Ordering::Equal => matrix.clone(),
        Ordering::Greater => matrix.transpose()?.times(matrix)?,
        Ordering::Less => matrix.times(&matrix.transpose()?)?,
    })
}

/// The pseudo-inverse of a matrix of full rank, from the minors of its square.
fn one_sided_inverse(matrix: &SymbolicMatrix, mut minors: Minors) -> Result<Scaled> {
    match matrix.rows.cmp(&matrix.cols) {
        Ordering::Equal => minors.inverse(),
        Ordering::Greater => minors.inverse()?.times(&matrix.transpose()?),
        Ordering::Less => minors.inverse()?.after(&matrix.transpose()?),
    }
}

impl Value {
    pub(crate) fn of_symbolic_matrix(matrix: &SymbolicMatrix) -> Result<Self> {
        if matrix.rows == 0 {
            return Ok(Matrix::new(0, matrix.cols, &[])?.into());
        }
        let entry = |row, col| Self::of_symbols(matrix.get(row, col).clone());
        Self::try_list(
            (0..matrix.rows).map(|row| Self::try_list((0..matrix.cols).map(|col| entry(row, col)))),
        )
    }
}

impl Arithmetic {
    pub(crate) fn symbolic_matrix(&self, matrix: &Value) -> Result<SymbolicMatrix> {
        SymbolicMatrix::from_fn(matrix.sides()?, |row, col| {
            self.symbol(&matrix.entry(row, col).to()?)
        })
    }

    /// With its sign, if the matrix is definite.
    pub(crate) fn determinant(&self, minors: &mut Minors) -> Result<RationalFunction> {
        self.spend((minors.matrix.rows as u64) << minors.matrix.rows)?;
        self.explorer.borrow_mut().study_determinant(minors)?;
        minors.determinant()
    }

    /// The inverse of a square matrix, and an error if it is singular.
    pub(crate) fn inverse(&self, matrix: &Value) -> Result<Value> {
        const SINGULAR: &str = "the matrix is singular; `pinv` gives its pseudo-inverse";
        if !matrix.shape().is_some_and(|shape| matches!(shape[..], [rows, cols] if rows == cols)) {
            return Err(matrix.mismatch("a square matrix"));
        }
        if !matrix.is_symbolic() {
            let matrix: Matrix = matrix.to()?;
            require!(matrix.rank()? == matrix.rows(), "{SINGULAR}");
            return Ok(matrix.pinv()?.into());
        }
        let mut minors = Minors::new(self.symbolic_matrix(matrix)?)?;
        require!(!self.is_fault(&self.determinant(&mut minors)?, Relation::Equal)?, "{SINGULAR}");
        Value::of_symbolic_matrix(&minors.inverse()?.divided()?)
    }

    /// The minors of the matrix's square, if it has full rank.
    fn if_full_rank(&self, matrix: &SymbolicMatrix) -> Result<Option<Minors>> {
        let mut minors = squared(matrix)?;
        Ok(self.has_sign(&self.determinant(&mut minors)?, Relation::NotEqual)?.then_some(minors))
    }

    /// The pseudo-inverse of a matrix that has full rank by construction. That still needs a proof.
    fn inverse_of_basis(&self, basis: &SymbolicMatrix) -> Result<Scaled> {
        let mut minors = squared(basis)?;
        match self.is_fault(&self.determinant(&mut minors)?, Relation::Equal)? {
            true => Err(Error::Undecided("a determinant could not be shown not to be 0".into())),
            false => one_sided_inverse(basis, minors),
        }
    }

    /// The first columns that are a basis, of a matrix whose rank is not full.
    fn column_basis(&self, matrix: &SymbolicMatrix) -> Result<SymbolicMatrix> {
        let mut chosen = Vec::new();
        for col in 0..matrix.cols {
            let more = [&chosen[..], &[col]].concat();
            if more.len() < matrix.rows.min(matrix.cols)
                && self.if_full_rank(&matrix.select_cols(&more)?)?.is_some()
            {
                chosen = more;
            }
        }
        matrix.select_cols(&chosen)
    }

    pub(crate) fn rank(&self, matrix: &SymbolicMatrix) -> Result<usize> {
        Ok(match self.if_full_rank(matrix)? {
            Some(minors) => minors.matrix.rows,
            None => self.column_basis(matrix)?.cols,
        })
    }

    pub(crate) fn pseudo_inverse(&self, matrix: &SymbolicMatrix) -> Result<Scaled> {
        if let Some(minors) = self.if_full_rank(matrix)? {
            return one_sided_inverse(matrix, minors);
        }
        // With a basis B, A⁺ = (B⁺A)⁺B⁺, in which the divisor of B⁺ cancels.
        let coordinates = self.inverse_of_basis(&self.column_basis(matrix)?)?.numerators;
        self.inverse_of_basis(&coordinates.times(matrix)?)?.times(&coordinates)
    }

    /// B(BᵀB)⁻¹Bᵀ for a basis B, which is plainly symmetric and idempotent in every case.
    pub(crate) fn projector(&self, matrix: &SymbolicMatrix) -> Result<Scaled> {
        match self.if_full_rank(matrix)? {
            Some(_) if matrix.rows <= matrix.cols => {
                Ok(SymbolicMatrix::of_rationals(&Matrix::identity(matrix.rows)?)?.into())
            }
            Some(minors) => one_sided_inverse(matrix, minors)?.after(matrix),
            None => {
                let basis = self.column_basis(matrix)?;
                self.inverse_of_basis(&basis)?.after(&basis)
            }
        }
    }
}
