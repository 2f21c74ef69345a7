//! The verdicts and the reports of claims with an endless `for`, and the clause `coq`.

use serde_json::json;

use crate::language::{judge, verify};
use crate::support::calibrex;

const HARMONIC: &str = "sum(1/i for i in 1..=n)";

#[test]
fn the_clauses_and_forms_of_the_language_can_be_proved() {
    for clauses in [
        "for n in 1..inf check sum(1..=n) == n * (n + 1) / 2",
        "for n in -3..=inf check n + 3 >= 0",
        "for m in 0..inf, n in m..inf check n - m >= 0",
        "for n in 1..inf for k in 0..n check n - k >= 1",
        "for n in 1..inf check n >= 1 and all(k <= n for k in 0..n + 1)",
        "for n in 0..inf where n > 100 check n >= 101",
        "for n in 0..inf where n > 10^20 check n > 10^19",
        "for n in 1..inf forall x[2] >= 0 check n * sum(x) >= x[0]",
        "for n in 1..inf forall x, y assume x + y == n check x + y >= 1",
        "for n in 0..inf let [a, b] = [n, n + 1] check [b, a] == [a + 1, b - 1]",
        "for n in 1..inf let terms = [2 * i for i in 1..=n] check sum(terms) == n * (n + 1)",
        "for n in 1..inf check len(0..n) == n",
        "for n in 0..inf check n == 0 or n / n == 1",
        "for n in 1..inf let unused = 1 / n check n > 0",
        "for α in 1..inf, sum in 1..inf check α + sum >= 2",
        "for n in 1..inf check pi * n > 3",
        "for n in 10^30..inf check sum(i for i in 1..=n) == n * (n + 1) / 2",
    ] {
        let (status, claim) = judge(clauses);
        assert_eq!((status, claim["verdict"].as_str()), (0, Some("proved")), "{clauses}: {claim}");
    }
}

#[test]
fn a_proved_claim_says_what_it_covers() {
    let text = "claim one for n in 2..inf check n > 1
        claim listed for c in 1..=3 for n in c..inf check n >= c";
    let out = verify(text, &[]).out;
    assert!(out.contains("every n >= 2\n") && out.contains("every n >= c, 3 cases"), "{out}");
    let claims = &verify(text, &["--json"]).json()["claims"];
    assert_eq!([&claims[0]["cases"], &claims[1]["cases"]], [1, 3]);
}

#[test]
fn a_false_claim_gets_its_first_counterexample() {
    for (clauses, case) in [
        ("for n in 1..inf check n != 1", json!({"n": "1"})),
        (&format!("for n in 1..inf check {HARMONIC} <= 8"), json!({"n": "1674"})),
        (&format!("for n in 1..inf check {HARMONIC} <= 12"), json!({"n": "91380"})),
        ("for n in 1..inf check n % 10007 != 0", json!({"n": "10007"})),
        ("for n in 2..inf check 2^n < n^500", json!({"n": "6312"})),
        ("for m in 2..inf, n in m..inf check m * n != 391", json!({"m": "17", "n": "23"})),
        ("for n in 1..inf for k in 0..n check k * n != 870", json!({"n": "30", "k": "29"})),
        ("for n in 1..inf for c in [3, 5] check c * n < 200", json!({"n": "40", "c": "5"})),
    ] {
        let (status, claim) = judge(clauses);
        assert_eq!((status, &claim["counterexample"]["case"]), (1, &case), "{clauses}");
        assert!(claim["counterexample"]["may_follow_others"].is_null(), "{clauses}");
    }
}

#[test]
fn a_real_variable_is_a_part_of_the_counterexample() {
    let (status, claim) = judge("for n in 1..inf forall x > 0 check n * x < 8 * x");
    assert_eq!((status, &claim["counterexample"]["case"]["n"]), (1, &json!("8")));
    assert!(claim["counterexample"]["case"]["x"].is_string());
}

#[test]
fn a_far_counterexample_is_not_called_the_first() {
    let run = verify("claim far for n in 1..inf check n < 7 * 10^30", &[]);
    assert!(run.out.contains(&format!("n = 7{}\n", "0".repeat(30))), "{run:?}");
    assert!(
        run.out.contains("need not be the first that fails; the claim holds for every n up to")
    );
    let (status, claim) = judge("for n in 1..inf check n != 123456789012345");
    assert_eq!((status, &claim["counterexample"]["case"]["n"]), (1, &json!("123456789012345")));
    assert_eq!(claim["counterexample"]["may_follow_others"], true);
    let (_, claim) = judge("for n in 2..inf check 1.01^n < n^100");
    assert_eq!(claim["counterexample"]["case"]["n"], "117309");
}

#[test]
fn a_long_run_of_true_cases_stays_undecided() {
    // It fails at one value of n only, which no search reaches.
    let (status, claim) = judge("for n in 1..inf check n % 10^12 != 987654321987");
    assert_eq!((status, claim["verdict"].as_str()), (3, Some("undecided")), "{claim}");
    assert_eq!(claim["impasse"]["part"], "n % 10^12");
    let searched = claim["searched"].as_str().unwrap().strip_prefix("every n up to ").unwrap();
    assert_eq!(searched, claim["cases"].to_string());
    assert!(searched.parse::<u64>().unwrap() > 10_000);
}

#[test]
fn the_part_that_no_proof_can_read_is_named() {
    for (text, reason) in [
        ("claim c for n in 2..inf check rank(map_loss(n)) > 0", "`map_loss` of a variable"),
        (
            "fn twice(n) = if n == 0 then 1 else twice(n - 1) + twice(n - 1)
            claim c for n in 0..inf check twice(n) == 2^n",
            "`twice`, which calls itself",
        ),
    ] {
        let run = verify(text, &[]);
        assert!(run.status == 3 && run.out.contains(reason), "{run:?}");
        assert!(run.out.contains("it holds for every n up to"), "{run:?}");
    }
}

#[test]
fn a_claim_that_says_nothing_does_not_pass() {
    for clauses in [
        "for n in 1..inf where n < 0 check n == 1",
        "for n in 1..inf check all(k > n for k in n..n)",
    ] {
        let (status, claim) = judge(clauses);
        assert_eq!(status, 3, "{clauses}: {claim}");
        assert_eq!(claim["reason"], "no case was found that a check applies to");
    }
}

#[test]
fn ranges_with_different_starts_are_not_reported_as_one() {
    let (status, claim) = judge("for r in [0, 1000] for n in r..inf check n < 500");
    assert_eq!((status, &claim["counterexample"]["may_follow_others"]), (1, &json!(true)));
    let (_, claim) = judge("for r in [10^12, 1] for n in r..inf check 2^n > 0 and n != 5");
    assert!(!claim["searched"].to_string().contains("up to"), "{claim}");
}

#[test]
fn a_far_case_that_has_no_value_is_no_counterexample() {
    for clauses in [
        format!("check sqrt(50 - {HARMONIC}) >= 0 and {HARMONIC} < 100"),
        format!("let unused = sqrt(50 - {HARMONIC}) check {HARMONIC} < 100"),
    ] {
        let (status, claim) = judge(&format!("for n in 1..inf {clauses}"));
        assert_eq!(status, 3, "{clauses}: {claim}");
    }
}

#[test]
fn a_timeout_ends_the_search() {
    let text = "claim c for n in 1..inf check n % 2 < 2";
    let claim = &verify(text, &["--json", "--timeout", "0.1"]).json()["claims"][0];
    assert_eq!(claim["reason"], "out of time");
}

#[test]
fn only_a_clause_can_be_endless() {
    for run in [
        verify("claim c check sum(1/2^i for i in 1..inf) == 1", &[]),
        verify("claim c let N = inf for n in 1..N check n > 0", &[]),
        verify("claim c for n in 1..inf check all(k >= n for k in n..=inf)", &[]),
        calibrex(&["eval", "0..inf"]),
    ] {
        assert!(run.status == 2 && run.err.contains("`for n in 1..inf`"), "{run:?}");
    }
    for start in ["1/2", "-inf", "pi"] {
        assert_eq!(judge(&format!("for n in {start}..inf check true")).0, 2, "{start}");
    }
}

const LEMMAS: &str = "
    claim squares for n in 1..inf check sum(1/i^2 for i in 1..=n) <= 2 - 1/n
    claim wrong expect refuted for n in 1..inf check n < 50
    claim real forall x > 0 check x + 1/x >= 2
";

#[test]
fn lemmas_are_applied_where_their_hypotheses_are_proved() {
    for (clauses, status, reason) in [
        ("for m in 1..inf use squares(n = 2 * m) check sum(1/i^2 for i in 1..=2 * m) < 2", 0, ""),
        ("for n in 1..inf use real(x = n) check n + 1/n >= 2", 0, ""),
        ("for n in 1..inf use log_tangent(x = n, a = 1) check log(n) <= n - 1", 0, ""),
        ("forall x use squares(n = 3) check x^2 >= 0", 0, ""),
        ("for n in 0..inf use squares(n = n) check n >= 0", 3, "`n >= 1` of `squares` is not"),
        ("for n in 2..inf use squares(n = n / 2) check n >= 0", 3, "not be the integer"),
        ("for n in 1..inf use wrong(n = n) check n >= 0", 3, "the lemma `wrong` is refuted"),
        ("use wrong(n = 3) check 1 < 2", 3, "the lemma `wrong` is refuted"),
        ("for n in 1..inf use wrong(n = n) check n < 50", 1, "n = 50"),
        ("for n in 1..inf use squares() check n >= 0", 2, "needs a value for `n`"),
        ("for n in 1..inf use real(x = [n, n]) check n >= 0", 2, "no case of `real` fits"),
    ] {
        let run = verify(format!("{LEMMAS} claim last {clauses}"), &["--only", "last"]);
        let text = format!("{}{}", run.out, run.err);
        assert!(run.status == status && text.contains(reason), "{clauses}: {run:?}");
    }
}

#[test]
fn a_coq_theorem_is_named_and_not_said_to_be_checked() {
    let text = r#"claim named "A title" coq "theorem_3" coq "other" for k in 1..3 check k > 0
        claim plain let coq = 1 check coq == 1"#;
    let out = verify(text, &[]).out;
    assert!(out.contains("A title  [Coq: theorem_3, other]\n"), "{out}");
    assert!(out.contains("are not checked by this command"), "{out}");
    let claims = &verify(text, &["--json"]).json()["claims"];
    assert_eq!(claims[0]["coq"], json!(["theorem_3", "other"]));
    assert_eq!((&claims[0]["verdict"], &claims[1]["coq"]), (&json!("verified"), &json!(null)));
    assert!(!verify("claim plain check true", &[]).out.contains("Coq"));
    assert_eq!(verify("claim c coq theorem check true", &[]).status, 2);
}
