//! The tree of a proof's cases, and what is known of whether each has a point.

use std::mem::take;
use std::ops::{Index, IndexMut};

use super::derivation::{Derivation, Step};
use super::region::Region;
use super::signs::Condition;
use super::symbols::Symbols;
use super::words;
use crate::poly::RationalFunction;

/// A comparison, both as a condition and with its sides as they were written.
#[derive(Clone)]
pub(super) struct Question {
    pub(super) condition: Condition,
    pub(super) sides: [RationalFunction; 2],
    pub(super) symbols: Symbols,
}

impl Question {
    pub(super) fn being(&self, truth: bool) -> Self {
        Self { condition: self.condition.being(truth), ..self.clone() }
    }

    pub(super) fn spell(&self) -> String {
        let [left, right] = self.sides.each_ref().map(|side| words::value(side, &self.symbols));
        format!("{left} {} {right}", self.condition.relation)
    }
}

#[derive(Default)]
pub(super) enum Standing {
    /// It has a point, or else nothing is left to try.
    #[default]
    Settled,
    /// No point is known. This is its parent, in which its premise may yet be shown to fail.
    Doubtful(Box<Region>),
    /// This is its parent, whose steps show that its premise fails.
    Empty(Box<Region>),
}

#[derive(Default)]
pub(super) struct Case {
    pub(super) parent: Option<usize>,
    /// What it assumes beyond its parent. A part of the statement assumes nothing.
    pub(super) premise: Option<Question>,
    pub(super) standing: Standing,
    /// Its own steps, once they are done.
    pub(super) steps: Derivation,
    /// The cases in which a question is false and true.
    pub(super) split: Option<[usize; 2]>,
}

/// The first case is the whole.
pub(super) struct Cases(Vec<Case>);

impl Default for Cases {
    fn default() -> Self {
        Self(vec![Case::default()])
    }
}

impl Index<usize> for Cases {
    type Output = Case;
    fn index(&self, case: usize) -> &Case {
        &self.0[case]
    }
}

impl IndexMut<usize> for Cases {
    fn index_mut(&mut self, case: usize) -> &mut Case {
        &mut self.0[case]
    }
}

impl Cases {
    pub(super) fn add(&mut self, case: Case) -> usize {
        self.0.push(case);
        self.0.len() - 1
    }

    /// The case and those around it, from the inside out.
    pub(super) fn lineage(&self, case: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(case), |&case| self[case].parent)
    }

    pub(super) fn is_empty(&self, case: usize) -> bool {
        self.lineage(case).any(|case| matches!(self[case].standing, Standing::Empty(_)))
    }

    pub(super) fn note_point_in(&mut self, case: usize) {
        for case in Vec::from_iter(self.lineage(case)) {
            self[case].standing = Standing::Settled;
        }
    }

    /// The parent's region, if the case is all of that because the other one is empty.
    pub(super) fn as_whole_parent(&self, case: usize) -> Option<&Region> {
        let pair = self[self[case].parent?].split.filter(|pair| pair.contains(&case))?;
        pair.into_iter().find_map(|other| match &self[other].standing {
            Standing::Empty(parent) if other != case => Some(&**parent),
            _ => None,
        })
    }

    /// The cases whose premises set this one apart from the whole, from the inside out.
    pub(super) fn narrowings(&self, case: usize) -> impl Iterator<Item = (usize, &Question)> {
        let narrowing = self.lineage(case).filter(|&case| self.as_whole_parent(case).is_none());
        narrowing.filter_map(|case| Some((case, self[case].premise.as_ref()?)))
    }

    /// Removes a finished case and all later ones, which are its parts, and gives their steps.
    pub(super) fn remove(&mut self, case: usize) -> Derivation {
        let derivation = self.derivation(case);
        self.0.truncate(case);
        derivation
    }

    fn derivation(&mut self, case: usize) -> Derivation {
        let Case { mut steps, split, .. } = take(&mut self[case]);
        let Some(parts) = split else { return steps };
        let Question { condition, symbols, .. } =
            self[parts[1]].premise.clone().expect("a split has a question");
        for truth in [true, false] {
            if let Standing::Empty(parent) = take(&mut self[parts[usize::from(!truth)]].standing) {
                steps.push((Step::Show(condition.being(truth), parent.steps), symbols));
                steps.append(&mut self.derivation(parts[usize::from(truth)]));
                return steps;
            }
        }
        let mut proofs = parts.map(|part| self.derivation(part));
        // The shorter proof is the one that is nested.
        let nested = proofs[1].len() < proofs[0].len();
        let proof = take(&mut proofs[usize::from(nested)]);
        steps.push((Step::Case(condition.being(nested), proof), symbols));
        steps.append(&mut proofs[usize::from(!nested)]);
        steps
    }
}
