//! Audits of factorisations with triangular factors.

use std::cmp::Ordering;

use itertools::Itertools;

use super::blank::{self, Blank, read_factor};
use super::complex::Complex;
use super::factors::{Factors, Product};
use super::operand::{Operand, entries_of};
use crate::audit::array::{Array, Table, describe};
use crate::audit::computed::Returned;
use crate::audit::enclosed;
use crate::audit::entry::Numeric;
use crate::audit::magnitude::{frobenius, root};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::verdict::{Finding, Verdict};
use crate::error::require;
use crate::linalg::doubles::sum_error;
use crate::metric::scalar::Sealed as _;
use crate::number::{Enclosure, Parts};
use crate::{Matrix, Rational, Result};

/// Audits the Cholesky factor of a symmetric or Hermitian A: the lower triangular L with a positive
/// diagonal and LLᵀ = A. Entry (i, j) of that equation must hold to 30nε (at most 2⁻¹⁴) of
/// √(aᵢᵢaⱼⱼ), as it does for every stable algorithm (Demmel 1989).
///
/// If A is not positive definite, NaN or a refusal passes and a factor fails. Within rounding of
/// the boundary, both pass. [`Report::within`] sets the tolerance of the equation.
///
/// ```
/// use calibrex::audit::{Verdict, cholesky};
///
/// cholesky([[4, 2], [2, 10]], [[2.0, 0.0], [1.0, 3.0]]).check()?;
/// cholesky([[1, 2], [2, 1]], None::<[[f64; 2]; 2]>).check()?;
/// assert_eq!(cholesky([[1, 2], [2, 1]], [[1.0, 0.0], [2.0, 1.7]]).verdict(), Verdict::Fail);
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn cholesky(a: impl Array<Entry: Numeric>, l: impl Returned) -> Report {
    Report::of("cholesky", |report| {
        let a = Operand::input(report, "a", a)?;
        let side = a.side()?;
        let got = blank::read_floats("l", &l)?;
        let precision = got.as_ref().map_or_else(|blank| blank.precision, |got| got.precision);
        let scaling = Scaling::new(&a, precision);
        let a = from_lower_triangle(report, a, &scaling)?;
        let l = match got {
            Ok(got) => Operand::result("l", &got, &[[side, side]])?,
            Err(blank) => return Err(judge_refusal(&blank, &a, &scaling)?),
        };
        let product = Product::new(&l, &l.adjoint(), &a)?;
        let (place, error) = scaling.largest(&product.residual);
        let is_off = error > scaling.threshold.limit;
        if is_off && scaling.smallest_eigenvalue(&a)?.upper().is_negative() {
            let reason = "no value exists, as a is not positive definite, yet the result is a \
                          factor, not NaN or a refusal";
            return Err(Finding::fault(reason));
        }
        require_zeros("l", &l, Ordering::Less)?;
        let diagonal = (0..side).map(|at| l.get(at, at)).collect_vec();
        let is_wrong = |entry: &Complex| entry.re.is_negative() || !entry.im.is_zero();
        if let Some(at) = diagonal.iter().position(is_wrong) {
            return Err(Finding::fault(format!("l[{at}][{at}] is not a positive number")));
        }
        let mut audit = Factors::new(report, &a, precision);
        audit.product(if l.is_complex() { "LLᴴ = A" } else { "LLᵀ = A" }, &product)?;
        if let Some(at) = diagonal.iter().position(Complex::is_zero) {
            audit.doubt(format!("l[{at}][{at}] is 0, so this is the factor of a singular matrix"));
        }
        let subject = format!("at entry {place:?}, relative to the diagonal of a");
        let scaled = scaling.threshold.judge("residual", &error).about(subject);
        if scaled.verdict > report.accuracy() {
            report.stability = Some(scaled);
        }
        Ok(())
    })
}

/// The scaling of a Hermitian matrix to a unit diagonal, which does not affect Cholesky's method.
struct Scaling {
    /// The root of each diagonal entry's magnitude, or of the smallest normal float.
    roots: Vec<Rational>,
    threshold: Threshold,
}

impl Scaling {
    fn new(a: &Operand, precision: Precision) -> Self {
        let size = |at| root(a.re.get(at, at).abs().max(precision.smallest_normal()));
        let short = |size| Enclosure::point(size).round_outward(16).upper().clone();
        let roots = (0..a.rows()).map(size).map(short).collect();
        Self { roots, threshold: Threshold::for_factors(precision, a.rows()) }
    }

    /// The largest entry of a Hermitian or skew-Hermitian matrix after scaling, and its place.
    fn largest(&self, matrix: &Operand) -> ([usize; 2], Rational) {
        let places = (0..matrix.rows()).flat_map(|row| (0..=row).map(move |col| [row, col]));
        let suspects = self.suspects(matrix, places.clone()).unwrap_or_else(|| places.collect());
        let scaled = suspects.into_iter().map(|[row, col]| {
            ([row, col], matrix.get(row, col).larger_part() / (&self.roots[row] * &self.roots[col]))
        });
        scaled.max_by(|a, b| a.1.cmp(&b.1)).unwrap_or_default()
    }

    /// Those of the places that floats leave in the running. Each estimate is a few roundings off,
    /// and neither overflows nor underflows.
    fn suspects(
        &self,
        matrix: &Operand,
        places: impl Iterator<Item = [usize; 2]> + Clone,
    ) -> Option<Vec<[usize; 2]>> {
        const MOST_BITS: u64 = 300;
        let numerators = matrix.re.numerators();
        let bits = self.roots.iter().map(Rational::bits).fold(numerators.bits(), u64::max);
        if matrix.is_complex() || bits > MOST_BITS {
            return None;
        }
        let entries = numerators.to_doubles()?;
        let roots = self.roots.iter().map(Rational::to_f64).collect_vec();
        let estimate =
            |[row, col]: [usize; 2]| entries.row(row)[col].abs() / (roots[row] * roots[col]);
        let reached = places.clone().map(estimate).fold(0.0, f64::max) * (1.0 - sum_error(0));
        if reached == 0.0 {
            return Some(places.last().into_iter().collect());
        }
        Some(places.filter(|&place| estimate(place) >= reached).collect())
    }

    /// That of the scaled matrix, whose sign tells whether `a` is positive definite.
    fn smallest_eigenvalue(&self, a: &Operand) -> Result<Enclosure> {
        let exponents = self.roots.iter().map(Rational::binary_exponent).collect_vec();
        let scaled = Operand::from_fn(a.rows(), a.cols(), |row, col| {
            a.get(row, col).scale(&Rational::power_of_two(-exponents[row] - exponents[col]))
        })?;
        let scaled = scaled.embedded()?;
        let shift = Enclosure::point(frobenius(&scaled)).round_outward(8).upper().clone();
        let flipped = Matrix::identity(scaled.rows())?.scale(&shift).minus(&scaled)?;
        let largest = enclosed::from_guess(&flipped)?.into_iter().next();
        let smallest = largest.map(|value| value.map_monotone(|end| &shift - end));
        Ok(smallest.unwrap_or_else(|| Enclosure::point(Rational::ONE)))
    }
}

/// A product such as QDQᵀ is symmetric only to rounding, and routines read one triangle of it.
fn from_lower_triangle(report: &mut Report, a: Operand, scaling: &Scaling) -> Result<Operand> {
    if a.is_hermitian() {
        return Ok(a);
    }
    let ([row, col], asymmetry) = scaling.largest(&a.minus(&a.adjoint())?);
    require!(
        asymmetry <= scaling.threshold.limit,
        "a must be symmetric, or Hermitian if complex, but its entries ({row}, {col}) and \
         ({col}, {row}) do not match"
    );
    report.note("a is symmetric only to rounding, and its lower triangle counts");
    Operand::from_fn(a.rows(), a.cols(), |row, col| match row.cmp(&col) {
        Ordering::Greater => a.get(row, col),
        Ordering::Equal => Complex::real(a.re.get(row, col)),
        Ordering::Less => a.get(col, row).conjugate(),
    })
}

fn judge_refusal(blank: &Blank, a: &Operand, scaling: &Scaling) -> Result<Finding> {
    let smallest = scaling.smallest_eigenvalue(a)?;
    let verdict = scaling.threshold.judge("eigenvalue", smallest.lower()).verdict;
    let circumstance = match verdict {
        _ if smallest.upper().is_negative() => "no value exists, as a is not positive definite",
        Verdict::Pass => "a is within rounding of a matrix that is not positive definite",
        Verdict::Undecided => "a is positive definite, but long sums can lose its margin",
        _ => "a is clearly positive definite",
    };
    Ok(blank.finding(verdict, circumstance))
}

/// A fault unless the factor is 0 wherever the row compares with the column as `side` says.
fn require_zeros(name: &str, factor: &Operand, side: Ordering) -> Result<(), Finding> {
    let mut places = (0..factor.rows()).cartesian_product(0..factor.cols());
    let stray = places.find(|&(row, col)| row.cmp(&col) == side && !factor.is_zero_at(row, col));
    let Some((row, col)) = stray else { return Ok(()) };
    let kind = if side.is_lt() { "lower" } else { "upper" };
    Err(Finding::fault(format!("{name} is not {kind} triangular: {name}[{row}][{col}] is not 0")))
}

/// Audits A = PLU for an A of any shape, as `scipy.linalg.lu` gives it: P is a permutation, L is
/// lower triangular with a diagonal of ones, and U is upper triangular. `p` is a matrix, or lists
/// for each row of A its row in LU.
///
/// The product must be within 30nε of A (at most 2⁻¹⁴), so a result fails where growth of the
/// entries has spoilt it, as it does for want of pivoting. An entry that is wrong, but too small to
/// show in the norm, makes the verdict undecided. [`Report::within`] sets the tolerance of the
/// product.
pub fn lu(
    a: impl Array<Entry: Numeric>,
    p: impl Array<Entry: Numeric>,
    l: impl Returned,
    u: impl Returned,
) -> Report {
    Report::of("lu", |report| {
        let a = Operand::input(report, "a", a)?;
        let [rows, inner, cols] = [a.rows(), a.shorter_side(), a.cols()];
        let order = permutation(p, rows)?;
        let norm = a.frobenius();
        let got = read_factor("l", &l, &norm)?;
        let l = Operand::result("l", &got, &[[rows, inner]])?;
        let u = Operand::result("u", &read_factor("u", &u, &norm)?, &[[inner, cols]])?;
        require_zeros("l", &l, Ordering::Less)?;
        require_zeros("u", &u, Ordering::Greater)?;
        if let Some(at) = (0..inner).find(|&at| l.get(at, at) != Complex::real(Rational::ONE)) {
            return Err(Finding::fault(format!("l[{at}][{at}] is not 1")));
        }
        // Complex pivots are chosen by |re| + |im|, so a multiplier can reach √2.
        if l.largest_part() > Rational::new(3, 2) {
            report.note(
                "l has entries beyond 1, so the pivots were not the largest in their columns",
            );
        }
        let permuted = Operand::from_fn(rows, inner, |row, col| l.get(order[row], col))?;
        let product = Product::new(&permuted, &u, &a)?;
        let mut audit = Factors::new(report, &a, got.precision);
        audit.product("PLU = A", &product)?;
        Ok(doubt_small_entries(&mut audit, &product.residual, &permuted, &u)?)
    })
}

/// For each row of PB, the row of B that it is.
fn permutation(p: impl Array<Entry: Numeric>, side: usize) -> Result<Vec<usize>, Finding> {
    let read = || Table::read("p", p)?.split().try_map(|part| part.try_map("p", |x| x.exact()));
    let table: Parts<Table<Rational>> = read().map_err(Finding::blame)?;
    let entries = entries_of(&table);
    let index = |entry: &Complex| {
        let index = usize::try_from(entry.re.to_i64()?).ok();
        index.filter(|&index| index < side && entry.im.is_zero())
    };
    let place_of_one = |row: &[Complex]| {
        let at = row.iter().positions(|entry| !entry.is_zero()).exactly_one().ok()?;
        (row[at] == Complex::real(Rational::ONE)).then_some(at)
    };
    let order: Option<Vec<usize>> = match &table.re.shape[..] {
        [length] if *length == side => entries.iter().map(index).collect(),
        shape if shape == [side, side] => entries.chunks(side.max(1)).map(place_of_one).collect(),
        shape => {
            let [got, due] = [shape, &[side, side]].map(describe);
            return Err(Finding::fault(format!("p is {got}, where {due} is due")));
        }
    };
    let order = order.filter(|order| order.iter().all_unique());
    order.ok_or_else(|| Finding::fault("p is not a permutation"))
}

/// Elimination gets each entry right relative to that of |L||U| (Higham 2002, Theorem 9.3).
/// LAPACK's tests do not ask for that, so a result that falls short is undecided rather than wrong.
fn doubt_small_entries(
    audit: &mut Factors,
    residual: &Operand,
    l: &Operand,
    u: &Operand,
) -> Result<()> {
    let limit = audit.threshold().limit;
    let terms = l.magnitudes()?.times(&u.magnitudes()?)?;
    // A multiplier that underflows loses its share of a row of U.
    let lengths = u.column_lengths().into_iter();
    let floors = lengths.map(|length| audit.precision.smallest_normal() * (length + Rational::ONE));
    let floors = floors.collect_vec();
    let is_off = |&(row, col): &(usize, usize)| {
        residual.get(row, col).larger_part() > &limit * (terms.get(row, col) + &floors[col])
    };
    if let Some((row, col)) = (0..l.rows()).cartesian_product(0..u.cols()).find(is_off) {
        audit.doubt(format!("entry [{row}, {col}] of PLU is right only relative to larger ones"));
    }
    Ok(())
}
