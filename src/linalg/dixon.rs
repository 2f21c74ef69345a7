//! Solving by p-adic lifting (Dixon 1982), which stops as soon as a candidate checks exactly.

use itertools::Itertools;
use malachite_base::num::arithmetic::traits::Pow;
use rayon::prelude::*;

use super::divisor::Divisor;
use super::modular::Factorization;
use super::product::{DIGIT_BITS, DIGIT_MASK, Digits, dot};
use super::{IntMatrix, Matrix, reconstruct};
use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

/// One column of the solution, known modulo a power of the prime.
struct Column {
    /// (b − Ax) divided by that power: for each row, its digits from the lowest.
    residual: Vec<i32>,
    solution: Vec<Integer>,
}

/// What every step of the lifting needs.
struct Lifting<'a> {
    a: Digits,
    factors: &'a Factorization,
    /// The residue of each place of a residual.
    place_values: Vec<i32>,
    prime: Divisor,
}

impl<'a> Lifting<'a> {
    fn new(a: &IntMatrix, b: &Digits, factors: &'a Factorization) -> Self {
        let (a, prime) = (Digits::new(a), factors.prime());
        let base = prime.reduce(1 << DIGIT_BITS);
        let powers = std::iter::successors(Some(1), |&power| Some(prime.multiply(power, base)));
        // A residual stays below the larger of b and size × A, so the last place holds its sign.
        let place_values = powers.take(a.places().max(b.places()) + 2).collect();
        let prime = Divisor::new(&prime.0.into()).expect("a prime is a positive word");
        Self { a, factors, place_values, prime }
    }

    fn start(&self, b: &Digits, size: usize, col: usize) -> Column {
        let padded =
            |row| b.of_entry(row, col).chain(std::iter::repeat(0)).take(self.place_values.len());
        Column {
            residual: (0..size).flat_map(padded).collect(),
            solution: vec![integer::ZERO; size],
        }
    }

    /// The next digit of each unknown. The residual moves on past it.
    fn step(&self, residual: &mut [i32]) -> Vec<i32> {
        let (prime, places) = (self.factors.prime(), self.place_values.len());
        let residues =
            residual.chunks(places).map(|row| prime.reduce_wide(dot(row, &self.place_values)));
        let digits = self.factors.solve(&residues.collect_vec());
        let image = self.a.apply(&digits);
        for (row, image) in residual.chunks_mut(places).zip_eq(image.chunks(self.a.places())) {
            // The difference is a multiple of the prime, so it divides from the lowest digit up.
            let mut carry = 0_i128;
            for (place, digit) in row.iter_mut().enumerate() {
                carry += i128::from(*digit) - image.get(place).unwrap_or(&0);
                *digit = (self.prime.quotient(carry as i64) & DIGIT_MASK as i64) as i32;
                carry = (carry - i128::from(i64::from(*digit) * i64::from(prime.0))) >> DIGIT_BITS;
            }
            row[places - 1] -= row[places - 1] >> (DIGIT_BITS - 1) << DIGIT_BITS;
        }
        digits
    }

    /// Adds twice `pairs` digits to a solution that is known modulo `modulus`.
    fn lift(&self, column: &mut Column, modulus: &Integer, pairs: u64) -> Result<()> {
        let prime = i64::from(self.factors.prime().0);
        let step_cost = (column.residual.len() * column.solution.len()) as u64;
        let two_steps =
            |_| poll_after(step_cost).map(|()| [(); 2].map(|()| self.step(&mut column.residual)));
        let steps = (0..pairs).map(two_steps).collect::<Result<Vec<_>>>()?;
        let base = Integer::from(prime * prime);
        for (row, solution) in column.solution.iter_mut().enumerate() {
            poll_after(integer::cost(modulus))?;
            let added = steps.iter().rev().fold(integer::ZERO, |higher, [low, high]| {
                higher * &base + Integer::from(i64::from(low[row]) + i64::from(high[row]) * prime)
            });
            integer::add_product(solution, modulus, &added);
        }
        Ok(())
    }
}

/// A⁻¹B, given a factorisation of the square matrix A that has full rank.
pub(super) fn solve(a: &IntMatrix, b: &IntMatrix, factors: &Factorization) -> Result<Matrix> {
    let size = a.rows();
    let b_digits = Digits::new(b);
    let lifting = Lifting::new(a, &b_digits, factors);
    let mut columns = (0..b.cols()).map(|col| lifting.start(&b_digits, size, col)).collect_vec();
    let mut modulus = integer::ONE;
    let mut lifted = 0;
    // Past Hadamard's bound the reconstruction is the solution, so the loop ends.
    loop {
        let pairs = (lifted / 8).max(1);
        columns
            .par_iter_mut()
            .with_min_len(4)
            .try_for_each(|column| lifting.lift(column, &modulus, pairs))?;
        modulus *= Integer::from(factors.prime().0).pow(2 * pairs);
        lifted += pairs;

        let residues = columns.iter().flat_map(|column| &column.solution);
        if let Some((numerators, denominator)) = reconstruct::fractions(residues, &modulus)? {
            let candidate = IntMatrix::new(b.cols(), size, numerators);
            if denominator != 0 && a.times_transposed(&candidate)? == b.scaled(&denominator)? {
                return Matrix::try_from_integers(candidate.transpose(), denominator);
            }
        }
    }
}
