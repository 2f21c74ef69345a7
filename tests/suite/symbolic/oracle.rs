//! Symbolic evaluation against plain evaluation.

use calibrex::claim::{Verdict, parse};

fn verdict(clauses: &str) -> Verdict {
    let report = parse("test", &format!("claim c {clauses}")).and_then(|claims| claims[0].verify());
    report.unwrap_or_else(|error| panic!("{error}")).verdict()
}

/// A variable that is pinned to one value takes the symbolic path to the numeric answer.
#[test]
fn each_symbolic_function_agrees_with_its_numeric_form() {
    let random = "random_matrix(4, 3, seed, low=0) / 9, random_matrix(4, 2, seed)";
    let weighted = "random_matrix(4, 3, seed, low=0) * X, random_matrix(4, 2, seed)";
    for call in [
        "tree_loss([2, 3], [X, 1/3])",
        "tree_bound([3, 2], [1/2, X], 1, 3/4)",
        "tree_bound([3, 2], [1/2, 1/4], 1, X)",
        "tree_mean_distance([2 + 8 * X, 2], [1, X], 0)",
        "tree_bound([3, 2 + 8 * X, 2], [1/5, X, 1/7], 2, 9/10)",
        "tree_bound([3, 3, 2], [1/5, X, 1/7], 1, 2)",
        "det(random_matrix(4, 4, seed) + X)",
        "lstsq(random_matrix(3, 4, seed), [1, X, X^2])",
        &format!("xi({weighted}, 1, 3, X)"),
        &format!("max_xi({random}, X)"),
        &format!("lower_bound({weighted}, 3/2)"),
        &format!("lower_bound({random}, X)"),
        &format!("lower_bound({random}, X, v=2 * X)"),
        &format!("calibration({random}, X, ties=\"worst\")"),
    ] {
        let (symbolic, plain) = (call.replace('X', "x"), call.replace('X', "at"));
        let clauses = format!(
            "for seed in 0..3, at in [0, 1/4, 5/8, 1] forall x in [at, at] check {symbolic} == {plain}"
        );
        assert_eq!(verdict(&clauses), Verdict::Proved, "{call}");
    }
}

fn term(random: &mut fastrand::Rng, depth: u32) -> String {
    let (kind, constant) = (random.u8(..if depth == 0 { 3 } else { 9 }), random.i8(-2..=2));
    let mut part = || term(random, depth - 1);
    match kind {
        0 => "x".into(),
        1 => "y".into(),
        2 => format!("({constant})"),
        3 => format!("({} + {})", part(), part()),
        4 => format!("({} - {})", part(), part()),
        5 => format!("({constant} * {})", part()),
        6 => format!("max({}, {})", part(), part()),
        7 => format!("abs({})", part()),
        _ => format!("(if {} < {} then {} else {constant})", part(), part(), part()),
    }
}

/// Piecewise linear claims are always decided, and a proved one holds on a grid.
#[test]
fn random_claims_are_proved_only_if_true() {
    let (mut random, mut proved) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..200 {
        let relation = ["<", "<=", "!=", ">=", "=="][random.usize(..5)];
        let check = format!("check {} {relation} {}", term(&mut random, 3), term(&mut random, 2));
        match verdict(&format!("forall x in [-1, 2], y in (0, 1] {check}")) {
            Verdict::Proved => {
                let grid = "for i in -12..=24, j in 1..=12 let x = i / 12, y = j / 12";
                assert_eq!(verdict(&format!("{grid} {check}")), Verdict::Verified, "{check}");
                proved += 1;
            }
            other => assert_eq!(other, Verdict::Refuted, "{check}"),
        }
    }
    assert!((20..180).contains(&proved), "{proved}");
}
