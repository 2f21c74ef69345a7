//! Numbers as a report writes them.

use super::magnitude::ceiling;
use crate::{Extended, Rational, Real};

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

/// Three significant digits, or all those of a small integer.
pub(super) fn brief(value: &Rational) -> String {
    if value.is_integer() && value.bits() < 20 {
        value.to_string()
    } else {
        trimmed(&value.to_decimal(3))
    }
}

pub(super) fn figure(value: &Real) -> String {
    brief(&ceiling(value))
}

pub(super) fn extended_figure(value: Extended<Real>) -> String {
    value.map(|value| figure(&value)).to_string()
}

/// Enough digits to tell any two floats apart, and the fraction if it is short.
pub(super) fn in_full(value: &Real) -> String {
    let decimal = value.to_decimal(20).unwrap_or_else(|_| value.to_string());
    match value.as_rational().filter(|fraction| fraction.bits() <= LONGEST_FRACTION_BITS) {
        Some(integer) if integer.is_integer() => integer.to_string(),
        Some(fraction) => format!("{} ({fraction})", trimmed(&decimal)),
        None => decimal,
    }
}
