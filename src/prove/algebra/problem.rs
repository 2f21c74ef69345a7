//! The ways in which a formula can fail to be true, as sign conditions under and and or.
//!
//! Certificates refer to the nodes by number, so their order is part of the format.

use std::cmp::Ordering;

use crate::number::Relation;
use crate::poly::{Polynomial, RationalFunction, Work};
use crate::prove::formula::Comparison;
use crate::prove::formula::Formula;
use crate::{Error, Limit, Result};

const CONDITIONS: Limit = Limit::new("the sign conditions in a formula", 100_000);
const NESTING: Limit = Limit::new("the nesting of a formula", 200);
const STEPS: Limit = Limit::new("the steps to clear a formula's denominators", 20_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Positive,
    NonNegative,
    Zero,
}

impl Sign {
    pub(super) fn admits(self, sign: Ordering) -> bool {
        match self {
            Self::Positive => sign.is_gt(),
            Self::NonNegative => sign.is_ge(),
            Self::Zero => sign.is_eq(),
        }
    }

    pub(super) fn relation(self) -> Relation {
        match self {
            Self::Positive => Relation::Greater,
            Self::NonNegative => Relation::AtLeast,
            Self::Zero => Relation::Equal,
        }
    }

    /// The sign of −p where an inequality about p fails.
    pub(super) fn of_failure(self) -> Self {
        if self == Self::Positive { Self::NonNegative } else { Self::Positive }
    }
}

/// A polynomial's sign, under the number by which a proof refers to it.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub(super) id: usize,
    pub(super) polynomial: Polynomial,
    pub(super) sign: Sign,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Fact(Fact),
    All(Vec<usize>),
    Any(Vec<usize>),
}

/// left − right = `polynomial` / `root`², where `root` is a product of divisors.
#[derive(Clone, Debug)]
pub(super) struct Cleared {
    pub(super) polynomial: Polynomial,
    pub(super) root: Vec<(Polynomial, u32)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Problem {
    /// Children come before their parents, and the root is last.
    pub(super) nodes: Vec<Node>,
    /// One for each comparison, from left to right.
    pub(super) cleared: Vec<Cleared>,
}

impl Problem {
    /// The root holds exactly where the formula is not true in Kleene's logic, in which a
    /// comparison that divides by zero is neither true nor false.
    pub(super) fn new(formula: &Formula) -> Result<Self> {
        let mut problem = Self::default();
        problem.differs(formula, true, 0, &Work::new(STEPS.most()))?;
        Ok(problem)
    }

    pub(super) fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    pub(super) fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Fact(fact) => Some(fact),
            _ => None,
        })
    }

    /// The polynomial p, if the members of a disjunction are p > 0 and −p > 0.
    pub(super) fn excluded_zero(&self, members: &[usize]) -> Option<&Polynomial> {
        let strict = |member: usize| match &self.nodes[member] {
            Node::Fact(Fact { polynomial, sign: Sign::Positive, .. }) => Some(polynomial),
            _ => None,
        };
        let &[first, second] = members else { return None };
        let (above, below) = (strict(first)?, strict(second)?);
        above.ratio_to(below)?.is_negative().then_some(above)
    }

    pub(super) fn holds(&self, node: usize, fact_holds: &impl Fn(&Fact) -> bool) -> bool {
        match &self.nodes[node] {
            Node::Fact(fact) => fact_holds(fact),
            Node::All(members) => members.iter().all(|&member| self.holds(member, fact_holds)),
            Node::Any(members) => members.iter().any(|&member| self.holds(member, fact_holds)),
        }
    }

    /// Adds the node which says that the formula does not have this truth value.
    fn differs(
        &mut self,
        formula: &Formula,
        truth: bool,
        depth: u64,
        work: &Work,
    ) -> Result<usize> {
        NESTING.check(depth)?;
        CONDITIONS.check(self.nodes.len())?;
        let (members, needs_all) = match formula {
            Formula::Not(inner) => return self.differs(inner, !truth, depth + 1, work),
            Formula::Compare(comparison) => (self.conditions(comparison, truth, work)?, true),
            Formula::All(members) | Formula::Any(members) => {
                let nodes =
                    members.iter().map(|member| self.differs(member, truth, depth + 1, work));
                (nodes.collect::<Result<_>>()?, matches!(formula, Formula::All(_)) == truth)
            }
        };
        if members.len() != 1 {
            self.nodes.push(if needs_all { Node::Any(members) } else { Node::All(members) });
        }
        Ok(self.root())
    }

    fn conditions(
        &mut self,
        comparison: &Comparison,
        truth: bool,
        work: &Work,
    ) -> Result<Vec<usize>> {
        let cleared = Cleared::new(&(&comparison.left - &comparison.right), work)?;
        let [below, zero, above] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .map(|order| comparison.relation.holds(order) != truth);
        let sign = if zero { Sign::NonNegative } else { Sign::Positive };
        let polynomial = &cleared.polynomial;
        let mut conditions = Vec::from_iter(comparison.divisors().map(|d| (d.clone(), Sign::Zero)));
        conditions.extend(above.then(|| (polynomial.clone(), sign)));
        conditions.extend(below.then(|| (-polynomial, sign)));
        conditions.extend((!above && !below).then(|| (polynomial.clone(), Sign::Zero)));
        self.cleared.push(cleared);
        let first = self.nodes.len();
        let facts =
            (first..).zip(conditions).map(|(id, (polynomial, sign))| Fact { id, polynomial, sign });
        self.nodes.extend(facts.map(Node::Fact));
        Ok((first..self.nodes.len()).collect())
    }
}

impl Cleared {
    fn new(difference: &RationalFunction, work: &Work) -> Result<Self> {
        let (numerator, denominator) = difference.parts()?;
        let mut odd = denominator.iter().filter(|&(_, exponent)| exponent % 2 == 1);
        let polynomial = work
            .spend(numerator.len())
            .and_then(|()| odd.try_fold(numerator.clone(), |p, (factor, _)| p.times(factor, work)))
            .ok_or(Error::Limit(STEPS))?;
        let root = denominator.iter().map(|(factor, power)| (factor.clone(), power.div_ceil(2)));
        Ok(Self { polynomial, root: root.collect() })
    }
}
