//! Textbook linear algebra on num-rational, and the numbers to try it on.

use calibrex::{Matrix, Rational};
use itertools::Itertools;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use proptest::prelude::*;

pub(super) fn whole(value: impl Into<BigInt>) -> BigRational {
    BigRational::from_integer(value.into())
}

/// Integers that crowd around the sizes at which digits and machine words end.
pub(super) fn integer() -> impl Strategy<Value = BigInt> {
    let edge = prop::sample::select(&[26_u32, 31, 32, 52, 53, 62, 63, 64, 78, 127, 128]);
    let magnitude = prop_oneof![
        (0..20).prop_map(BigInt::from),
        (edge, -2..=2).prop_map(|(bits, offset)| (BigInt::one() << bits) + offset),
        prop::collection::vec(any::<u8>(), 1..40)
            .prop_map(|bytes| BigInt::from_signed_bytes_le(&bytes)),
    ];
    (magnitude, any::<bool>()).prop_map(|(value, negate)| if negate { -value } else { value })
}

pub(super) fn fraction() -> impl Strategy<Value = BigRational> {
    let denominator =
        integer().prop_map(|value| if value.is_zero() { BigInt::one() } else { value });
    prop_oneof![integer().prop_map(whole), (integer(), denominator).prop_map(BigRational::from)]
}

/// A matrix by rows. The width is kept apart, since there may be no rows.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Naive {
    pub(super) rows: Vec<Vec<BigRational>>,
    pub(super) cols: usize,
}

impl Naive {
    pub(super) fn from_fn(
        rows: usize,
        cols: usize,
        mut entry: impl FnMut(usize, usize) -> BigRational,
    ) -> Self {
        Self { rows: (0..rows).map(|i| (0..cols).map(|j| entry(i, j)).collect()).collect(), cols }
    }

    pub(super) fn exact(&self) -> Matrix {
        Matrix::from_fn(self.rows.len(), self.cols, |i, j| Rational::from(&self.rows[i][j]))
            .unwrap()
    }

    pub(super) fn transpose(&self) -> Self {
        Self::from_fn(self.cols, self.rows.len(), |i, j| self.rows[j][i].clone())
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        Self::from_fn(self.rows.len(), other.cols, |i, j| {
            self.rows[i].iter().zip_eq(&other.rows).map(|(a, row)| a * &row[j]).sum()
        })
    }

    pub(super) fn beside(&self, other: &Self) -> Self {
        let rows = self.rows.iter().zip_eq(&other.rows).map(|(a, b)| [&a[..], b].concat());
        Self { rows: rows.collect(), cols: self.cols + other.cols }
    }

    /// Gauss–Jordan: the non-zero rows of the reduced form, its pivot columns, and the signed
    /// product of the pivots.
    pub(super) fn reduce(&self) -> (Self, Vec<usize>, BigRational) {
        let (mut rows, mut pivots, mut product) = (self.rows.clone(), Vec::new(), whole(1));
        for col in 0..self.cols {
            let top = pivots.len();
            let Some(found) = (top..rows.len()).find(|&row| !rows[row][col].is_zero()) else {
                continue;
            };
            rows.swap(top, found);
            product *= &rows[top][col] * whole(if found == top { 1 } else { -1 });
            let unit = rows[top].iter().map(|entry| entry / &rows[top][col]).collect_vec();
            for row in &mut rows {
                *row =
                    row.iter().zip(&unit).map(|(entry, unit)| entry - unit * &row[col]).collect();
            }
            rows[top] = unit;
            pivots.push(col);
        }
        rows.truncate(pivots.len());
        (Self { rows, cols: self.cols }, pivots, product)
    }

    pub(super) fn rank(&self) -> usize {
        self.reduce().1.len()
    }

    pub(super) fn det(&self) -> BigRational {
        let (_, pivots, product) = self.reduce();
        if pivots.len() == self.cols { product } else { whole(0) }
    }

    pub(super) fn nullspace(&self) -> Self {
        let (reduced, pivots, _) = self.reduce();
        let free = (0..self.cols).filter(|col| !pivots.contains(col)).collect_vec();
        Self::from_fn(self.cols, free.len(), |i, j| match pivots.iter().position(|&p| p == i) {
            Some(row) => -&reduced.rows[row][free[j]],
            None => whole(u8::from(i == free[j])),
        })
    }

    /// `self`⁻¹ · `rhs`, for a matrix that has an inverse.
    pub(super) fn solve(&self, rhs: &Self) -> Self {
        let reduced = self.beside(rhs).reduce().0;
        Self::from_fn(self.cols, rhs.cols, |i, j| reduced.rows[i][self.cols + j].clone())
    }

    /// From the rank factorisation A = CR: A⁺ = Rᵀ(RRᵀ)⁻¹(CᵀC)⁻¹Cᵀ.
    pub(super) fn pinv(&self) -> Self {
        let (r, pivots, _) = self.reduce();
        let ct =
            Self::from_fn(pivots.len(), self.rows.len(), |i, j| self.rows[j][pivots[i]].clone());
        let inner = ct.times(&ct.transpose()).solve(&ct);
        r.transpose().times(&r.times(&r.transpose()).solve(&inner))
    }
}
