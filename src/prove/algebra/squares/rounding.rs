//! From positive definite blocks in floats to an exact identity.
//!
//! Each block is LLᵀ + margin · I. The columns of L are rounded to short numbers and become squares
//! as they are. What the identity then lacks is solved for exactly, in a few entries of the blocks.
//! Those and the margin make a diagonally dominant matrix, which is a sum of squares of binomials.
//! An exact Cholesky factor would have far longer numbers.

use itertools::{Itertools, izip};

use super::super::identity::{Identity, Summand};
use super::block::Block;
use super::dense::{Square, pivot_columns, triangle};
use super::float::Float;
use super::program::Program;
use super::quotient::Sparse;
use crate::poly::{Monomial, Polynomial, Work};
use crate::{Matrix, Rational, control};

/// How many bits finer than the margin L is rounded, at each try.
const EXTRA_BITS: [i64; 3] = [7, 15, 27];

/// A block, and a place in it.
type Entry = (usize, (usize, usize));

/// Weighted squares for each block.
type Squares = Vec<Vec<(Rational, Polynomial)>>;

impl Program<'_> {
    /// The summands, up to symmetry. The `rows` are an orthonormal basis of the conditions, of
    /// which the `independent` ones imply the rest.
    pub(super) fn round<T: Float>(
        &mut self,
        solution: &[Square<T>],
        margin: f64,
        independent: &[usize],
        rows: &[Vec<T>],
        work: &Work,
    ) -> Option<Identity> {
        let factors = solution.iter().map(Square::cholesky).collect::<Option<Vec<_>>>()?;
        let bases = self.blocks.iter().map(scaled_basis).collect::<Option<Vec<_>>>()?;
        let places_in = |index: usize| triangle(bases[index].len()).map(move |at| (index, at));
        let places = (0..bases.len()).flat_map(places_in).collect_vec();
        let entries = pivot_columns(rows)?.into_iter().map(|column| places[column]).collect_vec();
        let form = |&(index, (i, j)): &Entry| {
            bases[index][i].times(&bases[index][j], work)?.times(&self.blocks[index].product, work)
        };
        let forms = entries.iter().map(form).collect::<Option<Vec<_>>>()?;

        let exponent = margin.exact()?.binary_exponent();
        EXTRA_BITS.into_iter().find_map(|extra| {
            let grid = Rational::power_of_two(exponent - extra);
            let margin = nearest(margin, &grid)?;
            let rounded = |(factor, basis): (_, &Vec<_>)| columns_of(factor, basis, &grid, work);
            let mut squares: Squares =
                factors.iter().zip(&bases).map(rounded).collect::<Option<_>>()?;
            let mut total = self.total(&squares, work)?;
            total = total + self.total(&dominant_squares(&bases, &margin, &[], &[])?, work)?;

            let corrections = self.weights_to_cancel(&total, &forms, independent, work)?;
            let rest = dominant_squares(&bases, &margin, &entries, &corrections)?;
            squares.iter_mut().zip(rest).for_each(|(own, rest)| own.extend(rest));
            for (form, value) in forms.iter().zip(&corrections) {
                total.add_multiple(value, &Monomial::default(), form);
            }
            let mut identity = self.quotient.cancel(&total, work)?;
            identity.extend(self.blocks.iter().zip(squares).flat_map(summands));
            Some(identity)
        })
    }

    /// The weights with which the forms cancel a total, in as many coordinates as there are forms.
    fn weights_to_cancel(
        &mut self,
        total: &Polynomial,
        forms: &[Polynomial],
        rows: &[usize],
        work: &Work,
    ) -> Option<Vec<Rational>> {
        if forms.is_empty() {
            return Some(Vec::new());
        }
        work.spend(forms.len().pow(2) * (1 + forms.len() / 64))?;
        let columns = forms.iter().map(|form| self.coordinates(form, rows, work));
        let matrix = Matrix::from_rows(columns.collect::<Option<Vec<_>>>()?).ok()?.transpose();
        let lack = Matrix::from_column(&self.coordinates(&-total, rows, work)?).ok()?;
        Some(control::unless_bug(matrix.solve_square(&lack))??.column(0))
    }

    fn coordinates(
        &mut self,
        form: &Polynomial,
        rows: &[usize],
        work: &Work,
    ) -> Option<Vec<Rational>> {
        let image: Sparse = self.quotient.image(&Monomial::default(), form, work)?;
        let place = |row: &usize| image.binary_search_by_key(row, |&(row, _)| row);
        Some(
            rows.iter()
                .map(|row| place(row).map_or(Rational::ZERO, |at| image[at].1.clone()))
                .collect(),
        )
    }

    fn total(&self, squares: &Squares, work: &Work) -> Option<Polynomial> {
        let mut total = Polynomial::default();
        for (block, squares) in self.blocks.iter().zip(squares) {
            let mut sum = Polynomial::default();
            for (weight, root) in squares {
                sum.add_multiple(weight, &Monomial::default(), &root.times(root, work)?);
            }
            total = total + sum.times(&block.product, work)?;
        }
        Some(total)
    }
}

fn scaled_basis(block: &Block) -> Option<Vec<Polynomial>> {
    let members = block.basis.iter().zip(block.scales()?);
    Some(members.map(|(member, scale)| block.polynomial(member).scale(&scale)).collect())
}

fn nearest<T: Float>(value: T, grid: &Rational) -> Option<Rational> {
    Some((value.exact()? / grid + Rational::new(1, 2)).floor() * grid)
}

/// The rounded columns of a factor, as weighted squares.
fn columns_of<T: Float>(
    factor: &Square<T>,
    basis: &[Polynomial],
    grid: &Rational,
    work: &Work,
) -> Option<Vec<(Rational, Polynomial)>> {
    let square = |col: usize| {
        let mut root = Polynomial::default();
        for (row, member) in basis.iter().enumerate().skip(col) {
            work.spend(member.len())?;
            root.add_multiple(&nearest(factor[(row, col)], grid)?, &Monomial::default(), member);
        }
        let (size, root) = root.primitive();
        Some((size.square(), root))
    };
    (0..basis.len()).map(square).collect()
}

/// margin · Σbᵢ² + Σ correction · bᵢbⱼ as squares with positive weights, if the margin suffices.
fn dominant_squares(
    bases: &[Vec<Polynomial>],
    margin: &Rational,
    entries: &[Entry],
    corrections: &[Rational],
) -> Option<Squares> {
    let mut diagonals = bases.iter().map(|basis| vec![margin.clone(); basis.len()]).collect_vec();
    let mut squares: Squares = vec![Vec::new(); bases.len()];
    for (&(index, (i, j)), value) in entries.iter().zip(corrections) {
        if i == j {
            diagonals[index][i] += value;
            continue;
        }
        let weight = value.abs() / Rational::from(2);
        diagonals[index][i] -= &weight;
        diagonals[index][j] -= &weight;
        let (first, second) = (&bases[index][i], &bases[index][j]);
        squares[index]
            .push((weight, if value.is_positive() { first + second } else { first - second }));
    }
    for (own, diagonal, basis) in izip!(&mut squares, diagonals, bases) {
        diagonal.iter().all(Rational::is_positive).then_some(())?;
        own.extend(diagonal.into_iter().zip(basis.iter().cloned()));
    }
    Some(squares)
}

fn summands((block, squares): (&Block, Vec<(Rational, Polynomial)>)) -> Identity {
    let powers = block.factors.iter().dedup_with_count();
    let facts = powers.map(|(power, &index)| (index, power as u32)).collect_vec();
    let used = squares.into_iter().filter(|(weight, _)| weight.is_positive());
    used.map(|(weight, root)| Summand::Product { weight, root, facts: facts.clone() }).collect()
}
