//! Regions of the variables, and how a comparison splits one.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::ops::Bound::Unbounded;

use itertools::Itertools;

use super::Obligations;
use crate::claim::value::{Number, Relation, Scalar};
use crate::poly::{Polynomial, RationalFunction};
use crate::prove::{Decision, Domain, Formula, Point};
use crate::{Error, Extended, Rational, Result};

/// The splits that one enumerated case may make.
const SPLITS: usize = 2000;
/// The questions that the prover may leave open in one claim. Each costs its whole allowance.
const OPEN_QUESTIONS: usize = 4;

const SIGNS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

/// A rational function up to a constant factor: a numerator, and the factors below it.
type Shape = (Polynomial, Vec<(Polynomial, u32)>);

/// The points at which some comparisons hold.
#[derive(Clone)]
pub(crate) struct Region {
    /// The variables alone. The facts are premises of each goal, since a region may be empty.
    variables: Domain,
    facts: Vec<Formula>,
    /// The signs that are not ruled out yet.
    signs: HashMap<Shape, Vec<Ordering>>,
    /// A point of the region, if one is known.
    pub(crate) witness: Option<Point>,
}

impl Default for Region {
    fn default() -> Self {
        let witness = Some(Point::Rational(Vec::new()));
        Self { variables: Domain::default(), facts: Vec::new(), signs: HashMap::new(), witness }
    }
}

fn opposite(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::AtLeast,
        Relation::AtMost => Relation::Greater,
        Relation::Equal => Relation::NotEqual,
        Relation::NotEqual => Relation::Equal,
        Relation::AtLeast => Relation::Less,
        Relation::Greater => Relation::AtMost,
    }
}

struct Question<'a> {
    left: &'a RationalFunction,
    relation: Relation,
    right: &'a RationalFunction,
    /// left − right is the shape times a constant of this sign.
    scale: Ordering,
    shape: Shape,
}

impl<'a> Question<'a> {
    fn new(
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
    fn formula(&self, truth: bool) -> Formula {
        Formula::compare(
            self.left,
            if truth { self.relation } else { opposite(self.relation) },
            self.right,
        )
    }
}

impl Region {
    pub(crate) fn declare(&mut self, name: &str) -> Result<RationalFunction> {
        if let Some(Point::Rational(values)) = &mut self.witness {
            values.push(Rational::ZERO);
        }
        self.variables.declare(name, Unbounded, Unbounded)
    }

    pub(crate) fn describe(&self, point: &Point) -> String {
        self.variables.describe(point)
    }

    /// The index of the first number that is largest at the witness. It is only a hint.
    pub(crate) fn likely_largest(&self, numbers: &[Number]) -> usize {
        let Some(Point::Rational(point)) = &self.witness else { return 0 };
        let value = |number: &Number| match number.exact {
            Scalar::Infinite { positive: true } => Some(Extended::Infinity),
            _ => number.exact.symbolic().ok()?.at(point).map(Extended::Finite),
        };
        numbers.iter().map(|number| Reverse(value(number))).position_min().unwrap_or(0)
    }

    fn implying(&self, goal: Formula) -> Formula {
        if self.facts.is_empty() {
            goal
        } else {
            Formula::all(self.facts.iter().cloned()).implies(&goal)
        }
    }

    /// The answer, if it follows from the normal form and the signs known so far.
    fn recall(&self, question: &Question) -> Option<bool> {
        let is_constant = question.shape.1.is_empty() && question.shape.0.as_constant().is_some();
        let signs = match self.signs.get(&question.shape) {
            _ if is_constant => &[Ordering::Greater],
            Some(signs) => &signs[..],
            None => &SIGNS,
        };
        signs.iter().map(|&sign| question.answer(sign)).all_equal_value().ok()
    }

    fn learn(&mut self, question: &Question, truth: bool) {
        let signs = self.signs.entry(question.shape.clone()).or_insert_with(|| SIGNS.to_vec());
        signs.retain(|&sign| question.answer(sign) == truth);
    }

    /// The part in which the answer is `truth`.
    fn part(&self, question: &Question, truth: bool, witness: Option<Point>) -> Self {
        let mut part = Self { witness, ..self.clone() };
        part.facts.push(question.formula(truth));
        part.learn(question, truth);
        part
    }
}

/// The region being evaluated, and those split off from it that are still to come.
#[derive(Default)]
pub(crate) struct Explorer {
    pub(crate) region: Region,
    pub(crate) pending: Vec<Region>,
    pub(crate) splits: usize,
    open_questions: usize,
    /// Kept only if they were asked for.
    pub(crate) obligations: Option<Obligations>,
}

impl Explorer {
    /// The outcome of a comparison throughout the region, which is narrowed if need be. Every
    /// divisor of the two sides has been shown not to vanish on it.
    ///
    /// A comparison that the claim itself makes `is_stated`, and is an obligation however easy.
    pub(crate) fn decide(
        &mut self,
        left: &RationalFunction,
        relation: Relation,
        right: &RationalFunction,
        is_stated: bool,
    ) -> Result<bool> {
        let question = Question::new(left, relation, right)?;
        if let Some(truth) = self.region.recall(&question) {
            if is_stated {
                self.oblige(question.formula(truth));
            }
            return Ok(truth);
        }
        // A point for each answer, false and then true.
        let mut witnesses = [None, None];
        if let Some(Point::Rational(point)) = &self.region.witness
            && let Some(truth) = question.formula(true).at(point)
        {
            witnesses[usize::from(truth)] = self.region.witness.clone();
        }
        for truth in [true, false] {
            let other = usize::from(!truth);
            if witnesses[other].is_some() {
                continue;
            }
            match self.region.variables.decide(&self.region.implying(question.formula(truth)))? {
                Decision::Proved(_) => {
                    self.oblige(question.formula(truth));
                    self.region.learn(&question, truth);
                    return Ok(truth);
                }
                Decision::Refuted(found) if !found.divides_by_zero => {
                    witnesses[other] = Some(found.point)
                }
                _ => self.open_questions += 1,
            }
        }
        self.split(&question, witnesses)
    }

    fn split(
        &mut self,
        question: &Question,
        [if_false, if_true]: [Option<Point>; 2],
    ) -> Result<bool> {
        self.splits += 1;
        if self.open_questions > OPEN_QUESTIONS {
            self.leave_open(question.formula(if_true.is_some() || if_false.is_none()));
            return Err(Error::Undecided("neither a proof nor a counterexample was found".into()));
        }
        if self.splits > SPLITS {
            return Err(Error::Undecided(format!("a proof would need more than {SPLITS} cases")));
        }
        self.pending.push(self.region.part(question, false, if_false));
        self.region = self.region.part(question, true, if_true);
        Ok(true)
    }

    fn oblige(&mut self, goal: Formula) {
        if let Some(obligations) = &mut self.obligations {
            obligations.add(&self.region.variables, self.region.implying(goal));
        }
    }

    /// Keeps the goal that stands in the way of a proof.
    pub(crate) fn leave_open(&mut self, goal: Formula) {
        if let Some(obligations) = &mut self.obligations {
            obligations.leave_open(&self.region.variables, &self.region.implying(goal));
        }
    }
}
