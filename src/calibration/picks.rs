//! The search for an order of the predictions that gives a lower level. In such an order, only one
//! *pick* from each [corner](super::winners::Faces) counts.

use itertools::Itertools;

use super::conventions::Baseline;
use super::outcome::{Attained, Pair};
use crate::error::require;
use crate::{Limit, Rational, Result};

/// How many more sets of picks may be tried. The search can take exponential time.
pub(crate) struct Allowance {
    limit: Option<Limit>,
    /// What each set adds to the count.
    cost: usize,
    spent: usize,
}

impl Allowance {
    pub(crate) fn new(limit: Option<Limit>, cost: usize) -> Self {
        Self { limit, cost, spent: 0 }
    }

    pub(crate) fn unlimited() -> Self {
        Self::new(None, 0)
    }

    fn spend(&mut self) -> Result<()> {
        self.spent += self.cost;
        self.limit.map_or(Ok(()), |limit| limit.check(self.spent))
    }
}

pub(super) trait Picks {
    /// A pair whose level is the ceiling or more, if only these predictions count.
    fn reaching(&self, picks: &[usize], ceiling: &Rational) -> Result<Option<Pair>>;

    /// The members of a corner, or one of each orbit of the symmetries that fix the picks. Such a
    /// symmetry carries a good order to another good one.
    fn candidates(&self, corner: &[usize], picks: &[usize]) -> Result<Vec<usize>>;

    /// Whether some order gives a level below the highest.
    fn can_be_below(
        &self,
        corners: &[Vec<usize>],
        baseline: Baseline,
        highest: &Attained<Rational>,
        allowance: Allowance,
    ) -> Result<bool> {
        let Some(case) = &highest.worst_case else { return Ok(false) };
        let mut search = Search { picks: self, ceiling: &highest.value, allowance };
        let corners = corners.iter().map(Vec::as_slice);
        if baseline == Baseline::Scores {
            return search.can_pick_together(corners.collect());
        }
        // Against all predictions, each corner is a question of its own. The worst case's is the
        // likeliest to have no answer.
        for corner in corners.sorted_by_key(|corner| !corner.contains(&case.pair.chosen)) {
            if search.pick(&[corner], Vec::new())?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

struct Search<'a, P: ?Sized> {
    picks: &'a P,
    ceiling: &'a Rational,
    allowance: Allowance,
}

impl<P: Picks + ?Sized> Search<'_, P> {
    fn reaching(&mut self, picks: &[usize]) -> Result<Option<Pair>> {
        self.allowance.spend()?;
        self.picks.reaching(picks, self.ceiling)
    }

    /// Under [`Baseline::Scores`] the picks are compared with each other, so that finding good ones
    /// takes a search. It covers only the corners whose default pick has been in a worst case.
    fn can_pick_together(&mut self, mut others: Vec<&[usize]>) -> Result<bool> {
        let mut searched = Vec::new();
        while let Some(mut picks) = self.pick(&searched, Vec::new())? {
            picks.extend(others.iter().map(|corner| corner[0]));
            let Some(Pair { better, chosen }) = self.reaching(&picks)? else { return Ok(true) };
            let blamed = others.extract_if(.., |corner| [better, chosen].contains(&corner[0]));
            let blamed = blamed.collect_vec();
            require!(!blamed.is_empty(), Bug: "one pair of predictions has two values");
            searched = [blamed, searched].concat();
        }
        Ok(false)
    }

    /// Adds a pick from each of the corners, such that the level stays below the ceiling.
    fn pick(&mut self, corners: &[&[usize]], picks: Vec<usize>) -> Result<Option<Vec<usize>>> {
        let [corner, rest @ ..] = corners else { return Ok(Some(picks)) };
        for candidate in self.picks.candidates(corner, &picks)? {
            let longer = [&picks[..], &[candidate]].concat();
            if self.reaching(&longer)?.is_none()
                && let Some(complete) = self.pick(rest, longer)?
            {
                return Ok(Some(complete));
            }
        }
        Ok(None)
    }
}
