//! From text to tokens. Line breaks mean nothing, except that they end comments.

use super::diagnostic::{Diagnostic, Located};
use super::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Text,
    /// A keyword or a punctuation mark.
    Fixed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) span: Span,
}

/// No word may be added: it would break the files that use it as a name.
const KEYWORDS: [&str; 19] = [
    "and", "assume", "check", "claim", "const", "else", "false", "fn", "for", "forall", "if", "in",
    "inf", "let", "not", "or", "then", "true", "where",
];

/// Longer marks come before their prefixes.
const MARKS: [&str; 23] = [
    "..=", "..", "==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", ",", ";", ".", ":",
];

/// What people type out of habit or paste from a paper, and what they mean.
const HABITS: [(&str, &str); 18] = [
    ("**", "^"),
    ("...", "..="),
    ("&&", "and"),
    ("||", "or"),
    ("//", "#"),
    ("=<", "<="),
    ("=>", ">="),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("·", "*"),
    ("@", "*"),
    ("∞", "inf"),
    ("“", "\""),
    ("'", "\""),
];

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_name_part(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Takes in any letters that follow, so that `2x` is refused as a whole.
fn number_length(text: &str) -> usize {
    let mut length = run_length(text, is_name_part);
    loop {
        let (taken, rest) = text.split_at(length);
        let signs_exponent = taken.ends_with(['e', 'E']) && rest.starts_with(['+', '-']);
        if !((rest.starts_with('.') || signs_exponent) && starts_with_digit(&rest[1..])) {
            return length;
        }
        length += 1 + run_length(&rest[1..], is_name_part);
    }
}

/// The length with both quotes; `None` if the line ends first.
fn text_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    loop {
        match characters.next()? {
            (at, '"') => return Some(at + 1),
            (_, '\\') => _ = characters.next(),
            _ => {}
        }
    }
}

/// What a quoted token spells. A backslash is itself, except before a quote or a backslash.
pub(super) fn unquote(token: &str) -> String {
    let mut characters = token[1..token.len() - 1].chars().peekable();
    let mut text = String::new();
    while let Some(c) = characters.next() {
        text.push(characters.next_if(|next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    text
}

/// The kind and the length of the token that starts with `first`, at byte `start`.
fn measure(rest: &str, first: char, start: usize) -> Located<(Kind, usize)> {
    let refuse = |length: usize, message: String| {
        Diagnostic::invalid(Span { start, end: start + length }, message)
    };
    if first.is_ascii_digit() || rest.strip_prefix('.').is_some_and(starts_with_digit) {
        Ok((Kind::Number, number_length(rest)))
    } else if is_name_part(first) {
        let length = run_length(rest, is_name_part);
        Ok((if KEYWORDS.contains(&&rest[..length]) { Kind::Fixed } else { Kind::Name }, length))
    } else if first == '"' {
        let unclosed = || refuse(1, "this string does not end on its line".into());
        Ok((Kind::Text, text_length(rest).ok_or_else(unclosed)?))
    } else if let Some((typed, meant)) = HABITS.iter().find(|(typed, _)| rest.starts_with(typed)) {
        Err(refuse(typed.len(), format!("unexpected `{typed}`"))
            .with_help(format!("did you mean `{meant}`?")))
    } else if let Some(mark) = MARKS.iter().find(|&mark| rest.starts_with(mark)) {
        Ok((Kind::Fixed, mark.len()))
    } else {
        Err(refuse(first.len_utf8(), format!("unexpected character {first:?}")))
    }
}

/// Every token, and then [`Kind::End`].
pub(super) fn tokenize(text: &str) -> Located<Vec<Token<'_>>> {
    let (mut tokens, mut start) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if first.is_whitespace() || first == '\u{feff}' {
            start += first.len_utf8();
        } else if first == '#' {
            start += run_length(rest, |c| c != '\n');
        } else {
            crate::control::poll()?;
            let (kind, length) = measure(rest, first, start)?;
            let span = Span { start, end: start + length };
            tokens.push(Token { kind, text: &rest[..length], span });
            start = span.end;
        }
    }
    let end = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, text: "", span: Span { start: end, end } });
    Ok(tokens)
}
