//! Questions that are answered by raising the precision: enclosures and comparisons.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Real;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::number::term::Operand;
use crate::number::{Enclosure, Integer, Rational, Relation};
use crate::{Error, Limit, Result, control, limits};

/// Refinement gives up this many bits past the precision that was asked for.
const SPARE_BITS: u64 = 8192;

/// Rational ends are as long as they are large or small. There is room for the quotient of two of
/// the longest numbers.
const ENCLOSURE_BITS: Limit = Limit::new("the bits of an enclosure", 1 << 25);

pub(super) fn to_enclosure(interval: &Interval) -> Result<Enclosure> {
    let exponents = interval.ends().map(|end| end.magnitude().unsigned_abs());
    ENCLOSURE_BITS.check(exponents[0].max(exponents[1]))?;
    Ok(interval.to_enclosure())
}

impl Real {
    /// Refines, starting from `bits`, until `decide` has an answer, or the searches and the spare bits
    /// are used up.
    /// It is also given the working precision.
    pub(super) fn refine<T>(
        &self,
        bits: u64,
        mut decide: impl FnMut(&Interval, u64) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut spare = 32;
        loop {
            // A quadratic irrational is never on a rational boundary, so its refinement ends.
            let is_last =
                spare >= SPARE_BITS && self.as_surd().is_none_or(|x| x.as_rational().is_some());
            match self.0.interval_at(bits + spare)? {
                Some(interval) => match decide(&interval, bits + spare)? {
                    None if !is_last => {}
                    None if interval.has_underflowed() => {
                        return Err(Error::Limit(limits::REAL_EXPONENT_BITS));
                    }
                    answer => return Ok(answer),
                },
                None if is_last => {
                    return Err(Error::Undecided(
                        "a divisor may be zero, or a number too large".into(),
                    ));
                }
                None => {}
            }
            spare = match self.search_further(bits)? {
                Some(searched) => spare.max((searched + 32).saturating_sub(bits)),
                None => spare * 2,
            };
        }
    }

    /// The first interval that is found, with a working precision of at least `bits`.
    pub(in crate::number) fn interval(&self, bits: u64) -> Result<Interval> {
        let first = self.refine(bits, |interval, _| Ok(Some(interval.clone())))?;
        Ok(first.expect("the first interval is accepted"))
    }

    /// The first interval that is good to `bits` bits of the number, or the best that is found.
    pub(super) fn tight_interval(&self, bits: u64) -> Result<Interval> {
        let tight = self.refine(bits, |interval, _| {
            let exponent = interval.ends()[0].exact_magnitude() - Integer::from(bits);
            let is_tight = interval.sign().is_some() && interval.is_narrower_than(exponent);
            Ok((is_tight || interval.has_underflowed()).then(|| interval.clone()))
        })?;
        tight.map_or_else(|| self.interval(SPARE_BITS), Ok)
    }

    /// An enclosure no wider than 2^−`bits`.
    ///
    /// It fails for a number that was divided by zero or by what may be zero, for one too large to
    /// write out, for one whose search does not get so far, and when a [`Control`](crate::Control)
    /// stops it.
    pub fn try_enclose(&self, bits: u32) -> Result<Enclosure> {
        if let Some(value) = self.as_rational() {
            return Ok(Enclosure::point(value.clone()));
        }
        let exponent = -i64::from(bits);
        if self.is_searched() {
            let narrow = self.refine(bits.into(), |interval, _| {
                let interval = interval.clone().without_ends_below(exponent - (1 << 16));
                interval.is_narrower_than(exponent).then(|| to_enclosure(&interval)).transpose()
            })?;
            return narrow.ok_or_else(|| self.searched_in_vain(&format!("a width of 2^-{bits}")));
        }
        let mut extra = 0;
        loop {
            let interval = self.interval(u64::from(bits) + extra)?;
            // Ends far below the width would be long for nothing.
            let interval = interval.without_ends_below(exponent - (1 << 16));
            if interval.is_narrower_than(exponent) {
                return to_enclosure(&interval);
            }
            let least = interval.abs().ends().map(Dyadic::magnitude)[0];
            extra = (2 * extra + 32).max(least.max(0).unsigned_abs());
            ENCLOSURE_BITS.check(extra)?;
        }
    }

    /// As [`try_enclose`](Self::try_enclose), but no [`Control`](crate::Control) stops it, and a
    /// search that does not get so far gives the narrowest enclosure that it found.
    ///
    /// # Panics
    ///
    /// If `/` divided the number by what may be zero, or if its integer part has over 2²⁵ bits.
    pub fn enclose(&self, bits: u32) -> Enclosure {
        let narrowest = || match self.try_enclose(bits) {
            Err(Error::Undecided(_)) if self.is_searched() => {
                to_enclosure(&self.interval(bits.into())?)
            }
            enclosure => enclosure,
        };
        control::uninterrupted(narrowest)
            .unwrap_or_else(|error| panic!("a real number has no enclosure: {error}"))
    }

    /// Proved bounds, which are decimals of `digits` significant digits. They are a unit or two of
    /// the last digit apart, unless refinement does not get there, as for a number that may be 0.
    ///
    /// ```
    /// use calibrex::{Rational, Real};
    ///
    /// let bounds = Real::pi().bounds(3)?;
    /// assert_eq!([bounds.lower(), bounds.upper()], [&"3.14".parse::<Rational>()?, &"3.15".parse()?]);
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn bounds(&self, digits: usize) -> Result<Enclosure> {
        crate::error::require!(digits >= 1, "a decimal needs at least one digit");
        limits::DECIMAL_DIGITS.check(digits)?;
        let enclosure = match self.as_rational() {
            Some(value) => Enclosure::point(value.clone()),
            None => to_enclosure(&self.tight_interval(digits as u64 * 10 / 3 + 1)?)?,
        };
        Ok(enclosure.to_digits(digits))
    }

    /// Whether the relation holds. A search may prove that a number is at least another, though it
    /// cannot tell whether they are equal.
    #[cfg_attr(not(feature = "lang"), allow(dead_code))]
    pub(crate) fn holds(&self, relation: Relation, other: &Self) -> Result<bool> {
        let lead = match relation {
            _ if !self.is_searched() && !other.is_searched() => None,
            Relation::AtLeast | Relation::Less => Some(self - other),
            Relation::AtMost | Relation::Greater => Some(other - self),
            Relation::Equal | Relation::NotEqual => None,
        };
        let Some(lead) = lead else { return Ok(relation.holds(self.compare(other)?)) };
        let is_not_negative = lead.is_not_negative()?.ok_or_else(|| self.too_close_to(other))?;
        Ok(is_not_negative == relation.holds(Ordering::Equal))
    }

    fn too_close_to(&self, other: &Self) -> Error {
        Error::Undecided(match self.is_searched() || other.is_searched() {
            true => format!(
                "the bounds that were proved do not settle it: one side is {}, and the other is {}",
                self.brief(),
                other.brief()
            ),
            false => format!("two numbers agree to about {SPARE_BITS} bits, and may be equal"),
        })
    }

    /// How the number compares with `other`. Equal irrationals are mostly undecided.
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (&self.0, &other.0) {
            (Operand::Exact(left), Operand::Exact(right)) => Ok(left.cmp(right)),
            // A number equals itself, if it has a value.
            (Operand::Term(left), Operand::Term(right)) if Arc::ptr_eq(left, right) => {
                self.interval(32).map(|_| Ordering::Equal)
            }
            _ => (self - other).refined_sign()?.ok_or_else(|| self.too_close_to(other)),
        }
    }

    /// The sign, if intervals settle it.
    pub(super) fn refined_sign(&self) -> Result<Option<Ordering>> {
        match self.as_surd() {
            Some(surd) => Ok(Some(surd.sign())),
            None => self.refine(32, |interval, _| Ok(interval.sign())),
        }
    }

    /// The sign, if intervals with a working precision of about `most` bits settle it.
    #[cfg(feature = "lang")]
    pub(crate) fn sign_within(&self, most: u64) -> Result<Option<Ordering>> {
        if let Some(surd) = self.as_surd() {
            return Ok(Some(surd.sign()));
        }
        let decide = |interval: &Interval, bits| {
            Ok(Some(interval.sign()).filter(|sign| sign.is_some() || bits >= most))
        };
        Ok(self.refine(32, decide)?.flatten())
    }

    /// Any number in an enclosure. Its sign, or that of a function of it, is that of them all.
    #[cfg(feature = "lang")]
    pub(crate) fn within(enclosure: Enclosure) -> Self {
        Self::refinable(move |_| Ok(enclosure.clone()))
    }

    /// Whether the number is at least zero, if intervals settle it. They may without its sign.
    pub(super) fn is_not_negative(&self) -> Result<Option<bool>> {
        if let Some(surd) = self.as_surd() {
            return Ok(Some(surd.sign().is_ge()));
        }
        self.refine(32, |interval, _| {
            let [lower, upper] = interval.ends().map(|end| end.sign().is_ge());
            Ok((lower == upper).then_some(lower))
        })
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Result<Ordering> {
        self.compare(&Rational::ZERO.into())
    }
}
