//! What the losses on rankings share. A ranking is the list of its items' positions, from 1.

use itertools::Itertools;
use rayon::prelude::*;

use super::names::relabel_mask;
use super::{Permutation, Symmetry, permutations};
use crate::control::poll_after;
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::{Matrix, Result, limits};

pub(super) struct Rankings {
    items: usize,
    /// In lexicographic order.
    positions: Vec<Vec<usize>>,
}

impl Rankings {
    pub(super) fn new(items: usize) -> Result<Self> {
        require!(items >= 1, "a ranking needs at least one item");
        limits::RANKED_ITEMS.check(items)?;
        Ok(Self { items, positions: permutations(items).collect() })
    }

    /// The least number that every position divides.
    pub(super) fn common_multiple(&self) -> i64 {
        (1..=self.items as i64).fold(1, num_integer::lcm)
    }

    /// A row for each ranking; `fill` writes its numerators.
    pub(super) fn matrix(
        &self,
        cols: usize,
        denominator: i64,
        fill: impl Fn(&[usize], &mut [i64]) + Sync,
    ) -> Result<Matrix> {
        let mut words = vec![0; self.positions.len() * cols];
        let rows = words.par_chunks_mut(cols.max(1)).zip(&self.positions).with_min_len(256);
        rows.try_for_each(|(row, positions)| {
            poll_after(4 * cols as u64).map(|()| fill(positions, row))
        })?;
        Matrix::try_from_integers(
            IntMatrix::from_words(self.positions.len(), cols, words),
            denominator.into(),
        )
    }

    /// A swap and a rotation of the items, which generate every renaming of them. `labels` gives
    /// the images of the labels when item p takes the place of item `source[p]`.
    pub(super) fn symmetries(&self, labels: impl Fn(&[usize]) -> Vec<usize>) -> Vec<Symmetry> {
        let swap = (0..self.items)
            .map(|item| if item < 2 { (item + 1) % self.items.min(2) } else { item });
        let rotation = (0..self.items).map(|item| (item + 1) % self.items);
        let symmetry = |source: Vec<usize>| {
            let images = self.positions.iter().map(|positions| {
                let renamed = source.iter().map(|&item| positions[item]).collect_vec();
                self.positions.partition_point(|other| *other < renamed)
            });
            Symmetry {
                predictions: Permutation::from_images(images),
                labels: Permutation::from_images(labels(&source)),
            }
        };
        vec![symmetry(swap.collect()), symmetry(rotation.collect())]
    }

    /// [`symmetries`](Self::symmetries), for labels that are the bit masks from `first` up.
    pub(super) fn symmetries_on_masks(&self, first: usize) -> Vec<Symmetry> {
        self.symmetries(|source| {
            (first..1 << self.items).map(|mask| relabel_mask(mask, source) - first).collect()
        })
    }
}
