//! Verdicts on enumerated claims.

use serde_json::json;

use super::{judge, verify};

#[test]
fn cases_are_counted_after_filters() {
    let (status, claim) =
        judge("for i in 0..4, j in 0..i  where (i + j) % 2 == 1  check j < i  check true");
    assert_eq!((status, &claim["verdict"], &claim["cases"]), (0, &json!("verified"), &json!(4)));
}

#[test]
fn a_refutation_gives_the_first_counterexample_with_both_sides() {
    let (status, claim) = judge(
        "for n in 1..9\ncheck n > 0 and all(0 <= 1/k > 1/n^2 - 1e-40 != n/3 < 2 for k in 1..=n)",
    );
    assert_eq!((status, &claim["verdict"], &claim["cases"]), (1, &json!("refuted"), &json!(6)));
    let found = &claim["counterexample"];
    assert_eq!((&found["case"], &found["with"]), (&json!({"n": "6"}), &json!({"k": "1"})));
    assert_eq!((&found["check"], &found["line"]), (&json!("n/3 < 2"), &json!(3)));
    assert_eq!((&found["left"], &found["right"]), (&json!("2"), &json!("2")));
}

#[test]
fn unequal_matrices_are_reported_by_entry() {
    let run = verify("claim c check identity(2) == [[1, 0], [1/3, 1]]", &[]);
    assert!(run.status == 1 && run.out.contains("entry [1, 0]: 0 against 1/3"), "{run:?}");
}

#[test]
fn negations_are_judged_like_their_plain_values() {
    for (check, status) in [
        ("not any(n > 5 for n in 0..5)", 0),
        ("not any(n > 3 for n in 0..5)", 1),
        ("not all(n > 3 for n in 0..5)", 0),
        ("not (false or true)", 1),
        ("not (true and false)", 0),
        ("not not false", 1),
        ("all([true, false])", 1),
        ("any(true for n in 0..0)", 1),
    ] {
        assert_eq!(judge(&format!("check {check}")).0, status, "{check}");
    }
}

#[test]
fn an_expected_refutation_passes_only_if_it_comes() {
    let run = verify("claim c expect refuted check 1 > 2", &[]);
    assert!(run.status == 0 && run.out.contains("Refuted, as expected"), "{run:?}");
    assert_eq!(judge("expect refuted check 1 < 2").0, 1);
    assert_eq!(judge("expect refuted check 1/0 < 2").0, 2);
}

#[test]
fn a_claim_that_says_nothing_is_an_error() {
    for (clauses, cause) in [
        ("for n in 3..3 check true", "has no case"),
        ("for n in 0..3 where n > 5 check true", "has no case"),
        ("check true for n in [] check true", "has no case"),
        ("expect refuted for n in [] check false", "has no case"),
        ("check all(false for n in 0..0)", "says nothing"),
        ("check true check all([])", "says nothing"),
        ("for r in 0..3 check all(all(false for j in 0..0) for i in 0..r)", "says nothing"),
        ("check not any(true for n in 0..9 if n > 9)", "says nothing"),
        ("check 1", "expected true or false"),
    ] {
        let (status, claim) = judge(clauses);
        assert_eq!((status, &claim["verdict"]), (2, &json!("error")), "{clauses}");
        assert!(claim["error"]["message"].as_str().unwrap().contains(cause), "{clauses}: {claim}");
    }
    assert_eq!(judge("for r in 0..3 check all(i < r for i in 0..r)").0, 0);
}

#[test]
fn equal_irrationals_are_undecided() {
    let (status, claim) = judge("check (sqrt(2) + sqrt(3))^2 == 5 + 2 * sqrt(6)");
    assert_eq!((status, &claim["verdict"]), (3, &json!("undecided")));
}

#[test]
fn the_exit_status_is_the_gravest() {
    let undecided = "claim u check sqrt(sqrt(2))^4 == 2\n";
    assert_eq!(verify(format!("{undecided}claim f check false"), &[]).status, 1);
    assert_eq!(verify(format!("{undecided}claim f check false claim e check 1"), &[]).status, 2);
}

/// The fixture is frozen: a change that needs it edited breaks users' files.
#[test]
fn files_of_the_first_version_keep_their_verdicts() {
    let run = verify(include_str!("fixtures/version_1.claim"), &["--json"]);
    assert_eq!(run.status, 0, "{run:?}");
    let summary = |claim: &serde_json::Value| {
        format!("{} {}", claim["verdict"].as_str().unwrap(), claim["cases"])
    };
    let found: Vec<String> = run.json()["claims"].as_array().unwrap().iter().map(summary).collect();
    assert_eq!(
        found,
        [
            "verified 3",
            "refuted 3",
            "verified 1",
            "verified 1",
            "verified 1",
            "proved 5",
            "proved 1"
        ]
    );
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let text = "# é\nclaim c \"ε\"\n\tcheck 1 < 2 # fine\n  check 2 < 1\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let expected = verify(text, &[]);
    assert!(expected.out.contains("false on line 4"));
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace("  ", "\u{a0}").trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(verify(bytes, &[]).out, expected.out);
    }
}
