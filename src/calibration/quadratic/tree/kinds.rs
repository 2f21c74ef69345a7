//! Leaves sorted into nested groups of similar profiles, so that one bound rules out all the pairs
//! from two groups.

use itertools::Itertools;

use super::blocks::{Blocks, Profile};
use crate::Result;
use crate::control::poll_after;

/// Leaves with one profile, each from a block of its own, in the order of their rows.
pub(super) struct Kind {
    pub(super) profile: usize,
    pub(super) leaves: Vec<usize>,
    /// The largest of their rough heights.
    #[cfg_attr(not(any(test, feature = "files")), expect(dead_code))]
    pub(super) height: f64,
}

/// Bounds on the rough profiles of a group.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) least_size: f64,
    /// No two leaves are further apart than the sum of theirs.
    pub(super) height: f64,
    least_surplus: f64,
    surplus: f64,
    spread: f64,
    lead: f64,
}

impl Outline {
    fn of(&Profile { size, surplus, spread, lead, .. }: &Profile<f64>, height: f64) -> Self {
        Self { least_size: size as f64, height, least_surplus: surplus, surplus, spread, lead }
    }

    fn joined(self, other: Self) -> Self {
        Self {
            least_size: self.least_size.min(other.least_size),
            height: self.height.max(other.height),
            least_surplus: self.least_surplus.min(other.least_surplus),
            surplus: self.surplus.max(other.surplus),
            spread: self.spread.max(other.spread),
            lead: self.lead.max(other.lead),
        }
    }

    /// At least the [`largest_defect`](super::scan::largest_defect) of a leaf of these as the chosen one.
    #[inline]
    pub(super) fn defect(&self, better: &Self) -> f64 {
        (self.surplus + better.spread).max(self.lead - better.least_surplus)
    }
}

enum Members {
    One(Kind),
    Halves(Box<[Group; 2]>),
}

pub(super) struct Group {
    outline: Outline,
    count: usize,
    members: Members,
}

impl Group {
    /// `None` if there are no leaves. Of those with one block and one profile, the first stands for all.
    pub(super) fn new(blocks: &Blocks, leaves: &[usize]) -> Option<Self> {
        let Blocks { kinds, top_of, rough_profiles, rough_heights, .. } = blocks;
        let leaves = leaves.iter().copied().sorted_by_key(|&leaf| (kinds[leaf], blocks.row(leaf)));
        let leaves = leaves.unique_by(|&leaf| (kinds[leaf], top_of[leaf])).collect_vec();
        let alone = |leaves: &[usize]| {
            let profile = kinds[leaves[0]];
            let height = leaves.iter().map(|&leaf| rough_heights[leaf]).fold(0.0, f64::max);
            let members = Members::One(Kind { profile, leaves: leaves.to_vec(), height });
            Self { outline: Outline::of(&rough_profiles[profile], height), count: 1, members }
        };
        let groups = leaves.chunk_by(|&a, &b| kinds[a] == kinds[b]).map(alone).collect_vec();
        (!groups.is_empty()).then(|| Self::nested(groups, 0))
    }

    /// Each level halves the groups by another of their figures.
    fn nested(mut groups: Vec<Self>, level: usize) -> Self {
        let count = groups.len();
        if count == 1 {
            return groups.remove(0);
        }
        let key = |Self { outline, .. }: &Self| {
            [outline.least_size, -outline.height, outline.surplus, -outline.spread][level % 4]
        };
        groups.sort_by(|a, b| key(a).total_cmp(&key(b)));
        let upper = groups.split_off(count / 2);
        let halves = [groups, upper].map(|half| Self::nested(half, level + 1));
        let outline = halves[0].outline.joined(halves[1].outline);
        Self { outline, count, members: Members::Halves(halves.into()) }
    }

    /// Visits the pairs of a kind of these and one of `other`, but for those whose outlines fail the test.
    /// If `is_unordered`, the two are one group, and each two kinds come once.
    pub(super) fn pairs(
        &self,
        other: &Self,
        is_unordered: bool,
        may_matter: &impl Fn(&Outline, &Outline) -> bool,
        visit: &mut impl FnMut([&Kind; 2]) -> Result<()>,
    ) -> Result<()> {
        if !may_matter(&self.outline, &other.outline) {
            return Ok(());
        }
        match (&self.members, &other.members) {
            (Members::One(own), Members::One(others)) => {
                poll_after(64).and_then(|()| visit([own, others]))
            }
            (Members::Halves(halves), _) if is_unordered => {
                let [lower, upper] = &**halves;
                lower.pairs(lower, true, may_matter, visit)?;
                lower.pairs(upper, false, may_matter, visit)?;
                upper.pairs(upper, true, may_matter, visit)
            }
            (Members::Halves(halves), _) if self.count >= other.count => {
                halves.iter().try_for_each(|half| half.pairs(other, false, may_matter, visit))
            }
            (_, Members::Halves(halves)) => {
                halves.iter().try_for_each(|half| self.pairs(half, false, may_matter, visit))
            }
            (Members::Halves(_), Members::One(_)) => unreachable!("one kind is the least count"),
        }
    }
}
