//! The reports on many cases of one operation, summed up.

use std::cmp::Reverse;
use std::fmt;

use serde::{Serialize, Serializer};

use super::precision::Precision;
use super::report::Report;
use super::saved::{SavedFloats, WorstEntry, as_text, as_text_if_any};
use super::tolerance::Tolerance;
use super::verdict::{Finding, Verdict};

/// How many cases had each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Those that passed.
    pub passed: usize,
    /// Those that failed.
    pub failed: usize,
    /// Those that were undecided.
    pub undecided: usize,
}

struct Case {
    number: usize,
    verdict: Verdict,
    excess: f64,
    report: Report,
}

/// Counts cases, and keeps the report on the worst alone.
#[derive(Default)]
pub(crate) struct Tally {
    counts: Counts,
    worst: Option<Case>,
}

impl Tally {
    /// Cases of which no report is kept.
    pub(crate) fn counted(counts: Counts) -> Self {
        Self { counts, worst: None }
    }

    /// One case, which counts so many `times`. Its report is not invalid.
    pub(crate) fn of(number: usize, times: usize, report: Report) -> Self {
        let verdict = report.verdict();
        let count = |wanted| if verdict == wanted { times } else { 0 };
        let counts = Counts {
            passed: count(Verdict::Pass),
            failed: count(Verdict::Fail),
            undecided: count(Verdict::Undecided),
        };
        Self { counts, worst: Some(Case { number, verdict, excess: report.excess(), report }) }
    }

    /// The order in which tallies are added does not matter.
    pub(crate) fn add(&mut self, other: Self) {
        self.counts.passed += other.counts.passed;
        self.counts.failed += other.counts.failed;
        self.counts.undecided += other.counts.undecided;
        // Floats that are not negative have the order of their bits.
        let rank = |case: &Case| (case.verdict, case.excess.to_bits(), Reverse(case.number));
        self.worst = self.worst.take().into_iter().chain(other.worst).max_by_key(rank);
    }
}

/// What an audit of a named operation found. Serde writes it as `calibrex audit --op --json` does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OperationSummary {
    /// The worst verdict on any case.
    #[serde(serialize_with = "as_text")]
    pub verdict: Verdict,
    /// What was audited.
    pub operation: String,
    /// How the inputs were cut into cases, in words.
    pub applied: String,
    /// The format of the results.
    #[serde(serialize_with = "as_text")]
    pub precision: Precision,
    /// The tolerance, if one was given.
    #[serde(serialize_with = "as_text_if_any")]
    pub tolerance: Option<Tolerance>,
    /// The verdicts on the elements, rows or matrices. There are none if the shapes do not fit.
    pub cases: Counts,
    /// The case that is furthest from passing.
    pub worst_case: Option<WorstCase>,
    /// The worst entry of that case. Its indices start with those of the case.
    pub worst: Option<WorstEntry>,
    /// The correctly rounded float at that entry, if the result is another.
    pub correctly_rounded: Option<String>,
    /// See [`Report::matching_conventions`].
    pub matching_conventions: Vec<String>,
    /// The whole report, as plain text.
    pub report: String,
}

/// The element, row or matrix that is furthest from passing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WorstCase {
    /// Its indices, from 0.
    pub index: Vec<usize>,
    /// The name and the value of each input there. A long value is cut short.
    #[serde(serialize_with = "as_map")]
    pub inputs: Vec<(String, String)>,
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// What a summary says whatever the outcome.
pub(crate) struct Subject {
    pub(crate) operation: String,
    pub(crate) applied: String,
    pub(crate) precision: Precision,
    pub(crate) tolerance: Option<Tolerance>,
}

impl Subject {
    /// The summary when the results fail as a whole.
    pub(crate) fn failed(self, reason: String) -> OperationSummary {
        self.summary(Report::of("", |_| Err(Finding::fault(reason))), Counts::default(), None)
    }

    /// `locate` gives the indices and the named inputs of a case, from its number.
    pub(crate) fn summed_up(
        self,
        Tally { counts, worst }: Tally,
        locate: impl FnOnce(usize) -> (Vec<usize>, Vec<(String, SavedFloats)>),
    ) -> OperationSummary {
        let worst = worst.expect("an empty array was refused");
        let (index, inputs) = locate(worst.number);
        let inputs = inputs.into_iter().map(|(name, input)| (name, input.brief())).collect();
        self.summary(worst.report, counts, Some(WorstCase { index, inputs }))
    }

    fn summary(self, report: Report, cases: Counts, case: Option<WorstCase>) -> OperationSummary {
        let Self { operation, applied, precision, tolerance } = self;
        let verdict = report.verdict();
        let mut lines = vec![("applied", applied.clone())];
        if let Some(WorstCase { index, inputs }) = &case {
            let Counts { passed, failed, undecided } = cases;
            if !index.is_empty() {
                lines.push((
                    "cases",
                    format!("{passed} passed, {failed} failed, {undecided} undecided"),
                ));
                lines.push(("worst case", format!("{index:?}")));
            }
            if !index.is_empty() || verdict != Verdict::Pass {
                lines.extend(
                    inputs.iter().map(|(name, value)| ("input", format!("{name} = {value}"))),
                );
            }
        }
        let report = report.about(&operation);
        let text = fmt::from_fn(|f| report.write(f, &lines)).to_string();

        let place = report.worst();
        let leading = case.iter().flat_map(|case| case.index.iter().copied());
        let worst = place.map(|(comparison, at)| {
            let entry = WorstEntry::new(comparison, at);
            WorstEntry { index: leading.chain(entry.index).collect(), ..entry }
        });
        OperationSummary {
            verdict,
            operation,
            applied,
            precision,
            tolerance,
            cases,
            worst_case: case,
            worst,
            correctly_rounded: place.and_then(|(comparison, at)| comparison.correction_at(at)),
            matching_conventions: report.matching_conventions(),
            report: text,
        }
    }
}
