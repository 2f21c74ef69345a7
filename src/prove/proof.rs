//! The proof of a claim: a tree of cases, and in each case the steps that were shown to hold there.

use std::collections::HashSet;
use std::sync::Arc;

use super::algebra::{Decision, Domain, Effort};
use super::formula::Formula;
use crate::certificate::Certificate;
use crate::{Error, Result, control};

/// A case's place in its [`Proof`]. The default is the root, which assumes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CaseId(usize);

#[derive(Debug)]
enum Event {
    /// The goal holds throughout the case.
    Holds {
        variables: Arc<Domain>,
        goal: Formula,
        /// `None` if it needed no search: it follows from its normal form and the steps before it.
        certificate: Option<Certificate>,
    },
    /// Two conditions of which exactly one holds, each with the case that assumes it.
    Split([(Formula, CaseId); 2]),
}

/// The listed cases of a claim follow one another in the root.
#[derive(Debug)]
pub(crate) struct Proof {
    cases: Vec<Vec<Event>>,
}

/// One step of a proof: a comparison has one outcome, under the assumptions of a case.
#[derive(Clone, Debug)]
pub struct ProofStep {
    smt: String,
    certificate: Option<Certificate>,
}

impl ProofStep {
    /// An SMT-LIB script that is `unsat` exactly if the step holds.
    pub fn smt(&self) -> &str {
        &self.smt
    }

    /// Its certificate, if certificates were asked for and this one is within the checker's limits.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }
}

/// That the facts imply the goal.
pub(super) fn implication(facts: &[Formula], goal: Formula) -> Formula {
    if facts.is_empty() { goal } else { Formula::all(facts.iter().cloned()).implies(&goal) }
}

impl Default for Proof {
    fn default() -> Self {
        Self { cases: vec![Vec::new()] }
    }
}

impl Proof {
    pub(super) fn add_step(
        &mut self,
        case: CaseId,
        variables: Arc<Domain>,
        goal: Formula,
        certificate: Option<Certificate>,
    ) {
        self.cases[case.0].push(Event::Holds { variables, goal, certificate });
    }

    pub(super) fn split(&mut self, case: CaseId, conditions: [Formula; 2]) -> [CaseId; 2] {
        let parts = conditions.map(|condition| {
            self.cases.push(Vec::new());
            (condition, CaseId(self.cases.len() - 1))
        });
        let ids = parts.each_ref().map(|(_, id)| *id);
        self.cases[case.0].push(Event::Split(parts));
        ids
    }

    /// The steps in the order of their use, without repeats. If they are to be `certified`, those
    /// that needed no search are given to the prover now.
    pub(crate) fn steps(&self, certified: bool) -> Result<Vec<ProofStep>> {
        let mut steps = Vec::new();
        let mut seen = HashSet::new();
        self.visit(CaseId::default(), &mut Vec::new(), &mut |variables, statement, known| {
            let smt = variables.smt(statement);
            if seen.insert(smt.clone()) {
                let certificate = match known {
                    _ if !certified => None,
                    Some(certificate) => Some(certificate.clone()),
                    None => certify(variables, statement)?,
                };
                steps.push(ProofStep { smt, certificate });
            }
            control::poll()
        })?;
        Ok(steps)
    }

    fn visit(
        &self,
        case: CaseId,
        facts: &mut Vec<Formula>,
        on_step: &mut impl FnMut(&Domain, &Formula, Option<&Certificate>) -> Result<()>,
    ) -> Result<()> {
        for entry in &self.cases[case.0] {
            match entry {
                Event::Holds { variables, goal, certificate } => {
                    on_step(variables, &implication(facts, goal.clone()), certificate.as_ref())?;
                }
                Event::Split(parts) => {
                    for (condition, part) in parts {
                        facts.push(condition.clone());
                        self.visit(*part, facts, on_step)?;
                        facts.pop();
                    }
                }
            }
        }
        Ok(())
    }
}

fn certify(variables: &Domain, statement: &Formula) -> Result<Option<Certificate>> {
    match variables.decide(statement, Effort::Full)? {
        Decision::Proved(certificate) => Ok(Some(certificate)),
        Decision::Refuted(found) if !found.divides_by_zero => Err(Error::Bug(format!(
            "a step of a proof is false at {}",
            variables.describe(&found.point)
        ))),
        _ => Ok(None),
    }
}
