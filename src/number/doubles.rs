//! The exponents of doubles.

/// 2^`exponent`, for the exponent of a normal double.
#[inline]
pub(crate) const fn power_of_two(exponent: i64) -> f64 {
    assert!(-1022 <= exponent && exponent <= 1023);
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// ⌊log₂ |`value`|⌋ of a normal double, and −1023 for a smaller one.
#[inline]
pub(crate) fn exponent_of(value: f64) -> i64 {
    (value.abs().to_bits() >> 52) as i64 - 1023
}

/// `value` · 2^`exponent`, for an exponent within ±2044. It is exact, but for overflow and underflow.
#[inline]
pub(crate) fn scaled(value: f64, exponent: i64) -> f64 {
    value * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2)
}
