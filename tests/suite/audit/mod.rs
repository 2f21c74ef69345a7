//! Spectra, metrics, and audits of floating-point code.

mod bounds;
mod climbing;
mod command;
mod comparison;
mod examples;
mod extremes;
mod formats;
mod formulas;
mod generators;
mod hangs;
mod large;
mod linear;
mod metrics;
mod operation_search;
mod operations;
mod public_data;
mod ready;
mod reported_faults;
mod saved_formats;
mod screens;
mod search;
mod spectrum;
mod stable;
mod sweeps;
mod thresholds;
mod unaided;

use calibrex::audit::{Report, Verdict};

#[track_caller]
fn assert_verdict(report: &Report, verdict: Verdict, phrase: &str) {
    assert_eq!(report.verdict(), verdict, "{report}");
    assert_eq!(report.check().is_ok(), verdict == Verdict::Pass);
    assert!(report.to_string().contains(phrase), "{phrase:?} is not in {report}");
}
