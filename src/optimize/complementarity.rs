//! Linear complementarity, by Lemke's method (1965) with the lexicographic rule.

use std::cmp::Ordering;

use itertools::zip_eq;

use super::constraints::sparse_dot;
use super::dictionary::{Dictionary, Place, compare_ratios};
use super::outcome::failed_check;
use crate::control::poll_after;
use crate::error::require;
use crate::limits::TABLEAU_ENTRIES;
use crate::number::{Integer, integer};
use crate::{Matrix, Rational, Result};

/// The answer to: find z ≥ 0 with w = Mz + q ≥ 0 and zᵀw = 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Complementarity {
    /// `basic[i]` says that z_i, and not w_i, is basic. The principal submatrix of M on those
    /// indices is non-singular.
    Solved { z: Vec<Rational>, basic: Vec<bool> },
    /// No z ≥ 0 even has w ≥ 0, since `ray` ≥ 0, Mᵀ`ray` ≤ 0 and qᵀ`ray` < 0.
    Infeasible { ray: Vec<Rational> },
}

impl Complementarity {
    fn holds(&self, m: &Matrix, q: &[Rational]) -> Result<bool> {
        Ok(match self {
            Self::Solved { z, basic } => {
                let w = zip_eq(m.apply(z)?, q).map(|(mz, q)| mz + q);
                zip_eq(zip_eq(z, w), basic).all(|((z, w), &basic)| {
                    if basic {
                        !z.is_negative() && w.is_zero()
                    } else {
                        z.is_zero() && !w.is_negative()
                    }
                })
            }
            Self::Infeasible { ray } => {
                !ray.iter().any(Rational::is_negative)
                    && !m.transpose().apply(ray)?.iter().any(Rational::is_positive)
                    && sparse_dot(q, ray)?.is_negative()
            }
        })
    }
}

/// With n the size, the variables are z₀…z_{n−1}, the artificial one at n, and then w.
struct Lemke {
    size: usize,
    table: Dictionary,
    /// What the dictionary's z_i is divided by, to give the problem's.
    units: Vec<Rational>,
}

impl Lemke {
    /// Rows and columns are scaled to short integers, which changes only the covering vector.
    fn new(m: &Matrix, q: &[Rational]) -> Result<Self> {
        let size = q.len();
        let (mut rows, mut constants) = (Vec::new(), Vec::new());
        for (row, q) in q.iter().enumerate() {
            poll_after(size as u64 * (m.bits() + 32))?;
            let entries = m.numerators().row(row);
            let content = integer::gcd(&entries).max(integer::ONE);
            rows.push(Vec::from_iter(entries.iter().map(|a| integer::div_exact(a, &content))));
            constants.push(q * Rational::ratio(m.denominator().clone(), content));
        }
        let (constants, unit) = integer::clear_denominators(&constants)?;
        let mut units = Vec::new();
        for col in 0..size {
            poll_after(size as u64 * (m.bits() + 32))?;
            let content = integer::gcd(rows.iter().map(|row| &row[col])).max(integer::ONE);
            rows.iter_mut().for_each(|row| row[col] = integer::div_exact(&row[col], &content));
            units.push(Rational::integer(content * &unit));
        }
        zip_eq(&mut rows, constants).for_each(|(row, q)| row.extend([integer::ONE, q]));
        Ok(Self { size, table: Dictionary::new(size + 1, rows), units })
    }

    /// The ratio test, as if each q_i had εⁱ⁺¹ added: no two rows tie, so no basis repeats.
    fn compare_rows(&self, a: usize, b: usize, col: usize) -> Ordering {
        let table = &self.table;
        let compare = |x: &Integer, y: &Integer| {
            compare_ratios([x, &table.rows[a][col]], [y, &table.rows[b][col]])
        };
        // On a true tie, the artificial variable leaves: that solves the problem itself.
        let stays = |row: usize| table.basic[row] != self.size;
        let unperturbed = compare(table.constant(a), table.constant(b));
        unperturbed.then(stays(a).cmp(&stays(b))).then_with(|| {
            let mut orders = table.places[self.size + 1..].iter().map(|&w| match w {
                Place::Row(row) => (row == a).cmp(&(row == b)),
                Place::Column(w) => compare(&table.rows[a][w], &table.rows[b][w]).reverse(),
            });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    fn z(&self, read: impl Fn(usize) -> Result<Rational>) -> Result<Vec<Rational>> {
        self.units.iter().enumerate().map(|(z, unit)| Ok(read(z)? / unit)).collect()
    }

    fn solve(mut self) -> Result<Complementarity> {
        let (size, artificial) = (self.size, self.size);
        let lowest = (0..size)
            .filter(|&row| *self.table.constant(row) < 0)
            .min_by(|&a, &b| self.compare_rows(a, b, artificial));
        let mut next = lowest.map(|row| (row, artificial));
        while let Some((row, col)) = next {
            let leaving = self.table.basic[row];
            self.table.pivot(row, col)?;
            let entering = match leaving.cmp(&artificial) {
                Ordering::Less => leaving + size + 1,
                Ordering::Equal => break,
                Ordering::Greater => leaving - size - 1,
            };
            let Place::Column(col) = self.table.places[entering] else {
                unreachable!("a variable and its complement are never both basic")
            };
            let blocking = (0..size).filter(|&row| self.table.rows[row][col] < 0);
            let Some(row) = blocking.min_by(|&a, &b| self.compare_rows(a, b, col)) else {
                return Ok(Complementarity::Infeasible {
                    ray: self.z(|z| self.table.rate(z, col))?,
                });
            };
            next = Some((row, col));
        }
        let basic = self.table.places[..size].iter().map(|z| matches!(z, Place::Row(_))).collect();
        Ok(Complementarity::Solved { z: self.z(|z| self.table.value(z))?, basic })
    }
}

/// Solves the problem for a positive semidefinite M, which need not be symmetric. The answer is
/// checked, so any other M gives a right answer or an error.
pub(crate) fn lemke(m: &Matrix, q: &[Rational]) -> Result<Complementarity> {
    require!(
        m.rows() == q.len() && m.cols() == q.len(),
        Shape: "a {} matrix and a vector of length {} make no complementarity problem", m.shape(), q.len()
    );
    TABLEAU_ENTRIES.check_product([q.len(), q.len()])?;
    let answer = Lemke::new(m, q)?.solve()?;
    if answer.holds(m, q)? { Ok(answer) } else { Err(failed_check()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degenerate_monotone_problems_end_on_a_non_singular_basis_or_a_ray() {
        let mut rng = fastrand::Rng::with_seed(1965);
        let (mut solved, mut infeasible) = (0, 0);
        for _ in 0..3000 {
            let (size, rank) = (rng.usize(0..=7), rng.usize(0..=2));
            let mut random = |rows, cols| {
                Matrix::from_fn(rows, cols, |_, _| Rational::new(rng.i64(-1..=1), rng.i64(1..=2)))
                    .unwrap()
            };
            let (root, any, q) =
                (random(size, rank), random(size, size), random(size, 1).column(0));
            let skew = any.minus(&any.transpose()).unwrap();
            let m = root.times(&root.transpose()).unwrap().plus(&skew).unwrap();
            match lemke(&m, &q).unwrap() {
                Complementarity::Solved { basic, .. } => {
                    let chosen = Vec::from_iter((0..size).filter(|&index| basic[index]));
                    let principal = Matrix::from(m.numerators().select(&chosen, &chosen));
                    assert_eq!(principal.rank().unwrap(), chosen.len(), "{m} {q:?}");
                    solved += 1;
                }
                Complementarity::Infeasible { .. } => infeasible += 1,
            }
        }
        assert!(solved > 500 && infeasible > 200, "{solved} {infeasible}");
    }
}
