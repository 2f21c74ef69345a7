//! Numbers, as every form of the report writes them.

use crate::{Extended, Rational, Real};

/// The digits of a decimal that stands beside an exact value.
pub(super) const DIGITS: usize = 4;

/// A value that is in general irrational, correctly rounded.
pub(super) fn rounded(value: &Extended<Real>) -> String {
    value.finite().map_or_else(|| value.to_string(), |value| decimal(value, 17))
}

/// The number, rounded. If it is too close to a tie to be rounded for sure, its own rough form.
pub(super) fn decimal(value: &Real, digits: usize) -> String {
    value.to_decimal(digits).unwrap_or_else(|_| value.to_string())
}

/// `= 1/3 ≈ 0.3333`, without the part that is too long or says nothing new.
pub(super) fn exact_and_decimal(value: &Rational, room: usize) -> String {
    let exact = value.to_string();
    let rounded = value.to_decimal(DIGITS);
    match (exact.len() <= room, value.is_integer(), rounded.parse().as_ref() == Ok(value)) {
        (true, true, _) => format!("= {exact}"),
        (true, false, true) => format!("= {exact} = {}", value.to_f64()),
        (true, false, false) => format!("= {exact} ≈ {rounded}"),
        (false, ..) => format!("≈ {rounded}"),
    }
}
