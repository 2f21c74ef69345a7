//! Keys under which to file fractions: their values at arbitrary points, modulo a prime. A key
//! only says where to look. What is found there is compared exactly.

use num_bigint::BigInt;
use num_traits::Signed;

use super::algebra::{Fraction, Polynomial};

const PRIME: u64 = 4_294_967_279;

/// The same for fractions that are constant multiples of each other.
pub(super) fn fingerprint(value: &Fraction, divisors: &[Polynomial]) -> u64 {
    let ratio = |polynomial| divide(at(polynomial, 1), at(polynomial, 2));
    value
        .below
        .iter()
        .fold(ratio(&value.numerator), |key, &place| divide(key, ratio(&divisors[place])))
}

fn at(polynomial: &Polynomial, point: u64) -> u64 {
    let coordinate = |unknown: &u32| {
        let mixed = (u64::from(*unknown) << 2 | point).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
    };
    // The common denominator is left out, since it is the same at both points.
    let (mut sum, mut common) = (0, 1);
    for (monomial, value) in &polynomial.0 {
        let term = monomial.iter().map(coordinate).fold(residue(value.numer()), times);
        let below = residue(value.denom());
        sum = (times(sum, below) + times(term, common)) % PRIME;
        common = times(common, below);
    }
    sum
}

fn residue(value: &BigInt) -> u64 {
    let size =
        value.iter_u32_digits().rfold(0, |rest, digit| (rest << 32 | u64::from(digit)) % PRIME);
    if value.is_negative() { PRIME - size } else { size }
}

fn times(a: u64, b: u64) -> u64 {
    a * b % PRIME
}

/// By Fermat's little theorem.
fn divide(a: u64, b: u64) -> u64 {
    let step = |power, bit: u32| {
        times(times(power, power), if (PRIME - 2) >> bit & 1 == 1 { b } else { 1 })
    };
    times(a, (0..32).rfold(1, step))
}
