//! The multi-class hinges of the literature, with a loss L for their margins or weights.

use itertools::Itertools;

use super::surrogate::{Affine, Polyhedral};
use crate::error::require;
use crate::linalg::delta;
use crate::{Matrix, Rational, Result};

/// L(c, y) + f_c − f_y.
fn violation(loss: &Matrix, c: usize, y: usize) -> Result<Affine> {
    Ok(Affine::new(delta(loss.rows(), c, y)?, loss.get(c, y)))
}

impl Polyhedral {
    fn with_a_score_for_each_label(name: &str, loss: &Matrix) -> Result<Self> {
        require!(
            loss.rows() == loss.cols(),
            Shape: "the {name} hinge needs a square loss, and this one is {}", loss.shape()
        );
        Self::new(loss.rows(), loss.cols())
    }

    fn add_positive_part(&mut self, label: usize, piece: Affine) -> Result<()> {
        self.add_max(label, [piece, Affine::new(vec![0; self.predictions], 0)])
    }

    /// The structured hinge, max_c (f_c + L(c, y)) − f_y (Crammer and Singer 2001).
    pub fn crammer_singer(loss: &Matrix) -> Result<Self> {
        let mut hinge = Self::with_a_score_for_each_label("Crammer–Singer", loss)?;
        for y in 0..loss.cols() {
            let pieces: Vec<Affine> =
                (0..loss.rows()).map(|c| violation(loss, c, y)).try_collect()?;
            hinge.add_max(y, pieces)?;
        }
        Ok(hinge)
    }

    /// Σ_{c≠y} (L(c, y) + f_c − f_y)₊ (Weston and Watkins 1999).
    pub fn weston_watkins(loss: &Matrix) -> Result<Self> {
        let mut hinge = Self::with_a_score_for_each_label("Weston–Watkins", loss)?;
        for (c, y) in (0..loss.rows()).cartesian_product(0..loss.cols()).filter(|(c, y)| c != y) {
            hinge.add_positive_part(y, violation(loss, c, y)?)?;
        }
        Ok(hinge)
    }

    /// Σ_c L(c, y) · (1 + f_c)₊ with Σ f = 0 (Lee, Lin and Wahba 2004). The loss need not be
    /// square.
    pub fn lee_lin_wahba(loss: &Matrix) -> Result<Self> {
        let mut hinge = Self::new(loss.rows(), loss.cols())?;
        for (c, y) in (0..loss.rows()).cartesian_product(0..loss.cols()) {
            let weight = loss.get(c, y);
            require!(!weight.is_negative(), "L({c}, {y}) is {weight}, and must not be negative");
            let mut slope = vec![Rational::ZERO; loss.rows()];
            slope[c] = weight.clone();
            hinge.add_positive_part(y, Affine::new(slope, weight))?;
        }
        hinge.add_constraint(vec![1; loss.rows()])?;
        Ok(hinge)
    }
}
