//! The largest gap to a better leaf in another block.
//!
//! Mass is needed only on the better leaf and the chosen one's allies. The chosen block must beat the
//! better one's, and the nearest block to each node between them.

use std::cell::Cell;
use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use super::blocks::{Blocks, Profile};
use super::kinds::{Group, Kind, Outline};
use super::level::{Best, Case};
use super::scan::{Length, ROUNDING, ceiling, largest_defect, points};
use crate::calibration::quadratic::hull::Cloud;
use crate::control::poll_after;
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::{Rational, Result};

/// For the better leaf and then each ally, by how much the chosen block's mean risk is above that of
/// the nearest block to a node, which is so far along the path.
fn against_nearest<N: Length>(
    chosen: &Profile<N>,
    along: N,
    nearest: N,
) -> impl Iterator<Item = N> + Clone {
    let own = along.clone() - nearest.clone() - chosen.surplus.clone();
    let allies =
        chosen.allies.iter().map(move |[_, mean]| mean.clone() - along.clone() - nearest.clone());
    std::iter::once(own).chain(allies)
}

/// The largest a among the mixtures of points that have b ≤ 0, if there are any.
pub(super) fn largest_gap(
    points: impl Iterator<Item = (Rational, Rational)>,
) -> Result<Option<Rational>> {
    let (gaps, margins): (Vec<_>, Vec<_>) = points.unzip();
    let hull = Cloud::of(&gaps, &margins)?.reflected().hull();
    Ok(hull.at(&Rational::ZERO).map(|(least, _)| -least))
}

impl Blocks<'_> {
    pub(super) fn search_across(
        &self,
        chosen: &[usize],
        better: &Group,
        best: &mut Best,
    ) -> Result<()> {
        let may_win = |leaf: &&usize| {
            let richest = self.allies[**leaf].last().expect("a leaf has an ally");
            Rational::integer(self.overlaps[*richest].clone())
                >= self.needed_overlap(self.top_of[**leaf])
        };
        let Some(chosen) = Group::new(self, &chosen.iter().filter(may_win).copied().collect_vec())
        else {
            return Ok(());
        };
        let bar = Cell::new(self.rough(best.bar()));
        let may_matter =
            |chosen: &Outline, better: &Outline| chosen.defect(better) + ROUNDING >= bar.get();
        chosen.pairs(better, false, &may_matter, &mut |kinds| self.search_kinds(kinds, &bar, best))
    }

    fn search_kinds(&self, kinds: [&Kind; 2], bar: &Cell<f64>, best: &mut Best) -> Result<()> {
        let (rough, exact) = self.profiles_of(kinds);
        let is_near = largest_defect(rough) < bar.get() + ROUNDING;
        if is_near && !best.admits(&largest_defect(exact)) {
            return Ok(());
        }
        let mut spent_distances = BTreeSet::new();
        for (&chosen, &better) in iproduct!(&kinds[0].leaves, &kinds[1].leaves) {
            poll_after(64)?;
            let apart = self.rough_distance(chosen, better);
            if self.top_of[chosen] == self.top_of[better]
                || ceiling(points(rough, &apart)) < bar.get()
            {
                continue;
            }
            let distance = self.paths.distance(chosen, better);
            let gaps = points(rough, &apart).map(|(gap, _)| gap);
            let is_too_near = |node: usize| {
                let along = self.rough_distance(chosen, node);
                ceiling(gaps.clone().zip(against_nearest(
                    rough[0],
                    along,
                    self.rough_nearest[node],
                ))) < bar.get()
            };
            if spent_distances.contains(&distance) || self.between(chosen, better).any(is_too_near)
            {
                continue;
            }
            let length = Rational::integer(distance.clone());
            if !largest_gap(points(exact, &length))?.is_some_and(|gap| best.admits(&gap)) {
                spent_distances.insert(distance);
            } else if let Some(case) =
                self.solve(chosen, better)?.filter(|case| best.admits(&case.gap))
            {
                best.take(case);
                bar.set(self.rough(best.bar()));
                if best.is_final() {
                    bar.set(f64::INFINITY);
                    break;
                }
            }
        }
        Ok(())
    }

    /// The nodes of the path that are in neither block.
    fn between(&self, a: usize, b: usize) -> impl Iterator<Item = usize> + '_ {
        let meet = self.paths.meet(a, b);
        let above = move |leaf: usize| self.paths.climb(self.top_of[leaf], meet).skip(1);
        above(a).chain([meet]).chain(above(b))
    }

    fn solve(&self, chosen: usize, better: usize) -> Result<Option<Case>> {
        let profiles = [chosen, better].map(|leaf| &self.profiles[self.kinds[leaf]]);
        let distance = |node: usize| Rational::integer(self.paths.distance(chosen, node));
        let (gaps, margins): (Vec<_>, Vec<_>) = points(profiles, &distance(better)).unzip();
        let mut constraints = Constraints::new(vec![Domain::NonNegative; gaps.len()]);
        constraints.add(vec![1; gaps.len()], Relation::Equal, 1)?;
        constraints.add(margins, Relation::AtMost, 0)?;
        for node in self.between(chosen, better) {
            let margins = against_nearest(profiles[0], distance(node), self.nearest[node].clone());
            constraints.add(margins, Relation::AtMost, 0)?;
        }
        let program = LinearProgram::new(gaps.into_iter().map(|gap| -gap), constraints)?;
        let Outcome::Optimal { value, point, .. } = program.solve()? else { return Ok(None) };
        let labels = [better].into_iter().chain(self.allies[chosen].iter().copied());
        Ok(Some(Case { gap: -value, chosen, better, masses: labels.zip_eq(point).collect() }))
    }
}
