//! Makes `docs/limits.md` from the source, where each limit stands beside the code that it guards.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::path;

const INTRODUCTION: &str = "# Limits

A request past a limit is refused with an error that names it: `Error::Limit` in the library, and exit
status 2 from the command. The limits bound sizes and not time, so give long work a `--timeout`. Those on
steps and on vertices are met only by running. A proof that needs too many splits or too long a search is
`undecided`, and so is a claim about every n that passes a limit on its formulas or at a large n.

Each limit bounds one value, and not all that are held at once. Where the system refuses memory, the command
ends with status 2 as well.

This page is generated from the constants in the source.
";

/// Each heading, and the modules whose limits stand under it.
const SECTIONS: [(&str, &[&str]); 6] = [
    (
        "Numbers, matrices and losses",
        &["limits.rs", "number", "linalg", "optimize", "spectrum", "loss", "formula"],
    ),
    ("The claim language", &["lang", "report"]),
    ("Proofs", &["poly", "prove"]),
    ("Surrogates", &["calibration", "polyhedral", "certificate", "analysis"]),
    ("Files", &["io"]),
    ("Audits and metrics", &["audit", "metric", "engine"]),
];

/// All the source under a path, in a fixed order.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => {
            entries.map(|entry| entry.unwrap().path()).sorted().map(|path| source(&path)).collect()
        }
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// A literal, a shift or the name of a constant, as people write numbers.
fn shown(expression: &str, module: &str) -> String {
    let expression = expression.trim().trim_end_matches(',').trim_end_matches(" as u64");
    if let Some(exponent) = expression.strip_prefix("1 << ") {
        return format!("2<sup>{exponent}</sup>");
    }
    if expression == "i64::MAX" {
        return "2<sup>63</sup> − 1".to_owned();
    }
    if let Ok(number) = expression.replace('_', "").parse::<u64>() {
        let digits = number.to_string().into_bytes();
        return digits.rchunks(3).rev().map(String::from_utf8_lossy).join(",");
    }
    let scope = if expression.contains("check::") { &source(&path("check/src")) } else { module };
    let name = expression.rsplit("::").next().unwrap();
    let definition =
        scope.split_once(&format!("const {name}: ")).unwrap_or_else(|| panic!("{expression}")).1;
    shown(definition.split(['=', ';']).nth(1).unwrap(), scope)
}

fn row(what: &str, most: &str) -> String {
    let what = what.strip_prefix("the ").or(what.strip_prefix("The ")).unwrap_or(what);
    format!("| {}{} | {most} |\n", what[..1].to_uppercase(), what[1..].trim_end_matches('.'))
}

fn table(heading: &str, rows: &str) -> String {
    format!("\n## {heading}\n\n| What | At most |\n|---|---|\n{rows}")
}

pub(super) fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let mut listed = 0;
    for (heading, modules) in SECTIONS {
        let mut rows = String::new();
        for module in modules.iter().map(|module| source(&path("src").join(module))) {
            for call in module.split("Limit::new(").skip(1) {
                let (_, what, rest) = call.splitn(3, '"').collect_tuple().unwrap();
                rows += &row(what, &shown(rest[1..].split(')').next().unwrap(), &module));
                listed += 1;
            }
        }
        page += &table(heading, &rows);
    }
    assert_eq!(
        listed,
        source(&path("src")).matches("Limit::new(").count(),
        "a module has no heading"
    );

    let checker = source(&path("check/src/limits.rs"));
    let rows = checker.lines().tuple_windows().filter_map(|(comment, constant)| {
        let most = constant.strip_prefix("pub const ")?.split(['=', ';']).nth(1)?;
        Some(row(comment.strip_prefix("/// ").unwrap(), &shown(most, &checker)))
    });
    page + &table("The certificate checker", &rows.collect::<String>())
}
