//! Pairwise disagreement between a ranking and a preference.

use itertools::Itertools;

use super::ranking::Rankings;
use super::{Loss, Names};
use crate::error::require;
use crate::{Matrix, Result};

fn rankings(items: usize) -> Result<Rankings> {
    require!(items >= 2, "a pairwise preference needs at least two items");
    Rankings::new(items)
}

/// 1 where the ranking goes against the label, and 0 elsewhere.
///
/// Rows are the permutations (σ(1), …, σ(r)) of the positions. Columns are the single edges
/// (a, b), a ≠ b, named `a>b` with items from 1: a should come before b. A weighted preference
/// graph is a distribution on them.
pub fn pairwise_loss(items: usize) -> Result<Loss> {
    let rankings = rankings(items)?;
    let edges = (0..items).cartesian_product(0..items).filter(|(a, b)| a != b).collect_vec();
    let matrix = rankings.matrix(edges.len(), 1, |positions, row| {
        for (entry, &(a, b)) in row.iter_mut().zip(&edges) {
            *entry = (positions[a] > positions[b]).into();
        }
    })?;
    let symmetries = rankings.symmetries(|source| {
        let renamed = |item| source.iter().take_while(|&&other| other != item).count();
        let image = |&(a, b)| edges.partition_point(|&edge| edge < (renamed(a), renamed(b)));
        edges.iter().map(image).collect()
    });
    let labels = edges.iter().map(|(a, b)| format!("{}>{}", a + 1, b + 1)).collect();
    Ok(Loss::family(matrix, Names::Rankings(items), Names::Listed(labels), symmetries))
}

/// A constant, and then [σ(a) < σ(b)] for each a < b. They span [`pairwise_loss`].
pub fn pairwise_scores(items: usize) -> Result<Matrix> {
    rankings(items)?.matrix(1 + items * (items - 1) / 2, 1, |positions, row| {
        let orders = positions.iter().array_combinations().map(|[a, b]| a < b);
        for (entry, holds) in row.iter_mut().zip([true].into_iter().chain(orders)) {
            *entry = holds.into();
        }
    })
}
