//! Each claim under proofs/ as a test of its own.

use calibrex::claim::{self, Claim};
use libtest_mimic::{Arguments, Failed, Trial};

fn test(claim: &Claim) -> Result<(), Failed> {
    let report = claim.verify()?;
    if report.passed() && report.floats_agree() { Ok(()) } else { Err(report.into()) }
}

fn main() {
    let claims = claim::built_in().unwrap_or_else(|error| panic!("{error}"));
    assert!(!claims.is_empty(), "no claim was embedded");
    let trials = claims.into_iter().map(|claim| {
        let topic = claim.file().trim_start_matches("proofs/").trim_end_matches(".claim");
        let name = format!("{}::{}", topic.replace('/', "::"), claim.name());
        Trial::test(name, move || test(&claim))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
