//! The entries of Lᵀ(vI − P)Δ, and the largest of them.
//!
//! Let a ranking put the n relevant items at s₁ < … < sₙ, and call Σ (vk/n − α_n)/s_k its
//! residual. The entry for Δ = e_π − e_ω is the residual of ω minus that of π.

use std::iter::once;
use std::ops::Range;

use itertools::Itertools;

use super::positions::Ranking;
use super::projection::{Projection, count_relevant};
use crate::control::poll_after;
use crate::number::integer::{self, Integer};
use crate::{Rational, Result};

/// Entry y of Lᵀ(vI − P)Δ for the mAP loss with sort scores, where Δ = e_π − e_ω.
///
/// `pi` and `omega` list the positions of the items, from 1, and `relevant` is y. It takes a
/// number of operations that is linear in the number of items, which may be up to 10,000.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::loss::sort_xi_entry;
///
/// let entry = sort_xi_entry(&[1, 3, 2], &[1, 2, 3], &[true, true, false], &Rational::ONE)?;
/// assert_eq!(entry, Rational::new(7, 104));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn sort_xi_entry(
    pi: &[usize],
    omega: &[usize],
    relevant: &[bool],
    v: &Rational,
) -> Result<Rational> {
    let items = relevant.len();
    let slope = Projection::new(items)?.slope(count_relevant("`y`", relevant)?);
    let pi = Ranking::new("pi", pi, items)?;
    let omega = Ranking::new("omega", omega, items)?;
    let precision_gap = omega.average_precision(relevant)? - pi.average_precision(relevant)?;
    let score_gap = omega.sort_score(relevant)? - pi.sort_score(relevant)?;
    Ok(v * precision_gap - slope * score_gap)
}

/// The result of [`sort_max_xi`], with the arguments at which [`sort_xi_entry`] attains it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LargestXi {
    /// The largest ξ(v).
    pub value: Rational,
    /// The ranking π.
    pub pi: Vec<usize>,
    /// The ranking ω. It may be π if the value is 0.
    pub omega: Vec<usize>,
    /// The label y.
    pub relevant: Vec<bool>,
}

/// The largest ξ(v) over all pairs of rankings, for the mAP loss with sort scores.
///
/// For v > 0, the level is at most this over v (Remark 4). `items` may be up to 10,000.
///
/// ```
/// use calibrex::Rational;
///
/// let largest = calibrex::loss::sort_max_xi(5, &Rational::ONE)?;
/// assert_eq!(largest.value, Rational::new(17593, 136368));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn sort_max_xi(items: usize, v: &Rational) -> Result<LargestXi> {
    let residuals = Residuals::new(items, v)?;
    let mut widest = residuals.extremes(1, 0)?;
    let mut ahead = widest.ahead;
    for relevant in 2..=items {
        let extremes = residuals.extremes(relevant, ahead)?;
        ahead = extremes.ahead;
        if &extremes.gap * Integer::from(widest.relevant) > &widest.gap * Integer::from(relevant) {
            widest = extremes;
        }
    }

    // The relevant items are 0…n − 1.
    let Extremes { relevant: n, early, ahead, .. } = widest;
    let pi = Ranking { order: (0..early).chain(n..items).chain(early..n).collect() }.positions();
    let omega = (n..n + ahead).chain(0..n).chain(n + ahead..items).collect();
    let omega = Ranking { order: omega }.positions();
    let relevant = (0..items).map(|item| item < n).collect_vec();
    Ok(LargestXi { value: sort_xi_entry(&pi, &omega, &relevant, v)?, pi, omega, relevant })
}

/// The least and the largest residual for one number of relevant items.
struct Extremes {
    relevant: usize,
    /// The least has this many relevant items first, and the rest last.
    early: usize,
    /// The largest has all relevant items in a row, after this many others.
    ahead: usize,
    /// Their difference, in the unit of [`Residuals`].
    gap: Integer,
}

/// Residuals as integers, which spares a gcd for each: times n, and times a unit that is the same
/// for every n.
struct Residuals {
    items: usize,
    /// v, γ and 1, over their common denominator.
    v: Integer,
    pair_slope: Integer,
    one: Integer,
    /// Σ 1/i over i ≤ 0, 1, …, r, over their common denominator.
    harmonic: Vec<Integer>,
}

impl Residuals {
    fn new(items: usize, v: &Rational) -> Result<Self> {
        let pair_slope = Projection::new(items)?.pair_slope().clone();
        let (scaled, one) = integer::clear_denominators(&[v.clone(), pair_slope])?;
        let reciprocals = (1..=items as i64).map(|n| Rational::new(1, n)).collect_vec();
        let terms = once(integer::ZERO).chain(integer::clear_denominators(&reciprocals)?.0);
        let harmonic = terms.scan(integer::ZERO, |total, term| {
            *total += term;
            Some(total.clone())
        });
        let (v, pair_slope) = (scaled[0].clone(), scaled[1].clone());
        Ok(Self { items, v, pair_slope, one, harmonic: harmonic.collect() })
    }

    /// The search for the largest starts with `guess` items ahead.
    fn extremes(&self, relevant: usize, guess: usize) -> Result<Extremes> {
        let slope = &self.one + &self.pair_slope * Integer::from(relevant - 1);
        // Σ (vk − nα)/(shift + k), over these relevant items. Item k − 1 is the k-th.
        let run = |Range { start, end }: Range<usize>, shift: usize| -> Result<Integer> {
            let reciprocals = &self.harmonic[shift + end] - &self.harmonic[shift + start];
            let total = &self.v * Integer::from(end - start) * &self.harmonic[1]
                - (&self.v * Integer::from(shift) + &slope) * reciprocals;
            poll_after(8 * integer::cost(&total)).map(|()| total)
        };
        let others = self.items - relevant;

        // The coefficients vk − nα that are negative come first.
        let early = if self.v > 0 {
            let whole = (&slope - integer::ONE) / &self.v;
            usize::try_from(&whole).map_or(relevant, |whole| whole.min(relevant))
        } else {
            relevant
        };
        let least = run(0..early, 0)? + run(early..relevant, others)?;

        // As the row moves down, its residual rises and then never rises again.
        let mut ahead = guess.min(others);
        let mut largest = run(0..relevant, ahead)?;
        while ahead > 0 {
            let above = run(0..relevant, ahead - 1)?;
            if above < largest {
                break;
            }
            (ahead, largest) = (ahead - 1, above);
        }
        while ahead < others {
            let below = run(0..relevant, ahead + 1)?;
            if below <= largest {
                break;
            }
            (ahead, largest) = (ahead + 1, below);
        }
        Ok(Extremes { relevant, early, ahead, gap: largest - least })
    }
}
