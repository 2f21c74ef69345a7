//! Conditions on the sign of a value, and the table of those that are known.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use super::formula::Formula;
use crate::number::{Field, Relation};
use crate::poly::{Polynomial, RationalFunction};
use crate::{Rational, Result};

const SIGNS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

/// A rational function up to a constant factor: a numerator, and the factors below it.
type Shape = Arc<(Polynomial, Vec<(Polynomial, u32)>)>;

/// That a value stands in a relation to 0.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub(super) value: RationalFunction,
    pub(super) relation: Relation,
    /// The value is the shape times a constant of this sign.
    scale: Ordering,
    shape: Shape,
}

impl Condition {
    /// It fails if the value was too large to compute.
    pub(super) fn new(value: &RationalFunction, relation: Relation) -> Result<Self> {
        let (numerator, denominator) = value.parts()?;
        let (scale, numerator) = match numerator.as_constant() {
            Some(constant) => (constant, Polynomial::one()),
            None => numerator.primitive(),
        };
        let below = denominator.iter().map(|(factor, &exponent)| (factor.clone(), exponent));
        let shape = Arc::new((numerator, below.collect()));
        // The squares that a polynomial was written with are hints to the algebra.
        let value = if value.divisors().is_empty() { value.clone() } else { value.normalised() };
        Ok(Self { value, relation, scale: scale.sign(), shape })
    }

    /// The same value in another relation.
    pub(super) fn with(&self, relation: Relation) -> Self {
        Self { relation, ..self.clone() }
    }

    /// That the condition has this truth value.
    pub(super) fn being(&self, truth: bool) -> Self {
        self.with(if truth { self.relation } else { self.relation.opposite() })
    }

    /// The same condition with `>` or `≥`, if it is an inequality.
    pub(super) fn upright(&self) -> Self {
        let relation = match self.relation {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            _ => return self.clone(),
        };
        let value = (-&self.value).normalised();
        Self { value, relation, scale: self.scale.reverse(), shape: self.shape.clone() }
    }

    /// Up to a constant factor.
    pub(super) fn is_about_same_value(&self, other: &Self) -> bool {
        self.shape == other.shape
    }

    pub(super) fn formula(&self) -> Formula {
        Formula::compare(&self.value, self.relation, &RationalFunction::constant(0))
    }

    /// The sign of the value where the shape has this one.
    fn sign_for(&self, shape: Ordering) -> Ordering {
        match self.scale {
            Ordering::Less => shape.reverse(),
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => shape,
        }
    }
}

/// For some shapes, the signs that are not ruled out. The checker keeps the same table.
#[derive(Clone, Default)]
pub(super) struct Signs(HashMap<Shape, Vec<Ordering>>);

impl Signs {
    fn possible(&self, condition: &Condition) -> impl Iterator<Item = Ordering> + Clone {
        let (numerator, below) = &*condition.shape;
        let signs = match self.0.get(&condition.shape) {
            _ if below.is_empty() && numerator.as_constant().is_some() => &[Ordering::Greater],
            Some(signs) => &signs[..],
            None => &SIGNS,
        };
        signs.iter().map(|&sign| condition.sign_for(sign))
    }

    pub(super) fn imply(&self, condition: &Condition) -> bool {
        self.possible(condition).all(|sign| condition.relation.holds(sign))
    }

    /// The strongest relation to 0 that is known of a condition's value.
    pub(super) fn strongest(&self, condition: &Condition) -> Option<Relation> {
        use Relation::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
        let holds =
            |&relation: &Relation| self.possible(condition).all(|sign| relation.holds(sign));
        [Equal, Greater, Less, AtLeast, AtMost, NotEqual].into_iter().find(holds)
    }

    pub(super) fn learn(&mut self, condition: &Condition) {
        let signs = self.0.entry(condition.shape.clone()).or_insert_with(|| SIGNS.to_vec());
        signs.retain(|&sign| condition.relation.holds(condition.sign_for(sign)));
    }

    /// The values that are known not to be 0, in a fixed order.
    pub(super) fn nonzero(&self) -> impl Iterator<Item = (&Polynomial, &[(Polynomial, u32)])> {
        let known = self.0.iter().filter(|(_, signs)| !signs.contains(&Rational::ZERO.sign()));
        let mut shapes = Vec::from_iter(known.map(|(shape, _)| (&shape.0, &shape.1[..])));
        shapes.sort_by_key(|&(numerator, below)| (numerator.len(), below.len(), numerator, below));
        shapes.into_iter()
    }
}
