//! The mean average precision loss (Struminsky et al. 2018, §5.2).

use super::names::item_bit;
use super::ranking::Rankings;
use super::{Loss, Names};
use crate::error::require;
use crate::{Matrix, Rational, Result, limits};

/// The mAP loss on `items` items (Eq. 15): one minus the mean precision at the relevant items.
///
/// Rows are the permutations (σ(1), …, σ(r)) of the positions. Columns are the non-zero
/// y ∈ {0,1}ʳ, since the loss is 0/0 at y = 0.
///
/// ```
/// assert_eq!(calibrex::loss::map_loss(2)?.to_string(), "[[1/2, 0, 0], [0, 1/2, 0]]");
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn map_loss(items: usize) -> Result<Loss> {
    let rankings = Rankings::new(items)?;
    let unit = rankings.common_multiple();
    let reciprocal: Vec<i64> = (1..=items as i64).map(|n| unit / n).collect();
    let matrix = rankings.matrix((1 << items) - 1, unit * unit, |positions, row| {
        let mut ranked = vec![0; items];
        for (item, &position) in positions.iter().enumerate() {
            ranked[position - 1] = item_bit(items, item);
        }
        // Each set of relevant items is an earlier set, and one item ranked below all of those.
        let mut sets = Vec::with_capacity(1 << items);
        sets.push((0, 0, 0));
        for (bit, per_position) in ranked.iter().zip(&reciprocal) {
            for earlier in 0..sets.len() {
                let (relevant, hits, precisions) = sets[earlier];
                let precisions = precisions + (hits + 1) as i64 * per_position;
                row[(relevant | bit) - 1] = unit * unit - precisions * reciprocal[hits];
                sets.push((relevant | bit, hits + 1, precisions));
            }
        }
    })?;
    let labels = Names::Bits { length: items, first: 1 };
    Ok(Loss::family(matrix, Names::Rankings(items), labels, rankings.symmetries_on_masks(1)))
}

/// F_mAP(σ, pq) = 1/max(σ(p), σ(q)) for q ≤ p. It spans the mAP loss, and is rank-deficient.
pub fn map_scores(items: usize) -> Result<Matrix> {
    let rankings = Rankings::new(items)?;
    let unit = rankings.common_multiple();
    rankings.matrix(items * (items + 1) / 2, unit, |positions, row| {
        let pairs = (0..items).flat_map(|p| (0..=p).map(move |q| (p, q)));
        for (entry, (p, q)) in row.iter_mut().zip(pairs) {
            *entry = unit / positions[p].max(positions[q]) as i64;
        }
    })
}

/// F_sort(σ, p) = 1/σ(p): the scores whose best ranking is found by sorting.
pub fn sort_scores(items: usize) -> Result<Matrix> {
    let rankings = Rankings::new(items)?;
    let unit = rankings.common_multiple();
    rankings.matrix(items, unit, |positions, row| {
        for (entry, &position) in row.iter_mut().zip(positions) {
            *entry = unit / position as i64;
        }
    })
}

/// Sums over all rankings, for two different items p and q.
struct RankingSums {
    /// A = Σ 1/σ(p) = (r−1)! H₁.
    single: Rational,
    /// B = Σ 1/(σ(p)σ(q)) = (r−2)! (H₁² − H₂).
    mixed: Rational,
    /// C = Σ 1/σ(p)² = (r−1)! H₂.
    squared: Rational,
}

impl RankingSums {
    fn new(items: usize) -> Result<Self> {
        require!(items >= 1, "a ranking needs at least one item");
        limits::CLOSED_FORM_ITEMS.check(items)?;
        let reciprocals = || (1..=items as i64).map(|n| Rational::new(1, n));
        let h1: Rational = reciprocals().sum();
        let h2: Rational = reciprocals().map(|term| term.square()).sum();
        let factorial = |below: usize| (1..below).map(Rational::from).product::<Rational>();
        let mixed = factorial(items - 1) * (h1.square() - &h2);
        Ok(Self { single: factorial(items) * h1, mixed, squared: factorial(items) * h2 })
    }
}

/// F_sortᵀF_sort (Lemma 11) as its two distinct entries, `[diagonal, off_diagonal]`, in time
/// linear in the number of items.
///
/// ```
/// use calibrex::loss::{sort_gram, sort_scores};
///
/// let scores = sort_scores(4)?;
/// let gram = scores.transpose().times(&scores)?;
/// assert_eq!(sort_gram(4)?, [gram.get(0, 0), gram.get(0, 1)]);
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn sort_gram(items: usize) -> Result<[Rational; 2]> {
    let sums = RankingSums::new(items)?;
    Ok([sums.squared, sums.mixed])
}

/// F_sortᵀL(:, y) (Lemma 12) for the relevant items y, in time linear in their number.
pub fn sort_cross(relevant: &[bool]) -> Result<Vec<Rational>> {
    let RankingSums { single: a, mixed: b, squared: c } = RankingSums::new(relevant.len())?;
    let (r, n) = (relevant.len() as i64, relevant.iter().filter(|&&bit| bit).count() as i64);
    require!(n >= 1, "the mAP loss is 0/0 when no item is relevant");
    // r − 2 vanishes only where the terms over it do too, or where no entry uses them.
    let share = |numerator: i64, denominator: i64| {
        if denominator == 0 { Rational::ZERO } else { Rational::new(numerator, denominator) }
    };
    let one = &Rational::ONE;
    let at_relevant = if n == r {
        Rational::ZERO
    } else {
        &a * (one - share(n - 1, r - 2) * (one - share(r, n * (r - 1))))
            - &b * share(3 * (n - 1) * (r - n), 2 * n * (r - 2))
            - c * share(r - n, n * (r - 1))
    };
    let elsewhere = a * (one - share(n - 1, r - 2)) - b * (one - share(3 * (n - 1), 2 * (r - 2)));
    Ok(relevant
        .iter()
        .map(|&bit| if bit { at_relevant.clone() } else { elsewhere.clone() })
        .collect())
}
