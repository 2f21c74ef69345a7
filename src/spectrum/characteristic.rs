//! The characteristic polynomial, from its residues modulo many primes.

use itertools::Itertools;
use malachite_base::num::arithmetic::traits::ModPow;

use crate::control::poll;
use crate::linalg::IntMatrix;
use crate::number::{Integer, Parts, integer};
use crate::poly::{Modulus, Remainders, moduli};
use crate::{Limit, Result};

const POLYNOMIAL_BITS: Limit =
    Limit::new("side × bits of a matrix whose characteristic polynomial is needed", 1 << 18);
const POLYNOMIAL_STEPS: Limit = Limit::new(
    "side⁴ × bits of a matrix whose characteristic polynomial is needed",
    200_000_000_000,
);

/// Clears what lies below the subdiagonal, by similarity transformations.
fn make_hessenberg(rows: &mut [Vec<u64>], modulus: Modulus) -> Result<()> {
    let prime = modulus.0;
    for next in 1..rows.len() {
        poll()?;
        let col = next - 1;
        let Some(found) = (next..rows.len()).find(|&row| rows[row][col] != 0) else { continue };
        rows.swap(next, found);
        rows.iter_mut().for_each(|row| row.swap(next, found));
        let (upper, lower) = rows.split_at_mut(next + 1);
        let pivot_row = &upper[next][col..];
        let inverse = modulus.quotient(1, pivot_row[0]);
        let factors = lower.iter().map(|row| row[col] * inverse % prime).collect_vec();
        for (row, &factor) in lower.iter_mut().zip(&factors) {
            modulus.subtract_multiple(&mut row[col..], factor, pivot_row);
        }
        for row in rows.iter_mut() {
            let terms = row[next + 1..].iter().zip(&factors).map(|(a, b)| u128::from(a * b));
            row[next] = (row[next] + (terms.sum::<u128>() % u128::from(prime)) as u64) % prime;
        }
    }
    Ok(())
}

/// det(xI − A), by the recurrence on the leading minors of a Hessenberg form (Cohen 1993).
fn modulo(mut rows: Vec<Vec<u64>>, modulus: Modulus) -> Result<Vec<u64>> {
    make_hessenberg(&mut rows, modulus)?;
    let mut minors = vec![vec![1]];
    for col in 0..rows.len() {
        let mut minor = [&[0], &minors[col][..]].concat();
        let mut subdiagonal = 1;
        for row in (0..=col).rev() {
            let factor = subdiagonal * rows[row][col] % modulus.0;
            modulus.subtract_multiple(&mut minor, factor, &minors[row]);
            subdiagonal = subdiagonal * rows[row][row.saturating_sub(1)] % modulus.0;
        }
        minors.push(minor);
    }
    Ok(minors.swap_remove(rows.len()))
}

/// A square root of −1, which exists if the prime is 1 modulo 4.
fn imaginary_unit(Modulus(prime): Modulus) -> Option<u64> {
    let candidates = (2..prime).map(|base| base.mod_pow(prime / 4, prime));
    candidates.take_while(|_| prime % 4 == 1).find(|root| root * root % prime == prime - 1)
}

/// The coefficients of det(xI − A), lowest first. No prime is unlucky, and enough are taken to pass
/// a bound on them. For a complex A, the two square roots of −1 modulo a prime give the residues of
/// the polynomial and of its conjugate.
pub(crate) fn characteristic_terms(matrix: Parts<&IntMatrix>) -> Result<Parts<Vec<Integer>>> {
    let side = matrix.re.rows();
    let bits = matrix.iter().map(|part| part.bits()).max().unwrap_or(0);
    let bits = (bits + u64::from(side.max(1).ilog2()) + 1) as usize;
    POLYNOMIAL_BITS.check_product([side, bits])?;
    POLYNOMIAL_STEPS.check_product([side, side, side, side, bits])?;
    // Each is a sum of principal minors, so by Hadamard's inequality at most Π (1 + ‖row‖).
    let row_bits = |row: usize| {
        let entries = matrix.iter().flat_map(|part| part.row(row)).collect_vec();
        integer::bits(&integer::dot(&entries, &entries)).div_ceil(2) + 1
    };
    let primes = ((0..side).map(row_bits).sum::<u64>() + 1).div_ceil(30) as usize;
    let residues = |part: &IntMatrix, modulus: Modulus| {
        (0..side).map(|row| modulus.residues(&part.row(row))).collect_vec()
    };
    let mut re = Remainders::new(side + 1);
    let Some(imaginary) = matrix.im else {
        for modulus in moduli().take(primes) {
            re.include(modulus, &modulo(residues(matrix.re, modulus), modulus)?);
        }
        return Ok(Parts::real(re.values));
    };
    let mut im = Remainders::new(side + 1);
    let with_unit = moduli().filter_map(|modulus| Some((modulus, imaginary_unit(modulus)?)));
    for (modulus, unit) in with_unit.take(primes) {
        let prime = modulus.0;
        let with = |unit: u64| {
            let mut rows = residues(matrix.re, modulus);
            for (row, other) in rows.iter_mut().zip(residues(imaginary, modulus)) {
                modulus.subtract_multiple(row, prime - unit, &other);
            }
            modulo(rows, modulus)
        };
        let pairs = with(unit)?.into_iter().zip(with(prime - unit)?).collect_vec();
        let sums = pairs.iter().map(|(own, conjugate)| modulus.quotient(own + conjugate, 2));
        re.include(modulus, &sums.collect_vec());
        let differences = pairs.iter().map(|(own, conjugate)| own + prime - conjugate);
        let differences = differences.map(|value| modulus.quotient(value, 2 * unit % prime));
        im.include(modulus, &differences.collect_vec());
    }
    Ok(Parts::complex(re.values, im.values))
}
