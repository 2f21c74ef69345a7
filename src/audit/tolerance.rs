//! The measures of error, and how much of each is accepted.

use std::fmt;

use itertools::Itertools;

use super::figures::{BRIEF_DIGITS, short};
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
    /// Whether the correctly rounded float passes, whatever the limits.
    pub(super) accepts_nearest: bool,
    is_strict: bool,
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
        Self { limits: checked(), accepts_nearest: false, is_strict: false }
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

    /// Accepts only the float nearest to the exact value, as IEEE 754 rounds: a tie goes to the even
    /// float, and too large a value to ±∞. The sign of a zero is not judged. Each part of a complex
    /// entry must be correctly rounded.
    ///
    /// ```
    /// use calibrex::audit::{Tolerance, Verdict, compare};
    ///
    /// // Both floats are half an ULP away.
    /// let verdict = |got: f32| compare(got, 16_777_217).within(Tolerance::correctly_rounded()).verdict();
    /// assert_eq!(verdict(16_777_216.0), Verdict::Pass);
    /// assert_eq!(verdict(16_777_218.0), Verdict::Fail);
    /// ```
    pub fn correctly_rounded() -> Self {
        Self { limits: Ok(Vec::new()), accepts_nearest: true, is_strict: false }
    }

    /// Accepts an entry that either tolerance accepts. If either is strict, so is the result.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let is_strict = self.is_strict || other.is_strict;
        let limits = self.limits.and_then(|limits| Ok([limits, other.limits?].concat()));
        let accepts_nearest = self.accepts_nearest || other.accepts_nearest;
        let either = Self { limits, accepts_nearest, is_strict: false };
        if is_strict { either.strict() } else { either }
    }

    /// Judges each entry alone: an exact 0 borrows no scale from the other entries, so only an
    /// absolute limit allows an error there. Each part of a complex entry is judged alone too. A
    /// normwise limit cannot be strict, and is invalid.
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
        Self { limits, is_strict: true, ..self }
    }

    /// [Strict](Self::strict), unless a limit is normwise and so asks for the scale of the largest.
    pub(crate) fn lending_no_scale(self) -> Self {
        let strict = self.clone().strict();
        if strict.limits.is_ok() { strict } else { self }
    }

    /// Whether no entry, and no part of one, takes its scale from another.
    pub(super) fn judges_alone(&self) -> bool {
        self.is_strict || self.limits.as_ref().is_ok_and(Vec::is_empty)
    }

    /// The limits, and the half ULP that correct rounding stays within.
    pub(super) fn bounds(&self) -> impl Iterator<Item = (Measure, Rational)> {
        let rounding = self.accepts_nearest.then(|| (Measure::Ulps, Rational::new(1, 2)));
        self.limits.iter().flatten().cloned().chain(rounding)
    }

    /// The tolerance in words, with its limits to so many digits.
    pub(super) fn describe(&self, digits: usize) -> String {
        let limits = match &self.limits {
            Ok(limits) => limits.iter().map(|(measure, limit)| measure.of(&short(limit, digits))),
            Err(error) => return error.to_string(),
        };
        let rounding = self.accepts_nearest.then(|| "correctly rounded".to_owned());
        let strictness = if self.is_strict { ", strict" } else { "" };
        format!("{}{strictness}", rounding.into_iter().chain(limits).format(" or "))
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
        f.write_str(&self.describe(BRIEF_DIGITS))
    }
}
