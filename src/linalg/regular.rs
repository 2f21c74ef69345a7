//! Square systems: by division, by elimination or by lifting, whichever suits.

use super::int_matrix::IntMatrix;
use super::matrix::Matrix;
use super::modular::{self, Factorization, PRIMES_TO_TRY};
use super::{bareiss, dixon};
use crate::Result;
use crate::control::poll_after;
use crate::number::{Integer, integer};

impl IntMatrix {
    /// Whether elimination beats residues, whose cost is quadratic in the length of the entries.
    pub(super) fn suits_elimination(&self) -> bool {
        self.rows() <= 8 || self.bits() > 16 * (self.rows() as u64).pow(2)
    }

    /// Each row over its own non-zero divisor.
    pub(super) fn divide_rows(&self, divisors: &[Integer]) -> Result<Matrix> {
        let mut common = integer::ONE;
        for divisor in divisors {
            poll_after(integer::cost(&common))?;
            common = integer::lcm(&common, divisor);
        }
        let rows = divisors.iter().enumerate().flat_map(|(row, divisor)| {
            let factor = integer::div_exact(&common, divisor);
            (0..self.cols()).map(move |col| self.get(row, col) * &factor)
        });
        Matrix::try_from_integers(Self::collect(self.rows(), self.cols(), rows)?, common)
    }
}

/// A⁻¹B, or `None` if the square matrix A is singular. Where A is singular modulo a prime,
/// `proves_singular` may show that it truly is, which saves an elimination.
pub(super) fn solve(
    a: &IntMatrix,
    b: &IntMatrix,
    proves_singular: &dyn Fn(&Factorization) -> Result<bool>,
) -> Result<Option<Matrix>> {
    assert!(a.rows() == a.cols() && a.rows() == b.rows());
    if a.is_diagonal() {
        let diagonal: Vec<Integer> = (0..a.rows()).map(|row| a.get(row, row)).collect();
        let is_regular = diagonal.iter().all(|entry| *entry != 0);
        return is_regular.then(|| b.divide_rows(&diagonal)).transpose();
    }
    if a.suits_elimination() {
        return bareiss::solve(a, b);
    }
    for prime in modular::primes().take(PRIMES_TO_TRY) {
        let factors = Factorization::new(a, 0..a.rows(), prime)?;
        if factors.rank() == a.rows() {
            return dixon::solve(a, b, &factors).map(Some);
        }
        if proves_singular(&factors)? {
            return Ok(None);
        }
    }
    bareiss::solve(a, b)
}

/// The solution of a system that is known to be regular.
pub(crate) fn known_regular(solution: Option<Matrix>) -> Result<Matrix> {
    solution.ok_or_else(|| {
        crate::Error::Bug("a system that was built to be regular is singular".into())
    })
}
