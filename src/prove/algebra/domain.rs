//! Variables, and the decision of a formula about them.

use super::effort::Effort;
use super::problem::Problem;
use super::tableau::{Closing, Tableau};
use crate::poly::{Algebraic, RationalFunction, Work};
use crate::prove::formula::Formula;
use crate::{Error, Limit, Result, control};

const VARIABLES: Limit = Limit::new("the real variables of a claim", 256);

/// Some variables, each of which takes every real value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Domain {
    pub(super) names: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Decision {
    /// The formula is true at every point. This is the statement with its evidence, as they follow
    /// `forall` in a certificate. No checker has read them yet.
    Proved(String),
    Refuted(Witness),
    Undecided,
}

#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) point: Algebraic,
    /// Whether the formula may divide by zero there. If not, it is false.
    pub(crate) divides_by_zero: bool,
}

impl Domain {
    pub(crate) fn declare(&mut self, name: &str) -> Result<RationalFunction> {
        VARIABLES.check(self.names.len() + 1)?;
        self.names.push(name.to_owned());
        Ok(RationalFunction::variable(self.names.len() - 1))
    }

    pub(crate) fn name(&self, variable: usize) -> &str {
        &self.names[variable]
    }

    #[cfg(test)]
    pub(crate) fn decide(&self, formula: &Formula, effort: Effort) -> Result<Decision> {
        self.decide_within(formula, effort, &Work::new(effort.steps()))
    }

    /// Proves the formula or refutes it. In one variable, only a lack of work can leave it undecided.
    pub(crate) fn decide_within(
        &self,
        formula: &Formula,
        effort: Effort,
        work: &Work,
    ) -> Result<Decision> {
        let problem = &Problem::new(formula)?;
        let decision =
            match (Tableau { formula, problem, dimension: self.names.len(), effort, work }).solve()
            {
                Closing::Closed(proof) => {
                    Ok(Decision::Proved(self.evidence(formula, problem, &proof)))
                }
                Closing::Holds(point) => self.witness(formula, point).map(Decision::Refuted),
                Closing::Open => Ok(Decision::Undecided),
            };
        // A search that was stopped looks like one that found nothing.
        control::poll().and(decision)
    }

    /// A rational point counts only if the formula, evaluated as it was written, fails there.
    fn witness(&self, formula: &Formula, point: Algebraic) -> Result<Witness> {
        if !point.roots.is_empty() {
            let work = &Work::new(Effort::Full.steps());
            let may_be_zero = |divisor| point.sign(divisor, work).is_none_or(|sign| sign.is_eq());
            let divides_by_zero = formula.divisors().into_iter().any(may_be_zero);
            return Ok(Witness { point, divides_by_zero });
        }
        match formula.at(&point.values) {
            Some(true) => {
                let point = self.describe(&point);
                Err(Error::Bug(format!("a formula holds at its counterexample {point}")))
            }
            truth => Ok(Witness { point, divides_by_zero: truth.is_none() }),
        }
    }
}
