//! Audits of published crates. `docs/peer-findings.md` describes what they find.

mod candle;
mod faer;
mod half;
mod libm;
mod nalgebra;
mod num_complex;
mod roots;
mod routines;
mod searches;
mod smartcore;
mod statrs;
mod thresholds;

use calibrex::assert_audit;
use calibrex::audit::{self, Generator, Outcome, Report, Verdict};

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

/// The search passes, and not for want of decided inputs.
#[track_caller]
fn assert_sound<I>(outcome: Outcome<I>) {
    println!("{outcome}");
    assert_audit!(outcome);
    assert!(outcome.share_passed() > 0.9);
}

/// The default search finds a failing input of the expected kind. The `example`, which is the one
/// in `docs/peer-findings.md`, fails too; the search is not told of it.
#[track_caller]
fn assert_finds<G: Generator>(
    generator: G,
    audit: impl Fn(&G::Input) -> Report,
    is_of_the_kind: impl Fn(&G::Input) -> bool,
    example: G::Input,
) {
    let outcome = audit::search(generator, &audit);
    println!("{outcome}");
    assert_eq!(outcome.verdict(), Verdict::Fail);
    assert!(outcome.counterexample().is_some_and(is_of_the_kind), "the input is of another kind");
    let report = audit(&example);
    println!("The example: {report}");
    assert_eq!(report.verdict(), Verdict::Fail);
}
