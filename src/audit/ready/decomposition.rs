//! Audits of factorisations with orthonormal factors. No factor is compared with a "true" one, so
//! signs, the order of the values and the basis of a repeated value are all free.

use itertools::Itertools;

use super::blank::{read_factor, read_finite};
use super::factors::{Factors, Product};
use super::operand::Operand;
use super::spectral::{Spectrum, blame_negatives, compare_in_order, require_hermitian};
use crate::audit::array::Array;
use crate::audit::computed::{Computed, Returned};
use crate::audit::entry::Numeric;
use crate::audit::magnitude::ceiling;
use crate::audit::precision::Float;
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, has_enough_digits};
use crate::{Rational, Result};

/// Audits A = U·diag(values)·Vᵀ, thin or full: the values, the product and the orthogonality of
/// both factors, each to 30nε (at most 2⁻¹⁴). Note that the last argument is Vᵀ, or for a complex
/// matrix the conjugate transpose.
pub fn svd<T: Float>(
    a: impl Array<Entry: Numeric>,
    u: impl Array<Entry: Numeric<Part = T>>,
    values: impl Array<Entry = T>,
    v_t: impl Array<Entry: Numeric<Part = T>>,
) -> Report {
    svd_of(a, u, values, v_t)
}

/// [`svd`], for results whose format is known only at run time.
pub(crate) fn svd_of(
    a: impl Array<Entry: Numeric>,
    u: impl Returned,
    values: impl Returned,
    v_t: impl Returned,
) -> Report {
    Report::of("svd", |report| {
        let a = Operand::conditioned(report, a)?;
        let norm = a.frobenius();
        let got = read_finite("values", &values, &norm)?;
        let values = got.finite("values")?.entries;
        compare_in_order(report, Some("the singular values"), &a, &got, Spectrum::Singular)?;
        let [rows, cols] = [a.rows(), a.cols()];
        let u = read_factor("u", &u, &norm)?;
        let u = Operand::result("u", &u, &[[rows, values.len()], [rows, rows]])?;
        let v_t = read_factor("v_t", &v_t, &norm)?;
        let v_t = Operand::result("v_t", &v_t, &[[values.len(), cols], [cols, cols]])?;
        let mut audit = Factors::new(report, &a, got.precision);
        let name = if v_t.is_complex() { "UΣVᴴ = A" } else { "UΣVᵀ = A" };
        audit.product(name, &Product::new(&u, &diagonal_times(u.cols(), &values, &v_t)?, &a)?)?;
        audit.orthonormal(["UᵀU = I", "UᴴU = I"], &u)?;
        audit.orthonormal(["VᵀV = I", "VᴴV = I"], &v_t.adjoint())?;
        doubt_short_values(&mut audit, &got);
        blame_negatives(report, &got);
        Ok(())
    })
}

/// Audits A = V·diag(values)·Vᵀ for a symmetric or Hermitian A, with an eigenvector in each column
/// of V: the values, the product and the orthogonality of V, each to 30nε (at most 2⁻¹⁴).
pub fn symmetric_eigen<T: Float>(
    a: impl Array<Entry: Numeric>,
    values: impl Array<Entry = T>,
    vectors: impl Array<Entry: Numeric<Part = T>>,
) -> Report {
    symmetric_eigen_of(a, values, vectors)
}

/// [`symmetric_eigen`], for results whose format is known only at run time.
pub(crate) fn symmetric_eigen_of(
    a: impl Array<Entry: Numeric>,
    values: impl Returned,
    vectors: impl Returned,
) -> Report {
    Report::of("symmetric_eigen", |report| {
        let a = Operand::conditioned(report, a)?;
        require_hermitian(&a)?;
        let norm = a.frobenius();
        let got = read_finite("values", &values, &norm)?;
        let values = got.finite("values")?.entries;
        compare_in_order(report, Some("the eigenvalues"), &a, &got, Spectrum::Hermitian)?;
        let side = values.len();
        let v = read_factor("vectors", &vectors, &norm)?;
        let v = Operand::result("vectors", &v, &[[side, side]])?;
        let mut audit = Factors::new(report, &a, got.precision);
        let name = if v.is_complex() { "VΛVᴴ = A" } else { "VΛVᵀ = A" };
        audit
            .product(name, &Product::new(&v, &diagonal_times(side, &values, &v.adjoint())?, &a)?)?;
        // LAPACK's own MRRR driver, SciPy's default, can miss its ratio severalfold on close values.
        audit.doubt = Threshold::for_factors(got.precision, 10 * side).limit;
        audit.orthonormal(["VᵀV = I", "VᴴV = I"], &v)?;
        doubt_short_values(&mut audit, &got);
        Ok(())
    })
}

/// Audits A = QR, thin or full: the product, the orthogonality of Q and the zeros of R, each to
/// 30nε (at most 2⁻¹⁴). A column that is wrong, but too short to show in the norm, makes the
/// verdict undecided. For a pivoted factorisation, give A with its columns permuted.
pub fn qr<T: Float>(
    a: impl Array<Entry: Numeric>,
    q: impl Array<Entry: Numeric<Part = T>>,
    r: impl Array<Entry: Numeric<Part = T>>,
) -> Report {
    qr_of(a, q, r)
}

/// [`qr`], for results whose format is known only at run time.
pub(crate) fn qr_of(a: impl Array<Entry: Numeric>, q: impl Returned, r: impl Returned) -> Report {
    Report::of("qr", |report| {
        let a = Operand::conditioned(report, a)?;
        let [rows, cols] = [a.rows(), a.cols()];
        let norm = a.frobenius();
        let got = read_factor("q", &q, &norm)?;
        let q = Operand::result("q", &got, &[[rows, rows.min(cols)], [rows, rows]])?;
        let r = Operand::result("r", &read_factor("r", &r, &norm)?, &[[q.cols(), cols]])?;
        let upper = r.upper_triangle();
        let mut audit = Factors::new(report, &a, got.precision);
        let product = Product::new(&q, &r, &a)?;
        audit.product("QR = A", &product)?;
        audit.orthonormal(["QᵀQ = I", "QᴴQ = I"], &q)?;
        audit.equation("R is upper triangular", &r, &upper)?;
        let product = if upper == r { product } else { Product::new(&q, &upper, &a)? };
        doubt_short_columns(&mut audit, &product.residual);
        Ok(())
    })
}

/// The matrix with this many `rows` and these `values` on its diagonal, times `matrix`.
fn diagonal_times(rows: usize, values: &[Rational], matrix: &Operand) -> Result<Operand> {
    let factors = (0..rows).map(|row| values.get(row).cloned().unwrap_or_default()).collect_vec();
    let mut product = matrix.as_ref().try_map(|part| part.scale_rows(&factors))?;
    product.im = product.im.filter(|im| im.numerators().bits() > 0);
    Ok(product)
}

/// If one value dwarfs the rest and happens to round well, values that were rounded to 16 bits are
/// within the threshold of a longer format.
fn doubt_short_values(audit: &mut Factors, values: &Computed) {
    let error = audit.report.backward_error.as_ref().map(ceiling).unwrap_or_default();
    let is_shortened = !values.precision.is_short() && values.has_half_precision();
    if is_shortened && !has_enough_digits(values, &error) {
        audit.doubt("the values fit in 16 bits, and may have been rounded to them");
    }
}

/// The usual QR algorithms get each column right relative to its own length. LAPACK's tests do not
/// ask for that, so a result that falls short is undecided rather than wrong.
fn doubt_short_columns(audit: &mut Factors, residual: &Operand) {
    let limit = audit.threshold().limit;
    let floor = audit.precision.smallest_normal() * Rational::from(audit.a.rows().isqrt() + 1);
    let errors = residual.column_lengths();
    let is_off = |(error, length): (Rational, Rational)| error > &limit * length.max(floor.clone());
    if let Some(col) = errors.into_iter().zip(audit.a.column_lengths()).position(is_off) {
        audit.doubt(format!("column {col} of QR is right only relative to longer columns of A"));
    }
}
