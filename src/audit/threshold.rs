//! How much error the ready audits allow, and how much accuracy they ask for.
//!
//! LAPACK's tests accept a relative residual of 30ε in a linear system, and of 30nε elsewhere. They
//! run on small matrices. In `f32` at n = 400, 30nε is more than the error of a 16-bit float, so
//! the thresholds here stop growing before they reach that.
//!
//! In the 16-bit formats themselves, 30ε is 3% or 23%. There a result passes only within 2ε, as a
//! correctly rounded one is, and what sound 16-bit arithmetic can lose beyond that is undecided.

use std::fmt::Display;

use super::computed::Computed;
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

/// 30nε. In a 16-bit format it is (8 + 4√n)ε, and at most 1/4.
pub(super) fn lapack_allowance(precision: Precision, size: usize) -> Rational {
    if precision.is_short() {
        return epsilons(precision, 8 + 4 * size.isqrt()).min(Rational::new(1, 4));
    }
    epsilons(precision, LAPACK_RATIO * size.max(1))
}

fn epsilons(precision: Precision, count: usize) -> Rational {
    precision.epsilon() * Rational::from(count)
}

/// A relative error of 2⁻¹⁵, about a sixth of what rounding to a 16-bit float leaves on average.
/// For a result in such a format, it is 2ε.
pub(super) fn near_enough(precision: Precision) -> Rational {
    Rational::power_of_two(-15).max(epsilons(precision, 2))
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
        (true, format) if format.is_short() => two_digits().max(near_enough(format)),
        (true, _) if !got.has_half_precision() => two_digits(),
        (false, Precision::Double) => Rational::power_of_two(-28),
        (_, format) => near_enough(format),
    };
    *relative_error <= limit
}

/// Whether numbers that have no residual are accurate enough to pass. Three digits would let 16-bit
/// floats through, so values as short as those must be nearly exact.
pub(super) fn has_enough_digits(got: &Computed, relative_error: &Rational) -> bool {
    let limit = if got.precision.is_short() {
        near_enough(got.precision)
    } else if got.has_half_precision() {
        lapack_allowance(Precision::Single, 1)
    } else {
        three_digits()
    };
    *relative_error <= limit
}

/// The share of the largest singular value below which a routine may take another for zero. It
/// covers the default cut-off of NumPy and MATLAB, nε, except in 16 bits, where that can be everything.
pub(super) fn noise_level(precision: Precision, size: usize) -> Rational {
    let cut_off = epsilons(precision, if precision.is_short() { size.min(4) } else { size });
    Threshold::for_factors(precision, size).limit.max(cut_off)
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

    fn in_16_bits(precision: Precision, size: usize) -> Self {
        Self { limit: near_enough(precision), doubt: lapack_allowance(precision, size) }
    }

    /// 30ε, for the backward error of a linear system.
    pub(super) fn for_solving(precision: Precision, size: usize) -> Self {
        if precision.is_short() {
            return Self::in_16_bits(precision, 0);
        }
        Self::new(lapack_allowance(precision, 1), size)
    }

    /// 30nε, but at most 30ε of `f32`. It is for a residual over a product of norms, such as
    /// ‖XA − I‖ / ‖X‖‖A‖, in which the errors of a 16-bit float shrink by √n.
    pub(super) fn for_residuals(precision: Precision, size: usize) -> Self {
        if precision.is_short() {
            return Self::in_16_bits(precision, 0);
        }
        let cap = lapack_allowance(Precision::Single, 1);
        Self::new(lapack_allowance(precision, size).min(cap), size)
    }

    /// 30nε, but at most 2⁻¹⁴. It is for the relative error of a product of factors, or of values.
    /// At n = 400, stable routines reach about a third of that, and 16-bit floats three times it.
    pub(super) fn for_factors(precision: Precision, size: usize) -> Self {
        if precision.is_short() {
            return Self::in_16_bits(precision, size);
        }
        Self::new(lapack_allowance(precision, size).min(Rational::power_of_two(-14)), size)
    }

    /// 30nε, for the error of one entry of a product of factors, relative to the largest.
    pub(super) fn for_entries(precision: Precision, size: usize) -> Self {
        let allowance = lapack_allowance(precision, size);
        if precision.is_short() {
            return Self { limit: epsilons(precision, 4), doubt: allowance };
        }
        Self::exactly(allowance)
    }

    /// For a sum of k products, relative to their magnitudes. Errors of random sign stay well within
    /// (8 + 2√k)ε, and no order of summation loses more than kε/2 (Higham 2002, section 3.1).
    pub(super) fn for_sums(precision: Precision, terms: usize) -> Self {
        if precision.is_short() {
            return Self { limit: epsilons(precision, 1), doubt: epsilons(precision, 4) };
        }
        let limit = epsilons(precision, (8 + 2 * terms.isqrt()).min(terms + 2));
        let limit = limit.min(near_enough(precision));
        Self { doubt: epsilons(precision, terms / 2 + 2).max(limit.clone()), limit }
    }

    /// 4(1 + log₂ n)ε, for a Fourier transform in the 2-norm (Higham 2002, Theorem 24.2). Plain sums
    /// of equal terms can lose nε/4.
    pub(super) fn for_transforms(precision: Precision, length: usize) -> Self {
        let stages = length.next_power_of_two().ilog2() as usize;
        if precision.is_short() {
            return Self::in_16_bits(precision, stages);
        }
        let limit = epsilons(precision, 4 * (1 + stages));
        let sums = epsilons(precision, length / 4).min(Rational::power_of_two(-14));
        Self { doubt: sums.max(limit.clone()), limit }
    }

    /// The error beyond which a result fails.
    pub(super) fn doubt(&self) -> &Rational {
        &self.doubt
    }

    /// The limit for a test that has no undecided range, and leaves passing to another. In 16 bits,
    /// sound arithmetic often exceeds the usual limit.
    pub(super) fn lenient(self, precision: Precision) -> Rational {
        if precision.is_short() { self.doubt } else { self.limit }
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
    /// Starts the reason with the place or the sense in which it holds.
    pub(super) fn about(self, subject: impl Display) -> Self {
        Self { reason: format!("{subject}, {}", self.reason), ..self }
    }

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
