//! The tree loss and its block scores (Struminsky et al. 2018, §5.1), on any tree.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Loss, Names, Paths, Permutation, Symmetry, Tree};
use crate::control::poll_after;
use crate::linalg::IntMatrix;
use crate::number::{Integer, integer};
use crate::{Matrix, Result, limits};

/// The leaves in an order in which those under any node are a run, and subtrees of one shape
/// list theirs alike.
struct Layout {
    /// Row indices of the loss.
    rows: Vec<usize>,
    /// For each node, its run in `rows`.
    runs: Vec<Range<usize>>,
    /// For each place in `rows` but the first, the node where its leaf parts from the one before.
    forks: Vec<usize>,
    /// Siblings whose subtrees have one shape and the same lengths.
    twins: Vec<(usize, usize)>,
}

impl Layout {
    fn new(tree: &Tree) -> Result<Self> {
        let count = tree.nodes.len();
        let shapes = tree.shapes()?;
        let mut widths = vec![0; count];
        let mut children = vec![Vec::new(); count];
        for &node in tree.preorder.iter().rev() {
            poll_after(256)?;
            children[node] = tree.nodes[node]
                .children
                .iter()
                .copied()
                .sorted_by_key(|&child| shapes[child])
                .collect();
            widths[node] = children[node].iter().map(|&child| widths[child]).sum::<usize>().max(1);
        }
        let mut runs = vec![0..tree.leaves.len(); count];
        let mut forks = vec![0; tree.leaves.len()];
        for &node in &tree.preorder {
            let mut start = runs[node].start;
            for &child in &children[node] {
                if start > runs[node].start {
                    forks[start] = node;
                }
                runs[child] = start..start + widths[child];
                start += widths[child];
            }
        }
        let rows =
            (0..tree.leaves.len()).sorted_by_key(|&row| runs[tree.leaves[row]].start).collect();
        let neighbours =
            children.iter().flat_map(|siblings| siblings.iter().copied().tuple_windows());
        let twins = neighbours.filter(|&(a, b)| shapes[a] == shapes[b]).collect();
        Ok(Self { rows, runs, forks, twins })
    }

    /// The distances from one leaf to all, given each node's distance from the root. Two leaves
    /// part at the highest of the forks between them.
    fn distances(&self, tree: &Tree, heights: &[Integer], leaf: usize) -> Vec<Integer> {
        let own = self.runs[leaf].start;
        let mut distances = vec![integer::ZERO; self.rows.len()];
        let mut walk = |steps: &mut dyn Iterator<Item = (usize, usize)>| {
            let mut shared = &heights[leaf];
            for (place, fork) in steps {
                shared = shared.min(&heights[self.forks[fork]]);
                let row = self.rows[place];
                distances[row] = &heights[leaf] - shared + &heights[tree.leaves[row]] - shared;
            }
        };
        walk(&mut (own + 1..self.rows.len()).map(|place| (place, place)));
        walk(&mut (0..own).rev().map(|place| (place, place + 1)));
        distances
    }

    fn rows_under(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        self.rows[self.runs[node].clone()].iter().copied()
    }
}

/// The length of the path between each two leaves.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::loss::{Tree, tree_loss};
///
/// let tree = Tree::regular(&[2, 2], &[Rational::new(2, 3), Rational::new(1, 3)])?;
/// assert_eq!(tree_loss(&tree)?.row(0), [0, 1, 3, 3].map(|thirds| Rational::new(thirds, 3)));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn tree_loss(tree: &Tree) -> Result<Loss> {
    let k = tree.leaves.len();
    limits::TREE_LEAVES.check(k)?;
    let paths = Paths::new(tree)?;
    let mut heights = vec![integer::ZERO; tree.nodes.len()];
    tree.preorder.iter().zip(&paths.heights).for_each(|(&node, own)| heights[node] = own.clone());
    let longest = heights.iter().map(integer::bits).max().unwrap_or(0);
    limits::MATRIX_BITS.check_product([k, k, longest as usize])?;

    let layout = Layout::new(tree)?;
    let distances = tree.leaves.iter().flat_map(|&leaf| layout.distances(tree, &heights, leaf));
    let matrix =
        Matrix::try_from_integers(IntMatrix::collect(k, k, distances)?, paths.unit.denom())?;
    let names = Names::Listed(tree.leaf_names().into_iter().map(String::from).collect());
    let swaps = layout
        .twins
        .iter()
        .map(|&(a, b)| Permutation::swapping(layout.rows_under(a).zip(layout.rows_under(b))));
    let mut loss = Loss::family(matrix, names.clone(), names, swaps.map(Symmetry::of_both));
    loss.paths = Some(Arc::new(paths));
    Ok(loss)
}

/// Scores that are constant on each block: the leaves under one node at `depth`. A leaf above
/// that depth is a block of its own.
pub fn tree_scores(tree: &Tree, depth: usize) -> Result<Matrix> {
    tree.check_depth(depth)?;
    limits::TREE_LEAVES.check(tree.leaves.len())?;
    let mut block_of = Vec::from_iter(0..tree.nodes.len());
    for &node in tree.preorder.iter().filter(|&&node| tree.nodes[node].depth > depth) {
        block_of[node] = tree.nodes[node].parent.map_or(node, |parent| block_of[parent]);
    }
    let blocks = tree.leaves.iter().map(|&leaf| block_of[leaf]).collect_vec();
    let columns = blocks.iter().copied().unique().collect_vec();
    let entry = |row: usize, col: usize| i64::from(blocks[row] == columns[col]);
    Ok(IntMatrix::from_word_fn(blocks.len(), columns.len(), entry)?.into())
}
