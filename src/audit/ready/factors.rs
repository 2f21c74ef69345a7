//! The equations that the factors of a matrix must meet, judged by their exact residuals.
//!
//! Each equation must hold to 30nε of its largest entry, in every entry. It must also hold to 30nε,
//! but at most 2⁻¹⁴, in the Frobenius norm, where many small errors add up.

use std::sync::Arc;

use super::operand::Operand;
use crate::audit::comparison::{Comparison, Excerpt};
use crate::audit::computed::Computed;
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::{Matrix, Rational, Result};

/// Of an equation with more entries, the report keeps an excerpt.
const LISTED_ENTRIES: usize = 256;

/// A product of two factors, beside the matrix that it should be.
pub(super) struct Product {
    value: Operand,
    /// The product less that matrix.
    pub(super) residual: Operand,
}

impl Product {
    pub(super) fn new(left: &Operand, right: &Operand, a: &Operand) -> Result<Self> {
        let value = left.times(right)?;
        Ok(Self { residual: value.minus(a)?, value })
    }
}

/// An audit of factors of `a`, under way.
pub(super) struct Factors<'a> {
    pub(super) report: &'a mut Report,
    pub(super) a: &'a Operand,
    pub(super) precision: Precision,
    /// An error beyond its threshold, but within this, is undecided.
    pub(super) doubt: Rational,
}

impl<'a> Factors<'a> {
    pub(super) fn new(report: &'a mut Report, a: &'a Operand, precision: Precision) -> Self {
        Self { report, a, precision, doubt: Rational::ZERO }
    }

    pub(super) fn threshold(&self) -> Threshold {
        Threshold::for_factors(self.precision, self.a.longer_side())
    }

    pub(super) fn equation(
        &mut self,
        name: &'static str,
        got: &Operand,
        exact: &Operand,
    ) -> Result<(), Finding> {
        self.judge(name, got, exact, &got.minus(exact)?).map(drop)
    }

    /// Judges one equation, and gives its largest error over its largest entry.
    fn judge(
        &mut self,
        name: &'static str,
        got: &Operand,
        exact: &Operand,
        residual: &Operand,
    ) -> Result<Rational, Finding> {
        let size = self.a.longer_side();
        let floor = self.precision.smallest_normal();
        let largest_error = residual.largest_part() / exact.largest_part().max(floor.clone());
        // Every entry of a factor may underflow.
        let norm = exact.frobenius().max(floor * Rational::from(size.max(1)));
        let in_norm = self
            .threshold()
            .doubting(&self.doubt)
            .judge("relative residual", &(residual.frobenius() / norm));
        let for_entries = Threshold::for_entries(self.precision, size);
        let in_entries = for_entries.doubting(&self.doubt).judge("normwise error", &largest_error);

        let precision = self.precision;
        let as_a_whole = in_norm.or_worse(in_entries);
        let compare = move |got: &Operand, exact: &Operand| {
            let got = Computed::derived(precision, got.as_ref());
            let tolerance = Tolerance::normwise(for_entries.limit.clone());
            let comparison = Comparison::new(&got, exact, tolerance)?;
            Ok(Comparison { name: Some(name), as_a_whole: Some(as_a_whole.clone()), ..comparison })
        };
        let comparison = if residual.is_complex() || got.rows() * got.cols() <= LISTED_ENTRIES {
            compare(got, exact)?
        } else {
            let places = [&residual.re, &exact.re].map(|matrix| {
                matrix.numerators().largest_magnitude_at().expect("there are entries").into()
            });
            let few = compare(&entries_at(&got.re, &places)?, &entries_at(&exact.re, &places)?)?;
            let [got, exact] = [got.clone(), exact.clone()];
            let whole = Arc::new(move || compare(&got, &exact));
            Comparison { excerpt: Some(Excerpt { places: places.into(), whole }), ..few }
        };
        self.report.comparisons.push(comparison);
        Ok(largest_error)
    }

    /// The factors are exact for their own product, so its distance from A is the backward error.
    pub(super) fn product(&mut self, name: &'static str, product: &Product) -> Result<(), Finding> {
        let error = self.judge(name, &product.value, self.a, &product.residual)?;
        self.report.backward_error = Some(error.into());
        Ok(())
    }

    /// The `names` of the equation are for real and for complex columns.
    pub(super) fn orthonormal(
        &mut self,
        names: [&'static str; 2],
        columns: &Operand,
    ) -> Result<(), Finding> {
        let gram = columns.adjoint().times(columns)?;
        let name = names[usize::from(columns.is_complex())];
        self.equation(name, &gram, &Operand::identity(columns.cols())?)
    }

    /// Leaves the audit undecided, if all its equations hold.
    pub(super) fn doubt(&mut self, reason: impl Into<String>) {
        if self.report.accuracy() == Verdict::Pass {
            self.report.stability = Some(Finding::new(Verdict::Undecided, reason));
        }
    }
}

fn entries_at(matrix: &Matrix, places: &[[usize; 2]; 2]) -> Result<Operand> {
    Matrix::from_column(&places.map(|[row, col]| matrix.get(row, col))).map(Operand::real)
}
