//! Audits of published crates. `docs/peer-findings.md` describes what they find.

mod faer;
mod nalgebra;
mod routines;
mod searches;
mod smartcore;
mod thresholds;

use calibrex::audit::{Outcome, Report, Verdict};

/// The report shows with `--nocapture`.
#[track_caller]
fn assert_caught(report: &Report, phrase: &str) {
    println!("{report}");
    assert_eq!(report.verdict(), Verdict::Fail);
    assert!(report.to_string().contains(phrase), "{phrase:?} is not in the report");
}

#[track_caller]
fn assert_found<I>(outcome: &Outcome<I>, phrase: &str) {
    assert_eq!(outcome.verdict(), Verdict::Fail, "{outcome}");
    assert_caught(outcome.report().unwrap(), phrase);
}
