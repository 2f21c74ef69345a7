//! `calibrex audit`.

use std::fs;

use crate::support::{Run, calibrex_in};

pub(super) fn audit(expression: &str, file: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("got"), file).unwrap();
    calibrex_in(folder.path(), &[&["audit", expression, "--got", "got"], options].concat())
}

#[track_caller]
pub(super) fn assert_ends(run: &Run, status: i32, phrase: &str) {
    let text = if status == 2 { &run.err } else { &run.out };
    assert!(run.status == status && text.contains(phrase), "{run:?}");
}

pub(super) fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:<117}\n").as_bytes(), data].concat()
}

#[test]
fn the_tolerance_decides() {
    let sum = "0.30000000000000004\n";
    assert_ends(&audit("3/10", sum, &[]), 0, "0.8 ULPs");
    assert_ends(&audit("3/10", sum, &["--ulps", "0.8"]), 0, "passed");
    assert_ends(&audit("3/10", sum, &["--ulps", "0.79"]), 1, "failed");
    assert_ends(&audit("3/10", sum, &["--rel", "1e-16"]), 1, "1.48e-16 relative");
    assert_ends(&audit("3/10", sum, &["--rel", "1e-16", "--abs", "1e-16"]), 0, " or ");
    assert_ends(&audit("[1, 1e-20]", "1 0", &["--normwise", "1e-15"]), 0, "passed");
    assert_ends(&audit("3/10", sum, &["--ulps", "1", "--rel", "1"]), 2, "cannot be used with");
    assert_ends(&audit("3/10", sum, &["--rel", "-1"]), 2, "must not be negative");
}

#[test]
fn strict_judges_each_entry_alone() {
    let run = |options: &[&str]| audit("[1e20, 0]", "1e20\n-5000\n", options);
    assert_ends(&run(&[]), 0, "passes only on a scale borrowed");
    assert_eq!(run(&["--json"]).json()["borrows_scale"], true);
    assert_ends(&run(&["--strict"]), 1, "entry [1]");
    assert_ends(&run(&["--strict", "--rel", "0.1", "--abs", "5000"]), 0, "passed");
    assert_ends(&run(&["--strict", "--normwise", "1"]), 2, "cannot be used with");
}

#[test]
fn text_has_no_say_in_rows_or_columns_but_all_else_must_fit() {
    for vector in ["0.4,0.2\n", "0.4\n0.2\n", "[0.4, 0.2]"] {
        assert_ends(&audit("solve([[2, 1], [1, 3]], [1, 1])", vector, &[]), 0, "passed");
    }
    assert_ends(&audit("[1, 2, 3, 4]", "1 2\n3 4\n", &[]), 1, "a 2×2 matrix");
    assert_ends(&audit("[1, 2, 3]", "1\n2\n", &[]), 1, "length 2");
    assert_ends(&audit("[1, 2]", "nan\n2\n", &[]), 1, "NaN");
    assert_ends(&audit("cond([[1, 1], [1, 1]])", "inf\n", &[]), 0, "passed");
    assert_ends(&audit("1 == 1", "1\n", &[]), 2, "a number, a vector or a matrix");
}

#[test]
fn single_precision_is_told_by_a_flag_or_by_the_file() {
    assert_ends(&audit("1/3", "0.33333334", &["--f32"]), 0, "(f32)");
    assert_ends(&audit("1/3", "0.3333333432674408", &[]), 1, "fits in f32");
    let third = (1.0_f32 / 3.0).to_le_bytes();
    assert_ends(&audit("[1/3]", npy("<f4", "(1,)", &third), &["--ulps", "0.5"]), 0, "(f32)");
    assert_ends(&audit("[1/3]", npy("<f4", "(1, 1)", &third), &[]), 1, "a 1×1 matrix");
    assert_ends(&audit("0", npy("<f8", "()", &[0; 8]), &["--f32"]), 2, "64 bits");
}

#[test]
fn a_metric_names_the_convention_that_fits() {
    assert_ends(&audit("auc([0, 1, 1], [0.5, 0.9, 0.5])", "1.0", &[]), 1, "ties=\"last\"");
    assert_ends(&audit("auc([0, 1, 1], [0.5, 0.9, 0.5], ties=\"last\")", "1.0", &[]), 0, "passed");
    let undefined = audit("average_precision([0, 0], [1, 2])", "0.0", &[]);
    assert_ends(&undefined, 2, "no item is relevant; it would pass with undefined=\"zero\"");
    assert_ends(&audit("auc([0, 1], [1, 2])", "1.0\n1.0\n", &[]), 1, "is a scalar");
    assert_ends(&audit("auc([0, 2], [1, 2])", "1.0", &[]), 2, "argument `y`");
}

#[test]
fn what_cannot_be_settled_is_undecided() {
    let one = "(sqrt(3) + sqrt(2)) * (sqrt(3) - sqrt(2))";
    assert_ends(&audit(one, "1.0", &["--abs", "0"]), 3, "undecided");
    assert_ends(&audit(one, "1.0", &[]), 0, "passed");
    assert_ends(&audit(one, "1.001", &[]), 1, "failed");
}

#[test]
fn json_gives_the_worst_entry() {
    let report = audit("[[1, 2], [3, 1/3]]", "1,2\n3,0.25\n", &["--json"]).json();
    assert_eq!(report["verdict"], "failed");
    assert_eq!(
        report["worst"],
        serde_json::json!({"index": [1, 1], "got": "0.25", "exact": "1/3"})
    );
    assert_eq!(report["correctly_rounded"], "0.3333333333333333");
    assert_eq!(report["largest_errors"]["relative"], "0.250000");
    let fields: Vec<_> = report.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(
        fields.join(" "),
        "verdict precision tolerance largest_errors worst correctly_rounded \
         matching_conventions borrows_scale report"
    );
    let misshapen = audit("[1, 2, 3]", "1\n2\n", &["--json", "--f32"]).json();
    assert!(misshapen["worst"].is_null() && misshapen["largest_errors"]["ulps"].is_null());
    assert!(misshapen["precision"] == "f32" && misshapen["tolerance"] == "4 ULPs");
}

#[test]
fn the_expected_shape_tells_a_leading_zero_from_a_header() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("x.txt"), "0\n0.5\n0.25\n").unwrap();
    let run =
        |exact| crate::support::calibrex_in(folder.path(), &["audit", exact, "--got", "x.txt"]);
    assert_eq!(run("[0, 1/2, 1/4]").status, 0);
    assert_eq!(run("[0, 1/2, 1/3]").status, 1);
    let doubtful = run("[1/2, 1/4]");
    assert!(doubtful.status == 2 && doubtful.err.contains("`header`"), "{doubtful:?}");
}
