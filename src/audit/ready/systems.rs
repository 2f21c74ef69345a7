//! Audits of linear systems and least squares.
//!
//! A result fails if its backward error is too large. A small backward error is not enough to pass,
//! since any huge x has one on an ill-conditioned matrix: the result must be accurate too.

use std::sync::Arc;

use itertools::Itertools;

use super::blank::{self, Blank};
use super::inverse::on_singular_matrix;
use super::operand::Operand;
use crate::audit::array::{Array, Table, describe};
use crate::audit::computed::{Computed, Returned};
use crate::audit::entry::Numeric;
use crate::audit::magnitude::{ceiling, column_lengths, enclose, frobenius, root, weighted_error};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, is_accurate, two_digits};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::error::require;
use crate::linalg::{Regular, dot, norm_inf, norm_sq};
use crate::number::{Enclosure, Parts};
use crate::{Matrix, Rational, Real, Result, control};

/// The exact solution of a larger system is enclosed to as many digits as are asked for, where that
/// can be done. As fractions, it would take a hundred times as long as all the rest.
const FRACTIONS_SIDE: usize = 100;

/// Audits the solution of AX = B, for a square A and a vector or matrix B.
///
/// A column fails if its backward error ‖b − Ax‖∞ / (‖A‖∞‖x‖∞ + ‖b‖∞) (Rigal and Gaches 1967) is
/// beyond 30ε. If it is within that but far from the exact solution, the verdict is undecided.
///
/// If A is singular, or within rounding of it, NaN or a refusal passes. Numbers never pass for a
/// singular A: one of many solutions is invalid here, and is for [`lstsq`] to audit.
pub fn solve(
    a: impl Array<Entry: Numeric>,
    b: impl Array<Entry: Numeric>,
    got: impl Returned,
) -> Report {
    Report::of("solve", |report| {
        let a = Operand::conditioned(report, a)?;
        let b = report.complex_input("b", b)?;
        require!(a.rows() == a.cols(), Shape: "a is {}: audit it with `lstsq`", a.re.shape());
        let got = match blank::read("x", &got)? {
            Ok(got) => got,
            Err(blank) => {
                let sides = Sides::new(a, &b, blank.floats.as_ref())?;
                let finding = blank.of_system(&sides.a, &frobenius(&sides.b))?;
                if let Some(got) = blank.floats.filter(|_| finding.verdict != Verdict::Pass) {
                    sides.compare(report, &got, &Threshold::for_solving(got.precision, 0))?;
                }
                Blank::conclude(report, finding);
                return Ok(());
            }
        };
        let sides = Sides::new(a, &b, Some(&got))?;
        let regular =
            if sides.a.rows() > FRACTIONS_SIDE { Regular::prove(&sides.a)? } else { None };
        let system = System::new(&sides.a, regular, got.precision, Threshold::for_solving)?;
        let norm = norm_inf(&system.magnitudes.apply(&vec![Rational::ONE; sides.a.cols()])?);
        // Eliminating among subnormal entries changes each by ε of the smallest normal float.
        let norm = norm.max(got.precision.smallest_normal());
        let backward_error = |b: &[Rational], x: &[Rational], residual: &[Rational]| {
            norm_inf(residual) / (&norm * system.size(x) + system.size(b))
        };
        if system.rank == sides.a.rows() {
            return system.judge(report, &sides, &got, |b, x, residual| {
                Ok(backward_error(b, x, residual).into())
            });
        }
        let x = sides.unknowns(&got)?;
        let residual = sides.b.minus(&sides.a.times(&x)?)?;
        let of_column =
            |col| backward_error(&sides.b.column(col), &x.column(col), &residual.column(col));
        let error = (0..x.cols()).map(of_column).max().unwrap_or_default();
        let stability = system.threshold.judge("backward error", &error);
        let is_solvable = sides.a.hcat(&sides.b)?.rank()? == system.rank;
        require!(
            stability.verdict == Verdict::Fail || !is_solvable,
            "a is exactly singular, and there are many solutions: audit it with `lstsq`"
        );
        Err(on_singular_matrix(&stability))
    })
}

/// Audits a minimiser of ‖AX − B‖, for any A and a vector or matrix B.
///
/// A column fails if its backward error is beyond 30nε (at most 30ε of `f32`), with n the longer
/// side. That is the estimate of Karlson and Waldén (1997), which is within √2 of the least change
/// to A and b. If it is within that but far from every minimiser, the verdict is undecided. Where
/// minimisers are many, each passes; [`Report::within`] asks for the one of least norm.
pub fn lstsq(
    a: impl Array<Entry: Numeric>,
    b: impl Array<Entry: Numeric>,
    got: impl Returned,
) -> Report {
    Report::of("lstsq", |report| {
        let a = Operand::conditioned(report, a)?;
        let b = report.complex_input("b", b)?;
        let got = Computed::read_complex("x", got)?;
        let sides = Sides::new(a, &b, Some(&got))?;
        let a = &sides.a;
        let system = System::new(a, None, got.precision, Threshold::for_residuals)?;
        if system.rank < a.cols() {
            report.note("there are many minimisers, and the exact value is the one of least norm");
        }
        let [gram] = a.transposed_times([a])?;
        let norm_squared: Rational = (0..a.cols()).map(|at| gram.get(at, at)).sum();
        system.judge(report, &sides, &got, |b, x, residual| {
            let [gradient] = a.transposed_times([&Matrix::from_column(residual)?])?;
            if gradient.entries().all(|entry| entry.is_zero()) {
                return Ok(Rational::ZERO.into());
            }
            let least = got.precision.smallest_normal().square();
            let weight = norm_sq(x).max(least.clone()) + norm_sq(b).max(least) / &norm_squared;
            // A short shift makes the exact solve far quicker, and moves the tenth digit at most.
            let shift = Enclosure::point(norm_sq(residual) / &weight).round_outward(32);
            let shifted = gram.plus(&Matrix::identity(a.cols())?.scale(shift.lower()))?;
            let [form] = gradient.transposed_times([&shifted.lstsq_matrix(&gradient)?])?;
            Real::from(form.get(0, 0) / (weight * &norm_squared)).sqrt()
        })
    })
}

/// The two sides of AX = B, as a real system.
struct Sides {
    a: Matrix,
    b: Matrix,
    /// The shape that X is due to have.
    shape: Vec<usize>,
    /// The real unknowns that stand for one of X.
    copies: usize,
}

impl Sides {
    fn new(a: Operand, b: &Parts<Table<Rational>>, got: Option<&Computed>) -> Result<Self> {
        let b_shape = &b.re.shape;
        require!(
            matches!(b_shape.len(), 1 | 2),
            Shape: "b is {}, and must be a vector or a matrix", describe(b_shape)
        );
        require!(
            b_shape[0] == a.rows(),
            Shape: "a {} matrix needs a right-hand side of length {}, not {}", a.re.shape(), a.rows(), b_shape[0]
        );
        let a = a.widened(b.is_complex() || got.is_some_and(|got| got.imaginary.is_some()));
        Ok(Self {
            a: a.embedded()?,
            b: Operand::of_table(b)?.widened(a.is_complex()).stacked()?,
            shape: [&[a.cols()], &b_shape[1..]].concat(),
            copies: a.copies(),
        })
    }

    fn unknowns(&self, got: &Computed) -> Result<Matrix, Finding> {
        got.require_shape(&self.shape)?;
        Ok(Operand::of_table(&got.finite_parts("x")?)?.widened(self.copies > 1).stacked()?)
    }

    /// Compares with A⁺B, and gives its columns, shortened.
    fn compare(
        &self,
        report: &mut Report,
        got: &Computed,
        threshold: &Threshold,
    ) -> Result<Vec<Vec<Rational>>, Finding> {
        let exact = self.a.lstsq_matrix(&self.b)?;
        let table = Operand::from_stacked(&exact, self.copies).to_table(&self.shape);
        report.compare(got, table, Tolerance::normwise(threshold.limit.clone()))?;
        Ok((0..exact.cols()).map(|col| shortened(exact.column(col))).collect())
    }

    /// The same by enclosures, unless they would not serve.
    fn compare_enclosed(
        &self,
        regular: &Arc<Regular>,
        report: &mut Report,
        got: &Computed,
        threshold: &Threshold,
    ) -> Result<Option<Vec<Vec<Rational>>>, Finding> {
        let columns = (0..self.b.cols()).map(|col| regular.solve(&self.b, col));
        let Some(columns) = columns.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
        let places = (0..self.b.rows()).step_by(self.copies).cartesian_product(&columns);
        let entries = places.map(|(row, column)| Parts {
            re: column[row].clone(),
            im: (self.copies > 1).then(|| column[row + 1].clone()),
        });
        let table = Table { shape: self.shape.clone(), entries: entries.collect() };
        report.compare(got, table, Tolerance::normwise(threshold.limit.clone()))?;
        let shortened =
            |column: &Vec<Real>| column.iter().map(|x| enclose(x).upper().clone()).collect();
        Ok(Some(columns.iter().map(shortened).collect()))
    }
}

fn difference(a: &[Rational], b: &[Rational]) -> Vec<Rational> {
    a.iter().zip_eq(b).map(|(a, b)| a - b).collect()
}

fn absolute(vector: &[Rational]) -> Vec<Rational> {
    vector.iter().map(Rational::abs).collect()
}

/// An exact solution has thousands of digits, and the first 38 serve to measure errors.
fn shortened(vector: Vec<Rational>) -> Vec<Rational> {
    vector.into_iter().map(|entry| ceiling(&entry.into())).collect()
}

/// A matrix, with what the audit of each column needs to know of it.
struct System<'a> {
    a: &'a Matrix,
    magnitudes: Matrix,
    column_lengths: Vec<Rational>,
    rank: usize,
    regular: Option<Arc<Regular>>,
    precision: Precision,
    threshold: Threshold,
}

/// One computed column, beside the exact one.
struct Solution {
    b: Vec<Rational>,
    /// The computed x, less any part that A maps to exactly zero.
    x: Vec<Rational>,
    exact: Vec<Rational>,
    /// x − exact.
    error: Vec<Rational>,
    /// A · error.
    fit_error: Vec<Rational>,
    /// b − Ax.
    residual: Vec<Rational>,
}

impl<'a> System<'a> {
    fn new(
        a: &'a Matrix,
        regular: Option<Arc<Regular>>,
        precision: Precision,
        threshold: fn(Precision, usize) -> Threshold,
    ) -> Result<Self> {
        Ok(Self {
            a,
            magnitudes: a.abs(),
            column_lengths: column_lengths(a),
            rank: if regular.is_some() { a.rows() } else { a.rank()? },
            regular,
            precision,
            threshold: threshold(precision, a.rows().max(a.cols())),
        })
    }

    /// The largest magnitude, or the smallest normal float: underflow is no fault.
    fn size(&self, vector: &[Rational]) -> Rational {
        norm_inf(vector).max(self.precision.smallest_normal())
    }

    /// Compares with A⁺B, and judges each column by `backward_error(b, x, b − Ax)` and its
    /// accuracy.
    fn judge(
        &self,
        report: &mut Report,
        sides: &Sides,
        got: &Computed,
        backward_error: impl Fn(&[Rational], &[Rational], &[Rational]) -> Result<Real>,
    ) -> Result<(), Finding> {
        let b = &sides.b;
        let enclosed = match &self.regular {
            Some(regular) => sides.compare_enclosed(regular, report, got, &self.threshold)?,
            None => None,
        };
        let exact = enclosed.map_or_else(|| sides.compare(report, got, &self.threshold), Ok)?;
        if !got.is_finite() {
            return Ok(());
        }
        let x = sides.unknowns(got)?;
        let mut largest = Real::from(Rational::ZERO);
        let mut findings = Vec::new();
        for (col, exact) in exact.into_iter().enumerate() {
            control::poll()?;
            let given = x.column(col);
            let solution = self.solution(b.column(col), &given, exact)?;
            // A huge part that A maps to zero shrinks the backward error. It excuses no bad fit.
            let fits = norm_inf(&solution.fit_error) <= two_digits() * self.size(&solution.b);
            let counted = if fits { &given } else { &solution.x };
            let error = backward_error(&solution.b, counted, &solution.residual)?;
            findings.push(self.judge_column(got, &solution, &ceiling(&error))?);
            if ceiling(&error) > ceiling(&largest) {
                largest = error;
            }
        }
        report.stability = findings.into_iter().reduce(Finding::or_worse);
        report.backward_error = Some(largest);
        Ok(())
    }

    fn solution(&self, b: Vec<Rational>, x: &[Rational], exact: Vec<Rational>) -> Result<Solution> {
        let fit = self.a.apply(x)?;
        let x = if self.rank < self.a.cols() { shortened(self.a.lstsq(&fit)?) } else { x.to_vec() };
        let error = difference(&x, &exact);
        let fit_error = self.a.apply(&error)?;
        Ok(Solution { residual: difference(&b, &fit), b, x, exact, error, fit_error })
    }

    fn judge_column(
        &self,
        got: &Computed,
        solution: &Solution,
        backward_error: &Rational,
    ) -> Result<Finding> {
        let error = self.relative_error(solution);
        // In 16 bits, a few roundings would excuse plainly wrong results on easy problems.
        let is_accurate = is_accurate(got, &error, self.fits_to_rounding(solution)?)
            || (!self.precision.is_short()
                && (self.is_rounding_noise(solution)?
                    || self.solves_a_singular_neighbour(solution)?));
        // A sum of n equal terms can lose nε, since its rounding errors all point one way.
        let terms = Rational::from(self.a.rows().max(self.a.cols()));
        let fit = difference(&solution.b, &solution.residual);
        let is_sum_error =
            norm_inf(&solution.fit_error) <= terms * self.precision.epsilon() * norm_inf(&fit);
        let doubted = if is_sum_error && !self.precision.is_short() {
            backward_error
        } else {
            &Rational::ZERO
        };
        let stability = self.threshold.doubting(doubted).judge("backward error", backward_error);
        Ok(stability.provided(is_accurate, self.precision))
    }

    /// The normwise error, or the same with each unknown weighted by its column's length if that is
    /// more. Without the weights, a huge unknown would hide the errors of all the others.
    fn relative_error(&self, Solution { exact, error, .. }: &Solution) -> Rational {
        let floor = self.precision.smallest_normal();
        let plain = weighted_error(error, exact, &floor, |_| Rational::ONE);
        plain.max(weighted_error(error, exact, &floor, |at| self.column_lengths[at].clone()))
    }

    /// Whether x and the exact solution are both no more than rounding errors in Aᵀb. Where b is nearly
    /// orthogonal to A, as centred data are to a constant, x has no digits to get right.
    fn is_rounding_noise(&self, Solution { b, x, exact, .. }: &Solution) -> Result<bool> {
        let rounding = Rational::from(4) * self.precision.epsilon();
        let terms = self.magnitudes.transpose().apply(&absolute(b))?;
        let mut unknowns = itertools::izip!(x, exact, &self.column_lengths, terms);
        Ok(unknowns.all(|(x, exact, length, terms)| {
            x.abs().max(exact.abs()) * length.square() <= &rounding * terms
        }))
    }

    /// The length of the longest of the columns times their coefficients.
    fn largest_term(&self, coefficients: &[Rational]) -> Rational {
        let terms = coefficients.iter().zip(&self.column_lengths);
        terms.map(|(coefficient, length)| coefficient.abs() * length).max().unwrap_or_default()
    }

    /// Whether Ax is right to rounding in the terms |A||x| + |b| that make it up. Unlike the
    /// backward error, this sees a 16-bit x however the columns are scaled.
    fn fits_to_rounding(&self, Solution { b, x, fit_error, .. }: &Solution) -> Result<bool> {
        let terms = norm_inf(&self.magnitudes.apply(&absolute(x))?) + norm_inf(b);
        // On a dense matrix, these terms are about a quarter of ‖A‖‖x‖.
        Ok(norm_inf(fit_error) <= Rational::from(4) * &self.threshold.limit * terms)
    }

    /// Whether x is one of the many minimisers for a singular matrix that differs from A by
    /// rounding: A maps the error to rounding noise, x is not inflated, and the residual is
    /// orthogonal to each column. A solver that cuts off small singular values gives such an x.
    fn solves_a_singular_neighbour(&self, solution: &Solution) -> Result<bool> {
        let Solution { b, x, exact, error, fit_error, residual } = solution;
        let rounding = Rational::from(4) * self.precision.epsilon();
        let is_noise = if self.rank == self.a.rows() {
            // Every equation can be met, so a row of tiny entries counts as much as any other.
            let terms = self.magnitudes.apply(&absolute(error))?;
            fit_error.iter().zip(terms).all(|(error, terms)| error.abs() <= &rounding * terms)
        } else {
            root(norm_sq(fit_error)) <= rounding * dot(&absolute(error), &self.column_lengths)?
        };
        let is_inflated = self.largest_term(x) > Rational::from(2) * self.largest_term(exact);
        if !is_noise || is_inflated {
            return Ok(false);
        }
        let overlaps = self.a.transpose().apply(residual)?;
        let allowed = &self.threshold.limit * root(norm_sq(b));
        let mut columns = overlaps.iter().zip(&self.column_lengths);
        Ok(columns.all(|(overlap, length)| overlap.abs() <= &allowed * length))
    }
}
