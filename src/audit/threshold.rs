//! How much error the ready audits allow, and how much accuracy they ask for.
//!
//! LAPACK's tests accept a relative residual of 30ε in a linear system, and of 30nε elsewhere. They
//! run on small matrices. In `f32` at n = 400, 30nε is more than the error of a 16-bit float, so
//! the thresholds here stop growing before they reach that.

use super::array::Computed;
use super::figures::brief;
use super::magnitude::share;
use super::precision::Precision;
use super::verdict::{Finding, Verdict};
use crate::Rational;
use crate::number::Enclosure;

/// The largest test ratio that LAPACK accepts.
const LAPACK_RATIO: usize = 30;
/// The thresholds are tested on matrices up to this size.
const TESTED_SIZE: usize = 400;

/// 30nε.
pub(super) fn lapack_allowance(precision: Precision, size: usize) -> Rational {
    precision.epsilon() * Rational::from(LAPACK_RATIO * size.max(1))
}

/// A relative error of 2⁻¹⁵, about a sixth of what rounding to a 16-bit float leaves on average.
pub(super) fn beyond_half_precision() -> Rational {
    Rational::power_of_two(-15)
}

/// The relative error past which no ill-conditioning makes a vector or a matrix right.
pub(super) fn two_digits() -> Rational {
    Rational::new(1, 100)
}

/// The same for a single number, which has no residual to vouch for it.
pub(super) fn three_digits() -> Rational {
    Rational::new(1, 1000)
}

/// Whether a vector or a matrix is accurate enough to pass. It is if its error is well below what
/// the next shorter format would leave. Less will do if a residual that no scaling can fool
/// `is_tight`: even two digits, if the entries are longer than those of a 16-bit float.
pub(super) fn is_accurate(got: &Computed, relative_error: &Rational, is_tight: bool) -> bool {
    let limit = match (is_tight, got.precision) {
        (true, _) if !got.has_half_precision() => two_digits(),
        (false, Precision::Double) => Rational::power_of_two(-28),
        _ => beyond_half_precision(),
    };
    *relative_error <= limit
}

/// Whether numbers that have no residual are accurate enough to pass. Three digits would let 16-bit
/// floats through, so values as short as those must be nearly exact.
pub(super) fn has_enough_digits(got: &Computed, relative_error: &Rational) -> bool {
    let limit = if got.has_half_precision() {
        lapack_allowance(Precision::Single, 1)
    } else {
        three_digits()
    };
    *relative_error <= limit
}

/// The share of the largest singular value below which a routine may take another for zero. It
/// covers the default cut-off of NumPy and MATLAB, nε.
pub(super) fn noise_level(precision: Precision, size: usize) -> Rational {
    Threshold::for_factors(precision, size).limit.max(precision.epsilon() * Rational::from(size))
}

/// The error that a stable algorithm stays within.
#[derive(Clone, Debug)]
pub(super) struct Threshold {
    pub(super) limit: Rational,
    /// An error beyond the limit, but within this, is undecided.
    doubt: Rational,
}

impl Threshold {
    /// Past the tested size, rounding errors may outgrow the limit, so blame waits in proportion.
    fn new(limit: Rational, size: usize) -> Self {
        let growth = Rational::from(size.max(TESTED_SIZE)) / Rational::from(TESTED_SIZE);
        Self { doubt: &limit * growth, limit }
    }

    /// 30ε, for the backward error of a linear system.
    pub(super) fn for_solving(precision: Precision, size: usize) -> Self {
        Self::new(lapack_allowance(precision, 1), size)
    }

    /// 30nε, but at most 30ε of `f32`. It is for a residual over a product of norms, such as
    /// ‖XA − I‖ / ‖X‖‖A‖, in which the errors of a 16-bit float shrink by √n.
    pub(super) fn for_residuals(precision: Precision, size: usize) -> Self {
        let cap = lapack_allowance(Precision::Single, 1);
        Self::new(lapack_allowance(precision, size).min(cap), size)
    }

    /// 30nε, but at most 2⁻¹⁴. It is for the relative error of a product of factors, or of values.
    /// At n = 400, stable routines reach about a third of that, and 16-bit floats three times it.
    pub(super) fn for_factors(precision: Precision, size: usize) -> Self {
        Self::new(lapack_allowance(precision, size).min(Rational::power_of_two(-14)), size)
    }

    /// A threshold with no doubt beyond it.
    pub(super) fn exactly(limit: Rational) -> Self {
        Self { doubt: limit.clone(), limit }
    }

    pub(super) fn times(&self, factor: &Rational) -> Self {
        Self { limit: &self.limit * factor, doubt: &self.doubt * factor }
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self { limit: &self.limit + &other.limit, doubt: &self.doubt + &other.doubt }
    }

    /// The same limit, with everything beyond it in doubt up to `error` at least.
    pub(super) fn doubting(&self, error: &Rational) -> Self {
        Self { limit: self.limit.clone(), doubt: self.doubt.clone().max(error.clone()) }
    }

    /// Judges an error, which the reason calls by `name`.
    pub(super) fn judge(&self, name: &str, error: &Rational) -> Finding {
        self.judge_enclosed(name, &Enclosure::point(error.clone()))
    }

    pub(super) fn judge_enclosed(&self, name: &str, error: &Enclosure) -> Finding {
        let limit = brief(&self.limit);
        let (verdict, reason) = if *error.upper() <= self.limit {
            (Verdict::Pass, format!("is within {limit}"))
        } else if *error.lower() > self.doubt {
            (Verdict::Fail, format!("is beyond {limit}: the algorithm is at fault"))
        } else if *error.lower() > self.limit {
            (
                Verdict::Undecided,
                format!("is beyond {limit}, but long sums or close values can lose that much"),
            )
        } else {
            (Verdict::Undecided, format!("is too near {limit} to tell which is larger"))
        };
        let excess = if self.limit.is_zero() {
            f64::MAX
        } else {
            share(error.upper(), &self.limit).to_f64()
        };
        let reason = format!("the {name} {} {reason}", brief(error.upper()));
        Finding { excess, ..Finding::new(verdict, reason) }
    }
}

impl Finding {
    /// Lets a passed test of stability stand only if the result is also accurate. On an
    /// ill-conditioned problem, wrong results have small residuals too.
    pub(super) fn provided(self, is_accurate: bool, precision: Precision) -> Self {
        let reason = &self.reason;
        let (verdict, reason) = match self.verdict {
            Verdict::Pass if is_accurate => {
                (Verdict::Pass, format!("{reason}: the rest is due to conditioning"))
            }
            Verdict::Pass => (
                Verdict::Undecided,
                format!(
                    "{reason}, but the result is inaccurate, and {precision} is too coarse on this \
                     problem to tell a stable algorithm from a faulty one"
                ),
            ),
            _ => return self,
        };
        Self { verdict, reason, ..self }
    }
}
