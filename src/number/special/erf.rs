//! The error function. erf |x| and erfc |x| are the tails, below and above x², of the gamma
//! distribution with shape ½ (DLMF 7.11.1 and 7.11.2).

use super::tail::{Point, Side};
use super::working::Working;
use crate::Result;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;

/// Past 2^this, e^(−x²) is too small for any exponent.
const UNDERFLOW: i64 = crate::limits::REAL_EXPONENT_BITS.most() as i64 / 2 + 1;

fn tail(x: &Dyadic, side: Side, bits: u64) -> Result<Working> {
    if x.magnitude() > UNDERFLOW {
        // 0 < erfc |x| ≤ e^(−x²).
        let above = (-Working::point(&(x * x), bits)).exp(bits)?.or_less();
        return Ok(if side == Side::Above { above } else { 1 - above });
    }
    Point { a: Dyadic::power_of_two(-1), b: None, x: x * x }.tail(side, bits)
}

/// The image under a monotone function, which `at` encloses at a point.
fn image(x: &Interval, at: impl Fn(&Dyadic) -> Result<Working>) -> Result<Option<Interval>> {
    let [lower, upper] = x.ends();
    let first = at(lower)?;
    Ok(if lower == upper { first } else { first.hull(&at(upper)?) }.into_interval())
}

pub(in crate::number) fn erf(x: &Interval, bits: u64) -> Result<Option<Interval>> {
    image(x, |x| Ok(tail(x, Side::Below, bits)? * x.sign() as i64))
}

pub(in crate::number) fn erfc(x: &Interval, bits: u64) -> Result<Option<Interval>> {
    image(x, |x| match x.sign().is_lt() {
        true => Ok(1 + tail(x, Side::Below, bits)?),
        false => tail(x, Side::Above, bits),
    })
}

/// Φ(x) = erfc(−x/√2)/2.
pub(in crate::number) fn normal_cdf(x: &Interval, bits: u64) -> Result<Option<Interval>> {
    let root_half = Interval::one().shift(-1).sqrt(bits);
    Ok(erfc(&x.multiply(&root_half, bits).negate(), bits)?.map(|twice| twice.shift(-1)))
}
