//! What is proved, and above all what is not.

use crate::language::{judge, verify};
use crate::support::q;

pub(super) fn assert_verdicts(status: i32, verdict: &str, table: &[&str]) {
    for clauses in table {
        let (found, claim) = judge(clauses);
        assert_eq!(
            (found, claim["verdict"].as_str()),
            (status, Some(verdict)),
            "{clauses}: {claim}"
        );
    }
}

#[test]
fn true_claims_are_proved() {
    assert_verdicts(
        0,
        "proved",
        &[
            "forall x, y check (x + y)^2 == x^2 + 2*x*y + y^2",
            "forall x > 0 check x + 1/x >= 2",
            "forall x, y check abs(x + y) <= abs(x) + abs(y)",
            "forall x, y check max(x, y) + min(x, y) == x + y",
            "forall x check x == 0 or x / x == 1",
            "forall x check if x > 0 then x^-1 > 0 else x <= 0",
            "forall x[3] let s = sort(x) check s[0] <= s[1] <= s[2] == x[argmax(x)]",
            "forall q[3] >= 0 assume sum(q) == 1 check norm_sq(q) <= 1 and max(q) >= 1/3",
            "forall x in [0, 1], y in [x, 1] for n in 1..4 check x^n <= y^n",
            "forall x in (1 - sqrt(2), 1 + sqrt(2)) check (x - 1)^2 < 2",
            "forall x in [0, inf) where x > 1 check x^2 > x",
            "forall x assume x^2 == 2 check x^4 == 4",
            "forall A[2, 2], B[2, 2] check det(A * B) == det(A) * det(B)",
            "forall x[6] let F = sort_scores(3) check project(F, project(F, x)) == project(F, x)",
            "forall b[2] check [[2, 1], [1, 3]] * solve([[2, 1], [1, 3]], b) == b",
            "forall v >= 0 check xi(zero_one_loss(3), identity(3), 0, 1, v) == abs(v - 1)",
        ],
    );
}

#[test]
fn claims_that_fail_on_a_thin_set_are_refuted() {
    let tree = "[2, 3], alpha, 1";
    assert_verdicts(1, "refuted", &[
        "forall x in [-1, 1] check x * x > 0",
        "forall x check (x - 1/3)^2 >= 1/10^30",
        "forall x in [0, 1] check x < 1",
        "forall x, y check (x - y)^2 + y^2 > 0",
        "forall x check x^2 != 2",
        "forall x in [0, 1] for n in 1..5 check n * x != 3 + 1e-30",
        "forall eps in [0, 1 + 1e-30] check calibration(zero_one_loss(3), identity(3), eps) < inf",
        &format!(
            "forall alpha[2] > 0, eps > 0 let L = tree_loss([2, 3], alpha)
             check (1 + 1e-30) * tree_bound({tree}, eps) <= lower_bound(L, tree_scores([2, 3], 1), eps)"
        ),
        "let alpha = [1/2, 1/2] forall eps in [0, 1]
         check (1 + 1e-30) * tree_bound([2, 2], alpha, 1, eps)
           <= calibration(tree_loss([2, 2], alpha), tree_scores([2, 2], 1), eps)",
        "forall d[2] >= 1, alpha[2] > 0 check tree_max_distance(d, alpha, 0) / 2 <= tree_mean_distance(d, alpha, 0)",
    ]);
}

#[test]
fn a_counterexample_that_is_not_found_still_prevents_a_proof() {
    let (status, claim) = judge("forall x, y check (x - y)^2 + (y - 1/7)^2 > 0");
    assert!(matches!(status, 1 | 3), "{claim}");
}

#[test]
fn a_counterexample_is_a_point_with_both_sides() {
    let (_, claim) = judge("for n in 1..3 forall x > 0 check (x - 1/3)^2 >= (n - 1) / 10^30");
    let found = &claim["counterexample"];
    let number = |json: &serde_json::Value| q(json.as_str().unwrap());
    assert_eq!(found["case"]["n"], "2");
    assert_eq!((number(&found["case"]["x"]) - q("1/3")).square(), number(&found["left"]));
    assert!(number(&found["left"]) < number(&found["right"]));
}

#[test]
fn what_is_undefined_somewhere_is_an_error_there() {
    for (clauses, cause) in [
        ("forall x in [-1, 1] check x / x == 1", "at x = 0"),
        ("forall x check x / x == 1 or x == 0", "at x = 0"),
        ("forall x assume 1 / x > 0 check x >= 0", "at x = 0"),
        ("forall x let unused = 1 / (3*x - 1) check true", "at x = 1/3"),
        ("forall x check 0 * (x - 5)^-2 == 0", "at x = 5"),
        ("forall x check 1 / (x^2 - 2) != 0", "the root of x^2 - 2"),
        (
            "forall alpha[1] check tree_max_distance([2], alpha, 0) == alpha[0]",
            "must not be negative",
        ),
        (
            "forall eps check calibration(zero_one_loss(2), identity(2), eps) >= 0",
            "must not be negative",
        ),
        ("forall w check xi([[0, w], [1, 0]], identity(2), 0, 1, 1) == 0", "must not be negative"),
        ("forall b[2] check solve([[1], [1]], b) == solve([[1], [1]], b)", "no solution"),
    ] {
        let run = verify(format!("claim c {clauses}"), &[]);
        assert!(run.status == 2 && run.err.contains(cause), "{clauses}: {run:?}");
    }
}

#[test]
fn empty_assumptions_are_an_error() {
    assert_verdicts(
        2,
        "error",
        &[
            "forall x in [1, 0] check false",
            "forall x > 0, y > 0 assume x + y < 0 check false",
            "forall x assume x^2 < 0 check true",
            "forall x in [0, 1] for n in 0..3 assume x >= n check true",
            "for n in 0..3 forall x in (n, 2] check true",
            "forall x where x != x check false",
            "forall x check all(x > i for i in 0..0)",
            "expect refuted forall x > 1 assume x < 1 check false",
        ],
    );
}

#[test]
fn sampling_refutes_and_never_proves() {
    assert_verdicts(
        3,
        "undecided",
        &[
            "forall x check erf(x) < 1",
            "forall x check floor(x) <= x",
            "forall x check cols(nullspace([[x - 1/12345, 0], [0, 1]])) == 0",
        ],
    );
    assert_verdicts(1, "refuted", &["forall x >= 0 check sqrt(x) <= x"]);
}

#[test]
fn a_case_counts_once_however_it_is_split() {
    let (status, claim) = judge("forall x let size = abs(x) for n in 0..3 check n * size >= 0");
    assert_eq!((status, claim["cases"].as_u64()), (0, Some(3)));
}
