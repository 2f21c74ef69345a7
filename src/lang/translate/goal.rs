//! What a claim is translated into.

use std::rc::Rc;

use super::partial::Partial;
use crate::lang::eval::{Bindings, list_bindings};
use crate::lang::syntax::{Diagnostic, Name, Span};
use crate::prove::induction::{Assignment, Proposition, Quantity, Substitution};

/// The claim holds if there is no obstacle and each goal is true.
#[derive(Default)]
pub(crate) struct Translation<'a> {
    pub(crate) goals: Vec<Goal<'a>>,
    /// Why there can be no proof. The goals end where it was met.
    pub(crate) obstacle: Option<Diagnostic>,
    /// Why a `use` cannot be applied. The goals are complete all the same.
    pub(crate) unusable: Option<Diagnostic>,
    /// The listed cases that reach the last clause.
    pub(crate) cases: usize,
}

pub(crate) struct Goal<'a> {
    pub(crate) proposition: Proposition,
    pub(crate) purpose: Purpose,
    /// In the claim's own file.
    pub(crate) span: Span,
    pub(crate) hints: Vec<Hint<'a>>,
    pub(super) frame: Frame<'a>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is all or a part of the check that is the clause with this index.
    Check(usize),
    /// Something that is computed, and perhaps never compared, has a value.
    Value,
    /// A `use` is within its lemma's reach. With what to say if that has no proof.
    Premise(String),
}

#[derive(Clone)]
pub(crate) enum Hint<'a> {
    /// A goal of the same claim, by its index.
    Earlier(usize),
    /// A goal of a lemma, at some values.
    Lemma { name: &'a Name, lemma: Rc<Translation<'a>>, goal: usize, values: Substitution },
}

/// The values that a variable takes.
#[derive(Clone)]
pub(crate) enum Extent {
    /// Those of the endless `for` with this index among them, from its start.
    Endless(usize, Quantity),
    /// Both ends are included.
    Between([Quantity; 2]),
    Real,
}

/// What the claim says of the variables and the hypotheses of a context.
#[derive(Clone, Default)]
pub(super) struct Frame<'a> {
    /// For each variable, with the number of the hypotheses before it.
    pub(super) extents: Vec<(Extent, usize)>,
    /// Each hypothesis as it was written.
    pub(super) wording: Vec<String>,
    /// What the `for` and `forall` clauses have bound.
    pub(super) case: Vec<(&'a str, Partial<'a>)>,
}

impl Goal<'_> {
    /// For each variable, with the number of the hypotheses before it.
    pub(crate) fn extents(&self) -> &[(Extent, usize)] {
        &self.frame.extents
    }

    /// ", at r = 3", or nothing if no case is listed.
    pub(crate) fn place(&self) -> String {
        let listed = self.frame.case.iter().filter_map(|(name, it)| Some((*name, it.known()?)));
        let case = list_bindings(listed);
        if case.is_empty() { case } else { format!(", at {case}") }
    }

    /// The variables of the clauses at a point, and those that are bound inside the check.
    pub(crate) fn bindings(&self, point: &Assignment) -> [Bindings; 2] {
        let case = &self.frame.case;
        let of_clauses = case.iter().filter_map(|(name, it)| Some(((*name).into(), it.at(point)?)));
        let arrays = case.iter().filter_map(|(_, value)| value.array().ok());
        let named: Vec<_> = arrays.flat_map(|(_, entries)| entries).collect();
        let inner = point.iter().filter(|(name, _)| !named.contains(&Quantity::variable(name)));
        let inner = inner.map(|(name, value)| (name.to_string(), value.clone().into()));
        [of_clauses.collect(), inner.collect()]
    }
}
