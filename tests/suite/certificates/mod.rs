//! Certificates: the checker's conditions, its resistance to damage, the writer and the commands.

mod commands;
mod conditions;
mod curves;
mod enclosures;
mod independence;
mod mutation;
mod specification;
mod theorems;
mod writer;

use std::path::{Path, PathBuf};

use calibrex::claim::{self, Verdict};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files with this extension in a folder of the repository, in order.
fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths =
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|e| e == extension)));
    assert!(!paths.is_empty(), "nothing in {folder}");
    paths.sort();
    paths
}

/// A certificate of the frozen set.
fn frozen(name: &str) -> String {
    let path = root().join(format!("tests/suite/certificates/version-1/{name}.cert"));
    std::fs::read_to_string(path).unwrap()
}

/// Claims have no such word.
fn without_implies(formula: &str) -> String {
    match formula.split_once(" implies ") {
        Some((premise, conclusion)) => format!("not ({premise}) or ({conclusion})"),
        None => formula.to_owned(),
    }
}

/// Has the solvers confirm a statement of the checker: a value exactly, a formula on a grid.
fn confirm(statement: &str) {
    let text = match statement.strip_prefix("for all ").and_then(|rest| rest.split_once(": ")) {
        None => format!("claim c check {}", statement.replace(" = ", " == ")),
        Some((groups, formula)) => {
            let loops = groups.split(" and ").flat_map(|group| {
                let (kind, names) = group.split_once(' ').unwrap();
                let grid = if kind == "real" { "[n / 6 for n in -18..=18]" } else { "-6..=12" };
                names.split(", ").map(move |name| format!("for {name} in {grid}\n"))
            });
            format!("claim c {} check {}", String::from_iter(loops), without_implies(formula))
        }
    };
    let report = claim::parse("statement", &text).and_then(|claims| claims[0].verify());
    let report = report.unwrap_or_else(|error| panic!("{statement}: {error}"));
    assert_eq!(report.verdict(), Verdict::Verified, "{statement}");
}
