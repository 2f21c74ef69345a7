//! Comparisons of rational functions under and, or and not.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::Rational;
use crate::number::{Field, Relation};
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

/// A statement about a point. It is read from left to right, as far as is needed, and it does not
/// hold where that meets a division by zero: `x == 0 or x/x == 1` holds everywhere.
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

    pub(crate) fn constant(truth: bool) -> Self {
        if truth { Self::all([]) } else { Self::any([]) }
    }

    pub(crate) fn all(members: impl IntoIterator<Item = Self>) -> Self {
        Self::join(members, Self::All, |member| match member {
            Self::All(inner) => inner.to_vec(),
            _ => vec![member],
        })
    }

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

    fn nonzero(divisor: &Polynomial) -> Self {
        Self::compare(&divisor.clone().into(), Relation::NotEqual, &RationalFunction::constant(0))
    }

    /// The truth at a point; `None` if a division by zero is reached.
    pub(crate) fn at(&self, point: &[Rational]) -> Option<bool> {
        let until = |members: &[Self], decisive: bool| {
            let mut values = members.iter().map(|member| member.at(point));
            values.find(|&value| value != Some(!decisive)).unwrap_or(Some(!decisive))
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

    pub(super) fn is_empty_conjunction(&self) -> bool {
        matches!(self, Self::All(members) if members.is_empty())
    }

    /// That no division by zero is reached, given that the `known` divisors are not zero.
    pub(super) fn reaches_no_zero(&self, known: &mut BTreeSet<Polynomial>) -> Self {
        let members = match self {
            Self::Compare(comparison) => {
                let new = comparison.divisors().filter(|&divisor| known.insert(divisor.clone()));
                return Self::all(new.map(Self::nonzero));
            }
            Self::Not(inner) => return inner.reaches_no_zero(known),
            Self::All(members) | Self::Any(members) => members,
        };
        let (mut guards, mut later) = (Vec::new(), BTreeSet::new());
        for (index, member) in members.iter().enumerate() {
            // Only the first member is sure to be reached, so only its divisors are known outside.
            let guard = member.reaches_no_zero(if index == 0 { known } else { &mut later });
            if index == 0 {
                later.clone_from(known);
            }
            if !guard.is_empty_conjunction() {
                let earlier = members[..index].iter().cloned();
                let skipped = match self {
                    Self::All(_) => Self::any(earlier.map(|member| member.negated())),
                    _ => Self::any(earlier),
                };
                guards.push(Self::any([skipped, guard]));
            }
        }
        Self::all(guards)
    }
}
