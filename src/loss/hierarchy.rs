//! Rooted trees with named nodes and edge lengths.

use std::collections::HashMap;

use itertools::Itertools;

use crate::control::poll_after;
use crate::error::require;
use crate::{Error, Rational, Result, limits};

/// One edge of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The name of the upper node.
    pub parent: String,
    /// The name of the lower node.
    pub child: String,
    /// The length, which must not be negative.
    pub length: Rational,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// Of the edge to the parent.
    pub(super) length: Rational,
    /// In edges from the root.
    pub(super) depth: usize,
}

/// A rooted tree whose leaves are labels. Depths may be uneven, and a node may have one child.
///
/// ```
/// use calibrex::Rational;
/// use calibrex::loss::{Edge, Tree};
///
/// let edge = |parent: &str, child: &str| Edge {
///     parent: parent.into(),
///     child: child.into(),
///     length: Rational::ONE,
/// };
/// let tree = Tree::from_edges([edge("all", "pet"), edge("pet", "cat"), edge("all", "oak")])?;
/// assert_eq!(tree.leaf_names(), ["cat", "oak"]);
/// assert_eq!(tree.distance("cat", "oak")?, Rational::from(3));
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    /// The nodes in depth-first order, from the root.
    pub(super) preorder: Vec<usize>,
    /// In order of first appearance.
    pub(super) leaves: Vec<usize>,
}

impl Tree {
    /// The tree with these edges. Leaves come in the order in which they first appear.
    pub fn from_edges(edges: impl IntoIterator<Item = Edge>) -> Result<Self> {
        let mut nodes: Vec<(String, Option<usize>, Rational)> = Vec::new();
        let mut index_of = HashMap::new();
        let edges = edges.into_iter();
        limits::TREE_NODES.check(edges.size_hint().0)?;
        let mut bits = 0;
        for Edge { parent, child, length } in edges {
            poll_after(256)?;
            bits += length.bits();
            limits::TREE_BITS.check(bits)?;
            limits::TREE_NODES.check(nodes.len())?;
            let [parent, child] = [parent, child].map(|name| {
                *index_of.entry(name).or_insert_with_key(|name| {
                    nodes.push((name.clone(), None, Rational::ZERO));
                    nodes.len() - 1
                })
            });
            if let Some(earlier) = nodes[child].1 {
                let [child, earlier, parent] = [child, earlier, parent].map(|node| &nodes[node].0);
                return Err(Error::Invalid(format!(
                    "{child:?} has two parents, {earlier:?} and {parent:?}"
                )));
            }
            (nodes[child].1, nodes[child].2) = (Some(parent), length);
        }
        Self::from_parents(nodes)
    }

    /// The tree with these `(name, parent, length of the edge to the parent)` nodes.
    pub(crate) fn from_parents(nodes: Vec<(String, Option<usize>, Rational)>) -> Result<Self> {
        require!(!nodes.is_empty(), "a tree needs at least one node");
        let unlinked =
            |(name, parent, length)| Node { name, parent, children: Vec::new(), length, depth: 0 };
        let mut nodes: Vec<Node> = nodes.into_iter().map(unlinked).collect();
        let mut pending = Vec::new();
        for index in 0..nodes.len() {
            poll_after(64)?;
            let Node { name, parent, length, .. } = &nodes[index];
            require!(
                !length.is_negative(),
                "the edge above {name:?} has the negative length {length}"
            );
            match *parent {
                Some(parent) => nodes[parent].children.push(index),
                None => pending.push(index),
            }
        }
        if let [first, second, ..] = pending[..] {
            let (first, second) = (&nodes[first].name, &nodes[second].name);
            return Err(Error::Invalid(format!(
                "{first:?} and {second:?} both have no parent: a tree has one root"
            )));
        }
        let (mut preorder, mut reached) = (Vec::new(), vec![false; nodes.len()]);
        while let Some(index) = pending.pop() {
            nodes[index].depth = nodes[index].parent.map_or(0, |parent| nodes[parent].depth + 1);
            pending.extend(nodes[index].children.iter().rev());
            preorder.push(index);
            reached[index] = true;
        }
        if let Some(stray) = reached.iter().position(|&reached| !reached) {
            let on_cycle =
                (0..nodes.len()).fold(stray, |node, _| nodes[node].parent.unwrap_or(node));
            return Err(Error::Invalid(format!(
                "{:?} is its own ancestor: the edges form a cycle",
                nodes[on_cycle].name
            )));
        }
        let leaves = (0..nodes.len()).filter(|&node| nodes[node].children.is_empty()).collect();
        Ok(Self { nodes, preorder, leaves })
    }

    /// The names of the leaves, in the order of the loss's rows and columns.
    pub fn leaf_names(&self) -> Vec<&str> {
        self.leaves.iter().map(|&leaf| self.nodes[leaf].name.as_str()).collect()
    }

    /// The number of edges from the root to the deepest leaf.
    pub fn depth(&self) -> usize {
        self.nodes.iter().map(|node| node.depth).max().unwrap_or(0)
    }

    /// For each node, a number that is the same where the subtrees and the edges above them are.
    pub(super) fn shapes(&self) -> Result<Vec<usize>> {
        let mut shapes = vec![0; self.nodes.len()];
        let mut known = HashMap::new();
        for &node in self.preorder.iter().rev() {
            poll_after(256)?;
            let Node { length, children, .. } = &self.nodes[node];
            let shape =
                (length, children.iter().map(|&child| shapes[child]).sorted().collect_vec());
            let fresh = known.len();
            shapes[node] = *known.entry(shape).or_insert(fresh);
        }
        Ok(shapes)
    }

    /// Refuses a depth that no node has.
    pub(crate) fn check_depth(&self, depth: usize) -> Result<()> {
        require!(
            depth <= self.depth(),
            "the tree has depth {}, so no scores at depth {depth}",
            self.depth()
        );
        Ok(())
    }

    /// About how much memory the tree takes.
    #[cfg(feature = "lang")]
    pub(crate) fn bytes(&self) -> u64 {
        let held = |node: &Node| (size_of::<Node>() + 64 + node.name.len()) as u64;
        self.nodes.iter().map(|node| held(node) + node.length.bits() / 8).sum()
    }

    fn find(&self, name: &str) -> Result<usize> {
        let mut named = (0..self.nodes.len()).filter(|&node| self.nodes[node].name == name);
        let node = named
            .next()
            .ok_or_else(|| Error::Invalid(format!("the tree has no node named {name:?}")))?;
        require!(named.next().is_none(), "the tree has several nodes named {name:?}");
        Ok(node)
    }

    /// The lowest common ancestor of two nodes, and the length of the path between them.
    fn meet(&self, a: &str, b: &str) -> Result<(&Node, Rational)> {
        let mut ends = [self.find(a)?, self.find(b)?];
        let mut length = Rational::ZERO;
        while ends[0] != ends[1] {
            ends.sort_by_key(|&end| self.nodes[end].depth);
            let lower = &self.nodes[ends[1]];
            length = (length + &lower.length).polled()?;
            ends[1] = lower.parent.expect("of two different nodes, the deeper is not the root");
        }
        Ok((&self.nodes[ends[0]], length))
    }

    /// The length of the path between two nodes, leaves or not.
    pub fn distance(&self, a: &str, b: &str) -> Result<Rational> {
        Ok(self.meet(a, b)?.1)
    }

    /// The name of the deepest node that both are under. A node counts as under itself.
    pub fn lowest_common_ancestor(&self, a: &str, b: &str) -> Result<&str> {
        Ok(&self.meet(a, b)?.0.name)
    }
}
