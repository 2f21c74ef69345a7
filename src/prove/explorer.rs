//! Decides comparisons of symbols, by a proof or by splitting the region.
//!
//! There are no symbolic truth values. A comparison is either proved to have one outcome throughout
//! the current [`Region`], or splits it in two. Evaluation goes on in one part, and is run again for
//! the other. So `if`, `max`, `and` and all that is written with them need no symbolic form.

use super::algebra::{Decision, Effort};
use super::formula::Formula;
use super::point::Point;
use super::proof::Proof;
use super::region::{Question, Region};
use crate::certificate::Certificate;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::{Error, Limit, Result};

/// Past this, a claim is undecided.
const SPLITS: Limit = Limit::new("the splits of one listed case in a proof", 2000);
/// The questions that the prover may leave open in one claim. Each costs its whole allowance.
const OPEN_QUESTIONS: usize = 4;

/// The region being evaluated, and those split off from it that are still to come.
#[derive(Default)]
pub(crate) struct Explorer {
    pub(crate) region: Region,
    pub(crate) pending: Vec<Region>,
    pub(crate) splits: u64,
    open_questions: usize,
    /// It can be large, so it is kept only if it was asked for.
    pub(crate) proof: Option<Proof>,
    /// The SMT-LIB script of the first statement that is false or has no proof.
    pub(crate) obstacle: Option<String>,
}

impl Explorer {
    /// The outcome of a comparison throughout the region, which is narrowed if need be. Every
    /// divisor of the two sides has been shown not to vanish on it.
    ///
    /// A comparison that the claim itself makes `is_stated`, and is a step however easy.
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
                self.add_step(question.formula(truth), None);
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
            match self
                .region
                .variables
                .decide(&self.region.implying(question.formula(truth)), Effort::Full)?
            {
                Decision::Proved(certificate) => {
                    self.add_step(question.formula(truth), Some(certificate));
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
        if self.splits > SPLITS.most() {
            let most = SPLITS.most();
            return Err(Error::Undecided(format!("a proof would need more than {most} cases")));
        }
        let mut holds = self.region.part(question, true, if_true);
        let mut fails = self.region.part(question, false, if_false);
        if let Some(proof) = &mut self.proof {
            let conditions = [true, false].map(|truth| question.formula(truth));
            [holds.case, fails.case] = proof.split(self.region.case, conditions);
        }
        self.pending.push(fails);
        self.region = holds;
        Ok(true)
    }

    fn add_step(&mut self, goal: Formula, certificate: Option<Certificate>) {
        if let Some(proof) = &mut self.proof {
            proof.add_step(self.region.case, self.region.variables.clone(), goal, certificate);
        }
    }

    /// Keeps the goal that stands in the way of a proof.
    pub(crate) fn leave_open(&mut self, goal: Formula) {
        if self.proof.is_some() && self.obstacle.is_none() {
            self.obstacle = Some(self.region.variables.smt(&self.region.implying(goal)));
        }
    }
}
