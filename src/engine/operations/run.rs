//! From an operation and its arrays to a summary.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use super::agenda::Agenda;
use super::batch::MOST_AXES;
use super::operation::Operation;
use super::plan::Plan;
use super::{function, ready};
use crate::audit::{
    OperationSummary, Report, SavedFloats, Screen, Subject, Tally, Tolerance, Verdict,
};
use crate::engine::core::{Engine, without_panic};
use crate::engine::schedule;
use crate::error::require;
use crate::lang::builtins::{Environment, Wanted};
use crate::lang::eval::Definitions;
use crate::lang::syntax::{Diagnostic, Located};
use crate::report::Answer;
use crate::{Result, control};

/// The cases are shared among threads in at most this many runs.
const MOST_JOBS: usize = 256;

impl Engine {
    /// Audits the results `got` of a named operation on `inputs`, with no tolerance to choose.
    ///
    /// The operation takes the last axes of each input. Any axes before them are broadcast as in
    /// NumPy, and each element, row or matrix is audited alone. An audit that is
    /// [invalid](Verdict::Invalid) is an error.
    ///
    /// ```
    /// use calibrex::Engine;
    /// use calibrex::audit::{SavedFloats, Verdict};
    /// use calibrex::engine::Operation;
    ///
    /// let x = [[0.0, 1.0], [1000.0, 1001.0]];
    /// let unshifted = x.map(|[a, b]| [a, b].map(|v| f64::exp(v) / (f64::exp(a) + f64::exp(b))));
    /// let (inputs, got) = ([SavedFloats::of(x)?], [SavedFloats::of(unshifted)?]);
    /// let summary = Engine::new().audit_operation(&Operation::new("softmax"), &inputs, &got)?.value;
    /// assert_eq!(summary.verdict, Verdict::Fail);
    /// assert_eq!((summary.cases.passed, summary.worst_case.unwrap().index), (1, vec![1]));
    /// # Ok::<(), calibrex::claim::Diagnostic>(())
    /// ```
    pub fn audit_operation(
        &self,
        operation: &Operation,
        inputs: &[SavedFloats],
        got: &[SavedFloats],
    ) -> Result<Answer<OperationSummary>, Diagnostic> {
        self.run(|| {
            check(operation, inputs, got)?;
            // Where there is no float, nothing was rounded.
            let exactly = inputs.iter().chain(got).all(SavedFloats::holds_integers);
            let exactly = exactly.then(|| Tolerance::absolute(0));
            let tolerance = operation.tolerance.clone().or(exactly);
            let operation = &Operation { tolerance, ..operation.clone() };
            let auditor = Auditor::new(self, operation)?;
            // A first line that may be a header was read as numbers, which only fitting shapes bear out.
            let doubts = || inputs.iter().chain(got).filter_map(SavedFloats::doubt);
            let with_doubts = |error: Diagnostic| {
                doubts().fold(error, |error, doubt| error.with_note(doubt.to_string()))
            };
            let mut answer = auditor
                .plan(inputs, got)
                .and_then(|plan| auditor.carry_out(&plan, inputs, got))
                .map_err(with_doubts)?;
            if answer.value.verdict != Verdict::Pass {
                if let Some(doubt) = doubts().next().filter(|_| answer.value.worst_case.is_none()) {
                    return Err(doubt.clone().into());
                }
                answer.warnings.extend(doubts().map(ToString::to_string));
            }
            Ok(answer)
        })
    }
}

/// An operation whose definitions have been read.
pub(super) struct Auditor<'a> {
    engine: &'a Engine,
    pub(super) operation: &'a Operation,
    pub(super) definitions: Definitions,
}

impl<'a> Auditor<'a> {
    pub(super) fn new(engine: &'a Engine, operation: &'a Operation) -> Located<Self> {
        Ok(Self { engine, operation, definitions: operation.definitions.read()? })
    }

    pub(super) fn environment(&self) -> Environment {
        self.engine.environment(self.definitions.folder(), Wanted::default())
    }

    fn tolerance(&self) -> Option<Tolerance> {
        self.operation.tolerance.clone().map(Tolerance::lending_no_scale)
    }

    pub(super) fn plan(&self, inputs: &[SavedFloats], got: &[SavedFloats]) -> Located<Plan<'_>> {
        let Self { operation, definitions, .. } = self;
        match ready::applies(operation, definitions) {
            true => Ok(ready::plan(operation, inputs, got)?),
            false => function::plan(operation, definitions, &|| self.environment(), inputs, got),
        }
    }

    /// The report on one case.
    pub(super) fn judge(
        &self,
        plan: &Plan,
        environment: &Environment,
        inputs: &[SavedFloats],
        got: &[SavedFloats],
    ) -> Located<Report> {
        let report = (plan.audit)(environment, inputs, got)?;
        let report = self.tolerance().into_iter().fold(report, Report::within);
        Ok(report.unless_invalid(&self.operation.subject())?)
    }

    /// A built-in function of one real number may have a screen.
    fn agenda(&self, plan: &Plan, inputs: &[SavedFloats], got: &[SavedFloats]) -> Result<Agenda> {
        let Operation { name, options, is_gradient, .. } = self.operation;
        let cases = plan.batch.len();
        let is_plain =
            |array: &SavedFloats| !array.is_complex() && array.real_parts().len() == cases;
        if let ([x], [got]) = (inputs, got)
            && cases > 1
            && is_plain(x)
            && is_plain(got)
            && options.is_empty()
            && !is_gradient
            && !self.definitions.defines(name)
            && let Some(screen) = Screen::new(name, got.precision(), self.tolerance().as_ref())
        {
            return Agenda::screened(&screen, x, got);
        }
        Ok(Agenda::of_all(cases))
    }

    fn carry_out(
        &self,
        plan: &Plan,
        inputs: &[SavedFloats],
        got: &[SavedFloats],
    ) -> Located<Answer<OperationSummary>> {
        let Plan { batch, manner, .. } = plan;
        let tolerance = self.tolerance();
        let manner = manner.filter(|_| tolerance.is_none()).map(|manner| format!(", {manner}"));
        let subject = Subject {
            operation: self.operation.subject(),
            applied: format!("to {batch}{}", manner.unwrap_or_default()),
            precision: got[got.len() - 1].precision(),
            tolerance,
        };
        let got = match plan.fit(got) {
            Ok(fitted) => fitted,
            Err(reason) => {
                return Ok(Answer { value: subject.failed(reason), warnings: Vec::new() });
            }
        };
        let judge = |environment: &Environment, case: usize| -> Located<Report> {
            let index = batch.index(case);
            let got = got.iter().map(|got| got.item(&index)).collect_vec();
            let report = self.judge(plan, environment, &batch.case(&index), &got);
            report.map_err(|error| match index[..] {
                [] => error,
                _ => error.with_note(format!("at the {} {index:?}", batch.kind())),
            })
        };
        let Answer { value: tally, warnings } =
            self.tally(&self.agenda(plan, inputs, &got)?, judge)?;
        let locate = |case| {
            let index = batch.index(case);
            let inputs = batch.names().map(str::to_owned).zip_eq(batch.case(&index)).collect();
            (index, inputs)
        };
        Ok(Answer { value: subject.summed_up(tally, locate), warnings })
    }

    /// Judges the cases side by side. Neither the tally nor the error, which is that of the first
    /// case to have one, depends on the number of threads.
    fn tally(
        &self,
        agenda: &Agenda,
        judge: impl Fn(&Environment, usize) -> Located<Report> + Sync,
    ) -> Located<Answer<Tally>> {
        let cases = agenda.len();
        let cases_per_job = cases.div_ceil(MOST_JOBS);
        let jobs = cases.div_ceil(cases_per_job);
        let first_in_error = AtomicUsize::new(usize::MAX);
        let work = |job: usize| {
            let environment = self.environment();
            let mut tally = Tally::default();
            for at in (job * cases_per_job..cases).take(cases_per_job) {
                if first_in_error.load(Ordering::Relaxed) < job {
                    break;
                }
                control::poll()?;
                tally.add(agenda.tally(at, judge(&environment, agenda.case(at))?)?);
            }
            Ok(Answer { value: tally, warnings: environment.take_warnings() })
        };
        let control = self.engine.control.under_current();
        let mut tally = Tally::counted(agenda.settled);
        let mut outcomes = Vec::new();
        let work = |job| without_panic(|| work(job));
        schedule::share_out(&control, jobs, work, |job, outcome, _| {
            if outcome.is_err() {
                first_in_error.fetch_min(job, Ordering::Relaxed);
            }
            let outcome = outcome.map(|Answer { value, warnings }| {
                tally.add(value);
                warnings
            });
            outcomes.push((job, outcome));
            control.tell((outcomes.len() * cases_per_job).min(cases), cases);
        });
        outcomes.sort_by_key(|(job, _)| *job);
        let warnings: Vec<_> = outcomes.into_iter().map(|(_, outcome)| outcome).try_collect()?;
        Ok(Answer { value: tally, warnings: warnings.into_iter().flatten().unique().collect() })
    }
}

fn check(operation: &Operation, inputs: &[SavedFloats], got: &[SavedFloats]) -> Result<()> {
    require!(!got.is_empty(), "there is no result to audit");
    let is_empty = |array: &SavedFloats| array.shape().contains(&0);
    require!(
        !inputs.iter().chain(got).any(is_empty),
        "an array is empty, so nothing can be audited"
    );
    if let Some(axes) = &operation.axes {
        require!(
            axes.len() == inputs.len() && axes.iter().all(|&axes| axes <= MOST_AXES),
            "`axes` needs 0, 1 or 2 for each of the inputs, which number {}",
            inputs.len()
        );
    }
    Ok(())
}
