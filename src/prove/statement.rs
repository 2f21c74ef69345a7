//! What a proof establishes: the claim's comparisons, as a tree of their outcomes.
//!
//! The evaluator adds the comparisons that it makes, one path at a time. An outcome that it never
//! meets counts as false, which can only make the statement stronger than the claim.

use std::sync::Arc;

use super::symbols::Symbols;
use crate::number::Relation;
use crate::poly::Expression;
use crate::{Error, Result};

/// A node of a [`Statement`]. Its children come after it. The default is the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(pub(super) usize);

/// Two sides as they were written, and what their variables stand for.
#[derive(Debug)]
pub(super) struct Comparison {
    pub(super) sides: [Arc<Expression>; 2],
    pub(super) relation: Relation,
    pub(super) symbols: Symbols,
    /// Whether it goes without saying, if it is never true.
    pub(super) is_exception: bool,
}

#[derive(Debug, Default)]
pub(super) enum Node {
    #[default]
    Unreached,
    True,
    /// What must hold where the comparison is false, and where it is true.
    If(Comparison, [Place; 2]),
    /// A part that is proved by itself, and the rest.
    Both([Place; 2]),
}

#[derive(Debug)]
pub(super) struct Statement {
    pub(super) nodes: Vec<Node>,
}

impl Default for Statement {
    fn default() -> Self {
        Self { nodes: vec![Node::Unreached] }
    }
}

fn diverged<T>() -> Result<T> {
    Err(Error::Bug("two cases of a proof read the claim differently".into()))
}

impl Statement {
    fn new_places(&mut self) -> [Place; 2] {
        self.nodes.extend([Node::Unreached, Node::Unreached]);
        [Place(self.nodes.len() - 2), Place(self.nodes.len() - 1)]
    }

    /// The place after a comparison with this outcome.
    pub(super) fn compare(
        &mut self,
        at: Place,
        comparison: Comparison,
        truth: bool,
    ) -> Result<Place> {
        if matches!(self.nodes[at.0], Node::Unreached) {
            self.nodes[at.0] = Node::If(comparison, self.new_places());
        }
        let Node::If(_, places) = &self.nodes[at.0] else { return diverged() };
        Ok(places[usize::from(truth)])
    }

    /// The places of a part and of the rest.
    pub(super) fn conjoin(&mut self, at: Place) -> Result<[Place; 2]> {
        if matches!(self.nodes[at.0], Node::Unreached) {
            self.nodes[at.0] = Node::Both(self.new_places());
        }
        if let Node::Both(places) = self.nodes[at.0] { Ok(places) } else { diverged() }
    }

    /// Nothing more is claimed after this place.
    pub(super) fn end(&mut self, at: Place) -> Result<()> {
        match std::mem::replace(&mut self.nodes[at.0], Node::True) {
            Node::Unreached | Node::True => Ok(()),
            _ => diverged(),
        }
    }
}
