//! Sizes of reals as rationals, for audits. Nothing here fails, and nothing stops it.

use super::Real;
use super::refinement::to_enclosure;
use crate::Result;
use crate::control::uninterrupted;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::number::{Enclosure, Rational};

/// Far past any product or quotient of floats, and still short as a rational.
const ORDINARY_EXPONENT: i64 = 1 << 13;

impl Real {
    /// Refuses a number that has no value, such as a quotient by zero.
    pub(crate) fn require_value(&self) -> Result<()> {
        self.as_surd().map_or_else(|| self.interval(32).map(drop), |_| Ok(()))
    }

    /// An enclosure computed with a working precision of about `bits`. A rational is its own.
    ///
    /// It is for numbers whose size a rational can match, such as the eigenvalues of a matrix.
    pub(crate) fn estimate(&self, bits: u64) -> Enclosure {
        match self.as_surd() {
            Some(surd) => surd.enclosure_at(bits),
            None => uninterrupted(|| to_enclosure(&self.interval(bits)?))
                .expect("the number has a value of a size that can be written out"),
        }
    }

    /// A rational above a number that is not negative, and within about `bits` bits of it. For a
    /// term it is kept within 2^±8192, and is the largest of those if there is no value.
    pub(crate) fn saturated_ceiling(&self, bits: u64) -> Rational {
        if let Some(surd) = self.as_surd() {
            // Its two terms may cancel, as in the error of a rounded square root.
            return surd.enclosure_at(bits.max(128)).round_outward(bits).upper().clone();
        }
        match uninterrupted(|| self.tight_interval(bits)) {
            Ok(interval) => interval.round(bits).ends()[1].clamp_magnitude(ORDINARY_EXPONENT),
            Err(_) => Dyadic::power_of_two(ORDINARY_EXPONENT),
        }
        .to_rational()
    }

    /// The largest power of two that is not above a number whose every interval is positive. If
    /// intervals do not settle it, the least and the most that it may be; none if there is no value.
    pub(crate) fn binades(&self) -> Vec<Self> {
        if let Some(value) = self.as_rational() {
            return vec![Rational::power_of_two(value.binary_exponent()).into()];
        }
        let magnitudes = |interval: &Interval| interval.ends().map(Dyadic::exact_magnitude);
        let search = || {
            let mut last = Vec::new();
            self.refine(32, |interval, _| {
                last = magnitudes(interval).into();
                last.dedup();
                Ok((last.len() == 1 && interval.sign().is_some()).then_some(()))
            })?;
            let two = Self::from(Rational::from(2));
            let exponents = last.into_iter().map(|end| Rational::integer(end) - Rational::ONE);
            exponents.map(|exponent| two.powf(&exponent.into())).collect::<Result<_>>()
        };
        uninterrupted(search).unwrap_or_default()
    }
}
