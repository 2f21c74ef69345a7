//! Polynomials that are put together from their residues modulo many primes.

use itertools::Itertools;
use malachite_base::num::arithmetic::traits::{Mod, ModInverse};
use malachite_base::num::factorization::traits::IsPrime;

use super::polynomial::Monic;
use crate::linalg::IntMatrix;
use crate::number::{Integer, integer};

/// A prime below 2³¹, so that a product of residues plus a residue fits in a word.
#[derive(Clone, Copy)]
struct Modulus(u64);

fn moduli() -> impl Iterator<Item = Modulus> {
    (1_u32 << 30..1 << 31).rev().filter(IsPrime::is_prime).map(|prime| Modulus(prime.into()))
}

impl Modulus {
    fn residue(self, value: &Integer) -> u64 {
        u64::try_from(&value.mod_op(Integer::from(self.0))).expect("a residue fits in a word")
    }

    fn residues(self, values: &[Integer]) -> Vec<u64> {
        values.iter().map(|value| self.residue(value)).collect()
    }

    fn quotient(self, dividend: u64, divisor: u64) -> u64 {
        dividend * divisor.mod_inverse(self.0).expect("a non-zero residue has an inverse") % self.0
    }

    /// `target -= factor * source`, on as many entries as `source` has.
    fn subtract_multiple(self, target: &mut [u64], factor: u64, source: &[u64]) {
        for (entry, other) in target[..source.len()].iter_mut().zip(source) {
            *entry = (*entry + (self.0 - factor) * other) % self.0;
        }
    }

    /// Clears what lies below the subdiagonal, by similarity transformations.
    fn make_hessenberg(self, rows: &mut [Vec<u64>]) {
        for next in 1..rows.len() {
            let col = next - 1;
            let Some(found) = (next..rows.len()).find(|&row| rows[row][col] != 0) else { continue };
            rows.swap(next, found);
            rows.iter_mut().for_each(|row| row.swap(next, found));
            let (upper, lower) = rows.split_at_mut(next + 1);
            let pivot_row = &upper[next][col..];
            let inverse = self.quotient(1, pivot_row[0]);
            let factors = lower.iter().map(|row| row[col] * inverse % self.0).collect_vec();
            for (row, &factor) in lower.iter_mut().zip(&factors) {
                self.subtract_multiple(&mut row[col..], factor, pivot_row);
            }
            for row in rows.iter_mut() {
                let terms = row[next + 1..].iter().zip(&factors).map(|(a, b)| u128::from(a * b));
                row[next] =
                    (row[next] + (terms.sum::<u128>() % u128::from(self.0)) as u64) % self.0;
            }
        }
    }

    /// det(xI − A), by the recurrence on the leading minors of a Hessenberg form (Cohen 1993).
    fn characteristic_polynomial(self, matrix: &IntMatrix) -> Vec<u64> {
        let mut rows = (0..matrix.rows()).map(|row| self.residues(&matrix.row(row))).collect_vec();
        self.make_hessenberg(&mut rows);
        let mut minors = vec![vec![1]];
        for col in 0..rows.len() {
            let mut minor = [&[0], &minors[col][..]].concat();
            let mut subdiagonal = 1;
            for row in (0..=col).rev() {
                let factor = subdiagonal * rows[row][col] % self.0;
                self.subtract_multiple(&mut minor, factor, &minors[row]);
                subdiagonal = subdiagonal * rows[row][row.saturating_sub(1)] % self.0;
            }
            minors.push(minor);
        }
        minors.swap_remove(rows.len())
    }

    /// The monic greatest common divisor, for an `a` whose leading coefficient is not zero.
    fn gcd(self, mut a: Vec<u64>, mut b: Vec<u64>) -> Vec<u64> {
        while let Some(degree) = b.iter().rposition(|&term| term != 0) {
            b.truncate(degree + 1);
            for top in (degree..a.len()).rev() {
                let factor = self.quotient(a[top], b[degree]);
                self.subtract_multiple(&mut a[top - degree..], factor, &b);
            }
            std::mem::swap(&mut a, &mut b);
        }
        a.iter().map(|&term| self.quotient(term, a[a.len() - 1])).collect()
    }
}

/// The integers of least magnitude that have the residues seen so far.
struct Remainders {
    values: Vec<Integer>,
    product: Integer,
}

impl Remainders {
    fn new(count: usize) -> Self {
        Self { values: vec![integer::ZERO; count], product: integer::ONE }
    }

    /// Takes in the residues for one more prime, and tells whether any value changed.
    fn include(&mut self, modulus: Modulus, residues: &[u64]) -> bool {
        let (prime, product) = (modulus.0, modulus.residue(&self.product));
        let mut changed = false;
        for (value, residue) in self.values.iter_mut().zip_eq(residues) {
            let digit = modulus.quotient(residue + prime - modulus.residue(value), product);
            let balanced = digit as i64 - if digit > prime / 2 { prime as i64 } else { 0 };
            integer::add_product(value, &self.product, &balanced.into());
            changed |= digit != 0;
        }
        self.product *= Integer::from(prime);
        changed
    }
}

/// det(xI − A). No prime is unlucky, and enough are taken to pass a bound on the coefficients.
pub(super) fn characteristic_polynomial(matrix: &IntMatrix) -> Monic {
    // Each is a sum of principal minors, so by Hadamard's inequality at most Π (1 + ‖row‖).
    let row_bits = |row: Vec<Integer>| integer::bits(&integer::dot(&row, &row)).div_ceil(2) + 1;
    let bound_bits: u64 = (0..matrix.rows()).map(|row| row_bits(matrix.row(row))).sum();
    let mut terms = Remainders::new(matrix.rows() + 1);
    for modulus in moduli().take((bound_bits + 1).div_ceil(30) as usize) {
        terms.include(modulus, &modulus.characteristic_polynomial(matrix));
    }
    Monic(terms.values)
}

/// The polynomial with the same roots, each once: p / gcd(p, p′).
///
/// The gcd modulo a prime never has too low a degree, so a candidate that divides both is right.
pub(super) fn square_free_part(polynomial: &Monic) -> Monic {
    let derivative = polynomial.derivative();
    let mut common = Remainders::new(polynomial.degree() + 1);
    let mut try_modulus = |modulus: Modulus| {
        let image = modulus.gcd(modulus.residues(&polynomial.0), modulus.residues(&derivative));
        if image.len() < common.values.len() {
            common = Remainders::new(image.len());
        }
        if image.len() > common.values.len() || common.include(modulus, &image) {
            return None;
        }
        let candidate = Monic(common.values.clone());
        candidate.divide(&derivative)?;
        candidate.divide(&polynomial.0).map(Monic)
    };
    moduli()
        .find_map(&mut try_modulus)
        .expect("the limits leave far more primes than can be unlucky")
}
