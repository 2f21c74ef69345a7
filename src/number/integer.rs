//! The big integers that the solvers work on. They stay out of the public API.

use malachite_base::num::arithmetic::traits::{self as malachite, Gcd, Lcm};
use malachite_base::num::basic::traits::{One, Zero};
use malachite_base::num::conversion::traits::SciMantissaAndExponent;
use malachite_base::num::logic::traits::SignificantBits;
pub(crate) use malachite_nz::integer::Integer;
use malachite_nz::natural::Natural;

use super::Rational;
use crate::control::poll_after;
use crate::{Result, limits};

pub(crate) const ZERO: Integer = Integer::ZERO;
pub(crate) const ONE: Integer = Integer::ONE;

/// The bit length of the magnitude.
pub(crate) fn bits(value: &Integer) -> u64 {
    value.unsigned_abs_ref().significant_bits()
}

/// About what an operation on a number this long costs, for [`poll_after`].
pub(crate) fn cost(value: &Integer) -> u64 {
    32 + bits(value)
}

/// The greatest common divisor, which is 0 only if every value is.
pub(crate) fn gcd<'a>(values: impl IntoIterator<Item = &'a Integer>) -> Integer {
    let mut divisor = Natural::ZERO;
    for value in values {
        divisor = divisor.gcd(value.unsigned_abs_ref());
        if divisor == 1_u32 {
            break;
        }
    }
    divisor.into()
}

/// As [`gcd`], but it can be stopped.
pub(crate) fn try_gcd<'a>(values: impl IntoIterator<Item = &'a Integer>) -> Result<Integer> {
    let polled = values.into_iter().map(|value| poll_after(cost(value)).map(|()| value));
    itertools::process_results(polled, |values| gcd(values))
}

pub(crate) fn lcm(a: &Integer, b: &Integer) -> Integer {
    a.unsigned_abs_ref().lcm(b.unsigned_abs_ref()).into()
}

/// The quotient, for a divisor that is known to leave no remainder.
pub(crate) fn div_exact(dividend: &Integer, divisor: &Integer) -> Integer {
    malachite::DivExact::div_exact(dividend, divisor)
}

/// `total += a * b`, without a temporary.
pub(crate) fn add_product(total: &mut Integer, a: &Integer, b: &Integer) {
    malachite::AddMulAssign::add_mul_assign(total, a, b);
}

pub(crate) fn dot(a: &[Integer], b: &[Integer]) -> Integer {
    let mut total = ZERO;
    for (a, b) in itertools::zip_eq(a, b) {
        add_product(&mut total, a, b);
    }
    total
}

/// The numerators of `values` over their least common denominator, and that denominator.
pub(crate) fn clear_denominators(values: &[Rational]) -> Result<(Vec<Integer>, Integer)> {
    let mut common = Natural::ONE;
    for value in values {
        poll_after(16 + common.significant_bits())?;
        let denominator = value.0.denominator_ref();
        if !malachite::DivisibleBy::divisible_by(&common, denominator) {
            common = common.lcm(denominator);
            limits::NUMBER_BITS.check(common.significant_bits())?;
            limits::MATRIX_BITS
                .check_product([values.len(), common.significant_bits() as usize])?;
        }
    }
    let common = Integer::from(common);
    let mut numerators = Vec::with_capacity(values.len());
    for value in values {
        let numerator = value.numer() * div_exact(&common, &value.denom());
        poll_after(cost(&numerator))?;
        numerators.push(numerator);
    }
    Ok((numerators, common))
}

/// `numerator / denominator` to within a few ULPs: a guess, much cheaper than correct rounding.
pub(crate) fn approximate_ratio(numerator: &Integer, denominator: &Integer) -> f64 {
    let split = |value: &Integer| -> (f64, i64) {
        let (mantissa, exponent): (f64, u64) = value.unsigned_abs_ref().sci_mantissa_and_exponent();
        (if *value < 0 { -mantissa } else { mantissa }, exponent as i64)
    };
    if *numerator == 0 {
        return 0.0;
    }
    let ((top, top_exponent), (bottom, bottom_exponent)) = (split(numerator), split(denominator));
    top / bottom * 2_f64.powi((top_exponent - bottom_exponent).clamp(-2000, 2000) as i32)
}
