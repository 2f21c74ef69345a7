//! Symmetries, checked on the matrices themselves, and their orbits.

use rayon::prelude::*;

use super::geometry::{Geometry, sparse};
use crate::loss::{Loss, Permutation, Symmetry};
use crate::number::{Integer, integer};
use crate::{Matrix, Rational, Result, control};

/// The symmetries on offer that leave both the loss and the span of the scores unchanged. Without
/// a geometry, they are those of the loss.
pub(super) fn checked_symmetries(
    loss: &Loss,
    geometry: Option<&Geometry>,
) -> Result<Vec<Symmetry>> {
    let found;
    let mut offered = loss.offered_symmetries();
    if offered.is_empty() && loss.rows() == loss.cols() {
        found = swaps_of_alike_labels(loss)?;
        offered = &found;
    }
    checked_among(offered, loss, geometry)
}

/// The same for these symmetries.
pub(super) fn checked_among(
    offered: &[Symmetry],
    loss: &Loss,
    geometry: Option<&Geometry>,
) -> Result<Vec<Symmetry>> {
    let checked = |symmetry: &Symmetry| {
        control::poll()?;
        let holds = symmetry.preserves(loss)?
            && geometry.map_or(Ok(true), |span| preserves_span(&symmetry.predictions, span))?;
        Ok(holds.then(|| symmetry.clone()))
    };
    offered.par_iter().map(checked).filter_map(Result::transpose).collect()
}

/// For a square loss from no family: swaps of two labels that all others treat alike.
fn swaps_of_alike_labels(loss: &Matrix) -> Result<Vec<Symmetry>> {
    let are_alike = |a: usize, b: usize| {
        let swapped = |c| {
            if c == a {
                b
            } else if c == b {
                a
            } else {
                c
            }
        };
        (0..loss.cols()).all(|c| loss.numerators().same_entry((a, c), (b, swapped(c))))
    };
    let (mut latest_of_kind, mut swaps) = (Vec::new(), Vec::new());
    for label in 0..loss.rows() {
        control::poll()?;
        match latest_of_kind.iter_mut().find(|latest| are_alike(**latest, label)) {
            Some(latest) => swaps.push((std::mem::replace(latest, label), label)),
            None => latest_of_kind.push(label),
        }
    }
    Ok(swaps.into_iter().map(|swap| Symmetry::of_both(Permutation::swapping([swap]))).collect())
}

/// Whether the change to each column of the basis lies in its span: it does exactly when
/// projecting it loses no length.
fn preserves_span(permutation: &Permutation, geometry: &Geometry) -> Result<bool> {
    if geometry.rank() == geometry.predictions() {
        return Ok(true);
    }
    let basis = &geometry.basis;
    for col in 0..geometry.rank() {
        let moves = permutation.moves().iter();
        let change: Vec<(usize, Integer)> = moves
            .filter(|&&(row, image)| !basis.same_entry((row, col), (image, col)))
            .map(|&(row, image)| (row, basis.get(image, col) - basis.get(row, col)))
            .collect();
        if change.is_empty() {
            continue;
        }
        control::poll()?;
        let mut length_sq = integer::ZERO;
        change.iter().for_each(|(_, entry)| integer::add_product(&mut length_sq, entry, entry));
        if geometry.norm_sq(&sparse(basis.combine_rows(&change))) != Rational::integer(length_sq) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// For each prediction, the least one in its orbit.
pub(super) fn leaders<'a>(
    predictions: usize,
    symmetries: impl IntoIterator<Item = &'a Symmetry>,
) -> Vec<usize> {
    leaders_under(predictions, symmetries.into_iter().map(|symmetry| &symmetry.predictions))
}

/// For each of so many points, the least one in its orbit.
pub(super) fn leaders_under<'a>(
    points: usize,
    permutations: impl IntoIterator<Item = &'a Permutation>,
) -> Vec<usize> {
    fn root(parents: &mut [usize], mut point: usize) -> usize {
        while parents[point] != point {
            parents[point] = parents[parents[point]];
            point = parents[point];
        }
        point
    }
    let mut parents = Vec::from_iter(0..points);
    for &(point, image) in permutations.into_iter().flat_map(Permutation::moves) {
        let (a, b) = (root(&mut parents, point), root(&mut parents, image));
        parents[a.max(b)] = a.min(b);
    }
    (0..points).map(|point| root(&mut parents, point)).collect()
}
