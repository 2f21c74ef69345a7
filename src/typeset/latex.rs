//! Phrases, tables and cases in LaTeX.

use itertools::Itertools;

use super::cases::Cases;
use super::letters;
use super::phrase::{Phrase, Token, spell_surd};
use super::table::Table;
use crate::Rational;

/// The first line of a fragment that has a [`table`].
pub(crate) const PACKAGES: &str = r"% Written by calibrex. It needs \usepackage{amsmath,booktabs}.";

fn fraction(size: &Rational) -> String {
    match size.to_string().split_once('/') {
        Some((numerator, denominator)) => format!(r"\frac{{{numerator}}}{{{denominator}}}"),
        None => size.to_string(),
    }
}

/// As it is written by hand, such as 2√3/5, if the number is short enough to factor.
fn root(square: &Rational) -> String {
    let denominator = Rational::integer(square.denom());
    let whole = (square * denominator.square()).to_i64().filter(|&whole| whole < 1 << 32);
    let Some(whole) = whole else { return format!(r"\sqrt{{{}}}", fraction(square)) };
    let outside = (2..=whole.isqrt()).rfind(|factor| whole % (factor * factor) == 0).unwrap_or(1);
    let coefficient = Rational::from(outside) / denominator;
    let [above, below] = [coefficient.numer(), coefficient.denom()].map(|part| part.to_string());
    let factor = if above == "1" { "" } else { &above };
    let above = format!(r"{factor}\sqrt{{{}}}", whole / (outside * outside));
    if below == "1" { above } else { format!(r"\frac{{{above}}}{{{below}}}") }
}

fn token_in_math(token: &Token) -> String {
    match token {
        Token::Words(words) => letters::in_math(words),
        Token::Signs(signs) => {
            signs.chars().map(|c| letters::symbol(c).map_or(c.into(), String::from)).collect()
        }
        Token::Name(name) => format!(r"\mathrm{{{name}}}"),
        Token::Exact(value) => spell_surd(value, fraction, root, '-'),
        Token::Decimal(digits) => match digits.split_once('e') {
            Some((digits, exponent)) => format!(r"{digits} \times 10^{{{exponent}}}"),
            None => digits.replace("inf", r"\infty"),
        },
        Token::Exponent(value) => format!("^{{{value}}}"),
        Token::Subscript(name) => format!(r"_{{\mathrm{{{name}}}}}"),
    }
}

/// For math mode.
pub(crate) fn math(phrase: &Phrase) -> String {
    phrase.0.iter().map(token_in_math).collect()
}

/// For text mode.
pub(crate) fn text(phrase: &Phrase) -> String {
    let stretches = phrase.0.iter().chunk_by(|token| matches!(token, Token::Words(_)));
    let written = stretches.into_iter().map(|(is_words, tokens)| {
        let stretch = Phrase(tokens.cloned().collect());
        if is_words {
            letters::in_text(&stretch.to_string())
        } else {
            format!("${}$", math(&stretch))
        }
    });
    let written: String = written.collect();
    // After `\\` or a rule, a bracket or a star would start an option.
    if written.trim_start().starts_with(['[', '*']) { format!("{{}}{written}") } else { written }
}

/// The body of an array. Its rows are further apart where their fractions would touch.
pub(crate) fn rows(cells: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = cells.into_iter().map(|row| row.join(" & ")).collect_vec();
    let has_fractions = rows.iter().any(|row| row.contains(r"\frac"));
    rows.join(if has_fractions { " \\\\[3pt]\n" } else { " \\\\\n" })
}

pub(crate) fn environment(name: &str, columns: Option<&str>, body: &str) -> String {
    let columns = columns.map_or(String::new(), |columns| format!("{{{columns}}}"));
    format!("\\begin{{{name}}}{columns}\n{body}\n\\end{{{name}}}")
}

/// For math mode.
pub(crate) fn cases(cases: &Cases) -> String {
    let row = |[value, condition]: [Phrase; 2]| {
        vec![math(&value), format!(r"\text{{if }} {}", math(&condition))]
    };
    environment("cases", None, &rows(cases.conditions().into_iter().map(row)))
}

/// For text mode, with booktabs.
pub(crate) fn table(table: &Table) -> String {
    let cells = |row: &Vec<Phrase>| row.iter().map(text).collect_vec();
    let heading = cells(&table.heading).join(" & ");
    let rows = rows(table.rows.iter().map(cells));
    let body = format!("\\toprule\n{heading} \\\\\n\\midrule\n{rows} \\\\\n\\bottomrule");
    environment("tabular", Some(&format!("@{{}}{}@{{}}", "l".repeat(table.heading.len()))), &body)
}
