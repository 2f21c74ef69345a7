//! The ready audits of inverses, factors, products, eigenpairs, roots and transforms. Each gets the
//! results of a sound algorithm, and the same results spoilt.

mod complex;
mod eigen;
mod factors;
mod products;
mod roots;
mod short_formats;
mod sound;

use calibrex::audit::{Report, Verdict};

#[track_caller]
fn assert_is(verdict: Verdict, report: Report) {
    assert_eq!(report.verdict(), verdict, "{report}");
}
