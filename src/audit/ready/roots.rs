//! Audits of the roots of a polynomial.

use itertools::{Itertools, izip};

use super::blank::{self, Blank};
use super::complex::Complex;
use super::disc::{Disc, between, finite_values, pair_off};
use super::operand::entries_of;
use super::zeros::{Zero, multiply, newton_polygon, zeros};
use crate::audit::array::{Array, describe};
use crate::audit::comparison::Comparison;
use crate::audit::computed::{Computed, Returned};
use crate::audit::entry::Numeric;
use crate::audit::magnitude::{ceiling, share};
use crate::audit::precision::Precision;
use crate::audit::report::Report;
use crate::audit::threshold::{Threshold, is_accurate};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::error::require;
use crate::{Limit, Rational, Result};

const DEGREE: Limit = Limit::new("the degree of a polynomial whose roots are audited", 500);

/// Audits all the roots of a polynomial, in any order and each as often as it occurs. The
/// coefficients are highest power first, as for `numpy.roots`, and may be complex.
///
/// The roots fail unless they belong to a polynomial within 30nε (at most 2⁻¹⁴) of this one, with
/// the same leading coefficient. If they do but are inaccurate, the verdict is undecided. A root of
/// multiplicity m needs only an mth of the digits. [`Report::within`] compares each with the exact
/// root that it is paired with, nearest pairs first.
///
/// ```
/// use calibrex::audit::{Verdict, roots};
///
/// roots([1, -2, 1], [1.0 + 1e-8, 1.0 - 1e-8]).check()?;
/// assert_eq!(roots([1, -3, 2], [1.0, 1.0]).verdict(), Verdict::Fail);
/// # Ok::<(), calibrex::audit::Failure>(())
/// ```
pub fn roots(coefficients: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("roots", |report| {
        let polynomial = Polynomial::input(report, coefficients)?;
        let degree = polynomial.zeros.len();
        let Some(got) = polynomial.read(report, &got)? else { return Ok(()) };
        if got.table.entries.len() != degree {
            let count = got.table.entries.len();
            let hint =
                if count < degree { "; `real_roots` audits the real ones alone" } else { "" };
            let reason = format!("the degree is {degree}, but the result has {count} roots{hint}");
            return Err(Finding::fault(reason));
        }
        Judge::new(&polynomial, got.precision).roots(report, &got).map(drop)
    })
}

/// Audits the real roots of a real polynomial, as [`roots`] does. A multiple root may be given
/// once, or as often as it occurs.
///
/// A root that is left out fails, unless rounding can make it complex, as it can a double root:
/// then the verdict is undecided. In the same way, a root may stand for a pair that is nearly real.
pub fn real_roots(coefficients: impl Array<Entry: Numeric>, got: impl Returned) -> Report {
    Report::of("real_roots", |report| {
        let polynomial = Polynomial::input(report, coefficients)?;
        let is_real = polynomial.terms.iter().all(|term| term.im.is_zero());
        require!(is_real, "the coefficients are complex: audit all the roots with `roots`");
        let degree = polynomial.zeros.len();
        let Some(got) = polynomial.read(report, &got)? else { return Ok(()) };
        let values = got.finite("roots")?.entries.into_iter().map(Complex::real).collect_vec();
        if values.len() > degree {
            let reason =
                format!("the degree is {degree}, but the result has {} roots", values.len());
            return Err(Finding::fault(reason));
        }
        let judge = Judge::new(&polynomial, got.precision);
        let partners = judge.roots(report, &got)?;
        let others = (0..degree).filter(|at| !partners.contains(at));
        let omitted = others.map(|at| &polynomial.zeros[at]).filter(|zero| zero.is_real);
        let omissions = omitted.filter_map(|zero| judge.omission(zero, &values));
        report.findings.extend(omissions.reduce(Finding::or_worse));
        Ok(())
    })
}

struct Polynomial {
    /// Lowest power first, without leading zeros.
    terms: Vec<Complex>,
    zeros: Vec<Zero>,
}

impl Polynomial {
    fn input(report: &mut Report, coefficients: impl Array<Entry: Numeric>) -> Result<Self> {
        let table = report.complex_input("coefficients", coefficients)?;
        let shape = &table.re.shape;
        require!(shape.len() == 1, Shape: "the coefficients are {}, not a vector", describe(shape));
        let mut terms = entries_of(&table).into_iter().skip_while(Complex::is_zero).collect_vec();
        require!(!terms.is_empty(), "every number is a root of the zero polynomial");
        DEGREE.check(terms.len() - 1)?;
        terms.reverse();
        Ok(Self { zeros: zeros(&terms)?, terms })
    }

    fn lead(&self) -> &Complex {
        &self.terms[self.terms.len() - 1]
    }

    /// The largest coefficient over the leading one.
    fn norm(&self) -> Rational {
        let largest = self.terms.iter().map(Complex::larger_part).max().unwrap_or_default();
        largest / self.lead().larger_part()
    }

    /// A finite vector. Any other result is judged here.
    fn read(&self, report: &mut Report, got: &impl Returned) -> Result<Option<Computed>, Finding> {
        let blank = match blank::read("roots", got)? {
            Ok(got) if got.table.shape.len() == 1 => return Ok(Some(got)),
            Ok(got) => {
                let reason = format!("the roots are {}, not a vector", describe(&got.table.shape));
                return Err(Finding::fault(reason));
            }
            Err(blank) => blank,
        };
        if let Some(got) = blank.floats.as_ref().filter(|got| got.table.shape == [self.zeros.len()])
        {
            report.comparisons.push(self.compare(got, &self.partners(got))?);
        }
        Blank::conclude(report, blank.unless_overflow(&self.norm()));
        Ok(None)
    }

    fn partners(&self, got: &Computed) -> Vec<usize> {
        pair_off(got, &self.zeros.iter().map(|zero| &zero.disc.centre).collect_vec())
    }

    fn compare(&self, got: &Computed, partners: &[usize]) -> Result<Comparison, Finding> {
        let limit = Threshold::for_factors(got.precision, self.zeros.len()).limit;
        let entries = partners.iter().map(|&at| self.zeros[at].clone()).collect_vec();
        Comparison::new(got, Zero::to_reals(&entries), Tolerance::relative(limit))
    }
}

/// What the audit of a result in one format needs to know of a polynomial.
struct Judge<'a> {
    polynomial: &'a Polynomial,
    precision: Precision,
    threshold: Threshold,
    /// The size that a root at 0 borrows: that of the smallest other.
    origin_size: Rational,
    /// The size of each coefficient on the Newton polygon. Rounding the roots changes it by a few
    /// ε of that, even if it is 0 (Mastronardi and Van Dooren 2015).
    scales: Vec<Rational>,
}

impl<'a> Judge<'a> {
    fn new(polynomial: &'a Polynomial, precision: Precision) -> Self {
        let sizes = polynomial.zeros.iter().map(|zero| ceiling(&zero.disc.centre.modulus().into()));
        let origin_size = sizes.filter(Rational::is_positive).min().unwrap_or_default();
        let origin_size = origin_size.max(precision.smallest_normal());
        let corners = newton_polygon(&polynomial.terms);
        let [origins, first] = corners[0];
        let below = (1..=origins).rev().map(|steps| first + steps * origin_size.binary_exponent());
        let edges = corners.iter().tuple_windows().flat_map(|(&[x0, y0], &[x1, y1])| {
            (1..=x1 - x0).map(move |steps| y0 + (y1 - y0) * steps / (x1 - x0))
        });
        let heights = below.chain([first]).chain(edges);
        let scales = heights.map(|height| Rational::power_of_two(height + 1)).collect();
        // The companion matrix's eigenvalues lose more where the coefficients' sizes differ widely.
        let degree = polynomial.zeros.len();
        let doubt = Threshold::for_factors(precision, 100 * degree).limit;
        let threshold = Threshold::for_factors(precision, degree).doubting(&doubt);
        Self { polynomial, precision, threshold, origin_size, scales }
    }

    fn relative_error(&self, value: &Complex, exact: &Disc) -> Rational {
        let size =
            if exact.centre.is_zero() { self.origin_size.clone() } else { exact.centre.modulus() };
        ceiling(&(exact.distance(value) / size.max(self.precision.smallest_normal())).into())
    }

    /// The least change of the coefficients, each relative to its scale, that makes a point a root.
    fn residual(&self, point: &Complex) -> Rational {
        let terms = self.polynomial.terms.iter().rev();
        let value = terms.fold(Complex::default(), |value, term| &(&value * point) + term);
        let modulus = ceiling(&point.modulus().into());
        let size =
            self.scales.iter().rev().fold(Rational::ZERO, |size, scale| size * &modulus + scale);
        value.modulus() / size
    }

    /// The same for a point and for the way from it to a root, since the point may be near another.
    fn residual_towards(&self, point: &Complex, zero: &Zero) -> Rational {
        self.residual(point).max(self.residual(&between(point, &zero.disc.centre)))
    }

    /// The change of the coefficients that makes `values` all the roots: relative to the scale of
    /// each, and relative to the largest.
    fn backward_errors(&self, values: impl Iterator<Item = Complex>) -> Result<[Rational; 2]> {
        let mut product = vec![self.polynomial.lead().clone()];
        for value in values {
            let factor = [value.scale(&-Rational::ONE), Complex::real(Rational::ONE)];
            product = multiply(&factor, &product)?;
        }
        let changes = product.iter().zip(&self.polynomial.terms);
        let changes = changes.map(|(got, exact)| (got - exact).larger_part()).collect_vec();
        let each = changes.iter().zip(&self.scales).map(|(change, scale)| change / scale).max();
        let largest = self.polynomial.norm() * self.polynomial.lead().larger_part();
        let normwise = share(&changes.into_iter().max().unwrap_or_default(), &largest);
        Ok([each.unwrap_or_default(), normwise].map(|error| ceiling(&error.into())))
    }

    /// Judges some or all of the roots, and tells which exact ones they stand for.
    fn roots(&self, report: &mut Report, got: &Computed) -> Result<Vec<usize>, Finding> {
        let all = &self.polynomial.zeros;
        let partners = self.polynomial.partners(got);
        report.comparisons.push(self.polynomial.compare(got, &partners)?);
        let values = finite_values("roots", got)?;
        let exact = partners.iter().map(|&at| &all[at]).collect_vec();
        let errors =
            izip!(&values, &exact).map(|(value, zero)| self.relative_error(value, &zero.disc));
        let errors = errors.collect_vec();
        let error = errors.iter().max().cloned().unwrap_or_default();

        let left_out = (0..all.len()).filter(|at| !partners.contains(at));
        let completed =
            values.iter().cloned().chain(left_out.map(|at| all[at].disc.centre.clone()));
        let [by_scales, normwise] = self.backward_errors(completed)?;
        report.backward_error = Some(normwise.clone().into());
        let mut powers =
            izip!(&errors, &exact).map(|(error, zero)| error.pow(zero.multiplicity as i64));
        let powered_error = powers.fold_ok(Rational::ZERO, Rational::max)?;

        let judge = |name, change: &Rational, error: &Rational, is_tight| {
            let stability = self.threshold.judge(name, change);
            stability.provided(is_accurate(got, error, is_tight), self.precision)
        };
        let mut findings = vec![
            judge("backward error", &normwise, &powered_error, false),
            judge("backward error", &by_scales, &powered_error, true),
            judge("relative error", &error, &error, true),
        ];
        if findings.iter().all(|finding| finding.verdict != Verdict::Pass) {
            // A method that finds one root at a time makes each a root of another polynomial.
            let off = izip!(&values, &exact, &errors)
                .filter(|(.., error)| **error > self.threshold.limit);
            let residual = off.map(|(value, zero, _)| self.residual_towards(value, zero)).max();
            findings.push(judge("backward error", &residual.unwrap_or_default(), &error, true));
        }
        report.stability = findings.into_iter().reduce(Finding::or_better);
        Ok(partners)
    }

    /// The verdict on a real root that no value is paired with, unless one is as good as it.
    fn omission(&self, zero: &Zero, values: &[Complex]) -> Option<Finding> {
        let is_near = |point: &Complex| {
            self.relative_error(point, &zero.disc) <= self.threshold.limit
                || self.residual_towards(point, zero) <= self.threshold.limit
        };
        if values.iter().any(is_near) {
            return None;
        }
        let cluster = self.polynomial.zeros.iter().filter(|other| is_near(&other.disc.centre));
        let reason = format!("the root {} is missing", zero.disc);
        Some(match cluster.count() % 2 {
            _ if zero.disc.centre.re.abs() > self.precision.largest() => {
                Finding::new(Verdict::Undecided, reason + ", but no float holds it")
            }
            0 => Finding::new(Verdict::Undecided, reason + ", but rounding can make it complex"),
            _ => Finding::fault(reason),
        })
    }
}
