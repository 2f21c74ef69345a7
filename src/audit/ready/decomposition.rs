//! Audits of factorisations, by their exact residuals. No factor is compared with a "true" one, so
//! signs, the order of the values and the basis of a repeated value are all free.
//!
//! Each equation must hold to 30nε of its largest entry, in every entry. It must also hold to 30nε,
//! but at most 2⁻¹⁴, in the Frobenius norm, where many small errors add up.

use super::spectral::{blame_negatives, compare_in_order};
use crate::audit::array::{Array, Computed, describe};
use crate::audit::comparison::Comparison;
use crate::audit::magnitude::{ceiling, column_lengths, frobenius, largest_entry};
use crate::audit::precision::{Float, Precision};
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, has_enough_digits, lapack_allowance};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::metric::Scalar;
use crate::{Matrix, Rational, Result, spectrum};

/// Audits A = U·diag(values)·Vᵀ, thin or full: the values, the product and the orthogonality of
/// both factors, each to 30nε (at most 2⁻¹⁴). Note that the last argument is Vᵀ.
pub fn svd<T: Float>(
    a: impl Array<Entry: Scalar>,
    u: impl Array<Entry = T>,
    values: impl Array<Entry = T>,
    v_t: impl Array<Entry = T>,
) -> Report {
    Report::of("svd", |report| {
        let a = report.input_matrix(a)?;
        let got = Computed::read("values", values)?;
        compare_in_order(report, Some("the singular values"), &a, &got, spectrum::singular_values)?;
        let values = got.finite("values")?.entries;
        let [rows, cols] = [a.rows(), a.cols()];
        let u = factor("u", u, &[[rows, values.len()], [rows, rows]])?;
        let v_t = factor("v_t", v_t, &[[values.len(), cols], [cols, cols]])?;
        let mut audit = Factors { report, a, precision: T::PRECISION, doubt: Rational::ZERO };
        audit.product("UΣVᵀ = A", &u.times(&diagonal_times(u.cols(), &values, &v_t)?)?)?;
        audit.orthonormal("UᵀU = I", &u)?;
        audit.orthonormal("VᵀV = I", &v_t.transpose())?;
        audit.doubt_short_values(&got);
        blame_negatives(report, &got);
        Ok(())
    })
}

/// Audits A = V·diag(values)·Vᵀ for a symmetric A, with an eigenvector in each column of V: the
/// values, the product and the orthogonality of V, each to 30nε (at most 2⁻¹⁴).
pub fn symmetric_eigen<T: Float>(
    a: impl Array<Entry: Scalar>,
    values: impl Array<Entry = T>,
    vectors: impl Array<Entry = T>,
) -> Report {
    Report::of("symmetric_eigen", |report| {
        let a = report.input_matrix(a)?;
        spectrum::require_symmetric(&a)?;
        let got = Computed::read("values", values)?;
        compare_in_order(report, Some("the eigenvalues"), &a, &got, spectrum::eigenvalues)?;
        let values = got.finite("values")?.entries;
        let side = values.len();
        let v = factor("vectors", vectors, &[[side, side]])?;
        let mut audit = Factors { report, a, precision: T::PRECISION, doubt: Rational::ZERO };
        audit.product("VΛVᵀ = A", &v.times(&diagonal_times(side, &values, &v.transpose())?)?)?;
        // LAPACK's own MRRR driver, SciPy's default, can miss its ratio severalfold on close values.
        audit.doubt = Threshold::for_factors(T::PRECISION, 10 * side).limit;
        audit.orthonormal("VᵀV = I", &v)?;
        audit.doubt_short_values(&got);
        Ok(())
    })
}

/// Audits A = QR, thin or full: the product, the orthogonality of Q and the zeros of R, each to
/// 30nε (at most 2⁻¹⁴). A column that is wrong, but too short to show in the norm, makes the
/// verdict undecided. For a pivoted factorisation, give A with its columns permuted.
pub fn qr<T: Float>(
    a: impl Array<Entry: Scalar>,
    q: impl Array<Entry = T>,
    r: impl Array<Entry = T>,
) -> Report {
    Report::of("qr", |report| {
        let a = report.input_matrix(a)?;
        let [rows, cols] = [a.rows(), a.cols()];
        let q = factor("q", q, &[[rows, rows.min(cols)], [rows, rows]])?;
        let r = factor("r", r, &[[q.cols(), cols]])?;
        let upper = |row, col| if row <= col { r.get(row, col) } else { Rational::ZERO };
        let upper = Matrix::from_fn(r.rows(), cols, upper)?;
        let mut audit = Factors { report, a, precision: T::PRECISION, doubt: Rational::ZERO };
        let product = q.times(&r)?;
        audit.product("QR = A", &product)?;
        audit.orthonormal("QᵀQ = I", &q)?;
        audit.equation("R is upper triangular", &r, &upper)?;
        let product = if upper == r { product } else { q.times(&upper)? };
        Ok(audit.each_column(&product)?)
    })
}

/// A factor, which must be finite and have one of the `shapes`.
fn factor(
    name: &str,
    got: impl Array<Entry: Float>,
    shapes: &[[usize; 2]],
) -> Result<Matrix, Finding> {
    let table = Computed::read(name, got)?.finite(name)?;
    if !shapes.iter().any(|shape| table.shape == shape) {
        let [got, due] = [&table.shape[..], &shapes[0]].map(describe);
        return Err(Finding::fault(format!("{name} is {got}, where {due} is due")));
    }
    Ok(table.to_matrix()?)
}

/// The matrix with this many `rows` and these `values` on its diagonal, times `matrix`.
fn diagonal_times(rows: usize, values: &[Rational], matrix: &Matrix) -> Result<Matrix> {
    Matrix::from_fn(rows, matrix.cols(), |row, col| {
        values.get(row).map_or(Rational::ZERO, |value| value * matrix.get(row, col))
    })
}

/// An audit of factors of `a`, under way.
struct Factors<'a> {
    report: &'a mut Report,
    a: Matrix,
    precision: Precision,
    /// An error beyond its threshold, but within this, is undecided.
    doubt: Rational,
}

impl Factors<'_> {
    fn size(&self) -> usize {
        self.a.rows().max(self.a.cols())
    }

    /// Judges one equation, and gives its largest error over its largest entry.
    fn equation(
        &mut self,
        name: &'static str,
        got: &Matrix,
        exact: &Matrix,
    ) -> Result<Rational, Finding> {
        let residual = got.minus(exact)?;
        let floor = self.precision.smallest_normal();
        let relative =
            |norm: fn(&Matrix) -> Rational| norm(&residual) / norm(exact).max(floor.clone());
        let largest_error = relative(largest_entry);
        let allowance = lapack_allowance(self.precision, self.size());
        let in_norm = Threshold::for_factors(self.precision, self.size())
            .doubting(&self.doubt)
            .judge("relative residual", &relative(frobenius));
        let in_entries = Threshold::exactly(allowance.clone())
            .doubting(&self.doubt)
            .judge("normwise error", &largest_error);

        let got = Computed::derived(self.precision, got);
        let comparison = Comparison::new(&got, exact, Tolerance::normwise(allowance))?;
        let as_a_whole = Some(in_norm.or_worse(in_entries));
        self.report.comparisons.push(Comparison { name: Some(name), as_a_whole, ..comparison });
        Ok(largest_error)
    }

    /// The factors are exact for their own product, so its distance from A is the backward error.
    fn product(&mut self, name: &'static str, product: &Matrix) -> Result<(), Finding> {
        let error = self.equation(name, product, &self.a.clone())?;
        self.report.backward_error = Some(error.into());
        Ok(())
    }

    fn orthonormal(&mut self, name: &'static str, columns: &Matrix) -> Result<(), Finding> {
        let [gram] = columns.transposed_times([columns])?;
        self.equation(name, &gram, &Matrix::identity(columns.cols())?).map(drop)
    }

    /// If one value dwarfs the rest and happens to round well, 16-bit values are within the
    /// threshold.
    fn doubt_short_values(&mut self, values: &Computed) {
        let error = self.report.backward_error.as_ref().map(ceiling).unwrap_or_default();
        let is_doubtful = values.has_half_precision() && !has_enough_digits(values, &error);
        if is_doubtful && self.report.accuracy() == Verdict::Pass {
            let reason = "the values fit in 16 bits, and may have been rounded to them";
            self.report.stability = Some(Finding::new(Verdict::Undecided, reason));
        }
    }

    /// The usual QR algorithms get each column right relative to its own length. LAPACK's tests do
    /// not ask for that, so a result that falls short is undecided rather than wrong.
    fn each_column(&mut self, product: &Matrix) -> Result<()> {
        let limit = Threshold::for_factors(self.precision, self.size()).limit;
        let errors = column_lengths(&product.minus(&self.a)?);
        let is_off = |(error, length): (Rational, Rational)| {
            error > &limit * length.max(self.precision.smallest_normal())
        };
        let off = errors.into_iter().zip(column_lengths(&self.a)).position(is_off);
        if let Some(col) = off.filter(|_| self.report.accuracy() == Verdict::Pass) {
            let reason =
                format!("column {col} of QR is right only relative to longer columns of A");
            self.report.stability = Some(Finding::new(Verdict::Undecided, reason));
        }
        Ok(())
    }
}
