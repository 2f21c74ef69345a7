//! Numbers as people and programs spell them: decimal commas, grouped thousands, NaN.

use std::borrow::Cow;

use super::fields::Record;
use super::source::{fault, quoted};
use super::{Decimal, Delimiter, FILE_BITS};
use crate::error::require;
use crate::{Error, Rational, Result};

/// The unbreakable spaces with which spreadsheets group thousands.
const GAPS: [char; 2] = ['\u{a0}', '\u{202f}'];

/// The float that a word such as `NaN`, `-Inf` or R's `NA` stands for.
pub(super) fn non_finite(text: &str) -> Option<f64> {
    let word = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    if is_among(&["inf", "infinity", "∞"]) {
        return Some(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY });
    }
    is_among(&["nan", "nan(ind)", "na", "n/a", "#n/a"]).then_some(f64::NAN)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+', '−']).unwrap_or(text)
}

pub(super) fn is_integer(text: &str) -> bool {
    !unsigned(text).is_empty() && is_digits(unsigned(text))
}

/// Whether the text is digits in groups of three, such as `12,345`.
pub(super) fn is_grouped(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(lead, rest)| {
        (1..=3).contains(&lead.len())
            && !lead.starts_with('0')
            && is_digits(lead)
            && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
    })
}

impl Decimal {
    /// The decimal mark, and the mark that groups thousands.
    fn marks(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    /// Whether the text is a decimal or a fraction with this mark.
    fn spells(self, text: &str) -> bool {
        let (point, grouping) = self.marks();
        text.splitn(2, '/').all(|part| {
            // Fortran writes its exponents with a D.
            let (mantissa, exponent) =
                unsigned(part).split_once(['e', 'E', 'd', 'D']).unwrap_or((unsigned(part), "0"));
            let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
            whole.len() + fraction.len() > 0
                && (is_digits(whole)
                    || GAPS.iter().chain([&grouping]).any(|&mark| is_grouped(whole, mark)))
                && is_digits(fraction)
                && is_integer(exponent)
        })
    }

    /// A number as Rust spells it. Any other text is left as it is, for its error.
    pub(super) fn standardize(self, text: &str) -> Cow<'_, str> {
        let (point, grouping) = self.marks();
        if text.is_ascii() && !text.contains([',', grouping, 'd', 'D']) || !self.spells(text) {
            return text.into();
        }
        let standard = |letter| match letter {
            '−' => '-',
            'd' | 'D' => 'e',
            _ if letter == point => '.',
            _ => letter,
        };
        let is_kept = |letter: &char| *letter != grouping && !GAPS.contains(letter);
        text.chars().filter(is_kept).map(standard).collect::<String>().into()
    }

    /// The mark that these cells use, each given by its record and column.
    pub(super) fn detect<'a>(
        cells: impl Iterator<Item = (&'a Record<'a>, usize)>,
        delimiter: Delimiter,
    ) -> Result<Self> {
        // The first cell that needs a point, that needs a comma, and that reads either way with
        // a point or with a comma in it.
        let [mut point, mut comma, mut either_point, mut either_comma] = [None; 4];
        for cell @ (record, column) in cells {
            let text = record.get(column);
            if text.contains(['.', ',']) {
                let first = match (Self::Point.spells(text), Self::Comma.spells(text)) {
                    (true, false) => &mut point,
                    (false, true) => &mut comma,
                    (true, true) if text.contains('.') => &mut either_point,
                    (true, true) => &mut either_comma,
                    (false, false) => continue,
                };
                first.get_or_insert(cell);
            }
        }
        if let (Some((first, at)), Some((second, column))) = (point, comma) {
            let (with_point, with_comma) = (quoted(first.get(at)), quoted(second.get(column)));
            return Err(fault(
                second.place(column),
                format!(
                    "{with_comma} has a decimal comma, but {with_point} ({}) has a decimal point",
                    first.place(at)
                ),
            ));
        }
        let (mark, doubtful) = match (point, comma) {
            (_, Some(_)) => (Self::Comma, either_point),
            (None, _) if delimiter == Delimiter::Semicolon => {
                (Self::Point, either_comma.or(either_point))
            }
            _ => (Self::Point, either_comma),
        };
        let Some((record, column)) = doubtful else { return Ok(mark) };
        let text = record.get(column);
        Err(fault(
            record.place(column),
            format!(
                "{} may be {} or {}: set the option `decimal` to \"point\" or \"comma\"",
                quoted(text),
                Self::Point.standardize(text),
                Self::Comma.standardize(text)
            ),
        ))
    }
}

/// Whether the text stands where a number does, under either decimal mark.
pub(super) fn is_numeric(text: &str) -> bool {
    Decimal::Point.spells(text) || Decimal::Comma.spells(text) || non_finite(text).is_some()
}

pub(super) fn not_a_number(text: &str) -> Error {
    Error::Invalid(match text {
        "" => "the entry is empty".into(),
        _ if text.contains([' ', '\t', ';']) && text.split([' ', '\t', ';']).all(is_numeric) => {
            format!("{} is not one number: set the option `delimiter`", quoted(text))
        }
        _ => format!("{} is not a number", quoted(text)),
    })
}

/// Reads exact numbers, up to the limit on their total size: `1e99999` is short to write.
#[derive(Default)]
pub(super) struct ExactReader {
    bits: u64,
}

impl ExactReader {
    pub(super) fn read(&mut self, text: &str) -> Result<Rational> {
        require!(non_finite(text).is_none(), "{} is not a finite number", quoted(text));
        let value: Rational = text.parse().map_err(|error| match error {
            Error::Invalid(_) => not_a_number(text),
            _ => error,
        })?;
        self.bits += value.bits();
        FILE_BITS.check(self.bits)?;
        Ok(value)
    }
}
