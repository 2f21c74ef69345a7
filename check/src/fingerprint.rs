//! A key that is the same for fractions that are constant multiples of each other: the ratio of
//! their values at two arbitrary points, modulo a prime. It only says where to look. What is found
//! there is compared exactly.

use super::*;

const PRIME: u64 = 4_294_967_279;

pub(super) fn of(value: &Fraction, divisors: &Divisors) -> Checked<u64> {
    let below = value.below.iter().map(|&place| (&divisors.0[place], 1));
    let mut ratio = [1, 1];
    for (part, side) in below.chain([(&value.numerator, 0)]) {
        part.pay(divisors.1)?;
        ratio = [times(ratio[0], at(part, side)), times(ratio[1], at(part, 1 - side))];
    }
    let inverse = (ratio[1] as i64).extended_gcd(&(PRIME as i64)).x;
    Ok(times(ratio[0], inverse.rem_euclid(PRIME as i64) as u64))
}

/// The value, times the denominators of all coefficients.
fn at(polynomial: &Polynomial, point: u64) -> u64 {
    let coordinate = |&unknown: &u32| {
        let mixed = (u64::from(unknown) << 1 | point).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
    };
    let residue = |n: &BigInt| u64::try_from(n.mod_floor(&PRIME.into())).unwrap_or_default();
    let (mut sum, mut common) = (0, 1);
    for (monomial, value) in &polynomial.0 {
        let (above, below) = (residue(value.numer()), residue(value.denom()));
        let term = monomial.iter().map(coordinate).fold(times(above, common), times);
        (sum, common) = ((times(sum, below) + term) % PRIME, times(common, below));
    }
    sum
}

fn times(a: u64, b: u64) -> u64 {
    a * b % PRIME
}
