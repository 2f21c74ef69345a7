//! Symmetries that are found on the entries of a loss.

use itertools::Itertools;

use crate::loss::{Permutation, Symmetry};
use crate::{Matrix, Result, control};

/// What the predictions must do when two groups of labels change places, if that keeps the loss.
fn swap(loss: &Matrix, first: &[usize], second: &[usize]) -> Result<Option<Symmetry>> {
    control::poll()?;
    let labels = Permutation::swapping(first.iter().copied().zip(second.iter().copied()));
    let of_both = Symmetry::of_both(labels.clone());
    if of_both.preserves(loss)? {
        return Ok(Some(of_both));
    }
    let becomes = |row: usize, image: usize| {
        (0..loss.cols()).all(|y| loss.numerators().same_entry((row, y), (image, labels.image(y))))
    };
    let changed = (0..loss.rows()).filter(|&row| !becomes(row, row)).collect_vec();
    let mut free = changed.clone();
    let matched = changed.iter().map(|&row| {
        let at = free.iter().position(|&image| becomes(row, image))?;
        Some((row, free.remove(at)))
    });
    let moves: Option<Vec<_>> = matched.collect();
    Ok(moves.map(|moves| Symmetry { predictions: Permutation::from_moves(moves), labels }))
}

/// Swaps of alike labels, then of alike groups of those, and so on up a hierarchy. Each passes a
/// further test.
pub(super) fn nested_swaps(
    loss: &Matrix,
    keeps: impl Fn(&Symmetry) -> bool,
) -> Result<Vec<Symmetry>> {
    let mut groups = (0..loss.cols()).map(|label| vec![label]).collect_vec();
    let mut swaps = Vec::new();
    loop {
        let known = swaps.len();
        let mut kinds: Vec<Vec<Vec<usize>>> = Vec::new();
        'groups: for group in groups {
            for kind in kinds.iter_mut().filter(|kind| kind[0].len() == group.len()) {
                if let Some(found) = swap(loss, &kind[kind.len() - 1], &group)?.filter(&keeps) {
                    swaps.push(found);
                    kind.push(group);
                    continue 'groups;
                }
            }
            kinds.push(vec![group]);
        }
        if swaps.len() == known {
            return Ok(swaps);
        }
        groups = kinds.iter().map(|kind| kind.concat()).collect();
    }
}
