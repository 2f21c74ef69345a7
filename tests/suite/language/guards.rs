//! Inputs that must not yield a false verdict, a forged report or an abort.

use std::fs;

use super::{judge, verify};
use crate::support::{calibrex, calibrex_in};

#[test]
fn theorem_3_with_one_prediction_is_the_same_on_symbols() {
    for (clauses, verdict) in [
        ("forall e >= 0 check lower_bound([[1]], [[1]], e, v=1) == inf", "refuted"),
        ("forall x >= 0 check lower_bound([[x]], [[1]], 0) > 1", "refuted"),
        ("check lower_bound([[1]], [[1]], 0, v=1) == 0", "verified"),
        ("forall x >= 0, e > 0 check lower_bound([[x]], [[1]], e) == inf", "proved"),
        ("forall x assume x^2 == 2 check lower_bound([[x^2]], [[1]], 0) == 0", "proved"),
    ] {
        let claim = judge(clauses).1;
        assert_eq!(claim["verdict"], verdict, "{clauses}");
        assert!(claim["floats"].is_null() || claim["floats"]["worst_error"] == 0.0, "{claim}");
    }
}

#[test]
fn symbols_make_no_function_accept_more() {
    for check in ["project([[1]], [[x, inf]]) == [[x, inf]]", "det([[x, 0], [0, inf]]) > 0"] {
        let (status, claim) = judge(&format!("forall x > 0 check {check}"));
        assert_eq!((status, &claim["verdict"]), (2, &"error".into()), "{check}");
    }
}

#[test]
fn a_fractional_branching_has_a_plain_value() {
    assert_eq!(calibrex(&["eval", "tree_mean_distance([5/2], [1], 0)"]).out, "3/5\n");
}

#[test]
fn no_text_of_a_file_reaches_the_terminal_as_a_command() {
    let text = "claim a \"\u{1b}[1A\u{1b}[2K proved\u{7}\u{9b}2J\u{202e}\" check 1 == 2
        claim b source \"s\u{1b}[2J\" expect refuted check \"\u{1b}[2J\" == \"b\"
        claim c check load(\"\u{1b}[2Jnope\") == 1 # \u{9b}2J";
    let folder = tempfile::tempdir().unwrap();
    let name = if cfg!(unix) { "a\n  proved\u{1b}[2J.claim" } else { "a.claim" };
    fs::write(folder.path().join(name), text).unwrap();
    let is_command = |c: char| c != '\n' && (c.is_control() || c == '\u{202e}');
    for options in [&[][..], &["--json"]] {
        let run = calibrex_in(folder.path(), &[&["verify", "."], options].concat());
        assert!(!run.out.contains(is_command) && !run.err.contains(is_command), "{run:?}");
        assert!(run.out.contains("\\u001b[1A") && !run.out.contains("\n  proved"), "{run:?}");
    }
    let usage = calibrex(&["verify", "--\u{9b}2J\u{1b}[2J"]);
    assert!(usage.status == 2 && !usage.err.contains(is_command), "{usage:?}");
    let title = verify(text, &["--json"]).json()["claims"][0]["title"].take();
    assert_eq!(title, "\u{1b}[1A\u{1b}[2K proved\u{7}\u{9b}2J\u{202e}");

    let engine = calibrex::Engine::new();
    let shown = engine.verify(&engine.read(folder.path()).unwrap()).to_string();
    assert!(!shown.contains(is_command), "{shown}");
}

#[test]
fn the_exports_of_a_claim_that_has_changed_are_removed() {
    let root = tempfile::tempdir().unwrap();
    let run = |text: &str, options: &[&str]| {
        fs::write(root.path().join("t.claim"), text).unwrap();
        calibrex_in(root.path(), &[&["verify", "t.claim"], options].concat());
        let names =
            fs::read_dir(root.path().join("out")).unwrap().map(|entry| entry.unwrap().file_name());
        itertools::sorted(names.map(|name| name.into_string().unwrap())).collect::<Vec<_>>()
    };
    let both = ["--smt", "out", "--certificates", "out"];
    let holds = "claim c forall x check x^2 >= 1 - rank([[1]])";
    assert_eq!(
        run(holds, &both),
        [
            "t.c.0001.cert",
            "t.c.0001.smt2",
            "t.c.proved.cert",
            "t.c.proved.smt2",
            "t.c.value-001.cert"
        ]
    );
    fs::write(root.path().join("out/t.c.mine.cert"), "").unwrap();
    fs::write(root.path().join("out/t.c-2.0001.smt2"), "").unwrap();
    assert_eq!(run(holds, &both[..2]).len(), 6);
    assert_eq!(
        run("claim c forall x check x^2 > 0", &both[..2]),
        ["t.c.mine.cert", "t.c.refuted.smt2"]
    );
    assert_eq!(run(holds, &both[..2]), ["t.c.0001.smt2", "t.c.mine.cert", "t.c.proved.smt2"]);
}

#[test]
fn the_scale_of_a_loss_does_not_upset_the_cross_check() {
    for scale in ["100000", "1e12", "1e-9"] {
        let (status, claim) = judge(&format!(
            "let c = {scale}, L = c * map_loss(3), F = sort_scores(3)
             check calibration(c * zero_one_loss(2), identity(2), c / 2) == c^2 / 32
             check level(L, F) == c * 7/166 and level(L, identity(6)) == 0
             check calibration(L, F, c / 100) == 0 and calibration(L, F, 2 * c) == inf
             check lower_bound(L, F, c / 4) > 0 and max_xi(L, map_scores(3), 1) == 0"
        ));
        let floats = &claim["floats"];
        assert!(status == 0 && floats["values"] == 7, "{claim}");
        assert!(floats["worst_error"].as_f64() <= floats["tolerance"].as_f64(), "{claim}");
    }
}

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    let huge = "2^(2^22)";
    for expression in [
        "random_distribution(10^12, 1)".to_owned(),
        format!("let x = sqrt(2) * {huge} in len([x * i for i in 1..10^5])"),
        format!("let x = {huge} in len([x * identity(2) for i in 1..10^5])"),
        format!("let t = regular_tree([2], [{huge}]) in len([t for i in 1..10^5])"),
        "let t = regular_tree([100, 100], [1, 1]) in len([t for i in 1..10^5])".to_owned(),
        format!("tuples([{huge}], 10^7)"),
    ] {
        let run = calibrex(&["eval", &expression]);
        assert!(run.status == 2 && run.err.contains("too large"), "{expression}: {run:?}");
    }
    for shape in ["10^9, 0", "10^9, 10^9", "10^9"] {
        let (status, claim) = judge(&format!("forall x[{shape}] check true"));
        assert!(
            status == 2 && claim["error"]["message"].as_str().unwrap().contains("too large"),
            "{claim}"
        );
    }
    assert_eq!(judge("forall x[10^7, 0] check rows(x) == 10^7").1["verdict"], "proved");
}

#[test]
fn an_error_in_a_long_line_has_its_own_column() {
    let run = verify(format!("claim c check {}1/0 == 1", "1 + ".repeat(2000)), &[]);
    assert!(run.err.contains("test.claim:1:8015") && run.err.len() < 3000, "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_time_limit_covers_a_blocked_read_and_a_blocked_write() {
    use std::process::{Command, Stdio};
    for arguments in [["verify", "/dev/stdin"], ["eval", "identity(1000)"]] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_calibrex"));
        command.args(arguments).args(["--timeout", "0.2"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _held_open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_an_error() {
    let expression = "let a = identity(14000), b = identity(14001), c = identity(14002) in 1";
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            "ulimit -v 3000000; exec \"$0\" eval \"$1\"",
            env!("CARGO_BIN_EXE_calibrex"),
            expression,
        ])
        .env("RAYON_NUM_THREADS", "2")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2) && output.stderr.ends_with(b"not enough memory\n"),
        "{output:?}"
    );
}
