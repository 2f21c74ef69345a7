//! A piecewise linear [`Surrogate`], written out for one loss, and its risks on one distribution.

use itertools::Itertools;

use crate::calibration::formula::Formula;
use crate::calibration::surrogate::Surrogate;
use crate::error::require;
use crate::linalg::dot;
use crate::optimize::{LinearForm, Polyhedron};
use crate::polyhedral::{Optimum, Patchwork, Polyhedral, check_distribution};
use crate::{Error, Extended, Limit, Matrix, Rational, Result};

pub(super) const LABELS: Limit =
    Limit::new("the labels of a hinge, by cells or in a certificate", 16);
const CRAMMER_SINGER: Limit =
    Limit::new("labels × score dimensions for crammer_singer, by cells or in a certificate", 64);
const WESTON_WATKINS: Limit =
    Limit::new("labels × score dimensions for weston_watkins, by cells or in a certificate", 24);
const WESTON_WATKINS_ON_FEW_VALUES: Limit = Limit::new(
    "labels × score dimensions for weston_watkins on a loss with few values, by cells or in a certificate",
    30,
);
const LEE_LIN_WAHBA: Limit =
    Limit::new("labels × score dimensions for lee_lin_wahba, by cells or in a certificate", 132);
const WORK: Limit = Limit::new(
    "vertices × entries of linear programs for a piecewise linear formula",
    1_000_000_000,
);

/// Φ(f, y) for each label y, straight from the formula.
pub(super) fn losses_of(formula: &Formula, f: &[Rational]) -> Result<Vec<Rational>> {
    let constants = f.iter().map(|score| LinearForm { slope: Vec::new(), offset: score.clone() });
    let graph = formula.graph().substituted(&constants.collect_vec())?;
    let value = |&output| Ok(graph.pieces(output, &Polyhedron::whole(0))?.remove(0).1.offset);
    graph.outputs().iter().map(value).collect()
}

impl Surrogate {
    /// The risk Σ_y q_y Φ(f, y) of a piecewise linear surrogate. A named hinge takes its margins or
    /// weights from the loss, and any other only the number of labels.
    pub fn hinge_risk(&self, loss: &Matrix, f: &[Rational], q: &[Rational]) -> Result<Rational> {
        let Some(formula) = self.formula(loss, f.len())? else {
            return self.polyhedral(loss, f.len())?.risk(f, q);
        };
        check_distribution(q, loss.cols())?;
        dot(&losses_of(formula, f)?, q)
    }

    /// The least [`hinge_risk`](Self::hinge_risk) on q, over the column span of `scores`. If a formula
    /// jumps, that is an infimum, and the scores may be only the limit of scores that approach it.
    pub fn hinge_optimum(&self, loss: &Matrix, scores: &Matrix, q: &[Rational]) -> Result<Optimum> {
        self.patchwork(loss, scores)?.optimum(q)
    }

    /// The infimum of f_i − f_j over all scores f with that least risk.
    pub fn hinge_optimal_margin(
        &self,
        loss: &Matrix,
        scores: &Matrix,
        q: &[Rational],
        [i, j]: [usize; 2],
    ) -> Result<Extended> {
        self.patchwork(loss, scores)?.optimal_margin(q, i, j)
    }

    fn formula(&self, loss: &Matrix, scores: usize) -> Result<Option<&Formula>> {
        let Self::Formula(formula) = self else { return Ok(None) };
        formula.check_shape(scores, loss.cols())?;
        require!(
            formula.graph().is_piecewise_linear(),
            "{self} is not piecewise linear: it may add, scale by rational numbers, take maxima and \
             compare"
        );
        Ok(Some(formula))
    }

    fn polyhedral(&self, loss: &Matrix, scores: usize) -> Result<Polyhedral> {
        match self {
            Self::Quadratic => Err(Error::Invalid("the quadratic surrogate is no hinge".into())),
            Self::CrammerSinger => Polyhedral::crammer_singer(loss),
            Self::WestonWatkins => Polyhedral::weston_watkins(loss),
            Self::LeeLinWahba => Polyhedral::lee_lin_wahba(loss),
            Self::Custom(surrogate) => {
                let (own, labels) = surrogate.shape();
                require!(
                    (own, labels) == (scores, loss.cols()),
                    Shape: "the surrogate is for a {own}×{labels} loss, or for {own} scores with a \
                        link, and here are a {} loss and {scores} scores", loss.shape()
                );
                Ok(surrogate.clone())
            }
            _ => Err(Error::Invalid(format!("{self} is no hinge"))),
        }
    }

    fn patchwork(&self, loss: &Matrix, scores: &Matrix) -> Result<Patchwork> {
        match self.formula(loss, scores.rows())? {
            Some(formula) => Patchwork::of_formula(formula.graph(), scores),
            None => Patchwork::convex(self.polyhedral(loss, scores.rows())?, scores),
        }
    }

    /// Refuses a surrogate whose cells would be too many to list. The dimensions of the scores are
    /// counted without the constant, which changes no prediction.
    pub(super) fn patchwork_in_reach(&self, loss: &Matrix, scores: &Matrix) -> Result<Patchwork> {
        LABELS.check(loss.cols())?;
        let patchwork = self.patchwork(loss, scores)?;
        // With few values, as in the 0-1 and ordinal losses, most of the cells coincide.
        let has_more_values_than = |count| loss.entries().unique().nth(count).is_some();
        let limit = match self {
            Self::CrammerSinger if has_more_values_than(2) => CRAMMER_SINGER,
            Self::WestonWatkins if has_more_values_than(loss.cols()) => WESTON_WATKINS,
            Self::WestonWatkins => WESTON_WATKINS_ON_FEW_VALUES,
            Self::LeeLinWahba => LEE_LIN_WAHBA,
            _ => return Ok(patchwork),
        };
        let constant = Matrix::from_column(&vec![Rational::ONE; scores.rows()])?;
        limit.check_product([loss.cols(), patchwork.basis.hcat(&constant)?.rank()? - 1])?;
        Ok(patchwork)
    }

    /// No size of a formula tells how many cells it has, so it is refused as their vertices appear.
    pub(super) fn check_work(&self, vertices: usize, entries: usize) -> Result<()> {
        match self {
            Self::Formula(_) => WORK.check_product([vertices, entries]),
            _ => Ok(()),
        }
    }
}
