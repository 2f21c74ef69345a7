//! `load` and `load_tree` in claims.

use std::fs;

use crate::support::calibrex_in;

const FILES: [(&str, &str); 6] = [
    ("gaps.csv", "% off,x\n5,6\n,\n7,8\n"),
    ("numbered.csv", "0,1\n0.333333,1\n"),
    ("marks.txt", "7\n1 1,234\n"),
    ("keyed.json", r#"{"a": [1, 2]}"#),
    ("vector.json", "[1, 2]"),
    ("chain.txt", "a b 2\nb c 3\n"),
];

const CLAIM: &str = r#"claim options
  check load("numbered.csv", header=true, snap=1e-6) == [[1/3, 1]]
  check load("marks.txt", skip=1, delimiter="space", decimal="comma", row_names=true) == [[1.234]]
  check load("keyed.json", keys="columns") == [[1], [2]]
  check load("gaps.csv", comments=false, skip_empty=true) == [[5, 6], [7, 8]]
  check load("vector.json") == [1, 2]
  check tree_loss(load_tree("chain.txt", parent="first")) == [[0]]
"#;

#[test]
fn every_option_is_a_named_argument_and_paths_start_at_the_claim() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("claims");
    fs::create_dir(&folder).unwrap();
    for (name, contents) in FILES.into_iter().chain([("options.claim", CLAIM)]) {
        fs::write(folder.join(name), contents).unwrap();
    }
    let run = calibrex_in(root.path(), &["verify", "claims/options.claim"]);
    assert_eq!(run.status, 0, "{run:?}");

    let run = calibrex_in(&folder, &["eval", r#"load("numbered.csv")"#]);
    assert!(run.status == 2 && run.err.contains("`header`"), "{run:?}");
    let run = calibrex_in(&folder, &["eval", r#"rank(load("numbered.csv", header=false))"#]);
    assert_eq!((run.out.trim(), run.err.as_str()), ("2", ""));
}

#[test]
fn warnings_go_to_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("thirds.csv"), "0.333333,1\n1,3\n").unwrap();
    let run = calibrex_in(folder.path(), &["eval", r#"rank(load("thirds.csv"))"#]);
    assert_eq!((run.status, run.out.trim()), (0, "2"));
    assert!(run.err.contains("thirds.csv: the rank is 2, but 1"), "{run:?}");
}
