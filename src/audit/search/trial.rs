//! One input of a search, and how the audit of it went.

use std::any::Any;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;

use crate::Extended;
use crate::audit::magnitude::score;
use crate::audit::report::Report;
use crate::audit::tolerance::Measure;
use crate::audit::verdict::Verdict;

/// An input of a search, with the audit of it.
#[derive(Clone, Debug)]
pub struct Trial<I> {
    pub(super) input: I,
    /// The input as text, since an outcome prints whatever its input's type.
    pub(super) text: String,
    pub(super) report: Report,
    pub(super) verdict: Verdict,
    pub(super) share: f64,
    pub(super) ulps: Option<f64>,
}

impl<I: Debug> Trial<I> {
    pub(super) fn new(input: I, report: Report) -> Self {
        let verdict = report.verdict();
        // Not by `Report::error`, which would work out an answer that the audit did without.
        // A named comparison is of an equation, such as QR = A, whose sides are not floats.
        let errors = report.comparisons.iter().filter(|comparison| comparison.name.is_none());
        let errors = errors.filter_map(|comparison| comparison.error(Measure::Ulps).ok());
        let ulps = errors.map(|error| error.finite().map_or(f64::INFINITY, score)).reduce(f64::max);
        // A passing error that could not be measured must not look like the worst.
        let share = Some(report.excess())
            .filter(|&share| verdict == Verdict::Fail || share < f64::MAX)
            .unwrap_or(0.0);
        Self { text: describe(&input), input, report, verdict, share, ulps }
    }
}

impl<I> Trial<I> {
    /// What the code under test was given.
    pub fn input(&self) -> &I {
        &self.input
    }

    /// The audit, whose errors are exact.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The error over the error that the audit allows, roughly: up to 1 on a pass. It is infinite
    /// for a wrong NaN or infinity, a panic or a hang.
    pub fn share_of_allowance(&self) -> f64 {
        self.share
    }

    /// The largest error of an entry in ULPs, to some seven digits. There is none if the audit compared no
    /// entries with exact ones.
    pub fn ulps(&self) -> Option<f64> {
        self.ulps
    }

    /// The first number of the result, unless that is NaN.
    pub(super) fn value(&self) -> Option<f64> {
        self.report.comparisons.first()?.got.table.entries.first()?.as_ref().map(Extended::to_f64)
    }
}

/// An input as Rust writes it, but `[x; n]` for a long list of one number.
pub(super) fn describe(input: &impl Debug) -> String {
    let text = format!("{input:?}");
    let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    match list.and_then(|list| list.split(", ").dedup_with_count().exactly_one().ok()) {
        Some((count @ 10.., entry)) => format!("[{entry}; {count}]"),
        _ => text,
    }
}

/// What came of running the caller's closure once.
pub(super) enum Attempt {
    Declined,
    Audited(Report),
    Panicked(Report),
    /// The closure is lost with its thread, so nothing more can be tried.
    Hung(Report),
}

impl Attempt {
    pub(super) fn of<R: Into<Option<Report>>>(audit: impl FnOnce() -> R) -> Self {
        match catch_unwind(AssertUnwindSafe(|| audit().into())) {
            Ok(report) => report.map_or(Self::Declined, Self::Audited),
            Err(panic) => Self::Panicked(Report::blaming_the_code(format!(
                "it panicked: {}",
                message(&*panic)
            ))),
        }
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
