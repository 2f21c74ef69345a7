//! A search for an input on which code fails the audit of a named operation.

use super::operation::Operation;
use super::ready;
use super::run::Auditor;
use crate::Error;
use crate::audit::{Generator, Outcome, Report, SavedFloats, Search, Verdict};
use crate::engine::core::Engine;
use crate::lang::syntax::{Diagnostic, Located};
use crate::number::Precision;
use crate::report::Answer;

/// What code under test did with one input.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Response {
    Results(Vec<SavedFloats>),
    /// It says, in these words, that there is no value. That passes only where none exists.
    Refusal(String),
    /// The same, but it also passes where an infinity would.
    Overflow(String),
    /// It failed in any other way.
    Crash(String),
    /// It does not claim to handle this input.
    Declined,
}

impl Auditor<'_> {
    /// The report on results of inputs that are one case.
    fn judge_alone(&self, inputs: &[SavedFloats], got: &[SavedFloats]) -> Located<Report> {
        let plan = self.plan(inputs, got)?;
        match plan.fit(got) {
            Ok(got) => self.judge(&plan, &self.environment(), inputs, &got),
            Err(reason) => Ok(Report::blaming_the_code(reason)),
        }
    }

    fn judge_refusal(
        &self,
        inputs: &[SavedFloats],
        words: &str,
        precision: Precision,
    ) -> Located<Report> {
        let is_factorisation = ready::results(&self.operation.name).count() > 1;
        if is_factorisation && ready::applies(self.operation, &self.definitions) {
            return Ok(Report::blaming_the_code(format!("it gave {words}, but a result exists")));
        }
        let got = [SavedFloats::refusal(words, precision)];
        self.judge(&self.plan(inputs, &got)?, &self.environment(), inputs, &got)
    }

    fn judge_response(
        &self,
        inputs: &[SavedFloats],
        response: Response,
        precision: Precision,
    ) -> Located<Option<Report>> {
        Ok(Some(match response {
            Response::Results(got) => self.judge_alone(inputs, &got)?,
            Response::Refusal(words) => self.judge_refusal(inputs, &words, precision)?,
            Response::Overflow(words) => {
                let infinite = [f64::INFINITY, f64::NEG_INFINITY].map(|infinity| {
                    let got = SavedFloats::of_doubles(&[], vec![infinity], None, Some(precision))?;
                    self.judge_alone(inputs, &[got])
                });
                let refused = self.judge_refusal(inputs, &words, precision)?;
                let reports = [refused].into_iter().chain(infinite.into_iter().flatten());
                reports.min_by_key(Report::verdict).expect("the refusal has a report")
            }
            Response::Crash(words) => Report::blaming_the_code(words),
            Response::Declined => return Ok(None),
        }))
    }
}

#[doc(hidden)]
impl Engine {
    /// Runs `search`. For each of its inputs, `code` gives the same as arrays, and what the code
    /// under test made of them in the format `precision`. The operation must give its `axes`, such
    /// that each input is one case.
    ///
    /// An input that cannot be audited is skipped. If all are, that is an error.
    pub fn search_operation<G: Generator<Input: Send> + Sync>(
        &self,
        operation: &Operation,
        search: &Search<G>,
        precision: Precision,
        mut code: impl FnMut(&G::Input) -> crate::Result<(Vec<SavedFloats>, Response)> + Send,
    ) -> Result<Answer<Outcome<G::Input>>, Diagnostic> {
        self.run(|| {
            let auditor = Auditor::new(self, operation)?;
            let mut first_error = None;
            let outcome = search.run(|input| {
                let judged =
                    code(input).map_err(Diagnostic::from).and_then(|(inputs, response)| {
                        auditor.judge_response(&inputs, response, precision)
                    });
                let report = judged.unwrap_or_else(|error| {
                    let report = Report::unjudged(error.cause().clone());
                    first_error.get_or_insert(error);
                    Some(report)
                });
                report.map(|report| report.about(&operation.subject()))
            });
            if let Some(error) = outcome.interruption() {
                return Err(error.clone().into());
            }
            if outcome.verdict() == Verdict::Invalid {
                let declined = || Error::Invalid("the code under test declined every input".into());
                return Err(first_error.unwrap_or_else(|| declined().into()));
            }
            Ok(Answer { warnings: outcome.warning().into_iter().collect(), value: outcome })
        })
    }
}
