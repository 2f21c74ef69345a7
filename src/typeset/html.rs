//! Phrases, tables and cases in HTML. They need no script, and read well without their style.

use super::cases::Cases;
use super::phrase::{Phrase, Token, spell_surd};
use super::table::Table;
use crate::Rational;
use crate::text::printable;

/// Puts each `$` and `\` in an element of its own. MathJax and KaTeX look for a formula's two
/// delimiters within one stretch of text, so they then find none.
pub(crate) fn isolate_delimiters(markup: &str, element: &str) -> String {
    let isolated = |c| format!("<{element}>{c}</{element}>");
    markup.replace('$', &isolated('$')).replace('\\', &isolated('\\'))
}

fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    let escaped = entities
        .iter()
        .fold(printable(text).into_owned(), |text, (c, name)| text.replace(*c, name));
    isolate_delimiters(&escaped, "span")
}

/// The style sheet hides the slash, and draws a bar in its place.
fn stacked(size: &Rational) -> String {
    match size.to_string().split_once('/') {
        Some((above, below)) => format!(
            r#"<span class="fraction"><span>{above}</span><span>/</span><span>{below}</span></span>"#
        ),
        None => size.to_string(),
    }
}

fn with_fractions(phrase: &Phrase, fraction: fn(&Rational) -> String) -> String {
    let token = |token: &Token| match token {
        Token::Words(words) => escape(words),
        Token::Signs(signs) => escape(&signs.replace('-', "−")),
        Token::Name(name) => escape(name),
        Token::Exact(value) => spell_surd(value, fraction, |c| format!("√({})", fraction(c)), '−'),
        Token::Decimal(digits) => match digits.replace('-', "−").split_once('e') {
            Some((digits, exponent)) => format!("{digits} × 10<sup>{exponent}</sup>"),
            None => digits.replace('-', "−").replace("inf", "∞"),
        },
        Token::Exponent(value) => format!("<sup>{value}</sup>"),
        Token::Subscript(name) => format!("<sub>{name}</sub>"),
    };
    phrase.0.iter().map(token).collect()
}

pub(crate) fn text(phrase: &Phrase) -> String {
    with_fractions(phrase, Rational::to_string)
}

pub(crate) fn table(table: &Table) -> String {
    let row = |element: &str, cells: &[Phrase]| {
        let cells = cells.iter().map(|cell| format!("<{element}>{}</{element}>", text(cell)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!(
        "<table>\n<thead>{}</thead>\n<tbody>\n{rows}</tbody>\n</table>",
        row("th", &table.heading)
    )
}

pub(crate) fn cases(cases: &Cases) -> String {
    let row = |cells: [Phrase; 2]| {
        let [value, condition] = cells.map(|cell| with_fractions(&cell, stacked));
        format!("<tr><td>{value}</td><td>if {condition}</td></tr>\n")
    };
    format!("<table>\n{}</table>", cases.conditions().into_iter().map(row).collect::<String>())
}
