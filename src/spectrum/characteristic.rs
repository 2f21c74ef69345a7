//! The characteristic polynomial, from its residues modulo many primes.

use itertools::Itertools;

use crate::Result;
use crate::control::poll;
use crate::linalg::IntMatrix;
use crate::number::{Integer, integer};
use crate::poly::{Modulus, Remainders, Univariate, moduli};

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
fn modulo(matrix: &IntMatrix, modulus: Modulus) -> Result<Vec<u64>> {
    let mut rows = (0..matrix.rows()).map(|row| modulus.residues(&matrix.row(row))).collect_vec();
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

/// det(xI − A). No prime is unlucky, and enough are taken to pass a bound on the coefficients.
pub(super) fn characteristic_polynomial(matrix: &IntMatrix) -> Result<Univariate> {
    // Each is a sum of principal minors, so by Hadamard's inequality at most Π (1 + ‖row‖).
    let row_bits = |row: Vec<Integer>| integer::bits(&integer::dot(&row, &row)).div_ceil(2) + 1;
    let bound_bits: u64 = (0..matrix.rows()).map(|row| row_bits(matrix.row(row))).sum();
    let mut terms = Remainders::new(matrix.rows() + 1);
    for modulus in moduli().take((bound_bits + 1).div_ceil(30) as usize) {
        terms.include(modulus, &modulo(matrix, modulus)?);
    }
    Ok(Univariate::new(terms.values))
}
