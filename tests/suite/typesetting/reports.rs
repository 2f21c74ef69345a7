//! Reports as LaTeX and HTML.

use calibrex::analysis::{Request, analyze};
use itertools::Itertools;

use super::reading::{cases_at, cells, value};
use super::{AWKWARD, eval, report_naming};
use crate::language::verify;
use crate::support::calibrex;

fn analyze_with(flags: &str) -> crate::support::Run {
    let run = calibrex(&["analyze"].into_iter().chain(flags.split(' ')).collect_vec());
    assert_eq!(run.status, 0, "{run:?}");
    run
}

/// The exact number that starts a cell such as `$\frac{1}{3} \approx 0.3333$`.
fn exact(cell: &str) -> String {
    value(cell.trim_matches('$').split(' ').next().unwrap()).to_string()
}

#[test]
fn the_latex_of_a_tree_has_the_trade_off_the_values_and_the_formula() {
    let flags = "--loss examples/data/animals.nwk --depth 2";
    let latex = analyze_with(&format!("{flags} --latex")).out;
    let json = analyze_with(&format!("{flags} --json")).json();
    let depths = cells(&latex, "tabular");
    for (row, known) in depths[1..].iter().zip_eq(json["trade_off"].as_array().unwrap()) {
        assert_eq!(
            [exact(row[2]), exact(row[3])],
            ["level", "weight"].map(|key| known[key].clone())
        );
    }
    let section = latex.split_once(r"its level $\eta = \frac{3}{10} = 0.3$.").unwrap().1;
    let values = json["surrogates"][0]["values"].as_array().unwrap();
    for (row, known) in cells(section, "tabular")[1..].iter().zip_eq(values) {
        assert_eq!(
            [exact(row[0]), exact(row[1])],
            ["eps", "calibration"].map(|key| known[key].clone())
        );
        assert_eq!(cases_at(section, &exact(row[0])).to_string(), known["calibration"]);
        let bound = section.split_once(r"H(\varepsilon) \ge").unwrap().1;
        assert_eq!(cases_at(bound, &exact(row[0])).to_string(), known["bound"]);
    }
}

#[test]
fn the_latex_of_a_comparison_has_each_row_and_the_conditions() {
    let flags = "--loss [[0,4],[1,0]] --compare --margin 1/10";
    let latex = analyze_with(&format!("{flags} --latex")).out;
    let json = analyze_with(&format!("{flags} --json")).json();
    let rows = cells(&latex, "tabular");
    for (row, known) in rows[1..].iter().zip_eq(json["surrogates"].as_array().unwrap()) {
        assert_eq!(row[0].replace(r"\_", "_"), known["surrogate"]);
        assert_eq!(row[4] == "consistent", known["consistent"] == true, "{row:?}");
        assert!(known["level"].is_null() || exact(row[2]) == known["level"], "{row:?}");
    }
    assert!(latex.contains(r"margin $\frac{1}{10}$") && latex.contains("The regret is"), "{latex}");
}

#[test]
fn verdicts_are_a_table() {
    let run = verify("claim a_b\n  check 1 < 2\nclaim c\n  check 2 < 1\n", &["--latex"]);
    assert_eq!(run.status, 1, "{run:?}");
    assert_eq!(
        cells(&run.out, "tabular")[1..],
        [[r"a\_b", "verified", "1 case"], ["c", "refuted", ""]]
    );
}

#[test]
fn names_are_no_commands_in_latex() {
    let shown = [
        r"[1] $\backslash$input\{x\} \$5 or \$6",
        r"*a\&b\#c\%d\_e$\hat{\ }$f$\sim$",
        r"$<$b$>$$|$\texttt{\char34}q\texttt{\char34} -{}- !$\grave{\ }$",
        r"$\varepsilon$ [U+732B] é [U+0105]$\backslash$n",
    ];
    for (name, shown) in AWKWARD.into_iter().zip(shown) {
        let latex = report_naming(name).to_latex().unwrap();
        assert!(latex.matches(shown).count() >= 4 && !latex.contains(name), "{latex}");
    }
}

#[test]
fn names_are_no_markup_in_html() {
    for name in AWKWARD {
        let html = report_naming(name).to_html().unwrap();
        assert!(html.starts_with(r#"<div class="calibrex tex2jax_ignore mathjax_ignore">"#));
        assert!(
            !html.contains("<b>") && !html.contains("a&b") && !html.contains('\u{1}'),
            "{html}"
        );
        let mut texts = html.split(['<', '>']).filter(|text| text.contains(['$', '\\']));
        assert!(texts.all(|text| text.len() == 1), "{html}");
    }
    let html = report_naming("<b>&猫").to_html().unwrap();
    assert!(html.matches("&lt;b&gt;&amp;猫").count() >= 5, "{html}");
}

#[test]
fn the_html_has_every_word_of_the_text_and_the_plots() {
    let tree = eval(r#"load_tree("examples/data/animals.nwk")"#).to_tree().unwrap();
    let mut comparison = Request::new(eval("[[0, 1], [1, 0], [1/3, 1/3]]").to_loss().unwrap());
    comparison.compare = true;
    for request in [Request::for_tree(tree).unwrap().with_depth(2).unwrap(), comparison] {
        let report = analyze(&request).unwrap();
        let html = report.to_html().unwrap();
        let body = html.split_once("</style>").unwrap().1.split_once("<svg").unwrap().0;
        let visible = body.split(['<', '>']).step_by(2).join(" ");
        let words = |text: &str| {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric()).map(String::from);
            words.collect::<std::collections::BTreeSet<_>>()
        };
        // These are set as signs.
        let is_sign = |word: &&String| {
            ["inf", "on", "above"].contains(&word.as_str())
                || word.starts_with(char::is_numeric) && word.contains('e')
        };
        let [text, page] = [words(&report.to_string()), words(&visible)];
        assert_eq!(text.difference(&page).find(|word| !is_sign(word)), None);
        assert!(html.contains("<thead>") && html.matches("<svg").count() >= 2);
    }
}

#[test]
fn a_plot_that_cannot_be_drawn_leaves_the_rest_of_the_html() {
    let request = Request::new(eval("[[0, 1e400], [1, 0]]").to_loss().unwrap());
    let html = analyze(&request).unwrap().to_html().unwrap();
    assert!(html.contains("too large or too small to draw") && html.contains("is consistent"));
}
