//! Theorem 3 with block scores, at the least distance between leaves where its bound is positive.
//!
//! A pair's term rests on its points and their negatives. The negatives are the points of the pair
//! the other way round. Two leaves of one block have the term 0 up to their distance, and ∞ beyond.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use itertools::Itertools;

use super::across::largest_gap;
use super::blocks::{Blocks, Profile};
use super::kinds::{Group, Kind, Outline};
use super::scan::{Length, ROUNDING, ceiling, floor, largest_defect, points};
use crate::calibration::quadratic::hull::Cloud;
use crate::control::poll_after;
use crate::number::{Integer, integer};
use crate::{Error, Rational, Result};

/// Two kinds with no more pairs than this get no bounds of their own.
const FEW_PAIRS: usize = 8;

fn both_ways<'a, N: Length>(
    [a, b]: [&'a Profile<N>; 2],
    distance: &'a N,
) -> impl Iterator<Item = (N, N)> + Clone + 'a {
    points([a, b], distance).chain(points([b, a], distance))
}

/// ξ(1).
#[inline]
fn xi<N: Length>([a, b]: [&Profile<N>; 2]) -> N {
    let forth = largest_defect([a, b]);
    let back = largest_defect([b, a]);
    if forth > back { forth } else { back }
}

/// At least ξ(1) of each pair from two groups.
#[inline]
fn largest_xi(a: &Outline, b: &Outline) -> f64 {
    a.defect(b).max(b.defect(a)) + ROUNDING
}

/// A pair's term, without the factor 2k that all share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    value: Rational,
    /// In increasing order. Of equal terms, the first pair's is reported.
    rows: [usize; 2],
    weight: Rational,
}

impl Blocks<'_> {
    /// That distance, and the weight of ε² there. `None` if the bound is 0 at every distance.
    pub(crate) fn weight(&self) -> Result<Option<(Rational, Rational)>> {
        let everyone = self.group(&self.paths.leaves);
        let Some(eps) = self.least_distance_above(self.last_zero(&everyone)?.floor().numer())?
        else {
            return Ok(None);
        };
        let eps = Rational::integer(eps);
        let mut least = None;
        let bar = Cell::new(f64::INFINITY);
        let rough_eps = self.rough(&eps);
        // The margin is at least what v = 1 gives.
        let may_matter = |a: &Outline, b: &Outline| {
            a.height + b.height + ROUNDING >= rough_eps
                && rough_term([a.least_size, b.least_size], rough_eps - largest_xi(a, b))
                    <= bar.get()
        };
        let mut lower =
            |kinds: [&Kind; 2]| self.lower_term(kinds, (&eps, rough_eps), &mut least, &bar);
        everyone.pairs(&everyone, true, &may_matter, &mut lower)?;
        let least = least.ok_or_else(|| Error::Bug("no pair has the distance of a pair".into()))?;
        let normaliser = Rational::from(2 * self.paths.leaves.len());
        Ok(Some((eps * &self.paths.unit, least.weight / normaliser)))
    }

    /// Pairs from different blocks, with the first leaf's row the lower.
    fn pairs_from<'a>(&'a self, leaf: usize, others: &'a Kind) -> impl Iterator<Item = usize> + 'a {
        let later = others.leaves.partition_point(|&other| self.row(other) <= self.row(leaf));
        others.leaves[later..]
            .iter()
            .copied()
            .filter(move |&other| self.top_of[other] != self.top_of[leaf])
    }

    /// Each leaf of either kind, with the other kind.
    fn starts([a, b]: [&Kind; 2]) -> impl Iterator<Item = (usize, &Kind)> {
        let ways = [[a, b], [b, a]].into_iter().take(if a.profile == b.profile { 1 } else { 2 });
        ways.flat_map(|[own, other]| own.leaves.iter().map(move |&leaf| (leaf, other)))
    }

    /// The largest ε at which the bound is 0.
    fn last_zero(&self, everyone: &Group) -> Result<Rational> {
        let widest = self.tops.iter().filter_map(|&top| self.paths.diameter(top)).max();
        let mut last = Rational::integer(widest.map_or(integer::ZERO, |(distance, _)| distance));
        let bar = Cell::new(self.rough(&last));
        let may_matter = |a: &Outline, b: &Outline| {
            largest_xi(a, b).min(a.height + b.height + ROUNDING) >= bar.get()
        };
        everyone.pairs(everyone, true, &may_matter, &mut |kinds| {
            let (rough, exact) = self.profiles_of(kinds);
            if xi(rough) < bar.get() + ROUNDING && xi(exact) <= last {
                return Ok(());
            }
            let mut seen = BTreeSet::new();
            for (leaf, others) in Self::starts(kinds) {
                for other in self.pairs_from(leaf, others) {
                    poll_after(64)?;
                    let distance = self.paths.distance(leaf, other);
                    let may_be_last = || {
                        ceiling(both_ways(rough, &self.rough_distance(leaf, other))) >= bar.get()
                    };
                    if !seen.contains(&distance) && seen.insert(distance.clone()) && may_be_last() {
                        let gap = largest_gap(both_ways(exact, &Rational::integer(distance)))?;
                        last = gap.into_iter().fold(std::mem::take(&mut last), Rational::max);
                        bar.set(self.rough(&last));
                    }
                }
            }
            Ok(())
        })?;
        Ok(last)
    }

    fn lower_term(
        &self,
        kinds: [&Kind; 2],
        (eps, rough_eps): (&Rational, f64),
        least: &mut Option<Term>,
        bar: &Cell<f64>,
    ) -> Result<()> {
        let (rough, exact) = self.profiles_of(kinds);
        let [size, other_size] = [exact[0].size as i64, exact[1].size as i64];
        let sizes = [size as f64, other_size as f64];
        let factor = || Rational::new(size * other_size, size + other_size);
        let are_many = kinds[0].leaves.len() * kinds[1].leaves.len() > FEW_PAIRS;
        let margin = |distances: &[f64]| {
            let points = distances.iter().flat_map(|distance| both_ways(rough, distance));
            floor(points.map(|(a, b)| (a - rough_eps, b)))
        };
        // Each point is linear in the distance, so it is a mixture of those at the two ends.
        if are_many
            && rough_term(sizes, margin(&[rough_eps, kinds[0].height + kinds[1].height]))
                > bar.get()
        {
            return Ok(());
        }
        // They may all tie with the bound that v = 1 gives, and only the first of them counts.
        let at_least = are_many.then(|| (eps - xi(exact)).positive_part().square() * factor());
        let term_at = |distance: &Integer, apart: f64, bar: f64| -> Result<Option<[Rational; 2]>> {
            if rough_term(sizes, margin(&[apart])) > bar {
                return Ok(None);
            }
            let distance = Rational::integer(distance.clone());
            let (gaps, margins): (Vec<_>, Vec<_>) = both_ways(exact, &distance).unzip();
            let found = Cloud::of(&gaps, &margins)?.hull().at(eps);
            Ok(found.map(|found| <[_; 2]>::from(found).map(|own| own.square() * factor())))
        };
        let mut known = BTreeMap::new();
        for (leaf, others) in Self::starts(kinds) {
            let first = self.row(leaf);
            if self.rough_heights[leaf] + others.height + ROUNDING < rough_eps {
                continue;
            }
            if let Some((least, at_least)) = least.as_ref().zip(at_least.as_ref())
                && (&least.value, least.rows[0]) < (at_least, first)
            {
                continue;
            }
            for other in self.pairs_from(leaf, others) {
                poll_after(64)?;
                let apart = self.rough_distance(leaf, other);
                if apart + ROUNDING < rough_eps {
                    continue;
                }
                let rows = [first, self.row(other)];
                let distance = self.paths.distance(leaf, other);
                if known.get(&distance).is_some_and(|earlier| *earlier < rows) {
                    continue;
                }
                let term = term_at(&distance, apart, bar.get())?;
                known.insert(distance, rows);
                let term = term.map(|[value, weight]| Term { value, rows, weight });
                if let Some(term) =
                    term.filter(|term| least.as_ref().is_none_or(|least| term < least))
                {
                    bar.set(
                        self.rough(&(&term.value / eps)) * rough_eps * (1.0 + ROUNDING)
                            + f64::MIN_POSITIVE,
                    );
                    *least = Some(term);
                }
            }
        }
        Ok(())
    }

    /// Each node takes in the heights of its children's leaves, the fewer into the more.
    fn least_distance_above(&self, limit: Integer) -> Result<Option<Integer>> {
        let paths = self.paths;
        let own = |(row, height): (&Option<usize>, &Integer)| {
            row.iter().map(|_| height.clone()).collect()
        };
        let mut heights: Vec<BTreeSet<Integer>> =
            paths.rows.iter().zip(&paths.heights).map(own).collect_vec();
        let mut least = None;
        for node in (1..heights.len()).rev() {
            let parent = paths.parents[node];
            let mut fewer = std::mem::take(&mut heights[node]);
            if fewer.len() > heights[parent].len() {
                std::mem::swap(&mut fewer, &mut heights[parent]);
            }
            let shared = &paths.heights[parent] << 1_u8;
            for height in &fewer {
                poll_after(256)?;
                let partner =
                    heights[parent].range((Excluded(&limit + &shared - height), Unbounded)).next();
                least = partner
                    .map(|partner| partner + height - &shared)
                    .into_iter()
                    .chain(least)
                    .min();
            }
            heights[parent].extend(fewer);
        }
        Ok(least)
    }
}

/// A term from a lower bound on its margin, to within a few roundings.
#[inline]
fn rough_term([size, other_size]: [f64; 2], margin: f64) -> f64 {
    margin.max(0.0).powi(2) * size * other_size / (size + other_size)
}
