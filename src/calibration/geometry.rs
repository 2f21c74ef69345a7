//! The loss and the projector, in the coordinates of a basis of the scores.
//!
//! With B a basis and G = BᵀB, the projector is P = BG⁻¹Bᵀ. It is never formed.

use itertools::Itertools;

use super::outcome::Pair;
use crate::linalg::{IntMatrix, known_regular};
use crate::number::{Integer, integer};
use crate::{Matrix, Rational, Result};

/// A sparse vector of integers: `(index, entry)`.
pub(super) type Sparse = Vec<(usize, Integer)>;

pub(super) fn sparse(dense: Vec<Integer>) -> Sparse {
    dense.into_iter().enumerate().filter(|(_, entry)| *entry != 0).collect()
}

pub(super) struct Geometry {
    /// L, k×m.
    pub(super) loss: Matrix,
    /// B, k×d with d the rank of the scores.
    pub(super) basis: IntMatrix,
    /// Bᵀ.
    pub(super) basis_transposed: IntMatrix,
    /// G⁻¹.
    pub(super) inverse_gram: Matrix,
    /// W = G⁻¹BᵀL, d×m, so that PL = BW.
    pub(super) projected_loss: Matrix,
}

impl Geometry {
    pub(super) fn new(loss: &Matrix, scores: &Matrix) -> Result<Self> {
        let basis_transposed = scores.column_basis()?;
        let rank = basis_transposed.rows();
        let identity = IntMatrix::identity(rank);
        if rank == loss.rows() {
            return Ok(Self {
                loss: loss.clone(),
                basis: identity.clone(),
                basis_transposed: identity.clone(),
                inverse_gram: identity.into(),
                projected_loss: loss.clone(),
            });
        }
        crate::limits::PRODUCT_STEPS.check_product([rank, loss.rows(), loss.cols()])?;
        let basis = basis_transposed.transpose();
        let gram = basis_transposed.times_transposed(&basis_transposed)?;
        let inverse_gram = known_regular(gram.solve_square(&identity)?)?;
        let [moments] = basis.transposed_times([loss.numerators()])?;
        let moments = Matrix::try_from_integers(moments, loss.denominator().clone())?;
        let projected_loss = inverse_gram.times(&moments)?;
        Ok(Self { loss: loss.clone(), basis, basis_transposed, inverse_gram, projected_loss })
    }

    pub(super) fn predictions(&self) -> usize {
        self.loss.rows()
    }

    pub(super) fn labels(&self) -> usize {
        self.loss.cols()
    }

    pub(super) fn rank(&self) -> usize {
        self.basis.cols()
    }

    /// 2k, by which the surrogate divides.
    pub(super) fn normaliser(&self) -> Rational {
        (2 * self.predictions()).into()
    }

    /// The numerators of a = L(chosen, :) − L(better, :), over the denominator of the loss.
    pub(super) fn gaps(&self, pair: Pair) -> Vec<Integer> {
        self.loss.numerators().row_difference(pair.chosen, pair.better)
    }

    /// Bᵀu for u = Σ λ_c (e_chosen − e_c), given the `(c, λ_c)`.
    pub(super) fn combine_rivals(&self, chosen: usize, weights: &[(usize, Integer)]) -> Sparse {
        let total = weights.iter().map(|(_, weight)| weight).sum();
        let rivals = weights.iter().map(|(rival, weight)| (*rival, -weight));
        sparse(self.basis.combine_rows(&rivals.chain([(chosen, total)]).collect_vec()))
    }

    /// Bᵀ(e_chosen − e_better).
    pub(super) fn difference(&self, pair: Pair) -> Sparse {
        sparse(self.basis.row_difference(pair.chosen, pair.better))
    }

    /// ‖Pu‖², given Bᵀu.
    pub(super) fn norm_sq(&self, moments: &[(usize, Integer)]) -> Rational {
        let coordinates = self.inverse_gram.numerators().combine_rows(moments);
        let mut total = integer::ZERO;
        for (index, moment) in moments {
            integer::add_product(&mut total, moment, &coordinates[*index]);
        }
        Rational::ratio(total, self.inverse_gram.denominator().clone())
    }

    /// The scores Bθ.
    pub(super) fn scores(&self, coordinates: Vec<Integer>) -> Vec<Integer> {
        self.basis_transposed.combine_rows(&sparse(coordinates))
    }
}
