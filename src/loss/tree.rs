//! The tree loss and its block scores (Struminsky et al. 2018, §5.1), on any tree.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::{Loss, Names, Permutation, Symmetry, Tree};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::number::integer;
use crate::{Matrix, Rational, Result, limits};

/// The leaves in an order in which those under any node are a run, and subtrees of one shape
/// list theirs alike.
struct Layout {
    /// Row indices of the loss.
    rows: Vec<usize>,
    /// For each node, its run in `rows`.
    runs: Vec<Range<usize>>,
    /// Siblings whose subtrees have one shape and the same lengths.
    twins: Vec<(usize, usize)>,
}

impl Layout {
    fn new(tree: &Tree) -> Self {
        let count = tree.nodes.len();
        let (mut shapes, mut widths, mut children) =
            (vec![0; count], vec![0; count], vec![Vec::new(); count]);
        let mut known_shapes = HashMap::new();
        for &node in tree.preorder.iter().rev() {
            children[node] = tree.nodes[node]
                .children
                .iter()
                .copied()
                .sorted_by_key(|&child| shapes[child])
                .collect();
            widths[node] = children[node].iter().map(|&child| widths[child]).sum::<usize>().max(1);
            let shape = (
                &tree.nodes[node].length,
                children[node].iter().map(|&child| shapes[child]).collect_vec(),
            );
            let fresh = known_shapes.len();
            shapes[node] = *known_shapes.entry(shape).or_insert(fresh);
        }
        let mut runs = vec![0..tree.leaves.len(); count];
        for &node in &tree.preorder {
            let mut start = runs[node].start;
            for &child in &children[node] {
                runs[child] = start..start + widths[child];
                start += widths[child];
            }
        }
        let rows =
            (0..tree.leaves.len()).sorted_by_key(|&row| runs[tree.leaves[row]].start).collect();
        let neighbours =
            children.iter().flat_map(|siblings| siblings.iter().copied().tuple_windows());
        Self { rows, runs, twins: neighbours.filter(|&(a, b)| shapes[a] == shapes[b]).collect() }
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
    let mut heights = vec![Rational::ZERO; tree.nodes.len()];
    for &node in &tree.preorder {
        if let Some(parent) = tree.nodes[node].parent {
            heights[node] = &heights[parent] + &tree.nodes[node].length;
        }
    }
    let (heights, denominator) = integer::clear_denominators(&heights)?;
    limits::MATRIX_BITS.check_product([
        k,
        k,
        heights.iter().map(integer::bits).max().unwrap_or(0) as usize,
    ])?;

    let layout = Layout::new(tree);
    let mut distances = vec![integer::ZERO; k * k];
    for (fork, node) in tree.nodes.iter().enumerate() {
        let shared = &heights[fork] << 1_u32;
        for [&left, &right] in node.children.iter().array_combinations() {
            for (a, b) in
                layout.rows_under(left).flat_map(|a| layout.rows_under(right).map(move |b| (a, b)))
            {
                distances[a * k + b] =
                    &heights[tree.leaves[a]] + &heights[tree.leaves[b]] - &shared;
                distances[b * k + a] = distances[a * k + b].clone();
            }
        }
    }
    let matrix = Matrix::from_integers(IntMatrix::new(k, k, distances), denominator);
    let names = Names::Listed(tree.leaf_names().into_iter().map(String::from).collect());
    let swaps = layout
        .twins
        .iter()
        .map(|&(a, b)| Permutation::swapping(layout.rows_under(a).zip(layout.rows_under(b))));
    Ok(Loss::family(matrix, names.clone(), names, swaps.map(Symmetry::of_both)))
}

/// Scores that are constant on each block: the leaves under one node at `depth`. A leaf above
/// that depth is a block of its own.
pub fn tree_scores(tree: &Tree, depth: usize) -> Result<Matrix> {
    require!(
        depth <= tree.depth(),
        "the tree has depth {}, so no scores at depth {depth}",
        tree.depth()
    );
    limits::TREE_LEAVES.check(tree.leaves.len())?;
    let block_of = |&leaf: &usize| tree.lineage(leaf).find(|&node| tree.nodes[node].depth <= depth);
    let blocks = tree.leaves.iter().map(block_of).collect_vec();
    let columns = blocks.iter().unique().collect_vec();
    let words = blocks
        .iter()
        .flat_map(|block| columns.iter().map(move |&column| i64::from(block == column)));
    Ok(IntMatrix::from_words(blocks.len(), columns.len(), words.collect()).into())
}
