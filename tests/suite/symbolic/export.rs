//! `verify --smt` and `verify --certificates`.

use std::fs;
use std::path::Path;

use crate::support::calibrex_in;

const CLAIMS: &str = "
    claim holds forall x > 0, y check x + 1/x >= 2 and max(y, -y) >= 0
    claim fails forall x check x^2 > 0
    claim fails_as_expected expect refuted forall x check x > 0
";

fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn obligations_are_written_for_other_checkers() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("t.claim"), CLAIMS).unwrap();
    let run =
        calibrex_in(root.path(), &["verify", "t.claim", "--smt", "smt", "--certificates", "out"]);
    assert_eq!(run.status, 1, "{run:?}");

    let scripts = files_in(&root.path().join("smt"));
    assert_eq!(scripts[..2], ["t.fails.refuted.smt2", "t.holds.0001.smt2"]);
    let script = fs::read_to_string(root.path().join("smt").join(&scripts[1])).unwrap();
    assert!(script.starts_with("; claim holds: proved\n") && script.ends_with("(check-sat)\n"));

    let certificates = files_in(&root.path().join("out"));
    assert_eq!(certificates.len(), scripts.len() - 1);
    let arguments: Vec<&str> =
        ["check"].into_iter().chain(certificates.iter().map(String::as_str)).collect();
    let run = calibrex_in(&root.path().join("out"), &arguments);
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn computed_values_get_certificates() {
    let root = tempfile::tempdir().unwrap();
    let text = "claim c for _ in 0..2 let L = map_loss(3) check level(L, sort_scores(3)) < rank(L)";
    fs::write(root.path().join("t.claim"), text).unwrap();
    assert_eq!(calibrex_in(root.path(), &["verify", "t.claim", "--certificates", "out"]).status, 0);
    assert_eq!(files_in(&root.path().join("out")), ["t.c.value-001.cert", "t.c.value-002.cert"]);
    let run = calibrex_in(root.path(), &["check", "out"]);
    assert!(run.status == 0 && run.out.contains("= 7/166") && run.out.contains("= 5"), "{run:?}");
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("t.claim"), CLAIMS).unwrap();
    let run = calibrex_in(root.path(), &["verify", "t.claim", "--smt", "t.claim"]);
    assert!(run.status == 2 && run.err.contains("cannot write"), "{run:?}");
}

#[test]
fn a_certificate_states_the_whole_claim() {
    let root = tempfile::tempdir().unwrap();
    let text = "
        fn loss(a) = if a > 1 then 0 else log(1 + exp(-a))
        claim c
          for k in [1, 2]
          forall a <= 0, b
          assume b >= k
          check b * loss(a) >= log(2) and abs(a) >= 0";
    fs::write(root.path().join("t.claim"), text).unwrap();
    assert_eq!(calibrex_in(root.path(), &["verify", "t.claim", "--certificates", "out"]).status, 0);
    assert_eq!(files_in(&root.path().join("out")), ["t.c.proved.cert"]);
    let certificate = fs::read_to_string(root.path().join("out/t.c.proved.cert")).unwrap();
    let statement = |k| {
        format!(
            "for all real a, b: (a <= 0 and b >= {k}) implies \
            (a <= 1 and b * log(1 + exp(-a)) >= log(2) and abs(a) >= 0)"
        )
    };
    let check = calibrex::check::check;
    assert_eq!(check(&certificate).unwrap(), [1, 2].map(statement).join("\n"));
    assert!(check(&certificate.replace("(>= b 1)", "(>= b 1/2)")).is_err());
}

#[test]
fn each_case_is_printed_on_a_line_with_its_greek_letters_named() {
    let root = tempfile::tempdir().unwrap();
    fs::write(
        root.path().join("t.claim"),
        "claim c for i in 1..3 forall λ > i, Δ check λ + Δ^2 > 0",
    )
    .unwrap();
    assert_eq!(calibrex_in(root.path(), &["verify", "t.claim", "--certificates", "."]).status, 0);
    let line = |i| {
        format!(
            "accepted t.c.proved.cert: for all real lambda, Delta: \
            lambda > {i} implies lambda + Delta^2 > 0\n"
        )
    };
    assert_eq!(calibrex_in(root.path(), &["check", "t.c.proved.cert"]).out, line(1) + &line(2));
}

#[test]
fn an_identity_is_left_for_the_checker_to_multiply_out() {
    let root = tempfile::tempdir().unwrap();
    let identity = "2 * ((x + y)^2 - x^2 - 2 * x * y - y^2) == 0";
    fs::write(root.path().join("t.claim"), format!("claim c forall x, y check {identity}"))
        .unwrap();
    assert_eq!(calibrex_in(root.path(), &["verify", "t.claim", "--certificates", "."]).status, 0);
    let certificate = fs::read_to_string(root.path().join("t.c.proved.cert")).unwrap();
    assert_eq!(
        calibrex::check::check(&certificate).unwrap(),
        format!("for all real x, y: {identity}")
    );
}

#[test]
fn the_brackets_in_a_name_must_match() {
    let with = |name| {
        calibrex::check::check(&format!(
            "calibrex-certificate 2 theorem 0 ({name}) (= {name} {name}) done end"
        ))
    };
    assert!(with("x[0][1]_").is_ok());
    assert!(["x[i", "j]", "x]["].into_iter().all(|name| with(name).is_err()));
}
