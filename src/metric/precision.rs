//! The metrics on labels 0 and 1: AUC, precision and average precision.

use itertools::Itertools;

use super::conventions::{Denominator, Ties};
use super::ranking::Group;
use crate::{Limit, Rational, Result};

const SPLIT_GROUP: Limit =
    Limit::new("the tied items that k splits, when the mean is divided by the hits", 5_000);

fn ratio(numerator: usize, denominator: usize) -> Rational {
    Rational::ratio(numerator.into(), denominator.into())
}

impl Group {
    fn end(&self) -> usize {
        self.before + self.size
    }

    fn hits_to_end(&self) -> usize {
        self.hits_before + self.hits
    }

    /// The group's terms in the sum of the precisions at the hits down to `cutoff`, each with the
    /// position that divides it. Their mean over orders is due to McSherry and Najork (2008).
    fn precisions(self, cutoff: usize, ties: Ties) -> impl Iterator<Item = (usize, Rational)> {
        let first = if ties == Ties::Mean { self.before + 1 } else { self.end() };
        (first..=cutoff.min(self.end())).map(move |position| {
            let hits = if ties == Ties::Mean {
                // Given a hit here, each earlier place has one with chance (hits − 1)/(size − 1).
                let earlier = ratio((self.hits - 1) * (position - first), (self.size - 1).max(1));
                (earlier + Rational::from(self.hits_before + 1)) * ratio(self.hits, self.size)
            } else {
                (self.hits * self.hits_to_end()).into()
            };
            (position, hits / Rational::from(position))
        })
    }

    /// The mean of (`earlier` + precisions) / hits, when only the group's first `places` count.
    /// Both vary with the order, so this conditions on the hypergeometric number of hits.
    fn mean_over_hits(&self, places: usize, earlier: &Rational) -> Result<Rational> {
        SPLIT_GROUP.check(self.size)?;
        let misses = self.size - self.hits;
        // The means of 1, hits and hits · (hits − 1), each over all the hits down to k.
        let mut means = [Rational::ZERO; 3];
        let (mut weight, mut total) = (Rational::ONE, Rational::ZERO);
        for hits in places.saturating_sub(misses)..=places.min(self.hits) {
            if self.hits_before + hits > 0 {
                for (mean, factor) in means.iter_mut().zip([1, hits, hits * hits.saturating_sub(1)])
                {
                    *mean += &weight * ratio(factor, self.hits_before + hits);
                }
            }
            total += &weight;
            weight *= ratio(self.hits - hits, hits + 1)
                * ratio(places - hits, misses + hits + 1 - places);
        }
        let sum = |numerator: &dyn Fn(usize) -> usize| -> Rational {
            (0..places).map(|place| ratio(numerator(place), self.before + place + 1)).sum()
        };
        let own = sum(&|_| self.hits_before + 1) / Rational::from(places);
        let pairs = sum(&|place| place) / Rational::from(places * (places - 1).max(1));
        Ok((earlier * &means[0] + own * &means[1] + pairs * &means[2]) / total)
    }
}

/// Adds up terms whose denominators are mostly their positions, none of which is above `last`.
///
/// The sum has about 1.44 bits for each position. Adding first the terms that share their largest
/// prime keeps the partial sums, on each level of a balanced tree, about that long in all.
fn sum_by_prime(terms: impl Iterator<Item = (usize, Rational)>, last: usize) -> Rational {
    let mut largest_prime = vec![1; last + 1];
    for n in 2..=last {
        if largest_prime[n] == 1 {
            largest_prime[n..].iter_mut().step_by(n).for_each(|prime| *prime = n);
        }
    }
    let keyed = terms.map(|(position, term)| (largest_prime[position], term));
    keyed.sorted_by_key(|(prime, _)| *prime).map(|(_, term)| term).sum()
}

/// The groups that start within the first `cutoff` positions.
fn reached(groups: &[Group], cutoff: usize) -> &[Group] {
    &groups[..groups.partition_point(|group| group.before < cutoff)]
}

pub(super) fn auc(groups: &[Group]) -> Option<Rational> {
    let (items, relevant) = groups.last().map(|last| (last.end(), last.hits_to_end()))?;
    let half_wins = groups.iter().map(|group| {
        (group.size - group.hits) as u64 * (2 * group.hits_before + group.hits) as u64
    });
    let half_pairs = 2 * relevant as u64 * (items - relevant) as u64;
    Rational::from(half_wins.sum::<u64>()).checked_div(&half_pairs.into()).ok()
}

/// Positions past the last item count as irrelevant.
pub(super) fn at(groups: &[Group], cutoff: usize, ties: Ties) -> Rational {
    let Some(last) = reached(groups, cutoff).last() else { return Rational::ZERO };
    if ties == Ties::Threshold || last.end() <= cutoff {
        return ratio(last.hits_to_end(), cutoff.max(last.end()));
    }
    let expected = ratio(last.hits, last.size) * Rational::from(cutoff - last.before);
    (Rational::from(last.hits_before) + expected) / Rational::from(cutoff)
}

pub(super) fn average(
    groups: &[Group],
    cutoff: usize,
    ties: Ties,
    denominator: Denominator,
) -> Result<Option<Rational>> {
    let relevant = groups.last().map_or(0, Group::hits_to_end);
    let Some((last, earlier)) = reached(groups, cutoff).split_last().filter(|_| relevant > 0)
    else {
        return Ok(None);
    };
    let cutoff = if ties == Ties::Threshold { last.end() } else { cutoff.min(last.end()) };
    let sum = |groups: &[Group]| {
        let with_hits = groups.iter().filter(|group| group.hits > 0);
        sum_by_prime(with_hits.flat_map(|group| group.precisions(cutoff, ties)), cutoff)
    };
    let divisor = match denominator {
        Denominator::Relevant => relevant,
        Denominator::Capped => relevant.min(cutoff),
        Denominator::Hits if cutoff == last.end() => last.hits_to_end().max(1),
        Denominator::Hits => {
            return last.mean_over_hits(cutoff - last.before, &sum(earlier)).map(Some);
        }
    };
    Ok(Some(sum(&groups[..=earlier.len()]) / Rational::from(divisor)))
}
