//! Variables, what is assumed of them, and the decision.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::effort::Effort;
use super::problem::Problem;
use super::tableau::{Closing, Tableau};
use crate::number::Relation;
use crate::poly::{Algebraic, RationalFunction, Work};
use crate::prove::formula::Formula;
use crate::{Error, Limit, Rational, Result, control};

const VARIABLES: Limit = Limit::new("the real variables of a claim", 256);

/// A set of real points.
#[derive(Clone, Debug, Default)]
pub(crate) struct Domain {
    pub(super) names: Vec<String>,
    assumptions: Vec<Formula>,
}

#[derive(Debug)]
pub(crate) enum Decision {
    /// The domain has a point, and at each the goal is defined and true. This is the statement with
    /// its evidence, as they follow `forall` in a certificate. No checker has read them yet.
    Proved(String),
    Refuted(Witness),
    /// The domain is empty.
    Contradictory,
    Undecided,
}

#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) point: Algebraic,
    /// Whether the goal or an assumption divides by zero there. If not, the goal is false.
    pub(crate) divides_by_zero: bool,
}

impl Domain {
    /// A new variable between two bounds.
    pub(crate) fn declare(
        &mut self,
        name: &str,
        low: Bound<Rational>,
        high: Bound<Rational>,
    ) -> Result<RationalFunction> {
        VARIABLES.check(self.names.len() + 1)?;
        let variable = RationalFunction::variable(self.names.len());
        self.names.push(name.to_owned());
        for (bound, closed, open) in
            [(low, Relation::AtLeast, Relation::Greater), (high, Relation::AtMost, Relation::Less)]
        {
            let (relation, end) = match bound {
                Bound::Included(end) => (closed, end),
                Bound::Excluded(end) => (open, end),
                Bound::Unbounded => continue,
            };
            self.assume(Formula::compare(&variable, relation, &end.into()));
        }
        Ok(variable)
    }

    pub(crate) fn name(&self, variable: usize) -> &str {
        &self.names[variable]
    }

    /// Keeps the points where this holds. It must be defined wherever the earlier assumptions hold.
    pub(crate) fn assume(&mut self, assumption: Formula) {
        self.assumptions.push(assumption);
    }

    /// Proves the goal on the whole domain or refutes it, with bounded work. In one variable,
    /// only that bound can leave it undecided.
    pub(crate) fn decide(&self, goal: &Formula, effort: Effort) -> Result<Decision> {
        let statement = self.statement(goal);
        let (_, guarded) = self.solve(&self.guard(goal), effort)?;
        if let Closing::Holds(point) = guarded {
            return self.refutation(&statement, point, true);
        }
        let (problem, outcome) = self.solve(&statement, effort)?;
        let proof = match (guarded, outcome) {
            (_, Closing::Holds(point)) if point.roots.is_empty() => {
                return self.refutation(&statement, point, false);
            }
            (_, Closing::Holds(root)) => {
                // Nothing can be evaluated at an irrational point, so the divisors are asked apart.
                let defined = statement.reaches_no_zero(&mut BTreeSet::new());
                return Ok(match self.solve(&defined, effort)?.1 {
                    Closing::Holds(zero) => self.refutation(&statement, zero, true)?,
                    Closing::Closed(_) => self.refutation(&statement, root, false)?,
                    Closing::Open => Decision::Undecided,
                });
            }
            (Closing::Closed(_), Closing::Closed(proof)) => proof,
            _ => return Ok(Decision::Undecided),
        };
        Ok(match self.is_inhabited(effort)? {
            Some(true) => Decision::Proved(self.evidence(&statement, &problem, &proof)),
            Some(false) => Decision::Contradictory,
            None => Decision::Undecided,
        })
    }

    /// Whether the domain has a point: `Some(true)` if one was found, `Some(false)` if it is proved
    /// that there is none.
    fn is_inhabited(&self, effort: Effort) -> Result<Option<bool>> {
        if self.assumptions.is_empty() {
            return Ok(Some(true));
        }
        let empty = self.statement(&Formula::constant(false));
        Ok(match self.solve(&empty, effort)?.1 {
            Closing::Holds(point) => match self.refutation(&empty, point, false)? {
                Decision::Refuted(found) if !found.divides_by_zero => Some(true),
                _ => None,
            },
            Closing::Closed(_) => Some(false),
            Closing::Open => None,
        })
    }

    pub(super) fn statement(&self, goal: &Formula) -> Formula {
        if self.assumptions.is_empty() {
            return goal.clone();
        }
        Formula::all(self.assumptions.iter().cloned()).implies(goal)
    }

    /// A proof of the statement allows a division by zero where the truth does not depend on it.
    /// This rules those out too, if reading from left to right reaches them.
    pub(super) fn guard(&self, goal: &Formula) -> Formula {
        let assumed = Formula::all(self.assumptions.iter().cloned());
        let known = &mut BTreeSet::new();
        let conjuncts = match goal {
            Formula::All(members) => members,
            _ => std::slice::from_ref(goal),
        };
        let branching = conjuncts.iter().filter(|member| !matches!(member, Formula::Compare(_)));
        let in_goal = Formula::all(branching.map(|member| member.reaches_no_zero(known)));
        let in_goal = (!in_goal.is_empty_conjunction()).then(|| self.statement(&in_goal));
        Formula::all([assumed.reaches_no_zero(&mut BTreeSet::new())].into_iter().chain(in_goal))
    }

    fn solve(&self, formula: &Formula, effort: Effort) -> Result<(Problem, Closing)> {
        let problem = Problem::new(formula)?;
        let work = &Work::new(effort.steps());
        let outcome =
            Tableau { formula, problem: &problem, dimension: self.names.len(), effort, work }
                .solve();
        // A search that was stopped looks like one that found nothing.
        control::poll()?;
        Ok((problem, outcome))
    }

    /// A rational point counts only if the statement, evaluated as it was written, fails there.
    fn refutation(
        &self,
        statement: &Formula,
        point: Algebraic,
        divides_by_zero: bool,
    ) -> Result<Decision> {
        let divides_by_zero = match point.roots.is_empty() {
            true => match statement.at(&point.values) {
                Some(true) => {
                    let point = self.describe(&point);
                    return Err(Error::Bug(format!(
                        "a formula holds at its counterexample {point}"
                    )));
                }
                // An evaluation that was stopped has no value either.
                truth => crate::control::poll().map(|()| truth.is_none())?,
            },
            false => divides_by_zero,
        };
        Ok(Decision::Refuted(Witness { point, divides_by_zero }))
    }
}
