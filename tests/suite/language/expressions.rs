//! What expressions evaluate to.

use crate::support::{calibrex, shared};

fn assert_values(table: &[(&str, &str)]) {
    for (expression, value) in table {
        let run = calibrex(&["eval", expression]);
        assert_eq!((run.status, run.out.trim_end()), (0, *value), "{expression}: {}", run.err);
    }
}

#[test]
fn operators_bind_as_in_mathematics() {
    assert_values(&[
        ("1 + 2 * 3 - 4", "3"),
        ("1 - 2 - 3", "-4"),
        ("12 / 2 / 3 * 5", "10"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-2", "1/4"),
        ("1/2^2", "1/4"),
        ("-7 % 3", "2"),
        ("1 < 2 <= 2 != 3", "true"),
        ("1 < 3 < 2", "false"),
        ("not 1 == 2 and false or true", "true"),
        ("0..1 + 2", "[0, 1, 2]"),
        ("1 + if false then 1 else 2 * 3", "7"),
        ("false and 1/0 == 1", "false"),
    ]);
}

#[test]
fn curves_and_records_can_be_equal() {
    let free = "fn H(L) = curve(L, identity(rows(L))); const L = zero_one_loss(3);";
    for (comparison, truth) in [
        ("H(L) == bound_curve(L, identity(3))", "true"),
        ("H(L) == H(2 * L)", "false"),
        ("pieces(H(L)) == pieces(H(hcat(L, L)))", "true"),
        ("pieces(H(L)) == pieces(H(zero_one_loss(4)))", "false"),
    ] {
        assert_values(&[(&format!("{free} {comparison}"), truth)]);
    }
}

#[test]
fn literals_are_exact() {
    assert_values(&[
        ("0.1 + 0.2", "3/10"),
        ("1e-3 + .5 + 1_000", "1000501/1000"),
        ("2E+2-1", "199"),
        ("1..3", "[1, 2]"),
        ("(1, (2))", "[1, 2]"),
        (r#""a\"b\c""#, r#""a\"b\\c""#),
    ]);
}

#[test]
fn infinities_and_irrationals_take_part_in_arithmetic() {
    assert_values(&[
        ("[inf + 1, -2 * inf, 1 / inf, inf / -3, min(inf, 3)]", "[inf, -inf, 0, -inf, 3]"),
        ("-inf < 0 < sqrt(2) < inf <= inf", "true"),
        ("(1 + sqrt(2))^2 - 2 * sqrt(2)", "3"),
        ("sqrt(2) + sqrt(3) > 3.146", "true"),
        ("[[sqrt(2), 0], [0, 1]]^2", "[[2, 0], [0, 1]]"),
    ]);
}

#[test]
fn matrices_are_lists_of_rows() {
    assert_values(&[
        ("[[1, 2], [3, 4]] * [1, 1]", "[3, 7]"),
        ("[1, 1] * [[1, 2], [3, 4]]", "[4, 6]"),
        ("[[1, 2], [3, 4]]^-1", "[[-2, 1], [3/2, -1/2]]"),
        ("1 - identity(2) / 2", "[[1/2, 1], [1, 1/2]]"),
        ("[sum(row) for row in map_loss(2)]", "[1/2, 1/2]"),
        ("sum(identity(2) * n for n in 1..=3)", "[[6, 0], [0, 6]]"),
        (
            "let M = [[1, 2, 3], [4, 5, 6]] in [M[1], M[.., 2], M[0, 1..]]",
            "[[4, 5, 6], [3, 6], [2, 3]]",
        ),
        (
            "let M = 1 * [[1, 2], [3, 4]] in [M[1][0], M[..][0], M[[1, 0], 0]]",
            "[3, [1, 2], [3, 1]]",
        ),
        ("cols(transpose(nullspace(identity(2))))", "2"),
    ]);
}

#[test]
fn names_have_lexical_scope() {
    assert_values(&[
        ("let x = 1, y = x + 1 in let x = 5 in x * y", "10"),
        ("const x = 1; fn f(y) = x + y; let x = 10 in f(x)", "11"),
        ("fn rank(x) = 7; rank(identity(2))", "7"),
        ("fn f(a, b) = a - b; f(b=1, a=3)", "2"),
        ("fn even(n) = n == 0 or not even(n - 1); even(900)", "true"),
        ("[i * j for [i, j] in zip(1..3, 3..5) let s = i + j if s > 4]", "[8]"),
        ("let α = 2 in α^2", "4"),
    ]);
}

#[test]
fn symmetries_survive_names_and_functions() {
    // Without them, 5040² pairs are past the limit.
    let program =
        "fn same(L) = let M = [L][0] in M; lower_bound(same(map_loss(7)), sort_scores(7), 0)";
    assert_values(&[(program, "0")]);
}

#[test]
fn a_long_sum_is_not_a_deep_one() {
    assert_values(&[(&vec!["1"; 50_000].join("+"), "50000")]);
}

#[test]
fn long_generators_are_folded_in_order() {
    assert_values(&[
        ("sum(i for i in 0..10_000)", "49995000"),
        ("product([[1, i], [0, 1 - 2 * (i % 2)]] for i in 0..9001)", "[[1, 9000], [0, 1]]"),
    ]);
}

#[test]
fn digits_are_significant_and_correctly_rounded() {
    for (expression, digits, value) in [
        ("2/3", "4", "0.6667"),
        ("-1/8000", "2", "-0.00012"),
        ("sqrt(2)", "30", "1.41421356237309504880168872421"),
        ("[1/3, inf]", "2", "[0.33, inf]"),
    ] {
        assert_eq!(calibrex(&["eval", expression, "--digits", digits]).out.trim_end(), value);
    }
}

#[test]
fn json_keeps_numbers_as_strings() {
    let json = calibrex(&["eval", "--json", "[map_loss(2), 1 < 2, inf]"]).json();
    let rows = [["1/2", "0", "0"], ["0", "1/2", "0"]];
    assert_eq!(json, serde_json::json!({"value": [rows, true, "inf"]}));
}

#[test]
#[ignore = "reads the shared reference values"]
fn reference_values_come_out_exactly() {
    let table = std::fs::read_to_string(shared("reference/values.tsv")).unwrap();
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<_> = lines.map(|line| line.split_once('\t').unwrap()).collect();
    assert!(!rows.is_empty());
    assert_values(&rows);
}
