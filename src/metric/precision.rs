//! The metrics on labels 0 and 1: AUC, precision and average precision.

use super::ranking::Group;
use super::{Denominator, Ties};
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

    /// The sum of the precisions at the hits among the group's first `places`, in the mean over
    /// its orders (McSherry and Najork 2008).
    fn mean_precisions(&self, places: usize) -> Rational {
        if self.hits == 0 {
            return Rational::ZERO;
        }
        // Given a hit at one place, each earlier place is a hit with chance (hits − 1)/others.
        let others = (self.size - 1).max(1);
        let precision = |place: usize| {
            let hits = Rational::from(self.hits_before + 1)
                + ratio(self.hits - 1, others) * Rational::from(place);
            hits / Rational::from(self.before + place + 1)
        };
        (0..places).map(precision).sum::<Rational>() * ratio(self.hits, self.size)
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
    let precisions = |group: &Group| match ties {
        Ties::Mean => group.mean_precisions(group.size.min(cutoff - group.before)),
        _ => ratio(group.hits_to_end(), group.end()) * Rational::from(group.hits),
    };
    let sum = |groups: &[Group]| -> Rational {
        groups.iter().filter(|group| group.hits > 0).map(precisions).sum()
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
