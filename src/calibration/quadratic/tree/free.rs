//! H with free scores, where the loss is the distance on a tree.
//!
//! For a pair at the distance d, the worst q is on those two leaves, with a gap of just ε. A rival
//! c is then ahead of the chosen leaf by v = (1 − r/d)ε − h, where it leaves the path at r from the
//! better leaf, and is h away from it. The excess is the least (t² + Σ (v − t)₊²) / 2k, where t is
//! what the chosen score gains. No v is below ε less the rival's distance from the better leaf, which
//! rules out most better leaves at once.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use crate::calibration::curve::Curve;
use crate::calibration::outcome::{Attained, Pair, WorstCase};
use crate::calibration::piecewise::{Interval, Piece, Piecewise, uncovered};
use crate::calibration::quadratic::trace::DUAL_BOUNDS;
use crate::loss::Paths;
use crate::number::Integer;
use crate::{Extended, Matrix, Rational, Result, control};

/// So many rivals, each with v = `slope`·ε − `offset`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Rivals {
    slope: Rational,
    offset: Rational,
    count: Rational,
}

impl Rivals {
    fn lead(&self, eps: &Rational) -> Rational {
        &self.slope * eps - &self.offset
    }
}

/// An excess as a function of ε, up to the largest ε that it reaches.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Excess {
    rivals: Vec<Rivals>,
    reach: Rational,
    /// 2k.
    normaliser: Rational,
}

impl Excess {
    /// The best t.
    fn gain(&self, eps: &Rational) -> Rational {
        let leads = self.rivals.iter().map(|rivals| (rivals.lead(eps), &rivals.count));
        let (mut gain, mut count) = (Rational::ZERO, Rational::ONE);
        for (lead, more) in leads.filter(|(lead, _)| lead.is_positive()).sorted_unstable().rev() {
            if lead <= gain {
                break;
            }
            count += more;
            gain += (lead - &gain) * more / &count;
        }
        gain
    }

    /// By how much each rival's score is lowered.
    fn losses(&self, eps: &Rational, gain: &Rational) -> impl Iterator<Item = (&Rivals, Rational)> {
        let losses = self.rivals.iter().map(move |rivals| (rivals, rivals.lead(eps) - gain));
        losses.filter(|(_, loss)| loss.is_positive())
    }

    fn at(&self, eps: &Rational) -> Extended {
        if *eps > self.reach {
            return Extended::Infinity;
        }
        let gain = self.gain(eps);
        let squares = self.losses(eps, &gain).map(|(rivals, loss)| loss.square() * &rivals.count);
        ((squares.sum::<Rational>() + gain.square()) / &self.normaliser).into()
    }

    fn piece(&self, [start, end]: [Rational; 2], coefficients: [Rational; 3]) -> Option<Piece> {
        let coefficients = coefficients.map(|own| own / &self.normaliser);
        (start < end).then(|| Piece::new(start.into(), end.into(), coefficients))
    }

    /// A lower bound that touches it at ε: the dual bound whose weights are the losses there.
    fn tangent(&self, eps: &Rational) -> Piecewise {
        let gain = self.gain(eps);
        let [mut slope, mut offset, mut norm] = [Rational::ZERO, Rational::ZERO, gain.square()];
        for (rivals, loss) in self.losses(eps, &gain) {
            let weight = &loss * &rivals.count;
            slope += &weight * &rivals.slope;
            offset += &weight * &rivals.offset;
            norm += weight * loss;
        }
        let root = &offset / &slope;
        let square = [offset.square(), Rational::from(-2) * &offset * &slope, slope.square()];
        let flat = self.piece([Rational::ZERO, root.clone()], Default::default());
        let rising = self.piece([root, self.reach.clone()], square.map(|term| term / &norm));
        Piecewise::from_sorted(flat.into_iter().chain(rising))
    }

    /// The part on which the same rivals are lowered as at ε, unless that is a single point.
    fn piece_at(&self, eps: &Rational) -> Option<Piece> {
        let gain = self.gain(eps);
        let lowered = self.losses(eps, &gain).map(|(rivals, _)| rivals).collect_vec();
        let total = |term: &dyn Fn(&Rivals) -> Rational| -> Rational {
            lowered.iter().map(|rivals| term(rivals) * &rivals.count).sum()
        };
        let count = total(&|_| Rational::ONE) + Rational::ONE;
        let slope = total(&|rivals| rivals.slope.clone()) / &count;
        let offset = total(&|rivals| rivals.offset.clone()) / &count;
        let [mut start, mut end] = [Rational::ZERO, self.reach.clone()];
        for rivals in &self.rivals {
            let rise = &rivals.slope - &slope;
            let Ok(crossing) = (&rivals.offset - &offset).checked_div(&rise) else { continue };
            match (rivals.lead(eps) > gain) == rise.is_positive() {
                true => start = start.max(crossing),
                false => end = end.min(crossing),
            }
        }
        let coefficients = [
            total(&|rivals| rivals.offset.square()) - &count * offset.square(),
            (&count * &slope * &offset - total(&|rivals| &rivals.slope * &rivals.offset))
                * Rational::from(2),
            total(&|rivals| rivals.slope.square()) - &count * slope.square(),
        ];
        self.piece([start, end], coefficients)
    }

    /// Pieces that cover wherever it is below the ceiling within these intervals.
    fn pieces_below(&self, ceiling: &Piecewise, open: &[Interval]) -> Result<Vec<Piece>> {
        let within = Interval::between(&Rational::ZERO.into(), &self.reach.clone().into());
        let mut open =
            open.iter().filter_map(|open| open.intersect(within.as_ref()?)).collect_vec();
        let mut pieces = Vec::new();
        let mut bounds_left = DUAL_BOUNDS;
        while let Some(interval) = open.last() {
            control::poll()?;
            let eps = interval.start.rational_before(&interval.end);
            // Where the two touch, each tangent would double the digits of the next point.
            let is_short = eps.bits() <= self.reach.bits() + 48;
            if bounds_left > 0 && is_short && self.at(&eps) > ceiling.at(&eps) {
                bounds_left -= 1;
                open = ceiling.intervals_above(&self.tangent(&eps).restricted(&open));
                continue;
            }
            let piece = self.piece_at(&eps);
            open = uncovered(&open, eps, piece.as_ref());
            pieces.extend(piece);
        }
        Ok(pieces)
    }
}

/// A leaf as the better one of a pair.
struct Better {
    row: usize,
    /// The rows by their distance from it.
    neighbours: Vec<usize>,
    /// A lower bound on the excess of each of its pairs.
    floor: Excess,
}

pub(in crate::calibration::quadratic) struct FreeScores {
    loss: Matrix,
    leaves: Vec<Better>,
}

impl FreeScores {
    pub(in crate::calibration::quadratic) fn new(loss: &Matrix, paths: &Paths) -> Result<Self> {
        let better = |row: usize| {
            control::poll()?;
            let distances = loss.numerators().row(row);
            let neighbours =
                (0..distances.len()).sorted_by_key(|&other| &distances[other]).collect_vec();
            let reach = &distances[neighbours[neighbours.len() - 1]];
            let near = neighbours
                .iter()
                .map(|&other| &distances[other])
                .take_while(|&own| own << 1_u8 < *reach);
            let length = |own: &Integer| Rational::ratio(own.clone(), loss.denominator().clone());
            let rivals = |(count, own): (usize, _)| Rivals {
                slope: Rational::ONE,
                offset: length(own),
                count: count.into(),
            };
            let rivals = near.dedup_with_count().map(rivals).collect();
            let floor =
                Excess { rivals, reach: length(reach), normaliser: (2 * loss.rows()).into() };
            Ok(Better { row, neighbours, floor })
        };
        let leaves = paths.unlike_rows().collect_vec().into_par_iter().map(better);
        Ok(Self { loss: loss.clone(), leaves: leaves.collect::<Result<_>>()? })
    }

    /// Rivals at half the distance or more are never lowered.
    fn excess(&self, better: &Better, chosen: usize) -> Excess {
        let distances = self.loss.numerators();
        let distance = distances.get(better.row, chosen);
        let both = |&rival: &usize| [better.row, chosen].map(|row| distances.get(row, rival));
        let near = better.neighbours.iter().map(both).take_while(|[own, _]| own << 1_u8 < distance);
        let denominator = self.loss.denominator();
        let rivals = |(count, [from_better, from_chosen]): (usize, [Integer; 2])| Rivals {
            slope: Rational::ratio(&distance - &from_better + &from_chosen, &distance << 1_u8),
            offset: Rational::ratio(from_better + from_chosen - &distance, denominator << 1_u8),
            count: count.into(),
        };
        Excess {
            rivals: near.sorted_unstable().dedup_with_count().map(rivals).collect(),
            reach: Rational::ratio(distance.clone(), denominator.clone()),
            normaliser: better.floor.normaliser.clone(),
        }
    }

    /// For a positive ε.
    pub(in crate::calibration::quadratic) fn calibration(
        &self,
        eps: &Rational,
    ) -> Result<Attained<Extended>> {
        let floors = self
            .leaves
            .par_iter()
            .map(|better| control::poll().map(|()| (better.floor.at(eps), better)));
        let mut floors = floors.collect::<Result<Vec<_>>>()?;
        floors.sort_by(|a, b| a.0.cmp(&b.0));
        let mut least = (Extended::Infinity, None);
        for (floor, better) in floors {
            let is_too_near = |&other: &usize| self.loss.get(better.row, other) < *eps;
            for &chosen in &better.neighbours[better.neighbours.partition_point(is_too_near)..] {
                if floor >= least.0 {
                    break;
                }
                control::poll()?;
                let excess = self.excess(better, chosen);
                let value = excess.at(eps);
                if value < least.0 {
                    least = (value, Some((Pair { better: better.row, chosen }, excess.gain(eps))));
                }
            }
        }
        let worst_case =
            least.1.map(|(pair, gain)| self.worst_case(pair, eps, &gain)).transpose()?;
        Ok(Attained { value: least.0, worst_case })
    }

    fn worst_case(&self, pair: Pair, eps: &Rational, gain: &Rational) -> Result<WorstCase> {
        let mut q = vec![Rational::ZERO; self.loss.cols()];
        q[pair.better] =
            (eps / self.loss.get(pair.better, pair.chosen) + Rational::ONE) / Rational::from(2);
        q[pair.chosen] = Rational::ONE - &q[pair.better];
        let risks = self.loss.apply(&q)?;
        let top = gain - &risks[pair.chosen];
        let mut f = risks.into_iter().map(|risk| (-risk).min(top.clone())).collect_vec();
        f[pair.chosen] = top;
        Ok(WorstCase { pair, q, f })
    }

    pub(in crate::calibration::quadratic) fn curve(&self) -> Result<Curve> {
        let Some(diameter) = self.leaves.iter().map(|better| &better.floor.reach).max() else {
            return Ok(Curve::new(Piecewise::default()));
        };
        // Lonely leaves go first, since they rule out the rest.
        let probe = diameter * Rational::new(2, 3);
        let leaves = self.leaves.iter().sorted_by_cached_key(|better| better.floor.at(&probe));
        let normaliser = Rational::from(4 * self.loss.rows());
        let parabola = [Rational::ZERO, Rational::ZERO, Rational::ONE / normaliser];
        let whole = diameter
            .is_positive()
            .then(|| Piece::new(Rational::ZERO.into(), diameter.clone().into(), parabola));
        let lowest = Piecewise::from_sorted(whole);
        let mut least = Piecewise::default();
        let mut seen = HashSet::new();
        for (done, better) in leaves.enumerate() {
            control::report(done, self.leaves.len())?;
            let floor = Piecewise::least_of(
                better.floor.pieces_below(&least, &least.intervals_above(&lowest))?,
            );
            let mut open = least.intervals_above(&floor);
            for &chosen in &better.neighbours {
                let Some(first) = open.first() else { break };
                if first.start >= self.loss.get(better.row, chosen).into() {
                    continue;
                }
                let excess = self.excess(better, chosen);
                if !seen.contains(&excess) {
                    let pieces = excess.pieces_below(&least, &open)?;
                    seen.insert(excess);
                    if !pieces.is_empty() {
                        least = least.min(&Piecewise::least_of(pieces));
                        open = least.intervals_above(&floor);
                    }
                }
            }
        }
        Ok(Curve::new(least))
    }
}
