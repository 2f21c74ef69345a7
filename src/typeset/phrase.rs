//! Words and mathematics on one line.

use std::fmt;

use crate::Rational;
use crate::number::Surd;

#[derive(Clone)]
pub(crate) enum Token {
    /// Anyone's text. It is never read as markup.
    Words(String),
    /// Our own signs and variables, such as `H(ε) = `.
    Signs(&'static str),
    /// A word that stands for a quantity.
    Name(&'static str),
    Exact(Surd),
    /// Such as `0.25`, `-1.2e-10` or `inf`.
    Decimal(String),
    Exponent(Rational),
    Subscript(&'static str),
}

/// It displays as plain text.
#[derive(Clone, Default)]
pub(crate) struct Phrase(pub(super) Vec<Token>);

/// Joins strings, which are words, with tokens, numbers and other phrases.
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        [$($crate::typeset::Phrase::from($part)),*].into_iter().collect::<$crate::typeset::Phrase>()
    };
}
pub(crate) use phrase;

impl From<Token> for Phrase {
    fn from(token: Token) -> Self {
        Self(vec![token])
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Token::Words(words).into()
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<&Rational> for Phrase {
    fn from(value: &Rational) -> Self {
        Token::Exact(value.clone().into()).into()
    }
}

impl FromIterator<Self> for Phrase {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|token| match token {
            Token::Words(text) | Token::Decimal(text) => f.write_str(text),
            Token::Signs(text) | Token::Name(text) => f.write_str(text),
            Token::Exact(value) => write!(f, "{value}"),
            Token::Exponent(value) => write!(f, "^({value})"),
            Token::Subscript(text) => write!(f, "_{text}"),
        })
    }
}

/// `a`, `a + √c`, `-√c` and so on, given how to write a number that is not negative, and its root.
pub(super) fn spell_surd(
    value: &Surd,
    size: impl Fn(&Rational) -> String,
    root: impl Fn(&Rational) -> String,
    minus: char,
) -> String {
    let (rational, coefficient, radicand) = value.parts();
    let signed =
        |is_negative: bool, size| if is_negative { format!("{minus}{size}") } else { size };
    let first = signed(rational.is_negative(), size(&rational.abs()));
    if coefficient.is_zero() {
        return first;
    }
    let second = root(&(coefficient.square() * radicand));
    match (rational.is_zero(), coefficient.is_negative()) {
        (true, is_negative) => signed(is_negative, second),
        (false, true) => format!("{first} {minus} {second}"),
        (false, false) => format!("{first} + {second}"),
    }
}
