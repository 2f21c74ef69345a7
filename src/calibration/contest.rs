//! Which pairs of predictions are compared. H is the least of their values.

use std::sync::Arc;

use itertools::Itertools;

use super::conventions::Baseline;
use super::orbits::leaders;
use super::outcome::Pair;
use crate::loss::Symmetry;
use crate::{Result, control, limits};

#[derive(Clone)]
pub(super) struct Contest {
    /// Whether each prediction counts, that is, may be the chosen one of a pair.
    pub(super) counting: Vec<bool>,
    baseline: Baseline,
    /// Groups whose members are not compared with each other. Symmetries map groups to groups.
    group_of: Option<Arc<[usize]>>,
}

impl Contest {
    pub(super) fn new(counting: Vec<bool>, baseline: Baseline) -> Self {
        Self { counting, baseline, group_of: None }
    }

    /// Every pair of different predictions.
    pub(super) fn open(predictions: usize) -> Self {
        Self::new(vec![true; predictions], Baseline::All)
    }

    /// Every pair of predictions from different groups.
    pub(super) fn between_groups(group_of: Arc<[usize]>) -> Self {
        let open = Self::open(group_of.len());
        Self { group_of: Some(group_of), ..open }
    }

    /// Whether every other prediction that counts is compared with this one.
    pub(super) fn is_baseline_for_all(&self, row: usize) -> bool {
        self.may_be_better(row) && self.group_of.is_none()
    }

    pub(super) fn may_be_better(&self, row: usize) -> bool {
        self.baseline == Baseline::All || self.counting[row]
    }

    /// The symmetries that map the predictions that may be better to themselves. They need not do
    /// so for the chosen ones, since a pair's value does not depend on whether it is compared.
    pub(super) fn usable<'a>(&self, symmetries: &'a [Symmetry]) -> Vec<&'a Symmetry> {
        let keeps_baseline = |symmetry: &&Symmetry| {
            let mut moves = symmetry.predictions.moves().iter();
            moves.all(|&(a, b)| self.may_be_better(a) == self.may_be_better(b))
        };
        symmetries.iter().filter(keeps_baseline).collect()
    }

    /// At least one pair of each orbit, with those of one chosen prediction together.
    pub(super) fn pairs(&self, symmetries: &[Symmetry]) -> Result<Vec<Pair>> {
        self.pairs_among(symmetries, |_| true, |_| true)
    }

    /// The same for the pairs that pass a test on each side, which the symmetries must respect.
    pub(super) fn pairs_among(
        &self,
        symmetries: &[Symmetry],
        as_chosen: impl Fn(usize) -> bool,
        as_better: impl Fn(usize) -> bool,
    ) -> Result<Vec<Pair>> {
        let k = self.counting.len();
        let symmetries = self.usable(symmetries);
        let orbit_of = leaders(k, symmetries.iter().copied());
        let group = |row: usize| self.group_of.as_ref().map_or(row, |group_of| group_of[row]);
        let mut pairs = Vec::new();
        let candidates = (0..k).filter(|&row| self.counting[row] && as_chosen(row));
        for chosen in candidates.unique_by(|&row| orbit_of[row]) {
            control::poll()?;
            let fixing = symmetries.iter().filter(|s| s.predictions.image(chosen) == chosen);
            let leader_of = leaders(k, fixing.copied());
            let is_listed = |&row: &usize| {
                as_better(row)
                    && group(row) != group(chosen)
                    && self.may_be_better(row)
                    && leader_of[row] == row
            };
            pairs.extend((0..k).filter(is_listed).map(|better| Pair { better, chosen }));
            limits::PAIRS.check(pairs.len())?;
        }
        Ok(pairs)
    }
}
