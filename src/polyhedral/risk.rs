//! The least risk of a polyhedral surrogate, which is a linear program.

use std::iter::repeat_n;

use itertools::Itertools;

use super::surrogate::Polyhedral;
use crate::linalg::{delta, dot};
use crate::optimize::{Constraints, Domain, Outcome, Relation, Simplex};
use crate::{Error, Extended, Matrix, Rational, Result, control};

/// The least risk on a distribution, and scores that attain it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimum {
    /// min Σ_y q_y Φ(f, y).
    pub risk: Rational,
    /// One of the minimisers.
    pub f: Vec<Rational>,
}

/// The epigraph of each maximum. Its variables are the coordinates of f in a basis, and then an
/// upper bound on each maximum.
struct Epigraph<'a> {
    surrogate: &'a Polyhedral,
    basis: &'a Matrix,
    constraints: Constraints,
}

impl<'a> Epigraph<'a> {
    fn new(surrogate: &'a Polyhedral, basis: &'a Matrix) -> Result<Self> {
        let variables = basis.cols() + surrogate.terms.len();
        let constraints = Constraints::new(repeat_n(Domain::Free, variables));
        let mut epigraph = Self { surrogate, basis, constraints };
        for (term, pieces) in surrogate.terms.keys().enumerate() {
            for piece in pieces {
                let mut row = epigraph.on_scores(&piece.slope)?;
                row[basis.cols() + term] = -Rational::ONE;
                epigraph.constraints.add(row, Relation::AtMost, -&piece.offset)?;
            }
        }
        Ok(epigraph)
    }

    /// The coefficients of slopeᵀf.
    fn on_scores(&self, slope: &[Rational]) -> Result<Vec<Rational>> {
        let mut row = self.basis.transpose().apply(slope)?;
        row.resize(self.constraints.variables(), Rational::ZERO);
        Ok(row)
    }

    /// The coefficients of f_i − f_j.
    fn margin(&self, i: usize, j: usize) -> Result<Vec<Rational>> {
        self.on_scores(&delta(self.surrogate.predictions, i, j)?)
    }
}

/// Minimises the risk on one distribution after another, each from the last one's basis.
pub(crate) struct Minimizer<'a> {
    surrogate: &'a Polyhedral,
    basis: &'a Matrix,
    simplex: Simplex,
}

impl<'a> Minimizer<'a> {
    /// Over the span of an [admissible](Polyhedral::admissible) basis; with `top`, only over the
    /// scores that are largest at that prediction.
    pub(crate) fn new(
        surrogate: &'a Polyhedral,
        basis: &'a Matrix,
        top: Option<usize>,
    ) -> Result<Self> {
        let mut epigraph = Epigraph::new(surrogate, basis)?;
        if let Some(top) = top {
            for rival in (0..surrogate.predictions).filter(|&rival| rival != top) {
                epigraph.constraints.add(epigraph.margin(top, rival)?, Relation::AtLeast, 0)?;
            }
        }
        Ok(Self { surrogate, basis, simplex: Simplex::new(epigraph.constraints)? })
    }

    /// The coefficients of the risk.
    fn cost(&self, q: &[Rational]) -> Result<Vec<Rational>> {
        let of_terms = self.surrogate.terms.values().map(|weights| dot(weights, q));
        repeat_n(Ok(Rational::ZERO), self.basis.cols()).chain(of_terms).collect()
    }

    pub(crate) fn minimize(&mut self, q: &[Rational]) -> Result<Optimum> {
        control::poll()?;
        match self.simplex.minimize(&self.cost(q)?)? {
            Outcome::Optimal { value, point, .. } => {
                Ok(Optimum { risk: value, f: self.basis.apply(&point[..self.basis.cols()])? })
            }
            Outcome::Unbounded { .. } => Err(Error::Invalid(format!(
                "the surrogate's risk has no lower bound at q = [{}], so it has no excess",
                q.iter().format(", ")
            ))),
            Outcome::Infeasible { .. } => {
                Err(Error::Bug("no scores are feasible, not even 0".into()))
            }
        }
    }
}

impl Polyhedral {
    /// The least risk on the distribution q, over the scores in the column span of `scores` that
    /// meet the constraints. A risk with no lower bound is an error.
    pub fn optimum(&self, scores: &Matrix, q: &[Rational]) -> Result<Optimum> {
        self.check_distribution(q)?;
        Minimizer::new(self, &self.admissible(scores)?, None)?.minimize(q)
    }

    /// The infimum of f_i − f_j over every minimiser f of the risk, of which
    /// [`optimum`](Self::optimum) gives only one.
    pub fn optimal_margin(
        &self,
        scores: &Matrix,
        q: &[Rational],
        i: usize,
        j: usize,
    ) -> Result<Extended> {
        self.check_distribution(q)?;
        let basis = self.admissible(scores)?;
        let mut minimizer = Minimizer::new(self, &basis, None)?;
        let mut optimal = Epigraph::new(self, &basis)?;
        let margin = optimal.margin(i, j)?;
        optimal.constraints.add(
            minimizer.cost(q)?,
            Relation::AtMost,
            minimizer.minimize(q)?.risk,
        )?;
        Ok(Simplex::new(optimal.constraints)?.minimize(&margin)?.value())
    }
}
