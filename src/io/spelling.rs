//! Numbers as people and programs spell them: decimal commas, grouped thousands, percentages, NaN.

use std::borrow::Cow;

use super::limits::FILE_BITS;
use super::message::quoted;
use super::options::Decimal;
use crate::error::require;
use crate::number::Parts;
use crate::{Error, Rational, Result};

/// The unbreakable spaces with which spreadsheets group thousands.
const GAPS: [char; 2] = ['\u{a0}', '\u{202f}'];

/// What a spreadsheet writes in a cell whose formula failed.
pub(super) const FAILED_CELLS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// The float that a word such as `NaN`, `-Inf` or R's `NA` stands for.
pub(super) fn non_finite(text: &str) -> Option<f64> {
    let word = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    if is_among(&["inf", "infinity", "∞"]) {
        return Some(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY });
    }
    is_among(&["nan", "nan(ind)", "na", "<na>", "n/a", "#n/a"]).then_some(f64::NAN)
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
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }

    /// Whether the text is a decimal, a fraction or a percentage with this mark.
    pub(super) fn spells(self, text: &str) -> bool {
        let (point, grouping) = self.marks();
        let is_decimal = |text: &str| {
            // Fortran writes its exponents with a D.
            let (mantissa, exponent) =
                unsigned(text).split_once(['e', 'E', 'd', 'D']).unwrap_or((unsigned(text), "0"));
            let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
            whole.len() + fraction.len() > 0
                && (is_digits(whole)
                    || GAPS.iter().chain([&grouping]).any(|&mark| is_grouped(whole, mark)))
                && is_digits(fraction)
                && is_integer(exponent)
        };
        match text.strip_suffix('%') {
            Some(number) => is_decimal(number.trim_end()),
            None => text.splitn(2, '/').all(is_decimal),
        }
    }

    /// A number as Rust spells it. Any other text is left as it is, for its error.
    pub(super) fn standardize(self, text: &str) -> Cow<'_, str> {
        let (point, grouping) = self.marks();
        if text.is_ascii() && !text.contains([',', grouping, 'd', 'D', '%']) || !self.spells(text) {
            return text.into();
        }
        let standard = |letter| match letter {
            '−' => '-',
            'd' | 'D' => 'e',
            _ if letter == point => '.',
            _ => letter,
        };
        let is_kept = |letter: &char| *letter != grouping && !letter.is_whitespace();
        text.chars().filter(is_kept).map(standard).collect::<String>().replace('%', "/100").into()
    }
}

/// Whether the text is a number under either decimal mark, or stands for a missing one.
pub(super) fn is_numeric(text: &str) -> bool {
    Decimal::Point.spells(text)
        || Decimal::Comma.spells(text)
        || non_finite(text).is_some()
        || FAILED_CELLS.contains(&text)
}

/// The parts of a complex number as Python writes it, `(1+2j)` or `2j`, as R does, `1+2i`, or as we
/// do, `complex(1, 2)`. Any other text is one real part.
pub(super) fn parts(text: &str) -> Parts<&str> {
    let is_real = |part: &&str| Decimal::Point.spells(part) || non_finite(part).is_some();
    let parts = split_complex(text).map(|(re, im)| Parts::complex(re.trim(), im.trim()));
    parts.filter(|parts| parts.iter().all(is_real)).unwrap_or(Parts::real(text))
}

fn split_complex(text: &str) -> Option<(&str, &str)> {
    if let Some(arguments) = text.strip_prefix("complex(") {
        return arguments.strip_suffix(')')?.split_once(',');
    }
    let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let sum = bare.strip_suffix(['j', 'i'])?;
    let mut signs = sum.match_indices(['+', '-']).map(|(at, _)| at);
    Some(match signs.find(|&at| at > 0 && !sum[..at].ends_with(['e', 'E'])) {
        // Old versions of NumPy write `1+-2j`.
        Some(at) => (&sum[..at], sum[at..].strip_prefix('+').unwrap_or(&sum[at..])),
        None => ("0", sum),
    })
}

pub(super) fn is_complex(text: &str) -> bool {
    parts(text).is_complex()
}

pub(super) fn is_percent(text: &str) -> bool {
    text.ends_with('%') && is_numeric(text)
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && !is_numeric(text)
}

/// Whether a name may be a number that is not written as one: `$1.50`, `5 kg`, `(1+0j)`,
/// `np.float64(9.0)`, Python's `None`, or the asterisks that Fortran prints on overflow.
pub(super) fn resembles_number(text: &str) -> bool {
    let inner =
        text.strip_suffix(')').and_then(|call| call.split_once('(')).map_or(text, |call| call.1);
    let first = inner.chars().find(|letter| letter.is_alphanumeric());
    // Bins, dates and times are common names.
    let is_label =
        text.starts_with('[') || text.contains(':') || text.matches(['-', '/']).count() > 1;
    let is_marked = first.is_some_and(|first| first.is_ascii_digit()) && !is_label;
    is_name(text) && (is_marked || ["None", "null"].contains(&text) || text.starts_with("***"))
}

/// Whether a column with this name usually identifies the rows, even if it holds numbers.
pub(super) fn is_key(name: &str) -> bool {
    let keys = "#|action|category|class|code|decision|id|idx|index|key|label|name|pred|prediction|row|year";
    let name = name.to_lowercase();
    keys.split('|').any(|key| key == name) || name.ends_with("_id") || name == "unnamed: 0"
}

/// Whether one of the words of a name is in a list, as `parent` is a word of `Parent_ID`.
pub(super) fn has_word(name: &str, list: &str) -> bool {
    let is_listed = |word: &str| list.split(' ').any(|listed| word.eq_ignore_ascii_case(listed));
    name.split(|letter: char| !letter.is_alphabetic()).any(is_listed)
}

pub(super) fn not_a_number(text: &str) -> Error {
    Error::Invalid(match text {
        "" => "the entry is empty".into(),
        _ if text.contains([' ', '\t', ';']) && text.split([' ', '\t', ';']).all(is_numeric) => {
            format!(
                "{} is not one number: set the option `delimiter`, or take out a space that groups thousands",
                quoted(text)
            )
        }
        _ => format!("{} is not a number", quoted(text)),
    })
}

/// Reads exact numbers, and limits their total size, since `1e99999` is short but large.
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
