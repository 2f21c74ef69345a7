//! The audit of a matrix product.

use itertools::{Itertools, izip};

use super::blank::{self, Blank};
use super::operand::Operand;
use super::suspects::suspects;
use crate::audit::array::{Array, Table, describe};
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned, Widened};
use crate::audit::entry::Numeric;
use crate::audit::figures::brief;
use crate::audit::inputs::Values;
use crate::audit::magnitude::{largest_entry, root};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::Threshold;
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::Finding;
use crate::error::require;
use crate::linalg::doubles::Doubles;
use crate::number::Parts;
use crate::{Extended, Matrix, Rational, Result, control};

/// A product with fewer entries is worked out in full.
const SCREENED_ENTRIES: usize = 256;
/// So is one in which more than one entry in this many may be the worst.
const ENTRIES_PER_SUSPECT: usize = 16;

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
        let a = report.input_values("a", a)?;
        let b = report.input_values("b", b)?;
        let shape = shape_of_product(a.shape(), b.shape())?;
        let floats = got.finite_floats().filter(|got| got.values.re.shape == shape);
        if let Some(got) = floats
            && let Some(worst) = worst_suspect(&a, &b, &got)?
        {
            let tolerance = worst.conclude(report, &got.values.re);
            report.postpone(move || {
                let [a, b] = operands(&a, &b)?;
                Comparison::new(&got.computed(), a.times(&b)?.to_table(&shape), tolerance.clone())
            });
            return Ok(());
        }
        let [a, b] = operands(&a, &b)?;
        let product = Product::new(&a, &b)?;
        let got = match blank::read("c", &got)? {
            Ok(got) => got,
            Err(blank) => match &blank.floats {
                Some(got) => got.clone(),
                None => return Err(blank.unless_overflow(&largest_entry(&product.terms))),
            },
        };
        got.require_shape(&shape)?;
        let (worst, overflow) = product.judge(&got)?;
        report.findings.extend(overflow);
        let tolerance = worst.conclude(report, &got.table);
        let exact = product.exact;
        report.postpone(move || Comparison::new(&got, exact.to_table(&shape), tolerance.clone()));
        Ok(())
    })
}

/// A vector on the left is a row.
fn operands(a: &Values, b: &Values) -> Result<[Operand; 2]> {
    let left = a.to_matrices()?;
    let left = if a.shape().len() == 1 { left.map(|column| column.transpose()) } else { left };
    Ok([left, b.to_matrices()?])
}

/// The worst entry of a large real product in `f32` or `f64`, if floats can narrow it down to a few.
fn worst_suspect(a: &Values, b: &Values, got: &Widened) -> Result<Option<Worst>> {
    let (Values::Doubles(Parts { re: a, im: None }), Values::Doubles(Parts { re: b, im: None })) =
        (a, b)
    else {
        return Ok(None);
    };
    let entries = &got.values.re.entries;
    let length = b.shape[0];
    let is_plain = !got.values.is_complex() && !got.precision.is_short();
    if !is_plain || entries.len() < SCREENED_ENTRIES || length == 0 {
        return Ok(None);
    }
    let cols = b.entries.len() / length;
    Matrix::check_product_size(entries.len() / cols, length, cols)?;
    let rows = Doubles::new(length, a.entries.clone());
    let columns = Doubles::new(cols, b.entries.clone()).transpose();
    let floor = underflow(got.precision, length).to_f64();
    let suspects = suspects(&rows, &columns, entries, floor)?;
    let is_few = |suspects: &Vec<usize>| suspects.len() <= entries.len() / ENTRIES_PER_SUSPECT;
    let Some(mut suspects) = suspects.filter(is_few) else { return Ok(None) };
    if suspects.is_empty() {
        // No entry has an error, so any will do.
        suspects.push(0);
    }
    let judge = |at: usize| -> Result<Worst> {
        let row = Operand::real(Matrix::of_doubles(1, length, rows.row(at / cols))?);
        let column = Operand::real(Matrix::of_doubles(length, 1, columns.row(at % cols))?);
        let entry = Parts::real(Table { shape: Vec::new(), entries: vec![entries[at]] });
        let (worst, _) =
            Product::new(&row, &column)?.judge(&Computed::new(got.precision, &entry))?;
        Ok(Worst { at, ..worst })
    };
    suspects.into_iter().map(judge).process_results(|all| all.max_by(|a, b| a.error.cmp(&b.error)))
}

/// What a sum loses if every term underflows, over ε.
fn underflow(precision: Precision, length: usize) -> Rational {
    precision.smallest_normal() * Rational::from(length.max(1))
}

/// The last entry with the largest error, relative to its terms.
struct Worst {
    at: usize,
    error: Rational,
    threshold: Threshold,
    /// What it is and should be, in words, if it does not pass.
    details: Option<String>,
}

impl Worst {
    /// Enters the verdict, and gives the tolerance for a comparison with the exact product.
    fn conclude<T>(&self, report: &mut Report, got: &Table<T>) -> Tolerance {
        if let Some(details) = &self.details {
            report.note(format!("{} is {details}", entry_name(&got.index(self.at))));
        }
        report.stability =
            Some(self.threshold.judge("error", &self.error).about("relative to the terms"));
        report.backward_error = Some(self.error.clone().into());
        Tolerance::normwise(self.threshold.limit.clone())
    }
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
        if !precision.is_short() {
            let floor = underflow(precision, self.length);
            return Ok(self.terms.entries().map(|terms| terms + &floor).collect());
        }
        // In 16 bits, one rounding of |A||B| would hide a whole term. There is room only for
        // rounding the sum, for rounding each term, and for adding them up in `f32`.
        let squares = |matrix: &Matrix| {
            Matrix::from_fn(matrix.rows(), matrix.cols(), |row, col| matrix.get(row, col).square())
        };
        let squared_terms = squares(&self.magnitudes[0])?.times(&squares(&self.magnitudes[1])?)?;
        let adding = self.threshold(Precision::Single).limit / precision.epsilon();
        let floor = precision.smallest_normal();
        let sums = self.exact.magnitudes()?;
        let entries = izip!(sums.entries(), squared_terms.entries(), self.terms.entries());
        let size = |(sum, squares, terms)| root(squares) + sum + &adding * terms + &floor;
        Ok(entries.map(size).collect())
    }

    /// The worst entry, and the finding on those that are not finite and should be.
    fn judge(&self, got: &Computed) -> Result<(Worst, Option<Finding>)> {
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
        let (error, at) = worst;
        let threshold = self.threshold(precision);
        let details = (error > threshold.limit).then(|| {
            let exact = self.exact.as_ref().map(|part| part.get(at / cols, at % cols));
            format!(
                "{} for {}, and its terms' magnitudes add up to {}",
                got.text_at(at),
                exact.map(|part| part.to_decimal(17)).joined(),
                brief(&self.terms.get(at / cols, at % cols)),
            )
        });
        Ok((Worst { at, error, threshold, details }, overflow))
    }

    /// For an entry that is NaN, or an infinity that the exact one does not round to.
    fn judge_overflow(&self, got: &Computed, at: usize) -> Finding {
        let words = format!("{} is {}", entry_name(&got.table.index(at)), got.text_at(at));
        let terms = self.terms.get(at / self.terms.cols(), at % self.terms.cols());
        Blank::of_entry(got.precision, words).unless_overflow(&terms)
    }
}

fn entry_name(index: &[usize]) -> String {
    format!("c{}", index.iter().map(|index| format!("[{index}]")).join(""))
}
