//! The leaves under each node of one depth, and what pairs of leaves need to know of them.
//!
//! The optimal score of a block is minus its mean risk, which is linear in q. Let μ be the mean
//! distance from the block's top to its leaves. Its mean distance to a label y outside is μ more
//! than the top's. For y inside it is 2s less than that, where the *overlap* s is the mean length
//! that the path down to y shares with those to the block's leaves.

use std::collections::HashMap;

use itertools::Itertools;

use crate::control::poll_after;
use crate::loss::Paths;
use crate::number::{Integer, integer};
use crate::{Limit, Rational, Result};

const FORKS: Limit = Limit::new(
    "the sum, over the nodes of a tree, of the forks above them in their block",
    4_000_000,
);

/// All that the comparison with a leaf of another block takes from a leaf, beside their distance.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Profile<N> {
    /// The leaves of its block.
    pub(super) size: usize,
    /// How much further it is from the block's top than the mean.
    pub(super) surplus: N,
    /// Its mean distance to the block's leaves.
    pub(super) spread: N,
    /// For each of its [allies](Blocks::allies): twice the distance from the leaf to where their paths
    /// part, and μ − 2s plus the distance from the top to the leaf.
    pub(super) allies: Vec<[N; 2]>,
    /// The most by which the first of those is above the second.
    pub(super) lead: N,
}

/// Scores that are constant on the blocks of one depth. Leaves are named by their nodes.
pub(crate) struct Blocks<'a> {
    pub(super) paths: &'a Paths,
    /// The top of each block, in the order of their first rows.
    pub(super) tops: Vec<usize>,
    /// For each node in a block, its top.
    pub(super) top_of: Vec<usize>,
    /// For each top, μ.
    pub(super) means: Vec<Rational>,
    /// For each node in a block, s times the size of the block.
    pub(super) overlaps: Vec<Integer>,
    /// For each node above the blocks, the least mean distance to a block.
    pub(super) nearest: Vec<Rational>,
    /// For each leaf, labels of its block: for each length that they share with its path, the one
    /// with the largest overlap, unless one that shares less has as much.
    pub(super) allies: Vec<Vec<usize>>,
    /// For each leaf, the place of its profile.
    pub(super) kinds: Vec<usize>,
    pub(super) profiles: Vec<Profile<Rational>>,
    /// The same over `scale`, as are the `rough_heights`. So none is above 4 in magnitude.
    pub(super) rough_profiles: Vec<Profile<f64>>,
    pub(super) rough_heights: Vec<f64>,
    pub(super) rough_nearest: Vec<f64>,
    scale: Rational,
}

impl<'a> Blocks<'a> {
    /// For a depth that the tree has.
    pub(crate) fn new(paths: &'a Paths, depth: usize) -> Result<Self> {
        let Paths { parents, depths, heights, widths, leaves, .. } = paths;
        let count = parents.len();
        let mut top_of = Vec::from_iter(0..count);
        let mut overlaps = vec![integer::ZERO; count];
        let mut totals = vec![integer::ZERO; count];
        for node in (1..count).filter(|&node| depths[node] > depth) {
            poll_after(256)?;
            let shared = paths.step(node, parents[node]) * Integer::from(widths[node]);
            top_of[node] = top_of[parents[node]];
            overlaps[node] = &overlaps[parents[node]] + &shared;
            totals[top_of[node]] += shared;
        }
        let means = totals
            .into_iter()
            .zip(widths)
            .map(|(total, &width)| Rational::ratio(total, width.into()));
        let scale =
            Rational::integer(heights.iter().max().cloned().unwrap_or_default().max(integer::ONE));
        let mut blocks = Self {
            paths,
            tops: leaves.iter().map(|&leaf| top_of[leaf]).unique().collect(),
            top_of,
            means: means.collect(),
            overlaps,
            nearest: Vec::new(),
            allies: vec![Vec::new(); count],
            kinds: vec![0; count],
            profiles: Vec::new(),
            rough_profiles: Vec::new(),
            rough_heights: heights
                .iter()
                .map(|own| integer::approximate_ratio(own, &scale.numer()))
                .collect(),
            rough_nearest: Vec::new(),
            scale,
        };
        blocks.find_nearest(depth);
        blocks.find_profiles()?;
        Ok(blocks)
    }

    fn find_nearest(&mut self, depth: usize) {
        let Paths { parents, depths, .. } = self.paths;
        let mut nearest: Vec<Option<Rational>> = vec![None; parents.len()];
        self.tops.iter().for_each(|&top| nearest[top] = Some(self.means[top].clone()));
        let upper = (1..parents.len()).filter(|&node| depths[node] <= depth);
        let upwards = upper.clone().rev().map(|node| [node, parents[node]]);
        for [from, to] in upwards.chain(upper.map(|node| [parents[node], node])) {
            let step = Rational::integer(self.paths.step(from, to));
            let offered = nearest[from].as_ref().map(|known| known + step);
            nearest[to] = offered.into_iter().chain(nearest[to].take()).min();
        }
        self.nearest = nearest.into_iter().map(Option::unwrap_or_default).collect();
        self.rough_nearest = self.nearest.iter().map(|own| self.rough(own)).collect();
    }

    fn find_profiles(&mut self) -> Result<()> {
        let paths = self.paths;
        let mut known = HashMap::new();
        let mut forks = 0;
        for top in self.tops.clone() {
            let largest = paths.sides(top, false, |leaf| Some(self.overlaps[leaf].clone()));
            for node in top..paths.ends[top] {
                let parent = paths.parents[node];
                let mut allies = if node == top { Vec::new() } else { self.allies[parent].clone() };
                poll_after(256 * (1 + allies.len() as u64))?;
                let parting = largest
                    .beyond(node, parent)
                    .iter()
                    .filter(|_| node != top)
                    .map(|(_, ally)| *ally);
                for ally in parting.chain(paths.rows[node].map(|_| node)) {
                    if allies.last().is_none_or(|&last| self.overlaps[ally] > self.overlaps[last]) {
                        allies.push(ally);
                    }
                }
                forks += allies.len();
                FORKS.check(forks)?;
                self.allies[node] = allies;
                if paths.rows[node].is_some() {
                    let fresh = known.len();
                    self.kinds[node] = *known.entry(self.profile(node)).or_insert(fresh);
                }
            }
        }
        self.profiles =
            known.into_iter().sorted_by_key(|(_, kind)| *kind).map(|(own, _)| own).collect();
        let rough = |Profile { size, surplus, spread, allies, lead }: &Profile<Rational>| Profile {
            size: *size,
            surplus: self.rough(surplus),
            spread: self.rough(spread),
            lead: self.rough(lead),
            allies: allies.iter().map(|ally| ally.each_ref().map(|own| self.rough(own))).collect(),
        };
        self.rough_profiles = self.profiles.iter().map(rough).collect();
        Ok(())
    }

    fn profile(&self, leaf: usize) -> Profile<Rational> {
        let top = self.top_of[leaf];
        let size = self.paths.widths[top];
        let height = Rational::integer(self.paths.step(leaf, top));
        let reach = &self.means[top] + &height;
        let less_overlap =
            |label: usize| &reach - Rational::ratio(&self.overlaps[label] << 1_u8, size.into());
        let of_ally = |&ally: &usize| {
            let apart = self.paths.step(leaf, self.paths.meet(leaf, ally));
            [Rational::integer(apart << 1_u8), less_overlap(ally)]
        };
        let allies = self.allies[leaf].iter().map(of_ally).collect_vec();
        Profile {
            size,
            lead: allies
                .iter()
                .map(|[apart, mean]| apart - mean)
                .max()
                .expect("a leaf has an ally"),
            surplus: height - &self.means[top],
            spread: less_overlap(leaf),
            allies,
        }
    }

    /// The number of blocks.
    #[cfg(feature = "files")]
    pub(crate) fn count(&self) -> usize {
        self.tops.len()
    }

    pub(super) fn rough(&self, length: &Rational) -> f64 {
        (length / &self.scale).to_f64()
    }

    pub(super) fn leaves_under(&self, top: usize) -> impl Iterator<Item = usize> + '_ {
        (top..self.paths.ends[top]).filter(|&node| self.paths.rows[node].is_some())
    }

    pub(super) fn row(&self, leaf: usize) -> usize {
        self.paths.rows[leaf].expect("the node is a leaf")
    }

    /// The least mean overlap, times the size, of a distribution on a block that gives it the highest
    /// score.
    pub(super) fn needed_overlap(&self, top: usize) -> Rational {
        if top == 0 {
            return Rational::ZERO;
        }
        let parent = self.paths.parents[top];
        let rival = &self.nearest[parent] + Rational::integer(self.paths.step(top, parent));
        (&self.means[top] - rival) * Rational::new(self.paths.widths[top] as i64, 2)
    }
}
