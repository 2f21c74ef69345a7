//! Audits of factorisations, by their exact residuals. No factor is compared with a "true" one, so
//! signs, the order of the values and the basis of a repeated value are all free.

use super::array::{Array, Computed, describe};
use super::comparison::Comparison;
use super::precision::Precision;
use super::report::Finding;
use super::spectral::compare_in_order;
use super::{Float, Measure, Report, Tolerance};
use crate::metric::Scalar;
use crate::{Matrix, Rational, Real, Result, spectrum};

/// Audits A = U·diag(values)·Vᵀ, thin or full: the values, the product and the orthogonality of
/// both factors, each normwise to 30nε. Note that the last argument is Vᵀ.
pub fn svd<T: Float>(
    a: impl Array<Entry: Scalar>,
    u: impl Array<Entry = T>,
    values: impl Array<Entry = T>,
    v_t: impl Array<Entry = T>,
) -> Report {
    Report::of("svd", |report| {
        let mut audit = Factors::new(report, a, T::PRECISION)?;
        let (rows, cols) = (audit.a.rows(), audit.a.cols());
        let values =
            audit.values("the singular values", &spectrum::singular_values(&audit.a)?, values)?;
        let u = factor("u", u, &[[rows, values.len()], [rows, rows]])?;
        let v_t = factor("v_t", v_t, &[[values.len(), cols], [cols, cols]])?;
        audit.product(
            "UΣVᵀ = A",
            &u.times(&diagonal(u.cols(), v_t.rows(), &values)?)?.times(&v_t)?,
        )?;
        audit.orthonormal("UᵀU = I", &u)?;
        audit.orthonormal("VᵀV = I", &v_t.transpose())
    })
}

/// Audits A = V·diag(values)·Vᵀ for a symmetric A, with an eigenvector in each column of V: the
/// values, the product and the orthogonality of V, each normwise to 30nε.
pub fn symmetric_eigen<T: Float>(
    a: impl Array<Entry: Scalar>,
    values: impl Array<Entry = T>,
    vectors: impl Array<Entry = T>,
) -> Report {
    Report::of("symmetric_eigen", |report| {
        let mut audit = Factors::new(report, a, T::PRECISION)?;
        let values = audit.values("the eigenvalues", &spectrum::eigenvalues(&audit.a)?, values)?;
        let side = values.len();
        let v = factor("vectors", vectors, &[[side, side]])?;
        audit.product(
            "VΛVᵀ = A",
            &v.times(&diagonal(side, side, &values)?)?.times(&v.transpose())?,
        )?;
        audit.orthonormal("VᵀV = I", &v)
    })
}

/// Audits A = QR, thin or full: the product, the orthogonality of Q and the zeros of R, each
/// normwise to 30nε. For a pivoted factorisation, give A with its columns permuted.
pub fn qr<T: Float>(
    a: impl Array<Entry: Scalar>,
    q: impl Array<Entry = T>,
    r: impl Array<Entry = T>,
) -> Report {
    Report::of("qr", |report| {
        let mut audit = Factors::new(report, a, T::PRECISION)?;
        let (rows, cols) = (audit.a.rows(), audit.a.cols());
        let q = factor("q", q, &[[rows, rows.min(cols)], [rows, rows]])?;
        let r = factor("r", r, &[[q.cols(), cols]])?;
        audit.product("QR = A", &q.times(&r)?)?;
        audit.orthonormal("QᵀQ = I", &q)?;
        let upper =
            Matrix::from_fn(
                r.rows(),
                cols,
                |i, j| if i <= j { r.get(i, j) } else { Rational::ZERO },
            )?;
        audit.equation("R is upper triangular", &r, &upper).map(drop)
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
        let (got, due) = (describe(&table.shape), describe(&shapes[0]));
        return Err(Finding::fault(format!("{name} is {got}, where {due} is due")));
    }
    Ok(table.to_matrix()?)
}

fn diagonal(rows: usize, cols: usize, values: &[Rational]) -> Result<Matrix> {
    Matrix::from_fn(rows, cols, |i, j| {
        values.get(i).filter(|_| i == j).cloned().unwrap_or_default()
    })
}

/// An audit of factors of `a`, under way.
struct Factors<'a> {
    report: &'a mut Report,
    a: Matrix,
    precision: Precision,
}

impl<'a> Factors<'a> {
    fn new(
        report: &'a mut Report,
        a: impl Array<Entry: Scalar>,
        precision: Precision,
    ) -> Result<Self> {
        Ok(Self { a: report.input_matrix(a)?, report, precision })
    }

    /// Compares the values with the exact ones, and gives them back in their own order.
    fn values(
        &mut self,
        name: &'static str,
        exact: &[Real],
        got: impl Array<Entry: Float>,
    ) -> Result<Vec<Rational>, Finding> {
        let got = Computed::read("values", got)?;
        let comparison = compare_in_order(&self.a, exact, got.clone())?;
        self.report.comparisons.push(Comparison { name: Some(name), ..comparison });
        Ok(got.finite("values")?.entries)
    }

    fn equation(
        &mut self,
        name: &'static str,
        got: &Matrix,
        exact: &Matrix,
    ) -> Result<&Comparison, Finding> {
        let tolerance =
            Tolerance::normwise(self.precision.allowance(self.a.rows().max(self.a.cols())));
        let comparison =
            Comparison::new(&Computed::derived(self.precision, got), exact, tolerance)?;
        Ok(self.report.comparisons.push_mut(Comparison { name: Some(name), ..comparison }))
    }

    /// The product of the factors is the matrix that they are exact for.
    fn product(&mut self, name: &'static str, product: &Matrix) -> Result<(), Finding> {
        let error = self.equation(name, product, &self.a.clone())?.error(Measure::Normwise)?;
        self.report.backward_error = error.finite().cloned();
        Ok(())
    }

    fn orthonormal(&mut self, name: &'static str, columns: &Matrix) -> Result<(), Finding> {
        let gram = columns.transpose().times(columns)?;
        self.equation(name, &gram, &Matrix::identity(columns.cols())?).map(drop)
    }
}
