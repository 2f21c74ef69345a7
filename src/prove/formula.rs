//! Comparisons of rational functions under and, or and not.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::Rational;
use crate::number::Relation;
use crate::poly::{Polynomial, RationalFunction, Work};

#[derive(Debug)]
pub(crate) struct Comparison {
    pub(crate) left: RationalFunction,
    pub(crate) relation: Relation,
    pub(crate) right: RationalFunction,
}

impl Comparison {
    pub(super) fn divisors(&self) -> impl Iterator<Item = &Polynomial> {
        self.left.divisors().union(self.right.divisors())
    }
}

/// A statement about a point. A comparison that divides by zero is neither true nor false, and the
/// connectives are Kleene's: `x == 0 or x/x == 1` is true everywhere.
#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Compare(Arc<Comparison>),
    Not(Arc<Self>),
    All(Arc<[Self]>),
    Any(Arc<[Self]>),
}

impl Formula {
    pub(crate) fn compare(
        left: &RationalFunction,
        relation: Relation,
        right: &RationalFunction,
    ) -> Self {
        Self::Compare(Arc::new(Comparison { left: left.clone(), relation, right: right.clone() }))
    }

    pub(crate) fn all(members: impl IntoIterator<Item = Self>) -> Self {
        Self::join(members, Self::All, |member| match member {
            Self::All(inner) => inner.to_vec(),
            _ => vec![member],
        })
    }

    #[cfg(test)]
    pub(crate) fn any(members: impl IntoIterator<Item = Self>) -> Self {
        Self::join(members, Self::Any, |member| match member {
            Self::Any(inner) => inner.to_vec(),
            _ => vec![member],
        })
    }

    fn join(
        members: impl IntoIterator<Item = Self>,
        connective: fn(Arc<[Self]>) -> Self,
        flatten: fn(Self) -> Vec<Self>,
    ) -> Self {
        match <[Self; 1]>::try_from(Vec::from_iter(members.into_iter().flat_map(flatten))) {
            Ok([only]) => only,
            Err(members) => connective(members.into()),
        }
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Not(inner) => Self::clone(inner),
            _ => Self::Not(Arc::new(self.clone())),
        }
    }

    pub(crate) fn implies(&self, conclusion: &Self) -> Self {
        Self::Any([self.negated(), conclusion.clone()].into())
    }

    /// The truth at a point, if it has one.
    pub(crate) fn at(&self, point: &[Rational]) -> Option<bool> {
        let until = |members: &[Self], decisive: bool| {
            let mut otherwise = Some(!decisive);
            for member in members {
                match member.at(point) {
                    Some(truth) if truth == decisive => return Some(decisive),
                    truth => otherwise = otherwise.and(truth),
                }
            }
            otherwise
        };
        match self {
            Self::Compare(comparison) => {
                let Comparison { left, relation, right } = &**comparison;
                Some(relation.holds(left.at(point)?.cmp(&right.at(point)?)))
            }
            Self::Not(inner) => inner.at(point).map(|truth| !truth),
            Self::All(members) => until(members, false),
            Self::Any(members) => until(members, true),
        }
    }

    /// Adds the polynomials that are written as squares.
    pub(super) fn find_squares(&self, roots: &mut BTreeSet<Polynomial>, work: &Work) {
        match self {
            Self::Compare(comparison) => {
                for side in [&comparison.left, &comparison.right] {
                    work.spend(100).and_then(|()| side.expression().find_squares(roots, work));
                }
            }
            Self::Not(inner) => inner.find_squares(roots, work),
            Self::All(members) | Self::Any(members) => {
                members.iter().for_each(|member| member.find_squares(roots, work));
            }
        }
    }

    pub(super) fn divisors(&self) -> BTreeSet<&Polynomial> {
        match self {
            Self::Compare(comparison) => comparison.divisors().collect(),
            Self::Not(inner) => inner.divisors(),
            Self::All(members) | Self::Any(members) => {
                members.iter().flat_map(Self::divisors).collect()
            }
        }
    }
}
