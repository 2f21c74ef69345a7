//! The equations that the factors of a matrix must meet, judged by their exact residuals.
//!
//! Each equation must hold to 30nε of its largest entry, in every entry. It must also hold to 30nε,
//! but at most 2⁻¹⁴, in the Frobenius norm, where many small errors add up.

use super::operand::Operand;
use crate::Rational;
use crate::audit::comparison::Comparison;
use crate::audit::computed::Computed;
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};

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

    /// Judges one equation, and gives its largest error over its largest entry.
    pub(super) fn equation(
        &mut self,
        name: &'static str,
        got: &Operand,
        exact: &Operand,
    ) -> Result<Rational, Finding> {
        let residual = got.minus(exact)?;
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

        let got = Computed::derived(self.precision, got.as_ref());
        let comparison = Comparison::new(&got, exact, Tolerance::normwise(for_entries.limit))?;
        let as_a_whole = Some(in_norm.or_worse(in_entries));
        self.report.comparisons.push(Comparison { name: Some(name), as_a_whole, ..comparison });
        Ok(largest_error)
    }

    /// The factors are exact for their own product, so its distance from A is the backward error.
    pub(super) fn product(&mut self, name: &'static str, product: &Operand) -> Result<(), Finding> {
        let error = self.equation(name, product, self.a)?;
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
        self.equation(name, &gram, &Operand::identity(columns.cols())?).map(drop)
    }

    /// Leaves the audit undecided, if all its equations hold.
    pub(super) fn doubt(&mut self, reason: impl Into<String>) {
        if self.report.accuracy() == Verdict::Pass {
            self.report.stability = Some(Finding::new(Verdict::Undecided, reason));
        }
    }
}
