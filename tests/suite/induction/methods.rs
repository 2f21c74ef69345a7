//! What the prover settles for every n, and the certificates that it writes.

use itertools::Itertools;
use serde_json::Value as Json;

use crate::language::verify;
use crate::support::calibrex_in;

const HARMONIC: &str = "fn H(n) = sum(1/i for i in 1..=n)\n";

/// The names and the clauses of the rows that start with this word.
fn rows(truth: &str) -> Vec<(&'static str, &'static str)> {
    let rows = include_str!("claims.txt").lines();
    rows.filter_map(|row| row.strip_prefix(truth)?.trim_start().split_once(": ")).collect()
}

fn reports<'a>(claims: impl IntoIterator<Item = (&'a str, impl AsRef<str>)>) -> Vec<Json> {
    let claim = |(name, clauses): (_, &str)| format!("claim {name} {clauses}\n");
    let claims = claims.into_iter().map(|(name, clauses)| claim((name, clauses.as_ref())));
    let mut report = verify(HARMONIC.to_owned() + &String::from_iter(claims), &["--json"]).json();
    serde_json::from_value(report["claims"].take()).unwrap()
}

/// The names of the claims that have another verdict.
fn misjudged(reports: &[Json], verdict: &str) -> Vec<String> {
    let others = reports.iter().filter(|report| report["verdict"] != verdict);
    others.map(|report| format!("{}: {}", report["name"], report["verdict"])).collect()
}

#[test]
fn true_claims_are_proved() {
    let reports = reports(rows("true"));
    assert!(reports.len() > 150);
    assert_eq!(misjudged(&reports, "proved"), [""; 0]);
}

#[test]
fn false_claims_are_refuted() {
    let reports = reports(rows("false"));
    assert!(reports.len() > 10);
    assert_eq!(misjudged(&reports, "refuted"), [""; 0]);
}

/// The first values are evaluated before any proof, so only a later fault puts the prover to the test.
/// Sums of `exp` are left out, as no search can confirm an equation between them on its way.
#[test]
fn an_identity_that_fails_at_one_later_n_is_refuted_there() {
    let identities = rows("true").into_iter().filter(|(_, clauses)| {
        clauses.matches("==").count() == 1
            && clauses.matches("inf").count() == 1
            && clauses.starts_with("for n in")
            && !["forall", " and ", " or ", "exp("].iter().any(|word| clauses.contains(word))
    });
    let spoilt =
        identities.step_by(3).map(|(name, it)| (name, format!("{it} + indicator(n == 17)")));
    let reports = reports(spoilt);
    assert!(reports.len() > 20);
    assert_eq!(misjudged(&reports, "refuted"), [""; 0]);
    assert!(reports.iter().all(|report| report["counterexample"]["case"]["n"] == "17"));
}

/// What `check` prints of the certificate of a claim.
fn certified(clauses: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{HARMONIC}claim c {clauses}");
    std::fs::write(folder.path().join("test.claim"), text).unwrap();
    calibrex_in(folder.path(), &["verify", "test.claim", "--certificates", "out"]);
    let checked = calibrex_in(folder.path(), &["check", "out", "--json"]);
    assert_eq!(checked.status, 0, "{checked:?}");
    let statement = checked.json()["certificates"][0]["statement"].take();
    statement.as_str().unwrap().lines().map_into().collect()
}

#[test]
fn a_certificate_states_the_claim_and_none_of_its_lemmas() {
    assert_eq!(
        certified("for n in 1..inf check sum(1/i^2 for i in 1..=n) <= 2 - 1/n"),
        ["for all integers n: n >= 1 implies sum(1 / i^2 for i in 1..=n) <= 2 - 1 / n"]
    );
    assert_eq!(
        certified(
            "for n in 0..inf forall x check sum(binomial(n, k)*x^k for k in 0..=n) == (1+x)^n"
        ),
        ["for all integers n and real x: n >= 0 implies \
          sum(binomial(n, k) * x^k for k in 0..=n) == (1 + x)^n"]
    );
}

#[test]
fn a_far_counterexample_has_a_certificate() {
    let [statement] = &certified("for n in 1..inf check H(n) <= 10^6")[..] else { panic!() };
    let (digits, rest) = statement.strip_prefix("10^").unwrap().split_once(' ').unwrap();
    assert_eq!(rest, format!(">= 1 and sum(1 / i for i in 1..=10^{digits}) > 1000000"));
    // H(n) ≤ 1 + log n, so there is no counterexample with fewer digits.
    assert!(digits.parse::<u64>().unwrap() >= 434_294);
}

#[test]
#[ignore = "reads ../shared"]
fn the_sample_claims_about_every_n_are_settled() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/claim-sets/sizes.tsv");
    let text = std::fs::read_to_string(path).unwrap();
    let rows = text.lines().map(|row| row.split('\t').collect_array().unwrap()).collect_vec();
    let reports = reports(rows.iter().map(|&[name, _, clauses]| (name, clauses)));
    for ([name, truth, _], report) in rows.into_iter().zip_eq(reports) {
        assert_eq!(report["verdict"], if truth == "true" { "proved" } else { "refuted" }, "{name}");
    }
}
