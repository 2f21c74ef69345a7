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

/// The exponent, if the magnitude is a power of two.
pub(crate) fn exact_log(value: &Integer) -> Option<u64> {
    value.trailing_zeros().filter(|zeros| zeros + 1 == bits(value))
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

/// The 64 bits of the magnitude that are left lowest when so many are dropped.
#[inline]
pub(crate) fn word_from(value: &Integer, dropped: u64) -> u64 {
    let limbs = value.unsigned_abs_ref().as_limbs_asc();
    let limb = |at: u64| u128::from(limbs.get(at as usize).copied().unwrap_or(0));
    ((limb(dropped / 64) | limb(dropped / 64 + 1) << 64) >> (dropped % 64)) as u64
}

/// Σ `sums[place]` · 2^(`BITS` · place), for `BITS` below 64.
pub(crate) fn from_places<const BITS: u64>(sums: &[i128]) -> Integer {
    let add_place = |total: i128, &sum: &i128| total.checked_mul(1 << BITS)?.checked_add(sum);
    if let Some(narrow) = sums.iter().try_rfold(0, add_place) {
        return narrow.into();
    }
    let mut limbs = Vec::with_capacity(sums.len() * BITS as usize / 64 + 2);
    let mut sums = sums.iter();
    let mut carry = 0_i128;
    // The `held` bits that are not yet in a limb.
    let mut window = 0_u128;
    let mut held = 0;
    while sums.len() > 0 || !matches!(carry, 0 | -1) {
        carry += sums.next().unwrap_or(&0);
        window |= (carry as u128 & ((1 << BITS) - 1)) << held;
        carry >>= BITS;
        held += BITS;
        if held >= 64 {
            limbs.push(window as u64);
            window >>= 64;
            held -= 64;
        }
    }
    limbs.push(window as u64 | (carry as u64) << held);
    Integer::from_owned_twos_complement_limbs_asc(limbs)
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
