//! What a report says, against the papers' closed forms and the library.

use calibrex::calibration::Setting;
use calibrex::io::load_tree;
use calibrex::linalg::dot;
use calibrex::loss::{
    map_loss, sort_scores, tree_bound, tree_loss, tree_max_distance, tree_scores,
};
use calibrex::{Extended, Rational};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Folder, report};
use crate::support::{calibrex, q, shared};

fn number(value: &Value) -> Rational {
    q(value.as_str().unwrap())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn the_zero_one_loss_has_its_closed_form() {
    let report =
        report(&["--loss", "zero_one_loss(3)", "--eps", "2,1/2", "--radius", "2", "--q-max", "3"]);
    assert_eq!(report["scores"], json!({"source": "free", "rows": 3, "columns": 3, "rank": 3}));
    let quadratic = &report["surrogates"][0];
    assert_eq!((&quadratic["consistent"], &quadratic["worst_case"]), (&json!(true), &Value::Null));
    let piece = json!({"start": "0", "end": "1", "coefficients": ["0", "0", "1/12"]});
    assert_eq!(quadratic["curve"], json!({"pieces": [piece], "end": "1"}));
    let values = items(&quadratic["values"]);
    assert_eq!(
        (&values[0]["calibration"], &values[1]["calibration"]),
        (&json!("1/48"), &json!("inf"))
    );
    // Eq. 10, with κ = 1 and d = 3.
    let z = 6.0 * 3_f64.sqrt();
    let expected = 4.0 * (48.0 * (z * z + z)).powi(2);
    assert!((number(&values[0]["sample_complexity"]).to_f64() / expected - 1.0).abs() < 1e-12);
    assert_eq!(report["left_out"], json!([]));
}

#[test]
fn an_inconsistent_setting_shows_what_defeats_it() {
    let report = report(&["--loss", "map_loss(3)", "--scores", "sort_scores(3)"]);
    let (loss, quadratic) = (map_loss(3).unwrap(), &report["surrogates"][0]);
    assert_eq!((&quadratic["consistent"], &quadratic["level"]), (&json!(false), &json!("7/166")));

    let case = &quadratic["worst_case"];
    let [distribution, scores] =
        ["q", "f"].map(|key| items(&case[key]).iter().map(number).collect::<Vec<_>>());
    let index = |item: &Value| item["index"].as_u64().unwrap() as usize;
    for role in [&case["chosen"], &case["better"]] {
        assert_eq!(role["name"], loss.prediction_name(index(role)));
        assert_eq!(Ok(number(&role["risk"])), dot(&loss.row(index(role)), &distribution));
    }
    assert_eq!(number(&case["chosen"]["risk"]) - number(&case["better"]["risk"]), q("7/166"));
    assert_eq!(scores.iter().max(), Some(&scores[index(&case["chosen"])]));
    let named = items(&case["labels"]);
    assert!(named.iter().all(|label| label["name"] == loss.label_name(index(label))));
    assert_eq!(named.iter().map(|label| number(&label["probability"])).sum::<Rational>(), q("1"));

    let setting = Setting::new(loss, &sort_scores(3).unwrap()).unwrap();
    assert_eq!(items(&quadratic["values"]).len(), 5);
    for row in items(&quadratic["values"]) {
        let eps = number(&row["eps"]);
        assert_eq!(
            Extended::from(number(&row["calibration"])),
            setting.curve().unwrap().at(&eps).unwrap()
        );
        assert_eq!(Extended::from(number(&row["bound"])), setting.lower_bound(&eps).unwrap().value);
    }
}

#[test]
fn the_trade_off_on_a_regular_tree_is_equation_14() {
    let report = report(&["--loss", "tree_loss([3, 2, 3], [0.2, 0.3, 0.5])", "--depth", "2"]);
    let (branching, alpha) = ([3, 2, 3], ["0.2", "0.3", "0.5"].map(q));
    let rows = items(&report["trade_off"]);
    assert_eq!(rows.iter().map(|row| &row["blocks"]).collect::<Vec<_>>(), [3, 6, 18]);
    for (row, depth) in rows.iter().zip(1..) {
        let (level, eps) =
            (tree_max_distance(&branching, &alpha, depth).unwrap(), number(&row["eps"]));
        assert_eq!(number(&row["level"]), level);
        let bound = number(&row["weight"]) * (&eps - level / q("2")).square();
        assert_eq!(Ok(bound), tree_bound(&branching, &alpha, depth, &eps));
    }
    assert_eq!(report["surrogates"][0]["level"], rows[1]["level"]);
}

#[test]
fn on_an_uneven_tree_the_weight_is_where_the_bound_leaves_zero() {
    let folder = Folder::with(&[("t.nwk", "((a,(b,(c,d,e))),((f,g),h:3),(((i,j),k),l),m);")]);
    let report = folder.run("analyze --json --loss t.nwk").json();
    let tree = load_tree(folder.0.path().join("t.nwk"), &Default::default()).unwrap().value;
    let loss = tree_loss(&tree).unwrap();
    for (row, depth) in items(&report["trade_off"]).iter().zip_eq(1..=4) {
        let setting = Setting::new(&loss, &tree_scores(&tree, depth).unwrap()).unwrap();
        let mut bounds =
            loss.entries().sorted().dedup().map(|eps| (setting.lower_bound(&eps).unwrap(), eps));
        let (bound, eps) = bounds.find(|(bound, _)| bound.value > Extended::ZERO).unwrap();
        assert_eq!((number(&row["eps"]), number(&row["weight"]).into()), (eps, bound.weight));
    }
}

#[test]
fn surrogates_are_compared_in_one_report_and_one_plot() {
    let folder = Folder::with(&[]);
    let flags = "--surrogate crammer_singer --surrogate lee_lin_wahba,quadratic --plot p.svg";
    let report = folder.run(&format!("analyze --json --loss zero_one_loss(3) {flags}")).json();
    let expected = [("crammer_singer", "1/2"), ("lee_lin_wahba", "0"), ("quadratic", "0")];
    for (section, (name, level)) in items(&report["surrogates"]).iter().zip_eq(expected) {
        assert_eq!([&section["surrogate"], &section["level"]], [name, level]);
        assert_eq!(section["bound_curve"].is_null(), name != "quadratic");
        assert!(folder.read("p.svg").contains(&format!("H(ε), {name}")));
    }
}

#[test]
fn a_surrogate_past_its_limit_leaves_the_rest_of_the_report() {
    let flags = "--loss zero_one_loss(40) --surrogate weston_watkins,quadratic --json";
    let run = Folder::with(&[]).run(&format!("analyze {flags}"));
    assert!(run.status == 2 && run.err.contains("the limit on"), "{run:?}");
    let report = run.json();
    assert_eq!(report["surrogates"][0]["consistent"], Value::Null);
    assert_eq!(report["surrogates"][1]["consistent"], true);
    assert!(report["left_out"][0]["what"].as_str().unwrap().contains("weston_watkins"));
}

#[test]
fn the_conventions_reach_the_setting() {
    // Constant scores pick the first prediction, which here is never worse than the second.
    let level = |flags: &[&str], loss| {
        report(&[&["--loss", loss, "--scores", "[[1], [1]]"], flags].concat())["surrogates"][0]["level"].clone()
    };
    assert_eq!(level(&[], "[[0], [1]]"), "0");
    assert_eq!(level(&["--ties", "worst"], "[[0], [1]]"), "1");
    assert_eq!(level(&[], "[[1], [0]]"), "1");
    assert_eq!(level(&["--baseline", "scores"], "[[1], [0]]"), "0");
}

#[test]
fn names_carry_through_from_files() {
    let run = calibrex(&["analyze", "--loss", "examples/data/animals.nwk", "--depth", "3"]);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    assert!(run.out.contains("its level η = 1/10") && run.out.contains("trade-off"), "{}", run.out);

    let folder = Folder::with(&[("l.csv", ",rain,sun\ngo,2,0\nstay,0,1\n"), ("f.txt", "1\n1\n")]);
    let text = folder.run("analyze --loss l.csv --scores f.txt").out;
    assert!(
        text.contains("P(rain) = 1") && text.contains("pick go (risk 2) over stay (risk 0)"),
        "{text}"
    );
}

#[test]
fn every_reading_option_is_a_flag() {
    let folder = Folder::with(&[
        ("numbered.csv", "0,1\n0.333333,1\n"),
        ("marks.txt", "7\n1 1,234 2\n"),
        ("keyed.json", r#"{"a": [1, 2]}"#),
        ("chain.txt", "a b\nb c\n"),
        ("ids.txt", "9 1\n9 2\n9 3\n9 4\n"),
    ]);
    for (file, flags, shape) in [
        ("numbered.csv", "--header --snap 1e-6", [1, 2]),
        ("numbered.csv", "--header false", [2, 2]),
        ("marks.txt", "--skip 1 --delimiter space --decimal comma --row-names true", [1, 2]),
        ("keyed.json", "--keys columns", [2, 1]),
        ("chain.txt", "--parent second", [1, 1]),
    ] {
        assert_eq!(folder.run(&format!("analyze --loss {file}")).status, 2, "{file}");
        let loss = &folder.run(&format!("analyze --json --loss {file} {flags}")).json()["loss"];
        assert_eq!([&loss["rows"], &loss["columns"]], shape, "{file} {flags}");
    }
    assert!(folder.run("analyze --loss ids.txt").err.contains("--tree"));
    assert_eq!(folder.run("analyze --json --tree ids.txt").json()["loss"]["columns"], 4);
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let folder = Folder::with(&[
        ("negative.csv", "0,2\n-1,0\n"),
        ("l.csv", "a,0,2\nb,3,0\n"),
        ("f.csv", "b,1\na,2\n"),
        ("cycle.txt", "r a\nr b\nc d\nd c\n"),
    ]);
    for (arguments, message) in [
        ("--loss negative.csv", "line 2, column 1: the loss is -1"),
        ("--loss [[0,-1]]", "negative"),
        ("--loss cycle.txt", "cycle"),
        ("--loss missing(1).csv", "missing(1).csv: cannot be read"),
        ("--loss zero_one_los(3)", "zero_one_loss"),
        ("--loss rank([[1]])", "expected a matrix"),
        ("--loss map_loss(20)", "limit"),
        ("--loss l.csv --scores identity(3)", "a row for each prediction"),
        ("--loss l.csv --scores f.csv", "same order"),
        ("--loss l.csv --csv ./l.csv", "overwritten"),
        ("--loss [[0,1]] --surrogate crammer_singer", "square"),
        ("--loss l.csv --depth 1", "for a tree"),
        ("--loss l.csv --eps -1", "positive"),
        ("--loss l.csv --surrogate logistic", "logistic"),
    ] {
        let run = folder.run(&format!("analyze {arguments} --plot out.svg"));
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(message),
            "{arguments}: {run:?}"
        );
        assert!(!folder.0.path().join("out.svg").exists());
    }
}

#[test]
fn running_out_of_time_is_status_3() {
    let run = calibrex(&[
        "analyze",
        "--loss",
        "map_loss(7)",
        "--scores",
        "map_scores(7)",
        "--timeout",
        "1",
    ]);
    assert!(run.status == 3 && run.err.contains("out of time"), "{run:?}");
}

#[test]
#[ignore = "needs the folder of public data"]
fn cifar_100_has_its_trade_off() {
    let path = shared("data/hierarchies/cifar100_edges.tsv");
    let report = report(&["--loss", path.to_str().unwrap()]);
    let rows = json!([
        {"depth": 1, "blocks": 20, "level": "2", "weight": "1/125", "eps": "4"},
        {"depth": 2, "blocks": 100, "level": "0", "weight": "1/400", "eps": "2"},
    ]);
    assert_eq!((&report["trade_off"], &report["left_out"]), (&rows, &json!([])));
}
