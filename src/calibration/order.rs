//! How the level depends on the order of the predictions, when the first maximal score wins.
//!
//! The order decides only which predictions count: those that come first in their
//! [face](super::winners::Faces). Counting more predictions never lowers the level.
//!
//! - The highest level. Any prediction counts if it is put first. Two can both count unless they
//!   have the same face, since one of them then lies outside the other's face and can go first.
//! - The lowest level. One prediction of each corner counts in every order. Every face contains a
//!   corner, so no other counts if these are put first. Which one stands for a corner is free.

use itertools::Itertools;

use super::contest::Contest;
use super::conventions::{Baseline, Ties};
use super::link::Link;
use super::orbits;
use super::outcome::{Attained, Pair};
use super::picks::{Allowance, Picks};
use super::problem::Problem;
use super::solver::Solver;
use crate::error::require;
use crate::{Rational, Result};

pub(super) struct Orders<'a> {
    problem: Problem,
    solver: &'a dyn Solver,
}

impl<'a> Orders<'a> {
    /// `None` if every prediction counts in every order.
    pub(super) fn new(problem: &Problem, solver: &'a dyn Solver) -> Result<Option<Self>> {
        if problem.ties() == Ties::Worst || matches!(problem.link(), Link::Function(_)) {
            return Ok(None);
        }
        require!(
            *problem.link() == Link::Argmax,
            "the order of the predictions is studied under argmax only"
        );
        let problem = solver.admitted(problem)?;
        let may_matter = problem.faces()?.corners.len() < problem.loss().rows();
        Ok(may_matter.then_some(Self { problem, solver }))
    }

    fn level_of(&self, contest: Contest) -> Result<Attained<Rational>> {
        self.solver.for_another_contest().level(&self.problem.with_contest(contest))
    }

    pub(super) fn highest_level(&self) -> Result<Attained<Rational>> {
        self.level_of(match self.problem.baseline() {
            Baseline::All => Contest::open(self.problem.loss().rows()),
            Baseline::Scores => Contest::between_groups(self.problem.faces()?.face_of.clone()),
        })
    }

    /// Whether some order gives a level below the highest.
    pub(super) fn has_lower(
        &self,
        highest: &Attained<Rational>,
        allowance: Allowance,
    ) -> Result<bool> {
        self.can_be_below(
            &self.problem.faces()?.corners,
            self.problem.baseline(),
            highest,
            allowance,
        )
    }
}

impl Picks for Orders<'_> {
    fn reaching(&self, picks: &[usize], ceiling: &Rational) -> Result<Option<Pair>> {
        let mut counts = vec![false; self.problem.loss().rows()];
        picks.iter().for_each(|&row| counts[row] = true);
        let level = self.level_of(Contest::new(counts, self.problem.baseline()))?;
        Ok(level.worst_case.filter(|_| level.value >= *ceiling).map(|case| case.pair))
    }

    fn candidates(&self, corner: &[usize], picks: &[usize]) -> Result<Vec<usize>> {
        let symmetries = self.problem.symmetries()?.iter();
        let fixing =
            symmetries.filter(|s| picks.iter().all(|&row| s.predictions.image(row) == row));
        let orbit_of = orbits::leaders(self.problem.loss().rows(), fixing);
        Ok(corner.iter().copied().unique_by(|&row| orbit_of[row]).collect())
    }
}
