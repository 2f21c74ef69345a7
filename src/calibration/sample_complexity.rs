//! The number of steps after which averaged SGD is within ε (Struminsky et al. 2018, Eq. 10).

use super::curve::Curve;
use super::setting::Setting;
use crate::error::require;
use crate::{Extended, Rational, Real, Result, spectrum};

impl Setting {
    /// N* = 4(DM)² / Ȟ(ε)², with Ȟ the convex envelope of H, DM = L_max² · g(κ √d R Q_max) and
    /// g(z) = z² + z. It is infinite up to the level, where no number of steps is enough.
    ///
    /// `radius` bounds the norm of the features, and `q_max` the sum of the norms of the labels'
    /// conditional probabilities. Scores of deficient rank are taken on their row space: d is
    /// their rank, and κ their largest singular value over the smallest that is not zero.
    pub fn sample_complexity(
        &self,
        eps: &Rational,
        radius: &Rational,
        q_max: &Rational,
    ) -> Result<Extended<Real>> {
        self.quadratic("Eq. 10")?;
        self.sample_complexity_from(&self.curve()?, eps, radius, q_max)
    }

    /// Eq. 10 with the envelope of any lower bound on H.
    pub(crate) fn sample_complexity_from(
        &self,
        lower_bound: &Curve,
        eps: &Rational,
        radius: &Rational,
        q_max: &Rational,
    ) -> Result<Extended<Real>> {
        require!(radius.is_positive(), "R is {radius}, and must be positive");
        require!(q_max.is_positive(), "Q_max is {q_max}, and must be positive");
        let Extended::Finite(envelope) = lower_bound.envelope(eps)? else {
            return Ok(Real::from(Rational::ZERO).into());
        };
        if envelope.sign()?.is_eq() {
            return Ok(Extended::Infinity);
        }
        let loss = self.loss();
        let largest_loss = Rational::ratio(loss.numerators().largest(), loss.denominator().clone());
        let root_of_rank = Real::from(Rational::from(self.problem().geometry().rank())).sqrt()?;
        let z = spectrum::cond_on_span(self.scores())? * root_of_rank * Real::from(radius * q_max);
        let twice_dm = (&z * &z + &z) * Real::from(Rational::from(2) * largest_loss.square());
        let root = twice_dm.checked_div(&envelope)?;
        Ok((&root * &root).into())
    }
}
