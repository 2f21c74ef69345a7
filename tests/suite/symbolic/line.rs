//! Inequalities in one variable with exp, log, roots and the circular functions, and on boxes.

use crate::language::judge;

/// Each row's range and its statement in a column, if it has one there.
fn claims(column: usize) -> Vec<String> {
    let rows = include_str!("line.txt").lines().filter(|row| !row.starts_with('#'));
    let claim = |row: &str| {
        let cells = Vec::from_iter(row.split(" | "));
        Some(format!("forall {} check {}", cells[0], cells.get(column)?))
    };
    rows.filter_map(claim).collect()
}

fn verdict(clauses: &str) -> String {
    judge(clauses).1["verdict"].as_str().unwrap_or("none").to_owned()
}

#[test]
fn true_inequalities_are_proved() {
    let mut claims = claims(1);
    assert!(claims.len() > 150);
    claims.retain(|claim| verdict(claim) != "proved");
    assert!(claims.is_empty(), "not proved: {claims:#?}");
}

#[test]
fn slightly_stronger_ones_are_not() {
    let mut claims = claims(2);
    assert!(claims.len() > 150);
    claims.retain(|claim| !["refuted", "undecided"].contains(&verdict(claim).as_str()));
    assert!(claims.is_empty(), "neither refuted nor undecided: {claims:#?}");
}

#[test]
fn a_bound_with_room_is_proved_on_a_box() {
    // The largest value is e + sin 2 = 3.6275…, at the corner (1, 1).
    let claim =
        |bound| format!("forall x in [0, 1], y in [0, x] check exp(x*y) + sin(x + y) < {bound}");
    assert_eq!(verdict(&claim("3.628")), "proved");
    assert_eq!(verdict(&claim("3.627")), "refuted");
}
