//! The audit of a matrix product.

use itertools::{Itertools, izip};

use super::blank::{self, Blank};
use super::operand::Operand;
use crate::audit::array::{Array, describe};
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned};
use crate::audit::entry::Numeric;
use crate::audit::figures::brief;
use crate::audit::magnitude::{largest_entry, root};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::error::require;
use crate::{Extended, Matrix, Rational, Result, control};

/// Audits C = AB, where each operand is a matrix or a vector, as for NumPy's `@`.
///
/// Each entry is a sum of k terms, and its error is taken relative to the sum of their magnitudes.
/// That passes within (8 + 2√k)ε, and fails beyond about kε/2, which no order of summation can
/// lose. A 16-bit result must be as good as if its sums had been kept in `f32`.
///
/// ```
/// use calibrex::audit::{Verdict, matmul};
///
/// matmul([[0.1, 0.2], [0.3, 0.4]], [1, 1], [0.1 + 0.2, 0.3 + 0.4]).check()?;
/// assert_eq!(matmul([1.0, 1e-9], [1, 1], 1.0).verdict(), Verdict::Fail);
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn matmul(
    a: impl Array<Entry: Numeric>,
    b: impl Array<Entry: Numeric>,
    got: impl Returned,
) -> Report {
    Report::of("matmul", |report| {
        let a = report.complex_input("a", a)?;
        let b = report.complex_input("b", b)?;
        let shape = shape_of_product(&a.re.shape, &b.re.shape)?;
        let mut left = Operand::of_table(&a)?;
        if a.re.shape.len() == 1 {
            left = left.map(|column| column.transpose());
        }
        let right = Operand::of_table(&b)?;
        let product = Product::new(&left, &right)?;
        let got = match blank::read("c", &got)? {
            Ok(got) => got,
            Err(blank) => match &blank.floats {
                Some(got) => got.clone(),
                None => return Err(blank.unless_overflow(&largest_entry(&product.terms))),
            },
        };
        got.require_shape(&shape)?;
        product.judge(report, &got)?;
        let tolerance = Tolerance::normwise(product.threshold(got.precision).limit);
        let exact = product.exact;
        report.postpone(move || Comparison::new(&got, exact.to_table(&shape), tolerance.clone()));
        Ok(())
    })
}

fn shape_of_product(a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
    for (name, shape) in [("a", a), ("b", b)] {
        require!(
            matches!(shape.len(), 1 | 2),
            Shape: "{name} is {}, and must be a vector or a matrix", describe(shape)
        );
    }
    let last = a.len() - 1;
    require!(a[last] == b[0], Shape: "cannot multiply {} by {}", describe(a), describe(b));
    Ok([&a[..last], &b[1..]].concat())
}

struct Product {
    exact: Operand,
    /// |A| and |B|.
    magnitudes: [Matrix; 2],
    /// |A||B|.
    terms: Matrix,
    /// The number of real terms in a sum.
    length: usize,
}

impl Product {
    fn new(a: &Operand, b: &Operand) -> Result<Self> {
        let magnitudes = [a.magnitudes()?, b.magnitudes()?];
        let terms = magnitudes[0].times(&magnitudes[1])?;
        let length = a.cols() * a.copies().min(b.copies());
        Ok(Self { exact: a.times(b)?, magnitudes, terms, length })
    }

    fn threshold(&self, precision: Precision) -> Threshold {
        Threshold::for_sums(precision, self.length)
    }

    /// What the error of each entry is relative to.
    fn sizes(&self, precision: Precision) -> Result<Vec<Rational>> {
        let floor = precision.smallest_normal();
        if !precision.is_short() {
            // Every term may underflow.
            let floor = floor * Rational::from(self.length.max(1));
            return Ok(self.terms.entries().map(|terms| terms + &floor).collect());
        }
        // In 16 bits, one rounding of |A||B| would hide a whole term. There is room only for
        // rounding the sum, for rounding each term, and for adding them up in `f32`.
        let squares = |matrix: &Matrix| {
            Matrix::from_fn(matrix.rows(), matrix.cols(), |row, col| matrix.get(row, col).square())
        };
        let squared_terms = squares(&self.magnitudes[0])?.times(&squares(&self.magnitudes[1])?)?;
        let adding = self.threshold(Precision::Single).limit / precision.epsilon();
        let sums = self.exact.magnitudes()?;
        let entries = izip!(sums.entries(), squared_terms.entries(), self.terms.entries());
        let size = |(sum, squares, terms)| root(squares) + sum + &adding * terms + &floor;
        Ok(entries.map(size).collect())
    }

    fn judge(&self, report: &mut Report, got: &Computed) -> Result<(), Finding> {
        let precision = got.precision;
        let cols = self.exact.cols();
        let mut worst = (Rational::ZERO, 0);
        let mut overflow = None;
        let zero = Some(Extended::ZERO);
        for (at, size) in self.sizes(precision)?.into_iter().enumerate() {
            control::poll()?;
            let exact = self.exact.get(at / cols, at % cols);
            let parts = got.at(at);
            let pairs = [(parts.re, exact.re), (parts.im.unwrap_or(&zero), exact.im)];
            for (value, exact) in pairs {
                match value {
                    Some(Extended::Finite(value)) => {
                        worst = worst.max(((value - exact).abs() / &size, at));
                    }
                    Some(infinite) if infinite.to_f64() == precision.round_rational(&exact) => {}
                    _ => {
                        let finding = self.judge_overflow(got, at);
                        overflow = overflow.into_iter().chain([finding]).reduce(Finding::or_worse);
                    }
                }
            }
        }
        report.findings.extend(overflow);
        let (error, at) = worst;
        let stability =
            self.threshold(precision).judge("error", &error).about("relative to the terms");
        if stability.verdict != Verdict::Pass {
            let exact = self.exact.as_ref().map(|part| part.get(at / cols, at % cols));
            report.note(format!(
                "{} is {} for {}, and its terms' magnitudes add up to {}",
                entry_name(got, at),
                got.text_at(at),
                exact.map(|part| part.to_decimal(17)).joined(),
                brief(&self.terms.get(at / cols, at % cols)),
            ));
        }
        report.stability = Some(stability);
        report.backward_error = Some(error.into());
        Ok(())
    }

    /// For an entry that is NaN, or an infinity that the exact one does not round to.
    fn judge_overflow(&self, got: &Computed, at: usize) -> Finding {
        let words = format!("{} is {}", entry_name(got, at), got.text_at(at));
        let terms = self.terms.get(at / self.terms.cols(), at % self.terms.cols());
        Blank::of_entry(got.precision, words).unless_overflow(&terms)
    }
}

fn entry_name(got: &Computed, at: usize) -> String {
    format!("c{}", got.table.index(at).iter().map(|index| format!("[{index}]")).join(""))
}
