//! Regions of the variables, and what is known of signs in them.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::ops::Bound::Unbounded;
use std::sync::Arc;

use itertools::Itertools;

use super::algebra::Domain;
use super::formula::Formula;
use super::point::Point;
use super::proof::{CaseId, implication};
use crate::number::Relation;
use crate::poly::{Polynomial, RationalFunction};
use crate::{Rational, Result};

const SIGNS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

/// A rational function up to a constant factor: a numerator, and the factors below it.
type Shape = (Polynomial, Vec<(Polynomial, u32)>);

/// The points at which some comparisons hold.
#[derive(Clone)]
pub(crate) struct Region {
    /// The variables alone. The facts are premises of each goal, since a region may be empty.
    pub(super) variables: Arc<Domain>,
    facts: Vec<Formula>,
    /// The signs that are not ruled out yet.
    signs: HashMap<Shape, Vec<Ordering>>,
    /// A point of the region, if one is known.
    pub(crate) witness: Option<Point>,
    /// Its place in the proof, if one is kept.
    pub(super) case: CaseId,
}

impl Default for Region {
    fn default() -> Self {
        let witness = Some(Point::Rational(Vec::new()));
        Self {
            variables: Arc::default(),
            facts: Vec::new(),
            signs: HashMap::new(),
            witness,
            case: CaseId::default(),
        }
    }
}

/// A comparison, with its normal form.
pub(super) struct Question<'a> {
    left: &'a RationalFunction,
    relation: Relation,
    right: &'a RationalFunction,
    /// left − right is the shape times a constant of this sign.
    scale: Ordering,
    shape: Shape,
}

impl<'a> Question<'a> {
    pub(super) fn new(
        left: &'a RationalFunction,
        relation: Relation,
        right: &'a RationalFunction,
    ) -> Result<Self> {
        let difference = left - right;
        let (numerator, denominator) = difference.parts()?;
        let (scale, numerator) = match numerator.as_constant() {
            Some(constant) => (constant, Polynomial::one()),
            None => numerator.primitive(),
        };
        let below = denominator.iter().map(|(factor, &exponent)| (factor.clone(), exponent));
        Ok(Self { left, relation, right, scale: scale.sign(), shape: (numerator, below.collect()) })
    }

    /// The answer where the shape has this sign.
    fn answer(&self, sign: Ordering) -> bool {
        self.relation.holds(match self.scale {
            Ordering::Less => sign.reverse(),
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => sign,
        })
    }

    /// That the answer is `truth`.
    pub(super) fn formula(&self, truth: bool) -> Formula {
        Formula::compare(
            self.left,
            if truth { self.relation } else { self.relation.opposite() },
            self.right,
        )
    }
}

impl Region {
    pub(crate) fn declare(&mut self, name: &str) -> Result<RationalFunction> {
        if let Some(Point::Rational(values)) = &mut self.witness {
            values.push(Rational::ZERO);
        }
        Arc::make_mut(&mut self.variables).declare(name, Unbounded, Unbounded)
    }

    pub(crate) fn describe(&self, point: &Point) -> String {
        self.variables.describe(point)
    }

    /// The index of the first number that is largest at the witness. It is only a hint.
    pub(crate) fn likely_largest(&self, numbers: &[RationalFunction]) -> usize {
        let Some(Point::Rational(point)) = &self.witness else { return 0 };
        numbers.iter().map(|number| Reverse(number.at(point))).position_min().unwrap_or(0)
    }

    #[cfg(test)]
    pub(crate) fn contains(&self, point: &[Rational]) -> bool {
        self.facts.iter().all(|fact| fact.at(point) == Some(true))
    }

    pub(super) fn implying(&self, goal: Formula) -> Formula {
        implication(&self.facts, goal)
    }

    /// The answer, if it follows from the normal form and the signs known so far.
    pub(super) fn recall(&self, question: &Question) -> Option<bool> {
        let is_constant = question.shape.1.is_empty() && question.shape.0.as_constant().is_some();
        let signs = match self.signs.get(&question.shape) {
            _ if is_constant => &[Ordering::Greater],
            Some(signs) => &signs[..],
            None => &SIGNS,
        };
        signs.iter().map(|&sign| question.answer(sign)).all_equal_value().ok()
    }

    pub(super) fn learn(&mut self, question: &Question, truth: bool) {
        let signs = self.signs.entry(question.shape.clone()).or_insert_with(|| SIGNS.to_vec());
        signs.retain(|&sign| question.answer(sign) == truth);
    }

    /// The part in which the answer is `truth`.
    pub(super) fn part(&self, question: &Question, truth: bool, witness: Option<Point>) -> Self {
        let mut part = Self { witness, ..self.clone() };
        part.facts.push(question.formula(truth));
        part.learn(question, truth);
        part
    }
}
