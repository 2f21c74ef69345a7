//! The probability that a gamma or beta variable lies on one side of a point.

use super::cut::Cut;
use super::gamma::log_gamma_of_positive;
use super::working::{Working, guarded};
use crate::Result;
use crate::number::dyadic::Dyadic;
use crate::number::integer;

/// Covers the rounding errors of a sum's many terms.
const GUARD: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::number) enum Side {
    Below,
    Above,
}

/// Positive shapes, and a point x. With a `b` the distribution is a beta, and x ≤ 5/8.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Point {
    pub(super) a: Dyadic,
    pub(super) b: Option<Dyadic>,
    pub(super) x: Dyadic,
}

impl Point {
    /// The precision that leaves `bits` bits after the point in terms such as a log x and log Γ(a).
    fn long(&self, bits: u64) -> Result<u64> {
        let numbers = || [&self.a, &self.x].into_iter().chain(&self.b);
        let whole = numbers().map(Dyadic::magnitude).fold(0, i64::max);
        let logarithm = numbers().map(|x| integer::bits(&x.exact_magnitude())).fold(12, u64::max);
        guarded(bits, whole + logarithm as i64 + 4)
    }

    /// The logarithm of the integral of the whole density: of Γ(a), or of B(a, b).
    pub(super) fn log_total(&self, bits: u64) -> Result<Working> {
        let long = self.long(bits)?;
        let a = Working::point(&self.a, long);
        let log_gamma = log_gamma_of_positive;
        match self.b.as_ref().map(|b| Working::point(b, long)) {
            Some(b) => Ok(log_gamma(&a)? + log_gamma(&b)? - log_gamma(&(a + b))?),
            // The error function has this shape.
            None if self.a == Dyadic::power_of_two(-1) => Ok(Working::pi(long).log().shift(-1)),
            None => log_gamma(&a),
        }
    }

    /// The weight w(x) of a [`Cut`], over the integral of the whole density.
    pub(super) fn weight(&self, bits: u64) -> Result<Working> {
        let x = Working::point(&self.x, self.long(bits)?);
        let exact = |value| Working::point(value, x.bits());
        let decay = self.b.as_ref().map_or(-x.clone(), |b| (-x.clone()).log1p() * exact(b));
        (x.log() * exact(&self.a) + decay - self.log_total(bits)?).exp(bits)
    }

    /// The cut at x, with enough bits for any of its methods to give `bits`.
    pub(super) fn cut(&self, bits: u64) -> Result<Cut> {
        let long = self.long(bits)? + 2 * bits;
        let [a, x] = [&self.a, &self.x].map(|value| Working::point(value, long));
        let (c, d) = match &self.b {
            Some(b) => ((&a + Working::point(b, long)) * &x, x),
            None => (x, Working::integer(0, long)),
        };
        Ok(Cut { a, c, y: 1 - &d, d })
    }

    /// The probability on one side of x, to about `bits` bits of itself.
    pub(super) fn tail(&self, side: Side, bits: u64) -> Result<Working> {
        if self.x.sign().is_le() {
            return Ok(Working::integer((side == Side::Above).into(), bits));
        }
        let bits = guarded(bits, GUARD)?;
        let weight = self.weight(bits)?;
        let cut = self.cut(bits)?;
        let outer = if cut.slope().is_positive() { Side::Below } else { Side::Above };
        let from_outer = |tail: Working| if side == outer { tail } else { 1 - tail };

        let outer_bound = &weight / cut.slope().abs();
        if side != outer && outer_bound.magnitude() <= -(bits as i64) {
            return Ok(1 - outer_bound.or_less());
        }
        if outer == Side::Above
            && let Some(integral) = cut.far_above(bits)?
        {
            return Ok(from_outer(weight * integral));
        }
        // The tail above x is at least about w(x)/(1 + c), so 1 minus the other loses this many bits.
        let lost = match side {
            Side::Below => 0,
            Side::Above => cut.c.magnitude().max(0) - weight.magnitude(),
        };
        if !(cut.has_short_series(bits) && lost <= bits as i64)
            && let Some(integral) = cut.away_from_mean(bits)?
        {
            return Ok(from_outer(weight * integral));
        }
        // Either the series is short, or the density is wide: then c, and so the number of terms,
        // is within a constant factor of the precision.
        if side == Side::Below {
            return Ok(weight * cut.below(bits)?);
        }
        let long = guarded(bits, lost)?;
        Ok((1 - self.weight(long)? * self.cut(long)?.below(long)?).at(bits))
    }
}
