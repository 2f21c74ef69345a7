//! Numbers as a report writes them.

use super::magnitude::ceiling;
use crate::number::Parts;
use crate::{Extended, Rational, Real};

pub(super) const BRIEF_DIGITS: usize = 3;
/// Enough to tell any two floats apart.
pub(super) const FULL_DIGITS: usize = 20;
/// Longer fractions are shown only as decimals.
const LONGEST_FRACTION_BITS: u64 = 40;

/// A decimal without its trailing zeros.
fn trimmed(decimal: &str) -> String {
    let (digits, exponent) = decimal.split_at(decimal.find('e').unwrap_or(decimal.len()));
    let has_point = digits.contains('.');
    let digits =
        if has_point { digits.trim_end_matches('0').trim_end_matches('.') } else { digits };
    format!("{digits}{exponent}")
}

/// At most so many significant digits, or all those of a small integer.
pub(super) fn short(value: &Rational, digits: usize) -> String {
    if value.is_integer() && value.bits() < 20 {
        value.to_string()
    } else {
        trimmed(&value.to_decimal(digits))
    }
}

pub(super) fn brief(value: &Rational) -> String {
    short(value, BRIEF_DIGITS)
}

/// The fewest digits at which a number reads as larger than a `limit` that it exceeds, if
/// [`FULL_DIGITS`] are enough.
pub(super) fn digits_to_exceed(value: &Real, limit: &Rational) -> Option<usize> {
    let value = ceiling(value);
    (BRIEF_DIGITS..=FULL_DIGITS)
        .find(|&digits| value.to_decimal(digits) != limit.to_decimal(digits))
}

pub(super) fn figure(value: &Real) -> String {
    let bound = ceiling(value);
    // The ceiling of a number that is far out of the range of floats may be far from it.
    match bound.bits() > 4096 {
        true if let Ok(decimal) = value.to_decimal(BRIEF_DIGITS) => trimmed(&decimal),
        _ => brief(&bound),
    }
}

pub(super) fn extended_figure(value: Extended<Real>) -> String {
    value.map(|value| figure(&value)).to_string()
}

/// The number to [`FULL_DIGITS`]. A real one is followed by its fraction, if that is short.
pub(super) fn in_full(number: &Parts<Extended<Real>>) -> String {
    let finite = |value: Real| {
        let decimal = value.to_decimal(FULL_DIGITS).unwrap_or_else(|_| value.to_string());
        match value.as_rational().filter(|fraction| fraction.bits() <= LONGEST_FRACTION_BITS) {
            Some(integer) if integer.is_integer() => integer.to_string(),
            Some(_) if number.is_complex() => trimmed(&decimal),
            Some(fraction) => format!("{} ({fraction})", trimmed(&decimal)),
            None => decimal,
        }
    };
    number.clone().map(|part| part.map(finite).to_string()).joined()
}
