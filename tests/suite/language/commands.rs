//! Paths, time limits, streams and the manual.

use std::fs;
use std::process::{Command, Stdio};

use super::verify;
use crate::support::{calibrex, calibrex_in};

const ENDLESS: &str =
    "fn slow(n) = if n == 0 then rank(map_loss(6)) else slow(n - 1) + slow(n - 1)";

#[test]
fn the_built_in_suite_runs_in_any_folder() {
    let run = calibrex_in(tempfile::tempdir().unwrap().path(), &["verify", "--only", "leibniz"]);
    assert!(run.status == 0 && run.out.contains("1 claim: 1 verified"), "{run:?}");
    assert_eq!(calibrex(&["verify", "--only", "no such claim"]).status, 2);
}

#[test]
fn folders_are_searched_in_order() {
    let root = tempfile::tempdir().unwrap();
    for folder in ["a", "empty"] {
        fs::create_dir(root.path().join(folder)).unwrap();
    }
    for (file, name) in
        [("z.claim", "second"), ("b.claim", "first"), ("a/a.claim", "third"), ("c.txt", "never")]
    {
        fs::write(root.path().join(file), format!("claim {name} check true")).unwrap();
    }
    let json = calibrex_in(root.path(), &["verify", "--json", "."]).json();
    let names: Vec<_> =
        json["claims"].as_array().unwrap().iter().map(|claim| &claim["name"]).collect();
    assert_eq!(names, ["first", "second", "third"]);
    for path in ["empty", "missing.claim"] {
        let run = calibrex_in(root.path(), &["verify", "b.claim", path]);
        assert!(run.status == 2 && run.err.contains(path), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn links_lead_to_each_claim_once_and_hidden_files_to_none() {
    let root = tempfile::tempdir().unwrap();
    let link = |target, name| std::os::unix::fs::symlink(target, root.path().join(name)).unwrap();
    for folder in ["a", ".hidden"] {
        fs::create_dir(root.path().join(folder)).unwrap();
        fs::write(root.path().join(folder).join("a.claim"), "claim one check true").unwrap();
    }
    link("..", "a/up");
    link("a", "again");
    link("nowhere", "dangling");
    link("nowhere", ".#lock.claim");
    let run = calibrex_in(root.path(), &["verify", "."]);
    assert!(run.status == 0 && run.out.contains("1 claim: 1 verified"), "{run:?}");
    link("nowhere", "lost.claim");
    let run = calibrex_in(root.path(), &["verify", "."]);
    assert!(run.status == 2 && run.err.contains("lost.claim"), "{run:?}");
}

#[test]
fn running_out_of_time_is_undecided() {
    let run = calibrex(&["eval", &format!("{ENDLESS}; slow(90)"), "--timeout", "0.2"]);
    assert!(run.status == 3 && run.out.is_empty() && run.err.contains("out of time"), "{run:?}");

    let text = format!("{ENDLESS} claim slow check slow(90) > 0 claim quick check true");
    let run = verify(text, &["--json", "--timeout", "2"]);
    let claims = &run.json()["claims"];
    assert_eq!(run.status, 3);
    assert_eq!([&claims[0]["verdict"], &claims[1]["verdict"]], ["undecided", "verified"]);
    assert_eq!(calibrex(&["eval", "1", "--timeout", "0"]).status, 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_calibrex"))
        .args(["eval", "map_loss(6)"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_pipe_gets_no_colour_and_no_progress() {
    let run = verify("claim c check false", &[]);
    assert!(!run.out.contains('\u{1b}') && run.err.is_empty(), "{run:?}");
}
