//! Numbers and names, as the report writes them.

use crate::calibration::Link;
use crate::number::Surd;
use crate::typeset::Token::{Decimal, Exact, Signs};
use crate::typeset::{Phrase, phrase};
use crate::{Extended, Rational, Real};

/// The digits of a decimal that stands beside an exact value.
pub(super) const DIGITS: usize = 4;
/// The longest exact number in a table or a formula.
pub(super) const ROOM: usize = 21;

/// A value that is in general irrational, correctly rounded.
pub(super) fn rounded(value: &Extended<Real>) -> String {
    value.finite().map_or_else(|| value.to_string(), |value| digits_of(value, 17).to_string())
}

/// The number, rounded. If it is too close to a tie to be rounded for sure, its own rough form.
pub(super) fn digits_of(value: &Real, digits: usize) -> Phrase {
    value.to_decimal(digits).map_or_else(|_| value.to_string().into(), |text| Decimal(text).into())
}

/// `1/3 ≈ 0.3333`, without the part that is too long or says nothing new.
fn with_decimal(value: &Rational, room: usize) -> Phrase {
    let rounded = value.to_decimal(DIGITS);
    let fits = value.to_string().len() <= room;
    match (fits, value.is_integer(), rounded.parse().as_ref() == Ok(value)) {
        (true, true, _) => value.into(),
        (true, false, true) => phrase![value, Signs(" = "), Decimal(value.to_f64().to_string())],
        (true, false, false) => phrase![value, Signs(" ≈ "), Decimal(rounded)],
        (false, ..) => phrase![Signs("≈ "), Decimal(rounded)],
    }
}

/// The same as the rest of an equation: `= 1/3 ≈ 0.3333`.
pub(super) fn exact_and_decimal(value: &Rational, room: usize) -> Phrase {
    let equals = if value.to_string().len() <= room { "= " } else { "" };
    phrase![Signs(equals), with_decimal(value, room)]
}

pub(super) fn short(value: impl Into<Surd>) -> Phrase {
    let value: Surd = value.into();
    match value.to_string().len() <= ROOM {
        true => Exact(value).into(),
        false => phrase![Signs("≈"), digits_of(&value.into(), DIGITS + 2)],
    }
}

pub(super) fn cell(value: &Extended) -> Phrase {
    value
        .finite()
        .map_or_else(|| Decimal(value.to_string()).into(), |value| with_decimal(value, ROOM))
}

/// A name that cannot break the line, or drive the terminal.
pub(super) fn plain(name: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    name.chars().map(escape).collect()
}

pub(super) fn link_in_words(link: &Link) -> String {
    match link {
        Link::Argmax => "argmax".into(),
        Link::Bayes => "Bayes decoding".into(),
        Link::Function(_) => format!("the link {link}"),
    }
}
