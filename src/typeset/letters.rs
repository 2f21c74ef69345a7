//! Anyone's text in LaTeX, where it must neither break the build nor run as a command.
//!
//! All of it works with pdflatex and its default fonts. What is written for math mode works in
//! MathJax and KaTeX too, so it has no commands inside `\text`.

use itertools::Itertools;

use crate::text::code_point;

/// From α, and from Α. A capital without a command looks like a Latin one.
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa
    \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";
const CAPITAL_GREEK: &str = r"\mathrm{A} \mathrm{B} \Gamma \Delta \mathrm{E} \mathrm{Z} \mathrm{H}
    \Theta \mathrm{I} \mathrm{K} \Lambda \mathrm{M} \mathrm{N} \Xi \mathrm{O} \Pi \mathrm{P} \Sigma
    \Sigma \mathrm{T} \Upsilon \Phi \mathrm{X} \Psi \Omega";

/// The letters from À to ž that the default fonts cannot build.
const UNBUILT: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";

/// The character itself is a command in some languages of babel.
const QUOTE: &str = r"\text{''}";

/// The command for a character that only math mode has.
pub(super) fn symbol(c: char) -> Option<&'static str> {
    let greek = |names: &'static str, first: char| {
        names.split_whitespace().nth(c as usize - first as usize)
    };
    Some(match c {
        'α'..='ω' => return greek(SMALL_GREEK, 'α'),
        'Α'..='Ρ' | 'Σ'..='Ω' => return greek(CAPITAL_GREEK, 'Α'),
        '\\' => r"\backslash",
        '^' => r"\hat{\ }",
        '`' => r"\grave{\ }",
        '~' => r"\sim",
        '"' => QUOTE,
        '<' => "<",
        '>' => ">",
        '|' => "|",
        '−' => "-",
        '²' => "^2",
        '³' => "^3",
        '°' => r"^\circ",
        'µ' => r"\mu",
        '±' => r"\pm",
        '×' => r"\times",
        '÷' => r"\div",
        '·' => r"\cdot",
        '≈' => r"\approx",
        '≠' => r"\ne",
        '≤' => r"\le",
        '≥' => r"\ge",
        '∈' => r"\in",
        '∞' => r"\infty",
        '→' => r"\to",
        '…' => r"\ldots",
        _ => return None,
    })
}

enum Run {
    /// Characters that stand for themselves in text mode, with no ligature but those of letters.
    Plain(String),
    /// A character that a backslash escapes, in either mode.
    Escaped(char),
    Symbol(&'static str),
}

fn runs(text: &str) -> impl Iterator<Item = Run> {
    let run = |c: char| match (c, symbol(c)) {
        (_, Some(command)) => Run::Symbol(command),
        ('{' | '}' | '$' | '&' | '#' | '%' | '_', _) => Run::Escaped(c),
        (' '..='~' | 'À'..='ž' | '–' | '—' | '‘' | '’' | '“' | '”', _) if !UNBUILT.contains(c) => {
            Run::Plain(c.into())
        }
        _ => Run::Plain(code_point(c)),
    };
    // TeX would make one sign of `--`, `''` or `!‘`, and one space of two.
    let would_merge = |before: &str, after: &str| {
        [&[' '][..], &[','], &['-', '–'], &['\'', '’']]
            .iter()
            .any(|alike| before.ends_with(*alike) && after.starts_with(*alike))
            || (before.ends_with(['!', '?', '‘']) && after.starts_with('‘'))
    };
    text.chars().map(run).coalesce(move |before, after| match (before, after) {
        (Run::Plain(before), Run::Plain(after)) if !would_merge(&before, &after) => {
            Ok(Run::Plain(before + &after))
        }
        apart => Err(apart),
    })
}

/// For text mode.
pub(super) fn in_text(text: &str) -> String {
    let mut follows_plain = false;
    let written = runs(text).map(|run| {
        let needs_gap = std::mem::replace(&mut follows_plain, matches!(run, Run::Plain(_)));
        match run {
            Run::Plain(plain) if needs_gap => format!("{{}}{plain}"),
            Run::Plain(plain) => plain,
            Run::Escaped(c) => format!(r"\{c}"),
            Run::Symbol(QUOTE) => r"\texttt{\char34}".into(),
            Run::Symbol(command) => format!("${command}$"),
        }
    });
    written.collect()
}

/// For math mode.
pub(super) fn in_math(text: &str) -> String {
    let written = runs(text).map(|run| match run {
        Run::Plain(plain) => format!(r"\text{{{plain}}}"),
        Run::Escaped(c) => format!(r"\{c}"),
        Run::Symbol(command) => format!("{{{command}}}"),
    });
    written.collect()
}
