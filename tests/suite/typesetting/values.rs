//! The LaTeX of a value says what the value is.

use calibrex::engine::Value;
use calibrex::{Error, Rational};
use itertools::Itertools;

use super::reading::{cases_at, cells, value};
use super::{AWKWARD, eval, loss_named};
use crate::support::{calibrex, q};

#[track_caller]
fn latex(expression: &str) -> String {
    eval(expression).to_latex().unwrap()
}

#[track_caller]
fn rounded(expression: &str, digits: usize) -> String {
    eval(expression).with_digits(digits).unwrap().to_latex().unwrap()
}

#[test]
fn exact_numbers_read_back_as_themselves() {
    let reals = [
        "0",
        "-7",
        "-22/7",
        "10^40/3",
        "-sqrt(8)/3",
        "sqrt(3)/2 - 1/3",
        "1 - sqrt(2)",
        "sqrt(75)",
        "sqrt(2 / 10^10)",
    ];
    let complex = reals.iter().cartesian_product(reals).map(|(a, b)| format!("complex({a}, {b})"));
    let others = ["inf", "-inf", "[1/2, -inf, sqrt(5)]", "[[1], [2, [3/4]]]"];
    for expression in reals.into_iter().chain(others).map(String::from).chain(complex) {
        let latex = latex(&expression);
        assert_eq!(value(&latex).to_string(), eval(&expression).to_string(), "{latex}");
    }
    assert_eq!([latex("complex(1, -1)"), latex("complex(0, 1)")], ["1 - i", "i"]);
    assert_eq!([latex("1 < 2"), latex("[]")], [r"\text{true}", r"\left[\,\right]"]);
}

#[test]
fn a_rounded_number_never_looks_exact() {
    assert_eq!(latex("exp(1)"), r"\approx 2.71828182845905");
    assert_eq!(latex("exp(-1000)"), r"\approx 5.07595889754946 \times 10^{-435}");
    assert_eq!(rounded("sqrt(2)", 4), r"\approx 1.414");
    assert_eq!(rounded("[1/4, 1/3]", 2), r"\approx \left[0.25,\ 0.33\right]");
    assert_eq!(rounded("[1/4, 1/2]", 2), r"\left[0.25,\ 0.50\right]");
    assert_eq!(rounded("complex(1, 1/3)", 2), r"\approx 1.0 + 0.33\,i");
    let curve = rounded("curve(zero_one_loss(3), identity(3))", 3);
    assert!(curve.starts_with(r"\approx \begin{cases}") && curve.contains("0.0833 "), "{curve}");
    let record = rounded("worst_case(zero_one_loss(3), identity(3), 1/2)", 3);
    assert_eq!(cells(&record, "array")[0], [r"\text{value:}", r"\approx 0.0208"]);
}

#[test]
fn a_number_without_proved_digits_is_given_by_its_bounds() {
    let latex = latex("exp(1) * exp(2) - exp(3)");
    let bounds = latex.strip_prefix(r"\text{between }").unwrap().split(r"\text{ and }");
    let signs = bounds.map(|bound| value(bound).to_rational().unwrap().is_positive());
    assert_eq!(signs.collect_vec(), [false, true], "{latex}");
}

#[test]
fn matrices_keep_their_entries_and_names() {
    for (expression, name) in [("identity(10) / 3", "bmatrix"), ("map_scores(5) / 7", "array")] {
        let matrix = eval(expression).to_matrix().unwrap();
        let latex = Value::from(matrix.clone()).to_latex().unwrap();
        let read = |row: Vec<&str>| row.iter().map(|cell| value(cell)).collect_vec();
        let rows = cells(&latex, name).into_iter().map(read).collect_vec();
        assert_eq!(Value::from(rows).to_matrix().unwrap(), matrix);
    }
    let named = Value::from(loss_named(["a", "b", "c", "d"])).to_latex().unwrap();
    let rows = cells(&named, "array");
    assert_eq!(rows[0], ["", r"\text{a}", r"\text{b}", r"\text{c}", r"\text{d}"]);
    assert_eq!(rows[3], [r"\text{c}", "3", "1", "0", "2"]);
}

#[test]
fn the_cases_of_a_curve_agree_with_calibration_at_each_point() {
    for (matrices, options) in [
        ("map_loss(3), sort_scores(3)", ""),
        ("tree_loss([2, 2], [1/2, 1/2]), [[1, 0], [1, 0], [0, 1], [0, 1]]", ""),
        ("zero_one_loss(3), identity(3)", r#", surrogate="crammer_singer""#),
        ("zero_one_loss(2), identity(2)", r#", surrogate="crammer_singer", margin=1/2"#),
        ("[[0]], [[1]]", ""),
    ] {
        let curve = eval(&format!("curve({matrices}{options})"));
        let latex = curve.to_latex().unwrap();
        let pieces = curve.to_curve().unwrap().pieces().to_vec();
        let near = |end: &calibrex::number::Surd| {
            let rounded = || q(&calibrex::Real::from(end.clone()).to_decimal(20).unwrap());
            end.as_rational().cloned().unwrap_or_else(rounded)
        };
        let ends = pieces.iter().map(|piece| near(piece.end())).chain([Rational::ZERO]);
        let points = ends.flat_map(|end| [&end - q("1e-12"), &end + q("1e-12"), end]);
        for eps in points.filter(|eps| !eps.is_negative()) {
            let expected = eval(&format!("calibration({matrices}, {eps}{options})"));
            let found = cases_at(&latex, &eps.to_string());
            assert_eq!(found.to_string(), expected.to_string(), "at {eps} in {latex}");
        }
    }
}

#[test]
fn the_points_of_a_smooth_curve_enclose_its_closed_form() {
    let latex = latex(r#"curve(zero_one_loss(2), identity(2), surrogate="cross_entropy")"#);
    let rows = cells(&latex, "aligned");
    assert_eq!(rows.len(), 4);
    for row in &rows[..3] {
        let eps = value(row[0].strip_prefix('H').unwrap());
        let bounds = value(row[1].strip_prefix(r"\in ").unwrap()).to_list().unwrap();
        let h = format!("((1 + {eps}) * log(1 + {eps}) + (1 - {eps}) * log(1 - {eps})) / 2");
        let holds = eval(&format!("{} < {h} and {h} < {}", bounds[0], bounds[1]));
        assert!(holds.to_bool().unwrap(), "{latex}");
    }
}

#[test]
fn strings_stay_text() {
    let inside = |text: &str| Value::from(text).to_latex().unwrap();
    assert_eq!(inside(r"\x{$_"), r"\text{“}{\backslash}\text{x}\{\$\_\text{”}");
    assert_eq!(inside("a--b"), r"\text{“a-}\text{-b”}");
    assert_eq!(inside("é猫ε\n"), r"\text{“é[U+732B]}{\varepsilon}\text{[U+000A]”}");
    let named = Value::from(loss_named(AWKWARD)).to_latex().unwrap();
    assert!(cells(&named, "array").iter().map(Vec::len).eq([5; 5]), "{named}");
}

#[test]
fn a_large_value_is_refused() {
    let deep = (0..30).fold(Value::from(1), |inner, _| vec![inner].into());
    let long = ["identity(2000)", "[k for k in 0..6000]", "3^1000000", "[10^999 for k in 0..99]"];
    for value in long.map(eval).into_iter().chain([deep]) {
        assert!(matches!(value.to_latex(), Err(Error::Limit(_))));
    }
}

#[test]
fn the_commands_print_latex_or_json_but_not_both() {
    assert_eq!(calibrex(&["eval", "--latex", "-1/3"]).out, "-\\frac{1}{3}\n");
    for line in ["--json eval 1", "eval 1 --json", "analyze --loss [[0]] --json", "verify --json"] {
        let run = calibrex(&line.split(' ').chain(["--latex"]).collect_vec());
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains("--json"), "{run:?}");
    }
}
