//! A tree laid out for questions about the paths between its leaves.

use std::collections::HashMap;

use itertools::Itertools;

use super::Tree;
use crate::control::poll_after;
use crate::number::{Integer, integer};
use crate::{Rational, Result, limits};

/// Nodes are numbered in depth-first order from the root, which is 0. So those under a node are a
/// run. Lengths are whole numbers of a [`unit`](Self::unit).
#[derive(Debug)]
pub(crate) struct Paths {
    /// The root is its own.
    pub(crate) parents: Vec<usize>,
    /// Where the run of each node ends.
    pub(crate) ends: Vec<usize>,
    /// In edges from the root.
    pub(crate) depths: Vec<usize>,
    /// The distances from the root.
    pub(crate) heights: Vec<Integer>,
    /// The number of leaves under each node.
    pub(crate) widths: Vec<usize>,
    /// Equal for nodes that a symmetry of the tree maps to each other.
    pub(crate) orbits: Vec<usize>,
    /// The node of each row of the loss.
    pub(crate) leaves: Vec<usize>,
    /// The row of each node that is a leaf.
    pub(crate) rows: Vec<Option<usize>>,
    pub(crate) unit: Rational,
}

/// The largest of some leaves' values, with the node of that leaf.
pub(crate) type Peak = Option<(Integer, usize)>;

/// The peaks on both sides of each edge of a subtree.
pub(crate) struct Sides {
    top: usize,
    /// Of the leaves under each node, as seen from it.
    under: Vec<Peak>,
    /// Of the others, as seen from its parent.
    outside: Vec<Peak>,
}

impl Sides {
    /// Of the leaves on `to`'s side of an edge, as seen from `to`.
    pub(crate) fn beyond(&self, from: usize, to: usize) -> &Peak {
        if to > from { &self.under[to - self.top] } else { &self.outside[from - self.top] }
    }
}

impl Paths {
    pub(crate) fn new(tree: &Tree) -> Result<Self> {
        let count = tree.nodes.len();
        let mut numbers = vec![0; count];
        tree.preorder.iter().enumerate().for_each(|(number, &node)| numbers[node] = number);
        let nodes = || tree.preorder.iter().map(|&node| &tree.nodes[node]);
        let parents =
            nodes().map(|node| node.parent.map_or(0, |parent| numbers[parent])).collect_vec();
        let lengths = nodes().map(|node| node.length.clone()).collect_vec();
        let (mut heights, denominator) = integer::clear_denominators(&lengths)?;
        heights[0] = integer::ZERO;

        let shapes = tree.shapes()?;
        let mut orbits = vec![0; count];
        let mut known = HashMap::new();
        let mut bits = 0;
        for node in 1..count {
            poll_after(256)?;
            heights[node] = &heights[parents[node]] + &heights[node];
            bits += integer::bits(&heights[node]);
            limits::TREE_BITS.check(bits)?;
            let key = (orbits[parents[node]], shapes[tree.preorder[node]]);
            orbits[node] = *known.entry(key).or_insert(node);
        }
        let leaves = tree.leaves.iter().map(|&leaf| numbers[leaf]).collect_vec();
        let mut rows = vec![None; count];
        leaves.iter().enumerate().for_each(|(row, &leaf)| rows[leaf] = Some(row));
        let mut widths = rows.iter().map(|row| usize::from(row.is_some())).collect_vec();
        let mut ends = Vec::from_iter(1..=count);
        for node in (1..count).rev() {
            widths[parents[node]] += widths[node];
            ends[parents[node]] = ends[parents[node]].max(ends[node]);
        }
        let depths = nodes().map(|node| node.depth).collect();
        let unit = Rational::ratio(integer::ONE, denominator);
        Ok(Self { parents, ends, depths, heights, widths, orbits, leaves, rows, unit })
    }

    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let inside = move |child: usize| (child < self.ends[node]).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.ends[child]))
    }

    /// Those that are under `top`, or are `top`.
    pub(crate) fn neighbours(&self, node: usize, top: usize) -> impl Iterator<Item = usize> + '_ {
        self.children(node).chain((node != top).then(|| self.parents[node]))
    }

    /// The node, its parent, and so on up to `top`, which is left out.
    pub(crate) fn climb(&self, node: usize, top: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| Some(self.parents[node]))
            .take_while(move |&node| node != top)
    }

    /// The length of the edge between two neighbours.
    pub(crate) fn step(&self, a: usize, b: usize) -> Integer {
        &self.heights[a.max(b)] - &self.heights[a.min(b)]
    }

    /// The lowest common ancestor.
    #[inline]
    pub(crate) fn meet(&self, a: usize, b: usize) -> usize {
        let mut node = a.min(b);
        while self.ends[node] <= a.max(b) {
            node = self.parents[node];
        }
        node
    }

    pub(crate) fn distance(&self, a: usize, b: usize) -> Integer {
        let shared = &self.heights[self.meet(a, b)];
        &self.heights[a] - shared + &self.heights[b] - shared
    }

    /// The rows of one leaf from each orbit.
    pub(crate) fn unlike_rows(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.leaves.len()).unique_by(|&row| self.orbits[self.leaves[row]])
    }

    /// The peaks under `top`. `value` is given a leaf's node, and the distance is added to it if
    /// `adds_distance`.
    pub(crate) fn sides(
        &self,
        top: usize,
        adds_distance: bool,
        value: impl Fn(usize) -> Option<Integer>,
    ) -> Sides {
        let run = top..self.ends[top];
        let across = |peak: &Peak, lower: usize| {
            let step =
                if adds_distance { self.step(lower, self.parents[lower]) } else { integer::ZERO };
            peak.as_ref().map(|(value, leaf)| (value + step, *leaf))
        };
        let own = |node: usize| Some((self.rows[node].and_then(|_| value(node))?, node));
        let mut under = run.clone().map(own).collect_vec();
        let mut second_best = vec![None; run.len()];
        for node in run.clone().skip(1).rev() {
            let at = self.parents[node] - top;
            let mut offered = across(&under[node - top], node);
            if offered > under[at] {
                std::mem::swap(&mut offered, &mut under[at]);
            }
            second_best[at] = offered.max(second_best[at].take());
        }
        let mut outside: Vec<Peak> = vec![None; run.len()];
        for node in run.skip(1) {
            let parent = self.parents[node];
            let at = parent - top;
            let holds_best =
                under[at].as_ref().is_some_and(|(_, leaf)| (node..self.ends[node]).contains(leaf));
            let siblings = if holds_best { &second_best[at] } else { &under[at] };
            outside[node - top] = siblings.clone().max(across(&outside[at], parent));
        }
        Sides { top, under, outside }
    }

    /// The largest distance between two leaves under `top`, with their nodes.
    pub(crate) fn diameter(&self, top: usize) -> Option<(Integer, [usize; 2])> {
        let sides = self.sides(top, true, |_| Some(integer::ZERO));
        let from = |leaf: usize| {
            let (_, other) = sides.beyond(leaf, self.parents[leaf]).as_ref()?;
            Some((self.distance(leaf, *other), [leaf, *other]))
        };
        (top..self.ends[top]).filter(|&node| self.rows[node].is_some()).filter_map(from).max()
    }

    /// The number of leaves, where those at the distance 0 from each other count once.
    pub(crate) fn distinct_leaves(&self) -> usize {
        let mut places = Vec::from_iter(0..self.parents.len());
        for node in
            (1..places.len()).filter(|&node| self.heights[node] == self.heights[self.parents[node]])
        {
            places[node] = places[self.parents[node]];
        }
        self.leaves.iter().map(|&leaf| places[leaf]).unique().count()
    }
}
