//! `calibrex certify` and `calibrex check`.

use std::process::Command;

use super::frozen;
use crate::support::{calibrex, calibrex_in};

const TREE: &str = "tree_loss([2, 2], [1/2, 1/2]), tree_scores([2, 2], 1)";

#[test]
fn each_function_is_certified_with_the_value_that_eval_prints() {
    let folder = tempfile::tempdir().unwrap();
    for call in [
        "rank(map_loss(3))".into(),
        "projector([[1], [2]])".into(),
        "project([[1], [2]], [[1, 0], [3, 1]])".into(),
        format!("lower_bound({TREE}, 3/4)"),
        format!("lower_bound({TREE}, 3/4, v=9/10)"),
        format!("calibration({TREE}, 3/4, ties=\"worst\", baseline=\"scores\")"),
        format!("calibration({TREE}, 2, ties=\"first\", baseline=\"all\")"),
        format!("level({TREE}, ties=\"first\", baseline=\"scores\")"),
    ] {
        let statement =
            format!("{call} = {}", calibrex(&["eval", &call]).out.replace(",\n ", ", "));
        let certified = calibrex_in(folder.path(), &["certify", &call, "-o", "new/a.cert"]);
        let checked = calibrex_in(folder.path(), &["check", "new/a.cert"]);
        assert_eq!((certified.status, &certified.out), (0, &statement), "{certified:?}");
        assert_eq!((checked.status, checked.out), (0, format!("accepted new/a.cert: {statement}")));
    }
}

#[test]
fn the_text_does_not_depend_on_the_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let texts = ["1", "4"].map(|threads| {
        let (call, path) =
            ("calibration(map_loss(5), sort_scores(5), 1/5)", folder.path().join(threads));
        let mut command = Command::new(env!("CARGO_BIN_EXE_calibrex"));
        command.env("RAYON_NUM_THREADS", threads).args(["certify", call, "-o"]).arg(&path);
        assert!(command.output().unwrap().status.success());
        std::fs::read_to_string(path).unwrap()
    });
    assert_eq!(texts[0], texts[1]);
}

#[test]
fn what_has_no_certificate_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for (call, message) in [
        ("rank(identity(2)) + 1", "only a call of one of these"),
        ("det(identity(2))", "only a call of one of these"),
        ("rank(3)", "argument `A`"),
        ("rank(identity(2), 1)", "too many arguments"),
        ("rank(identity(2001))", "entries of a matrix in a certificate"),
        ("calibration(zero_one_loss(2), identity(2), -1)", "must not be negative"),
        (
            "curve(zero_one_loss(2), identity(2), surrogate=\"cross_entropy\")",
            "only the quadratic surrogate and convex piecewise linear ones",
        ),
        (
            "fn ramp(f, y) = min(1, max(0, 1 - f[y])); level(zero_one_loss(2), identity(2), surrogate=ramp)",
            "is not convex",
        ),
        ("curve(zero_one_loss(2), identity(2), margin=1/2)", "no `margin` or `given`"),
        (
            "level(zero_one_loss(2), identity(2), surrogate=\"crammer_singer\", margin=1/2)",
            "no `margin` or `given`",
        ),
        (
            "calibration(zero_one_loss(2), identity(2), -1, surrogate=\"crammer_singer\")",
            "must not be negative",
        ),
    ] {
        let run = calibrex_in(folder.path(), &["certify", call, "-o", "a.cert"]);
        assert!(run.status == 2 && run.err.contains(message), "{call}: {run:?}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn check_reports_on_every_file_and_ends_with_the_worst_status() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("good.cert", frozen("level").replace('\n', "\r\n").as_bytes());
    write("wrong.cert", frozen("level").replace("= 1/2", "= 1/3").as_bytes());
    write("binary", &[0xff, 0, 0x1b]);
    std::fs::create_dir(folder.path().join("empty")).unwrap();
    let check = |arguments: &[&str]| calibrex_in(folder.path(), &[&["check"], arguments].concat());

    let run = check(&["wrong.cert", "good.cert"]);
    assert!(run.status == 1 && run.out.starts_with("accepted good.cert: level("), "{run:?}");
    assert_eq!(run.err, "rejected wrong.cert: line 11: the worst case has the gap 1/2, not 1/3\n");
    let report = check(&[".", "--json"]).json();
    assert_eq!(
        [0, 1].map(|at| report["certificates"][at]["accepted"].as_bool()),
        [Some(true), Some(false)]
    );
    for path in ["binary", "missing.cert", "empty"] {
        assert_eq!(check(&["good.cert", path]).status, 2, "{path}");
    }
}

#[test]
fn a_byte_order_mark_hides_no_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut text = format!("\u{feff}{}", frozen("level"));
    let status = |text: &str| {
        std::fs::write(folder.path().join("a.cert"), text).unwrap();
        calibrex_in(folder.path(), &["check", "a.cert"]).status
    };
    assert_eq!(status(&text), 0);
    text += &" ".repeat(calibrex::check::limits::MAX_BYTES);
    assert_eq!(status(&(text + "more")), 2);
}

#[test]
fn a_certificate_does_not_replace_its_input() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.csv"), "1,2\n3,4\n").unwrap();
    let run = calibrex_in(folder.path(), &["certify", "rank(load(\"a.csv\"))", "-o", "./a.csv"]);
    assert!(run.status == 2 && run.err.contains("overwritten"), "{run:?}");
    assert_eq!(std::fs::read_to_string(folder.path().join("a.csv")).unwrap(), "1,2\n3,4\n");
}
