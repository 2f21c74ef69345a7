//! Exact values far outside the range of floats.

use calibrex::audit::{Tolerance, Verdict, compare};
use calibrex::{Real, Result};

use crate::support::{calibrex_in, q};

fn exp(text: &str) -> Real {
    Real::from(q(text)).exp().unwrap()
}

#[test]
fn only_zero_and_infinity_match_what_underflows_and_overflows() -> Result<()> {
    let tiny = [exp("-1e9"), exp("-1e300"), (-exp("1e300")).exp()?];
    let huge = [exp("1e4"), exp("1e9"), exp("1e300")];
    let tiny_cases = tiny.iter().map(|exact| (exact, 0.0, [1e-300, f64::INFINITY]));
    let huge_cases = huge.iter().map(|exact| (exact, f64::INFINITY, [f64::MAX, -f64::INFINITY]));
    for (exact, right, wrong) in tiny_cases.chain(huge_cases) {
        for tolerance in [Tolerance::ulps(4), Tolerance::relative(1e-9), Tolerance::normwise(1e-9)]
        {
            let cases =
                [(right, Verdict::Pass), (wrong[0], Verdict::Fail), (wrong[1], Verdict::Fail)];
            for (got, verdict) in cases {
                let report = compare(got, exact.clone()).within(tolerance.clone());
                assert_eq!(report.verdict(), verdict, "{report}");
                assert!(report.to_string().contains("\n  error  "), "{report}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_report_gives_the_true_size_of_an_extreme_error() {
    let report = compare(0.0, exp("-1e9")).within(Tolerance::absolute(0));
    assert_eq!(report.verdict(), Verdict::Fail);
    assert!(report.to_string().contains("1.25e-434294482 absolute"), "{report}");
    let report = compare(1.0, exp("1e9")).to_string();
    assert!(report.contains("1 relative, 8e434294481 absolute"), "{report}");
}

#[test]
fn the_command_audits_a_deep_tail() {
    let folder = tempfile::tempdir().unwrap();
    for (got, status) in [("0", 0), ("1e-300", 1)] {
        std::fs::write(folder.path().join("got.txt"), got).unwrap();
        let run = calibrex_in(folder.path(), &["audit", "exp(-1e9)", "--got", "got.txt"]);
        assert_eq!(run.status, status, "{run:?}");
    }
}
