//! What an audit found.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::array::{Array, Computed, Exact, Table, describe};
use super::comparison::{Comparison, largest_error};
use super::{Measure, Tolerance};
use crate::error::require;
use crate::metric::Scalar;
use crate::metric::scalar::Sealed as _;
use crate::{Error, Extended, Matrix, Rational, Real, Result, spectrum};

/// The outcome of an audit, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The result is certainly within the tolerance.
    Pass,
    /// The enclosures did not settle it, or the problem is too ill-conditioned to tell.
    Undecided,
    /// The result is certainly wrong.
    Fail,
    /// There is nothing to compare with: the input is malformed, past a limit, or has no answer.
    Invalid,
}

impl Verdict {
    pub(super) fn at_most(value: &Real, limit: &Real) -> Self {
        match value.compare(limit) {
            Ok(order) if order.is_le() => Self::Pass,
            Ok(_) => Self::Fail,
            Err(_) => Self::Undecided,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "passed",
            Self::Undecided => "undecided",
            Self::Fail => "failed",
            Self::Invalid => "invalid",
        })
    }
}

/// A verdict with its reason.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub(super) verdict: Verdict,
    pub(super) reason: String,
}

impl Finding {
    pub(super) fn fault(reason: String) -> Self {
        Self { verdict: Verdict::Fail, reason }
    }

    /// An error that is the fault of the result under audit, not of its input.
    pub(super) fn blame(error: Error) -> Self {
        match error {
            Error::Invalid(reason) | Error::Shape(reason) => Self::fault(reason),
            other => other.into(),
        }
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        match error {
            Error::Undecided(reason) => Self { verdict: Verdict::Undecided, reason },
            other => Self { verdict: Verdict::Invalid, reason: other.to_string() },
        }
    }
}

/// Lists the other conventions under which the result is within a tolerance.
type Conventions = dyn Fn(&Tolerance) -> Vec<String> + Send + Sync;

/// What an audit found. It prints in full; [`check`](Self::check) turns it into a `Result`.
#[derive(Clone)]
#[must_use = "an audit asserts nothing by itself: call `check`, or use `assert_audit!`"]
pub struct Report {
    pub(super) subject: String,
    pub(super) comparisons: Vec<Comparison>,
    /// What holds whatever the tolerance.
    pub(super) findings: Vec<Finding>,
    /// Whether the result answers a problem near this one, which excuses its distance from the
    /// exact answer unless the caller has set a tolerance.
    pub(super) stability: Option<Finding>,
    pub(super) chosen_tolerance: Option<Tolerance>,
    pub(super) backward_error: Option<Real>,
    /// About how many times the backward error is what would excuse the result.
    pub(super) backward_excess: f64,
    /// The matrix whose condition number is reported. It is costly, so it waits until asked for.
    pub(super) matrix: Option<Matrix>,
    pub(super) conventions: Option<Arc<Conventions>>,
    pub(super) inputs: Vec<String>,
}

impl Report {
    /// Runs an audit. What stops it early becomes a finding.
    pub(super) fn of(
        subject: impl ToString,
        audit: impl FnOnce(&mut Self) -> Result<(), Finding>,
    ) -> Self {
        let mut report = Self {
            subject: subject.to_string(),
            comparisons: Vec::new(),
            findings: Vec::new(),
            stability: None,
            chosen_tolerance: None,
            backward_error: None,
            backward_excess: f64::INFINITY,
            matrix: None,
            conventions: None,
            inputs: Vec::new(),
        };
        let stop = audit(&mut report).err();
        report.findings.extend(stop);
        report
    }

    pub(super) fn note(&mut self, reason: impl Into<String>) {
        self.findings.push(Finding { verdict: Verdict::Pass, reason: reason.into() });
    }

    pub(super) fn compare(
        &mut self,
        got: &Computed,
        exact: impl Array<Entry: Exact>,
        tolerance: Tolerance,
    ) -> Result<(), Finding> {
        self.comparisons.push(Comparison::new(got, exact, tolerance)?);
        Ok(())
    }

    /// Keeps an input for the printed report.
    pub(super) fn record<A: Array<Entry: Scalar>>(
        &mut self,
        name: &str,
        input: A,
    ) -> Result<Table<A::Entry>> {
        let table = Table::read(name, input)?;
        self.inputs.push(table.statement(name));
        Ok(table)
    }

    /// Records an input, and gives its exact values.
    pub(super) fn input(
        &mut self,
        name: &str,
        input: impl Array<Entry: Scalar>,
    ) -> Result<Table<Rational>> {
        self.record(name, input)?.try_map(name, |entry| entry.exact())
    }

    pub(super) fn input_scalar(&mut self, name: &str, input: &impl Scalar) -> Result<Rational> {
        let table = Table { shape: Vec::new(), entries: vec![input.clone()] };
        Ok(self.input(name, table)?.entries.swap_remove(0))
    }

    /// Records the matrix that the audit is about.
    pub(super) fn input_matrix(&mut self, input: impl Array<Entry: Scalar>) -> Result<Matrix> {
        let table = self.input("a", input)?;
        require!(table.shape.len() == 2, Shape: "a is {}, and must be a matrix", describe(&table.shape));
        Ok(self.matrix.insert(table.to_matrix()?).clone())
    }

    /// Judges by this tolerance alone, in place of the audit's own: a small backward error no
    /// longer excuses a result that is far from the exact one.
    pub fn within(mut self, tolerance: Tolerance) -> Self {
        self.comparisons.iter_mut().for_each(|comparison| comparison.tolerance = tolerance.clone());
        self.chosen_tolerance = Some(tolerance);
        self
    }

    /// Adds an input to those that a failure prints for pasting back.
    pub fn with_input(mut self, name: &str, input: impl Array<Entry: Scalar>) -> Self {
        let ragged = self.record(name, input).err();
        self.findings.extend(ragged.map(Finding::from));
        self
    }

    /// The outcome.
    pub fn verdict(&self) -> Verdict {
        if self.chosen_tolerance.as_ref().is_some_and(|tolerance| tolerance.limits.is_err()) {
            return Verdict::Invalid;
        }
        let accuracy = self.accuracy();
        let excused = self.excuse().map_or(accuracy, |stability| accuracy.min(stability.verdict));
        self.findings.iter().map(|finding| finding.verdict).fold(excused, Verdict::max)
    }

    /// The verdict on the distance from the exact answer alone.
    pub(super) fn accuracy(&self) -> Verdict {
        self.comparisons.iter().map(Comparison::verdict).max().unwrap_or(Verdict::Pass)
    }

    fn excuse(&self) -> Option<&Finding> {
        self.stability.as_ref().filter(|_| self.chosen_tolerance.is_none())
    }

    /// About how many times over its tolerance a failed audit is. It only ranks failures.
    pub(super) fn excess(&self) -> f64 {
        if self.findings.iter().any(|finding| finding.verdict == Verdict::Fail) {
            return f64::INFINITY;
        }
        let excess = self.comparisons.iter().map(Comparison::excess).fold(0.0, f64::max);
        self.excuse().map_or(excess, |_| excess.min(self.backward_excess))
    }

    /// `Ok` if the audit passed, and on no other verdict. It works with `?` in a test that returns
    /// a `Result`, and in `proptest!`.
    pub fn check(&self) -> Result<(), Failure> {
        Failure::unless_passed(self.verdict(), self)
    }

    /// The largest error of any entry, exactly: infinite at a NaN or a wrong infinity. There is
    /// none if nothing could be compared.
    pub fn error(&self, measure: Measure) -> Option<Extended<Real>> {
        let errors = self.comparisons.iter().map(|comparison| comparison.error(measure).ok());
        let errors: Vec<_> = errors.collect::<Option<_>>()?;
        (!errors.is_empty()).then(|| largest_error(&errors))
    }

    /// The entry that is furthest from passing, in the first comparison with the worst verdict.
    fn worst(&self) -> Option<(&Comparison, usize)> {
        let judged =
            self.comparisons.iter().rev().map(|comparison| (comparison, comparison.verdicts()));
        let (comparison, verdicts) =
            judged.max_by_key(|(_, verdicts)| verdicts.iter().max().copied())?;
        Some((comparison, comparison.worst(&verdicts)?))
    }

    /// The indices of the entry that is furthest from passing.
    pub fn worst_entry(&self) -> Option<Vec<usize>> {
        self.worst().map(|(comparison, at)| comparison.got.table.index(at))
    }

    /// The computed and the exact value of that entry.
    #[cfg(feature = "lang")]
    pub(crate) fn worst_values(&self) -> Option<(String, &Extended<Real>)> {
        self.worst().map(|(comparison, at)| (comparison.got_at(at), &comparison.exact[at]))
    }

    /// Gives the report a subject that names its inputs too.
    #[cfg(feature = "lang")]
    pub(crate) fn about(self, subject: String) -> Self {
        Self { subject, inputs: Vec::new(), ..self }
    }

    /// How much the input would have to change, relative to its norm, for the result to be exact.
    /// Each audit that has one says how it is measured.
    pub fn backward_error(&self) -> Option<&Real> {
        self.backward_error.as_ref()
    }

    /// The condition number of the input matrix, if there is one within the limits of
    /// [`spectrum::cond`].
    pub fn condition(&self) -> Option<Extended<Real>> {
        spectrum::cond(self.matrix.as_ref()?).ok()
    }

    /// For a metric that did not pass, the least changes of convention under which it would:
    /// `ties="first"`, say.
    pub fn matching_conventions(&self) -> Vec<String> {
        let Some(conventions) =
            self.conventions.as_ref().filter(|_| self.verdict() != Verdict::Pass)
        else {
            return Vec::new();
        };
        let own = self.comparisons.first().map(|comparison| &comparison.tolerance);
        conventions(self.chosen_tolerance.as_ref().or(own).unwrap_or(&Tolerance::absolute(0)))
    }

    /// The inputs in full, as statements that give back the same bits.
    pub fn input_statements(&self) -> String {
        self.inputs.iter().join("\n")
    }
}

/// An audit that did not pass. It prints as the whole report, with `{:?}` too.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Failure {
    verdict: Verdict,
    text: String,
}

impl Failure {
    pub(super) fn unless_passed(verdict: Verdict, report: &impl fmt::Display) -> Result<(), Self> {
        if verdict == Verdict::Pass {
            Ok(())
        } else {
            Err(Self { verdict, text: report.to_string() })
        }
    }

    /// Whether the audit failed, was undecided or had invalid input.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
