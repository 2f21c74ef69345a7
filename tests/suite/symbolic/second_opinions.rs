//! Verdicts on whole random claims, against z3 and against evaluation in high precision.

use std::collections::BTreeMap;
use std::process::Command;

use calibrex::Rational;
use calibrex::claim::{Report, Verdict, parse};
use fastrand::Rng;

use super::random::{ALGEBRAIC, RandomClaim, TRANSCENDENTAL};
use crate::support::q;

/// `None` if the assumptions contradict each other.
fn verify(claim: &RandomClaim) -> Option<Report> {
    let clauses = claim.clauses();
    match parse("test", &format!("claim c {clauses}")).and_then(|claims| claims[0].verify()) {
        Ok(report) => Some(report),
        Err(error) if error.cause().to_string().contains("contradict") => None,
        Err(error) => panic!("{clauses}: {error}"),
    }
}

fn verdict(report: Option<&Report>) -> String {
    report.map_or("contradictory".into(), |report| report.verdict().to_string())
}

/// Tight bounds tend to be tight at 0, at 1 or at the ends, so many values are there or just off.
fn sample(random: &mut Rng) -> [Rational; 3] {
    let mut size = || {
        let base = q(random.choice(["0", "0", "1", "1/2", "2", "3"]).unwrap());
        let scale = q(random.choice(["0", "1e-20", "1e-7", "1e-3", "1", "1", "30"]).unwrap());
        (base + scale * Rational::new(random.i64(-99..100), 100)).abs()
    };
    let [x, y, z] = [size(), size(), size().min(q("1"))];
    [if random.bool() { x } else { -x }, y, z]
}

fn compare_with_samples(patterns: &[&str], count: u64) {
    let mut counts = BTreeMap::<_, u64>::new();
    for seed in 0..count {
        let claim = RandomClaim::new(patterns, seed);
        let report = verify(&claim);
        let clauses = claim.clauses();
        match report.as_ref().map(|report| (report.verdict(), report.counterexample())) {
            Some((Verdict::Undecided, _)) => println!("undecided: {clauses}"),
            Some((_, Some(found))) if found.irrational.is_some() => {}
            Some((_, Some(found))) => {
                let values = found.case.iter().map(|(_, value)| value.to_rational().unwrap());
                let point = Vec::from_iter(values);
                assert_ne!(claim.fails_at(&point), Some(false), "{clauses} at {point:?}");
            }
            _ => {
                let random = &mut Rng::with_seed(seed);
                for point in (0..100).map(|_| sample(random)) {
                    assert_ne!(claim.fails_at(&point), Some(true), "{clauses} at {point:?}");
                }
            }
        }
        *counts.entry(verdict(report.as_ref())).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(counts["proved"] >= count / 5 && counts["refuted"] >= count / 5, "{counts:?}");
}

fn count(otherwise: u64) -> u64 {
    std::env::var("CALIBREX_RANDOM_CLAIMS").map_or(otherwise, |text| text.parse().unwrap())
}

#[test]
fn a_few_transcendental_verdicts_agree_with_sampling() {
    compare_with_samples(TRANSCENDENTAL, 20);
}

#[test]
#[ignore = "slow"]
fn many_transcendental_verdicts_agree_with_sampling() {
    compare_with_samples(TRANSCENDENTAL, count(500));
}

#[test]
#[ignore = "needs z3"]
fn verdicts_on_claims_with_roots_agree_with_z3() {
    let count = count(500);
    let mut counts = BTreeMap::<_, u64>::new();
    let file = tempfile::NamedTempFile::new().unwrap();
    for seed in 0..count {
        let claim = RandomClaim::new(ALGEBRAIC, seed);
        let verdict = verdict(verify(&claim).as_ref());
        std::fs::write(&file, claim.smt(verdict != "contradictory")).unwrap();
        let output = Command::new("z3").arg("-T:2").arg(file.path()).output().unwrap();
        let answer = String::from_utf8(output.stdout).unwrap().trim().to_owned();
        let agrees = match (verdict.as_str(), answer.as_str()) {
            (_, "timeout" | "unknown") | ("proved" | "contradictory", "unsat") => true,
            ("undecided", "sat" | "unsat") => {
                println!("undecided, {answer}: {}", claim.clauses());
                true
            }
            pair => pair == ("refuted", "sat"),
        };
        assert!(agrees, "{}: {verdict}, {answer}", claim.clauses());
        *counts.entry(format!("{verdict}, {answer}")).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(counts["proved, unsat"] >= count / 5 && counts["refuted, sat"] >= count / 5);
}
