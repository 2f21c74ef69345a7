//! Plots of values, PDF files, and what pdflatex makes of the LaTeX.

use std::fs;
use std::path::Path;
use std::process::Command;

use calibrex::engine::Value;
use itertools::Itertools;

use super::{AWKWARD, eval, loss_named, report_naming};
use crate::support::{calibrex, calibrex_in};

const CURVE: &str = "curve(map_loss(3), sort_scores(3))";
const SMOOTH: &str = r#"curve(zero_one_loss(2), identity(2), surrogate="cross_entropy")"#;

/// Checks that the file is vector art with its fonts in it, and returns it as text.
#[track_caller]
fn checked(pdf: &[u8]) -> String {
    let pdf = String::from_utf8_lossy(pdf).into_owned();
    assert!(pdf.starts_with("%PDF-") && pdf.trim_end().ends_with("%%EOF"));
    assert!(!pdf.contains("/Subtype /Image"));
    assert_eq!(
        [pdf.matches("/FontDescriptor\n").count(), pdf.matches("/FontFile2").count()],
        [2, 2]
    );
    pdf
}

/// Whether the map from glyphs back to text has the character.
fn shows(pdf: &str, c: char) -> bool {
    pdf.contains(&format!("> <{:04X}>", c as u32))
}

#[test]
fn curves_are_plotted_and_other_values_are_not() {
    let svg = eval(CURVE).to_svg().unwrap();
    assert!(svg.contains("<polyline") && svg.contains('∞'));
    assert_eq!(eval(SMOOTH).to_svg().unwrap().matches("<circle").count(), 12);
    let pdf = checked(&eval(CURVE).to_pdf().unwrap());
    assert!(shows(&pdf, 'ε') && shows(&pdf, '∞') && !shows(&pdf, 'Z'));
    for error in [eval("[1, 2]").to_svg().unwrap_err(), eval("[1, 2]").to_pdf().unwrap_err()] {
        assert_eq!(error.to_string(), "expected a curve to plot, found a vector of length 2");
    }
}

#[test]
fn a_letter_that_the_font_lacks_is_shown_by_its_code() {
    let pdf = checked(&report_naming("猫 ≤ Ж").to_pdf().unwrap());
    assert!("[U+732B]≤Жη".chars().all(|c| shows(&pdf, c)));
}

#[test]
fn the_commands_write_pdf() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| calibrex_in(folder.path(), &line.split(' ').collect_vec());
    assert_eq!(run("analyze --loss zero_one_loss(2) --plot p.PDF").status, 0);
    let figures = run("figures . --items 3 --pdf").out;
    assert_eq!(figures.lines().filter(|name| name.ends_with(".pdf")).count(), 4);
    for name in figures.lines().chain(["p.PDF"]) {
        checked(&fs::read(folder.path().join(name)).unwrap());
    }
    let refused = run("analyze --loss zero_one_loss(2) --plot p.png");
    assert!(refused.status == 2 && refused.err.contains(".svg or .pdf"), "{refused:?}");
}

fn compile(folder: &Path, body: &str) {
    let preamble = r"\documentclass{article}\usepackage{amsmath,booktabs}\tracinglostchars=3";
    let document = format!("{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n");
    fs::write(folder.join("paper.tex"), document).unwrap();
    let output = Command::new("pdflatex")
        .args(["-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "paper.tex"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
#[ignore = "needs pdflatex"]
fn pdflatex_sets_every_kind_of_value_and_any_name() {
    let every_character = ('\0'..'\u{500}').chain('\u{2000}'..'\u{2300}').chunks(32);
    let names = every_character.into_iter().map(String::from_iter).chain(AWKWARD.map(String::from));
    let names = names.collect_vec();
    let expressions = [
        CURVE,
        SMOOTH,
        "[true, [], inf, exp(1000), complex(exp(1), 1 - sqrt(2))]",
        "identity(12) / 3",
        "worst_case(map_loss(3), sort_scores(3))",
        r#"load_tree("examples/data/animals.nwk")"#,
    ];
    let values = expressions.map(eval).into_iter().chain([loss_named(AWKWARD).into()]);
    let values = values.chain(names.iter().map(|name| Value::from(name.as_str())));
    let formulas = values.map(|value| format!("\\[{}\\]", value.to_latex().unwrap()));
    let reports = names.iter().map(|name| report_naming(name).to_latex().unwrap());
    let commands = [
        "analyze --loss examples/data/triage.csv --compare",
        "analyze --loss examples/data/animals.nwk --depth 2",
        "verify examples/first.claim",
    ];
    let printed =
        commands.map(|line| calibrex(&line.split(' ').chain(["--latex"]).collect_vec()).out);
    assert!(printed.iter().all(|latex| latex.contains(r"\toprule")));
    compile(
        tempfile::tempdir().unwrap().path(),
        &formulas.chain(reports).chain(printed).join("\n\n"),
    );
}
