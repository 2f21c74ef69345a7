//! What can be proved of computed eigenvalues of a general matrix, mostly from exact products.

use itertools::{Itertools, izip};

use super::characteristic::{characteristic_polynomial, is_affordable};
use super::complex::Complex;
use super::disc::{between, finite_values, pair_off};
use super::guess::{self, Hessenberg};
use super::operand::Operand;
use super::zeros::{Zero, zeros};
use crate::audit::comparison::Comparison;
use crate::audit::computed::Computed;
use crate::audit::enclosed;
use crate::audit::magnitude::{ceiling, root};
use crate::audit::threshold::{Threshold, is_accurate};
use crate::audit::tolerance::Tolerance;
use crate::audit::verdict::{Finding, Verdict};
use crate::linalg::dot;
use crate::number::Enclosure;
use crate::{Rational, Result};

/// Up to this side, all the power sums that determine the values are checked. Beyond it, three.
const ALL_SUMS_SIDE: usize = 8;
/// A value whose guessed vector is poor costs a singular value decomposition. So many get one.
const MOST_SUSPECTS: usize = 4;

pub(super) struct Eigenproblem<'a> {
    pub(super) a: &'a Operand,
    pub(super) got: &'a Computed,
    pub(super) values: Vec<Complex>,
    /// √‖AᴴA‖ in the Frobenius norm, which is from 1 to n^¼ times the 2-norm of A.
    pub(super) norm: Rational,
    pub(super) threshold: Threshold,
}

/// The exact eigenvalues, in the order of the computed ones that they are paired with.
fn exact_values(a: &Operand, got: &Computed) -> Result<Vec<Zero>> {
    let zeros = zeros(&characteristic_polynomial(a)?)?;
    let partners = pair_off(got, &zeros.iter().map(|zero| &zero.disc.centre).collect_vec());
    Ok(partners.into_iter().map(|at| zeros[at].clone()).collect())
}

pub(super) fn compare(a: &Operand, got: &Computed) -> Result<Comparison, Finding> {
    let tolerance = Tolerance::normwise(Threshold::for_factors(got.precision, a.rows()).limit);
    Comparison::new(got, Zero::to_reals(&exact_values(a, got)?), tolerance)
}

impl<'a> Eigenproblem<'a> {
    pub(super) fn new(a: &'a Operand, got: &'a Computed) -> Result<Self, Finding> {
        let norm = root(a.adjoint().times(a)?.frobenius()).max(got.precision.smallest_normal());
        let threshold = Threshold::for_factors(got.precision, a.rows());
        Ok(Self { a, got, values: finite_values("values", got)?, norm, threshold })
    }

    /// A − λI.
    pub(super) fn shifted(&self, value: &Complex) -> Result<Operand> {
        let side = self.a.rows();
        self.a.minus(&Operand::identity(side)?.scale_columns(&vec![value.clone(); side])?)
    }

    /// AV − VΛ.
    fn residual(&self, values: &[Complex], vectors: &Operand) -> Result<Operand> {
        self.a.times(vectors)?.minus(&vectors.scale_columns(values)?)
    }

    /// For each pair, the least change of A, relative to its norm, that makes it exact.
    pub(super) fn backward_errors(
        &self,
        values: &[Complex],
        vectors: &Operand,
    ) -> Result<Vec<Rational>> {
        let errors = self.residual(values, vectors)?.column_lengths();
        let relative = |(error, length): (Rational, Rational)| {
            error.checked_div(&(length * &self.norm)).unwrap_or(Rational::ONE)
        };
        Ok(errors.into_iter().zip(vectors.column_lengths()).map(relative).collect())
    }

    /// Judges the largest backward error of a value, and gives it. A guessed vector can show that
    /// one is small. To show that it is large takes the least singular value of A − λI.
    pub(super) fn judge_each_value(&self, guesses: &Operand) -> Result<(Finding, Rational)> {
        let bounds = self.backward_errors(&self.values, guesses)?;
        let mut worst = (self.threshold.judge("backward error", &Rational::ZERO), Rational::ZERO);
        for (tried, (bound, at)) in bounds.into_iter().zip(0..).sorted().rev().enumerate() {
            let is_suspect = bound > self.threshold.limit;
            let mut error = Enclosure::between(Rational::ZERO, bound);
            if is_suspect && tried < MOST_SUSPECTS {
                let values = enclosed::from_guess(&self.shifted(&self.values[at])?.embedded()?)?;
                error = values[values.len() - 1].map_monotone(|end| end / &self.norm);
            }
            let finding = self
                .threshold
                .judge_enclosed("backward error", &error)
                .about(format!("for value {at}"));
            worst = (worst.0.or_worse(finding), worst.1.max(error.upper().clone()));
            if worst.0.verdict == Verdict::Fail || !is_suspect {
                break;
            }
        }
        Ok(worst)
    }

    /// Σλᵏ is the trace of Aᵏ, which a change of norm δ moves by at most nkδ(‖A‖ + δ)ᵏ⁻¹, however
    /// ill-conditioned the values are. This sees a value that stands in the place of another.
    pub(super) fn judge_power_sums(&self) -> Result<Finding> {
        let side = self.a.rows();
        let count = if side <= ALL_SUMS_SIDE { side } else { 3 };
        let grown_norm = &self.norm * (Rational::ONE + self.threshold.doubt());
        let mut finding = self.threshold.judge("backward error", &Rational::ZERO);
        let mut matrix = self.a.clone();
        let mut powers = self.values.clone();
        for power in 1..=count {
            if power > 1 {
                matrix = matrix.times(self.a)?;
                powers = izip!(&powers, &self.values).map(|(power, value)| power * value).collect();
            }
            let miss = powers.iter().fold(matrix.trace(), |miss, power| &miss - power).modulus();
            let slope = Rational::from(side * power) * grown_norm.pow(power as i64 - 1)?;
            let of_sum = self.threshold.judge("backward error", &(miss / (slope * &self.norm)));
            finding = finding.or_worse(of_sum.about(match power {
                1 => "for the sum of the values".into(),
                _ => format!("for the sum of the values to the power {power}"),
            }));
        }
        Ok(finding)
    }

    /// Lets a passed test of stability stand only if the values are near the exact ones.
    pub(super) fn require_accuracy(
        &self,
        stability: Finding,
        vectors: &Operand,
    ) -> Result<Finding> {
        let precision = self.got.precision;
        if let Some(distance) = self.distance_from_basis(&guess::shortened(vectors))? {
            let rounding = &self.threshold.limit * Rational::from(self.a.rows()) * &self.norm;
            let error = &distance / self.scale(&self.values)?;
            if is_accurate(self.got, &error, distance <= rounding) {
                return Ok(stability.provided(true, precision));
            }
        }
        if !is_affordable(self.a) {
            let reason = "the values are stable, but too ill-conditioned to be confirmed without \
                          the exact spectrum; a tolerance asks for that";
            return Ok(Finding::new(Verdict::Undecided, reason));
        }
        let exact = exact_values(self.a, self.got)?;
        let centres = exact.iter().map(|zero| zero.disc.centre.clone()).collect_vec();
        let distances = izip!(&exact, &self.values).map(|(zero, value)| zero.disc.distance(value));
        let error = distances.max().unwrap_or_default() / self.scale(&centres)?;
        let is_accurate = is_accurate(self.got, &error, false)
            || (is_accurate(self.got, &error, true) && self.drifted_from(&centres)?);
        Ok(stability.provided(is_accurate, precision))
    }

    /// What errors are relative to: the largest value, or the norm if that is more and is not due
    /// to a bad scaling. No diagonal similarity changes Σ|aᵢⱼaⱼᵢ|.
    fn scale(&self, values: &[Complex]) -> Result<Rational> {
        let magnitudes = self.a.magnitudes()?;
        let [entries, mirrored] =
            [&magnitudes, &magnitudes.transpose()].map(|m| m.entries().collect_vec());
        let balanced = root(dot(&entries, &mirrored)?).min(self.norm.clone());
        let scale = values.iter().map(<Complex>::modulus).fold(balanced, Rational::max);
        if scale.is_zero() {
            return Ok(self.norm.clone());
        }
        Ok(ceiling(&scale.into()).max(self.got.precision.smallest_normal()))
    }

    /// A bound on the distance of the values from the exact ones, if V is clearly invertible.
    ///
    /// With R = AV − VΛ, A is similar to Λ + V⁻¹R. So its eigenvalues lie in discs of radius ‖V⁻¹R‖
    /// around the values, and discs that overlap hold as many as they number (Bauer and Fike 1960).
    fn distance_from_basis(&self, vectors: &Operand) -> Result<Option<Rational>> {
        let inverse = guess::inverse(vectors)?;
        let defect = inverse.times(vectors)?.minus(&Operand::identity(self.a.rows())?)?.frobenius();
        if defect >= Rational::ONE {
            return Ok(None);
        }
        let residual = self.residual(&self.values, vectors)?;
        let radius = inverse.times(&residual)?.frobenius() / (Rational::ONE - defect);
        let diameter = Rational::from(2) * &radius;
        // Discs that overlap do so in their shadows on each axis.
        let longest_chain = |part: fn(&Complex) -> &Rational| {
            let shadows = self.values.iter().map(part).sorted().collect_vec();
            shadows.chunk_by(|&a, &b| b - a <= diameter).map(<[_]>::len).max().unwrap_or(1)
        };
        let chain = longest_chain(|value| &value.re).min(longest_chain(|value| &value.im));
        Ok(Some(radius * Rational::from(2 * chain - 1)))
    }

    /// Whether rounding can also carry each exact value to a point on the way to the computed one.
    /// If not, that one may be a second copy of a neighbour.
    fn drifted_from(&self, exact: &[Complex]) -> Result<bool> {
        let points = izip!(&self.values, exact).map(|(value, exact)| between(value, exact));
        let points =
            points.map(|point| point.map(|part| ceiling(&part.clone().into()))).collect_vec();
        let errors = self.backward_errors(&points, &Hessenberg::new(self.a)?.vectors(&points)?)?;
        Ok(errors.iter().all(|error| *error <= self.threshold.limit))
    }
}
