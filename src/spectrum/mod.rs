//! Certified eigenvalues, singular values and condition numbers.
//!
//! They are the roots of the exact characteristic polynomial, which a large matrix does without
//! where floats can tell them apart. A value that is rational, or the
//! square root of a rational, comes back exactly; any other is a [`Real`] that can be refined.

mod characteristic;
mod rayleigh;
mod roots;
mod separated;

use itertools::Itertools;

pub(crate) use self::characteristic::characteristic_terms;
use self::roots::{Spectrum, real_roots};
use self::separated::separated;
use crate::control::{poll, poll_after};
use crate::error::require;
use crate::linalg::IntMatrix;
use crate::number::{Parts, Surd};
use crate::poly::{Univariate, Work};
use crate::{Extended, Matrix, Rational, Real, Result, limits};

/// Up to this side, the characteristic polynomial is quick.
const POLYNOMIAL_SIDE: usize = 50;

/// The eigenvalues of a symmetric matrix, largest first, each as often as it occurs.
///
/// ```
/// let fibonacci = calibrex::Matrix::from_rows([[1, 1], [1, 0]])?;
/// let values = calibrex::spectrum::eigenvalues(&fibonacci)?;
/// assert_eq!(values[0].to_string(), "1/2 + sqrt(5/4)");
/// assert_eq!(values[1].to_decimal(6)?, "-0.618034");
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn eigenvalues(matrix: &Matrix) -> Result<Vec<Real>> {
    require_symmetric(matrix)?;
    Ok(repeated(distinct_eigenvalues(matrix, None)?))
}

/// The min(rows, columns) singular values, largest first.
pub fn singular_values(matrix: &Matrix) -> Result<Vec<Real>> {
    let squares = squared_singular_values(matrix)?.into_iter();
    Ok(repeated(squares.map(|(square, count)| Ok((sqrt(&square)?, count))).try_collect()?))
}

/// The largest singular value over the smallest: +∞ unless the matrix has full rank.
///
/// ```
/// let kappa = calibrex::spectrum::cond(&calibrex::loss::sort_scores(3)?)?;
/// assert_eq!(kappa.to_string(), "sqrt(121/13)");
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn cond(matrix: &Matrix) -> Result<Extended<Real>> {
    let shorter = matrix.rows().min(matrix.cols());
    require!(shorter > 0, Shape: "a {} matrix has no condition number", matrix.shape());
    if matrix.rank()? < shorter {
        return Ok(Extended::Infinity);
    }
    cond_on_span(matrix).map(Extended::Finite)
}

/// The largest singular value over the smallest that is not zero.
pub(crate) fn cond_on_span(matrix: &Matrix) -> Result<Real> {
    let mut squares = squared_singular_values(matrix)?;
    squares.retain(|(square, _)| square.as_rational() != Some(&Rational::ZERO));
    require!(!squares.is_empty(), "a zero matrix has no condition number");
    match &squares[..] {
        [(largest, _), .., (smallest, _)] => sqrt(&largest.checked_div(smallest)?),
        _ => Ok(Rational::ONE.into()),
    }
}

pub(crate) fn require_symmetric(matrix: &Matrix) -> Result<()> {
    require!(
        matrix.rows() == matrix.cols(),
        Shape: "eigenvalues need a square matrix, not {}", matrix.shape()
    );
    for row in 0..matrix.rows() {
        poll_after(8 * row as u64)?;
        for col in 0..row {
            require!(
                matrix.numerators().same_entry((row, col), (col, row)),
                "the matrix must be symmetric, but its entries ({row}, {col}) and ({col}, {row}) differ"
            );
        }
    }
    Ok(())
}

/// The copies of a value are clones, which compare equal without refinement.
fn repeated(spectrum: Spectrum) -> Vec<Real> {
    spectrum.into_iter().flat_map(|(value, count)| std::iter::repeat_n(value, count)).collect()
}

fn tally(values: impl Iterator<Item = Rational>) -> Spectrum {
    values.sorted().rev().dedup_with_count().map(|(count, value)| (value.into(), count)).collect()
}

/// `factor` is a wide B, if the matrix is a multiple of BBᵀ.
fn distinct_eigenvalues(symmetric: &Matrix, factor: Option<&IntMatrix>) -> Result<Spectrum> {
    let (side, integers) = (symmetric.rows(), symmetric.numerators());
    if integers.is_diagonal() {
        return Ok(tally((0..side).map(|at| symmetric.get(at, at))));
    }
    let unit = Rational::ONE / Rational::integer(symmetric.denominator().clone());
    let found = if side > POLYNOMIAL_SIDE { separated(integers, factor, &unit)? } else { None };
    found.map_or_else(|| by_polynomial(integers, &unit), Ok)
}

/// The distinct eigenvalues, times a positive `unit`.
fn by_polynomial(symmetric: &IntMatrix, unit: &Rational) -> Result<Spectrum> {
    let polynomial = Univariate::new(characteristic_terms(Parts::real(symmetric))?.re);
    Work::unlimited(|work| real_roots(&polynomial, unit, work))
}

fn squared_singular_values(matrix: &Matrix) -> Result<Spectrum> {
    let shorter = matrix.rows().min(matrix.cols());
    if matrix.numerators().is_diagonal() {
        return Ok(tally((0..shorter).map(|at| matrix.get(at, at).square())));
    }
    limits::ELIMINATION_SIDE.check(shorter)?;
    let transpose = matrix.transpose();
    let [wide, tall] =
        if matrix.rows() == shorter { [matrix, &transpose] } else { [&transpose, matrix] };
    distinct_eigenvalues(&wide.times(tall)?, Some(wide.numerators()))
}

/// The square root, denested where it can be: √(a + b√c) = √((a + r)/2) ± √((a − r)/2), with
/// r² = a² − b²c.
fn sqrt(square: &Real) -> Result<Real> {
    poll()?;
    let denested = square.as_surd().and_then(|surd| {
        let (a, b, c) = surd.parts();
        let r = (a.square() - b.square() * c).exact_sqrt()?;
        let root = |sign: i64, twice: Rational| {
            Surd::new(Rational::ZERO, sign.into(), twice * Rational::new(1, 2))
        };
        root(1, a + &r).checked_add(&root(b.sign() as i64, a - &r))
    });
    denested.map_or_else(|| square.sqrt(), |root| Ok(root.into()))
}
