//! Claims that fail narrowly, and what is said of those that stay undecided.

use serde_json::{Value as Json, json};

use crate::language::{judge, verify};

const KL: &str = "forall p in (0, 1), q in (0, 1) let kl = p*log(p/q) + (1-p)*log((1-p)/(1-q))";

fn counterexample(clauses: &str) -> Json {
    let (status, mut claim) = judge(clauses);
    assert_eq!((status, claim["verdict"].as_str()), (1, Some("refuted")), "{clauses}: {claim}");
    claim["counterexample"].take()
}

#[test]
fn a_constant_that_is_slightly_too_good_is_refuted() {
    for clauses in [
        &format!("{KL} check kl >= 2.000001*(p - q)^2"),
        &format!("{KL} check kl - 2.000001*(p - q)^2 >= 0"),
        "forall p in [0, 1], t check log(1 - p + p*exp(t)) - p*t <= t^2/8.0001",
        "forall x >= 0 check exp(x) >= 1 + x + 0.500000001*x^2",
        "forall x > 0 check x*log(x) >= -0.367879441",
        "forall p[4] > 0 assume sum(p) == 1 check entropy(p) <= 1.386294",
        "forall a >= 0, b >= 0 check 1.0000001*a*b <= a^3/3 + 2*b^(3/2)/3",
        "forall x > 0 check gamma(x) >= 0.8857",
    ] {
        counterexample(clauses);
    }
}

#[test]
fn a_failure_far_out_or_close_to_an_end_is_found() {
    for clauses in [
        "forall x >= 2 check exp(x) <= x^200",
        "forall x > 0 check log(x) <= 50",
        "forall x in (0, 1) check -x*log(x) <= 30*x",
    ] {
        counterexample(clauses);
    }
}

#[test]
fn a_counterexample_has_short_numbers() {
    let case = |clauses| counterexample(clauses)["case"].take();
    assert_eq!(case("forall x check exp(x) > 1 + x"), json!({"x": "0"}));
    for clauses in
        ["forall x check exp(x) >= 1 + x + x^2/2", &format!("{KL} check kl >= 2.01*(p - q)^2")]
    {
        let case = counterexample(clauses)["case"].take();
        let mut values = case.as_object().unwrap().values();
        assert!(values.all(|value| value.as_str().unwrap().len() <= 5), "{case}");
    }
}

#[test]
fn an_equation_without_a_simple_solution_still_has_a_point() {
    let curve = "forall a, b assume exp(a) + exp(b) == 1";
    let found = counterexample(&format!("{curve} check a + b <= -1.4"));
    assert!(found["irrational"].as_str().unwrap().contains("a solution of"), "{found}");
    assert_eq!(judge(&format!("{curve} check exp(a) < 1")).1["verdict"], "proved");
    counterexample("forall x, y assume x^2 + y^2 == 1 check exp(x) + exp(y) <= 4.05622");
}

#[test]
fn what_goes_wrong_in_an_empty_case_does_not_count() {
    for clauses in [
        "forall x check if exp(x) >= 1 + x then true else [0][1] == 0",
        "forall x, y check exp(x) >= 1 + x or y > 0",
        "forall x let y = (if exp(x) < 1 + x then -1 else 1) check y > 0 check y^3 > 0",
        "forall x > 0 check log(x - log(x)) == log(x - log(x))",
    ] {
        assert_eq!(judge(clauses).1["verdict"], "proved", "{clauses}");
    }
    let run = verify("claim c forall x assume exp(x) < 1 + x check x == 7", &[]);
    assert!(run.status == 2 && run.err.contains("contradict"), "{run:?}");
}

#[test]
fn an_undecided_claim_names_the_function_and_where_the_sides_are_closest() {
    let clauses = "forall x > 0\ncheck gamma(x) >= 0.885";
    let (status, claim) = judge(clauses);
    assert_eq!(status, 3);
    assert!(claim["reason"].as_str().unwrap().contains("`gamma`"), "{claim}");
    let impasse = &claim["impasse"];
    assert_eq!([&impasse["part"], &impasse["line"]], [&json!("gamma(x)"), &json!(3)]);
    assert_eq!(impasse["conditions"], json!(["x > 0"]));
    let closest = &impasse["closest"];
    // The least value of Γ is 0.88560, at 1.4616.
    assert!((closest["point"]["x"].as_f64().unwrap() - 1.46).abs() < 0.02, "{closest}");
    assert!((closest["left"].as_f64().unwrap() - 0.8856).abs() < 1e-4, "{closest}");
    let run = verify(format!("claim c {clauses}"), &[]);
    assert!(run.out.contains("closest: x ≈ 1.4") && run.out.contains("right:   about 0.885"));
}

/// It is true, but the prover lacks the addition theorem for the sine.
#[test]
fn an_undecided_claim_names_the_case() {
    let (status, claim) = judge(
        "forall x in [1, 2], y check if y > x then sin(x)^2 + sin(y)^2 >= sin(x + y)^2/2 else true",
    );
    assert_eq!(status, 3, "{claim}");
    let impasse = &claim["impasse"];
    assert_eq!(impasse["conditions"], json!(["x >= 1", "x <= 2", "y > x"]));
    assert_eq!(impasse["goal"], "sin(x)^2 + sin(y)^2 >= sin(x + y)^2/2");
    let [left, right] = ["left", "right"].map(|side| impasse["closest"][side].as_f64().unwrap());
    assert!(left >= right, "{impasse}");
}
