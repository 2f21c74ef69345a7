//! H(ε) and the level, by an interior-point solver on each pair's program.
//!
//! The unknowns are the distribution q and, for H, the z with f = Uz − PLq, where U is the basis
//! of the scores. The excess surrogate risk is then ‖z‖²/2k.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, SolverStatus, SupportedConeT};
use itertools::Itertools;

use super::bound::{NEGLIGIBLE, Setting};

/// Minimises c·q + ‖z‖² over distributions q and over z, subject to rows a·(q, z) ≤ b. The value
/// is infinite if nothing is feasible, and `None` if the solver gives up.
fn minimise(costs: &[f64], extra: usize, constraints: Vec<(Vec<f64>, f64)>) -> Option<f64> {
    let (labels, width) = (costs.len(), costs.len() + extra);
    let row = |entry: &dyn Fn(usize) -> f64| (0..width).map(entry).collect_vec();
    let total = (row(&|col| f64::from(col < labels)), 1.0);
    let signs = (0..labels).map(|label| (row(&|col| -f64::from(col == label)), 0.0));
    let (rows, ends): (Vec<_>, Vec<_>) =
        [total].into_iter().chain(signs).chain(constraints).unzip();
    let diagonal = (labels..width).collect_vec();
    let quadratic =
        CscMatrix::new_from_triplets(width, width, diagonal.clone(), diagonal, vec![2.0; extra]);
    let linear = row(&|col| costs.get(col).copied().unwrap_or(0.0));
    let cones = [SupportedConeT::ZeroConeT(1), SupportedConeT::NonnegativeConeT(rows.len() - 1)];
    let settings = DefaultSettings {
        verbose: false,
        tol_gap_abs: 1e-10,
        tol_gap_rel: 1e-10,
        tol_feas: 1e-10,
        ..DefaultSettings::default()
    };
    let mut solver =
        DefaultSolver::new(&quadratic, &linear, &CscMatrix::from(&rows), &ends, &cones, settings)
            .ok()?;
    solver.solve();
    match solver.solution.status {
        SolverStatus::Solved | SolverStatus::AlmostSolved => Some(solver.solution.obj_val),
        SolverStatus::PrimalInfeasible | SolverStatus::AlmostPrimalInfeasible => {
            Some(f64::INFINITY)
        }
        _ => None,
    }
}

impl Setting {
    /// f_c − f_j ≤ 0 for every c, with the first `extra` entries of z free and the rest 0.
    fn picks(&self, j: usize, extra: usize) -> Vec<(Vec<f64>, f64)> {
        let row = |c| {
            let free = self.span.basis.difference(c, j).take(extra);
            let entries = self.projected.difference(j, c).chain(free);
            entries.map(|entry| if entry.abs() > NEGLIGIBLE { entry } else { 0.0 }).collect_vec()
        };
        let rows = (0..self.loss.rows()).map(row);
        rows.filter(|row| row.iter().any(|&entry| entry != 0.0)).map(|row| (row, 0.0)).collect()
    }

    /// H(ε), over pairs of a better prediction i and a chosen one j.
    pub(crate) fn calibration(&self, pairs: &[(usize, usize)], eps: f64) -> Option<f64> {
        let (extra, costs) = (self.span.basis.cols(), vec![0.0; self.loss.cols()]);
        let mut least = if eps > 0.0 { f64::INFINITY } else { 0.0 };
        for &(i, j) in pairs {
            if least > 0.0 && self.loss.difference(j, i).any(|gap| gap >= eps - NEGLIGIBLE) {
                let mut constraints = self.picks(j, extra);
                constraints
                    .push((self.loss.difference(i, j).chain(vec![0.0; extra]).collect(), -eps));
                least = least.min(minimise(&costs, extra, constraints)?);
            }
        }
        Some(least / (2 * self.loss.rows()) as f64)
    }

    pub(crate) fn level(&self, pairs: &[(usize, usize)]) -> Option<f64> {
        pairs.iter().try_fold(0.0, |level: f64, &(i, j)| {
            Some(level.max(-minimise(
                &self.loss.difference(i, j).collect_vec(),
                0,
                self.picks(j, 0),
            )?))
        })
    }
}
