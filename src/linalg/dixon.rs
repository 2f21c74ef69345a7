//! Solving by p-adic lifting (Dixon 1982), which stops as soon as a candidate checks exactly.

use itertools::izip;
use rayon::prelude::*;

use super::modular::Factorization;
use super::product::Digits;
use super::{IntMatrix, Matrix, reconstruct};
use crate::number::{Integer, integer};

/// One column of the solution, known modulo a power of the prime.
struct Column {
    /// (b − Ax) divided by that power.
    residual: Vec<Integer>,
    solution: Vec<Integer>,
}

impl Column {
    /// Adds `steps` digits to a solution that is known modulo `modulus`.
    fn lift(&mut self, a: &Digits, factors: &Factorization, modulus: &Integer, steps: u64) {
        let prime = factors.prime();
        let base = Integer::from(prime.0);
        let mut power = modulus.clone();
        for _ in 0..steps {
            let residues: Vec<i32> =
                self.residual.iter().map(|entry| prime.reduce_big(entry)).collect();
            let digits = factors.solve(&residues);
            let image = a.times_transposed(&Digits::of_vector(digits.clone())).into_entries();
            for (residual, solution, digit, image) in
                izip!(&mut self.residual, &mut self.solution, digits, image)
            {
                *residual -= image;
                *residual = integer::div_exact(residual, &base);
                integer::add_product(solution, &power, &digit.into());
            }
            power *= &base;
        }
    }
}

/// A⁻¹B, given a factorisation of the square matrix A that has full rank.
pub(super) fn solve(a: &IntMatrix, b: &IntMatrix, factors: &Factorization) -> Matrix {
    let (digits, size) = (Digits::new(a), a.rows());
    let b_transposed = b.transpose();
    let mut columns: Vec<Column> = (0..b.cols())
        .map(|col| Column { residual: b_transposed.row(col), solution: vec![integer::ZERO; size] })
        .collect();
    let (mut modulus, mut lifted) = (integer::ONE, 0);
    // Past Hadamard's bound the reconstruction is the solution, so the loop ends.
    loop {
        let steps = (lifted / 8).max(2);
        columns
            .par_iter_mut()
            .with_min_len(4)
            .for_each(|column| column.lift(&digits, factors, &modulus, steps));
        (0..steps).for_each(|_| modulus *= Integer::from(factors.prime().0));
        lifted += steps;

        let residues = columns.iter().flat_map(|column| &column.solution);
        if let Some((numerators, denominator)) = reconstruct::fractions(residues, &modulus) {
            let candidate = IntMatrix::new(b.cols(), size, numerators);
            if denominator != 0 && a.times_transposed(&candidate) == b.scaled(&denominator) {
                return Matrix::from_integers(candidate.transpose(), denominator);
            }
        }
    }
}
