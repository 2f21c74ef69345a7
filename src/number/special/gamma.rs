//! Γ, log |Γ| and its derivatives. A recurrence raises the argument until Stirling's series is
//! accurate, and a negative argument is first reflected.

use super::bernoulli::stirling_coefficient;
use super::working::{Working, guarded};
use crate::Result;
use crate::control::poll_after;
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::number::{Integer, integer};

/// Covers the rounding errors of the recurrence, and the size of log Γ after it.
const GUARD: i64 = 24;

/// How many steps of 1 take a positive x to where Stirling's series for the `order`-th derivative
/// reaches the precision of x. Its least term is about e^(−2πx), so a third of the bits is ample.
fn steps(x: &Working, order: u32) -> i64 {
    let target = x.bits() as i64 / 3 + 2 * i64::from(order) + 2;
    let whole = x.interval().map(|x| x.ends()[0].clamp_magnitude(32).floor());
    whole.and_then(|whole| i64::try_from(&whole).ok()).map_or(0, |whole| (target - whole).max(0))
}

/// x (x + 1) ⋯ (x + count − 1).
fn rising(x: &Working, count: i64) -> Result<Working> {
    (0..count).try_fold(Working::integer(1, x.bits()), |product, step| {
        poll_after(x.bits())?;
        Ok(product * (x + step))
    })
}

/// (−z)ⁿ times the n-th derivative of log Γ(z) − (z − ½) log z + z − ½ log 2π, for z > 0.
///
/// That function is ∫ e^(−zt) (1/(eᵗ − 1) − 1/t + ½)/t dt over t > 0 (Binet), and for each t the
/// bracket lies between any two successive sums of its Taylor series. Each derivative only brings a
/// factor −t. So the remainder lies between 0 and the first term left out (DLMF 5.11(ii)).
fn stirling_series(z: &Working, n: u32) -> Result<Working> {
    let bits = z.bits();
    let mut power = 1 / z;
    let step = power.square();
    let mut sum = Working::integer(0, bits);
    let mut k = 1;
    loop {
        poll_after(bits)?;
        let factor = rising(&Working::integer(2 * k as i64 - 1, bits), n.into())?;
        let term = stirling_coefficient(k, bits)? * factor * &power;
        if term.ends_series(-(bits as i64)) || k as u64 > bits {
            return Ok(sum + term.or_less());
        }
        sum = sum + term;
        power = power * &step;
        k += 1;
    }
}

/// log Γ(x + n) and x (x + 1) ⋯ (x + n − 1), for x > 0 and some n.
fn raised(x: &Working) -> Result<(Working, Working)> {
    if !x.is_positive() {
        return Ok((Working::unbounded(x.bits()), Working::unbounded(x.bits())));
    }
    let steps = steps(x, 0);
    let z = x + steps;
    let log_z = z.log();
    let log_root = (Working::pi(x.bits()).shift(1).log() - &log_z).shift(-1);
    Ok((&z * (log_z - 1) + log_root + stirling_series(&z, 0)?, rising(x, steps)?))
}

/// log Γ(x) for x > 0.
pub(super) fn log_gamma_of_positive(x: &Working) -> Result<Working> {
    let (logarithm, product) = raised(x)?;
    Ok(logarithm - product.log())
}

/// The derivative of log Γ(x) of order `order` + 1, for x > 0.
pub(super) fn polygamma_of_positive(order: u32, x: &Working) -> Result<Working> {
    if !x.is_positive() {
        return Ok(Working::unbounded(x.bits()));
    }
    let n = order + 1;
    let factorial = |n: u32| rising(&Working::integer(1, x.bits()), n.into());
    let steps = steps(x, n);
    let z = x + steps;
    // Each part is (−1)ⁿ times an n-th derivative: of Stirling's series, of the terms before it,
    // and of −log(x + step).
    let mut sum = stirling_series(&z, n)? / z.power(n);
    sum = sum + if order == 0 { -z.log() } else { factorial(order - 1)? / z.power(order) };
    let mut poles = (1 / z.power(n)).shift(-1);
    for step in 0..steps {
        poll_after(x.bits())?;
        poles = poles + 1 / (x + step).power(n);
    }
    sum = sum + poles * factorial(order)?;
    Ok(if n.is_multiple_of(2) { sum } else { -sum })
}

/// A negative number between the poles at two integers.
struct BetweenPoles {
    floor: Integer,
    /// The distances to the two, each with all its digits however small it is.
    from_floor: Working,
    to_ceiling: Working,
}

impl BetweenPoles {
    /// `None` if the interval holds an integer.
    fn new(x: &Interval, bits: u64) -> Option<Self> {
        let [lower, upper] = x.ends();
        let length = lower.bits().max(upper.bits());
        if lower.magnitude() > length as i64 {
            return None;
        }
        let floor = lower.floor();
        let from = |pole: Integer| {
            let pole = Interval::point(Dyadic::new(pole, 0));
            Working::new(&x.subtract(&pole, length + bits), bits)
        };
        let from_floor = from(floor.clone());
        let to_ceiling = -from(&floor + integer::ONE);
        let is_between = from_floor.is_positive() && to_ceiling.is_positive();
        is_between.then_some(Self { floor, from_floor, to_ceiling })
    }

    /// Γ(x) Γ(1 − x), which is π / sin πx (DLMF 5.5.3).
    fn reflection(&self) -> Working {
        let is_nearer_floor = self.from_floor.magnitude() < self.to_ceiling.magnitude();
        let distance = if is_nearer_floor { &self.from_floor } else { &self.to_ceiling };
        let pi = Working::pi(distance.bits());
        let size = &pi / (&pi * distance).sin();
        if &self.floor & integer::ONE == 0 { size } else { -size }
    }
}

fn is_positive(x: &Interval) -> bool {
    x.ends()[0].sign().is_gt()
}

/// `None`, here and below, if the interval holds a pole.
pub(in crate::number) fn gamma(x: &Interval, bits: u64) -> Result<Option<Interval>> {
    // The absolute error of log Γ becomes the relative error of Γ.
    let long = guarded(bits, GUARD + x.abs().ends()[0].magnitude().max(0))?;
    let of_positive = |x: &Working| -> Result<Working> {
        let (logarithm, product) = raised(x)?;
        Ok(logarithm.exp(bits + 4)? / product)
    };
    if is_positive(x) {
        return Ok(of_positive(&Working::new(x, long))?.into_interval());
    }
    let Some(place) = BetweenPoles::new(x, bits + 4) else { return Ok(None) };
    Ok((place.reflection() / of_positive(&(1 - Working::new(x, long)))?).into_interval())
}

/// log |Γ(x)|.
pub(in crate::number) fn log_gamma(x: &Interval, bits: u64) -> Result<Option<Interval>> {
    if is_positive(x) {
        // Near its zeros, 1 and 2, the result is a difference of far larger numbers.
        let given = Working::new(x, x.ends()[0].bits() + bits);
        let nearness = -((&given - 1) * (&given - 2)).magnitude();
        let long = guarded(bits, GUARD + nearness.clamp(0, 1 << 12))?;
        return Ok(log_gamma_of_positive(&Working::new(x, long))?.into_interval());
    }
    let long = guarded(bits, GUARD)?;
    let Some(place) = BetweenPoles::new(x, long) else { return Ok(None) };
    let reflected = log_gamma_of_positive(&(1 - Working::new(x, long)))?;
    Ok((place.reflection().abs().log() - reflected).into_interval())
}

/// ψ⁽ᵐ⁾(x), the derivative of log |Γ(x)| of order m + 1.
pub(in crate::number) fn polygamma(m: u32, x: &Interval, bits: u64) -> Result<Option<Interval>> {
    let long = guarded(bits, GUARD)?;
    let of_positive = |x: &Working| polygamma_of_positive(m, x);
    if is_positive(x) {
        return Ok(of_positive(&Working::new(x, long))?.into_interval());
    }
    // ψ⁽ᵐ⁾(x) − (−1)ᵐ ψ⁽ᵐ⁾(1 − x) has period 1 (DLMF 5.15.6), so its value is that at x − ⌊x⌋.
    let Some(place) = BetweenPoles::new(x, long) else { return Ok(None) };
    let change = of_positive(&(1 - Working::new(x, long)))? - of_positive(&place.to_ceiling)?;
    let change = if m.is_multiple_of(2) { change } else { -change };
    Ok((of_positive(&place.from_floor)? + change).into_interval())
}
