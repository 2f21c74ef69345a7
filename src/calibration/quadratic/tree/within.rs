//! The largest gap to a better leaf in the chosen one's own block.
//!
//! All mass is best put on the better leaf. If that leaves the block's overlap too small to win, just
//! enough goes to one other label. That costs the gap twice the mass, times the distance from the
//! better leaf to where the label leaves the path.

use std::cmp::Reverse;

use itertools::Itertools;

use super::blocks::Blocks;
use super::level::{Best, Case};
use crate::control::poll_after;
use crate::loss::Peak;
use crate::number::{Integer, integer};
use crate::{Rational, Result};

/// Mass on a label other than the better leaf.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    cost: Rational,
    mass: Rational,
    label: usize,
}

impl Blocks<'_> {
    /// Tries as the chosen one each leaf under `top` that `counts`.
    pub(super) fn search_within(
        &self,
        top: usize,
        counts: impl Fn(usize) -> bool,
        best: &mut Best,
    ) -> Result<()> {
        let paths = self.paths;
        let needed = self.needed_overlap(top);
        let farthest = paths.sides(top, true, |leaf| counts(leaf).then_some(integer::ZERO));
        let overlaps = paths.sides(top, false, |leaf| Some(self.overlaps[leaf].clone()));
        let reach = |leaf: usize| {
            let (_, chosen) =
                farthest.beyond(leaf, paths.parents[leaf]).as_ref().filter(|_| leaf != top)?;
            Some((Rational::integer(paths.distance(leaf, *chosen)), leaf, *chosen))
        };
        let reaches = self.leaves_under(top).filter_map(reach);
        for (distance, better, chosen) in
            reaches.sorted_by(|a, b| Reverse(&a.0).cmp(&Reverse(&b.0)))
        {
            if !best.admits(&distance) {
                break;
            }
            let lacking = &needed - Rational::integer(self.overlaps[better].clone());
            if !lacking.is_positive() {
                best.take(Case {
                    gap: distance,
                    chosen,
                    better,
                    masses: vec![(better, Rational::ONE)],
                });
                continue;
            }
            let support = |peak: &Peak, apart: &Integer| {
                let (overlap, label) = peak.as_ref()?;
                let gain = Rational::integer(overlap - &self.overlaps[better]);
                let mass = (gain >= lacking).then(|| &lacking / gain)?;
                Some(Support {
                    cost: &mass * Rational::integer(apart << 1_u8),
                    mass,
                    label: *label,
                })
            };
            // Each edge, with the distance to its start and the cheapest support before that.
            let mut pending = vec![(better, paths.parents[better], integer::ZERO, None)];
            while let Some((from, to, start, earlier)) = pending.pop() {
                poll_after(1024)?;
                let Some((rest, chosen)) = farthest.beyond(from, to) else { continue };
                let end = &start + paths.step(from, to);
                let distance = Rational::integer(&end + rest);
                if !best.admits(&distance) {
                    continue;
                }
                let behind =
                    support(overlaps.beyond(to, from), &start).into_iter().chain(earlier).min();
                // Labels ahead leave the path at `to` or later, so this is exact only at a leaf.
                let ahead = support(overlaps.beyond(from, to), &end);
                let Some(cheapest) = behind.iter().chain(&ahead).min() else { break };
                let gap = distance - &cheapest.cost;
                if !best.admits(&gap) {
                    continue;
                }
                if Some(cheapest) == behind.as_ref() || to == *chosen {
                    let Support { mass, label, .. } = cheapest.clone();
                    let masses = vec![(better, Rational::ONE - &mass), (label, mass)];
                    best.take(Case { gap, chosen: *chosen, better, masses });
                } else {
                    let onward = paths.neighbours(to, top).filter(|&next| next != from);
                    pending.extend(onward.map(|next| (to, next, end.clone(), behind.clone())));
                }
            }
        }
        Ok(())
    }
}
