//! How the level with block scores depends on the order of the leaves.

use std::cell::RefCell;

use itertools::Itertools;

use super::blocks::Blocks;
use super::kinds::Group;
use super::level::Case;
use crate::calibration::conventions::Baseline;
use crate::calibration::outcome::{Attained, Pair};
use crate::calibration::picks::{Allowance, Picks};
use crate::{Rational, Result};

impl Blocks<'_> {
    /// The level under [`Ties::First`](crate::calibration::Ties::First) in the order that makes it highest.
    pub(crate) fn level_in_any_order(&self, baseline: Baseline) -> Result<Attained<Rational>> {
        self.attained(&self.paths.leaves, baseline)
    }

    /// Whether some order gives a level below that.
    pub(crate) fn can_be_below(
        &self,
        highest: &Attained<Rational>,
        baseline: Baseline,
        allowance: Allowance,
    ) -> Result<bool> {
        let rows =
            |&top: &usize| self.leaves_under(top).map(|leaf| self.row(leaf)).sorted().collect();
        let corners = self.tops.iter().map(rows).collect_vec();
        let orders = Orders {
            blocks: self,
            baseline,
            everyone: self.group(&self.paths.leaves),
            recent: RefCell::default(),
        };
        orders.can_be_below(&corners, baseline, highest, allowance)
    }
}

struct Orders<'a> {
    blocks: &'a Blocks<'a>,
    baseline: Baseline,
    everyone: Group,
    /// A distribution that defeats one pick of a block often defeats the others.
    recent: RefCell<Vec<Case>>,
}

impl Picks for Orders<'_> {
    fn reaching(&self, picks: &[usize], ceiling: &Rational) -> Result<Option<Pair>> {
        const REMEMBERED: usize = 8;
        let Self { blocks, baseline, everyone, .. } = self;
        let counting = picks.iter().map(|&row| blocks.paths.leaves[row]).collect_vec();
        let goal = ceiling / &blocks.paths.unit;
        let pair = |chosen, case: &Case| Pair {
            better: blocks.row(case.better),
            chosen: blocks.row(chosen),
        };
        let mut recent = self.recent.borrow_mut();
        if let ([pick], Baseline::All) = (&counting[..], baseline) {
            let defeats = |case: &&Case| {
                blocks.top_of[case.chosen] == blocks.top_of[*pick]
                    && blocks.risk(*pick, case) - blocks.risk(case.better, case) >= goal
            };
            if let Some(case) = recent.iter().find(defeats) {
                return Ok(Some(pair(*pick, case)));
            }
        }
        let Some(case) = blocks.search(&counting, (*baseline, everyone), Some(goal))? else {
            return Ok(None);
        };
        let found = pair(case.chosen, &case);
        recent.insert(0, case);
        recent.truncate(REMEMBERED);
        Ok(Some(found))
    }

    fn candidates(&self, corner: &[usize], _: &[usize]) -> Result<Vec<usize>> {
        let paths = self.blocks.paths;
        Ok(corner.iter().copied().unique_by(|&row| paths.orbits[paths.leaves[row]]).collect())
    }
}
