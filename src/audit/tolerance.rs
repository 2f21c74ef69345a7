//! The measures of error, and how much of each is accepted.

use std::fmt;

use itertools::Itertools;

use super::figures::brief;
use crate::error::require;
use crate::metric::Scalar;
use crate::{Rational, Result};

/// What |got − exact| is divided by.
///
/// An exact zero has no size of its own, so `Ulps` and `Relative` give it that of the largest
/// exact entry, unless the tolerance is [strict](Tolerance::strict). No size is taken below the
/// smallest normal float, so underflow is not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// The spacing of the floats at the exact value. Correct rounding is within 1/2.
    Ulps,
    /// The magnitude of the exact value.
    Relative,
    /// Nothing.
    Absolute,
    /// The largest magnitude among the finite exact entries.
    Normwise,
}

impl Measure {
    pub(crate) const ALL: [Self; 4] = [Self::Ulps, Self::Relative, Self::Absolute, Self::Normwise];

    /// An amount of this measure, in words.
    pub(super) fn of(self, amount: &str) -> String {
        if self == Self::Ulps { format!("{amount} ULPs") } else { format!("{amount} {self}") }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ulps => "ulps",
            Self::Relative => "relative",
            Self::Absolute => "absolute",
            Self::Normwise => "normwise",
        })
    }
}

/// The error that each entry may have, inclusive. A limit that is negative or not finite makes the
/// audit [`Invalid`](super::Verdict::Invalid).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tolerance {
    pub(super) limits: Result<Vec<(Measure, Rational)>>,
    pub(super) is_strict: bool,
}

impl Tolerance {
    pub(crate) fn new(measure: Measure, limit: &impl Scalar) -> Self {
        let checked = || {
            let exact = limit.exact().unwrap_or(-Rational::ONE);
            require!(
                !exact.is_negative(),
                "a tolerance is finite and not negative, unlike {limit:?}"
            );
            Ok(vec![(measure, exact)])
        };
        Self { limits: checked(), is_strict: false }
    }

    /// A limit on [`Measure::Ulps`].
    pub fn ulps(limit: impl Scalar) -> Self {
        Self::new(Measure::Ulps, &limit)
    }

    /// A limit on [`Measure::Relative`].
    pub fn relative(limit: impl Scalar) -> Self {
        Self::new(Measure::Relative, &limit)
    }

    /// A limit on [`Measure::Absolute`].
    pub fn absolute(limit: impl Scalar) -> Self {
        Self::new(Measure::Absolute, &limit)
    }

    /// A limit on [`Measure::Normwise`].
    pub fn normwise(limit: impl Scalar) -> Self {
        Self::new(Measure::Normwise, &limit)
    }

    /// Accepts an entry that either tolerance accepts. If either is strict, so is the result.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let is_strict = self.is_strict || other.is_strict;
        let limits = self.limits.and_then(|limits| Ok([limits, other.limits?].concat()));
        let either = Self { limits, is_strict: false };
        if is_strict { either.strict() } else { either }
    }

    /// Judges each entry alone: an exact 0 borrows no scale from the other entries, so only an
    /// absolute limit allows an error there. A normwise limit cannot be strict, and is invalid.
    ///
    /// ```
    /// use calibrex::audit::{Tolerance, Verdict, compare};
    ///
    /// let report = compare([1e20, -5000.0], [1e20, 0.0]);
    /// assert!(report.verdict() == Verdict::Pass && report.borrows_scale());
    /// assert_eq!(report.within(Tolerance::ulps(4).strict()).verdict(), Verdict::Fail);
    /// ```
    #[must_use]
    pub fn strict(self) -> Self {
        let limits = self.limits.and_then(|limits| {
            require!(
                limits.iter().all(|(measure, _)| *measure != Measure::Normwise),
                "a normwise tolerance cannot be strict: it judges each entry by the largest"
            );
            Ok(limits)
        });
        Self { limits, is_strict: true }
    }
}

impl Default for Tolerance {
    /// 4 ULPs.
    fn default() -> Self {
        Self::ulps(4)
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |(measure, limit): &(Measure, Rational)| measure.of(&brief(limit));
        match &self.limits {
            Ok(limits) => {
                let strictness = if self.is_strict { ", strict" } else { "" };
                write!(f, "{}{strictness}", limits.iter().map(describe).format(" or "))
            }
            Err(error) => error.fmt(f),
        }
    }
}
