//! Walks through the cases of a claim.

use std::ops::ControlFlow::{self, Break, Continue};

use super::diagnostic::{At, Diagnostic, Located};
use super::eval::{Bindings, Evaluator, Judgement, list_bindings};
use super::report::{Counterexample, Outcome, Report};
use super::syntax::{Clause, Module, Statement, Step};
use crate::Error;

/// The most that a check has been seen to say.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Substance {
    Unreached,
    Vacuous,
    Held,
}

struct Walk<'a> {
    evaluator: Evaluator<'a>,
    clauses: &'a [Clause],
    /// The enumerated variables.
    case: Bindings,
    cases: usize,
    substance: Vec<Substance>,
}

pub(super) fn verify(module: &Module, statement: &Statement) -> Located<Report> {
    let mut walk = Walk {
        evaluator: Evaluator::new(module, |_, _| {}),
        clauses: &statement.clauses,
        case: Vec::new(),
        cases: 0,
        substance: vec![Substance::Unreached; statement.clauses.len()],
    };
    let outcome = match walk.from(0) {
        Ok(Break(counterexample)) => Outcome::Refuted(counterexample.into()),
        Ok(Continue(())) => walk.require_substance(statement).map(|()| Outcome::Verified)?,
        Err(error) => match error.cause() {
            Error::Undecided(reason) => {
                Outcome::Undecided(format!("{reason}{}", walk.place(", at ")))
            }
            _ => {
                let note = format!("in the claim `{}`{}", statement.name.text, walk.place(", at "));
                return Err(error.with_note(note));
            }
        },
    };
    let (expects_refutation, warnings) =
        (statement.expects_refutation, walk.evaluator.context.warnings.take());
    Ok(Report { outcome, expects_refutation, cases: walk.cases, warnings })
}

impl Walk<'_> {
    fn place(&self, prefix: &str) -> String {
        let case = list_bindings(self.case.iter().map(|(name, value)| (name.as_str(), value)));
        if case.is_empty() { case } else { format!("{prefix}{case}") }
    }

    /// Runs the clauses from `index` on.
    fn from(&mut self, index: usize) -> Located<ControlFlow<Counterexample>> {
        for (index, clause) in self.clauses.iter().enumerate().skip(index) {
            match clause {
                Clause::Step(Step::Let(pattern, value)) => {
                    let value = self.evaluator.evaluate(value)?;
                    self.evaluator.bind(pattern, value)?;
                }
                Clause::Step(Step::Where(condition)) | Clause::Assume(condition) => {
                    if !self.evaluator.evaluate_as::<bool>(condition)? {
                        return Ok(Continue(()));
                    }
                }
                Clause::Step(Step::For(pattern, over)) => {
                    let sequence = self.evaluator.sequence(over)?;
                    let outer_product = self.evaluator.begin_loop(sequence.length(), over.span)?;
                    let (variables, case) = (self.evaluator.variables.len(), self.case.len());
                    for position in 0..sequence.length() {
                        self.evaluator.bind(pattern, sequence.item(position))?;
                        let bound = self.evaluator.variables[variables..].iter();
                        self.case
                            .extend(bound.map(|(name, value)| ((*name).to_owned(), value.clone())));
                        if let stopped @ Break(_) = self.from(index + 1)? {
                            return Ok(stopped);
                        }
                        self.evaluator.variables.truncate(variables);
                        self.case.truncate(case);
                    }
                    self.evaluator.end_loop(outer_product);
                    return Ok(Continue(()));
                }
                Clause::Forall(unknown) => {
                    return Err(Error::Undecided("there is no prover for `forall`".into()))
                        .at(unknown.name.span);
                }
                Clause::Check(check) => {
                    let substance = match self.evaluator.judge(check)? {
                        Judgement::Holds => Substance::Held,
                        Judgement::Vacuous => Substance::Vacuous,
                        Judgement::Fails(failure) => {
                            self.cases += 1;
                            let source = &self.evaluator.module.source;
                            return Ok(Break(Counterexample::new(
                                self.case.clone(),
                                *failure,
                                source,
                            )));
                        }
                    };
                    self.substance[index] = self.substance[index].max(substance);
                }
            }
        }
        self.cases += 1;
        Ok(Continue(()))
    }

    fn require_substance(&self, statement: &Statement) -> Located<()> {
        let name = &statement.name;
        for (clause, substance) in self.clauses.iter().zip(&self.substance) {
            let (span, message) = match (clause, substance) {
                (Clause::Check(_), Substance::Unreached) => {
                    (name.span, format!("the claim `{}` has no case", name.text))
                }
                (Clause::Check(check), Substance::Vacuous) => {
                    (check.span, "this check says nothing: it ranges over an empty list".to_owned())
                }
                _ => continue,
            };
            return Err(Diagnostic::invalid(span, message));
        }
        Ok(())
    }
}
