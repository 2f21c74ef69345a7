//! Three ways to integrate a gamma or a beta density on one side of a point x.
//!
//! One notation serves both, since the gamma density is a limit of beta densities:
//!
//! | | density f(t) | weight w(t) | c | d | y |
//! |---|---|---|---|---|---|
//! | gamma | tᵃ⁻¹ e⁻ᵗ | t f(t) | x | 0 | 1 |
//! | beta | tᵃ⁻¹ (1 − t)ᵇ⁻¹ | t (1 − t) f(t) | (a + b) x | x | 1 − x |
//!
//! Each method gives the integral divided by w(x).
//!
//! **The tail bound.** Let s be log t, or log(t/(1 − t)). Then f dt = w ds, and log w has the slope
//! a − c in s, which falls as x grows and is 0 at the mean. So w lies below the exponential that
//! touches it at x, and the integral on the side away from the mean is at most w(x)/|a − c|.

use super::working::Working;
use crate::Result;
use crate::control::poll_after;
use crate::number::dyadic::Direction::{self, Down, Up};
use crate::number::dyadic::Dyadic;
use crate::number::interval::Interval;
use crate::number::{Integer, integer};

/// A density and a point, with d ≤ 5/8.
pub(super) struct Cut {
    pub(super) a: Working,
    pub(super) c: Working,
    pub(super) d: Working,
    pub(super) y: Working,
}

impl Cut {
    /// The slope a − c.
    pub(super) fn slope(&self) -> Working {
        &self.a - &self.c
    }

    /// Whether the terms of [`below`](Self::below) soon fall by a 32nd or more at each step.
    pub(super) fn has_short_series(&self, bits: u64) -> bool {
        let k = 4 * bits as i64;
        ((&self.a + k) * 31 - (&self.c + &self.d * k) * 32).is_positive()
    }

    /// The integral below x, as a series that starts with 1/a, and whose terms have the ratios
    /// (c + kd)/(a + 1 + k) for k = 0, 1, … (DLMF 8.7.1 and 8.17.8).
    pub(super) fn below(&self, bits: u64) -> Result<Working> {
        let first_divisor = &self.a + 1;
        let (Some(c), Some(d), Some(e)) =
            (self.c.interval(), self.d.interval(), first_divisor.interval())
        else {
            return Ok(Working::unbounded(bits));
        };
        let lower = bound_series([c.ends()[0], d.ends()[0], e.ends()[1]], bits, Down)?;
        let upper = bound_series([c.ends()[1], d.ends()[1], e.ends()[0]], bits, Up)?;
        Ok(Working::new(&Interval::between(lower, upper), bits) / &self.a)
    }

    /// The integral above x, if x is so far above the mean that an asymptotic series reaches `bits`.
    ///
    /// Let Dₖ = c + (k − a) d, p₀ = 1 and pₖ₊₁ = pₖ (a − 1 − k) y/Dₖ. Integrating n times by parts
    /// gives the terms pₖ/Dₖ for k < n, and leaves an integral with a − n and b + n for a and b. By
    /// the tail bound, that lies between 0 and pₙ/(c − a + n).
    pub(super) fn far_above(&self, bits: u64) -> Result<Option<Working>> {
        let excess = (&self.c - &self.a).at(bits);
        if !(&excess - bits as i64).is_positive() {
            return Ok(None);
        }
        let [a, d, y] = [&self.a, &self.d, &self.y].map(|value| value.at(bits));
        let mut divisor = (&self.c - &self.a * &self.d).at(bits);
        let mut p = Working::integer(1, bits);
        let mut sum = Working::integer(0, bits);
        let mut k = 0;
        while !p.ends_series(-(bits as i64)) {
            poll_after(bits)?;
            k += 1;
            let factor = (&a - k) * &y;
            if !(&divisor * 3 - factor.abs().shift(2)).is_positive() {
                return Ok(None);
            }
            let term = p / &divisor;
            sum = sum + &term;
            p = term * factor;
            divisor = divisor + &d;
        }
        Ok(Some(sum + (p / (excess + k)).or_less()))
    }

    /// The integral on the side away from the mean (above x, if that is unclear), if the density
    /// falls by `bits` bits within x/4 of x. The cut needs three times as many bits.
    ///
    /// Let g(v) = f(x + xv)/f(x), ρ = d/y, q = (c − 2d)/y and s = (a − 1)/y − q. Then
    /// (1 + v)(1 − ρv) g′ = (s − qv) g, so the terms Gₖ of the Taylor series for g(h) obey
    ///
    /// (k + 1) Gₖ₊₁ = (s − k (1 − ρ)) h Gₖ + ((k − 1) ρ − q) h² Gₖ₋₁.
    ///
    /// The integral as far as x + xh is (|h|/y) Σ Gₖ/(k + 1), and the tail bound covers the rest.
    /// Since |h| ≤ 1/4 and ρ ≤ 5/3, once k > (8/3)(|sh| + |qh²|) each term is at most 3/4 of the
    /// larger of the two before it. All later terms then sum to at most 6 times that larger one.
    pub(super) fn away_from_mean(&self, bits: u64) -> Result<Option<Working>> {
        let Some(h) = self.reach(bits) else { return Ok(None) };
        let long = h.bits();
        let rho = &self.d / &self.y;
        let q = (&self.c - self.d.shift(1)) / &self.y;
        let s = (&self.a - 1) / &self.y - &q;
        let mut last_factor = &h * s;
        let mut earlier_factor = -(h.square() * q);
        let settled = (last_factor.abs() + earlier_factor.abs()) * 8 / 3;
        let Some(settled) = settled.interval().map(|x| x.ends()[1].clone()) else {
            return Ok(None);
        };
        let last_step = &h * (1 - &rho);
        let earlier_step = h.square() * &rho;
        earlier_factor = earlier_factor - &earlier_step;

        let mut earlier = Working::integer(0, long);
        let mut last = Working::integer(1, long);
        let mut end_value = last.clone();
        let mut mean_value = last.clone();
        let mut k = 0_i64;
        let is_small = |term: &Working| term.ends_series(-(bits as i64));
        while !(is_small(&last) && is_small(&earlier) && Dyadic::new(k.into(), 0) > settled) {
            poll_after(long)?;
            k += 1;
            // Once the terms fall, errors no longer grow, and a term needs only the bits that count.
            let is_falling =
                (k - last_factor.at(32).abs() - earlier_factor.at(32).abs()).is_positive();
            let size = last.magnitude().max(earlier.magnitude());
            let needed = if is_falling { size + bits as i64 + 40 } else { long as i64 };
            let needed = needed.max(8).min(long as i64) as u64;
            let next = (last_factor.at(needed) * &last + earlier_factor.at(needed) * &earlier) / k;
            end_value = end_value + &next;
            mean_value = mean_value + &next / (k + 1);
            earlier = std::mem::replace(&mut last, next);
            last_factor = last_factor - &last_step;
            earlier_factor = earlier_factor + &earlier_step;
        }
        let remainder = (last.hull(&earlier) * 6).plus_or_minus();
        let end_weight = (end_value + &remainder) * (1 + &h) * (1 - &h * rho);
        let rest = end_weight / (self.slope() - &self.c * &h).abs();
        Ok(Some((h.abs() / &self.y * (mean_value + remainder) + rest.or_less()).at(bits)))
    }

    /// An h, pointing away from the mean, with g(h) about 2^−`bits` or less. It carries the
    /// precision that the Taylor series needs. `None` if |h| > 1/4.
    fn reach(&self, bits: u64) -> Option<Working> {
        // −log g(h) is about (|a − c| h + c h²/2)/y, and at worst a fifth less.
        let fall = self.y.at(32) * (7 * bits as i64 / 8);
        let slope = self.slope().at(32);
        let root = (slope.square() + (&fall * &self.c).shift(1)).sqrt();
        let length = fall.shift(1) / (slope.abs() + root);
        let length = length.interval()?.ends()[1].round(8, Up);
        let h = if slope.is_positive() { -&length } else { length.clone() };
        // The terms rise to about 1/g(h) before they cancel, and higher if h is not small.
        let long = if length.magnitude() <= -5 { 7 * bits / 3 + 16 } else { 3 * bits };
        (length <= Dyadic::power_of_two(-2)).then(|| Working::point(&h, long))
    }
}

/// A bound on the series that starts with 1 and has the ratios (c + kd)/(e + k), for c ≥ 0,
/// 0 ≤ d ≤ 3/4 and e ≥ 1. No term is negative, so whole numbers that are all rounded one way serve,
/// and are far quicker than intervals.
///
/// The ratio of terms moves steadily towards d. So if it is now r < 1, this term and all later ones
/// sum to at most this term over 1 − max(r, 3/4).
fn bound_series([c, d, e]: [&Dyadic; 3], bits: u64, direction: Direction) -> Result<Dyadic> {
    // Terms that were rounded up stop falling at 1/(1 − r) units, far below 2^this.
    const GUARD: u64 = 24;
    let unit = e.exact_magnitude() - Integer::from(bits + GUARD);
    let mut parts = [
        c.in_units(&unit, direction),
        d.in_units(&unit, direction),
        e.in_units(&unit, direction.opposite()),
        Dyadic::ONE.in_units(&unit, direction.opposite()),
    ];
    let zeros = parts.iter().filter_map(Integer::trailing_zeros).min().unwrap_or(0);
    parts.iter_mut().for_each(|part| *part >>= zeros);
    let [mut numerator, numerator_step, mut denominator, denominator_step] = parts;

    let mut term = integer::ONE << (bits + GUARD);
    let mut sum = integer::ZERO;
    while integer::bits(&term) + bits > integer::bits(&sum) || numerator >= denominator {
        poll_after(integer::bits(&term))?;
        sum += &term;
        term *= &numerator;
        term /= &denominator;
        if direction == Up {
            term += integer::ONE;
        }
        numerator += &numerator_step;
        denominator += &denominator_step;
    }
    if direction == Up {
        let terms = &denominator / (&denominator - numerator) + integer::ONE;
        sum += term * terms.max(4.into());
    }
    Ok(Dyadic::new(sum, -Integer::from(bits + GUARD)))
}
