//! Polynomials modulo a prime, and integers that are put together from their residues.

use itertools::Itertools;
use malachite_base::num::arithmetic::traits::{Mod, ModInverse};
use malachite_base::num::factorization::traits::IsPrime;

use super::Work;
use crate::number::{Integer, integer};

/// A prime below 2³¹, so that a product of residues plus a residue fits in a word.
#[derive(Clone, Copy)]
pub(crate) struct Modulus(pub(crate) u64);

/// The 50 million primes of 31 bits, largest first.
pub(crate) fn moduli() -> impl Iterator<Item = Modulus> {
    (1_u32 << 30..1 << 31).rev().filter(IsPrime::is_prime).map(|prime| Modulus(prime.into()))
}

impl Modulus {
    pub(super) fn residue(self, value: &Integer) -> u64 {
        u64::try_from(&value.mod_op(Integer::from(self.0))).expect("a residue fits in a word")
    }

    pub(crate) fn residues(self, values: &[Integer]) -> Vec<u64> {
        values.iter().map(|value| self.residue(value)).collect()
    }

    pub(crate) fn quotient(self, dividend: u64, divisor: u64) -> u64 {
        dividend * divisor.mod_inverse(self.0).expect("a non-zero residue has an inverse") % self.0
    }

    /// `target -= factor * source`, on as many entries as `source` has.
    pub(crate) fn subtract_multiple(self, target: &mut [u64], factor: u64, source: &[u64]) {
        for (entry, other) in target[..source.len()].iter_mut().zip(source) {
            *entry = (*entry + (self.0 - factor) * other) % self.0;
        }
    }

    /// The monic greatest common divisor, for an `a` whose leading coefficient is not zero.
    pub(super) fn gcd(self, mut a: Vec<u64>, mut b: Vec<u64>, work: &Work) -> Option<Vec<u64>> {
        while let Some(degree) = b.iter().rposition(|&term| term != 0) {
            b.truncate(degree + 1);
            for top in (degree..a.len()).rev() {
                work.spend(1 + degree / 16)?;
                let factor = self.quotient(a[top], b[degree]);
                self.subtract_multiple(&mut a[top - degree..], factor, &b);
            }
            std::mem::swap(&mut a, &mut b);
        }
        Some(a.iter().map(|&term| self.quotient(term, a[a.len() - 1])).collect())
    }
}

/// The integers of least magnitude that have the residues seen so far.
pub(crate) struct Remainders {
    pub(crate) values: Vec<Integer>,
    product: Integer,
}

impl Remainders {
    pub(crate) fn new(count: usize) -> Self {
        Self { values: vec![integer::ZERO; count], product: integer::ONE }
    }

    /// Takes in the residues for one more prime, and tells whether any value changed.
    pub(crate) fn include(&mut self, modulus: Modulus, residues: &[u64]) -> bool {
        let prime = modulus.0;
        let product = modulus.residue(&self.product);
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
