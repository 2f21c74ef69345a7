//! The figures in the manual, computed again by the commands that it gives.

use itertools::Itertools;

use crate::support::calibrex;

fn eval(expression: &str) -> String {
    let run = calibrex(&["eval", expression]);
    assert_eq!(run.status, 0, "{expression}: {run:?}");
    run.out
}

#[test]
fn the_table_of_levels_is_current() {
    let lines = include_str!("../../../docs/families.md").lines();
    let table = lines.skip_while(|line| !line.starts_with("| L | F |"));
    let rows = table
        .take_while(|line| line.starts_with('|'))
        .map(|line| line.trim_matches('|').split('|').map(|cell| cell.trim_matches([' ', '`'])))
        .map(Vec::from_iter)
        .collect_vec();
    assert!(rows.len() > 10);
    for row in &rows[2..] {
        let (loss, scores) = (row[0], row[1]);
        assert_eq!(eval(&format!("rank({loss})")).lines().next(), Some(row[2]), "{loss}");
        for (surrogate, &level) in
            rows[0].iter().zip_eq(row).skip(3).filter(|(_, cell)| **cell != "—")
        {
            let expression = format!("level({loss}, {scores}, surrogate=\"{surrogate}\")");
            assert_eq!(eval(&expression).lines().next(), Some(level), "{expression}");
        }
    }
}

#[test]
fn the_example_of_a_curve_is_current() {
    let page = include_str!("../../../docs/surrogates.md");
    let (expression, rest) =
        page.split_once("$ calibrex eval '").unwrap().1.split_once("'\n").unwrap();
    assert_eq!(eval(expression), rest.split_once("```").unwrap().0);
}
