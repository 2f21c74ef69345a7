//! Each claim under proofs/ as a test of its own.

use calibrex::Engine;
use calibrex::claim::Claim;
use libtest_mimic::{Arguments, Failed, Trial};

fn test(engine: &Engine, claim: Claim) -> Result<(), Failed> {
    let report = engine.verify(&[claim]).findings.remove(0).result?;
    if report.passed() && report.floats_agree() { Ok(()) } else { Err(report.into()) }
}

fn main() {
    let engine = Engine::new();
    let claims = engine.built_in().unwrap_or_else(|error| panic!("{error}"));
    assert!(!claims.is_empty(), "no claim was embedded");
    let trials = claims.into_iter().map(|claim| {
        let topic = claim.file().trim_start_matches("proofs/").trim_end_matches(".claim");
        let name = format!("{}::{}", topic.replace('/', "::"), claim.name());
        let engine = engine.clone();
        Trial::test(name, move || test(&engine, claim))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
