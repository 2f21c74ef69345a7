//! The manual says what the program does.

mod limits;

use std::fs;
use std::path::{Path, PathBuf};

use crate::language::verify;
use crate::support::calibrex;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn page(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap().replace("\r\n", "\n")
}

fn assert_current(name: &str, generated: &str) {
    if std::env::var_os("CALIBREX_UPDATE").is_some() {
        fs::write(path(name), generated).unwrap();
    }
    assert!(page(name) == generated, "run `CALIBREX_UPDATE=1 cargo test --test suite manual`");
}

fn blocks(names: &[&str], kind: &str) -> Vec<String> {
    let text: String = names.iter().map(|name| page(name)).collect();
    let opening = format!("```{kind}\n");
    let blocks: Vec<_> = text
        .split(&opening)
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect();
    assert!(blocks.len() >= names.len());
    blocks
}

#[test]
fn the_page_of_functions_is_current() {
    assert_current("docs/functions.md", &calibrex(&["functions", "--markdown"]).out);
    assert!(calibrex(&["functions", "lower_bound"]).out.starts_with("lower_bound(L, F, eps, v=…)"));
}

#[test]
fn the_page_of_limits_is_current() {
    assert_current("docs/limits.md", &limits::page());
}

#[test]
fn the_claims_of_the_manual_pass() {
    for block in blocks(
        &[
            "README.md",
            "docs/every-n.md",
            "docs/language.md",
            "docs/lemmas.md",
            "docs/polyhedral.md",
            "docs/polynomials.md",
            "docs/tutorial.md",
        ],
        "claim",
    ) {
        let run = verify(block, &[]);
        assert_eq!(run.status, 0, "{run:?}");
    }
    assert_eq!(blocks(&["docs/tutorial.md"], "claim"), [page("examples/first.claim")]);
}

#[test]
fn the_commands_of_the_manual_print_what_it_shows() {
    for block in blocks(
        &[
            "README.md",
            "docs/tutorial.md",
            "docs/analyze.md",
            "docs/commands.md",
            "docs/latex.md",
            "docs/margin-losses.md",
            "docs/noise.md",
            "docs/polyhedral.md",
            "docs/real-functions.md",
            "docs/special-functions.md",
            "docs/trees.md",
        ],
        "console",
    ) {
        for example in block.split("$ calibrex ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap();
            let quoted = command.split('\'').enumerate();
            let words = quoted.flat_map(|(at, part)| {
                if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            });
            let out = calibrex(&words.collect::<Vec<_>>()).out;
            // An ellipsis stands for anything.
            let mut rest = &out[..];
            for part in shown.split('…').map(|part| part.trim_matches('\n')) {
                rest = rest
                    .split_once(part)
                    .unwrap_or_else(|| panic!("{command}: no {part:?} in {out}"))
                    .1;
            }
            assert!(shown.contains('…') || shown == out, "{command}: {out}");
        }
    }
}

#[test]
fn the_links_of_the_manual_lead_somewhere() {
    let pages = fs::read_dir(path("docs")).unwrap().map(|entry| entry.unwrap().path());
    for file in pages.filter(|file| file.is_file()).chain([path("README.md")]) {
        let text = fs::read_to_string(&file).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            let (name, anchor) = target.split_once('#').unwrap_or((target, ""));
            let linked = if name.is_empty() { file.clone() } else { file.with_file_name(name) };
            assert!(linked.exists(), "{}: {target}", file.display());
            let is_anchor = |heading: &str| {
                let kept =
                    heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
                heading.starts_with('#') && kept.trim().to_lowercase().replace(' ', "-") == anchor
            };
            let has_anchor = || fs::read_to_string(&linked).unwrap().lines().any(is_anchor);
            assert!(anchor.is_empty() || has_anchor(), "{}: {target}", file.display());
        }
        assert!(
            !text.contains("../shared") || file.ends_with("development.md"),
            "{}",
            file.display()
        );
    }
}
