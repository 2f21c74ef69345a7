//! Precision at k, as a loss on rankings.

use super::names::item_bit;
use super::ranking::Rankings;
use super::{Loss, Names};
use crate::error::require;
use crate::{Matrix, Result};

fn rankings(items: usize, k: usize) -> Result<Rankings> {
    require!(
        (1..=items).contains(&k),
        "precision at {k} needs 1 ≤ k ≤ {items}, the number of items"
    );
    Rankings::new(items)
}

/// One minus the share of relevant items among the first `k`.
///
/// Rows are the permutations (σ(1), …, σ(r)) of the positions. Columns are all y ∈ {0,1}ʳ: the
/// divisor is always k, so there is no 0/0, and y = 0 costs 1.
pub fn precision_loss(items: usize, k: usize) -> Result<Loss> {
    let rankings = rankings(items, k)?;
    let matrix = rankings.matrix(1 << items, k as i64, |positions, row| {
        let first = (0..items).filter(|&item| positions[item] <= k);
        let shown: usize = first.map(|item| item_bit(items, item)).sum();
        for (relevant, entry) in row.iter_mut().enumerate() {
            *entry = (shown & !relevant).count_ones().into();
        }
    })?;
    let labels = Names::Bits { length: items, first: 0 };
    Ok(Loss::family(matrix, Names::Rankings(items), labels, rankings.symmetries_on_masks(0)))
}

/// F(σ, p) = [σ(p) ≤ k]: one parameter for each item. They span [`precision_loss`].
pub fn precision_scores(items: usize, k: usize) -> Result<Matrix> {
    rankings(items, k)?.matrix(items, 1, |positions, row| {
        for (entry, &position) in row.iter_mut().zip(positions) {
            *entry = (position <= k).into();
        }
    })
}
