//! What an audit found.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::sync::Arc;

use itertools::Itertools;

use super::array::{Array, Table, describe};
use super::comparison::{Comparison, CostlyComparison};
use super::computed::{Computed, Returned};
use super::entry::{Exact, Numeric};
use super::figures::brief;
use super::inputs::{Statements, Values, fractions};
use super::magnitude::{ceiling, largest_error};
use super::threshold::has_enough_digits;
use super::tolerance::{Measure, Tolerance};
use super::verdict::{BORROWED, Failure, Finding, Verdict, warn};
use crate::error::require;
use crate::metric::Scalar;
use crate::number::Parts;
use crate::{Error, Extended, Matrix, Rational, Real, Result, pulse, spectrum};

/// Lists the other conventions under which the result is within a tolerance.
type Conventions = dyn Fn(&Tolerance) -> Vec<String> + Send + Sync;

/// What an audit found. It prints in full; [`check`](Self::check) turns it into a `Result`.
#[derive(Clone)]
#[must_use = "an audit asserts nothing by itself: call `check`, or use `assert_audit!`"]
pub struct Report {
    pub(super) subject: String,
    pub(super) comparisons: Vec<Comparison>,
    /// A comparison that the verdict does not need. It is made only if the caller asks for errors.
    postponed: Option<Arc<CostlyComparison>>,
    /// What holds whatever the tolerance.
    pub(super) findings: Vec<Finding>,
    /// A ready audit's own judgement. It takes the place of the comparisons' verdicts, unless the
    /// caller has chosen a tolerance.
    pub(super) stability: Option<Finding>,
    pub(super) chosen_tolerance: Option<Tolerance>,
    pub(super) backward_error: Option<Real>,
    /// The matrix whose condition number is reported. That is costly, so it waits until asked for.
    pub(super) matrix: Option<Matrix>,
    pub(super) conventions: Option<Arc<Conventions>>,
    pub(super) inputs: Statements,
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
            postponed: None,
            findings: Vec::new(),
            stability: None,
            chosen_tolerance: None,
            backward_error: None,
            matrix: None,
            conventions: None,
            inputs: Statements::default(),
        };
        let stop = pulse::while_busy(|| audit(&mut report)).err();
        report.findings.extend(stop);
        report
    }

    pub(super) fn note(&mut self, reason: impl Into<String>) {
        self.findings.push(Finding::new(Verdict::Pass, reason));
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

    /// Compares one number, and leaves it undecided if the tolerance lets it be far off.
    pub(super) fn compare_number(
        &mut self,
        got: &Computed,
        exact: impl Array<Entry: Exact>,
        tolerance: Tolerance,
    ) -> Result<(), Finding> {
        let comparison = self.comparisons.push_mut(Comparison::new(got, exact, tolerance)?);
        // An exact 0 has no digits to get right.
        let is_zero = comparison.scale.as_rational() == Some(&Rational::ZERO);
        if comparison.verdict() != Verdict::Pass || is_zero {
            return Ok(());
        }
        let error = comparison.error(Measure::Relative)?.finite().map(ceiling).unwrap_or_default();
        if !has_enough_digits(got, &error) {
            let reason = format!(
                "rounding in {} may explain a relative error of {}, but so may a fault",
                got.precision,
                brief(&error)
            );
            self.stability = Some(Finding::new(Verdict::Undecided, reason));
        }
        Ok(())
    }

    /// The report on code that gave no result to audit.
    pub(crate) fn blaming_the_code(reason: String) -> Self {
        Self::of("the code under test", |_| Err(Finding::fault(reason)))
    }

    /// The report on an audit that this error kept from a verdict.
    #[cfg(feature = "lang")]
    pub(crate) fn unjudged(error: Error) -> Self {
        Self::of("the audit", |_| Err(error.into()))
    }

    /// The same report under another heading, for a reader who has the inputs and needs no Rust.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.subject = subject.into();
        self.inputs.clear();
        self
    }

    /// Whether a result is a refusal, or has NaN in some entry.
    pub(super) fn is_refusal_or_nan(got: &impl Returned) -> bool {
        let has_nan = |got: Computed| got.values().any(Option::is_none);
        got.unpack("the result").is_ok_and(|got| got.0.map_or(true, has_nan))
    }

    /// Judges a result where no value exists, for the reason `because`. A refusal passes, and so
    /// does NaN in any entry. Anything else fails.
    pub(super) fn expect_no_value(
        &mut self,
        because: impl Display,
        got: &impl Returned,
    ) -> Result<(), Finding> {
        let (verdict, outcome) = match got.unpack("the result").map_err(Finding::blame)?.0 {
            Err(refusal) => (Verdict::Pass, format!("and the result is a refusal, {refusal}")),
            Ok(got) if got.values().any(Option::is_none) => {
                (Verdict::Pass, "and the result has NaN".into())
            }
            Ok(got) => {
                let result = match got.table.shape[..] {
                    [] => got.text_at(0),
                    _ => describe(&got.table.shape),
                };
                (Verdict::Fail, format!("yet the result is {result}, not NaN or a refusal"))
            }
        };
        let reason = format!("no value exists, as {because}, {outcome}");
        self.findings.push(Finding::new(verdict, reason));
        Ok(())
    }

    /// Keeps a comparison until the caller asks for the distance from the exact answer.
    pub(super) fn postpone(
        &mut self,
        comparison: impl Fn() -> Result<Comparison, Finding> + Send + Sync + 'static,
    ) {
        self.postponed = Some(Arc::new(comparison));
    }

    pub(super) fn forget_comparisons(&mut self) {
        self.comparisons.clear();
        self.postponed = None;
    }

    fn make_postponed_comparisons(&mut self) {
        for comparison in &mut self.comparisons {
            match pulse::while_busy(|| comparison.whole()) {
                Ok(Some(whole)) => *comparison = whole,
                Ok(None) => {}
                Err(finding) => self.findings.push(finding),
            }
        }
        match self.postponed.take().map(|comparison| pulse::while_busy(&*comparison)) {
            Some(Ok(comparison)) => self.comparisons.insert(0, comparison),
            Some(Err(finding)) => self.findings.push(finding),
            None => {}
        }
    }

    fn with_every_comparison(&self) -> Cow<'_, Self> {
        let mut report = Cow::Borrowed(self);
        if self.postponed.is_some() || self.comparisons.iter().any(|one| one.excerpt.is_some()) {
            report.to_mut().make_postponed_comparisons();
        }
        report
    }

    /// Keeps an input for the printed report.
    pub(super) fn record<A: Array<Entry: Numeric>>(
        &mut self,
        name: &str,
        input: A,
    ) -> Result<Table<A::Entry>> {
        let table = Table::read(name, input)?;
        self.inputs.push_table(name, table.split());
        Ok(table)
    }

    /// Records an input that may be complex, and gives its exact values.
    pub(super) fn complex_input(
        &mut self,
        name: &str,
        input: impl Array<Entry: Numeric>,
    ) -> Result<Parts<Table<Rational>>> {
        self.record_parts(name, input, |parts| fractions(name, parts))
    }

    /// The same for an input that may be large.
    pub(super) fn input_values(
        &mut self,
        name: &str,
        input: impl Array<Entry: Numeric>,
    ) -> Result<Values> {
        self.record_parts(name, input, |parts| Values::of(name, parts))
    }

    fn record_parts<A: Array<Entry: Numeric>, T>(
        &mut self,
        name: &str,
        input: A,
        convert: impl FnOnce(&Parts<Table<<A::Entry as Numeric>::Part>>) -> Result<T>,
    ) -> Result<T> {
        let parts = Table::read(name, input)?.split();
        let converted = convert(&parts);
        self.inputs.push_table(name, parts);
        converted
    }

    /// The same for an input that must be real.
    pub(super) fn input(
        &mut self,
        name: &str,
        input: impl Array<Entry: Numeric>,
    ) -> Result<Table<Rational>> {
        self.complex_input(name, input)?.into_real(name)
    }

    pub(super) fn input_scalar(&mut self, name: &str, input: &impl Scalar) -> Result<Rational> {
        let table = Table { shape: Vec::new(), entries: vec![input.clone()] };
        Ok(self.input(name, table)?.entries.swap_remove(0))
    }

    /// Records the matrix that the audit is about.
    pub(super) fn input_matrix(&mut self, input: impl Array<Entry: Numeric>) -> Result<Matrix> {
        let table = self.input("a", input)?;
        require!(table.shape.len() == 2, Shape: "a is {}, and must be a matrix", describe(&table.shape));
        Ok(self.matrix.insert(table.to_matrix()?).clone())
    }

    /// Judges by this tolerance alone, in place of the audit's own: a small backward error no
    /// longer excuses a result that is far from the exact one.
    pub fn within(mut self, tolerance: Tolerance) -> Self {
        self.make_postponed_comparisons();
        for comparison in &mut self.comparisons {
            comparison.tolerance = tolerance.clone();
            comparison.as_a_whole = None;
        }
        self.chosen_tolerance = Some(tolerance);
        self
    }

    /// Also accepts a result that is within this tolerance, where the audit's own judgement does not.
    ///
    /// ```
    /// use calibrex::audit::{self, Tolerance, Verdict};
    /// use calibrex::formula;
    ///
    /// // The usual logsumexp loses a value this small, which may not matter.
    /// let report = audit::stable(&[0.0_f32, -17.0], 0.0_f32, formula::logsumexp);
    /// assert_eq!(report.verdict(), Verdict::Fail);
    /// assert_eq!(report.or_within(Tolerance::absolute(1e-6)).verdict(), Verdict::Pass);
    /// ```
    pub fn or_within(self, tolerance: Tolerance) -> Self {
        let other = self.clone().within(tolerance);
        if other.verdict() == Verdict::Invalid || other.verdict() < self.verdict() {
            other
        } else {
            self
        }
    }

    /// Adds an input to those that a failure prints for pasting back.
    pub fn with_input(mut self, name: &str, input: impl Array<Entry: Numeric>) -> Self {
        let ragged = self.record(name, input).err();
        self.findings.extend(ragged.map(Finding::from));
        self
    }

    /// The outcome.
    pub fn verdict(&self) -> Verdict {
        if self.chosen_tolerance.as_ref().is_some_and(|tolerance| tolerance.limits.is_err()) {
            return Verdict::Invalid;
        }
        let verdict = self.own_judgement().map_or_else(|| self.accuracy(), |own| own.verdict);
        self.findings.iter().map(|finding| finding.verdict).fold(verdict, Verdict::max)
    }

    /// The verdict on the distance from the exact answer alone.
    pub(super) fn accuracy(&self) -> Verdict {
        self.comparisons.iter().map(Comparison::verdict).max().unwrap_or(Verdict::Pass)
    }

    fn own_judgement(&self) -> Option<&Finding> {
        self.stability.as_ref().filter(|_| self.chosen_tolerance.is_none())
    }

    /// About how many times its tolerance the error is. It ranks inputs, and decides no verdict.
    pub(super) fn excess(&self) -> f64 {
        let of_comparisons = || self.comparisons.iter().map(Comparison::excess).fold(0.0, f64::max);
        let excess = self.own_judgement().map_or_else(of_comparisons, |own| own.excess);
        self.findings.iter().map(|finding| finding.excess).fold(excess, f64::max)
    }

    /// The error that cut the audit short, if it was stopped or met a bug of ours.
    pub(super) fn interruption(&self) -> Option<&Error> {
        self.findings.iter().find_map(|finding| finding.interruption.as_ref())
    }

    /// Whether some entry passes only because an exact 0 takes the size of the largest exact entry,
    /// which a [strict](Tolerance::strict) tolerance forbids.
    pub fn borrows_scale(&self) -> bool {
        self.comparisons.iter().any(|comparison| !comparison.borrowers().is_empty())
    }

    /// `Ok` if the audit passed, and on no other verdict. It works with `?` in a test that returns
    /// a `Result`, and in `proptest!`. The first pass on a thread, and so in a test, that
    /// [borrows a scale](Self::borrows_scale) gets a warning on standard error.
    pub fn check(&self) -> Result<(), Failure> {
        thread_local!(static HAS_WARNED: Cell<bool> = const { Cell::new(false) });
        Failure::unless_passed(self.verdict(), self)?;
        if !HAS_WARNED.get() && self.borrows_scale() {
            HAS_WARNED.set(true);
            warn(format_args!("{}: {BORROWED}", self.subject));
        }
        Ok(())
    }

    /// The largest error of any entry, exactly: infinite at a NaN or a wrong infinity. There is
    /// none if nothing could be compared.
    pub fn error(&self, measure: Measure) -> Option<Extended<Real>> {
        let report = self.with_every_comparison();
        let errors = report.comparisons.iter().map(|comparison| comparison.error(measure).ok());
        let errors: Vec<_> = errors.collect::<Option<_>>()?;
        (!errors.is_empty()).then(|| largest_error(&errors))
    }

    /// The entry that is furthest from passing, in the first comparison with the worst verdict.
    pub(super) fn worst(&self) -> Option<(&Comparison, usize)> {
        let judged =
            self.comparisons.iter().rev().map(|comparison| (comparison, comparison.verdicts()));
        let (comparison, verdicts) =
            judged.max_by_key(|(_, verdicts)| verdicts.iter().max().copied())?;
        Some((comparison, comparison.worst(&verdicts)?))
    }

    /// The indices of the entry that is furthest from passing.
    pub fn worst_entry(&self) -> Option<Vec<usize>> {
        self.with_every_comparison().worst().map(|(comparison, at)| comparison.index(at))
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

    pub(super) fn hint(&self) -> Option<String> {
        let conventions = self.matching_conventions();
        (!conventions.is_empty())
            .then(|| format!("it would pass with {}", conventions.join(", or with ")))
    }

    /// The inputs in full, as statements that give back the same bits.
    pub fn input_statements(&self) -> String {
        self.inputs.up_to(usize::MAX).flatten().join("\n")
    }
}
