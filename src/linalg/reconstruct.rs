//! Rational reconstruction: the short fractions that have given residues (Wang 1981).

use malachite_base::num::arithmetic::traits::{DivMod, Mod};

use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

/// Bits of the modulus left unused, so that a residue with no short fraction rarely yields one.
const MARGIN_BITS: u64 = 16;

/// Fractions congruent to `residues`, as numerators and one denominator, if short ones exist.
/// They are a guess: the caller confirms them.
pub(super) fn fractions<'a>(
    residues: impl Iterator<Item = &'a Integer>,
    modulus: &Integer,
) -> Result<Option<(Vec<Integer>, Integer)>> {
    let Some(usable_bits) = integer::bits(modulus).checked_sub(MARGIN_BITS) else {
        return Ok(None);
    };
    let bits = usable_bits / 2;
    let mut denominator = integer::ONE;
    let mut numerators: Vec<Integer> = Vec::new();
    for residue in residues {
        poll_after(integer::cost(modulus))?;
        // Most entries share the denominator found so far, and then this is their numerator.
        let scaled = (residue * &denominator).mod_op(modulus);
        let negative = &scaled - modulus;
        if integer::bits(&negative) <= bits {
            numerators.push(negative);
            continue;
        }
        let (numerator, factor) = euclid_until(modulus.clone(), scaled, bits)?;
        if factor != 1 {
            denominator *= &factor;
            if integer::bits(&denominator) > bits {
                return Ok(None);
            }
            for earlier in &mut numerators {
                poll_after(bits)?;
                *earlier *= &factor;
            }
        }
        numerators.push(numerator);
    }
    Ok(Some((numerators, denominator)))
}

/// The first remainder of at most `bits` bits in Euclid's algorithm, with its cofactor: a pair
/// (n, d) with n ≡ d · `residue`.
fn euclid_until(modulus: Integer, residue: Integer, bits: u64) -> Result<(Integer, Integer)> {
    let mut remainders = [modulus, residue];
    let mut cofactors = [integer::ZERO, integer::ONE];
    while integer::bits(&remainders[1]) > bits {
        poll_after(bits)?;
        let far_from_the_end = integer::bits(&remainders[1]) > bits + 128;
        match far_from_the_end.then(|| lehmer_steps(&remainders)).flatten() {
            Some(steps) => {
                let apply = |[x, y]: &[Integer; 2]| {
                    steps.map(|[a, b]| {
                        let mut total = x * Integer::from(a);
                        integer::add_product(&mut total, y, &b.into());
                        total
                    })
                };
                (remainders, cofactors) = (apply(&remainders), apply(&cofactors));
            }
            None => {
                let (quotient, remainder) = (&remainders[0]).div_mod(&remainders[1]);
                remainders[0] = remainder;
                let [earlier, later] = &mut cofactors;
                integer::add_product(earlier, &-quotient, later);
                remainders.swap(0, 1);
                cofactors.swap(0, 1);
            }
        }
    }
    let ([_, numerator], [_, denominator]) = (remainders, cofactors);
    Ok((numerator, denominator))
}

/// The product of the Euclidean steps that the leading bits determine (Lehmer 1938).
fn lehmer_steps([larger, smaller]: &[Integer; 2]) -> Option<[[i64; 2]; 2]> {
    let shift = integer::bits(larger).saturating_sub(61);
    let leading = |value: &Integer| i64::try_from(&(value >> shift)).ok();
    let (mut x, mut y) = (leading(larger)?, leading(smaller)?);
    let [[mut a, mut b], [mut c, mut d]] = [[1_i64, 0], [0, 1]];
    while y + c > 0 && y + d > 0 && (x + a) / (y + c) == (x + b) / (y + d) {
        let quotient = (x + a) / (y + c);
        (a, c) = (c, a - quotient * c);
        (b, d) = (d, b - quotient * d);
        (x, y) = (y, x - quotient * y);
    }
    (b != 0).then_some([[a, b], [c, d]])
}
